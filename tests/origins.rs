//! A log says where it comes from, and honest logs of every origin verify.

use serde_json::json;

use crate::test_dir::TestDir;

/// Makes a directory with a log of two short games, `played.rbl`.
fn dir_with_played_log() -> TestDir {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper --games 2 --set timeout=2 --seed 1 -o played.rbl");
    dir
}

/// Adds `scenario.rbl`, which is recorded from the second game of `played.rbl` written as a scenario.
fn dir_with_scenario_log() -> TestDir {
    let dir = dir_with_played_log();
    dir.run("rebattle convert played.rbl --game 2 -o a.toml");
    dir.run("rebattle run --scenario a.toml -o scenario.rbl");
    dir
}

/// Adds `like.rbl`, whose three games are played like `scenario.rbl`.
fn dir_with_log_like_a_scenario() -> TestDir {
    let dir = dir_with_scenario_log();
    dir.run("rebattle run hunter sniper --like scenario.rbl --games 3 -o like.rbl");
    dir
}

/// Adds `shrunk.rbl`, which is shrunk from `played.rbl`.
fn dir_with_shrunk_log() -> TestDir {
    let dir = dir_with_played_log();
    dir.write_script("fails", "exit 1");
    dir.run("rebattle shrink played.rbl -o shrunk.rbl -- ./fails {}");
    dir
}

/// Asserts that a log verifies, and that `info` and `verify` both tell its origin in these words.
#[track_caller]
fn assert_origin(dir: &TestDir, log: &str, origin: &str) {
    dir.run(&format!("rebattle info {log}"))
        .assert_printed(&format!("origin: {origin}\n"));
    dir.run(&format!("rebattle verify {log}"))
        .assert_printed(&format!("origin: {origin}"))
        .assert_printed("all exact");
}

#[test]
fn a_run_is_marked_as_played() {
    assert_origin(&dir_with_played_log(), "played.rbl", "played");
}

#[test]
fn a_scenarios_log_is_marked_as_a_scenario() {
    assert_origin(&dir_with_scenario_log(), "scenario.rbl", "scenario");
}

#[test]
fn a_run_like_a_scenario_says_where_its_start_is_from() {
    assert_origin(
        &dir_with_log_like_a_scenario(),
        "like.rbl",
        "played from a scenario's start",
    );
}

#[test]
fn a_copy_at_full_detail_keeps_the_origin() {
    let dir = dir_with_scenario_log();
    for origin in ["played", "scenario"] {
        dir.run(&format!(
            "rebattle convert {origin}.rbl --detail full -o full.rbl --force"
        ));
        assert_origin(&dir, "full.rbl", origin);
    }
}

#[test]
fn a_part_of_a_log_is_marked_as_clipped() {
    struct Case {
        subcommand: &'static str,
        origin: &'static str,
    }
    let cases = [
        Case {
            subcommand: "clip played.rbl --game 2 --ticks 5..9",
            origin: "played, then clipped",
        },
        Case {
            subcommand: "convert played.rbl --game 2",
            origin: "played, then clipped",
        },
        Case {
            subcommand: "clip scenario.rbl --ticks 1..",
            origin: "scenario, then clipped",
        },
        Case {
            subcommand: "clip like.rbl --game 2",
            origin: "played from a scenario's start, then clipped",
        },
        // Only the first game of `like.rbl`, which is game 2, starts as the scenario did.
        Case {
            subcommand: "clip like.rbl --game 3",
            origin: "played, then clipped",
        },
        Case {
            subcommand: "clip $ROOT/tests/logs-of-0.1.0/played.rbl --game 2",
            origin: "not recorded, then clipped",
        },
    ];
    let dir = dir_with_log_like_a_scenario();
    for Case { subcommand, origin } in cases {
        dir.run(&format!("rebattle {subcommand} -o part.rbl --force"));
        assert_origin(&dir, "part.rbl", origin);
    }
}

#[test]
fn a_shrunk_log_is_marked_as_shrunk() {
    let dir = dir_with_shrunk_log();
    let origin = json!({ "kind": "shrunk", "clip": false, "recovered": false, "taken_over": null });
    assert_eq!(dir.run("rebattle info shrunk.rbl --json").json()["origin"], origin);
    assert_eq!(
        dir.run("rebattle verify shrunk.rbl --json").first_report()["origin"],
        origin
    );
}

#[test]
fn a_recovered_log_is_marked_as_recovered() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper --games 9 --seed 1 -o a.rbl");
    dir.write("cut.rbl", &dir.read("a.rbl")[..9000]);
    for detail in ["compact", "full"] {
        dir.run_expecting(
            3,
            &format!("rebattle convert cut.rbl --detail {detail} -o kept.rbl --force"),
        );
        dir.run_expecting(3, "rebattle verify kept.rbl")
            .assert_printed("origin: played, then recovered");
    }
}

#[test]
fn the_summary_counts_the_logs_of_each_origin() {
    let dir = dir_with_shrunk_log();
    dir.run("rebattle convert played.rbl --detail full -o full.rbl");
    dir.run("rebattle verify played.rbl full.rbl shrunk.rbl")
        .assert_printed("origin: played (2 logs); shrunk (1 log)\n");
}
