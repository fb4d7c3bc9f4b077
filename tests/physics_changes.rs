//! `verify` tells what a change of the physics or of a rule did to a log.

use serde_json::{Value, json};

use crate::log_editing::{rewrite_header, scale_rule};
use crate::test_dir::{ROOT, TestDir, assert_fields, paths_in};

#[test]
fn the_corpus_is_unchanged() {
    rebattle_analyzer::corpus::assert_unchanged(format!("{ROOT}/replays"));
}

#[test]
fn the_corpus_is_small() {
    let files = paths_in(format!("{ROOT}/replays"));
    let bytes: u64 = files.iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!(bytes < 2_000_000, "{bytes}");
}

/// Records one of the corpus's scenarios as `a.rbl`.
fn dir_with_scenario_log(scenario: &str, detail: &str) -> TestDir {
    let dir = TestDir::new();
    dir.run(&format!(
        "rebattle run --scenario $ROOT/replays/{scenario}.toml --detail {detail} -o a.rbl"
    ));
    dir
}

/// Makes `a.rbl`, which looks as if an engine with slightly less bouncy robots had written it.
fn dir_with_departing_log(detail: &str) -> TestDir {
    let dir = dir_with_scenario_log("walls", detail);
    rewrite_header(&dir, "a.rbl", |header| scale_rule(header, "robot_bounce", 1.001));
    dir
}

fn report_of_departing_log() -> Value {
    dir_with_departing_log("full")
        .run_expecting(1, "rebattle verify a.rbl --json")
        .first_report()
}

#[test]
fn a_departure_is_told_to_the_tick() {
    let events = dir_with_scenario_log("walls", "full")
        .run("rebattle dump a.rbl --events")
        .json_lines();
    let departure = &report_of_departing_log()["comparison"]["departure"];
    assert_eq!(departure["differences"][0]["table"], "robot");
    let mut wall_collisions = events.iter().filter(|event| event["event"] == "wall-collision");
    assert!(
        wall_collisions.any(|event| event["tick"] == departure["tick"]),
        "{departure}"
    );
}

#[test]
fn a_departure_is_told_to_the_field_and_the_event() {
    let report = report_of_departing_log();
    let fields = report["comparison"]["one_step"]["fields"].as_array().unwrap();
    let vx = fields.iter().find(|field| field["worst"]["field"] == "vx").unwrap();
    assert_eq!(vx["only_with"][0], "wall-collision");
}

#[test]
fn a_departure_under_this_physics_version_is_called_unannounced() {
    assert_eq!(report_of_departing_log()["cause"], "same-physics");
}

#[test]
fn a_departure_beyond_the_tolerance_is_explained_in_words() {
    dir_with_departing_log("full")
        .run_expecting(1, "rebattle verify a.rbl --tolerance 1e-9")
        .assert_printed("unannounced or the engine is not deterministic")
        .assert_printed("only on ticks with a wall-collision");
}

#[test]
fn a_departure_can_be_plotted() {
    let dir = dir_with_departing_log("full");
    dir.run_expecting(1, "rebattle verify a.rbl --json --plot error.svg");
    assert!(dir.read_text("error.svg").contains("Largest error in position"));
}

#[test]
fn a_compact_log_departs_at_the_same_tick_and_is_compared_at_its_next_keyframe() {
    let tick_at_full_detail = &report_of_departing_log()["comparison"]["departure"]["tick"];
    dir_with_departing_log("compact")
        .run_expecting(1, "rebattle verify a.rbl --tolerance 1")
        .assert_printed(&format!("at tick {tick_at_full_detail} "))
        .assert_printed("at the next keyframe, tick 70")
        .assert_printed("convert LOG --detail full");
}

#[test]
fn a_compact_log_that_departs_gives_no_messages() {
    dir_with_departing_log("compact")
        .run_expecting(1, "rebattle dump a.rbl --messages")
        .assert_printed("does not reproduce game 1");
}

#[test]
fn a_compact_log_that_departs_is_not_converted_to_full_detail() {
    let dir = dir_with_departing_log("compact");
    dir.run_expecting(1, "rebattle convert a.rbl --detail full -o full.rbl");
    assert_eq!(dir.file_names(), ["a.rbl"]);
}

/// Makes `a.rbl`, which differs from this engine in the last digits only.
fn dir_with_rounding_errors() -> TestDir {
    let dir = dir_with_scenario_log("melee", "full");
    rewrite_header(&dir, "a.rbl", |header| scale_rule(header, "gravity", 1.0 + 1e-14));
    dir
}

#[test]
fn rounding_fails_and_is_called_rounding() {
    dir_with_rounding_errors()
        .run_expecting(1, "rebattle verify a.rbl")
        .assert_printed("this is only rounding");
}

#[test]
fn rounding_passes_with_a_tolerance() {
    dir_with_rounding_errors()
        .run("rebattle verify a.rbl --tolerance 1e-9")
        .assert_printed("within the tolerance");
}

#[test]
fn a_change_to_the_digest_alone_is_called_that() {
    TestDir::new()
        .run_expecting(1, "rebattle verify $ROOT/tests/physics-1-full.rbl")
        .assert_printed("only the digests do");
}

