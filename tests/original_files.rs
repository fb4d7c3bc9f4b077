//! The original's files and flags.

use crate::test_dir::TestDir;

#[test]
fn the_originals_flags_write_its_three_files() {
    let desk = TestDir::new();
    desk.write(
        "cup",
        format!(
            "Robots: hunter sniper {}\nArenas: ring yard\ng/s: 2\nr/s: 2\nseq: *",
            desk.write_subject_robot("blocking")
        ),
    );
    desk.write(
        ".rtbrc",
        "Timeout [s]: 30\nLogging frequency [Each nth update interval]: 30\n",
    );
    let messages = desk.run("rebattle rtb -g -n --tournament_file cup -l games.log -s games.stat -m - --seed 1");
    messages
        .assert_printed("RealTimeBattle: Game 2 of sequence 3 begins on arena yard.arena\n")
        .assert_printed("Subject: 0.05\n");
    assert!(
        desk.read_text("games.log")
            .starts_with("H2 2 3 3 \nOGravitational Constant:9.82\n")
            && desk.read_text("games.log").contains("OTimeout [s]:30.00\n")
    );

    // The text log, read back, tells the same story as the statistics file.
    let rows = desk.run("rebattle stats games.log --by game --format json").json();
    for row in rows.as_array().unwrap() {
        assert!(
            row["kills"].is_null() && row["dealt"].is_null() && row["taken"].is_number(),
            "{row}"
        );
        let of_robot = desk
            .read_text("games.stat")
            .split_once(&format!("{}: \n", row["robot"].as_str().unwrap()))
            .unwrap()
            .1
            .to_owned();
        let (points, time) = (row["points"].as_f64().unwrap(), row["survival"].as_f64().unwrap());
        let line = format!(
            "Seq: {}  Game: {}  Pos: {}  Points: {points}  Time Survived: {time}  ",
            row["sequence"], row["game"], row["position"]
        );
        assert!(
            of_robot.lines().take(4).any(|it| it.starts_with(&line)),
            "{line}\n{of_robot}"
        );
    }
    assert_eq!(rows.as_array().unwrap().len(), 12);
    desk.run("rebattle rtb -r - < games.log")
        .assert_printed("replay.3.html");
    desk.run("rebattle info games.log && rebattle plot games.log -o all.svg && rebattle plot games.log --sequence 2 --game 1 -o one.svg");
    desk.run_expecting(2, "rebattle verify games.log")
        .assert_printed("no commands to re-simulate");
}

#[test]
fn a_text_log_keeps_positions_shots_and_results() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter sniper spinner --seed 2 --set cookie_frequency=1 -o a.rbl && rebattle convert a.rbl -o a.log");
    let [ours, theirs] =
        ["a.rbl", "a.log"].map(|log| desk.run(&format!("rebattle dump {log} --ticks 1..150")).json_lines());
    for (ours, theirs) in ours.iter().zip(&theirs) {
        for list in ["robots", "shots", "cookies"] {
            let sum = |tick: &serde_json::Value| {
                tick[list]
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(|it| it["alive"] != false)
                    .map(|it| it["x"].as_f64().unwrap())
                    .sum::<f64>()
            };
            assert!((sum(ours) - sum(theirs)).abs() < 0.1, "{list}\n{ours}\n{theirs}");
        }
    }
    let results = |log: &str| desk.run(&format!("rebattle info {log} --json")).json()["games"][0]["results"].clone();
    assert_eq!((theirs.len(), results("a.rbl")), (150, results("a.log")));
}

/// Returns the records of a text log that begin with this letter.
fn records(desk: &TestDir, name: &str, letter: char) -> Vec<String> {
    desk.read_text(name)
        .lines()
        .filter(|line| line.starts_with(letter))
        .map(str::to_owned)
        .collect()
}

#[test]
fn a_text_logs_head_has_room_for_the_numbers_of_its_games() {
    let desk = TestDir::new();
    desk.run("rebattle tournament hunter sniper spinner rammer --games 3 --set timeout=1 --seed 1 -o cup");
    desk.run("rebattle convert cup/sequence-005.rbl --game 2 -o a.log");
    assert_eq!(records(&desk, "a.log", 'H'), ["H3 2 5 2 "]);
    assert_eq!(records(&desk, "a.log", 'G'), ["G5 2 "]);
}

