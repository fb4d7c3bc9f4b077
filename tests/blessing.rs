//! `verify --bless` records a scenario's log again only when there is a reason to, and touches no other log.

use rebattle_engine::PHYSICS_VERSION;

use crate::log_editing::{rewrite_header, scale_rule};
use crate::test_dir::TestDir;

/// Copies two scenarios with their logs. It adds `orphan.rbl`, a log that has no scenario.
fn dir_with_scenarios() -> TestDir {
    let dir = TestDir::new();
    dir.run("cp $ROOT/replays/walls.* $ROOT/replays/food.* . && cp walls.rbl orphan.rbl");
    dir
}

/// Makes `walls.rbl` depart from this engine, as if that physics version had written it. The orphan is given another
/// version too, so that blessing would have a reason to rewrite it.
fn dir_with_departing_log(physics_version: u32) -> TestDir {
    let dir = dir_with_scenarios();
    rewrite_header(&dir, "orphan.rbl", |header| header.physics_version += 1);
    rewrite_header(&dir, "walls.rbl", |header| {
        scale_rule(header, "robot_bounce", 1.001);
        header.physics_version = physics_version;
    });
    dir
}

#[test]
fn logs_that_verify_are_not_blessed_again() {
    dir_with_scenarios()
        .run("rebattle verify --bless .")
        .assert_printed("blessed 0 logs; 2 unchanged");
}

#[test]
fn a_change_under_the_same_physics_version_is_not_blessed() {
    let dir = dir_with_departing_log(PHYSICS_VERSION);
    let before = dir.read_all_files();
    dir.run_expecting(1, "rebattle verify --bless .")
        .assert_printed("raise PHYSICS_VERSION");
    assert!(dir.read_all_files() == before);
}

#[test]
fn a_change_under_another_physics_version_is_blessed() {
    let dir = dir_with_departing_log(PHYSICS_VERSION + 1);
    dir.run("rebattle verify --bless .")
        .assert_printed("results changed")
        .assert_printed("blessed 1 log; 1 unchanged");
    dir.run("rebattle diff walls.rbl $ROOT/replays/walls.rbl");
}

#[test]
fn nothing_is_blessed_if_a_scenario_loses_an_expected_event() {
    let dir = dir_with_departing_log(PHYSICS_VERSION + 1);
    dir.write(
        "food.toml",
        dir.read_text("food.toml").replace("\"mine-hit\"", "\"shot-merge\""),
    );
    let before = dir.read_all_files();
    dir.run_expecting(1, "rebattle verify --bless .")
        .assert_printed("the expected shot-merge no longer happens");
    assert!(dir.read_all_files() == before);
}

#[test]
fn nothing_is_blessed_in_ci() {
    let dir = dir_with_departing_log(PHYSICS_VERSION + 1);
    let before = dir.read_all_files();
    dir.run_expecting(2, "CI=true rebattle verify --bless .");
    assert!(dir.read_all_files() == before);
}

#[test]
fn blessing_a_folder_passes_over_a_log_without_a_scenario() {
    let dir = dir_with_departing_log(PHYSICS_VERSION + 1);
    let before = dir.read("orphan.rbl");
    dir.run("rebattle verify --bless .");
    assert!(dir.read("orphan.rbl") == before);
}

#[test]
fn blessing_a_log_without_a_scenario_is_refused() {
    dir_with_departing_log(PHYSICS_VERSION + 1)
        .run_expecting(2, "rebattle verify --bless orphan.rbl")
        .assert_printed("never rewritten");
}

#[test]
fn a_game_that_breaks_an_invariant_is_not_blessed() {
    // A line has no end caps, so a robot can drive into its end.
    let arena = "boundary -9 -9 9 9 line 1 1 1 0 0 5 0";
    let robots = "[[robots]]\nx = -2\ny = 0.1\nvx = 2\n[[robots]]\nx = -8\ny = 5";
    let dir = TestDir::new();
    dir.write("gap.toml", format!("arena_text = '{arena}'\nticks = 60\n{robots}"));
    dir.run_expecting(1, "rebattle verify --bless .")
        .assert_printed("robot 1 is inside a wall");
    assert_eq!(dir.file_names(), ["gap.toml"]);
}

#[test]
fn blessing_never_replaces_a_log_that_robots_played() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper --games 2 --seed 1 -o new.rbl");
    dir.run("cp $ROOT/tests/logs-of-0.1.0/played.rbl old.rbl");
    dir.run("rebattle convert new.rbl --game 1 -o new.toml");
    dir.run("rebattle convert old.rbl --game 1 -o old.toml");
    let before = dir.read_all_files();
    for log in ["new.rbl", "old.rbl"] {
        dir.run_expecting(1, &format!("rebattle verify --bless {log}"))
            .assert_printed("robots played this log");
    }
    assert!(dir.read_all_files() == before);
}
