//! `verify` finds records that were moved, dropped or changed on purpose, and then given good checksums.

use rebattle_analyzer::verify::{Checks, Flaw, Verdict, verify_log};

use crate::log_editing::{open_if_exact, open_pieces, pieces_of_old_log, record_pieces, verify_pieces};
use crate::log_pieces::{ChunkPiece, FIRST_CHUNK, GAME_FIELD, Pieces, chunk_range, unpack};
use crate::test_dir::TestDir;

/// Records three games of one chunk each.
fn three_games() -> Pieces {
    record_pieces(
        "rebattle run hunter sniper spinner --arena ring --arena yard --games 3 --seed 1 --set timeout=4 -o a.rbl",
    )
}

/// Returns the three games as this program records them, and as release 0.1.0 did.
fn three_games_in_each_format() -> [Pieces; 2] {
    [three_games(), pieces_of_old_log("played")]
}

/// Replaces a chunk's pieces with those of another, and keeps its game number.
fn replace_chunk(pieces: &mut Pieces, chunk: usize, replacement: &[Vec<u8>]) {
    let head = ChunkPiece::Head.of_chunk(chunk);
    let game_number = pieces[head][GAME_FIELD].to_vec();
    pieces[chunk_range(chunk)].clone_from_slice(replacement);
    pieces[head][GAME_FIELD].copy_from_slice(&game_number);
}

#[test]
fn a_repeated_game_is_found() {
    for honest in three_games_in_each_format() {
        let mut forged = honest.clone();
        replace_chunk(&mut forged, 2, &honest[chunk_range(0)]);
        assert!(matches!(verify_pieces(&forged).flaw, Some(Flaw::Start { game: 3, .. })));
    }
}

#[test]
fn swapped_games_are_found() {
    for honest in three_games_in_each_format() {
        let mut forged = honest.clone();
        replace_chunk(&mut forged, 0, &honest[chunk_range(2)]);
        replace_chunk(&mut forged, 2, &honest[chunk_range(0)]);
        assert!(matches!(verify_pieces(&forged).flaw, Some(Flaw::Start { game: 1, .. })));
    }
}

#[test]
fn a_game_of_another_seed_is_found() {
    let other = record_pieces("rebattle run hunter sniper spinner --seed 2 --set timeout=4 -o a.rbl");
    for mut pieces in three_games_in_each_format() {
        replace_chunk(&mut pieces, 0, &other[chunk_range(0)]);
        assert!(matches!(verify_pieces(&pieces).flaw, Some(Flaw::Start { game: 1, .. })));
    }
}

#[test]
fn dropped_last_games_are_named_as_lost() {
    for mut pieces in three_games_in_each_format() {
        pieces.drain(chunk_range(1).start..chunk_range(2).end);
        // The end record is made to agree with what is left.
        let end_head = pieces.len() - 2;
        pieces[end_head][GAME_FIELD].copy_from_slice(&1_u32.to_le_bytes());
        assert_eq!(
            verify_pieces(&pieces).damage.unwrap(),
            "damaged; lost: from game 2, tick 0 to the end of game 3"
        );
    }
}

#[test]
fn a_jump_in_game_time_is_found() {
    let mut pieces = record_pieces("rebattle run idle idle --starts random --set timeout=60 --seed 1 -o a.rbl");
    // The summary has the arena, no layout, and then the time as a mark and four bytes.
    let time = &mut pieces[ChunkPiece::Summary.of_chunk(1)][3..7];
    assert_eq!(*time, 51_150_000_u32.to_le_bytes());
    time.copy_from_slice(&951_150_000_u32.to_le_bytes());
    assert_eq!(verify_pieces(&pieces).flaw, Some(Flaw::Clock { game: 1, tick: 1024 }));
}

#[test]
fn damage_that_is_hidden_in_a_starting_energy_is_found() {
    let dir = TestDir::new();
    dir.write(
        "a.toml",
        "ticks = 1\n[[robots]]\nshot_energy = 10\nscript = '1 Shoot 10'\n[[robots]]",
    );
    dir.run("rebattle convert a.toml -o a.rbl");
    let mut pieces = unpack(&dir.read("a.rbl"));

    // The first robot starts with a thousandth more and pays a thousandth more, so its energy comes out the same.
    let events = &mut pieces[ChunkPiece::Events.of_chunk(0)];
    let starting_energy = 2;
    let cost_of_the_shot = events.len() - 2;
    events[starting_energy] += 2;
    events[cost_of_the_shot] += 2;

    let report = verify_pieces(&pieces);
    assert_eq!(report.flaw, Some(Flaw::Energies { game: 1, tick: 0 }));
    assert_eq!(report.cause, None);
}

#[test]
fn junk_after_any_section_fails() {
    for honest in three_games_in_each_format() {
        for piece in ChunkPiece::Summary.of_chunk(1)..=ChunkPiece::LastState.of_chunk(1) {
            let mut forged = honest.clone();
            forged[piece].extend(b"\xffjunk");
            assert!(open_if_exact(&forged).is_none(), "piece {piece}");
        }
    }
}

#[test]
fn junk_in_place_of_the_notes_is_an_error() {
    for mut pieces in three_games_in_each_format() {
        pieces[ChunkPiece::Notes.of_chunk(0)] = b"junk".to_vec();
        let log = open_pieces(&pieces).unwrap();
        assert!(verify_log(&log, &Checks::default()).is_err());
    }
}

#[test]
fn a_replaced_provisional_chunk_is_not_shown_by_seeking() {
    const PROVISIONAL_KIND: u8 = 2;
    let longer_game = record_pieces("rebattle run idle idle idle --seed 1 --set timeout=9 -o a.rbl");
    let mut pieces = three_games();
    pieces.splice(FIRST_CHUNK..FIRST_CHUNK, longer_game[chunk_range(0)].to_vec());
    pieces[ChunkPiece::Head.of_chunk(0)][0] = PROVISIONAL_KIND;

    let log = open_if_exact(&pieces).expect("the record after a provisional chunk replaces it");
    // Only the longer game has a tick 150.
    assert_eq!(log.chunks().of(1, 150..=150).count(), 0);
}

#[test]
fn no_tolerance_excuses_a_forged_last_state() {
    let mut pieces = record_pieces("rebattle run hunter idle --set timeout=1 --detail full --seed 1 -o a.rbl");
    // This byte is in the middle of the first robot's x.
    pieces[ChunkPiece::LastState.of_chunk(0)][24] ^= 1;
    let checks = Checks {
        tolerance: Some(1e9),
        ..Checks::default()
    };
    let report = verify_log(&open_pieces(&pieces).unwrap(), &checks).unwrap();
    assert_eq!(report.verdict(), Verdict::Differs);
    assert_eq!(report.flaw, Some(Flaw::Keyframe { game: 1, tick: 20 }));
}
