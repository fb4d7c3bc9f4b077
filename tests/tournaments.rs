//! A tournament gives the same logs however it is divided or interrupted, and is never mixed with another.

use crate::test_dir::{TestDir, kill_and_wait, wait_until};

/// This lasts long enough to be killed midway. It has no seed.
const LARGE_CUP: &str =
    "rebattle tournament hunter sniper spinner rammer forager --arena ring --arena yard --games 6 --sequences 60";

/// This has three short sequences, and no seed.
const SMALL_CUP: &str = "rebattle tournament hunter sniper idle --games 4 --set timeout=9";

/// Plays the large tournament with seed 1 into `whole`, one sequence at a time.
fn dir_with_large_cup() -> TestDir {
    let dir = TestDir::new();
    dir.run(&format!("{LARGE_CUP} --seed 1 --jobs 1 -o whole"))
        .assert_printed("60 sequences, 360 games");
    dir
}

/// Plays the small tournament with seed 1 into `whole`.
fn dir_with_small_cup() -> TestDir {
    let dir = TestDir::new();
    dir.run(&format!("{SMALL_CUP} --seed 1 -o whole"));
    dir
}

/// Plays a tournament with seed 1 into `shard1`, `shard2` and `shard3`.
fn play_three_shards(dir: &TestDir, tournament: &str) {
    for shard in 1..=3 {
        dir.run(&format!("{tournament} --seed 1 --shard {shard}/3 -o shard{shard}"));
    }
}

/// Makes the three shards of a tournament of nine short sequences.
fn dir_with_shards() -> TestDir {
    let dir = TestDir::new();
    play_three_shards(&dir, &format!("{SMALL_CUP} --sequences 9"));
    dir
}

/// Returns the CSV that `stats` prints for some paths, with which it must exit with `status`.
#[track_caller]
fn stats_csv(dir: &TestDir, status: i32, paths: &str) -> String {
    dir.run_expecting(status, &format!("rebattle stats {paths} --format csv"))
        .stdout
}

#[test]
fn two_jobs_give_the_same_bytes_as_one() {
    let dir = dir_with_large_cup();
    dir.run(&format!("{LARGE_CUP} --seed 1 --jobs 2 -o parallel"));
    dir.run("diff -r whole parallel");
}

#[test]
fn shards_add_up_to_the_whole_tournament() {
    let dir = dir_with_large_cup();
    play_three_shards(&dir, LARGE_CUP);
    dir.run("mkdir merged && cp shard?/* merged && diff -r whole merged");
    assert_eq!(stats_csv(&dir, 0, "shard3 shard1 shard2"), stats_csv(&dir, 0, "whole"));
}

#[test]
fn a_killed_tournament_is_taken_up_with_its_seed_and_gives_the_same_bytes() {
    let dir = dir_with_large_cup();
    let tournament = dir.spawn(&format!("{LARGE_CUP} --seed 1 --jobs 2 -o resumed"));
    wait_until("a sequence is finished", || dir.exists("resumed/sequence-003.rbl"));
    kill_and_wait(tournament);
    dir.run(&format!("{LARGE_CUP} -o resumed"))
        .assert_printed("from before")
        .assert_printed("seed 1");
    dir.run("diff -r whole resumed");
}

#[test]
fn a_shard_needs_a_seed() {
    TestDir::new()
        .run_expecting(2, &format!("{LARGE_CUP} --shard 1/3 -o unseeded"))
        .assert_printed("--seed");
}

#[test]
fn readers_name_the_sequences_of_a_missing_shard() {
    let dir = dir_with_shards();
    for subcommand in ["verify", "stats"] {
        dir.run_expecting(3, &format!("rebattle {subcommand} shard1 shard3"))
            .assert_printed("is missing sequences 2, 5, 8");
    }
}

#[test]
fn readers_name_a_sequence_that_they_are_given_twice() {
    let dir = dir_with_shards();
    dir.run("mkdir whole && cp shard?/* whole");
    for subcommand in ["verify", "stats"] {
        dir.run(&format!("rebattle {subcommand} whole shard1/sequence-004.rbl"))
            .assert_printed("has twice sequence 4");
    }
}

#[test]
fn a_second_copy_of_a_tournament_changes_no_statistic() {
    let dir = dir_with_small_cup();
    dir.run("cp -r whole copy");
    assert_eq!(stats_csv(&dir, 0, "whole copy"), stats_csv(&dir, 0, "whole"));
}

#[test]
fn the_most_complete_copy_of_a_sequence_is_the_one_that_counts() {
    let dir = dir_with_small_cup();
    let log = dir.read("whole/sequence-001.rbl");
    dir.write("short/sequence-001.rbl.part", &log[..log.len() * 6 / 10]);
    dir.write("long/sequence-001.rbl.part", &log[..log.len() - 1]);
    assert_ne!(stats_csv(&dir, 3, "short"), stats_csv(&dir, 3, "long"));
    assert_eq!(stats_csv(&dir, 0, "short whole"), stats_csv(&dir, 0, "whole"));
    assert_eq!(stats_csv(&dir, 3, "short long"), stats_csv(&dir, 3, "long"));
}

