//! When a run starts its programs afresh.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

/// This says how often a run's programs are started afresh. The games from one start to the next are a *block*.
///
/// Blocks are counted from game 1, whichever game a log begins with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Restarts {
    /// A program keeps its process for as long as that lives.
    #[default]
    Never,
    /// A block has this many games.
    Every(NonZeroU32),
}

impl Restarts {
    /// Returns how many games a block has, if there are restarts.
    pub fn block_length(self) -> Option<NonZeroU32> {
        match self {
            Restarts::Never => None,
            Restarts::Every(games) => Some(games),
        }
    }

    /// Returns the first game of the block that a game is in.
    fn first_of_block(self, game: u32) -> u32 {
        match self {
            Restarts::Never => 1,
            Restarts::Every(games) => game - game.saturating_sub(1) % games,
        }
    }

    /// Returns the last game of the block that a game is in, however many games the run has.
    pub fn last_of_block(self, game: u32) -> u32 {
        match self {
            Restarts::Never => u32::MAX,
            Restarts::Every(games) => self.first_of_block(game).saturating_add(games.get() - 1),
        }
    }

    /// Whether programs are started afresh between this game and the one before it.
    pub fn come_before(self, game: u32) -> bool {
        game > 1 && self.first_of_block(game) == game
    }
}
