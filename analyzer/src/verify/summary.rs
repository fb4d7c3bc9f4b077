//! What verifying many logs came to.

use std::collections::BTreeMap;
use std::fmt;

use rebattle_log::{Origin, Provenance};

use super::{Report, Verdict};
use crate::sequences::SequenceCoverage;
use crate::words::counted;

/// The totals of some logs' reports.
#[derive(Debug, Default)]
pub struct Summary {
    /// How many logs could be read.
    pub logs: u64,
    /// How many games they have.
    pub games: u64,
    /// How many ticks those have.
    pub ticks: u64,
    /// How many files could not be read.
    pub unreadable: u64,
    /// Which sequences of which tournaments were among the logs.
    pub sequences: SequenceCoverage,
    verdicts: BTreeMap<Verdict, u64>,
    origins: BTreeMap<Origin, u64>,
    stopped_early: u64,
    /// These two count only in logs that don't record their origin. In others, the origin already says as much.
    games_unseeded: u64,
    games_partial: u64,
}

impl Summary {
    /// Counts one more log.
    pub fn add(&mut self, report: &Report) {
        self.logs += 1;
        self.games += report.games;
        self.ticks += report.ticks;
        self.sequences.admit(report.sequence);
        *self.verdicts.entry(report.verdict()).or_default() += 1;
        *self.origins.entry(report.origin).or_default() += 1;
        self.stopped_early += u64::from(report.stopped_early);
        if report.origin.kind == Provenance::Unrecorded {
            self.games_unseeded += report.games_unseeded;
            self.games_partial += report.games_partial;
        }
    }

    /// Says where the logs come from, and what keeps any of them from being a whole run.
    fn origins_in_words(&self) -> String {
        let of_how_many = |count: u64| {
            if self.logs > 1 {
                format!(" ({})", counted(count, "log"))
            } else {
                String::new()
            }
        };
        let mut parts = Vec::new();
        for (origin, &count) in &self.origins {
            parts.push(format!("{origin}{}", of_how_many(count)));
        }
        if self.stopped_early > 0 {
            parts.push(format!("stopped early{}", of_how_many(self.stopped_early)));
        }
        if self.games_unseeded > 0 {
            parts.push(format!(
                "{} with a start that the seed did not deal",
                counted(self.games_unseeded, "game")
            ));
        }
        if self.games_partial > 0 {
            parts.push(format!("{} only in part", counted(self.games_partial, "game")));
        }
        parts.join("; ")
    }

    fn verdicts_in_words(&self) -> String {
        let has_conflicts = !self.sequences.conflicts().is_empty();
        if self.unreadable == 0 && !has_conflicts && self.verdicts.keys().eq([&Verdict::Exact]) {
            return "all exact".into();
        }
        let mut parts = Vec::new();
        for (verdict, count) in &self.verdicts {
            let name = match verdict {
                Verdict::Exact => "exact",
                Verdict::WithinTolerance => "within the tolerance",
                Verdict::Damaged => "damaged or unfinished",
                Verdict::Differs => "differing",
            };
            parts.push(format!("{count} {name}"));
        }
        if self.unreadable > 0 {
            parts.push(format!("{} unreadable", self.unreadable));
        }
        if has_conflicts {
            parts.push("but sequences contradict each other".into());
        }
        parts.join(", ")
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.logs > 0 {
            writeln!(f, "origin: {}", self.origins_in_words())?;
        }
        let logs = counted(self.logs, "log");
        let games = counted(self.games, "game");
        let ticks = counted(self.ticks, "tick");
        writeln!(f, "checked {logs}, {games}, {ticks}: {}", self.verdicts_in_words())
    }
}