#[test]
fn long_messages_and_names_fit_the_originals_buffers() {
    let desk = TestDir::new();
    let text = "é".repeat(400);
    let script = format!("0 Name {text} Team: {text}\n1 Print {text}");
    desk.write(
        "a.toml",
        format!("ticks = 2\n[[robots]]\nscript = '''\n{script}'''\n[[robots]]"),
    );
    desk.run("rebattle convert a.toml -o a.log");
    let printed = records(&desk, "a.log", 'P');
    assert!(
        printed
            .iter()
            .chain(&records(&desk, "a.log", 'L'))
            .all(|record| record.len() <= 159)
    );
    assert_eq!(printed.concat().replace("P0 ", ""), text);
}

#[test]
fn a_game_without_its_start_is_not_written_as_a_text_log() {
    let desk = TestDir::new();
    desk.run(
        "rebattle run hunter sniper spinner rammer --seed 1 -o a.rbl && rebattle clip a.rbl --ticks 520.. -o clip.rbl",
    );
    desk.write(
        "dead.toml",
        "ticks = 2\n[[robots]]\nlife = 'gone'\n[[robots]]\n[[robots]]",
    );
    for input in ["clip.rbl", "a.rbl --ticks 5..", "dead.toml"] {
        desk.run_expecting(2, &format!("rebattle convert {input} -o a.log"))
            .assert_printed("from tick 0 with every robot alive");
        assert!(!desk.path("a.log").exists());
    }
    desk.run("rebattle convert a.rbl --ticks ..20 -o a.log");
    assert_eq!(records(&desk, "a.log", 'T').last().unwrap(), "T1.000");
}

#[test]
fn a_star_passes_over_files_that_are_not_executable() {
    let desk = TestDir::new();
    desk.write("bots/draft.robot", "#!/bin/sh\n");
    desk.write_script("bots/ready.robot", "exec rebattle robot hunter");
    desk.write("cup.txt", "Robots: bots/* idle\nArenas: ring\nRobots/Sequence: *");
    desk.run("rebattle tournament cup.txt --set timeout=1 -o cup");
    assert_eq!(desk.open_log("cup/sequence-001.rbl").header.robots.len(), 2);
}

#[test]
fn more_robots_a_sequence_than_there_are_means_all() {
    let desk = TestDir::new();
    desk.write("cup.txt", "Robots: idle idle idle\nArenas: ring\nRobots/Sequence: 8");
    desk.run("rebattle tournament cup.txt --set timeout=1 -o cup");
    assert_eq!(desk.open_log("cup/sequence-001.rbl").header.robots.len(), 3);
}

#[test]
fn options_are_accepted_in_the_originals_own_ranges() {
    let desk = TestDir::new();
    let options = [
        (
            "Max robots allowed simultaneously",
            "max_robots",
            &[1.0, 200.0, 10_000.0][..],
        ),
        ("Robot startup time [s]", "startup_time", &[0.05, 2000.0, 1e6]),
        ("Cookie min energy", "cookie_min_energy", &[0.0, 1e8]),
        ("Mine max energy", "mine_max_energy", &[0.0, 1e8]),
    ];
    for (label, key, values) in options {
        for value in values {
            desk.write("options", format!("{label}: {value}\nTimeout [s]: 1\n"));
            desk.run("rebattle run idle idle --rules options -o a.rbl --force && rebattle verify a.rbl");
            assert_eq!(desk.run("rebattle info a.rbl --json").json()["rules"][key], *value);
        }
    }
}

#[test]
fn what_is_not_found_names_its_search_path() {
    let desk = TestDir::new();
    desk.write("cup.txt", "Robots: idle idle\nArenas: Circle.arena");
    desk.run_expecting(2, "rebattle rtb -t cup.txt")
        .assert_printed("arena_path");
    desk.run_expecting(2, "rebattle run idle thomas.robot")
        .assert_printed("robot_path");
}

