//! Tournaments: schedules, shards, and taking one up again.

use crate::test_dir::{TestDir, wait_until};

const CUP: &str =
    "rebattle tournament hunter sniper spinner rammer forager --arena ring --arena yard --games 6 --sequences 60";

#[test]
fn jobs_shards_and_a_kill_all_give_the_same_bytes() {
    let desk = TestDir::new();
    desk.run(&format!("{CUP} --seed 1 --jobs 1 -o one"))
        .assert_printed("60 sequences, 360 games");
    desk.run(&format!("{CUP} --seed 1 --jobs 2 -o two && diff -r one two"));
    desk.run(&format!(
        "for k in 1 2 3; do {CUP} --seed 1 --shard $k/3 -o shard$k; done; mkdir all; cp shard?/* all; diff -r one all"
    ));
    assert_eq!(
        desk.run("rebattle stats shard3 shard1 shard2 --format csv").stdout,
        desk.run("rebattle stats one --format csv").stdout
    );

    let mut killed = desk.spawn(&format!("{CUP} --seed 1 --jobs 2 -o resumed"));
    wait_until("a sequence is finished", || {
        desk.path("resumed/sequence-003.rbl").exists()
    });
    killed.kill().and_then(|()| killed.wait()).unwrap();
    desk.run(&format!("{CUP} -o resumed && diff -r one resumed"))
        .assert_printed("from before")
        .assert_printed("seed 1");
    desk.run_expecting(2, &format!("{CUP} --set gravity=5 -o resumed"))
        .assert_printed("a different tournament");
    desk.run_expecting(2, &format!("{CUP} --shard 1/3 -o unseeded"))
        .assert_printed("--seed");

    for reader in ["verify", "stats"] {
        desk.run_expecting(3, &format!("rebattle {reader} shard1 shard3"))
            .assert_printed("is missing sequences 2, 5, 8");
        desk.run(&format!("rebattle {reader} one shard1/sequence-004.rbl"))
            .assert_printed("has twice sequence 4");
    }
    assert_eq!(
        desk.run("rebattle stats one two --format csv").stdout,
        desk.run("rebattle stats one --format csv").stdout
    );
}

#[test]
fn a_changed_robot_makes_another_tournament_and_an_unfair_count_is_named() {
    let desk = TestDir::new();
    desk.write_script("mine", "exec rebattle robot hunter");
    let cup = "rebattle tournament mine idle sniper --set timeout=2 --sequences 4 -o cup";
    desk.run(cup)
        .assert_printed("4 sequences can't give every robot the same number of games; the nearest that can is 3");
    desk.run("rebattle dump cup/sequence-001.rbl --ticks 0 --robot 1 --messages")
        .assert_printed("Initialize 1");
    desk.run("rebattle dump cup/sequence-002.rbl --ticks 0 --robot 1 --messages")
        .assert_printed("Initialize 0")
        .assert_printed("YourName hunter");
    desk.write_script("mine", "exec rebattle robot rammer");
    desk.run_expecting(2, cup).assert_printed("a different tournament");
}

const SMALL_CUP: &str = "rebattle tournament hunter sniper idle --games 4 --set timeout=9 --seed 1";

#[test]
fn a_folder_of_another_tournament_says_what_differs() {
    let desk = TestDir::new();
    desk.write("own.arena", "boundary -9 -9 9 9");
    let cup = "rebattle tournament hunter sniper x=idle --arena own.arena --games 2 --set timeout=1 --seed 1 -o cup";
    desk.run(cup);
    let changes = [
        ("--seed 1", "--seed 2", "(seed: 1 there, 2 here)"),
        ("--games 2", "--games 3", "(games a sequence: 2 there, 3 here)"),
        ("timeout=1", "timeout=2", "(timeout: 1 there, 2 here)"),
        ("own.arena", "ring", "(arenas: own there, ring here)"),
        ("x=idle", "x=rammer", "(robot 2: idle there, rammer here)"),
        ("x=idle", "y=idle", "(robot 2's label: x there, y here)"),
        ("x=idle", "x=idle rammer", "(sequences: 3 there, 6 here)"),
        (
            "-o cup",
            "--competition -o cup",
            "(competition mode: false there, true here)",
        ),
    ];
    for (old, new, difference) in changes {
        desk.run_expecting(2, &cup.replace(old, new)).assert_printed(difference);
    }
    desk.write("own.arena", "boundary -9 -9 9 8");
    desk.run_expecting(2, cup).assert_printed("(the arena own has changed)");
}

#[test]
fn a_folder_that_the_first_release_began_is_taken_up() {
    let desk = TestDir::new();
    desk.run("mkdir cup && cp $ROOT/tests/logs-of-0.1.0/tournament.rbl cup/sequence-001.rbl");
    desk.run("rebattle tournament hunter sniper --games 2 --set timeout=4 -o cup")
        .assert_printed("kept 1 finished sequence");
}

#[test]
fn a_log_that_a_power_cut_left_empty_is_played_again() {
    let desk = TestDir::new();
    desk.run(&format!("{SMALL_CUP} -o whole && cp -r whole cup"));
    desk.write("cup/sequence-001.rbl", "");
    desk.write("cup/sequence-002.rbl", [0; 4096]);
    desk.run(&format!(
        "{} -o cup && diff -r whole cup",
        SMALL_CUP.replace("--seed 1", "")
    ));
}

#[test]
fn the_most_complete_copy_of_a_sequence_is_the_one_that_counts() {
    let desk = TestDir::new();
    desk.run(&format!("{SMALL_CUP} -o whole && mkdir short long"));
    let log = desk.read("whole/sequence-001.rbl");
    desk.write("short/sequence-001.rbl.part", &log[..log.len() * 6 / 10]);
    desk.write("long/sequence-001.rbl.part", &log[..log.len() - 1]);
    let table = |status, paths| {
        desk.run_expecting(status, &format!("rebattle stats {paths} --format csv"))
            .stdout
    };
    assert_eq!(table(0, "short whole"), table(0, "whole"));
    assert_eq!(table(3, "short long"), table(3, "long"));
    assert_ne!(table(3, "short"), table(3, "long"));
}

#[test]
fn a_name_that_is_both_a_file_and_a_built_in_is_refused() {
    let desk = TestDir::new();
    desk.write_script("hunter", "exec rebattle robot sniper");
    desk.write("ring", "boundary -9 -9 9 9");
    desk.write("idle", "notes on the idle robot");
    desk.run_expecting(2, "rebattle run hunter idle")
        .assert_printed("write ./hunter for the file, or builtin:hunter");
    desk.run_expecting(2, "rebattle run idle idle --arena ring")
        .assert_printed("write ./ring for the file, or builtin:ring");
    desk.run("rebattle run ./hunter builtin:hunter idle --set timeout=1 -o a.rbl");
    let labels = Vec::from_iter(
        desk.open_log("a.rbl")
            .header
            .robots
            .into_iter()
            .map(|robot| robot.label),
    );
    assert_eq!(labels, ["sniper", "hunter", "idle"]);
    desk.run("rebattle demo");
}
