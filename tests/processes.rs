//! A robot program may misbehave in any way, and the game still goes on.

use nix::sys::signal::Signal;
use serde_json::Value;

use crate::log_pieces::{FIRST_CHUNK, unpack};
use crate::test_dir::{Printed, TestDir, send_signal, wait_until};

fn lines(dir: &TestDir, kind: &str) -> Vec<Value> {
    let all = dir.run("rebattle dump game.rbl --robot 1 --messages").json_lines();
    all.into_iter().filter(|line| line["kind"] == kind).collect()
}

/// Plays two games of 20 seconds. The log must verify, and no process be left.
fn misbehaves(way: &str) -> (TestDir, Printed) {
    let dir = TestDir::new();
    let printed = dir.run(&format!(
        "rebattle run bad={} idle idle --set timeout=20 --games 2 --seed 1 -o game.rbl",
        dir.write_subject_robot(way)
    ));
    dir.run("rebattle verify game.rbl").assert_printed("2 games, 800 ticks");
    assert!(dir.read("game.rbl").len() < 100_000 && !printed.stderr.contains('\x1b'));
    wait_until("no process is left", || dir.count_processes() == 0);
    (dir, printed)
}

macro_rules! misbehaviour {
    ($($name:ident: $way:literal $remark:literal,)*) => {$(
        #[test]
        fn $name() {
            misbehaves($way).1.assert_printed($remark);
        }
    )*};
}

misbehaviour! {
    exiting_at_start_up: "exits-at-start" "bad exited with status 3: 2 times, first in game 1, tick 0",
    crashing_at_start_up: "crashes-at-start" "bad was killed by SIGABRT: 2 times, first in game 1, tick 0",
    crashing_in_a_game: "crashes" "bad was killed by SIGSEGV (after writing \"the end is near\"): 2 times, first in game 1, tick 6",
    never_reading: "never-reads" "bad does not read all its input",
    flooding_its_output: "floods-output" "bad wrote more than a turn's allowance of output",
    flooding_one_line: "floods-one-line" "bad sent text that is no command",
    flooding_its_standard_error: "floods-errors" "bad wrote more to its standard error than is kept",
    computing_for_ever: "computes-for-ever" "bad computed past its turn's CPU allowance",
    sleeping_for_ever: "sleeps-for-ever" "bad does not read all its input",
    ignoring_exit_robot: "ignores-exit" "recorded",
    leaving_children_behind: "leaves-children" "recorded",
}

