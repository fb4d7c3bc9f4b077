//! A log with good checksums and absurd contents is refused, without taking much memory.

use rebattle_engine::fields::TABLES;

use crate::log_editing::rewrite_header;
use crate::log_pieces::{ChunkPiece, pack, unpack};
use crate::test_dir::TestDir;

/// Makes a directory with a short, sound log, `a.rbl`.
fn dir_with_log() -> TestDir {
    let dir = TestDir::new();
    dir.run("rebattle run idle idle --set timeout=1 --seed 1 -o a.rbl");
    dir
}

/// Edits a piece of a log's first chunk, and checks that `verify` refuses the log within 1 GB of memory.
#[track_caller]
fn assert_edit_is_refused(piece: ChunkPiece, edit: impl FnOnce(&mut Vec<u8>), cause: &str) {
    let dir = dir_with_log();
    let mut pieces = unpack(&dir.read("a.rbl"));
    edit(&mut pieces[piece.of_chunk(0)]);
    dir.write("a.rbl", pack(&pieces));
    dir.run_expecting(2, "ulimit -v 1000000; rebattle verify a.rbl")
        .assert_printed(cause);
}

#[test]
fn a_log_that_is_unpacked_and_packed_again_verifies() {
    let dir = dir_with_log();
    dir.write("same.rbl", pack(&unpack(&dir.read("a.rbl"))));
    dir.run("rebattle verify same.rbl");
}

/// Writes NaN over the first robot's x, which is its first field.
fn make_first_x_nan(keyframe: &mut Vec<u8>) {
    const NAN_IN_LEB128: [u8; 9] = *b"\xff\xff\xff\xff\xff\xff\xff\xff\x7f";
    // The game's table comes first, as a count and one row. The count of the robots' table follows.
    let words_before = 1 + TABLES[0].fields.len() + 1;
    let words: Vec<&[u8]> = keyframe.split_inclusive(|byte| *byte < 0x80).collect();
    let start = words[..words_before].concat().len();
    let end = start + words[words_before].len();
    keyframe.splice(start..end, NAN_IN_LEB128);
}

#[test]
fn a_position_that_is_not_a_number_is_refused() {
    assert_edit_is_refused(ChunkPiece::Keyframe, make_first_x_nan, "x is NaN, past its limit");
}

#[test]
fn an_event_of_a_robot_that_does_not_exist_is_refused() {
    // There is one gap, of 0 ticks. Then come two energies of 0, and a hit on robot 9.
    let edit = |events: &mut Vec<u8>| *events = vec![1, 0, 0, 0, 1, 9];
    assert_edit_is_refused(ChunkPiece::Events, edit, "robot 9, past the limit of 2");
}

#[test]
fn a_chunk_of_too_many_ticks_is_refused() {
    let edit = |head: &mut Vec<u8>| head[2..4].fill(0xff);
    assert_edit_is_refused(ChunkPiece::Head, edit, "65535 ticks in a chunk, past the limit");
}

#[test]
fn a_chunk_that_starts_too_late_in_its_game_is_refused() {
    let edit = |head: &mut Vec<u8>| head[8..12].fill(0xff);
    assert_edit_is_refused(ChunkPiece::Head, edit, "ticks in a game, past the limit");
}

#[test]
fn a_table_of_too_many_rows_is_refused() {
    let edit = |keyframe: &mut Vec<u8>| *keyframe = b"\x80\x80\x80\x80\x80\x80\x80\x80\x10".to_vec();
    assert_edit_is_refused(ChunkPiece::Keyframe, edit, "rows of game, past the limit");
}

#[test]
fn a_section_that_decompresses_to_too_much_is_refused() {
    let edit = |keyframe: &mut Vec<u8>| *keyframe = vec![0; 60 << 20];
    assert_edit_is_refused(ChunkPiece::Keyframe, edit, "once decompressed, past the limit");
}

#[test]
fn a_header_with_a_vast_arena_is_refused() {
    let dir = dir_with_log();
    rewrite_header(&dir, "a.rbl", |header| {
        header.arenas[0].text = "boundary 0 0 1e300 1".into()
    });
    dir.run_expecting(2, "rebattle verify a.rbl")
        .assert_printed("past its limits");
}

#[test]
fn a_header_with_a_rule_that_is_not_a_number_is_refused() {
    let dir = dir_with_log();
    rewrite_header(&dir, "a.rbl", |header| header.rules[0].value = f64::NAN);
    dir.run_expecting(2, "rebattle verify a.rbl")
        .assert_printed("gravity is NaN");
}
