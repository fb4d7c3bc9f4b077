//! From the paths that a user names to logs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rebattle_engine::text::unknown;
use rebattle_recorder::{FileFormat, Header, Log, Output, Scenario, is_text_log};
use walkdir::WalkDir;

use crate::{Error, Result, text_log};

/// The named files, and the `.rbl` and `.rbl.part` files in and below the named folders, each once.
pub fn find_logs(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let found = files.len();
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|error| match error.io_error() {
                Some(cause) => Error::file(error.path().unwrap_or(path), cause.to_string()),
                None => Error::file(path, error.to_string()),
            })?;
            let is_named = entry.depth() == 0;
            if !entry.file_type().is_dir() && (is_named || is_log_in_a_folder(&entry)) {
                files.push(entry.into_path());
            }
        }
        if files.len() == found {
            return Err(Error::file(path, "the folder holds no .rbl log"));
        }
    }
    if paths.len() > 1 {
        let mut seen = BTreeSet::new();
        files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    }
    Ok(files)
}

fn is_log_in_a_folder(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    // A recording reserves its name with an empty file, which is not yet a log.
    name.ends_with(".rbl") || (name.ends_with(".rbl.part") && entry.metadata().is_ok_and(|part| part.len() > 0))
}

/// The log in a `.rbl` file, or one for each sequence in the original's text log.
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

/// The one log in a file. A text log of several sequences needs one chosen.
pub fn open_one(path: &Path, sequence: Option<u32>) -> Result<Log> {
    let mut logs = open(path)?;
    let count = logs.len();
    logs.retain(|log| sequence.is_none_or(|wanted| log.header.sequence == wanted));
    match (logs.pop(), logs.is_empty()) {
        (Some(log), true) => Ok(log),
        (Some(_), false) => Err(Error::file(path, format!("it holds {count} sequences; choose one with --sequence"))),
        (None, _) => Err(Error::file(path, "it holds no such sequence")),
    }
}

/// Refuses a log that was made from the original's text log, for a job that simulates.
pub fn need_commands(log: &Log) -> Result<()> {
    let problem = "a text log of the original holds rounded positions, but no commands to re-simulate; \
                   info, dump, stats, plot and view can read it";
    if log.header.is_from_text() { Err(Error::file(log.path(), problem)) } else { Ok(()) }
}

/// The place in the roster of the robot with this label, name, or number from 1.
pub fn find_robot(header: &Header, wanted: &str) -> Result<usize> {
    let robots = &header.robots;
    let by_number =
        || wanted.parse::<usize>().ok().filter(|number| (1..=robots.len()).contains(number)).map(|number| number - 1);
    let found = robots
        .iter()
        .position(|it| it.label == wanted)
        .or_else(by_number)
        .or_else(|| robots.iter().position(|it| it.name == wanted));
    found.ok_or_else(|| {
        Error::request(format!(
            "{} (or a number from 1 to {})",
            unknown("robot", wanted, robots.iter().map(|it| &*it.label)),
            robots.len()
        ))
    })
}
