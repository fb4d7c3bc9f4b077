//! This module verifies files, many at once.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::checks::Checks;
use super::report::Report;
use super::summary::Summary;
use super::whole_log::verify_log;
use crate::compare::{Comparison, Overlay};
use crate::{Result, sources};

/// At most this many reports wait in memory for the caller.
const FILES_AT_ONCE: usize = 512;

/// This is what came of verifying one of many files.
#[derive(Debug)]
#[non_exhaustive]
pub struct VerifiedFile<'a> {
    /// The file has this path.
    pub path: &'a Path,
    /// This is its report, or the reason why it has none.
    pub report: Result<Report>,
}

/// Verifies one file.
pub fn verify_file(path: &Path, checks: &Checks) -> Result<Report> {
    let logs = sources::open(path)?;
    // Only a text log holds several sequences, and it is refused anyway.
    verify_log(&logs[0], checks)
}

/// Verifies files on all of rayon's threads, and gives their reports in the files' order.
pub fn verify_files<'a>(files: &'a [PathBuf], checks: &Checks) -> impl Iterator<Item = VerifiedFile<'a>> {
    files
        .chunks(FILES_AT_ONCE)
        .flat_map(|group| verify_in_parallel(group, checks))
}

fn verify_in_parallel<'a>(files: &'a [PathBuf], checks: &Checks) -> Vec<VerifiedFile<'a>> {
    files
        .par_iter()
        .with_max_len(1)
        .map(|path| VerifiedFile {
            path,
            report: verify_without_unwanted_curves(path, checks),
        })
        .collect()
}

/// Drops the curves unless they were asked for, because they are large and many reports wait at once.
fn verify_without_unwanted_curves(path: &Path, checks: &Checks) -> Result<Report> {
    let mut report = verify_file(path, checks)?;
    if let Some(comparison) = &mut report.comparison
        && !checks.overlay
    {
        comparison.overlay = Overlay::default();
    }
    Ok(report)
}

/// Verifies one of the summarised files again, for its curves: the first that departs, or else the first with a game.
/// Returns `None` if no file had a game.
pub fn comparison_to_chart(summary: &Summary, checks: &Checks) -> Result<Option<Comparison>> {
    let Some(file) = summary.first_departing.as_ref().or(summary.first_with_game.as_ref()) else {
        return Ok(None);
    };
    let with_curves = Checks {
        overlay: true,
        ..checks.clone()
    };
    let report = verify_file(file, &with_curves)?;
    Ok(Some(report.comparison.unwrap_or_default()))
}
