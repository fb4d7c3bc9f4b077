//! From a log to a reproduced bug: `dump`, `rerun`, `clip`, `run --like` and `shrink`.

use std::io::{BufRead, BufReader};

use nix::sys::signal::{Signal, killpg};

use crate::desk::Desk;

#[test]
fn a_crash_in_game_3_comes_again_from_the_log_alone() {
    let desk = Desk::new();
    desk.ok(&format!(
        "rebattle run {} hunter --games 4 --set timeout=3 -o match.rbl",
        desk.subject("crashes-in-game-3")
    ))
    .says("game 3, tick 6");
    let printed = desk.exits(
        1,
        "rebattle rerun match.rbl --robot Subject -- ./crashes-in-game-3.robot",
    );
    printed
        .says("was killed by SIGSEGV in game 3 at tick 6, as in the log")
        .says("the end is near");
    let printed = desk.exits(
        1,
        &format!("rebattle rerun match.rbl --robot 1 -- ./{}", desk.subject("blocking")),
    );
    printed
        .says("first differ in game 3 at tick 6")
        .says("now:      Print 0.25");
    desk.ok("rebattle rerun match.rbl --robot hunter -- rebattle robot hunter")
        .says("no difference in 186 ticks");
    desk.exits(2, "rebattle rerun match.rbl --robot 1 -- ./nothing")
        .says("could not be started");
    desk.exits(2, "rebattle rerun match.rbl --robot 1 -- crashes-in-game-3.robot")
        .says("needs ./ before its name");
    desk.exits(
        2,
        "rebattle clip match.rbl --game 3 -o clip.rbl; rebattle rerun clip.rbl --robot 2 -- true",
    )
    .says("use the whole log");
}

#[test]
fn a_rerun_is_fed_the_very_same_bytes() {
    let desk = Desk::new();
    desk.subject("sends-nonsense");
    desk.script("tapped", "echo RobotOption 3 0; tee $TAP | ./sends-nonsense.robot");
    desk.ok("TAP=played rebattle run tapped hunter --games 2 --set timeout=3 -o match.rbl");
    desk.ok("TAP=rerun rebattle rerun match.rbl --robot 1 -- ./tapped");
    assert!(
        desk.text("played").starts_with("Initialize 1 \nGameStarts \n") && desk.text("played").contains("Warning 0")
    );
    assert_eq!(desk.text("played"), desk.text("rerun"));
}

#[test]
fn a_rerun_pauses_for_a_debugger() {
    let desk = Desk::new();
    desk.ok("rebattle run hunter sniper --seed 1 -o game.rbl");
    let (mut rerun, mut said) = (
        desk.start("rebattle rerun game.rbl --robot 1 --pause-at 2s -- rebattle robot hunter"),
        String::new(),
    );
    let mut errors = BufReader::new(rerun.stderr.take().unwrap());
    errors.read_line(&mut said).unwrap();
    let process = said
        .trim()
        .strip_prefix("paused before game 1, tick 40: process ")
        .unwrap();
    crate::desk::eventually("it stops", || {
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
    let desk = Desk::new();
    desk.ok("rebattle run idle idle --games 2 --seed 1 -o a.rbl");
    let ticks = |part: &str| {
        Vec::from_iter(
            desk.ok(&format!("rebattle dump a.rbl {part}"))
                .json_lines()
                .iter()
                .map(|it| it["tick"].as_u64().unwrap()),
        )
    };
    assert_eq!(ticks("--game 2 --ticks 1022..1025"), [1022, 1023, 1024, 1025]);
    assert_eq!(ticks("--game 1 --ticks 1:12..72.07s"), [1440, 1441, 1442]);
    assert_eq!(ticks("--ticks 2400.."), [2400, 2400]);
    assert_eq!(
        desk.ok("{ rebattle dump a.rbl; echo $? >&2; } | head -1 > /dev/null")
            .err,
        "0\n"
    );
    desk.exits(2, "rebattle dump a.rbl --game 3").says("no game 3");
    desk.exits(2, "rebattle dump a.rbl --ticks 9000")
        .says("none of those ticks");
    desk.exits(2, "rebattle dump a.rbl --robot nobody")
        .says("idle(1), idle(2)");
}

#[test]
fn like_takes_a_scenarios_starts_and_rules() {
    let desk = Desk::new();
    desk.ok("rebattle run hunter sniper --like $ROOT/replays/thick-air.rbl -o live.rbl && rebattle info live.rbl")
        .says("air_resistance=0.8");
    desk.ok("rebattle dump live.rbl --ticks 0 --robot sniper")
        .says(r#""x":4.0,"y":-5.0"#);
}

#[test]
fn shrink_keeps_the_commands_failure_and_little_else() {
    let desk = Desk::new();
    desk.ok("rebattle run hunter sniper spinner rammer forager hunter --games 2 --seed 3 -o big.rbl");
    desk.script(
        "check",
        "rebattle verify $1 || exit 9\nif rebattle dump $1 --events | grep -q robot-collision; then exit 5; fi",
    );
    desk.ok("rebattle shrink big.rbl -o small.rbl -- ./check {}")
        .says("2 robots, 1 tick, 0 commands")
        .says("exit status: 5");
    desk.exits(5, "./check small.rbl");
    desk.exits(2, "rebattle shrink big.rbl -o none.rbl -- true {}")
        .says("does not fail");
    desk.exits(2, "rebattle shrink big.rbl -o none.rbl")
        .says("no game of it");
}

#[test]
fn shrink_with_no_command_keeps_a_broken_invariant() {
    // A line has no end caps, so a robot can drive into its end.
    let desk = Desk::new();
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
    desk.exits(
        1,
        "rebattle convert gap.toml -o big.rbl; rebattle verify big.rbl --invariants",
    )
    .says("robot 2 is inside a wall");
    desk.ok("rebattle shrink big.rbl -o small.rbl")
        .says("1 robot, 1 tick, 0 commands");
    desk.exits(1, "rebattle verify small.rbl && rebattle verify small.rbl --invariants")
        .says("robot 1 is inside a wall");
}
