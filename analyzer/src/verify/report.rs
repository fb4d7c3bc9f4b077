//! What verifying a log found, as values and in words.

use std::fmt;

use rebattle_engine::PHYSICS_VERSION;
use rebattle_log::Origin;
use serde::Serialize;

use super::Flaw;
use crate::compare::Comparison;
use crate::escape::line;
use crate::sequences::SequenceId;
use crate::words::counted;

/// The outcome for a log, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every bit is as recorded.
    Exact,
    /// It differs, by no more than the tolerance.
    WithinTolerance,
    /// What is left of it is as recorded.
    Damaged,
    /// It differs, contradicts itself, or breaks an invariant.
    Differs,
}

/// Why a log and this engine differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// The log is from another physics version.
    OtherPhysics,
    /// The version is the same: the log was edited, the change is unannounced, or the engine is not deterministic.
    SamePhysics,
    /// The user changed the rules.
    ChangedRules,
}

/// What came of playing a log's commands under other rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RuleChange {
    /// They were not tried, because the log departs even under its own.
    NotTried,
    /// No state, message or event differs under them.
    NoEffect,
    /// Some tick differs under them.
    Differs,
}

/// A broken invariant.
#[derive(Clone, Debug, Serialize)]
pub struct Breach {
    /// The game.
    pub game: u32,
    /// The tick.
    pub tick: u32,
    /// What is wrong.
    pub detail: String,
}

/// What verifying one log found.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// The log's file.
    pub path: String,
    /// The version of the program that wrote it.
    pub program_version: String,
    /// Its physics version.
    pub physics_version: u32,
    /// Where it says that it comes from.
    pub origin: Origin,
    /// Whether its run was stopped before its last game was over.
    pub stopped_early: bool,
    /// How many games were checked.
    pub games: u64,
    /// How many ticks, not counting each game's tick 0.
    pub ticks: u64,
    /// How many games are recorded only in part.
    pub games_partial: u64,
    /// How many games have a start that the seed did not deal, as a scenario's has.
    pub games_unseeded: u64,
    /// How many games depart.
    pub games_departing: u64,
    /// Why, if any does.
    pub cause: Option<Cause>,
    /// The rules and fields that only the log, or only this program, has.
    pub unmatched: Vec<String>,
    /// How it departs.
    pub comparison: Option<Comparison>,
    /// Whether all its errors are within the tolerance.
    pub tolerated: bool,
    /// The first way in which it contradicts itself.
    pub flaw: Option<Flaw>,
    /// What came of changing the rules, if that was asked for.
    pub changed_rules: Option<RuleChange>,
    /// The first broken invariant.
    pub invariant: Option<Breach>,
    /// What is missing from the file, if anything.
    pub damage: Option<String>,
    /// Its tournament and sequence.
    #[serde(skip)]
    pub sequence: Option<SequenceId>,
}

impl Report {
    /// Its outcome.
    pub fn verdict(&self) -> Verdict {
        let departs = self.cause.is_some() && !self.tolerated;
        if departs || self.flaw.is_some() || self.invariant.is_some() {
            Verdict::Differs
        } else if self.damage.is_some() {
            Verdict::Damaged
        } else if self.tolerated {
            Verdict::WithinTolerance
        } else {
            Verdict::Exact
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verdict = match self.verdict() {
            Verdict::Exact => "exact",
            Verdict::WithinTolerance => "within the tolerance",
            Verdict::Damaged if self.games == 0 => "nothing is left to check",
            Verdict::Damaged => "incomplete; what is left verifies",
            Verdict::Differs if self.cause.is_some() && !self.tolerated => "DIFFERS",
            Verdict::Differs if self.flaw.is_some() => "CONTRADICTS ITSELF",
            Verdict::Differs => "BREAKS AN INVARIANT",
        };
        writeln!(
            f,
            "{}: {verdict} ({}, {})",
            line(&self.path),
            counted(self.games, "game"),
            counted(self.ticks, "tick")
        )?;
        self.damage
            .iter()
            .try_for_each(|damage| writeln!(f, "  the file is {damage}"))?;
        if let Some(flaw) = &self.flaw {
            writeln!(f, "  {}", line(&flaw.to_string()))?;
        }
        if let Some(Breach { game, tick, detail }) = &self.invariant {
            writeln!(f, "  invariant broken in game {game} at tick {tick}: {detail}")?;
        }
        let (Some(cause), Some(comparison)) = (self.cause, &self.comparison) else {
            return Ok(());
        };
        let (writer, theirs) = (
            format!("rebattle {}", line(&self.program_version)),
            self.physics_version,
        );
        match cause {
            Cause::ChangedRules => {
                writeln!(
                    f,
                    "  cause: the changed rules; both sides are simulated from the log's commands"
                )
            }
            Cause::OtherPhysics => writeln!(
                f,
                "  cause: another physics version: {writer} wrote it with version {theirs}, and this is version {PHYSICS_VERSION}"
            ),
            Cause::SamePhysics => writeln!(
                f,
                "  cause: {writer} wrote it with the same physics version, {theirs}, so the log was edited, or the change is unannounced or the engine is not deterministic"
            ),
        }?;
        match self.changed_rules {
            Some(RuleChange::NotTried) => writeln!(
                f,
                "  the changed rules were not tried, because the log departs even under its own"
            )?,
            Some(RuleChange::NoEffect) => writeln!(f, "  the changed rules were tried, and alter nothing in this log")?,
            Some(RuleChange::Differs) | None => {}
        }
        self.unmatched
            .iter()
            .try_for_each(|name| writeln!(f, "  {}", line(name)))?;
        if self.games_departing > 1 {
            writeln!(f, "  {} depart", counted(self.games_departing, "game"))?;
        }
        comparison.fmt(f)
    }
}
