//! `rebattle rtb` takes the original's flags, and writes its text log, its statistics file and its messages.

use serde_json::json;

use crate::test_dir::{Printed, TestDir, assert_fields};
use crate::text_logs::lines_starting_with;

/// Plays three sequences of two games into `games.log` and `games.stat`. The messages go to the standard output.
fn play_tournament(dir: &TestDir) -> Printed {
    let robot = dir.write_subject_robot("blocking");
    dir.write(
        "cup",
        format!("Robots: hunter sniper {robot}\nArenas: ring yard\ng/s: 2\nr/s: 2\nseq: *"),
    );
    dir.write(
        ".rtbrc",
        "Timeout [s]: 30\nLogging frequency [Each nth update interval]: 30\n",
    );
    dir.run("mv .rtbrc ~");
    dir.run("rebattle rtb -g -n --tournament_file cup -l games.log -s games.stat -m - --seed 1")
}

fn dir_with_tournament() -> TestDir {
    let dir = TestDir::new();
    play_tournament(&dir);
    dir
}

#[test]
fn the_messages_announce_each_game_and_hold_what_robots_print() {
    play_tournament(&TestDir::new())
        .assert_printed("RealTimeBattle: Game 2 of sequence 3 begins on arena yard.arena\n")
        .assert_printed("Subject: 0.05\n");
}

#[test]
fn the_text_log_opens_with_the_tournament_and_its_options() {
    let log = dir_with_tournament().read_text("games.log");
    assert!(
        log.starts_with("H2 2 3 3 \nOGravitational Constant:9.82\n"),
        "{log:.100}"
    );
    assert!(log.contains("OTimeout [s]:30.00\n"));
}

#[test]
fn the_text_log_has_the_same_results_as_the_statistics_file() {
    let dir = dir_with_tournament();
    let statistics = dir.read_text("games.stat");
    let rows = dir.run("rebattle stats games.log --by game --format json").json_rows();
    assert_eq!(rows.len(), 12);
    for row in rows {
        let expected = format!(
            "Seq: {}  Game: {}  Pos: {}  Points: {}  Time Survived: {}  ",
            row["sequence"],
            row["game"],
            row["position"],
            row["points"].as_f64().unwrap(),
            row["survival"].as_f64().unwrap(),
        );
        // A robot's heading is followed by a line for each of its four games.
        let heading = format!("{}: \n", row["robot"].as_str().unwrap());
        let (_, after_heading) = statistics.split_once(&heading).unwrap();
        let mut games = after_heading.lines().take(4);
        assert!(
            games.any(|game| game.starts_with(&expected)),
            "{expected}\n{after_heading}"
        );
    }
}

#[test]
fn a_text_log_tells_damage_taken_but_not_who_dealt_it() {
    let dir = dir_with_tournament();
    for row in dir.run("rebattle stats games.log --by game --format json").json_rows() {
        assert_fields(&row, json!({ "kills": null, "dealt": null }));
        assert!(row["taken"].is_number(), "{row}");
    }
}

#[test]
fn a_replay_from_standard_input_writes_a_page_for_each_sequence() {
    let dir = dir_with_tournament();
    dir.run("rebattle rtb -r - < games.log").assert_printed("replay.3.html");
    assert!(dir.exists("replay.3.html"));
}

#[test]
fn a_tournaments_text_log_can_be_described_and_plotted() {
    let dir = dir_with_tournament();
    dir.run("rebattle info games.log");
    dir.run("rebattle plot games.log -o all.svg");
    dir.run("rebattle plot games.log --sequence 2 --game 1 -o one.svg");
}

#[test]
fn a_text_log_cannot_be_verified() {
    dir_with_tournament()
        .run_expecting(2, "rebattle verify games.log")
        .assert_printed("no commands to re-simulate");
}

/// Returns the script of a robot named Bot, which prints its name and the messages that end its game.
fn printing_robot(team: &str) -> String {
    format!(
        "echo RobotOption 3 0
        while read -r message rest; do
            case $message in
                Initialize) echo Name Bot Team: {team}; echo Colour 1 2 ;;
                YourName) echo Print I am $rest ;;
                GameStarts) echo Debug thinking ;;
                Dead | GameFinishes) echo Print $message ;;
                ExitRobot) echo Print $message; exit ;;
            esac
        done"
    )
}