/// This is a tournament of the program `mine` and two built-in robots.
const CUP_WITH_PROGRAM: &str = "rebattle tournament mine idle sniper --set timeout=2 --sequences 4 -o cup";

fn dir_with_program() -> TestDir {
    let dir = TestDir::new();
    dir.write_script("mine", "exec rebattle robot hunter");
    dir
}

#[test]
fn an_unfair_count_of_sequences_is_named_with_the_nearest_fair_one() {
    dir_with_program()
        .run(CUP_WITH_PROGRAM)
        .assert_printed("4 sequences can't give every robot the same number of games; the nearest that can is 3");
}

/// Returns the messages that the first robot of a log is sent, and sends, on tick 0.
fn opening_messages(dir: &TestDir, log: &str) -> Vec<String> {
    let lines = dir
        .run(&format!("rebattle dump {log} --ticks 0 --robot 1 --messages"))
        .json_lines();
    lines
        .iter()
        .map(|line| line["text"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_robot_is_asked_its_name_in_its_first_sequence_and_told_it_in_later_ones() {
    let dir = dir_with_program();
    dir.run(CUP_WITH_PROGRAM);
    let first = opening_messages(&dir, "cup/sequence-001.rbl");
    assert!(first.contains(&"Initialize 1".into()), "{first:?}");
    let second = opening_messages(&dir, "cup/sequence-002.rbl");
    assert!(second.contains(&"Initialize 0".into()), "{second:?}");
    assert!(second.contains(&"YourName hunter".into()), "{second:?}");
}

#[test]
fn a_changed_robot_makes_another_tournament() {
    let dir = dir_with_program();
    dir.run(CUP_WITH_PROGRAM);
    dir.write_script("mine", "exec rebattle robot rammer");
    dir.run_expecting(2, CUP_WITH_PROGRAM)
        .assert_printed("a different tournament");
}

#[test]
fn a_changed_rule_makes_another_tournament_even_without_a_seed() {
    dir_with_small_cup()
        .run_expecting(2, &format!("{SMALL_CUP} --set gravity=5 -o whole"))
        .assert_printed("a different tournament");
}

const CUP_IN_OWN_ARENA: &str =
    "rebattle tournament hunter sniper x=idle --arena own.arena --games 2 --set timeout=1 --seed 1 -o cup";

fn dir_with_cup_in_own_arena() -> TestDir {
    let dir = TestDir::new();
    dir.write("own.arena", "boundary -9 -9 9 9");
    dir.run(CUP_IN_OWN_ARENA);
    dir
}

#[test]
fn a_folder_of_another_tournament_says_which_argument_differs() {
    struct Change {
        from: &'static str,
        to: &'static str,
        difference: &'static str,
    }
    let changes = [
        Change {
            from: "--seed 1",
            to: "--seed 2",
            difference: "(seed: 1 there, 2 here)",
        },
        Change {
            from: "--games 2",
            to: "--games 3",
            difference: "(games a sequence: 2 there, 3 here)",
        },
        Change {
            from: "timeout=1",
            to: "timeout=2",
            difference: "(timeout: 1 there, 2 here)",
        },
        Change {
            from: "own.arena",
            to: "ring",
            difference: "(arenas: own there, ring here)",
        },
        Change {
            from: "x=idle",
            to: "x=rammer",
            difference: "(robot 2: idle there, rammer here)",
        },
        Change {
            from: "x=idle",
            to: "y=idle",
            difference: "(robot 2's label: x there, y here)",
        },
        Change {
            from: "x=idle",
            to: "x=idle rammer",
            difference: "(sequences: 3 there, 6 here)",
        },
        Change {
            from: "-o cup",
            to: "--competition -o cup",
            difference: "(competition mode: false there, true here)",
        },
    ];
    let dir = dir_with_cup_in_own_arena();
    for Change { from, to, difference } in changes {
        dir.run_expecting(2, &CUP_IN_OWN_ARENA.replace(from, to))
            .assert_printed(difference);
    }
}

#[test]
fn a_folder_of_another_tournament_says_which_arena_has_changed() {
    let dir = dir_with_cup_in_own_arena();
    dir.write("own.arena", "boundary -9 -9 9 8");
    dir.run_expecting(2, CUP_IN_OWN_ARENA)
        .assert_printed("(the arena own has changed)");
}

#[test]
fn a_folder_that_the_first_release_began_is_taken_up() {
    let dir = TestDir::new();
    dir.run("mkdir cup && cp $ROOT/tests/logs-of-0.1.0/tournament.rbl cup/sequence-001.rbl");
    dir.run("rebattle tournament hunter sniper --games 2 --set timeout=4 -o cup")
        .assert_printed("kept 1 finished sequence");
}

#[test]
fn a_log_that_a_power_cut_left_empty_is_played_again() {
    let dir = dir_with_small_cup();
    dir.run("cp -r whole cup");
    dir.write("cup/sequence-001.rbl", "");
    dir.write("cup/sequence-002.rbl", [0; 4096]);
    dir.run(&format!("{SMALL_CUP} -o cup"));
    dir.run("diff -r whole cup");
}
