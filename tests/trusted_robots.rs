//! A trusted robot runs unconfined, on the real clock. The host ends its turns by looking, or when it says so.

use std::io::{Read, Write};
use std::os::unix::net::UnixListener;
use std::thread;
use std::time::Duration;

use crate::habits::play_on_time;
use crate::test_dir::{TestDir, assert_fields, wait_until};

macro_rules! trusted_habits {
    ($($name:ident: $way:literal,)*) => {$(
        #[test]
        fn $name() {
            let dir = TestDir::new();
            let robot = dir.write_subject_robot($way);
            assert_eq!(play_on_time(&dir, &format!("{robot} idle --trust all")).stderr, "");
        }
    )*};
}

trusted_habits! {
    a_blocking_read: "blocking",
    an_event_loop: "event-loop",
    a_signal_handler: "signal",
    sleeping_inside_the_handler: "sleeps-in-handler",
    a_signalfd: "signalfd",
    sigwait_on_a_second_thread: "sigwait",
    reader_and_worker_threads: "threads",
    a_sleep_after_each_line: "sleeps-after-each-line",
    thinking_for_longer_than_a_tick: "thinks",
    ending_its_own_turns: "ends-turns",
}

/// Starts a server that is slow to echo what one robot sends to `team.socket`.
fn start_slow_server(dir: &TestDir) {
    let listener = UnixListener::bind(dir.path("team.socket")).unwrap();
    thread::spawn(move || {
        let (mut robot, _) = listener.accept().unwrap();
        let mut question = [0; 32];
        while let Ok(length @ 1..) = robot.read(&mut question) {
            thread::sleep(Duration::from_millis(20));
            if robot.write_all(&question[..length]).is_err() {
                break;
            }
        }
    });
}

#[test]
fn a_robot_that_ends_its_own_turns_can_wait_for_a_server() {
    for option in ["--trust all", "--allow team.socket"] {
        let dir = TestDir::new();
        start_slow_server(&dir);
        let robot = dir.write_subject_robot("asks-server-and-ends-turns");
        assert_eq!(play_on_time(&dir, &format!("{robot} idle {option}")).stderr, "");
    }
}

#[test]
fn a_robot_that_waits_for_a_server_and_does_not_end_its_turns_is_warned_of() {
    for option in ["--trust all", "--allow team.socket"] {
        let dir = TestDir::new();
        start_slow_server(&dir);
        let robot = dir.write_subject_robot("asks-server");
        let printed = dir.run(&format!(
            "rebattle run {robot} idle --set timeout=1 {option} -o game.rbl"
        ));
        printed.assert_printed("Subject waits on something outside, so its games may not repeat");
    }
}

#[test]
fn the_end_of_a_turn_is_no_part_of_the_log() {
    let dir = TestDir::new();
    for way in ["ends-turns", "blocking"] {
        let robot = dir.write_subject_robot(way);
        dir.run(&format!(
            "rebattle run {robot} idle --set timeout=1 --seed 1 -o {way}.rbl"
        ));
    }
    dir.run("rebattle diff ends-turns.rbl blocking.rbl");
}

#[test]
fn a_robot_that_polls_is_given_real_time_and_is_warned_of() {
    let dir = TestDir::new();
    let robot = dir.write_subject_robot("polls");
    let printed = dir.run(&format!(
        "rebattle run {robot} idle --trust all --set timeout=1 --set startup_time=0.3 -o game.rbl"
    ));
    printed.assert_printed("Subject is not seen to wait for input");
    assert!(dir.prints().len() > 15);
}

#[test]
fn the_log_records_who_was_trusted() {
    let dir = TestDir::new();
    let robot = dir.write_subject_robot("blocking");
    dir.run(&format!(
        "rebattle run a={robot} b={robot} --trust b --set timeout=1 -o game.rbl"
    ));
    let robots = dir.run("rebattle info game.rbl --json").json()["robots"].take();
    assert_fields(
        &robots[0],
        serde_json::json!({"file": "blocking.robot", "confined": true}),
    );
    assert_fields(
        &robots[1],
        serde_json::json!({"played_by": "blocking.robot, trusted", "confined": false}),
    );
}

#[test]
fn a_robot_cannot_win_trust_by_its_name() {
    let dir = TestDir::new();
    let robot = dir.write_subject_robot("blocking");
    let printed = dir.run_expecting(2, &format!("rebattle run {robot} idle --trust Subject -o game.rbl"));
    printed.assert_printed("--trust: unknown robot \"Subject\"");
}

#[test]
fn a_log_of_a_trusted_robot_does_not_make_a_rerun_trusted() {
    let dir = TestDir::new();
    let robot = dir.write_c_robot("robot", "intruder", "getenv ROOT");
    dir.run(&format!(
        "rebattle run {robot} idle --trust all --set timeout=1 -o game.rbl"
    ));
    let printed = dir.run_expecting(1, &format!("rebattle rerun game.rbl --robot 1 -- ./{robot}"));
    printed
        .assert_printed("now:      Print refused")
        .assert_printed("--trust all");
    dir.run(&format!("rebattle rerun game.rbl --robot 1 --trust all -- ./{robot}"));
}

#[test]
fn a_tournament_is_not_taken_up_with_other_trust() {
    let dir = TestDir::new();
    let cup = format!(
        "rebattle tournament {} idle --set timeout=1 -o cup",
        dir.write_subject_robot("blocking")
    );
    dir.run(&cup);
    dir.run_expecting(2, &format!("{cup} --trust all"))
        .assert_printed("is trusted: false there, true here");
}

#[test]
fn a_trusted_robots_children_are_ended_too() {
    let dir = TestDir::new();
    let robot = dir.write_subject_robot("leaves-children");
    dir.run(&format!(
        "rebattle run {robot} idle --trust all --set timeout=1 -o game.rbl"
    ));
    wait_until("no process is left", || dir.count_processes() == 0);
}

#[test]
fn a_system_that_cannot_confine_refuses_and_names_the_option() {
    let dir = TestDir::new();
    let robot = dir.write_subject_robot("blocking");
    let cases = [
        ("landlock", "Landlock"),
        ("seccomp", "seccomp"),
        ("ptrace", "ptrace"),
        ("pidfd_getfd", "SYS_PTRACE"),
    ];
    for (call, cause) in cases {
        let without = dir.write_c_robot("without", "without", &format!("{call} \"$@\""));
        let run = format!("./{without} rebattle run {robot} idle --set timeout=1 --force -o game.rbl");
        dir.run_expecting(2, &run)
            .assert_printed(cause)
            .assert_printed("--trust all");
        dir.run(&format!("{run} --trust all"));
    }
}