#[test]
fn a_changed_rule_is_traced_to_the_events_that_it_affects() {
    dir_with_scenario_log("food", "compact")
        .run_expecting(1, "rebattle verify a.rbl --set max_energy=115")
        .assert_printed("GameOption 6 115")
        .assert_printed("energy and events differ, only on ticks with a cookie-eaten");
}

#[test]
fn a_changed_rule_shows_the_values_before_and_after() {
    dir_with_scenario_log("food", "compact")
        .run_expecting(1, "rebattle verify a.rbl --set start_energy=90")
        .assert_printed("robot 1 (robot1) energy: before 100.0, after 90.0");
}

#[test]
fn a_changed_rule_that_never_applies_passes() {
    let dir = dir_with_scenario_log("food", "compact");
    let report = dir
        .run("rebattle verify a.rbl --set front_bounce=0.1 --json")
        .first_report();
    assert_fields(&report, json!({ "verdict": "exact", "changed_rules": "no-effect" }));
}

#[test]
fn a_change_to_an_unknown_rule_is_refused() {
    dir_with_scenario_log("food", "compact")
        .run_expecting(2, "rebattle verify a.rbl --set bounce=1")
        .assert_printed("unknown rule");
}

#[test]
fn a_changed_rule_counts_the_games_that_depart() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper --games 3 --set timeout=2 --seed 1 -o a.rbl");
    let report = dir
        .run_expecting(1, "rebattle verify a.rbl --set gravity=20 --json")
        .first_report();
    assert_eq!(report["games_departing"], 3);
}

/// Verifies a log of physics version 1, whose states this engine reproduces but whose digests it doesn't.
#[track_caller]
fn report_of_physics_1(status: i32, options: &str) -> Value {
    let line = format!("rebattle verify $ROOT/tests/physics-1-full.rbl --json {options}");
    TestDir::new().run_expecting(status, &line).first_report()
}

#[test]
fn a_log_of_other_physics_can_be_within_the_tolerance() {
    assert_eq!(
        report_of_physics_1(0, "--tolerance 1e-6")["verdict"],
        "within-tolerance"
    );
}

#[test]
fn a_changed_rule_is_tried_on_a_log_that_is_only_within_the_tolerance() {
    let report = report_of_physics_1(1, "--tolerance 1e-6 --set shooting_penalty=0.01");
    assert_eq!(report["cause"], "changed-rules");
}

#[test]
fn a_changed_rule_can_have_no_effect_on_a_log_that_is_only_within_the_tolerance() {
    // Gravity acts only through friction, and no robot in this log ever moves.
    let report = report_of_physics_1(0, "--tolerance 1e-6 --set gravity=20");
    assert_eq!(report["changed_rules"], "no-effect");
}

#[test]
fn a_changed_rule_is_not_tried_on_a_log_that_departs_anyway() {
    let report = report_of_physics_1(1, "--set shooting_penalty=0.01");
    assert_eq!(report["changed_rules"], "not-tried");
}

fn dir_with_two_games() -> TestDir {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper --games 2 --seed 1 -o a.rbl");
    dir
}

/// Makes `a.rbl` look as if it were from the next physics version, with other rules and another field.
fn move_to_other_physics(dir: &TestDir) {
    rewrite_header(dir, "a.rbl", |header| {
        header.physics_version += 1;
        scale_rule(header, "slide_friction", 2.0);
        header.rules.retain(|rule| rule.key != "mine_radius");
        header.rules.push(rebattle_log::RuleEntry {
            key: "wind".into(),
            value: 3.0,
        });
        let robot_fields = &mut header.fields[1];
        let field = robot_fields.iter_mut().find(|field| field.name == "start_x").unwrap();
        field.name = "heat".into();
    });
}

#[test]
fn a_log_of_other_physics_keeps_its_statistics() {
    let dir = dir_with_two_games();
    let before = dir.run("rebattle stats a.rbl --format csv").stdout;
    move_to_other_physics(&dir);
    assert_eq!(dir.run("rebattle stats a.rbl --format csv").stdout, before);
}

#[test]
fn a_log_of_other_physics_keeps_its_chart_of_energy() {
    let dir = dir_with_two_games();
    dir.run("rebattle plot a.rbl --game 1 --chart energy -o before.svg");
    move_to_other_physics(&dir);
    dir.run("rebattle plot a.rbl --game 1 --chart energy -o after.svg");
    assert_eq!(dir.read_text("after.svg"), dir.read_text("before.svg"));
}

#[test]
fn a_log_of_other_physics_still_has_a_page() {
    let dir = dir_with_two_games();
    move_to_other_physics(&dir);
    dir.run("rebattle view a.rbl");
}

#[test]
fn the_paths_in_a_log_of_other_physics_are_called_approximate() {
    let dir = dir_with_two_games();
    move_to_other_physics(&dir);
    dir.run("rebattle plot a.rbl --game 1 -o a.svg");
    assert!(dir.read_text("a.svg").contains("Paths and hits (approximate)"));
}

#[test]
fn verify_names_the_rules_and_fields_that_other_physics_does_not_share() {
    let dir = dir_with_two_games();
    move_to_other_physics(&dir);
    dir.run_expecting(1, "rebattle verify a.rbl")
        .assert_printed("another physics version")
        .assert_printed("only the log has the rule wind")
        .assert_printed("only this program has the robot field start_x");
}
