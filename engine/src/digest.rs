//! This module has a fast hash of 64-bit words. It tells two runs apart, but is no defence against forgery.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};

use crate::state::{GameProgress, Record, State};

/// No record has more words than this.
const LONGEST_RECORD: usize = 64;

/// Takes one more word into a running hash. The order counts.
#[inline(always)]
pub fn fold(hash: u64, word: u64) -> u64 {
    // Both halves of the product are used, so that every bit of the word reaches the low bits.
    let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Takes in a few words for the price of one multiplication. They are summed with each rotated differently, so that a
/// change to any one changes the sum.
#[inline(always)]
pub(crate) fn fold_words(hash: u64, words: &[u64]) -> u64 {
    let mut sum: u64 = 0;
    for &word in words {
        sum = sum.rotate_left(19).wrapping_add(word);
    }
    fold(hash, sum)
}

/// Takes rows into four running sums. Every step can be undone, so a change to any one word changes its sum.
#[inline(always)]
fn add_rows<S: Simd, Row: Record>(simd: S, mut sums: u64x4<S>, rows: &[Row]) -> u64x4<S> {
    const { assert!(Row::WORDS <= LONGEST_RECORD) };
    for row in rows {
        let mut words = [0; LONGEST_RECORD];
        row.write(&mut words);
        let mut row_sums = u64x4::from_slice(simd, &words[..4]);
        for start in (4..Row::WORDS).step_by(4) {
            let rotated = row_sums << 19 | row_sums >> 45;
            row_sums = rotated + u64x4::from_slice(simd, &words[start..start + 4]);
        }
        // Mixing the sums between rows makes the rows' order count.
        sums += row_sums;
        sums ^= sums >> 29;
        sums += sums << 11;
    }
    sums
}

impl State {
    /// Returns a hash of every field.
    pub fn digest(&self) -> u64 {
        dispatch!(Level::new(), simd => self.digest_with(simd))
    }

    /// Returns [`State::digest`], for a caller that has chosen its vector instructions already.
    #[inline(always)]
    pub(crate) fn digest_with<S: Simd>(&self, simd: S) -> u64 {
        let State {
            game,
            robots,
            shots,
            cookies,
            mines,
        } = self;
        let counts = [robots.len(), shots.len(), cookies.len(), mines.len()];
        let mut sums = u64x4::load_array(simd, counts.map(|count| count as u64));
        sums = add_rows(simd, sums, robots);
        sums = add_rows(simd, sums, shots);
        sums = add_rows(simd, sums, cookies);
        sums = add_rows(simd, sums, mines);
        // These words have only just been stored one by one, and a vector load would have to wait for them.
        let mut progress = [0; GameProgress::WORDS];
        game.write(&mut progress);
        fold_words(fold_words(0, &progress), &sums.to_array())
    }
}
