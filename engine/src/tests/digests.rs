//! This test checks that the digest covers the whole state.

use super::checked_play::play;
use crate::State;
use crate::fields::{Kind, TABLES};

/// Flips each bit in the first words of one of the [`TABLES`], and returns how many it flipped.
fn assert_each_flip_changes_digest(state: &State, table: usize) -> usize {
    let snapshot = state.snapshot();
    let digest = state.digest();
    let fields = &TABLES[table].fields;
    let mut flips = 0;
    for word in 0..snapshot[table].len().min(80) {
        let field = &fields[word % fields.len()];
        for bit in 0..64 {
            let mut changed = snapshot.clone();
            changed[table][word] ^= 1 << bit;
            match State::from_snapshot(&changed) {
                Ok(changed) => assert_ne!(changed.digest(), digest, "{} bit {bit}", field.name),
                // Only a change to its exponent can take a real number past its limit.
                Err(_) => assert!(field.kind != Kind::Real || bit >= 52),
            }
            flips += 1;
        }
    }
    flips
}

#[test]
fn one_bit_of_any_field_changes_the_digest() {
    let mut flips_by_table = [0; 5];
    for seed in 0..12 {
        play(seed, 4, 40, |_, game| {
            if game.state().game.tick == 40 {
                for (table, flips) in flips_by_table.iter_mut().enumerate() {
                    *flips += assert_each_flip_changes_digest(game.state(), table);
                }
            }
        });
    }
    assert!(flips_by_table.iter().all(|&flips| flips > 0), "{flips_by_table:?}");
}
