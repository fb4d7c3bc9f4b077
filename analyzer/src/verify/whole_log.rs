//! This module takes one log through the stages of a verification.

use rebattle_engine::{PHYSICS_VERSION, Rules};
use rebattle_log::{Closing, GameTick, Log};

use super::checks::Checks;
use super::chunk::ChunkChecker;
use super::expectations::Expectations;
use super::parallel::check_chunks;
use super::report::{Cause, Report, RuleChange};
use super::tally::LogTally;
use super::unmatched::unmatched_names;
use crate::compare::{examine_compact, examine_states};
use crate::{Error, Result, sources};

/// Verifies one log, on all of rayon's threads.
pub fn verify_log(log: &Log, checks: &Checks) -> Result<Report> {
    sources::need_commands(log)?;
    let changed_rules = checks.changed_rules(&log.rules)?;

    let mut report = Report::about(log);
    let first_departure = make_quick_pass(log, checks, &mut report)?;
    if report.games == 0 && report.damage.is_none() {
        return Err(Error::NoTicks {
            path: log.path().to_owned(),
        });
    }
    if let Some(at) = first_departure {
        explain_departure(log, at, checks, &mut report)?;
    }
    if changed_rules != log.rules {
        try_changed_rules(log, &changed_rules, checks, &mut report)?;
    }
    if checks.overlay && report.comparison.is_none() {
        report.comparison = Some(examine_compact(log, log.header.first_game, None)?);
    }
    Ok(report)
}

/// Checks the header, every chunk and the end record. Returns the first tick that departs, if any does.
fn make_quick_pass(log: &Log, checks: &Checks, report: &mut Report) -> Result<Option<GameTick>> {
    let expectations = Expectations::of(log);
    report.flaw = expectations.check_header().err();

    let checker = ChunkChecker::new(log, &expectations, checks);
    let mut chunks = log.chunks();
    let mut tally = LogTally::default();
    let mut last_chunk = None;
    check_chunks(&checker, &mut chunks, |chunk, finding| {
        tally.add(&chunk, finding);
        last_chunk = Some(chunk);
    })?;
    let first_departure = tally.first_departure();
    tally.fill_in(report);

    let damage = chunks.damage();
    if !damage.is_none() {
        report.damage = Some(damage.to_string());
    }
    report.stopped_early = damage.closing == Some(Closing::Stopped);
    if let Some(last_chunk) = &last_chunk
        && report.flaw.is_none()
    {
        let last_state = last_chunk.last_state()?;
        report.flaw = expectations
            .check_end(last_chunk, last_state.as_ref(), damage.closing)
            .err();
    }
    Ok(first_departure)
}

/// Says how and why a log departs from this engine, given the tick on which it first does.
fn explain_departure(log: &Log, at: GameTick, checks: &Checks, report: &mut Report) -> Result<()> {
    let mut comparison = examine_compact(log, at.game, Some(at.tick))?;
    if log.header.full_detail {
        let compact = comparison;
        comparison = examine_states(log, &log.rules, compact.sides)?;
        // If only the digests differ, the states show no departure.
        if comparison.departure.is_none() {
            comparison.departure = compact.departure;
        }
    }
    report.cause = if log.header.physics_version == PHYSICS_VERSION {
        Some(Cause::SamePhysics)
    } else {
        Some(Cause::OtherPhysics)
    };
    report.tolerated = checks.tolerates(&comparison);
    report.comparison = Some(comparison);
    report.unmatched = unmatched_names(log);
    Ok(())
}

/// Compares a log with what its commands give under other rules.
fn try_changed_rules(log: &Log, rules: &Rules, checks: &Checks, report: &mut Report) -> Result<()> {
    // If the log departs by more than the tolerance anyway, nothing could be put down to the rules.
    if report.departs_beyond_tolerance() {
        report.changed_rules = Some(RuleChange::NotTried);
        return Ok(());
    }
    let comparison = examine_states(log, rules, ["before", "after"])?;
    if comparison.departure.is_none() {
        report.changed_rules = Some(RuleChange::NoEffect);
        report.comparison.get_or_insert(comparison);
        return Ok(());
    }
    report.changed_rules = Some(RuleChange::Differs);
    report.cause = Some(Cause::ChangedRules);
    report.tolerated = checks.tolerates(&comparison);
    report.games_departing = match &comparison.one_step {
        Some(one_step) => one_step.games_differing,
        None => 0,
    };
    report.comparison = Some(comparison);
    Ok(())
}
