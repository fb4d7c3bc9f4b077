//! This module defines the part of the state that belongs to the game as a whole.

use super::record::{choice, record};

choice! {
    /// A phase says how far a game has come.
    pub enum Phase {
        /// The robots are placed, and tick 0 is next.
        #[default]
        Ready = "ready",
        /// The game is under way.
        Playing = "playing",
        /// The game has finished.
        Over = "over",
    }
}

record! {
    /// This is the part of the state that belongs to the game as a whole.
    pub struct GameProgress {
        /// This is the last tick that was played.
        pub tick: u32,
        /// This is the game time at the end of that tick, in microseconds.
        pub time_us: u64,
        /// This says how far the game has come.
        pub phase: Phase,
        /// This is the index of the robot that acts first. The others follow in the roster's order, wrapping round.
        pub seat_shift: u32,
        /// This is the seed of the random streams.
        pub seed: u64,
        /// This many numbers have been drawn from the cookies' stream.
        pub cookie_draws: u64,
        /// This many numbers have been drawn from the mines' stream.
        pub mine_draws: u64,
        /// The next shot, cookie or mine gets this id.
        pub next_id: u32,
    }
}

impl GameProgress {
    /// Returns the number of the tick that is played next.
    pub fn next_tick(&self) -> u32 {
        if self.phase == Phase::Ready {
            0
        } else {
            self.tick.saturating_add(1)
        }
    }

    /// Returns the game time in seconds.
    pub fn seconds(&self) -> f64 {
        self.time_us as f64 / 1e6
    }

    /// Returns the id for a new shot, cookie or mine.
    pub(crate) fn take_id(&mut self) -> u32 {
        let id = self.next_id;
        self.next_id = id.wrapping_add(1);
        id
    }
}
