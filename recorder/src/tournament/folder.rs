//! This module looks at what a tournament's folder already holds.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use rebattle_log::{Closing, Log};

use super::Tournament;
use super::comparison::differences;
use super::difference::TournamentDifference;
use crate::files::list_folder;
use crate::output::if_present;
use crate::{Error, FileFormat, Result};

impl Tournament {
    /// Returns the seed of the tournament in a folder, if it holds one.
    pub fn seed_in(folder: &Path) -> Result<Option<u64>> {
        for path in list_folder(folder)? {
            if let Some(log) = open_if_log(&path)? {
                return Ok(Some(log.header.seed));
            }
        }
        Ok(None)
    }

    /// Lists the logs of a folder's finished sequences, in their order.
    pub fn finished_logs(folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = list_folder(folder)?;
        paths.retain(|path| FileFormat::Log.is_named_by(path));
        Ok(paths)
    }

    /// Whether a sequence has been played. A log that is there but not whole is an error, so it is never overwritten.
    pub(super) fn is_finished(&self, path: &Path, sequence: u32) -> Result<bool> {
        if holds_nothing(path)? {
            return Ok(false);
        }
        let log = open_finished(path)?;
        // Another program may have written it since the folder was checked.
        if !self.owns(&log) {
            return Err(other_tournament(&log, differences(&log, self)));
        }
        let damage = log.chunks().into_damage()?;
        if log.header.sequence != sequence {
            return Err(Error::OtherSequence {
                path: path.to_owned(),
                expected: sequence,
                found: log.header.sequence,
            });
        }
        if !damage.is_none() || damage.closing != Some(Closing::Complete) {
            return Err(Error::IncompleteSequence {
                path: path.to_owned(),
                sequence,
                damage: Box::new(damage),
            });
        }
        Ok(true)
    }

    /// Refuses a folder that holds a log of anything but this tournament.
    pub(super) fn check_folder(&self, folder: &Path) -> Result<()> {
        let mut first_foreign_log = None;
        for path in list_folder(folder)? {
            let Some(log) = open_if_log(&path)? else {
                continue;
            };
            if self.owns(&log) {
                continue;
            }
            // A changed robot shows only in the logs of its own sequences, so the search goes on until one is found.
            let differences = differences(&log, self);
            if !differences.is_empty() {
                return Err(other_tournament(&log, differences));
            }
            first_foreign_log.get_or_insert(log);
        }
        match first_foreign_log {
            Some(log) => Err(other_tournament(&log, Vec::new())),
            None => Ok(()),
        }
    }

    /// Whether a log is of this tournament.
    fn owns(&self, log: &Log) -> bool {
        log.header.tournament.is_some_and(|recorded| recorded.id == self.id)
    }
}

/// Reports a log with another id. If its header shows no difference, the list of robots must be the cause.
fn other_tournament(log: &Log, mut differences: Vec<TournamentDifference>) -> Error {
    if differences.is_empty() {
        differences.push(TournamentDifference::Entrants);
    }
    Error::OtherTournament {
        log: log.path().to_owned(),
        differences,
    }
}

fn open_finished(path: &Path) -> Result<Log> {
    Log::open(path).map_err(Error::UnreadableSequence)
}

/// Opens a file of the folder if it is a log, finished or not.
fn open_if_log(path: &Path) -> Result<Option<Log>> {
    let name = path.to_string_lossy();
    if name.ends_with(".rbl") && !holds_nothing(path)? {
        return open_finished(path).map(Some);
    }
    if name.ends_with(".rbl.part") {
        // It may have been killed before its header was whole, or be renamed by another shard at any moment.
        return Ok(Log::open(path).ok());
    }
    Ok(None)
}

/// Whether a file is missing, empty or all zeroes. A power cut can leave it in any of these ways.
fn holds_nothing(path: &Path) -> Result<bool> {
    match if_present(is_file_of_zeroes(path)).map_err(Error::io(path))? {
        Some(is_all_zeroes) => Ok(is_all_zeroes),
        None => Ok(true),
    }
}

fn is_file_of_zeroes(path: &Path) -> io::Result<bool> {
    // A log's very first byte settles it, so a small buffer is enough.
    const BUFFER_BYTES: usize = 256;
    if !path.metadata()?.is_file() {
        return Ok(false);
    }
    for byte in BufReader::with_capacity(BUFFER_BYTES, File::open(path)?).bytes() {
        if byte? != 0 {
            return Ok(false);
        }
    }
    Ok(true)
}
