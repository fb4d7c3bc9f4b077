//! Confirming that a log is true: that this engine computes what it recorded, and that it agrees with its own header.
//!
//! A quick pass checks every chunk. Only if a game departs is it then examined slowly, to say how.

mod chunk;
mod expectations;
mod flaw;
mod pass;
mod report;
mod summary;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rebattle_engine::{PHYSICS_VERSION, Rule, Rules, State};
use rebattle_log::Log;

pub use flaw::Flaw;
pub use report::{Breach, Cause, Report, RuleChange, Verdict};
pub use summary::Summary;

use crate::compare::{Comparison, examine_compact, examine_states};
use crate::sequences::SequenceId;
use crate::{Error, Result, sources};
use expectations::Expectations;

/// What to verify beyond the digests, and how strictly.
#[derive(Clone, Debug, Default)]
pub struct Checks {
    /// Rules to change, as keys and values. The log is then compared with what it would have been.
    pub changes: Vec<(String, String)>,
    /// The largest one-step error that passes.
    pub tolerance: Option<f64>,
    /// Whether to check the engine's invariants on every tick.
    pub invariants: bool,
    /// Whether curves are wanted even of a log that is exact.
    pub overlay: bool,
}

impl Checks {
    /// These rules, with the changes made.
    pub fn changed(&self, rules: &Rules) -> Result<Rules> {
        let mut rules = rules.clone();
        for (key, value) in &self.changes {
            let set = Rule::named(key).and_then(|rule| rule.set_text(&mut rules, value));
            set.map_err(|cause| Error::RuleChange {
                key: key.clone(),
                value: value.clone(),
                cause,
            })?;
        }
        Ok(rules)
    }

    /// Whether all of a comparison's one-step errors pass.
    fn tolerates(&self, comparison: &Comparison) -> bool {
        match (&comparison.one_step, self.tolerance) {
            (Some(one_step), Some(tolerance)) => one_step.largest_error() <= tolerance,
            _ => false,
        }
    }
}

/// Whether two states are the same to the bit. Equality takes 0 and -0 for one number, and the digest tells them apart.
fn are_identical(first: &State, second: &State) -> bool {
    first == second && first.digest() == second.digest()
}

fn unmatched(log: &Log) -> Vec<String> {
    let names = |header: &rebattle_log::Header| -> Vec<String> {
        let tables = rebattle_engine::fields::TABLES.iter().zip(&header.fields);
        let fields = tables.flat_map(|(table, fields)| {
            fields
                .iter()
                .map(|field| format!("the {} field {}", table.name, field.name))
        });
        header
            .rules
            .iter()
            .map(|rule| format!("the rule {}", rule.key))
            .chain(fields)
            .collect()
    };
    let (theirs, ours) = (names(&log.header), names(&log.header.renewed(&log.rules)));
    let only = |these: &[String], those: &[String], whose: &str| {
        Vec::from_iter(
            these
                .iter()
                .filter(|it| !those.contains(it))
                .map(|it| format!("only {whose} has {it}")),
        )
    };
    [only(&theirs, &ours, "the log"), only(&ours, &theirs, "this program")].concat()
}

/// Verifies one log.
pub fn verify_log(log: &Log, checks: &Checks) -> Result<Report> {
    sources::need_commands(log)?;
    let header = &log.header;
    let changed_rules = checks.changed(&log.rules)?;
    let expectations = Expectations::new(log, checks.tolerance);
    let mut report = Report {
        path: log.path().display().to_string(),
        program_version: header.program_version.clone(),
        physics_version: header.physics_version,
        origin: header.origin,
        flaw: expectations.check_header().err(),
        sequence: SequenceId::of(header),
        ..Report::default()
    };
    let first_departure = pass::check_all_chunks(&expectations, checks, &mut report)?;
    if report.games == 0 && report.damage.is_none() {
        return Err(Error::NoTicks {
            path: log.path().to_owned(),
        });
    }
    if let Some((game, tick)) = first_departure {
        explain_departure(log, game, tick, checks, &mut report)?;
    }
    if changed_rules != log.rules {
        try_changed_rules(log, &changed_rules, checks, &mut report)?;
    }
    if checks.overlay && report.comparison.is_none() {
        report.comparison = Some(examine_compact(log, header.first_game, None)?);
    }
    Ok(report)
}

/// Says how and why a log departs from this engine, which it first does on this tick of this game.
fn explain_departure(log: &Log, game: u32, tick: u32, checks: &Checks, report: &mut Report) -> Result<()> {
    let mut comparison = examine_compact(log, game, Some(tick))?;
    if log.header.full_detail {
        let full = examine_states(log, &log.rules, comparison.sides)?;
        comparison = Comparison {
            departure: full.departure.or(comparison.departure),
            ..full
        };
    }
    let is_same_physics = log.header.physics_version == PHYSICS_VERSION;
    report.cause = Some(if is_same_physics {
        Cause::SamePhysics
    } else {
        Cause::OtherPhysics
    });
    report.tolerated = checks.tolerates(&comparison);
    report.comparison = Some(comparison);
    report.unmatched = unmatched(log);
    Ok(())
}

/// Compares a log with what its commands give under other rules.
fn try_changed_rules(log: &Log, rules: &Rules, checks: &Checks, report: &mut Report) -> Result<()> {
    // If the log departs by more than the tolerance anyway, nothing could be put down to the rules.
    if report.cause.is_some() && !report.tolerated {
        report.changed_rules = Some(RuleChange::NotTried);
        return Ok(());
    }
    let comparison = examine_states(log, rules, ["before", "after"])?;
    if comparison.departure.is_some() {
        report.changed_rules = Some(RuleChange::Differs);
        report.cause = Some(Cause::ChangedRules);
        report.tolerated = checks.tolerates(&comparison);
        report.games_departing = comparison
            .one_step
            .as_ref()
            .map_or(0, |one_step| one_step.games_differing);
        report.comparison = Some(comparison);
    } else {
        report.changed_rules = Some(RuleChange::NoEffect);
        report.comparison.get_or_insert(comparison);
    }
    Ok(())
}

/// Verifies one file.
pub fn verify_file(path: &Path, checks: &Checks) -> Result<Report> {
    verify_log(&sources::open(path)?[0], checks)
}

/// Verifies files on all of rayon's threads, and gives each outcome to `each` in their order.
pub fn verify_files(
    files: &[PathBuf],
    checks: &Checks,
    mut each: impl FnMut(&Path, Result<Report>) -> Result<()>,
) -> Result<()> {
    const FILES_AT_ONCE: usize = 512;
    for files in files.chunks(FILES_AT_ONCE) {
        let verify = |file: &PathBuf| {
            let mut report = verify_file(file, checks)?;
            // The curves are large, and many reports wait here at once.
            if let Some(comparison) = &mut report.comparison
                && !checks.overlay
            {
                comparison.overlay = Default::default();
            }
            Ok(report)
        };
        let reports: Vec<Result<Report>> = files.par_iter().with_max_len(1).map(verify).collect();
        files
            .iter()
            .zip(reports)
            .try_for_each(|(file, report)| each(file, report))?;
    }
    Ok(())
}
