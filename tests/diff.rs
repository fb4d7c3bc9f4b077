//! `diff` names what differs in two logs' headers, and then the first input or state that differs.

use crate::test_dir::TestDir;

#[test]
fn diff_names_the_first_command_that_differs() {
    let dir = TestDir::new();
    dir.run("sed 's/20 Shoot 1$/20 Shoot 2/' $ROOT/replays/shots.toml > other.toml");
    dir.run("rebattle convert other.toml -o other.rbl");
    dir.run_expecting(1, "rebattle diff $ROOT/replays/shots.rbl other.rbl --plot a.png")
        .assert_printed("at tick 20")
        .assert_printed(r#"robot 2 (robot2) commands: A "Shoot 1", B "Shoot 2""#);
}

#[test]
fn logs_that_differ_only_in_detail_hold_the_same_games() {
    let dir = TestDir::new();
    dir.run("rebattle run --scenario $ROOT/replays/shots.toml --detail compact -o compact.rbl");
    dir.run("rebattle diff $ROOT/replays/shots.rbl compact.rbl")
        .assert_printed("the same games")
        .assert_printed("detail: A full, B compact");
}

#[test]
fn diff_names_a_changed_rule_and_the_first_tick_that_it_affects() {
    let dir = TestDir::new();
    dir.run("rebattle run --scenario $ROOT/replays/shots.toml --detail compact -o usual.rbl");
    dir.run("rebattle run --scenario $ROOT/replays/shots.toml --set gravity=5 -o light.rbl");
    let diff = dir.run_expecting(1, "rebattle diff usual.rbl light.rbl --json").json();
    assert_eq!(diff["header"][0], "rule gravity: A 9.82, B 5");
    assert_eq!(diff["comparison"]["departure"]["tick"], 1);
}