#[test]
fn a_robot_that_exits_forfeits_and_is_started_again() {
    let (dir, printed) = misbehaves("exits");
    printed.assert_printed("bad exited with status 7");
    let heard: Vec<Value> = lines(&dir, "received")
        .into_iter()
        .filter(|line| line["game"] == 2)
        .map(|line| line["text"].clone())
        .collect();
    assert_eq!(
        heard[..4],
        ["Initialize 0", "YourName Subject", "YourColour 123456", "GameStarts"]
    );
    dir.run("rebattle dump game.rbl --events --game 1 --ticks 6")
        .assert_printed(r#""event":"forfeit","robot":1,"change":-100.0"#);
}

#[test]
fn nonsense_is_warned_of_and_changes_nothing() {
    let (dir, printed) = misbehaves("sends-nonsense");
    printed.assert_printed("not finite (Accelerate NaN)");
    let tick = &dir.run("rebattle dump game.rbl --game 1 --ticks 6").json_lines()[0];
    let warnings = tick["robots"][0]["received"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|line| line.as_str()?.strip_prefix("Warning "));
    assert_eq!(
        Vec::from_iter(warnings.map(|text| &text[..1])),
        ["0", "0", "0", "2", "2"]
    );
    assert!(tick["robots"][0]["vx"] == 0.0 && tick["shots"] == Value::Array(Vec::new()));
}

#[test]
fn standard_error_debug_commands_and_the_seed_are_in_the_log() {
    assert_eq!(
        lines(&misbehaves("crashes").0, "stderr")[0].to_string(),
        r#"{"game":1,"tick":5,"time":0.25,"robot":1,"kind":"stderr","text":"the end is near\n"}"#
    );
    let dir = TestDir::new();
    let printed = dir.run(&format!(
        "rebattle run {} {1} {1} --debug-level 5 --set timeout=1 --seed 1 -o game.rbl",
        dir.write_subject_robot("draws"),
        dir.write_subject_robot("tells-seed")
    ));
    assert_eq!(printed.stderr, "");
    dir.run("rebattle dump game.rbl --robot 1 --ticks 6")
        .assert_printed(r#""sent":["Debug look","DebugLine 0 0 0 3","DebugCircle 0 3 1""#);
    let start = &dir.run("rebattle dump game.rbl --ticks 0").json_lines()[0];
    let seed = |robot: usize| {
        start["robots"][robot]["sent"][3]
            .as_str()
            .unwrap()
            .strip_prefix("Print ")
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    assert_ne!(seed(1), seed(2));
    assert_eq!(start["robots"][2]["label"], "Subject(3)");
}

#[test]
fn a_rust_robot_plays_the_same_game_through_pipes() {
    let dir = TestDir::new();
    ["hunter", "forager"]
        .iter()
        .for_each(|name| dir.write_script(&format!("{name}.sh"), &format!("exec rebattle robot {name}")));
    dir.run("rebattle run hunter forager rammer --games 3 --seed 5 -o inside.rbl");
    dir.run("rebattle run hunter.sh forager.sh rammer --games 3 --seed 5 -o piped.rbl");
    // The headers say what played each robot, and nothing else may differ.
    let [inside, piped] = ["inside.rbl", "piped.rbl"].map(|log| unpack(&dir.read(log)));
    assert!(inside[FIRST_CHUNK..] == piped[FIRST_CHUNK..]);
    dir.run("rebattle diff inside.rbl piped.rbl");
}

#[test]
fn as_many_programs_as_the_rules_allow() {
    let dir = TestDir::new();
    let robots = |count| format!("{} ", dir.write_subject_robot("blocking")).repeat(count);
    dir.run(&format!(
        "ulimit -Sn 256; rebattle run {} hunter --set arena_scale=3 --set timeout=1 -o game.rbl",
        robots(120)
    ))
    .assert_printed("Subject(120)");
    assert_eq!(
        dir.run("rebattle dump game.rbl --ticks 20")
            .stdout
            .matches("Print 0.95")
            .count(),
        120
    );
    dir.run_expecting(2, &format!("rebattle run {}", robots(121)))
        .assert_printed("max_robots");
}

#[test]
fn competition_mode_warns_disqualifies_and_starts_afresh() {
    let dir = TestDir::new();
    let allowance = "--set cpu_start=0.05 --set cpu_extra=0.2 --set cpu_warning=0.5 --set cpu_check_interval=0.05";
    dir.run(&format!(
        "rebattle run {} idle --competition {allowance} --games 2 -o game.rbl",
        dir.write_subject_robot("burns")
    ))
    .assert_printed("was disqualified: 2 times");
    let received = lines(&dir, "received");
    let warnings = received
        .iter()
        .filter_map(|line| line["text"].as_str().unwrap().strip_prefix("Warning 1 "));
    let seconds_left = Vec::from_iter(warnings.map(|text| text.parse::<f64>().unwrap()));
    // The warning comes once half of an extra allowance of 0.2 s is used, which is after 0.15 s in all.
    assert!(
        seconds_left.len() == 2 && seconds_left.iter().all(|left| (0.0..=0.1).contains(left)),
        "{seconds_left:?}"
    );
    dir.run("rebattle verify game.rbl");
    dir.run("rebattle rerun game.rbl --robot 1 -- ./burns.robot")
        .assert_printed("no difference");
}

#[test]
fn the_real_time_clock_logs_each_tick_with_its_own_length() {
    let dir = TestDir::new();
    dir.run(&format!(
        "rebattle run {} hunter --clock realtime --set timescale=5 --set timeout=3 -o game.rbl",
        dir.write_subject_robot("thinks")
    ))
    .assert_printed("was late");
    dir.run("rebattle verify game.rbl");
    let lengths: Vec<f64> = dir
        .run("rebattle dump game.rbl --ticks 1..")
        .json_lines()
        .iter()
        .map(|tick| tick["dt"].as_f64().unwrap())
        .collect();
    assert!(
        lengths.iter().all(|dt| (0.05..=0.1).contains(dt)) && lengths.iter().any(|dt| *dt != lengths[0]),
        "{lengths:?}"
    );
}

#[test]
fn whatever_ends_the_host_leaves_a_log_and_no_process() {
    for (how, status) in [
        (Signal::SIGINT, Some(130)),
        (Signal::SIGTERM, Some(143)),
        (Signal::SIGHUP, Some(129)),
        (Signal::SIGKILL, None),
    ] {
        let dir = TestDir::new();
        dir.write_subject_robot("ignores-exit");
        dir.write_script("wrapper", "sleep 1000 &\n./ignores-exit.robot\nexit");
        let mut host = dir.spawn("rebattle run wrapper idle --clock realtime -o game.rbl");
        wait_until("the first ticks are saved", || {
            dir.run_for_status("rebattle dump game.rbl.part | grep -q tick") == Some(0)
        });
        send_signal(&host, how);
        assert_eq!(host.wait().unwrap().code(), status);
        wait_until("no process is left", || dir.count_processes() == 0);
        match status {
            Some(_) => dir
                .run("rebattle verify game.rbl && rebattle info game.rbl && test ! -e game.rbl.part")
                .assert_printed("stopped early"),
            None => dir
                .run_expecting(3, "rebattle verify game.rbl.part")
                .assert_printed("what is left verifies"),
        };
    }
}

#[test]
fn ticks_reach_the_disk_while_a_robot_stalls() {
    let dir = TestDir::new();
    let mut host = dir.spawn(&format!(
        "rebattle run {} idle --trust all -o game.rbl",
        dir.write_subject_robot("sleeps-for-ever")
    ));
    // On a busy machine the header may be saved before any tick has been played.
    wait_until("the first ticks are saved", || {
        dir.run_for_status("rebattle verify game.rbl.part > seen; grep -q '5 ticks' seen") == Some(0)
    });
    host.kill().and_then(|()| host.wait()).unwrap();
    dir.run_expecting(3, "rebattle verify game.rbl.part")
        .assert_printed("1 game, 5 ticks")
        .assert_printed("all from game 1, tick 6 on");
}

#[test]
fn no_process_of_a_tournament_outlives_a_kill() {
    let dir = TestDir::new();
    dir.write_subject_robot("leaves-children");
    dir.write_script(
        "wrapper",
        "echo RobotOption 3 0\nsetsid sleep 100000 &\n./leaves-children.robot\nexit",
    );
    let host = dir.spawn("rebattle tournament wrapper wrapper wrapper --games 100000 --jobs 2 -o cup");
    wait_until("the robots have left children", || dir.count_processes() > 20);
    crate::test_dir::kill_and_wait(host);
    wait_until("no process is left", || dir.count_processes() == 0);
}
