//! This module draws seeded random numbers. It turns bits into numbers itself, because `rand`'s distributions change
//! between its versions.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// This says what a stream is drawn for. Each purpose has its own stream, so a change to one leaves the others alone.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Purpose {
    /// The stream chooses start positions and headings.
    Placement = 1,
    /// The stream decides when and where cookies appear.
    Cookies,
    /// The stream decides when and where mines appear.
    Mines,
    /// The stream makes a built-in robot's choices.
    Robot,
    /// The stream decides who meets whom in a tournament.
    Schedule,
    /// The stream drives searches and trials outside a game.
    Search,
}

/// Returns a seed for the part of a run that `path` names, such as a sequence and a game. It has 63 bits, to fit TOML.
pub fn derive_seed(seed: u64, path: &[u64]) -> u64 {
    let mut derived = scramble(seed);
    for &step in path {
        derived = scramble(derived ^ step);
    }
    derived >> 1
}

/// Applies SplitMix64's output function, because PCG streams from neighbouring seeds would be correlated.
fn scramble(seed: u64) -> u64 {
    let mut bits = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// A stream is a sequence of random numbers. Its seed, its purpose and its count of draws describe it in full.
#[derive(Clone, Debug)]
pub struct Stream {
    generator: Pcg32,
    draws: u64,
}

impl Stream {
    /// Returns the stream at its start.
    pub fn new(seed: u64, purpose: Purpose) -> Stream {
        Stream::after(seed, purpose, 0)
    }

    /// Returns the stream as it stands after `draws` draws.
    pub fn after(seed: u64, purpose: Purpose, draws: u64) -> Stream {
        let mut generator = Pcg32::new(derive_seed(seed, &[purpose as u64]), purpose as u64);
        generator.advance(draws);
        Stream { generator, draws }
    }

    /// Returns how many numbers have been drawn.
    pub fn draws(&self) -> u64 {
        self.draws
    }

    /// Draws a number from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        self.draws = self.draws.wrapping_add(1);
        f64::from(self.generator.next_u32()) / (1u64 << 32) as f64
    }

    /// Draws a number from `low` up to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.fraction()
    }

    /// Draws a whole number from 0 to `count - 1`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.fraction() * count as f64) as usize
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
