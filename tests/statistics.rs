//! Each statistic, on a game small enough to work out on paper.

use serde_json::{Value, json};

use crate::test_dir::TestDir;

/// With no friction and three robots, a shot costs a tenth of its energy.
/// Ada fires 20 and 10 at Bo, who has 25 and dies, and 5 into the wall. Bo, at 2 m/s, has met a wall with his back:
/// e = 0.7 · 0.8, Δv = 3.12, and ½ · 3.12² · 0.65 · 0.44 · 0.5 = 0.696. Cy eats a cookie of 10, and hits a mine of 15.
const GAME: &str = r#"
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

fn rows(desk: &TestDir, arguments: &str) -> Vec<Value> {
    desk.run(&format!("rebattle stats {arguments} --format json"))
        .json()
        .as_array()
        .unwrap()
        .clone()
}

#[track_caller]
fn assert_has(row: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert!(
            row[key] == *value || (value.is_number() && row[key].as_f64() == value.as_f64()),
            "{key}: expected {value} in {row}"
        );
    }
}

#[test]
fn a_game_worked_out_on_paper() {
    let desk = TestDir::new();
    desk.write("paper.toml", GAME);
    desk.run("rebattle convert paper.toml -o paper.rbl");
    let [ada, bo, cy] = &rows(&desk, "paper.rbl --by game")[..] else {
        panic!()
    };
    assert_has(
        ada,
        json!({ "points": 2, "position": 1, "wins": 0, "survival": 4, "kills": 1, "shots": 3, "hits": 2, "accuracy": 0.6667 }),
    );
    assert_has(
        ada,
        json!({ "dealt": 30, "taken": 3.5, "taken_firing": 3.5, "late_turns": 1, "team": "red", "arena": "ring" }),
    );
    // At 0.5 s the second shot is at x = 3.65 and Bo, coming back at 1.12 m/s, at 11.0. They touch at 1.107 s.
    assert_has(
        bo,
        json!({ "points": 1, "position": 3, "survival": 1.15, "accuracy": null, "taken_shots": 30, "taken_walls": 0.696 }),
    );
    assert_has(
        cy,
        json!({ "points": 2, "cookies": 1, "taken_mines": 15, "taken": 15, "dealt": 0 }),
    );

    assert_has(
        &rows(&desk, "paper.rbl")[0],
        json!({ "robot": "Ada", "games": 1, "wins": 0, "draws": 1, "points_mean": 2, "points_ci95": null }),
    );
    assert_has(
        &rows(&desk, "paper.rbl --by team")[0],
        json!({ "team": "red", "games": 1, "wins": 1, "points": 4, "taken_mean": 18.5 }),
    );
    assert_has(
        &rows(&desk, "paper.rbl --by arena")[2],
        json!({ "arena": "ring", "robot": "Bo", "position_mean": 3 }),
    );
    let pairs = rows(&desk, "paper.rbl --by pair");
    assert_has(
        &pairs[0],
        json!({ "robot": "Ada", "opponent": "Bo", "ahead": 1, "lead_mean": 1, "dealt_mean": 30, "kills": 1, "deaths": 0 }),
    );
    assert_has(&pairs[1], json!({ "opponent": "Cy", "level": 1, "behind": 0 }));
}

#[test]
fn ramming_counts_for_both() {
    // Front meets side at 4 m/s: e = 0.49, Δv = 2.98, and ½ · 2.98² · 0.7 · 0.51 = 1.585, times 0.1 and 0.5.
    let desk = TestDir::new();
    desk.write("ram.toml", "[rules]\ntimeout = 1\nair_resistance = 0\nroll_friction = 0\n[[robots]]\nx = -2\ny = 0\nvx = 4\n[[robots]]\nx = 0\ny = 0\nheading = 1.5");
    desk.run("rebattle convert ram.toml -o ram.rbl");
    let [rammer, rammed] = &rows(&desk, "ram.rbl --by game")[..] else {
        panic!()
    };
    assert_has(rammer, json!({ "taken_ramming": 0.159, "dealt": 0.793 }));
    assert_has(rammed, json!({ "taken_ramming": 0.793, "dealt": 0.159 }));
}

#[test]
fn damage_balances_and_no_figure_depends_on_the_order_of_files() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter rammer spinner --games 30 --seed 1 -o a.rbl && rebattle run sniper old=hunter rammer forager --games 30 --seed 2 -o b.rbl");
    let games = rows(&desk, "a.rbl b.rbl --by game");
    let sum = |key: &str| {
        games
            .iter()
            .map(|row| (row[key].as_f64().unwrap() * 1000.0).round() as i64)
            .sum::<i64>()
    };
    assert!(sum("dealt") == sum("taken_shots") + sum("taken_ramming") && sum("taken_ramming") > 0);
    assert_eq!(
        (rows(&desk, "a.rbl b.rbl").len(), rows(&desk, "a.rbl b.rbl")),
        (6, rows(&desk, "b.rbl a.rbl"))
    );
}

#[test]
fn a_baseline_tells_a_change_from_chance() {
    let desk = TestDir::new();
    for (name, robot, seed) in [
        ("old", "hunter", 1),
        ("same", "hunter", 1),
        ("again", "hunter", 2),
        ("weak", "idle", 1),
    ] {
        desk.run(&format!(
            "rebattle run mine={robot} spinner rammer --games 100 --seed {seed} -o {name}.rbl"
        ));
    }
    assert_has(
        &rows(&desk, "same.rbl --baseline old.rbl")[0],
        json!({ "robot": "mine", "paired_games": 100, "change_mean": 0, "verdict": "no difference" }),
    );
    assert_has(
        &rows(&desk, "again.rbl --baseline old.rbl")[0],
        json!({ "paired_games": 0, "verdict": "no difference that can be told from chance" }),
    );
    assert_has(
        &rows(&desk, "weak.rbl --baseline old.rbl")[0],
        json!({ "paired_games": 100, "verdict": "worse, beyond chance" }),
    );
    assert_has(
        &rows(&desk, "old.rbl --baseline weak.rbl")[0],
        json!({ "verdict": "better, beyond chance" }),
    );
}
