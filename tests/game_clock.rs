//! A confined robot's time is game time, and its randomness comes from the seed.

use std::time::Duration;

use nix::sys::signal::Signal;

use crate::test_dir::{Print, TestDir, send_signal, wait_until};

/// The robot lets 0.12 s pass from tick 1, at 0.05 s. So it wakes in the turn of tick 3, and is heard on tick 4.
fn assert_takes_game_time(way: &str) {
    let dir = TestDir::new();
    let robot = dir.write_c_robot("robot", "timekeeper", way);
    dir.run(&format!(
        "rebattle run {robot} idle --set timeout=1 --seed 1 -o game.rbl"
    ));
    let expected = Print {
        tick: 4,
        text: "120 120 120 120".into(),
    };
    assert_eq!(dir.prints(), [expected]);
}

macro_rules! ways_to_pass_time {
    ($($name:ident: $way:literal,)*) => {$(
        #[test]
        fn $name() {
            assert_takes_game_time($way);
        }
    )*};
}

ways_to_pass_time! {
    a_sleep: "nanosleep",
    a_sleep_until_a_date: "sleep-until",
    the_timeout_of_select: "select",
    the_timeout_of_poll: "poll",
    the_timeout_of_ppoll: "ppoll",
    the_timeout_of_epoll: "epoll",
    the_timeout_of_a_semaphore: "semaphore",
    the_timeout_of_sigtimedwait: "sigtimedwait",
    the_timeout_of_a_socket: "socket-timeout",
    an_interval_timer: "setitimer",
    a_posix_timer_that_interrupts_a_sleep: "posix-timer",
    a_posix_timer_that_starts_a_thread: "timer-thread",
    a_timerfd: "timerfd",
    another_threads_sleep: "thread",
    a_child_processs_sleep: "child",
    a_loop_on_the_clock: "loop",
}

/// The host stands in for the `sleep` program only when it is given a plain number, and both must take the same time.
#[test]
fn the_sleep_program_takes_game_time_however_it_is_asked() {
    for command in ["sleep 0.12", "sleep 0.12s", "sleep 0.06 0.06", "sleep .12 & wait $!"] {
        let dir = TestDir::new();
        let script = format!("echo RobotOption 3 0; grep -q '^Info'; {command}; echo Print $?; cat > /dev/null");
        dir.write_script("robot", &script);
        dir.run("rebattle run robot idle --set timeout=1 -o game.rbl");
        let expected = Print {
            tick: 4,
            text: "0".into(),
        };
        assert_eq!(dir.prints(), [expected], "{command}");
    }
}

#[test]
fn a_deadline_comes_after_the_rounds_that_the_manual_gives() {
    let dir = TestDir::new();
    let robot = dir.write_c_robot("robot", "timekeeper", "deadline");
    dir.run(&format!("rebattle run {robot} idle --set timeout=1 -o game.rbl"));
    // A thousand readings take the first millisecond, and each of the other nine takes forty.
    let rounds: u32 = dir.prints()[0].text.parse().unwrap();
    assert!((1350..=1370).contains(&rounds), "{rounds}");
}

#[test]
fn a_loop_on_the_system_call_sees_the_clock_move_a_millisecond_at_a_time() {
    let dir = TestDir::new();
    let robot = dir.write_c_robot("robot", "timekeeper", "raw-loop");
    dir.run(&format!(
        "rebattle run {robot} idle --set timeout=1 --seed 1 -o game.rbl"
    ));
    let print = dir.prints().remove(0);
    assert_eq!(print.tick, 4);
    assert!(
        print
            .text
            .split(' ')
            .all(|millis| ["120", "121", "122"].contains(&millis)),
        "{print:?}"
    );
}

#[test]
fn a_robot_that_fires_once_a_second_by_its_clock_does_so_in_the_game() {
    let dir = TestDir::new();
    let robot = dir.write_subject_robot("stopwatch");
    dir.run(&format!(
        "rebattle run {robot} idle --set timeout=10 --seed 1 -o game.rbl"
    ));
    let lines = dir.run("rebattle dump game.rbl --robot 1 --messages").json_lines();
    let shots = lines.iter().filter(|line| line["text"] == "Shoot 1");
    let ticks = Vec::from_iter(shots.map(|line| line["tick"].as_u64().unwrap()));
    assert_eq!(ticks, Vec::from_iter((2..200).step_by(20)));
}

