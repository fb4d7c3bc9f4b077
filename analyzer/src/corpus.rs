//! A regression corpus: a folder of scenario files, each with the full-detail log that it gave when last blessed.
//!
//! ```no_run
//! // In a test of your own:
//! rebattle_analyzer::corpus::assert_unchanged("replays");
//! ```

use std::fmt;
use std::path::{Path, PathBuf};

use rebattle_engine::PHYSICS_VERSION;
use rebattle_log::{Log, Provenance};
use rebattle_recorder::{FileFormat, Output, Outputs, Replace, Scenario};
use walkdir::WalkDir;

use crate::diff::diff;
use crate::escape::line;
use crate::verify::{Checks, Verdict, verify_log};
use crate::words::listed;
use crate::{Error, Result};

/// How a scenario stands with its log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The log is what the scenario gives.
    Unchanged,
    /// The log is out of date for a good reason, which this tells.
    Stale(String),
    /// The log must not be rewritten, and this tells why.
    Refused(String),
}

/// One scenario of a corpus.
#[derive(Debug)]
pub struct Case {
    /// Its log's file.
    pub log: PathBuf,
    /// How that stands.
    pub standing: Standing,
    fresh: Vec<u8>,
    /// The scenario was read from these.
    files: Vec<PathBuf>,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let path = self.log.display().to_string();
        match &self.standing {
            Standing::Unchanged => writeln!(f, "{}: unchanged", line(&path)),
            Standing::Stale(why) | Standing::Refused(why) => writeln!(f, "{}: {}", line(&path), why.trim_end()),
        }
    }
}

fn judge(scenario_path: &Path) -> Result<Case> {
    let (mut scenario, path) = (
        Scenario::read(scenario_path, |_| Ok(()))?,
        scenario_path.with_extension("rbl"),
    );
    scenario.header.full_detail = true;
    let mut missing = scenario.expect.clone();
    let fresh = scenario.record(Output::memory(), |game| {
        missing.retain(|kind| game.events().iter().all(|event| event.kind != *kind));
        true
    })?;
    let fresh_log = Log::from_bytes("its scenario", fresh.clone())?;
    let mut standing = match &missing[..] {
        [] if !path.exists() => Standing::Stale("new".into()),
        [] => compare(&Log::open(&path)?, &fresh_log)?,
        kinds => Standing::Refused(format!(
            "the expected {} no longer happens",
            listed(&Vec::from_iter(kinds.iter().map(|it| it.name())), "and")
        )),
    };
    if matches!(standing, Standing::Stale(_))
        && let Some(breach) = verify_log(
            &fresh_log,
            &Checks {
                invariants: true,
                ..Checks::default()
            },
        )?
        .invariant
    {
        standing = Standing::Refused(format!(
            "its scenario breaks an invariant at tick {}: {}",
            breach.tick, breach.detail
        ));
    }
    Ok(Case {
        log: path,
        standing,
        fresh,
        files: scenario.files,
    })
}

fn compare(old: &Log, fresh: &Log) -> Result<Standing> {
    let report = verify_log(old, &Checks::default())?;
    let is_same_physics = old.header.physics_version == PHYSICS_VERSION;
    // A scenario is often made from a run's log, and then has the same name. A log of format 1 doesn't say that it is
    // a run's, but a start that the seed dealt shows it.
    let was_played = match old.header.origin.kind {
        Provenance::Played | Provenance::PlayedFromScenario => true,
        Provenance::Scenario | Provenance::Shrunk => false,
        Provenance::Unrecorded => report.games > report.games_unseeded,
    };
    if was_played && !old.header.origin.clip {
        return Ok(Standing::Refused(
            "robots played this log, so it is not replaced; rename it or its scenario".into(),
        ));
    }
    Ok(match report.verdict() {
        Verdict::Differs if report.cause.is_none() => Standing::Refused(format!(
            "the log was edited; restore it, or remove it to have it made anew\n{report}"
        )),
        Verdict::Differs if is_same_physics => Standing::Refused(format!(
            "results changed under the same physics version; if that is meant, raise PHYSICS_VERSION\n{report}"
        )),
        Verdict::Differs => Standing::Stale(format!("results changed\n{report}")),
        Verdict::Damaged => Standing::Refused(format!(
            "the log is damaged; restore it, or remove it to have it made anew\n{report}"
        )),
        _ if !is_same_physics => Standing::Stale(format!("the same results, now as physics version {PHYSICS_VERSION}")),
        _ => match diff(old, fresh)? {
            diff if diff.differs() || !old.header.full_detail => {
                Standing::Stale(format!("its scenario gives another log (A is the old one)\n{diff}"))
            }
            _ => Standing::Unchanged,
        },
    })
}

/// Plays the scenarios that are named, or are beside the named logs, or are in the named folders. Writes nothing.
pub fn review(paths: &[PathBuf]) -> Result<Vec<Case>> {
    let mut scenarios = std::collections::BTreeSet::new();
    for (root, entry) in paths
        .iter()
        .flat_map(|root| WalkDir::new(root).into_iter().map(move |entry| (root, entry)))
    {
        let entry = entry.map_err(|error| Error::of_walk(root, error))?;
        let (name, scenario) = (entry.file_name().to_string_lossy(), entry.path().with_extension("toml"));
        if (name.ends_with(".rbl") || (name.ends_with(".toml") && !name.ends_with(".starts.toml")))
            && scenario.is_file()
        {
            scenarios.insert(scenario);
        }
    }
    if scenarios.is_empty() {
        return Err(Error::NoScenarios);
    }
    scenarios.iter().map(|path| judge(path)).collect()
}

/// Rewrites the stale logs, unless any case is refused. Returns whether it did.
pub fn bless(cases: &[Case]) -> Result<bool> {
    if cases.iter().any(|case| matches!(case.standing, Standing::Refused(_))) {
        return Ok(false);
    }
    let mut outputs = Outputs::reading(cases.iter().flat_map(|case| &case.files));
    let mut claimed = Vec::new();
    for case in cases.iter().filter(|case| case.standing != Standing::Unchanged) {
        claimed.push((
            outputs.claim(&case.log, FileFormat::Log, Replace::Anything)?,
            &case.fresh,
        ));
    }
    for (destination, fresh) in claimed {
        destination.write_bytes(fresh)?;
    }
    Ok(true)
}

/// For a test: panics with a full report unless every scenario in the folder still gives its log.
#[track_caller]
pub fn assert_unchanged(folder: impl AsRef<Path>) {
    let cases = review(&[folder.as_ref().to_owned()]).unwrap_or_else(|error| panic!("{error}"));
    let faults: String = cases
        .iter()
        .filter(|case| case.standing != Standing::Unchanged)
        .map(Case::to_string)
        .collect();
    assert!(
        faults.is_empty(),
        "\n{faults}\nIf this is as it should be, bless the logs in {}.",
        folder.as_ref().display()
    );
}
