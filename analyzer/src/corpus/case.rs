//! This module defines one case of a corpus, and the reasons for which its log may or may not be rewritten.

use std::fmt::{self, Display, Formatter};
use std::path::PathBuf;

use rebattle_engine::{EventKind, PHYSICS_VERSION};

use crate::diff::Diff;
use crate::escape;
use crate::verify::{Report, ViolationAt};
use crate::words::listed;

/// A case is one scenario of a corpus, with its log.
#[derive(Debug)]
pub struct Case {
    /// The log has this path, whether or not it exists yet.
    pub log: PathBuf,
    /// This says whether the log is what the scenario gives.
    pub status: CaseStatus,
    /// The scenario gives this log now.
    pub(super) fresh_bytes: Vec<u8>,
    /// The scenario was read from these files.
    pub(super) scenario_files: Vec<PathBuf>,
}

impl Case {
    /// Whether the log is what the scenario gives.
    pub fn is_unchanged(&self) -> bool {
        matches!(self.status, CaseStatus::Unchanged)
    }

    pub(super) fn is_refused(&self) -> bool {
        matches!(self.status, CaseStatus::Refused(_))
    }
}

impl Display for Case {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let path = self.log.display().to_string();
        let status = match &self.status {
            CaseStatus::Unchanged => "unchanged".to_owned(),
            CaseStatus::Stale(reason) => reason.to_string(),
            CaseStatus::Refused(reason) => reason.to_string(),
        };
        writeln!(formatter, "{}: {}", escape::line(&path), status.trim_end())
    }
}

/// This says how a scenario stands with its log.
#[derive(Clone, Debug)]
pub enum CaseStatus {
    /// The log is what the scenario gives.
    Unchanged,
    /// The log is out of date for a good reason, and may be rewritten.
    Stale(StaleReason),
    /// The log must not be rewritten.
    Refused(RefusalReason),
}

/// This says why a log is out of date.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StaleReason {
    /// The scenario has no log yet.
    #[error("new")]
    New,
    /// The log is of another physics version, and this engine gives other results.
    #[error("results changed\n{0}")]
    ResultsChanged(Box<Report>),
    /// The log is of another physics version, though this engine gives the same results.
    #[error("the same results, now as physics version {PHYSICS_VERSION}")]
    VersionChanged,
    /// The log verifies, but the scenario now gives other games, or the log is compact.
    #[error("its scenario gives another log (A is the old one)\n{0}")]
    ScenarioChanged(Box<Diff>),
}

/// This says why a log must not be rewritten.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RefusalReason {
    /// The scenario expects these kinds of event, and they don't happen.
    #[error("the expected {} no longer happens", kinds_in_words(.0))]
    MissingEvents(Vec<EventKind>),
    /// The scenario's game breaks an invariant.
    #[error("its scenario breaks an invariant at tick {}: {}", .0.at.tick, .0.violation)]
    BreaksInvariant(ViolationAt),
    /// The log is a run's, which its scenario could not give back.
    #[error("robots played this log, so it is not replaced; rename it or its scenario")]
    Played,
    /// The log contradicts itself.
    #[error("the log was edited; restore it, or remove it to have it made anew\n{0}")]
    Edited(Box<Report>),
    /// This engine gives other results, and yet it has the log's physics version.
    #[error("results changed under the same physics version; if that is meant, raise PHYSICS_VERSION\n{0}")]
    UnannouncedChange(Box<Report>),
    /// Part of the log is missing.
    #[error("the log is damaged; restore it, or remove it to have it made anew\n{0}")]
    Damaged(Box<Report>),
}

fn kinds_in_words(kinds: &[EventKind]) -> String {
    let names: Vec<&str> = kinds.iter().map(|kind| kind.name()).collect();
    listed(&names, "and")
}
