//! Each statistic has the value that can be worked out on paper, and baselines tell a change from chance.

use serde_json::{Value, json};

use crate::test_dir::{TestDir, assert_fields};

/// With no friction and three robots, a shot costs a tenth of its energy.
/// Ada fires 20 and 10 at Bo, who has 25 and dies, and 5 into the wall. Bo, at 2 m/s, has met a wall with his back:
/// e = 0.7 · 0.8, Δv = 3.12, and ½ · 3.12² · 0.65 · 0.44 · 0.5 = 0.696.
/// Cy eats a cookie of 10, and hits a mine of 15.
const PAPER_GAME: &str = r#"
[rules]
timeout = 4
shooting_penalty = 0.1
air_resistance = 0
roll_friction = 0
cookie_frequency = 0
mine_frequency = 0

[[robots]]
x = 3
y = 0
shot_energy = 30
script = """
0 Name Ada Team: red
1 Shoot 20
11 Shoot 10
30 RotateTo 2 9 1.5
50! late
55 Shoot 5
"""

[[robots]]
x = 11.4
y = 0
heading = 3.141592653589793
vx = 2
energy = 25
script = "0 Name Bo"

[[robots]]
x = -8
y = -5
vx = 2
script = "0 Name Cy Team: red"

[[cookies]]
x = -6
y = -5
energy = 10

[[mines]]
x = -4
y = -5
energy = 15
"#;

/// The robots' rows in the table by game.
const ADA: usize = 0;
const BO: usize = 1;
const CY: usize = 2;

fn stats_rows(dir: &TestDir, arguments: &str) -> Vec<Value> {
    dir.run(&format!("rebattle stats {arguments} --format json"))
        .json_rows()
}

/// Records a scenario, and returns the rows that `stats` gives for it with these options.
fn scenario_rows(scenario: &str, options: &str) -> Vec<Value> {
    let dir = TestDir::new();
    dir.write("a.toml", scenario);
    dir.run("rebattle convert a.toml -o a.rbl");
    stats_rows(&dir, &format!("a.rbl {options}"))
}

#[test]
fn a_games_table_has_a_row_for_each_robot_with_its_team_and_arena() {
    let rows = scenario_rows(PAPER_GAME, "--by game");
    assert_eq!(rows.len(), 3);
    assert_fields(&rows[ADA], json!({ "robot": "Ada", "team": "red", "arena": "ring" }));
}

#[test]
fn points_and_positions_follow_survival() {
    let rows = scenario_rows(PAPER_GAME, "--by game");
    assert_fields(
        &rows[ADA],
        json!({ "points": 2, "position": 1, "wins": 0, "survival": 4 }),
    );
    // At 0.5 s the second shot is at x = 3.65 and Bo, coming back at 1.12 m/s, at 11.0. They touch at 1.107 s.
    assert_fields(&rows[BO], json!({ "points": 1, "position": 3, "survival": 1.15 }));
    assert_fields(&rows[CY], json!({ "points": 2 }));
}

#[test]
fn shots_hits_and_kills_are_credited_to_the_shooter() {
    let rows = scenario_rows(PAPER_GAME, "--by game");
    assert_fields(
        &rows[ADA],
        json!({ "shots": 3, "hits": 2, "accuracy": 0.6667, "dealt": 30, "kills": 1 }),
    );
    assert_fields(&rows[BO], json!({ "accuracy": null }));
    assert_fields(&rows[CY], json!({ "dealt": 0 }));
}

#[test]
fn damage_taken_is_split_by_cause() {
    let rows = scenario_rows(PAPER_GAME, "--by game");
    assert_fields(&rows[ADA], json!({ "taken": 3.5, "taken_firing": 3.5 }));
    assert_fields(&rows[BO], json!({ "taken_shots": 30, "taken_walls": 0.696 }));
    assert_fields(&rows[CY], json!({ "taken": 15, "taken_mines": 15 }));
}

#[test]
fn cookies_are_counted() {
    assert_fields(&scenario_rows(PAPER_GAME, "--by game")[CY], json!({ "cookies": 1 }));
}

#[test]
fn late_turns_are_counted() {
    assert_fields(&scenario_rows(PAPER_GAME, "--by game")[ADA], json!({ "late_turns": 1 }));
}

#[test]
fn a_shared_first_place_is_a_draw() {
    let rows = scenario_rows(PAPER_GAME, "");
    assert_fields(&rows[0], json!({ "robot": "Ada", "games": 1, "wins": 0, "draws": 1 }));
}

#[test]
fn the_mean_of_one_game_has_no_interval() {
    let rows = scenario_rows(PAPER_GAME, "");
    assert_fields(
        &rows[0],
        json!({ "robot": "Ada", "points_mean": 2, "points_ci95": null }),
    );
}

#[test]
fn a_team_adds_up_its_robots() {
    let rows = scenario_rows(PAPER_GAME, "--by team");
    assert_fields(
        &rows[0],
        json!({ "team": "red", "games": 1, "wins": 1, "points": 4, "taken_mean": 18.5 }),
    );
}

