//! From a log to a reproduced bug: `dump`, `rerun`, `clip`, `run --like` and `shrink`.

use std::io::{BufRead, BufReader};

use nix::sys::signal::{Signal, killpg};

use crate::test_dir::TestDir;

#[test]
fn a_crash_in_game_3_comes_again_from_the_log_alone() {
    let desk = TestDir::new();
    desk.run(&format!(
        "rebattle run {} hunter --games 4 --set timeout=3 -o match.rbl",
        desk.write_subject_robot("crashes-in-game-3")
    ))
    .assert_printed("game 3, tick 6");
    let printed = desk.run_expecting(
        1,
        "rebattle rerun match.rbl --robot Subject -- ./crashes-in-game-3.robot",
    );
    printed
        .assert_printed("was killed by SIGSEGV in game 3 at tick 6, as in the log")
        .assert_printed("the end is near");
    let printed = desk.run_expecting(
        1,
        &format!(
            "rebattle rerun match.rbl --robot 1 -- ./{}",
            desk.write_subject_robot("blocking")
        ),
    );
    printed
        .assert_printed("first differ in game 3 at tick 6")
        .assert_printed("now:      Print 0.25");
    desk.run("rebattle rerun match.rbl --robot hunter -- rebattle robot hunter")
        .assert_printed("no difference in 186 ticks");
    desk.run_expecting(2, "rebattle rerun match.rbl --robot 1 -- ./nothing")
        .assert_printed("could not be started");
    desk.run_expecting(2, "rebattle rerun match.rbl --robot 1 -- crashes-in-game-3.robot")
        .assert_printed("needs ./ before its name");
    desk.run_expecting(
        2,
        "rebattle clip match.rbl --game 3 -o clip.rbl; rebattle rerun clip.rbl --robot 2 -- true",
    )
    .assert_printed("use the whole log");
}

#[test]
fn a_rerun_is_fed_the_very_same_bytes() {
    let desk = TestDir::new();
    desk.write_subject_robot("sends-nonsense");
    desk.write_script("tapped", "echo RobotOption 3 0; tee $TAP | ./sends-nonsense.robot");
    desk.run("TAP=played rebattle run tapped hunter --games 2 --set timeout=3 -o match.rbl");
    desk.run("TAP=rerun rebattle rerun match.rbl --robot 1 -- ./tapped");
    assert!(
        desk.read_text("played").starts_with("Initialize 1 \nGameStarts \n")
            && desk.read_text("played").contains("Warning 0")
    );
    assert_eq!(desk.read_text("played"), desk.read_text("rerun"));
}

#[test]
fn a_rerun_pauses_for_a_debugger() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter sniper --seed 1 -o game.rbl");
    let (mut rerun, mut said) = (
        desk.spawn("rebattle rerun game.rbl --robot 1 --pause-at 2s -- rebattle robot hunter"),
        String::new(),
    );
    let mut errors = BufReader::new(rerun.stderr.take().unwrap());
    errors.read_line(&mut said).unwrap();
    let process = said
        .trim()
        .strip_prefix("paused before game 1, tick 40: process ")
        .unwrap();
    crate::test_dir::wait_until("it stops", || {
        std::fs::read_to_string(format!("/proc/{process}/stat"))
            .unwrap()
            .contains(") T ")
    });
    assert!(rerun.try_wait().unwrap().is_none());
    killpg(nix::unistd::Pid::from_raw(process.parse().unwrap()), Signal::SIGCONT).unwrap();
    assert!(rerun.wait().unwrap().success());
}

#[test]
fn dump_takes_ticks_or_times_and_ends_quietly() {
    let desk = TestDir::new();
    desk.run("rebattle run idle idle --games 2 --seed 1 -o a.rbl");
    let ticks = |part: &str| {
        Vec::from_iter(
            desk.run(&format!("rebattle dump a.rbl {part}"))
                .json_lines()
                .iter()
                .map(|it| it["tick"].as_u64().unwrap()),
        )
    };
    assert_eq!(ticks("--game 2 --ticks 1022..1025"), [1022, 1023, 1024, 1025]);
    assert_eq!(ticks("--game 1 --ticks 1:12..72.07s"), [1440, 1441, 1442]);
    assert_eq!(ticks("--ticks 2400.."), [2400, 2400]);
    assert_eq!(
        desk.run("{ rebattle dump a.rbl; echo $? >&2; } | head -1 > /dev/null")
            .stderr,
        "0\n"
    );
    desk.run_expecting(2, "rebattle dump a.rbl --game 3")
        .assert_printed("no game 3");
    desk.run_expecting(2, "rebattle dump a.rbl --ticks 9000")
        .assert_printed("none of those ticks");
    desk.run_expecting(2, "rebattle dump a.rbl --robot nobody")
        .assert_printed("idle(1), idle(2)");
}

#[test]
fn like_takes_a_scenarios_starts_and_rules() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter sniper --like $ROOT/replays/thick-air.rbl -o live.rbl && rebattle info live.rbl")
        .assert_printed("air_resistance=0.8");
    desk.run("rebattle dump live.rbl --ticks 0 --robot sniper")
        .assert_printed(r#""x":4.0,"y":-5.0"#);
}

#[test]
fn shrink_keeps_the_commands_failure_and_little_else() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter sniper spinner rammer forager hunter --games 2 --seed 3 -o big.rbl");
    desk.write_script(
        "check",
        "rebattle verify $1 || exit 9\nif rebattle dump $1 --events | grep -q robot-collision; then exit 5; fi",
    );
    desk.run("rebattle shrink big.rbl -o small.rbl -- ./check {}")
        .assert_printed("2 robots, 1 tick, 0 commands")
        .assert_printed("exit status: 5");
    desk.run_expecting(5, "./check small.rbl");
    desk.run_expecting(2, "rebattle shrink big.rbl -o none.rbl -- true {}")
        .assert_printed("does not fail");
    desk.run_expecting(2, "rebattle shrink big.rbl -o none.rbl")
        .assert_printed("no game of it");
}

#[test]
fn shrink_with_no_command_keeps_a_broken_invariant() {
    // A line has no end caps, so a robot can drive into its end.
    let desk = TestDir::new();
    let robot = |y: f64| format!("[[robots]]\nx = -8\ny = {y}\nscript = '''\n1 Accelerate 1\n30 Shoot 1\n'''\n");
    desk.write(
        "gap.toml",
        format!(
            "arena_text = 'boundary -9 -9 9 9 line 1 1 1 0 0 5 0'\nticks = 300\n{}{}{}",
            robot(4.0),
            robot(0.1),
            robot(-4.0)
        ),
    );
    desk.run_expecting(
        1,
        "rebattle convert gap.toml -o big.rbl; rebattle verify big.rbl --invariants",
    )
    .assert_printed("robot 2 is inside a wall");
    desk.run("rebattle shrink big.rbl -o small.rbl")
        .assert_printed("1 robot, 1 tick, 0 commands");
    desk.run_expecting(1, "rebattle verify small.rbl && rebattle verify small.rbl --invariants")
        .assert_printed("robot 1 is inside a wall");
}