/// Makes `cup.txt`, a tournament of one short game between two robots of one name and team, and one of another team.
fn dir_with_printing_robots() -> TestDir {
    let dir = TestDir::new();
    for team in ["red", "blue"] {
        dir.write_script(team, &printing_robot(team));
    }
    dir.write(
        "cup.txt",
        "Robots: ./red ./red ./blue\nArenas: ring\nRobots/Sequence: 3",
    );
    dir.run("echo 'Timeout [s]: 1' > ~/.rtbrc");
    dir
}

#[test]
fn names_keep_their_team_in_all_three_files() {
    let dir = dir_with_printing_robots();
    // A robot is told its name from its second sequence on.
    dir.write("cup.txt", dir.read_text("cup.txt") + "\nSequences: 2\n");
    dir.run("rebattle rtb -t cup.txt -l a.log -s a.stat -m a.messages");
    let names = ["Bot Team: red(1)", "Bot Team: red(2)", "Bot Team: blue"];

    let robot_records = lines_starting_with(&dir, "a.log", 'L');
    let logged_names: Vec<&str> = robot_records
        .iter()
        .map(|record| record.splitn(3, ' ').last().unwrap())
        .collect();
    assert_eq!(logged_names, names);
    assert_eq!(
        lines_starting_with(&dir, "a.stat", 'B'),
        names.map(|name| format!("{name}: "))
    );
    assert!(
        dir.read_text("a.messages")
            .contains("\nBot Team: blue: I am Bot(3) Team: blue\n")
    );
}

#[test]
fn what_a_robot_prints_after_the_last_tick_is_in_the_originals_files() {
    let dir = dir_with_printing_robots();
    dir.run("rebattle rtb -t cup.txt -l a.log -m a.messages");
    assert_eq!(
        lines_starting_with(&dir, "a.log", 'P')[..3],
        ["P0 Dead", "P0 GameFinishes", "P0 ExitRobot"]
    );
    let last_messages = "blue: Dead\nBot Team: blue: GameFinishes\nBot Team: blue: ExitRobot\n";
    assert!(dir.read_text("a.messages").ends_with(last_messages));
}

#[test]
fn what_a_robot_prints_after_the_last_tick_is_in_a_binary_log_too() {
    let dir = dir_with_printing_robots();
    dir.run("rebattle run ./red idle --set timeout=1 -o a.rbl");
    let messages = dir.run("rebattle dump a.rbl --messages --robot 1").json_lines();
    assert_fields(
        messages.last().unwrap(),
        json!({ "kind": "farewell", "text": "Print ExitRobot" }),
    );
}

#[test]
fn debug_lines_go_into_the_log_in_debug_mode_alone() {
    let dir = dir_with_printing_robots();
    let logs_debug_lines = |flags: &str| {
        let log = dir.run(&format!("rebattle rtb -t cup.txt {flags} -l -")).stdout;
        log.contains("\nP0 thinking\n")
    };
    for flags in ["-d", "-D 1", "-c -D 2"] {
        assert!(logs_debug_lines(flags), "{flags}");
    }
    for flags in ["", "-D 3 -n"] {
        assert!(!logs_debug_lines(flags), "{flags}");
    }
}

#[test]
fn the_log_on_standard_output_is_the_same_by_any_of_the_originals_spellings() {
    let dir = dir_with_printing_robots();
    dir.run("rebattle rtb -t cup.txt --seed 1 -l a.log");
    let spellings = [
        "-t cup.txt -l STDOUT",
        "-t cup.txt -l - -m -",
        "-t cup.txt -l - -m STDOUT -p 32134",
        "--tourn cup.txt --log=- --no_g --s a.stat",
    ];
    for flags in spellings {
        let printed = dir.run(&format!("rebattle rtb --seed 1 {flags}"));
        assert_eq!(printed.stdout, dir.read_text("a.log"), "{flags}");
    }
    assert!(dir.exists("a.stat"));
    assert!(!dir.exists("STDOUT"));
}

#[test]
fn a_field_of_one_is_not_clamped_into_a_tournament() {
    let dir = TestDir::new();
    dir.write("one.txt", "Robots: idle\nArenas: ring\nRobots/Sequence: 2\n");
    dir.run_expecting(2, "rebattle rtb -t one.txt -s -")
        .assert_printed("only one robot");
}

#[test]
fn statistics_never_follow_a_log_on_standard_output() {
    let dir = TestDir::new();
    dir.write("duel.txt", "Robots: idle idle\nArenas: ring\n");
    assert_eq!(dir.run_expecting(2, "rebattle rtb -t duel.txt -l - -s -").stdout, "");
}
