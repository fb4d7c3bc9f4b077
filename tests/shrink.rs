//! `shrink` cuts a log down to the least that still fails.

use crate::test_dir::TestDir;

/// Makes `big.rbl`, a sound log of two games between six robots.
fn dir_with_big_log() -> TestDir {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper spinner rammer forager hunter --games 2 --seed 3 -o big.rbl");
    dir
}

#[test]
fn shrink_keeps_the_commands_failure_and_little_else() {
    let dir = dir_with_big_log();
    let fails_on_a_collision =
        "rebattle verify $1 || exit 9\nif rebattle dump $1 --events | grep -q robot-collision; then exit 5; fi";
    dir.write_script("check", fails_on_a_collision);
    dir.run("rebattle shrink big.rbl -o small.rbl -- ./check {}")
        .assert_printed("2 robots, 1 tick, 0 commands")
        .assert_printed("exit status: 5");
    dir.run_expecting(5, "./check small.rbl");
}

#[test]
fn a_command_that_does_not_fail_is_refused() {
    dir_with_big_log()
        .run_expecting(2, "rebattle shrink big.rbl -o none.rbl -- true {}")
        .assert_printed("does not fail");
}

#[test]
fn a_sound_log_with_no_command_is_refused() {
    dir_with_big_log()
        .run_expecting(2, "rebattle shrink big.rbl -o none.rbl")
        .assert_printed("no game of it");
}

/// Makes `big.rbl`, in which the second of three robots drives into a wall.
fn dir_with_broken_invariant() -> TestDir {
    // A line has no end caps, so a robot can drive into its end.
    let mut scenario = String::from("arena_text = 'boundary -9 -9 9 9 line 1 1 1 0 0 5 0'\nticks = 300\n");
    for y in [4.0, 0.1, -4.0] {
        scenario += &format!("[[robots]]\nx = -8\ny = {y}\nscript = '''\n1 Accelerate 1\n30 Shoot 1\n'''\n");
    }
    let dir = TestDir::new();
    dir.write("gap.toml", scenario);
    dir.run("rebattle convert gap.toml -o big.rbl");
    dir
}

#[test]
fn shrink_with_no_command_keeps_a_broken_invariant() {
    let dir = dir_with_broken_invariant();
    dir.run_expecting(1, "rebattle verify big.rbl --invariants")
        .assert_printed("robot 2 is inside a wall");
    dir.run("rebattle shrink big.rbl -o small.rbl")
        .assert_printed("1 robot, 1 tick, 0 commands");
    dir.run("rebattle verify small.rbl");
    dir.run_expecting(1, "rebattle verify small.rbl --invariants")
        .assert_printed("robot 1 is inside a wall");
}
