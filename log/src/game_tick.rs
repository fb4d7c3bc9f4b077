//! Naming one tick of a log.

use std::fmt;

/// This names one tick of one game. It sorts in the order in which ticks are played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameTick {
    /// Games are counted from 1.
    pub game: u32,
    /// Ticks are counted from 0 in each game.
    pub tick: u32,
}

impl GameTick {
    /// Returns the next tick of the same game.
    pub fn next(self) -> GameTick {
        GameTick {
            game: self.game,
            tick: self.tick + 1,
        }
    }
}

impl fmt::Display for GameTick {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "game {}, tick {}", self.game, self.tick)
    }
}
