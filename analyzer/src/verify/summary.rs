//! This module adds up the reports of many logs, and judges them as a whole.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rebattle_log::{Origin, Provenance};

use super::report::{Report, Verdict};
use crate::sequences::SequenceCoverage;

/// A summary holds the totals of some logs' reports.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// This many logs could be read.
    pub logs: u64,
    /// Those logs have this many games.
    pub games: u64,
    /// Those games have this many ticks.
    pub ticks: u64,
    /// This many files could not be read.
    pub unreadable: u64,
    /// This is the first file in which a game departs.
    pub first_departing: Option<PathBuf>,
    /// This is the first file that has a game.
    pub(super) first_with_game: Option<PathBuf>,
    pub(super) logs_by_verdict: BTreeMap<Verdict, u64>,
    pub(super) logs_by_origin: BTreeMap<Origin, u64>,
    pub(super) logs_stopped_early: u64,
    /// This counts only in logs that don't record their origin. In others, the origin already says as much.
    pub(super) games_unseeded: u64,
    /// This too counts only in logs that don't record their origin.
    pub(super) games_partial: u64,
    sequences: SequenceCoverage,
    expects_whole_tournaments: bool,
}

impl Summary {
    /// Begins the summary of the files and folders that a user named.
    pub fn for_paths(paths: &[PathBuf]) -> Summary {
        Summary {
            // A log that is named on its own is not expected to bring its tournament along.
            expects_whole_tournaments: paths.iter().any(|path| path.is_dir()),
            ..Summary::default()
        }
    }

    /// Counts the log in one more file.
    pub fn add(&mut self, file: &Path, report: &Report) {
        self.logs += 1;
        self.games += report.games;
        self.ticks += report.ticks;
        self.sequences.admit(report.sequence);
        *self.logs_by_verdict.entry(report.verdict()).or_default() += 1;
        *self.logs_by_origin.entry(report.origin.clone()).or_default() += 1;
        if report.stopped_early {
            self.logs_stopped_early += 1;
        }
        if report.origin.kind == Provenance::Unrecorded {
            self.games_unseeded += report.games_unseeded;
            self.games_partial += report.games_partial;
        }
        if report.games > 0 && self.first_with_game.is_none() {
            self.first_with_game = Some(file.to_owned());
        }
        if report.departs() && self.first_departing.is_none() {
            self.first_departing = Some(file.to_owned());
        }
    }

    /// Counts a file that could not be verified.
    pub fn add_unreadable(&mut self) {
        self.unreadable += 1;
    }

    /// Returns the worst that is true of the logs that could be read. Together they differ if their sequences
    /// contradict each other, and they are damaged if a sequence is missing.
    pub fn verdict(&self) -> Verdict {
        let worst_log = self.logs_by_verdict.keys().copied().max().unwrap_or(Verdict::Exact);
        if !self.conflicting_sequences().is_empty() {
            Verdict::Differs
        } else if !self.missing_sequences().is_empty() {
            worst_log.max(Verdict::Damaged)
        } else {
            worst_log
        }
    }

    /// Whether every file could be read, nothing is missing, and nothing differs by more than the tolerance.
    pub fn passes(&self) -> bool {
        self.unreadable == 0 && self.verdict() <= Verdict::WithinTolerance
    }

    /// Returns a sentence for each way in which the logs are not exactly the sequences of their tournaments.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.missing_sequences();
        warnings.extend(self.repeated_sequences());
        warnings.extend(self.conflicting_sequences());
        warnings
    }

    pub(super) fn missing_sequences(&self) -> Vec<String> {
        if self.expects_whole_tournaments {
            self.sequences.missing()
        } else {
            Vec::new()
        }
    }

    pub(super) fn repeated_sequences(&self) -> Vec<String> {
        self.sequences.repeated()
    }

    pub(super) fn conflicting_sequences(&self) -> Vec<String> {
        self.sequences.conflicts()
    }
}
