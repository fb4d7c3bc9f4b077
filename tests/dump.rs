//! `dump` prints the part of a log that is asked for.

use crate::log_pieces::{ChunkPiece, pack, unpack};
use crate::test_dir::TestDir;

/// Makes `a.rbl`, which has two games of 2,400 ticks between idle robots.
fn dir_with_log() -> TestDir {
    let dir = TestDir::new();
    dir.run("rebattle run idle idle --games 2 --seed 1 -o a.rbl");
    dir
}

fn dumped_ticks(options: &str) -> Vec<u64> {
    let lines = dir_with_log()
        .run(&format!("rebattle dump a.rbl {options}"))
        .json_lines();
    lines.iter().map(|line| line["tick"].as_u64().unwrap()).collect()
}

#[test]
fn a_range_of_ticks_can_span_two_chunks() {
    assert_eq!(dumped_ticks("--game 2 --ticks 1022..1025"), [1022, 1023, 1024, 1025]);
}

#[test]
fn a_range_can_be_given_in_game_time() {
    assert_eq!(dumped_ticks("--game 1 --ticks 1:12..72.07s"), [1440, 1441, 1442]);
}

#[test]
fn a_range_without_a_game_applies_to_every_game() {
    assert_eq!(dumped_ticks("--ticks 2400.."), [2400, 2400]);
}

#[test]
fn dump_ends_quietly_when_its_reader_leaves() {
    let printed = dir_with_log().run("{ rebattle dump a.rbl; echo $? >&2; } | head -1 > /dev/null");
    assert_eq!(printed.stderr, "0\n");
}

#[test]
fn a_game_that_the_log_lacks_is_refused() {
    dir_with_log()
        .run_expecting(2, "rebattle dump a.rbl --game 3")
        .assert_printed("no game 3");
}

#[test]
fn ticks_that_the_log_lacks_are_refused() {
    dir_with_log()
        .run_expecting(2, "rebattle dump a.rbl --ticks 9000")
        .assert_printed("none of those ticks");
}

#[test]
fn an_unknown_robot_is_refused_with_the_labels_that_there_are() {
    dir_with_log()
        .run_expecting(2, "rebattle dump a.rbl --robot nobody")
        .assert_printed("idle(1), idle(2)");
}

#[test]
fn the_events_of_a_chunk_with_a_keyframe_of_another_tick_are_refused() {
    let dir = dir_with_log();
    let mut pieces = unpack(&dir.read("a.rbl"));
    pieces[ChunkPiece::Keyframe.of_chunk(1)] = pieces[ChunkPiece::Keyframe.of_chunk(2)].clone();
    dir.write("a.rbl", pack(&pieces));
    dir.run_expecting(2, "rebattle dump a.rbl --events")
        .assert_printed("it holds a keyframe of tick 2047");
}
