//! This module plays one scenario, and decides whether its log may be rewritten.

use std::path::Path;

use rebattle_engine::PHYSICS_VERSION;
use rebattle_log::{Log, Provenance};
use rebattle_recorder::{Output, Scenario};

use super::case::{Case, CaseStatus, RefusalReason, StaleReason};
use crate::Result;
use crate::diff::diff;
use crate::verify::{Checks, Report, Verdict, ViolationAt, verify_log};

/// Plays the scenario in a file, and holds the result against the log beside it.
pub(super) fn judge_scenario(scenario_path: &Path) -> Result<Case> {
    let mut scenario = Scenario::read(scenario_path, |_| Ok(()))?;
    scenario.header.full_detail = true;
    let mut missing_events = scenario.expect.clone();
    let fresh_bytes = scenario.record(Output::memory(), |game| {
        for event in game.events() {
            missing_events.retain(|&kind| kind != event.kind);
        }
        true
    })?;
    let fresh = Log::from_bytes("its scenario", fresh_bytes.clone())?;

    let log_path = scenario_path.with_extension("rbl");
    let mut status = if !missing_events.is_empty() {
        CaseStatus::Refused(RefusalReason::MissingEvents(missing_events))
    } else if log_path.exists() {
        judge_log(&Log::open(&log_path)?, &fresh)?
    } else {
        CaseStatus::Stale(StaleReason::New)
    };
    if matches!(status, CaseStatus::Stale(_))
        && let Some(violation) = first_violation(&fresh)?
    {
        status = CaseStatus::Refused(RefusalReason::BreaksInvariant(violation));
    }
    Ok(Case {
        log: log_path,
        status,
        fresh_bytes,
        scenario_files: scenario.files,
    })
}

fn first_violation(log: &Log) -> Result<Option<ViolationAt>> {
    let checks = Checks {
        invariants: true,
        ..Checks::default()
    };
    Ok(verify_log(log, &checks)?.invariant)
}

/// Holds the log that the corpus has against the one that its scenario gives now.
fn judge_log(old: &Log, fresh: &Log) -> Result<CaseStatus> {
    let report = Box::new(verify_log(old, &Checks::default())?);
    // A scenario is often made from a run's log, and then has the same name.
    if is_unclipped_run(&report) {
        return Ok(CaseStatus::Refused(RefusalReason::Played));
    }
    let is_same_physics = old.header.physics_version == PHYSICS_VERSION;
    Ok(match report.verdict() {
        Verdict::Differs if !report.departs() => CaseStatus::Refused(RefusalReason::Edited(report)),
        Verdict::Differs if is_same_physics => CaseStatus::Refused(RefusalReason::UnannouncedChange(report)),
        Verdict::Differs => CaseStatus::Stale(StaleReason::ResultsChanged(report)),
        Verdict::Damaged => CaseStatus::Refused(RefusalReason::Damaged(report)),
        Verdict::Exact | Verdict::WithinTolerance if is_same_physics => judge_true_log(old, fresh)?,
        Verdict::Exact | Verdict::WithinTolerance => CaseStatus::Stale(StaleReason::VersionChanged),
    })
}

/// Judges a log that verifies under this physics version, and so can be stale only if its scenario changed or it is
/// compact.
fn judge_true_log(old: &Log, fresh: &Log) -> Result<CaseStatus> {
    let diff = diff(old, fresh)?;
    if diff.differs() || !old.header.full_detail {
        Ok(CaseStatus::Stale(StaleReason::ScenarioChanged(Box::new(diff))))
    } else {
        Ok(CaseStatus::Unchanged)
    }
}

/// Whether robots played the log, and it is no clip. They played some of any game that was taken over.
fn is_unclipped_run(report: &Report) -> bool {
    let was_played = match report.origin.kind {
        Provenance::Played | Provenance::PlayedFromScenario => true,
        Provenance::Scenario | Provenance::Shrunk => false,
        // A log of format 1 doesn't say that it is a run's, but a start that the seed dealt shows it.
        Provenance::Unrecorded => report.games > report.games_unseeded,
    };
    (was_played && !report.origin.clip) || report.origin.taken_over.is_some()
}