/// Makes `cup.txt`, a tournament of one short game between two robots of one name and team, and one of another team.
fn desk_with_talkers() -> TestDir {
    let desk = TestDir::new();
    for (file, team) in [("red", "red"), ("blue", "blue")] {
        let cases = [
            format!("Initialize) echo Name Bot Team: {team}; echo Colour 1 2 ;;"),
            "YourName) echo Print I am $rest ;;".into(),
            "GameStarts) echo Debug thinking ;;".into(),
            "Dead | GameFinishes) echo Print $message ;;".into(),
            "ExitRobot) echo Print $message; exit ;;".into(),
        ];
        desk.write_script(
            file,
            &format!(
                "echo RobotOption 3 0\nwhile read -r message rest; do case $message in\n{}\nesac; done",
                cases.join("\n")
            ),
        );
    }
    desk.write(
        "cup.txt",
        "Robots: ./red ./red ./blue\nArenas: ring\nRobots/Sequence: 3",
    );
    desk.write(".rtbrc", "Timeout [s]: 1\n");
    desk
}

#[test]
fn names_keep_their_team() {
    let desk = desk_with_talkers();
    desk.run("echo '\nSequences: 2' >> cup.txt; rebattle rtb -t cup.txt -l a.log -s a.stat -m a.messages");
    let names = ["Bot Team: red(1)", "Bot Team: red(2)", "Bot Team: blue"];
    let listed = records(&desk, "a.log", 'L');
    assert_eq!(
        Vec::from_iter(listed.iter().map(|record| record.splitn(3, ' ').last().unwrap())),
        names
    );
    assert_eq!(records(&desk, "a.stat", 'B'), names.map(|name| format!("{name}: ")));
    assert!(
        desk.read_text("a.messages")
            .contains("\nBot Team: blue: I am Bot(3) Team: blue\n")
    );
}

#[test]
fn what_a_robot_prints_after_the_last_tick_is_kept() {
    let desk = desk_with_talkers();
    desk.run("rebattle rtb -t cup.txt -l a.log -m a.messages");
    assert_eq!(
        records(&desk, "a.log", 'P')[..3],
        ["P0 Dead", "P0 GameFinishes", "P0 ExitRobot"]
    );
    assert!(
        desk.read_text("a.messages")
            .ends_with("blue: Dead\nBot Team: blue: GameFinishes\nBot Team: blue: ExitRobot\n")
    );

    desk.run("rebattle run ./red idle --set timeout=1 -o a.rbl");
    let last = desk
        .run("rebattle dump a.rbl --messages --robot 1")
        .json_lines()
        .pop()
        .unwrap();
    assert_eq!(
        (&last["kind"], &last["text"]),
        (&"farewell".into(), &"Print ExitRobot".into())
    );
}

#[test]
fn debug_lines_go_into_the_log_in_debug_mode_alone() {
    let desk = desk_with_talkers();
    for (flags, is_debugging) in [
        ("-d", true),
        ("-D 1", true),
        ("-c -D 2", true),
        ("", false),
        ("-D 3 -n", false),
    ] {
        let log = desk.run(&format!("rebattle rtb -t cup.txt {flags} -l -")).stdout;
        assert_eq!(log.contains("\nP0 thinking\n"), is_debugging, "{flags}");
    }
}

#[test]
fn the_log_on_standard_output_is_readable_by_any_of_the_originals_spellings() {
    let desk = desk_with_talkers();
    desk.run("rebattle rtb -t cup.txt --seed 1 -l a.log");
    let spellings = [
        "-t cup.txt -l STDOUT",
        "-t cup.txt -l - -m -",
        "-t cup.txt -l - -m STDOUT -p 32134",
        "--tourn cup.txt --log=- --no_g --s a.stat",
    ];
    for flags in spellings {
        assert_eq!(
            desk.run(&format!("rebattle rtb --seed 1 {flags}")).stdout,
            desk.read_text("a.log"),
            "{flags}"
        );
    }
    assert!(desk.path("a.stat").exists() && !desk.path("STDOUT").exists());
}

#[test]
fn a_field_of_one_is_not_clamped_into_a_tournament() {
    let desk = TestDir::new();
    desk.write("one.txt", "Robots: idle\nArenas: ring\nRobots/Sequence: 2\n");
    desk.run_expecting(2, "rebattle rtb -t one.txt -s -")
        .assert_printed("only one robot");
}

#[test]
fn statistics_never_follow_a_log_on_standard_output() {
    let desk = TestDir::new();
    desk.write("duel.txt", "Robots: idle idle\nArenas: ring\n");
    assert_eq!(desk.run_expecting(2, "rebattle rtb -t duel.txt -l - -s -").stdout, "");
}
