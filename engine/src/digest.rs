//! A fast hash of 64-bit words. It tells two runs apart; it is no defence against forgery.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};

use crate::fields::Record;
use crate::state::{GameProgress, State};

const LONGEST_RECORD: usize = 64;

/// Takes one more word into a running hash. The order counts.
#[inline(always)]
pub fn fold(hash: u64, word: u64) -> u64 {
    // Both halves of the product, so that every bit of the word reaches the low bits.
    let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Takes in a few words for one multiplication. They are summed with each turned differently, so that a change to any one
/// changes the sum.
#[inline(always)]
pub(crate) fn fold_words(hash: u64, words: &[u64]) -> u64 {
    fold(
        hash,
        words
            .iter()
            .fold(0, |sum: u64, word| sum.rotate_left(19).wrapping_add(*word)),
    )
}

/// Takes rows into four running sums. Every step can be undone, so a change to any one word changes its sum.
#[inline(always)]
fn add_rows<S: Simd, R: Record>(simd: S, mut sums: u64x4<S>, rows: &[R]) -> u64x4<S> {
    const { assert!(R::WORDS <= LONGEST_RECORD) };
    for row in rows {
        let mut words = [0; LONGEST_RECORD];
        row.write(&mut words);
        let mut of_row = u64x4::from_slice(simd, &words[..4]);
        for at in (4..R::WORDS).step_by(4) {
            of_row = (of_row << 19 | of_row >> 45) + u64x4::from_slice(simd, &words[at..at + 4]);
        }
        // Stirring between rows makes their order count.
        sums += of_row;
        sums ^= sums >> 29;
        sums += sums << 11;
    }
    sums
}

impl State {
    /// A hash of every field.
    pub fn digest(&self) -> u64 {
        dispatch!(Level::new(), simd => self.digest_with(simd))
    }

    #[inline(always)]
    pub(crate) fn digest_with<S: Simd>(&self, simd: S) -> u64 {
        let State {
            game,
            robots,
            shots,
            cookies,
            mines,
        } = self;
        let counts = u64x4::load_array(
            simd,
            [robots.len(), shots.len(), cookies.len(), mines.len()].map(|count| count as u64),
        );
        let sums = add_rows(simd, add_rows(simd, counts, robots), shots);
        let sums = add_rows(simd, add_rows(simd, sums, cookies), mines);
        // These words have only just been stored one by one, and a vector load would have to wait for them.
        let mut progress = [0; GameProgress::WORDS];
        game.write(&mut progress);
        fold_words(fold_words(0, &progress), &sums.to_array())
    }
}
