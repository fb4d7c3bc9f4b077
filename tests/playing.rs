//! `demo` and `run` play and record games between the built-in robots.

use rebattle_engine::BUILTIN_ARENAS;
use serde_json::{Value, json};

use crate::test_dir::{TestDir, assert_fields};

#[test]
fn the_demo_records_verifies_plots_and_makes_a_page() {
    let dir = TestDir::new();
    dir.run("rebattle demo")
        .assert_printed("$ rebattle verify rebattle-demo/match.rbl")
        .assert_printed("all exact");
    assert!(dir.read("rebattle-demo/game.png").starts_with(b"\x89PNG"));
    assert!(dir.read_text("rebattle-demo/match.html").contains("<canvas"));
}

#[test]
fn the_demo_does_not_replace_an_earlier_demo() {
    let dir = TestDir::new();
    dir.run("rebattle demo");
    dir.run_expecting(2, "rebattle demo -o rebattle-demo")
        .assert_printed("--force");
}

#[test]
fn the_demo_replaces_no_file_that_it_finds() {
    let dir = TestDir::new();
    dir.write("own/match.html", "my page");
    dir.run_expecting(2, "rebattle demo -o own")
        .assert_printed("own/match.html exists");
    assert_eq!(dir.file_names(), ["own/match.html"]);
    assert_eq!(dir.read_text("own/match.html"), "my page");
}

const THREE_GAMES: &str = "rebattle run hunter forager --games 3";

#[test]
fn a_run_without_an_output_takes_the_next_free_name() {
    let dir = TestDir::new();
    dir.run(THREE_GAMES).assert_printed("recorded battle.rbl");
    dir.run(THREE_GAMES).assert_printed("battle-2.rbl");
    assert_eq!(dir.file_names(), ["battle-2.rbl", "battle.rbl"]);
}

#[test]
fn the_seed_that_a_run_prints_gives_the_same_bytes_again() {
    let dir = TestDir::new();
    let printed = dir.run(&format!("{THREE_GAMES} -o first.rbl"));
    let drawn_seed = printed.stdout.split_whitespace().last().unwrap();
    dir.run(&format!("{THREE_GAMES} --seed {drawn_seed} -o again.rbl"));
    assert!(dir.read("first.rbl") == dir.read("again.rbl"));
}

#[test]
fn another_seed_gives_another_start() {
    let dir = TestDir::new();
    dir.run(&format!("{THREE_GAMES} --seed 1 -o one.rbl"));
    dir.run(&format!("{THREE_GAMES} --seed 11 -o other.rbl"));
    dir.run_expecting(1, "rebattle diff one.rbl other.rbl")
        .assert_printed("first departs in game 1 at tick 0");
}

#[test]
fn a_seed_too_large_for_a_double_is_a_string_in_json() {
    let seed_in_json = |seed: u64| {
        let dir = TestDir::new();
        dir.run(&format!(
            "rebattle run idle idle --set timeout=1 --seed {seed} -o a.rbl"
        ));
        dir.run("rebattle info a.rbl --json").json()["seed"].take()
    };
    assert_eq!(seed_in_json(1 << 53), json!(9_007_199_254_740_992_u64));
    assert_eq!(seed_in_json((1 << 53) + 1), json!("9007199254740993"));
}

#[test]
fn a_run_like_a_log_gives_the_same_bytes() {
    let dir = TestDir::new();
    dir.run(&format!("{THREE_GAMES} -o first.rbl"));
    dir.run("rebattle run hunter forager --like first.rbl -o like.rbl");
    assert!(dir.read("first.rbl") == dir.read("like.rbl"));
}

const RUN_LIKE_A_SCENARIO: &str = "rebattle run hunter sniper --like $ROOT/replays/thick-air.rbl -o live.rbl";

#[test]
fn a_run_like_a_scenario_takes_its_rules() {
    let dir = TestDir::new();
    dir.run(RUN_LIKE_A_SCENARIO);
    dir.run("rebattle info live.rbl").assert_printed("air_resistance=0.8");
}

#[test]
fn a_run_like_a_scenario_takes_its_start() {
    let dir = TestDir::new();
    dir.run(RUN_LIKE_A_SCENARIO);
    let ticks = dir.run("rebattle dump live.rbl --ticks 0 --robot sniper").json_lines();
    assert_fields(&ticks[0]["robots"][0], json!({ "x": 4.0, "y": -5.0 }));
}

fn column_sum(rows: &[Value], column: &str) -> f64 {
    rows.iter().map(|row| row[column].as_f64().unwrap()).sum()
}

/// Plays 40 games between five built-in robots. Most must have a winner, every robot must land shots, and walls must
/// cause little of the damage.
fn assert_built_in_robots_fight_well(options: &str) {
    let dir = TestDir::new();
    dir.run(&format!(
        "rebattle run hunter sniper spinner rammer forager {options} --games 40 --seed 1 -o a.rbl"
    ));
    dir.run("rebattle verify --invariants a.rbl");
    let rows = dir.run("rebattle stats a.rbl --format json").json_rows();

    let wins = column_sum(&rows, "wins");
    assert!(wins >= 24.0, "{options}: {wins} wins");
    assert!(
        column_sum(&rows, "taken_walls_mean") < 0.02 * column_sum(&rows, "taken_mean"),
        "{options}"
    );
    for row in &rows {
        assert!(row["hits"].as_u64().unwrap() > 40, "{options}: {row}");
    }
}

#[test]
fn built_in_robots_fight_well_in_every_arena() {
    for arena in BUILTIN_ARENAS {
        assert_built_in_robots_fight_well(&format!("--arena {} --set send_coordinates=2", arena.name));
    }
}

#[test]
fn built_in_robots_fight_well_without_coordinates() {
    assert_built_in_robots_fight_well("--arena ring --set send_coordinates=0");
}

#[test]
fn four_copies_of_a_robot_score_the_same() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter hunter hunter hunter --games 2000 --seed 1 -o a.rbl");
    for row in dir.run("rebattle stats a.rbl --format json").json_rows() {
        let mean = row["points_mean"].as_f64().unwrap();
        // Four intervals are tested at once, so each is widened from 95% to 99%.
        let margin = 1.31 * row["points_ci95"].as_f64().unwrap();
        assert!((mean - 2.5).abs() < margin, "{row}");
    }
}
