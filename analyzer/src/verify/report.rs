//! This module defines what verifying one log finds. The names of the fields are also those of the JSON.

use rebattle_engine::invariants::Violation;
use rebattle_log::{GameTick, Log, Origin};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::flaw::Flaw;
use super::unmatched::Unmatched;
use crate::compare::Comparison;
use crate::sequences::SequenceId;

/// A verdict is the outcome for a log. Verdicts sort from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every bit is as recorded.
    Exact,
    /// The log differs, by no more than the tolerance.
    WithinTolerance,
    /// Part of the log is missing, and what is left is as recorded.
    Damaged,
    /// The log differs, contradicts itself, or breaks an invariant.
    Differs,
}

/// This says why a log and this engine differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// The log is from another physics version.
    OtherPhysics,
    /// The version is the same: the log was edited, the change is unannounced, or the engine is not deterministic.
    SamePhysics,
    /// The user changed the rules.
    ChangedRules,
}

/// This says what came of playing a log's commands under other rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RuleChange {
    /// The rules were not tried, because the log departs even under its own.
    NotTried,
    /// No state, message or event differs under them.
    NoEffect,
    /// Some tick differs under them.
    Differs,
}

/// This is a violation of one of the engine's invariants, with its place in a log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ViolationAt {
    /// The invariant was broken on this tick.
    pub at: GameTick,
    /// This says what is wrong.
    pub violation: Violation,
}

/// Writes the game, the tick, and the violation as a sentence.
impl Serialize for ViolationAt {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("ViolationAt", 3)?;
        object.serialize_field("game", &self.at.game)?;
        object.serialize_field("tick", &self.at.tick)?;
        object.serialize_field("detail", &self.violation.to_string())?;
        object.end()
    }
}

/// A report holds all that verifying one log found.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The log was read from this file.
    pub path: String,
    /// This version of the program wrote the log.
    pub program_version: String,
    /// The log was played under this physics version.
    pub physics_version: u32,
    /// The log says that it comes from here.
    pub origin: Origin,
    /// Whether its run was stopped before its last game was over.
    pub stopped_early: bool,
    /// This many games were checked.
    pub games: u64,
    /// This many ticks were checked, not counting each game's tick 0.
    pub ticks: u64,
    /// This many games are recorded only in part.
    pub games_partial: u64,
    /// This many games have a start that the seed did not deal, as a scenario's has.
    pub games_unseeded: u64,
    /// This many games depart.
    pub games_departing: u64,
    /// If any game departs, this says why.
    pub cause: Option<Cause>,
    /// Only the log, or only this program, has these rules and fields.
    pub unmatched: Vec<Unmatched>,
    /// This says how the log departs.
    pub comparison: Option<Comparison>,
    /// Whether the log departs, but all its errors are within the tolerance.
    pub tolerated: bool,
    /// This is the first way in which the log contradicts itself.
    pub flaw: Option<Flaw>,
    /// This is what came of changing the rules, if that was asked for.
    pub changed_rules: Option<RuleChange>,
    /// This is the first broken invariant.
    pub invariant: Option<ViolationAt>,
    /// If anything is missing from the file, this says what.
    pub damage: Option<String>,
    /// A tournament's log is this sequence of it.
    #[serde(skip)]
    pub sequence: Option<SequenceId>,
}

impl Report {
    /// Begins a report with what the header says.
    pub(super) fn about(log: &Log) -> Report {
        let header = &log.header;
        Report {
            path: log.path().display().to_string(),
            program_version: header.program_version.clone(),
            physics_version: header.physics_version,
            origin: header.origin.clone(),
            sequence: SequenceId::of(header),
            ..Report::default()
        }
    }

    /// Returns the worst that is true of the log.
    pub fn verdict(&self) -> Verdict {
        if self.departs_beyond_tolerance() || self.flaw.is_some() || self.invariant.is_some() {
            Verdict::Differs
        } else if self.damage.is_some() {
            Verdict::Damaged
        } else if self.tolerated {
            Verdict::WithinTolerance
        } else {
            Verdict::Exact
        }
    }

    /// Whether any game departs, by however little.
    pub fn departs(&self) -> bool {
        self.cause.is_some()
    }

    pub(super) fn departs_beyond_tolerance(&self) -> bool {
        self.departs() && !self.tolerated
    }
}
