//! What a tournament's folder already holds.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use super::Tournament;
use rebattle_log::{Closing, Log};

use crate::files::list_folder;
use crate::output::if_present;
use crate::{Error, FileFormat, Result};

impl Tournament {
    /// The seed of the tournament in a folder, if it holds one.
    pub fn seed_in(folder: &Path) -> Result<Option<u64>> {
        Ok(logs_in(folder)?.next().transpose()?.map(|log| log.header.seed))
    }

    /// Lists the logs of a folder's finished sequences, in their order.
    pub fn finished_logs(folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = list_folder(folder)?;
        paths.retain(|path| FileFormat::Log.is_named_by(path));
        Ok(paths)
    }

    /// Whether a sequence has been played. A log that is there but not whole is an error, so that it is not overwritten.
    pub(super) fn is_finished(&self, path: &Path, sequence: u32) -> Result<bool> {
        if holds_nothing(path)? {
            return Ok(false);
        }
        let log = open_finished(path)?;
        // Another program may have written it since the folder was checked.
        if !self.has_played(&log) {
            return Err(other_tournament(&log, self.differences_from(&log)));
        }
        let damage = log.chunks().into_damage()?;
        let problem = if log.header.sequence != sequence {
            format!("it holds sequence {}", log.header.sequence)
        } else if damage.is_none() && damage.closing == Some(Closing::Complete) {
            return Ok(true);
        } else {
            damage.to_string()
        };
        Err(Error::file(
            path,
            format!("{problem}. Move it away to have sequence {sequence} played again"),
        ))
    }

    fn has_played(&self, log: &Log) -> bool {
        log.header.tournament.is_some_and(|theirs| theirs.id == self.id)
    }

    /// Refuses a folder that holds a log of anything but this tournament.
    pub(super) fn check_folder(&self, folder: &Path) -> Result<()> {
        let mut first_stranger = None;
        for log in logs_in(folder)? {
            let log = log?;
            if self.has_played(&log) {
                continue;
            }
            // A changed robot shows only in the logs of its own sequences, so the search goes on until one is found.
            let differences = self.differences_from(&log);
            if !differences.is_empty() {
                return Err(other_tournament(&log, differences));
            }
            first_stranger.get_or_insert(log);
        }
        match first_stranger {
            Some(log) => Err(other_tournament(&log, Vec::new())),
            None => Ok(()),
        }
    }
}

fn other_tournament(log: &Log, mut differences: Vec<String>) -> Error {
    if differences.is_empty() {
        differences
            .push("the rules and the arenas are the same, but not the robots' number, order, labels or files".into());
    }
    Error::OtherTournament {
        log: log.path().to_owned(),
        differences,
    }
}

fn open_finished(path: &Path) -> Result<Log> {
    Log::open(path).map_err(Error::UnreadableSequence)
}

/// Opens the logs in a folder, finished or not.
fn logs_in(folder: &Path) -> Result<impl Iterator<Item = Result<Log>>> {
    Ok(list_folder(folder)?
        .into_iter()
        .filter_map(|path| open_if_log(&path).transpose()))
}

fn open_if_log(path: &Path) -> Result<Option<Log>> {
    let name = path.to_string_lossy();
    if name.ends_with(".rbl") && !holds_nothing(path)? {
        return open_finished(path).map(Some);
    }
    // A `.part` may have been killed before its header was whole, or be renamed by another shard at any moment.
    Ok(if name.ends_with(".rbl.part") {
        Log::open(path).ok()
    } else {
        None
    })
}

/// Whether a file is missing, empty or all zeroes. A power cut can leave it in any of these ways.
fn holds_nothing(path: &Path) -> Result<bool> {
    let look = || -> io::Result<bool> {
        if !path.metadata()?.is_file() {
            return Ok(false);
        }
        for byte in BufReader::with_capacity(256, File::open(path)?).bytes() {
            if byte? != 0 {
                return Ok(false);
            }
        }
        Ok(true)
    };
    Ok(if_present(look()).map_err(Error::io(path))?.unwrap_or(true))
}
