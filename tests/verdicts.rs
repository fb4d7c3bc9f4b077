//! `stats` counts each game once, compares like with like, and claims no more than its games show.

use serde_json::{Value, json};

use crate::test_dir::{TestDir, assert_fields};

#[track_caller]
fn row_of(dir: &TestDir, arguments: &str, robot: &str) -> Value {
    let rows = dir
        .run(&format!("rebattle stats {arguments} --format json"))
        .json_rows();
    rows.into_iter().find(|row| row["robot"] == robot).unwrap()
}

#[test]
fn a_game_counts_once_however_it_comes() {
    let dir = TestDir::new();
    dir.run("mkdir d && cd d && rebattle run hunter sniper --games 5 --seed 1 -o a.rbl && ln -s a.rbl link.rbl");
    dir.run("cd d && rebattle convert a.rbl --detail full -o full.rbl && rebattle clip a.rbl --game 2 -o clip.rbl");
    dir.run("cd d && rebattle run hunter sniper --games 8 --seed 1 -o more.rbl");
    assert_eq!(row_of(&dir, "d", "hunter"), row_of(&dir, "d/more.rbl", "hunter"));
    dir.run("rebattle stats d")
        .assert_printed("already counted from another log: 16 games");
    dir.run("rebattle plot d -o d.svg");
    assert!(dir.read_text("d.svg").contains("8 games"));
}

#[test]
fn other_games_of_the_same_seed_count_too() {
    let dir = TestDir::new();
    dir.run("rebattle run me=hunter sniper --games 5 --seed 1 -o a.rbl && rebattle run me=rammer sniper --like a.rbl -o b.rbl");
    assert_eq!(row_of(&dir, "a.rbl b.rbl", "me")["games"], 10);
}

#[test]
fn a_text_log_counts_once_too() {
    let dir = TestDir::new();
    dir.run(
        "rebattle run hunter sniper --games 3 --seed 1 -o a.rbl && rebattle convert a.rbl -o a.log && cp a.log b.log",
    );
    assert_eq!(row_of(&dir, "a.log b.log", "hunter")["games"], 3);
}

#[test]
fn logs_of_different_rules_are_named_when_pooled_and_can_be_kept_apart() {
    let dir = TestDir::new();
    dir.run("rebattle run idle hunter --set timeout=2 -o a.rbl && rebattle run idle hunter --set timeout=3 -o b.rbl");
    dir.run("rebattle stats a.rbl b.rbl")
        .assert_printed("different rules are pooled: timeout (2, 3)");

    let apart = dir.run("rebattle stats a.rbl b.rbl --by log --format json");
    assert_eq!(apart.stderr, "");
    assert_fields(
        &apart.json_rows()[0],
        json!({ "log": "a.rbl", "games": 1, "survival_mean": 2 }),
    );
    assert_fields(
        &apart.json_rows()[3],
        json!({ "log": "b.rbl", "games": 1, "survival_mean": 3 }),
    );
}

#[test]
fn a_change_in_the_field_gives_an_unchanged_robot_no_verdict() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter foe=sniper --games 40 --seed 1 -o old.rbl");
    let changes = [
        ("hunter foe=sniper idle", "robots that have come: idle"),
        ("hunter foe=idle", "robots that have changed: foe"),
        ("hunter foe=sniper --arena yard", "the arenas were ring, and are yard"),
    ];
    for (arguments, difference) in changes {
        dir.run(&format!("rebattle run {arguments} --like old.rbl --force -o new.rbl"));
        dir.run("rebattle stats new.rbl --baseline old.rbl")
            .assert_printed(difference);
        let verdict = &row_of(&dir, "new.rbl --baseline old.rbl", "hunter")["verdict"];
        assert_eq!(verdict, "none, as its opponents or arenas differ");
    }
}

