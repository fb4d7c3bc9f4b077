//! Finding and opening the logs that a user names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rebattle_engine::RobotId;
use rebattle_log::{Header, Log};
use rebattle_recorder::{FileFormat, Output, Scenario, is_text_log};
use walkdir::WalkDir;

use crate::{Error, Result, text_log};

/// Lists the named files, and the `.rbl` and `.rbl.part` files in and below the named folders, each once.
pub fn find_logs(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(logs_at(path)?);
    }
    if paths.len() > 1 {
        let mut seen = BTreeSet::new();
        files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    }
    Ok(files)
}

fn logs_at(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| Error::of_walk(path, error))?;
        let is_named = entry.depth() == 0;
        if !entry.file_type().is_dir() && (is_named || is_log_in_a_folder(&entry)) {
            files.push(entry.into_path());
        }
    }
    if files.is_empty() {
        return Err(Error::NoLogs {
            folder: path.to_owned(),
        });
    }
    Ok(files)
}

fn is_log_in_a_folder(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    // A recording reserves its name with an empty file, which is not yet a log.
    name.ends_with(".rbl") || (name.ends_with(".rbl.part") && entry.metadata().is_ok_and(|part| part.len() > 0))
}

/// Opens the log in a `.rbl` file, or one log for each sequence in the original's text log.
pub fn open(path: &Path) -> Result<Vec<Log>> {
    match Log::open(path) {
        Ok(log) => Ok(vec![log]),
        Err(_) if is_text_log(path) => text_log::read(path),
        Err(error) => Err(error.into()),
    }
}

/// Opens a file as [`open`] does, except that a scenario file is played into a log in memory.
pub fn open_or_play(path: &Path) -> Result<Vec<Log>> {
    if !FileFormat::Toml.is_named_by(path) {
        return open(path);
    }
    let bytes = Scenario::read(path, |_| Ok(()))?.record(Output::memory(), |_| true)?;
    Ok(vec![Log::from_bytes(path, bytes)?])
}

/// Opens the one log in a file. If it is a text log of several sequences, one must be chosen.
pub fn open_one(path: &Path, sequence: Option<u32>) -> Result<Log> {
    let mut logs = open(path)?;
    if let Some(sequence) = sequence {
        let chosen = logs.into_iter().find(|log| log.header.sequence == sequence);
        return chosen.ok_or_else(|| Error::NoSuchSequence {
            path: path.to_owned(),
            sequence,
        });
    }
    match logs.len() {
        1 => Ok(logs.remove(0)),
        count => Err(Error::SeveralSequences {
            path: path.to_owned(),
            count,
        }),
    }
}

/// Refuses a log that was made from the original's text log, for a job that simulates.
pub fn need_commands(log: &Log) -> Result<()> {
    if log.header.is_from_text() {
        return Err(Error::NoCommands {
            path: log.path().to_owned(),
        });
    }
    Ok(())
}

/// Finds the robot with this label, or else with this number from 1, or else with this name.
pub fn find_robot(header: &Header, wanted: &str) -> Result<RobotId> {
    let robots = &header.robots;
    let by_label = robots.iter().position(|robot| robot.label == wanted);
    let by_number = wanted
        .parse::<usize>()
        .ok()
        .filter(|number| (1..=robots.len()).contains(number));
    let by_name = robots.iter().position(|robot| robot.name == wanted);
    match by_label.or(by_number.map(|number| number - 1)).or(by_name) {
        Some(index) => Ok(RobotId::at(index)),
        None => {
            let labels = robots.iter().map(|robot| robot.label.clone()).collect();
            Err(Error::UnknownRobot {
                wanted: wanted.to_owned(),
                labels,
            })
        }
    }
}
