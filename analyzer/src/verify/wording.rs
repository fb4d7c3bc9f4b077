//! This module puts reports and summaries into words.

use std::fmt::{self, Display, Formatter};

use rebattle_engine::PHYSICS_VERSION;
use serde::{Serialize, Serializer};

use super::report::{Cause, Report, RuleChange, Verdict, ViolationAt};
use super::summary::Summary;
use super::unmatched::{Holder, SchemaName, Unmatched};
use crate::escape;
use crate::words::counted;

/// Writes a line with the verdict, and then indented lines with the reasons for it.
impl Display for Report {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let path = escape::line(&self.path);
        let games = counted(self.games, "game");
        let ticks = counted(self.ticks, "tick");
        writeln!(formatter, "{path}: {} ({games}, {ticks})", headline(self))?;

        if let Some(damage) = &self.damage {
            writeln!(formatter, "  the file is {damage}")?;
        }
        if let Some(flaw) = &self.flaw {
            writeln!(formatter, "  {}", escape::line(&flaw.to_string()))?;
        }
        if let Some(ViolationAt { at, violation }) = &self.invariant {
            let place = format!("in game {} at tick {}", at.game, at.tick);
            writeln!(formatter, "  invariant broken {place}: {violation}")?;
        }
        if let Some(cause) = self.cause
            && let Some(comparison) = &self.comparison
        {
            writeln!(formatter, "  cause: {}", cause_in_words(self, cause))?;
            write_departure_notes(formatter, self)?;
            write!(formatter, "{comparison}")?;
        }
        Ok(())
    }
}

fn headline(report: &Report) -> &'static str {
    match report.verdict() {
        Verdict::Exact => "exact",
        Verdict::WithinTolerance => "within the tolerance",
        Verdict::Damaged if report.games == 0 => "nothing is left to check",
        Verdict::Damaged => "incomplete; what is left verifies",
        Verdict::Differs if report.departs_beyond_tolerance() => "DIFFERS",
        Verdict::Differs if report.flaw.is_some() => "CONTRADICTS ITSELF",
        Verdict::Differs => "BREAKS AN INVARIANT",
    }
}

fn cause_in_words(report: &Report, cause: Cause) -> String {
    let writer = format!("rebattle {}", escape::line(&report.program_version));
    let version = report.physics_version;
    match cause {
        Cause::ChangedRules => "the changed rules; both sides are simulated from the log's commands".into(),
        Cause::OtherPhysics => format!(
            "another physics version: {writer} wrote it with version {version}, and this is version {PHYSICS_VERSION}"
        ),
        Cause::SamePhysics => format!(
            "{writer} wrote it with the same physics version, {version}, so the log was edited, or the change is \
             unannounced or the engine is not deterministic"
        ),
    }
}

/// Writes what is known of a departure besides its cause and its comparison.
fn write_departure_notes(formatter: &mut Formatter, report: &Report) -> fmt::Result {
    let note_on_rules = match report.changed_rules {
        Some(RuleChange::NotTried) => Some("were not tried, because the log departs even under its own"),
        Some(RuleChange::NoEffect) => Some("were tried, and alter nothing in this log"),
        Some(RuleChange::Differs) | None => None,
    };
    if let Some(note) = note_on_rules {
        writeln!(formatter, "  the changed rules {note}")?;
    }
    for unmatched in &report.unmatched {
        writeln!(formatter, "  {}", escape::line(&unmatched.to_string()))?;
    }
    if report.games_departing > 1 {
        writeln!(formatter, "  {} depart", counted(report.games_departing, "game"))?;
    }
    Ok(())
}

impl Display for Unmatched {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let holder = match self.holder {
            Holder::Log => "the log",
            Holder::Program => "this program",
        };
        match &self.name {
            SchemaName::Rule { key } => write!(formatter, "only {holder} has the rule {key}"),
            SchemaName::Field { table, field } => write!(formatter, "only {holder} has the {table} field {field}"),
        }
    }
}

/// Writes the same sentence as `Display` does.
impl Serialize for Unmatched {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Writes a line on where the logs come from, and a line with the totals.
impl Display for Summary {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        if self.logs > 0 {
            writeln!(formatter, "origin: {}", origins_in_words(self))?;
        }
        let logs = counted(self.logs, "log");
        let games = counted(self.games, "game");
        let ticks = counted(self.ticks, "tick");
        let verdicts = verdicts_in_words(self);
        writeln!(formatter, "checked {logs}, {games}, {ticks}: {verdicts}")
    }
}

/// Says where the logs come from, and what keeps any of them from being a whole run.
fn origins_in_words(summary: &Summary) -> String {
    let with_count = |description: String, logs: u64| {
        if summary.logs > 1 {
            format!("{description} ({})", counted(logs, "log"))
        } else {
            description
        }
    };
    let mut parts = Vec::new();
    for (origin, &logs) in &summary.logs_by_origin {
        parts.push(with_count(escape::line(&origin.to_string()).into_owned(), logs));
    }
    if summary.logs_stopped_early > 0 {
        parts.push(with_count("stopped early".into(), summary.logs_stopped_early));
    }
    if summary.games_unseeded > 0 {
        let games = counted(summary.games_unseeded, "game");
        parts.push(format!("{games} with a start that the seed did not deal"));
    }
    if summary.games_partial > 0 {
        let games = counted(summary.games_partial, "game");
        parts.push(format!("{games} only in part"));
    }
    parts.join("; ")
}

fn verdicts_in_words(summary: &Summary) -> String {
    let has_conflicts = !summary.conflicting_sequences().is_empty();
    let has_only_exact_logs = summary.logs_by_verdict.keys().eq([&Verdict::Exact]);
    if has_only_exact_logs && summary.unreadable == 0 && !has_conflicts {
        return "all exact".into();
    }
    let mut parts = Vec::new();
    for (verdict, logs) in &summary.logs_by_verdict {
        let name = match verdict {
            Verdict::Exact => "exact",
            Verdict::WithinTolerance => "within the tolerance",
            Verdict::Damaged => "damaged or unfinished",
            Verdict::Differs => "differing",
        };
        parts.push(format!("{logs} {name}"));
    }
    if summary.unreadable > 0 {
        parts.push(format!("{} unreadable", summary.unreadable));
    }
    if has_conflicts {
        parts.push("but sequences contradict each other".into());
    }
    parts.join(", ")
}