#[test]
fn a_changed_rule_gets_a_verdict_unless_the_robot_has_changed_too() {
    let dir = TestDir::new();
    dir.run("rebattle run me=hunter idle --games 20 --seed 1 -o old.rbl");
    for (robot, verdict) in [
        ("hunter", "worse, beyond chance"),
        ("rammer", "none, as the rules have changed too"),
    ] {
        dir.run(&format!(
            "rebattle run me={robot} idle --like old.rbl --set timeout=1 --force -o new.rbl"
        ));
        dir.run("rebattle stats new.rbl --baseline old.rbl")
            .assert_printed("timeout was 120, and is 1");
        assert_eq!(row_of(&dir, "new.rbl --baseline old.rbl", "me")["verdict"], verdict);
    }
}

#[test]
fn meeting_a_weak_opponent_more_often_is_no_gain() {
    let dir = TestDir::new();
    let runs = [
        ("old/a", "idle", 10),
        ("old/b", "hunter", 90),
        ("new/a", "idle", 90),
        ("new/b", "hunter", 10),
    ];
    dir.run("mkdir old new");
    for (seed, (log, opponent, games)) in runs.into_iter().enumerate() {
        dir.run(&format!(
            "rebattle run sniper {opponent} --games {games} --seed {seed} -o {log}.rbl"
        ));
    }
    let row = row_of(&dir, "new --baseline old", "sniper");
    assert!(row["placing_mean"].as_f64().unwrap() > row["baseline_placing_mean"].as_f64().unwrap() + 0.4);
    assert_eq!(row["verdict"], "no difference that can be told from chance");
}

#[test]
fn a_draw_beats_a_forfeit_which_is_counted_and_shown() {
    let dir = TestDir::new();
    dir.write_script("quit", "exit 1");
    let options = "idle --games 12 --seed 1 --set mine_frequency=0 --set timeout=1";
    dir.run(&format!("rebattle run me=./quit {options} -o old.rbl"))
        .assert_printed("crashes");
    assert!(
        !dir.run(&format!("rebattle run me=idle {options} -o new.rbl"))
            .stdout
            .contains("crashes")
    );

    assert_fields(
        &row_of(&dir, "old.rbl", "me"),
        json!({ "forfeits": 12, "crashes": 12, "disqualifications": 0 }),
    );
    dir.run("rebattle info old.rbl").assert_printed("; me crashed");
    let expected = json!({ "change_mean": 0, "placing_change_mean": 0.5, "verdict": "better, beyond chance" });
    assert_fields(&row_of(&dir, "new.rbl --baseline old.rbl", "me"), expected);
}

#[test]
fn a_disqualification_is_told_from_a_crash() {
    let dir = TestDir::new();
    dir.write(
        "a.toml",
        "[[robots]]\nscript = \"0 Name Slow\\n3! disqualified\"\n[[robots]]",
    );
    dir.run("rebattle run --scenario a.toml -o a.rbl")
        .assert_printed("disqualified");
    assert_fields(
        &row_of(&dir, "a.rbl", "Slow"),
        json!({ "forfeits": 1, "crashes": 0, "disqualifications": 1 }),
    );
    assert_eq!(
        dir.run("rebattle info a.rbl --json").json()["games"][0]["results"][0]["forfeit"],
        "disqualified"
    );
}

#[test]
fn a_few_games_give_intervals_that_are_possible_and_not_empty() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter idle --games 3 --seed 1 -o a.rbl")
        .assert_printed("2.00 (1.29..2.00)");
    dir.run("rebattle run hunter sniper spinner rammer forager idle --games 2 --seed 1 -o b.rbl");
    for row in dir.run("rebattle stats b.rbl --format json").json_rows() {
        let figure = |column: &str| row[column].as_f64().unwrap();
        assert!(
            1.0 <= figure("position_low") && figure("position_low") < figure("position_high"),
            "{row}"
        );
        assert!(figure("position_high") <= 6.0 && figure("survival_low") >= 0.0, "{row}");
        assert!(figure("rating_ci95") > 50.0, "{row}");
    }
}

#[test]
fn the_columns_of_the_first_release_keep_their_places() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter idle --seed 1 -o a.rbl");
    let columns =
        "robot,games,wins,draws,rating,points,points_mean,points_ci95,position_mean,position_ci95,survival_mean";
    assert!(dir.run("rebattle stats a.rbl --format csv").stdout.starts_with(columns));
}
