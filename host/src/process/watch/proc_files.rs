//! This module opens and reads the files under `/proc`.

use std::cell::Cell;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;

use crate::shortage::is_shortage;

/// At most this much of a file is read.
const READ_BYTES: usize = 4096;

/// This opens what is under `/proc`. A file that won't open usually means that its thread has gone, but if the cause is
/// a shortage then the robot is being misjudged, so that cause is kept.
#[derive(Default)]
pub(super) struct ProcFiles {
    shortage: Cell<Option<io::Error>>,
}

impl ProcFiles {
    pub fn open(&self, path: &str) -> Option<File> {
        self.keep_shortage(File::open(path))
    }

    /// Lists the ids of a process's threads, its leader first. The directory is read as the list is.
    pub fn thread_ids(&self, process: i32) -> impl Iterator<Item = i32> {
        let directory = self.keep_shortage(fs::read_dir(format!("/proc/{process}/task")));
        let entries = directory.into_iter().flatten();
        let others = entries.filter_map(thread_id).filter(move |id| *id != process);
        std::iter::once(process).chain(others)
    }

    /// Fails if a shortage has kept a file from opening since the last call.
    pub fn check(&self) -> io::Result<()> {
        match self.shortage.take() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    fn keep_shortage<T>(&self, outcome: io::Result<T>) -> Option<T> {
        match outcome {
            Ok(opened) => Some(opened),
            Err(error) => {
                if is_shortage(&error) {
                    self.shortage.set(Some(error));
                }
                None
            }
        }
    }
}

fn thread_id(entry: io::Result<fs::DirEntry>) -> Option<i32> {
    let name = entry.ok()?.file_name();
    name.to_str()?.parse().ok()
}

/// Reads a file afresh from its start, and parses it.
pub(super) fn read_and_parse<T>(file: &File, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let mut buffer = [0; READ_BYTES];
    let length = file.read_at(&mut buffer, 0).ok()?;
    let content = &buffer[..length];
    // In `stat`, the program's name comes first, in brackets, and may be any bytes. It is skipped.
    let start = match content.iter().rposition(|byte| *byte == b')') {
        Some(bracket) => bracket + 1,
        None => 0,
    };
    parse(str::from_utf8(&content[start..]).ok()?)
}
