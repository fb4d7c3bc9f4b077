//! This module draws all that is random for a robot from its seed.

use rebattle_engine::random::derive_seed;

/// This is a robot's one source of random numbers.
pub(super) struct Entropy {
    seed: u64,
    draws: u64,
}

impl Entropy {
    pub fn new(seed: u64) -> Entropy {
        Entropy { seed, draws: 0 }
    }

    /// Draws a number from 0 to `count - 1`.
    pub fn below(&mut self, count: u64) -> u64 {
        self.draws += 1;
        derive_seed(self.seed, &[self.draws]) % count
    }

    pub fn bytes(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(count + 4);
        while bytes.len() < count {
            bytes.extend((self.below(1 << 32) as u32).to_le_bytes());
        }
        bytes.truncate(count);
        bytes
    }
}
