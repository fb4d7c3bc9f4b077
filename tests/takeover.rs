//! `run --like LOG --game G --at TICK` has live robots play on from a recorded moment.

use serde_json::{Value, json};

use crate::test_dir::{TestDir, assert_fields};

/// Makes `match.rbl`, with three games between `learner`, `hunter` and `sniper`.
fn dir_with_match() -> TestDir {
    let dir = TestDir::new();
    dir.copy_c_program("player");
    dir.run("rebattle run './player learner' hunter sniper --games 3 --seed 1 --set timeout=20 -o match.rbl");
    dir
}

fn states(dir: &TestDir, log_and_options: &str) -> Vec<Value> {
    dir.run(&format!("rebattle dump {log_and_options}")).json_lines()
}

#[test]
fn another_robot_changes_the_game_from_the_branch_on_and_no_earlier() {
    let dir = dir_with_match();
    dir.run("rebattle run rammer hunter sniper --like match.rbl --game 2 --at 2s -o new.rbl")
        .assert_printed("taken over at game 2, tick 40")
        .assert_printed("the game departs at tick 40: now ");

    assert_eq!(
        states(&dir, "new.rbl --ticks ..39"),
        states(&dir, "match.rbl --game 2 --ticks ..39")
    );
    assert_ne!(
        states(&dir, "new.rbl --ticks 40"),
        states(&dir, "match.rbl --game 2 --ticks 40")
    );
    let origin = "origin: played, taken over from match.rbl at game 2, tick 40";
    dir.run("rebattle verify new.rbl --invariants").assert_printed(origin);
    dir.run("rebattle info new.rbl")
        .assert_printed(origin)
        .assert_printed("built-in rammer");
    assert_eq!(
        dir.run("rebattle stats new.rbl --format json").json_rows()[0]["games"],
        1
    );
}

#[test]
fn diff_compares_the_game_that_was_taken_over() {
    let dir = dir_with_match();
    dir.run("rebattle run rammer hunter sniper --like match.rbl --game 2 --at 40 -o new.rbl");
    for logs in ["match.rbl new.rbl", "new.rbl match.rbl"] {
        let diff = dir
            .run_expecting(1, &format!("rebattle diff {logs} --json --plot diff.svg"))
            .json();
        assert_eq!(diff["header"], json!([]));
        assert_fields(&diff["comparison"]["departure"], json!({ "game": 2, "tick": 40 }));
        assert!(dir.read_text("diff.svg").contains("Game 2: departs at tick 40"));
    }
    dir.run_expecting(2, "rebattle diff match.rbl new.rbl --game 1")
        .assert_printed("new.rbl: it has no game 1");
}

#[test]
fn the_results_stand_beside_the_recorded_ones() {
    let dir = dir_with_match();
    let rows = dir
        .run("rebattle run rammer idle idle --like match.rbl --game 2 --at 10 --format json -o new.rbl")
        .json_rows();
    let results_in = |log: &str, index: usize| {
        dir.run(&format!("rebattle info {log} --json")).json()["games"][index]["results"].take()
    };
    let recorded = results_in("match.rbl", 1);
    let new = results_in("new.rbl", 0);
    assert_ne!(recorded, new);
    for (index, row) in rows.iter().enumerate() {
        for figure in ["position", "points", "survival"] {
            assert_eq!(row[figure], new[index][figure]);
            assert_eq!(row[format!("recorded_{figure}")], recorded[index][figure]);
        }
    }
}

#[test]
fn a_recorded_seat_keeps_its_commands_whatever_happens() {
    let dir = dir_with_match();
    dir.run("rebattle run recorded recorded recorded --like match.rbl --game 3 --at 7 -o same.rbl");
    dir.run("rebattle diff match.rbl same.rbl");

    dir.run("rebattle run hunter=recorded idle idle --like match.rbl --game 3 --at 7 -o new.rbl");
    let sent = |log: &str| {
        let mut lines = states(&dir, &format!("{log} --game 3 --robot hunter --messages --ticks ..100"));
        lines.retain(|line| line["kind"] == "sent");
        lines
    };
    assert!(sent("new.rbl").len() > 10);
    assert_eq!(sent("new.rbl"), sent("match.rbl"));
}

