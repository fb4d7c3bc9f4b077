//! This module shares a sequence's games out into blocks.

use std::ops::RangeInclusive;
use std::time::Duration;

use rebattle_log::Restarts;

use crate::sequence::plan::SequencePlan;

/// A block of built-in robots' games is made to take about this long. That is long enough to pay for its thread, and
/// short enough that a stop drops little.
const BLOCK_TIME: Duration = Duration::from_millis(60);

/// This hands out a sequence's games in order.
pub(super) struct Sharing {
    remaining: RangeInclusive<u32>,
    restarts: Restarts,
    jobs: u32,
    /// If only built-in robots play, the games can be cut anywhere, and the next block has this many.
    free_length: Option<u32>,
}

impl Sharing {
    pub fn of(plan: &SequencePlan, jobs: usize) -> Sharing {
        Sharing {
            remaining: plan.games(),
            restarts: plan.restarts,
            jobs: jobs as u32,
            free_length: plan.are_all_built_in().then_some(1),
        }
    }

    /// Returns the game with which the next block would begin.
    pub fn next_game(&self) -> u32 {
        *self.remaining.start()
    }

    /// Returns the games of the next block, unless all have been handed out.
    pub fn next_block(&mut self) -> Option<RangeInclusive<u32>> {
        let first = self.remaining.next()?;
        let last = match self.free_length {
            // The last blocks are ever shorter, so that all cores finish together.
            Some(length) => first + (length - 1).min((self.remaining.end() - first) / (2 * self.jobs)),
            None => self.restarts.last_of_block(first),
        };
        let last = last.min(*self.remaining.end());
        self.remaining = last + 1..=*self.remaining.end();
        Some(first..=last)
    }

    /// Learns how long a block took. A length at most doubles, since a few quick games say little.
    pub fn learn(&mut self, games: &RangeInclusive<u32>, took: Duration) {
        if let Some(length) = &mut self.free_length {
            let played = games.end() - games.start() + 1;
            let fitting = f64::from(played) * BLOCK_TIME.div_duration_f64(took);
            *length = (fitting as u32).clamp(1, 2 * played);
        }
    }
}
