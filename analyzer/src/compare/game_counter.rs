//! This module counts games that are met many times each.

/// This counts each game once, however many of its chunks or ticks are added. Those must come one after another.
#[derive(Default)]
pub(crate) struct GameCounter {
    count: u64,
    last_game: Option<u32>,
}

impl GameCounter {
    pub fn add(&mut self, game: u32) {
        if self.last_game != Some(game) {
            self.last_game = Some(game);
            self.count += 1;
        }
    }

    pub fn count(&self) -> u64 {
        self.count
    }
}