#[test]
fn a_learner_needs_the_earlier_games_and_is_told_when_a_clip_lacks_them() {
    let dir = dir_with_match();
    dir.run("rebattle clip match.rbl --game 3 -o game.rbl");
    dir.run("rebattle run './player learner' hunter sniper --like game.rbl --at 30 -o new.rbl")
        .assert_printed("game.rbl lacks what came before game 3, tick 0, so robots start with no memory of it")
        .assert_printed("the game departs");
    dir.run("rebattle verify new.rbl");

    let built_in = dir.run("rebattle run recorded hunter sniper --like game.rbl --at 30 -o same.rbl");
    built_in.assert_printed("the game goes as recorded: ");
    assert_eq!(built_in.stderr, "");
}

#[test]
fn a_clip_from_the_middle_of_a_game_is_played_on_past_its_end() {
    let dir = dir_with_match();
    dir.run("rebattle clip match.rbl --game 2 --ticks 60..80 -o clip.rbl");
    for (at, branch) in [("", 60), ("--at 70", 70), ("--at 81", 81)] {
        dir.run(&format!(
            "rebattle run './player counter' hunter sniper --like clip.rbl --game 2 {at} --force -o new.rbl"
        ))
        .assert_printed("lacks what came before game 2, tick 60");
        dir.run("rebattle verify new.rbl")
            .assert_printed(&format!("tick {branch}, clipped"));
        let game = dir.run("rebattle info new.rbl --json").json()["games"][0].take();
        assert_fields(&game, json!({ "first_tick": 60, "finished": true }));
    }
    for at in [59, 82] {
        dir.run_expecting(2, &format!("rebattle run idle idle idle --like clip.rbl --at {at}"))
            .assert_printed("clip.rbl: game 2 can be taken over from tick 60 to tick 81");
    }
}

#[test]
fn a_robot_that_crashes_as_it_is_fed_forfeits_at_the_branch() {
    let dir = dir_with_match();
    dir.run("rebattle run './player quitter 5' hunter sniper --like match.rbl --game 2 --at 30 -o new.rbl")
        .assert_printed("exited with status 3 while it was fed the recorded ticks: 2 times, first in game 1, tick 6");
    let events = states(&dir, "new.rbl --events");
    let forfeit = events.iter().find(|event| event["event"] == "forfeit").unwrap();
    assert_fields(forfeit, json!({ "tick": 30, "robot": 1 }));
}

#[test]
fn a_mended_robot_plays_on_where_the_old_one_crashed() {
    let dir = TestDir::new();
    dir.copy_c_program("player");
    dir.run("rebattle run './player quitter 50' idle --games 2 --seed 1 --set timeout=5 -o match.rbl")
        .assert_printed("2 times, first in game 1, tick 51");
    let printed = dir.run("rebattle run './player quitter 0' idle --like match.rbl --game 2 --at 51 -o new.rbl");
    printed.assert_printed("departs at tick 51: now it is drawn at tick 100; in the log, idle wins at tick 51");
    assert_eq!(printed.stderr, "");
}

#[test]
fn a_game_on_the_real_time_clock_keeps_the_lengths_of_its_ticks() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper --clock realtime --set timescale=50 --set timeout=4 -o match.rbl");
    dir.run("rebattle run hunter sniper --like match.rbl --at 5 -o new.rbl");
    dir.run("rebattle verify new.rbl && rebattle diff match.rbl new.rbl");
}

