//! This module keeps a regression corpus: a folder of scenario files, each with the full-detail log that it gave when
//! it was last blessed.
//!
//! [`review`] plays the scenarios and says which logs are out of date, and [`bless`] rewrites those.
//!
//! ```no_run
//! // In a test of your own:
//! rebattle_analyzer::corpus::assert_unchanged("replays");
//! ```

mod case;
mod judge;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rebattle_recorder::{FileFormat, Outputs, Replace};
use walkdir::{DirEntry, WalkDir};

pub use case::{Case, CaseStatus, RefusalReason, StaleReason};

use crate::{Error, Result};

/// This says what came of blessing a corpus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blessing {
    /// Every stale log was rewritten.
    Done {
        /// This many logs were stale.
        rewritten: usize,
        /// This many were left as they were.
        unchanged: usize,
    },
    /// Some case is refused, so no log was rewritten.
    Refused,
}

/// Plays the scenarios that are named, or are beside the named logs, or are in the named folders. Writes nothing.
///
/// Each gives a [`Case`], whose log is unchanged, stale (blessing rewrites it), or refused (nothing may be blessed).
pub fn review(paths: &[PathBuf]) -> Result<Vec<Case>> {
    let mut scenarios = BTreeSet::new();
    for root in paths {
        for entry in WalkDir::new(root) {
            let entry = entry.map_err(|error| Error::of_walk(root, error))?;
            scenarios.extend(scenario_for(&entry));
        }
    }
    if scenarios.is_empty() {
        return Err(Error::NoScenarios);
    }
    scenarios.iter().map(|path| judge::judge_scenario(path)).collect()
}

/// Returns a file's path if it is a scenario, or the path of the scenario beside it if it is a log.
fn scenario_for(entry: &DirEntry) -> Option<PathBuf> {
    let name = entry.file_name().to_string_lossy();
    let is_log = name.ends_with(".rbl");
    // An arena's start layouts are TOML too.
    let is_scenario = name.ends_with(".toml") && !name.ends_with(".starts.toml");
    let scenario = entry.path().with_extension("toml");
    if (is_log || is_scenario) && scenario.is_file() {
        Some(scenario)
    } else {
        None
    }
}

/// Rewrites the stale logs, unless any case is refused.
pub fn bless(cases: &[Case]) -> Result<Blessing> {
    if cases.iter().any(Case::is_refused) {
        return Ok(Blessing::Refused);
    }
    let stale: Vec<&Case> = cases.iter().filter(|case| !case.is_unchanged()).collect();

    // Every file is claimed before any is written, so that a failed claim leaves the corpus as it was.
    let mut outputs = Outputs::reading(cases.iter().flat_map(|case| &case.scenario_files));
    let mut destinations = Vec::new();
    for case in &stale {
        destinations.push(outputs.claim(&case.log, FileFormat::Log, Replace::Anything)?);
    }
    for (destination, case) in destinations.into_iter().zip(&stale) {
        destination.write_bytes(&case.fresh_bytes)?;
    }
    Ok(Blessing::Done {
        rewritten: stale.len(),
        unchanged: cases.len() - stale.len(),
    })
}

/// Panics with a full report unless every scenario in the folder still gives its log. Call it from a test.
#[track_caller]
pub fn assert_unchanged(folder: impl AsRef<Path>) {
    let folder = folder.as_ref();
    let cases = review(&[folder.to_owned()]).unwrap_or_else(|error| panic!("{error}"));
    let changes: String = cases
        .iter()
        .filter(|case| !case.is_unchanged())
        .map(Case::to_string)
        .collect();
    assert!(
        changes.is_empty(),
        "\n{changes}\nIf this is as it should be, bless the logs in {}.",
        folder.display()
    );
}
