//! This module adds up what was found in the chunks of one log.

use rebattle_log::{Chunk, GameTick};

use super::chunk::ChunkFinding;
use super::flaw::Flaw;
use super::report::{Report, ViolationAt};
use crate::compare::GameCounter;

/// This holds the totals of the chunks so far, and the first fault of each kind.
#[derive(Default)]
pub(super) struct LogTally {
    ticks: u64,
    games: GameCounter,
    games_partial: GameCounter,
    games_departing: GameCounter,
    games_unseeded: u64,
    first_departure: Option<GameTick>,
    first_violation: Option<ViolationAt>,
    first_flaw: Option<Flaw>,
}

impl LogTally {
    /// Counts a chunk, which must come after the last in the log.
    pub fn add(&mut self, chunk: &Chunk, finding: ChunkFinding) {
        let game = chunk.game();
        self.games.add(game);
        // Tick 0 is not counted.
        let first_counted = chunk.ticks().start.max(1);
        self.ticks += u64::from(chunk.ticks().end.saturating_sub(first_counted));
        if finding.is_unseeded {
            self.games_unseeded += 1;
        }
        if finding.is_partial {
            self.games_partial.add(game);
        }
        if let Some(tick) = finding.departs_at {
            self.games_departing.add(game);
            self.first_departure.get_or_insert(GameTick { game, tick });
        }
        if self.first_violation.is_none() {
            self.first_violation = finding.violation;
        }
        if self.first_flaw.is_none() {
            self.first_flaw = finding.flaw;
        }
    }

    /// Returns the first tick on which the engine computes something other than what is recorded.
    pub fn first_departure(&self) -> Option<GameTick> {
        self.first_departure
    }

    /// Writes the totals into a report. A flaw that the report already has is earlier, and so it stays.
    pub fn fill_in(self, report: &mut Report) {
        report.ticks = self.ticks;
        report.games = self.games.count();
        report.games_partial = self.games_partial.count();
        report.games_departing = self.games_departing.count();
        report.games_unseeded = self.games_unseeded;
        report.invariant = self.first_violation;
        if report.flaw.is_none() {
            report.flaw = self.first_flaw;
        }
    }
}