#[test]
fn a_log_of_the_first_format_and_a_scenarios_log_can_be_taken_over() {
    let dir = TestDir::new();
    for log in ["thick-air.rbl", "format-1/compact.rbl"] {
        let robots = dir.run(&format!("rebattle info $ROOT/replays/{log} --json")).json()["robots"].take();
        let hunters = "hunter ".repeat(robots.as_array().unwrap().len());
        dir.run(&format!(
            "rebattle run {hunters} --like $ROOT/replays/{log} --game 1 --at 3 --force -o new.rbl"
        ));
        dir.run("rebattle verify new.rbl").assert_printed("at game 1, tick 3");
    }
}

#[test]
fn a_robot_cannot_read_the_log_that_it_takes_over() {
    let dir = dir_with_match();
    dir.write_script(
        "peeker",
        "echo RobotOption 3 0\nwhile read -r _; do echo \"Print $(head -c 4 match.rbl | wc -c)\"; done",
    );
    dir.run("rebattle run peeker idle idle --like match.rbl --game 1 --at 0 --set startup_time=9 -o game.rbl");
    assert_eq!(dir.prints()[0].text, "0");
}

#[test]
fn what_a_recorded_game_cannot_obey_is_refused() {
    let dir = dir_with_match();
    let refusals = [
        ("idle idle idle --at 5", "it has games 1 to 3; choose one with --game"),
        ("idle idle idle --game 4", "it has no game 4"),
        (
            "idle idle idle --game 1 --at 9999",
            "can be taken over from tick 0 to tick ",
        ),
        (
            "idle --game 1",
            "its 3 seats (learner, hunter, sniper) need a robot each",
        ),
        (
            "idle idle idle --game 1 --set gravity=3",
            "the rule gravity can't change",
        ),
        ("idle idle idle --game 1 --seed 3", "--seed can't change"),
        ("idle idle idle --game 1 --arena yard", "--arena can't change"),
    ];
    for (arguments, message) in refusals {
        dir.run_expecting(2, &format!("rebattle run {arguments} --like match.rbl"))
            .assert_printed(message);
    }
    dir.run_expecting(2, "rebattle run recorded idle")
        .assert_printed("only play in a game that is taken over");
    dir.run_expecting(2, "rebattle tournament recorded idle -o cup")
        .assert_printed("taken over");
    assert_eq!(dir.file_names(), ["match.rbl", "player"]);
}

#[test]
fn rerun_holds_a_program_to_its_answers_from_the_branch_on() {
    let dir = dir_with_match();
    for game in [1, 3] {
        dir.run(&format!(
            "rebattle run rammer hunter sniper --like match.rbl --game {game} --at 40 --force -o new.rbl"
        ));
        dir.run("rebattle rerun new.rbl --robot learner -- rebattle robot rammer")
            .assert_printed("no difference");
        // An idle robot differs as soon as the robot that took over says anything.
        let lines = states(&dir, "new.rbl --robot learner --messages --ticks 40..");
        let tick = &lines.iter().find(|line| line["kind"] == "sent").unwrap()["tick"];
        dir.run_expecting(1, "rebattle rerun new.rbl --robot learner -- rebattle robot idle")
            .assert_printed(&format!("first differ in game {game} at tick {tick}"));
    }
}

#[test]
fn built_in_robots_are_said_to_play_a_later_game_of_the_first_release_otherwise() {
    let dir = TestDir::new();
    let take_over = |arguments: &str| {
        dir.run(&format!(
            "rebattle run {arguments} --like $ROOT/tests/logs-of-0.1.0/tournament.rbl -o /dev/null"
        ))
    };
    take_over("hunter sniper --game 2").assert_printed("built-in robots play its later games otherwise");
    for arguments in ["hunter sniper --game 1", "recorded recorded --game 2"] {
        assert_eq!(take_over(arguments).assert_printed("goes as recorded").stderr, "");
    }
}

#[test]
fn diff_passes_over_what_a_taken_over_clip_lacks() {
    let dir = dir_with_match();
    dir.run("rebattle clip match.rbl --game 2 --ticks 60.. -o clip.rbl");
    dir.run("rebattle run recorded recorded recorded --like clip.rbl -o new.rbl && rebattle diff match.rbl new.rbl");
}
