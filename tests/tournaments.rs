//! Tournaments, and the original's files and flags.

use crate::desk::{Desk, eventually};

const CUP: &str =
    "rebattle tournament hunter sniper spinner rammer forager --arena ring --arena yard --games 6 --sequences 60";

#[test]
fn jobs_shards_and_a_kill_all_give_the_same_bytes() {
    let desk = Desk::new();
    desk.ok(&format!("{CUP} --seed 1 --jobs 1 -o one")).says("60 sequences, 360 games");
    desk.ok(&format!("{CUP} --seed 1 --jobs 2 -o two && diff -r one two"));
    desk.ok(&format!(
        "for k in 1 2 3; do {CUP} --seed 1 --shard $k/3 -o shard$k; done; mkdir all; cp shard?/* all; diff -r one all"
    ));
    assert_eq!(
        desk.ok("rebattle stats shard3 shard1 shard2 --format csv").out,
        desk.ok("rebattle stats one --format csv").out
    );

    let mut killed = desk.start(&format!("{CUP} --seed 1 --jobs 2 -o resumed"));
    eventually("a sequence is finished", || desk.path("resumed/sequence-003.rbl").exists());
    killed.kill().and_then(|()| killed.wait()).unwrap();
    desk.ok(&format!("{CUP} -o resumed && diff -r one resumed")).says("from before").says("seed 1");
    desk.exits(2, &format!("{CUP} --set gravity=5 -o resumed")).says("a different tournament");
    desk.exits(2, &format!("{CUP} --shard 1/3 -o unseeded")).says("--seed");

    for reader in ["verify", "stats"] {
        desk.exits(3, &format!("rebattle {reader} shard1 shard3")).says("is missing sequences 2, 5, 8");
        desk.ok(&format!("rebattle {reader} one shard1/sequence-004.rbl")).says("has twice sequence 4");
    }
    assert_eq!(desk.ok("rebattle stats one two --format csv").out, desk.ok("rebattle stats one --format csv").out);
}

#[test]
fn a_changed_robot_makes_another_tournament_and_an_unfair_count_is_named() {
    let desk = Desk::new();
    desk.script("mine", "exec rebattle robot hunter");
    let cup = "rebattle tournament mine idle sniper --set timeout=2 --sequences 4 -o cup";
    desk.ok(cup).says("4 sequences can't give every robot the same number of games; the nearest that can is 3");
    desk.ok("rebattle dump cup/sequence-001.rbl --ticks 0 --robot 1 --messages").says("Initialize 1");
    desk.ok("rebattle dump cup/sequence-002.rbl --ticks 0 --robot 1 --messages")
        .says("Initialize 0")
        .says("YourName hunter");
    desk.script("mine", "exec rebattle robot rammer");
    desk.exits(2, cup).says("a different tournament");
}

#[test]
fn the_originals_flags_write_its_three_files() {
    let desk = Desk::new();
    desk.write(
        "cup",
        format!("Robots: hunter sniper {}\nArenas: ring yard\ng/s: 2\nr/s: 2\nseq: *", desk.subject("blocking")),
    );
    desk.write(".rtbrc", "Timeout [s]: 30\nLogging frequency [Each nth update interval]: 30\n");
    let messages = desk.ok("rebattle rtb -g -n --tournament_file cup -l games.log -s games.stat -m - --seed 1");
    messages.says("RealTimeBattle: Game 2 of sequence 3 begins on arena yard.arena\n").says("Subject: 0.05\n");
    assert!(
        desk.text("games.log").starts_with("H2 2 3 3 \nOGravitational Constant:9.82\n")
            && desk.text("games.log").contains("OTimeout [s]:30.00\n")
    );

    // The text log, read back, tells the same story as the statistics file.
    let rows = desk.ok("rebattle stats games.log --by game --format json").json();
    for row in rows.as_array().unwrap() {
        assert!(row["kills"].is_null() && row["dealt"].is_null() && row["taken"].is_number(), "{row}");
        let of_robot = desk
            .text("games.stat")
            .split_once(&format!("{}: \n", row["robot"].as_str().unwrap()))
            .unwrap()
            .1
            .to_owned();
        let (points, time) = (row["points"].as_f64().unwrap(), row["survival"].as_f64().unwrap());
        let line = format!(
            "Seq: {}  Game: {}  Pos: {}  Points: {points}  Time Survived: {time}  ",
            row["sequence"], row["game"], row["position"]
        );
        assert!(of_robot.lines().take(4).any(|it| it.starts_with(&line)), "{line}\n{of_robot}");
    }
    assert_eq!(rows.as_array().unwrap().len(), 12);
    desk.ok("rebattle rtb -r - < games.log").says("replay.3.html");
    desk.ok("rebattle info games.log && rebattle plot games.log -o all.svg && rebattle plot games.log --sequence 2 --game 1 -o one.svg");
    desk.exits(2, "rebattle verify games.log").says("no commands to re-simulate");
}

#[test]
fn a_text_log_keeps_positions_shots_and_results() {
    let desk = Desk::new();
    desk.ok("rebattle run hunter sniper spinner --seed 2 --set cookie_frequency=1 -o a.rbl && rebattle convert a.rbl -o a.log");
    let [ours, theirs] =
        ["a.rbl", "a.log"].map(|log| desk.ok(&format!("rebattle dump {log} --ticks 1..150")).json_lines());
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
    let results = |log: &str| desk.ok(&format!("rebattle info {log} --json")).json()["games"][0]["results"].clone();
    assert_eq!((theirs.len(), results("a.rbl")), (150, results("a.log")));
}