/// Returns the numbers that the robot draws from each source of randomness.
fn dice(dir: &TestDir, before: &str, arguments: &str) -> Vec<String> {
    dir.write_c_robot("dice", "timekeeper", "dice");
    dir.run(&format!(
        "{before} rebattle run {arguments} --set timeout=1 --force -o game.rbl"
    ));
    let dice = Vec::from_iter(dir.prints().into_iter().map(|print| print.text));
    assert_eq!(dice.len(), 10);
    dice
}

#[test]
fn one_seed_gives_the_same_numbers_in_any_folder_and_environment() {
    let first = dice(&TestDir::new(), "", "dice.robot idle --seed 1");
    let second = dice(
        &TestDir::new(),
        "PATH=$PATH:/a/longer/search/path",
        "dice.robot idle --seed 1",
    );
    assert_eq!(first, second);
}

#[test]
fn another_seed_gives_other_numbers_from_every_source() {
    let dir = TestDir::new();
    let first = dice(&dir, "", "dice.robot idle --seed 1");
    for (first, second) in first.iter().zip(dice(&dir, "", "dice.robot idle --seed 2")) {
        assert_ne!(*first, second);
    }
}

#[test]
fn another_seat_gives_other_numbers_from_every_source() {
    let dir = TestDir::new();
    dice(&dir, "", "dice.robot dice.robot --seed 1");
    let tick = dir.run("rebattle dump game.rbl --ticks 2").json();
    let said = |robot: usize| tick["robots"][robot]["sent"].as_array().unwrap().clone();
    assert_eq!(said(1).len(), 10);
    for (first, second) in said(0).into_iter().zip(said(1)) {
        assert_ne!(first, second);
    }
}

#[test]
fn a_shells_random_numbers_repeat() {
    let dir = TestDir::new();
    let sources = "$(date +%N) $(od -An -N4 /dev/urandom) $(dd if=/dev/urandom bs=1 count=4 | cksum) \
                   $(cat /proc/sys/kernel/random/uuid /proc/uptime)";
    dir.write_script(
        "robot",
        &format!("echo RobotOption 3 0; echo Print {sources}; cat > /dev/null"),
    );
    let play = || {
        dir.run("rebattle run robot idle --set timeout=1 --seed 1 --force -o game.rbl");
        dir.prints().remove(0).text
    };
    let first = play();
    assert_eq!(first.split(' ').count(), 8, "{first}");
    assert_eq!(first, play());
}

#[test]
fn stopping_the_host_changes_no_game() {
    let dir = TestDir::new();
    let robot = dir.write_subject_robot("burns");
    let command = format!("rebattle run {robot} idle --set timeout=5 --seed 1");
    dir.run(&format!("{command} -o plain.rbl"));

    let mut host = dir.spawn(&format!("{command} -o stopped.rbl"));
    wait_until("the robot has started", || dir.count_processes() > 1);
    send_signal(&host, Signal::SIGSTOP);
    // This is longer than any allowance of a turn.
    std::thread::sleep(Duration::from_millis(3500));
    send_signal(&host, Signal::SIGCONT);
    assert!(host.wait().unwrap().success());
    assert_eq!(dir.read("stopped.rbl"), dir.read("plain.rbl"));
}

#[test]
fn under_the_real_time_clock_a_robots_clock_is_the_real_one() {
    let dir = TestDir::new();
    dir.write_script("robot", "echo RobotOption 3 0; echo Print $(date +%s); cat > /dev/null");
    let now = || dir.run("date +%s").stdout.trim().parse::<u64>().unwrap();
    let before = now();
    dir.run("rebattle run robot idle --clock realtime --set timescale=10 --set timeout=1 -o game.rbl");
    let date: u64 = dir.prints()[0].text.parse().unwrap();
    assert!((before..=now()).contains(&date));
}
