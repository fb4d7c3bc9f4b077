//! `run --like` plays a log's games afresh, with each robot in its own seat.

use serde_json::{Value, json};

use crate::test_dir::{TestDir, assert_fields};

fn played_by(dir: &TestDir, log: &str) -> Vec<Value> {
    let info = dir.run(&format!("rebattle info {log} --json")).json();
    let robots = info["robots"].as_array().unwrap();
    robots.iter().map(|robot| robot["played_by"].clone()).collect()
}

#[test]
fn any_game_of_built_in_robots_stands_alone_in_the_process_and_through_pipes() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter spinner forager --games 6 --seed 3 --set timeout=20 -o match.rbl");
    for game in [2, 6] {
        dir.run(&format!("rebattle clip match.rbl --game {game} --force -o clip.rbl"));
        for robots in [
            "hunter spinner forager",
            "'rebattle robot hunter' spinner 'rebattle robot forager'",
        ] {
            dir.run(&format!("rebattle run {robots} --like clip.rbl --force -o again.rbl"));
            dir.run("rebattle diff clip.rbl again.rbl");
        }
    }
    dir.run("rebattle run 'rebattle robot hunter' spinner forager --like match.rbl -o piped.rbl");
    dir.run("rebattle diff match.rbl piped.rbl");
}

#[test]
fn robots_in_another_order_play_the_same_games() {
    let dir = TestDir::new();
    dir.copy_c_program("player");
    dir.run("rebattle run a=idle rammer './player gambler' rammer hunter --games 2 --set timeout=5 -o first.rbl");
    dir.run("rebattle run hunter './player gambler' rammer a=idle rammer --like first.rbl -o second.rbl");
    assert!(dir.read("first.rbl") == dir.read("second.rbl"));
}

#[test]
fn a_program_under_another_file_name_finds_its_seat_by_its_name() {
    let dir = TestDir::new();
    dir.copy_c_program("player");
    dir.run("cp player v2 && rebattle run './player gambler' './player learner' idle --set timeout=1 -o first.rbl");
    dir.run("rebattle run sniper 'fixed=./v2 learner' './v2 gambler' --like first.rbl -o second.rbl");
    assert_eq!(
        played_by(&dir, "second.rbl"),
        ["v2 gambler", "v2 learner", "built-in sniper"]
    );
}

#[test]
fn a_label_counts_for_more_than_what_played() {
    let dir = TestDir::new();
    dir.run("rebattle run old=hunter hunter --set timeout=1 -o first.rbl");
    dir.run("rebattle run hunter sniper --like first.rbl -o second.rbl");
    assert_eq!(played_by(&dir, "second.rbl"), ["built-in sniper", "built-in hunter"]);
}

#[test]
fn a_clip_from_the_middle_of_a_game_is_said_to_be_played_from_its_start() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper --seed 1 -o a.rbl && rebattle clip a.rbl --ticks 60..80 -o clip.rbl");
    dir.run("rebattle run hunter sniper --like clip.rbl -o b.rbl")
        .assert_printed(
            "clip.rbl begins at tick 60, but game 1 is played from tick 0; to take over there, add --at 60",
        );
}

/// Makes `scenario.rbl`, in which two robots stand 4 apart, and the second has an energy of its own.
fn dir_with_scenario() -> TestDir {
    let dir = TestDir::new();
    let robots = "[[robots]]\nx = 1\ny = 0\nheading = 0\n[[robots]]\nx = 5\ny = 0\nheading = 0\nenergy = 55";
    dir.write("scenario.toml", format!("ticks = 5\n{robots}"));
    dir.run("rebattle run --scenario scenario.toml -o scenario.rbl");
    dir
}

#[test]
fn a_scenarios_start_obeys_the_start_energy_and_the_scale() {
    let dir = dir_with_scenario();
    dir.run("rebattle run idle idle --like scenario.rbl --set start_energy=10 --set arena_scale=0.5 -o a.rbl");
    let robots = dir.run("rebattle dump a.rbl --ticks 0").json()["robots"].take();
    assert_fields(&robots[0], json!({ "x": 0.5, "energy": 10 }));
    assert_fields(&robots[1], json!({ "x": 2.5, "energy": 55 }));
    dir.run("rebattle verify a.rbl --invariants");
}

#[test]
fn a_scenarios_start_obeys_the_seed() {
    let dir = dir_with_scenario();
    let events = |seed: u32| {
        dir.run(&format!(
            "rebattle run idle idle --like scenario.rbl --seed {seed} --force -o a.rbl"
        ));
        dir.run("rebattle dump a.rbl --events").stdout
    };
    assert_eq!(events(5), events(5));
    assert_ne!(events(5), events(6));
}

#[test]
fn rules_that_leave_no_room_at_a_scenarios_start_are_refused() {
    for rule in ["arena_scale=0.2", "robot_radius=2.1"] {
        dir_with_scenario()
            .run_expecting(2, &format!("rebattle run idle idle --like scenario.rbl --set {rule}"))
            .assert_printed("scenario.rbl: under these rules, robot 2 would start outside the arena, in a wall or in");
    }
}
