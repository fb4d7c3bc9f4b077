//! A fast hash of 64-bit words. It tells two runs apart; it is no defence against forgery.

use crate::fields::Record;
use crate::state::State;

const LONGEST_RECORD: usize = 64;

/// A different odd constant for each place in a record, so that equal values in two places don't cancel.
const KEYS: [u64; LONGEST_RECORD] = {
    let mut keys = [0; LONGEST_RECORD];
    let (mut place, mut key) = (0, 0x9e37_79b9_7f4a_7c15_u64);
    while place < LONGEST_RECORD {
        key = (key ^ (key >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) | 1;
        keys[place] = key;
        place += 1;
    }
    keys
};

/// Both halves of the product, so that every bit of either factor reaches the low bits.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Takes one more word into a running hash. The order counts.
#[inline(always)]
pub fn fold(hash: u64, word: u64) -> u64 {
    mix(hash ^ word, 0x9e37_79b9_7f4a_7c15)
}

/// Takes in a few words, two to a multiplication. The products don't wait for one another.
#[inline(always)]
pub(crate) fn fold_words(hash: u64, words: &[u64]) -> u64 {
    let mut sum = 0_u64;
    for pair in 0..words.len().div_ceil(2) {
        let second = words.get(2 * pair + 1).copied().unwrap_or(0);
        sum = sum.wrapping_add(mix(words[2 * pair] ^ KEYS[2 * pair], second ^ KEYS[2 * pair + 1]));
    }
    fold(hash, sum)
}

#[inline(always)]
fn fold_rows<R: Record>(hash: u64, rows: &[R]) -> u64 {
    const { assert!(R::WORDS <= LONGEST_RECORD) };
    rows.iter().fold(hash.wrapping_add(rows.len() as u64), |hash, row| {
        let mut words = [0; LONGEST_RECORD];
        row.write(&mut words);
        fold_words(hash, &words[..R::WORDS])
    })
}

impl State {
    /// A hash of every field.
    pub fn digest(&self) -> u64 {
        let State { game, robots, shots, cookies, mines } = self;
        let hash = fold_rows(fold_rows(0, std::slice::from_ref(game)), robots);
        fold_rows(fold_rows(fold_rows(hash, shots), cookies), mines)
    }
}