#[test]
fn the_table_by_arena_has_each_robots_results_there() {
    let rows = scenario_rows(PAPER_GAME, "--by arena");
    assert_fields(&rows[2], json!({ "arena": "ring", "robot": "Bo", "position_mean": 3 }));
}

#[test]
fn the_table_by_pair_holds_each_robot_against_each_opponent() {
    let rows = scenario_rows(PAPER_GAME, "--by pair");
    assert_fields(
        &rows[0],
        json!({ "robot": "Ada", "opponent": "Bo", "ahead": 1, "lead_mean": 1 }),
    );
    assert_fields(&rows[0], json!({ "dealt_mean": 30, "kills": 1, "deaths": 0 }));
    assert_fields(&rows[1], json!({ "opponent": "Cy", "level": 1, "behind": 0 }));
}

/// Front meets side at 4 m/s: e = 0.49, Δv = 2.98, and ½ · 2.98² · 0.7 · 0.51 = 1.585, times 0.1 and 0.5.
const RAMMING_GAME: &str = "
[rules]
timeout = 1
air_resistance = 0
roll_friction = 0

[[robots]]
x = -2
y = 0
vx = 4

[[robots]]
x = 0
y = 0
heading = 1.5
";

#[test]
fn ramming_counts_for_both() {
    let rows = scenario_rows(RAMMING_GAME, "--by game");
    assert_eq!(rows.len(), 2);
    assert_fields(&rows[0], json!({ "taken_ramming": 0.159, "dealt": 0.793 }));
    assert_fields(&rows[1], json!({ "taken_ramming": 0.793, "dealt": 0.159 }));
}

/// Makes `a.rbl` and `b.rbl`. They have six labels between them, of which `rammer` is in both.
fn dir_with_two_runs() -> TestDir {
    let dir = TestDir::new();
    dir.run("rebattle run hunter rammer spinner --games 30 --seed 1 -o a.rbl");
    dir.run("rebattle run sniper old=hunter rammer forager --games 30 --seed 2 -o b.rbl");
    dir
}

/// Adds up a column in whole thousandths, so that the sum is exact.
fn sum_in_thousandths(rows: &[Value], column: &str) -> i64 {
    rows.iter()
        .map(|row| (row[column].as_f64().unwrap() * 1000.0).round() as i64)
        .sum()
}

#[test]
fn damage_dealt_equals_damage_taken_from_shots_and_ramming() {
    let rows = stats_rows(&dir_with_two_runs(), "a.rbl b.rbl --by game");
    let from_shots = sum_in_thousandths(&rows, "taken_shots");
    let from_ramming = sum_in_thousandths(&rows, "taken_ramming");
    assert!(from_ramming > 0);
    assert_eq!(sum_in_thousandths(&rows, "dealt"), from_shots + from_ramming);
}

#[test]
fn no_figure_depends_on_the_order_of_files() {
    let dir = dir_with_two_runs();
    let rows = stats_rows(&dir, "a.rbl b.rbl");
    assert_eq!(rows.len(), 6);
    assert_eq!(stats_rows(&dir, "b.rbl a.rbl"), rows);
}

/// Records 100 games of a robot labelled `mine` against two others.
fn record_mine(dir: &TestDir, robot: &str, seed: u64, log: &str) {
    dir.run(&format!(
        "rebattle run mine={robot} spinner rammer --games 100 --seed {seed} -o {log}"
    ));
}

#[test]
fn the_same_games_show_no_difference_from_their_baseline() {
    let dir = TestDir::new();
    record_mine(&dir, "hunter", 1, "old.rbl");
    record_mine(&dir, "hunter", 1, "new.rbl");
    let rows = stats_rows(&dir, "new.rbl --baseline old.rbl");
    let expected = json!({ "robot": "mine", "paired_games": 100, "change_mean": 0, "verdict": "no difference" });
    assert_fields(&rows[0], expected);
}

#[test]
fn another_seed_differs_from_its_baseline_only_by_chance() {
    let dir = TestDir::new();
    record_mine(&dir, "hunter", 1, "old.rbl");
    record_mine(&dir, "hunter", 2, "new.rbl");
    let rows = stats_rows(&dir, "new.rbl --baseline old.rbl");
    assert_fields(
        &rows[0],
        json!({ "paired_games": 0, "verdict": "no difference that can be told from chance" }),
    );
}

#[test]
fn a_weak_robot_and_a_strong_one_differ_beyond_chance() {
    let dir = TestDir::new();
    record_mine(&dir, "hunter", 1, "strong.rbl");
    record_mine(&dir, "idle", 1, "weak.rbl");
    let weakened = stats_rows(&dir, "weak.rbl --baseline strong.rbl");
    assert_fields(
        &weakened[0],
        json!({ "paired_games": 100, "verdict": "worse, beyond chance" }),
    );
    let strengthened = stats_rows(&dir, "strong.rbl --baseline weak.rbl");
    assert_fields(&strengthened[0], json!({ "verdict": "better, beyond chance" }));
}
