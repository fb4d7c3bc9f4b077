//! This module reads a text log. Each sequence becomes a full-detail log in memory, which is then read like any other.
//!
//! A log's header lists its robots and arenas, which a text log gives only as it goes. So there are two passes:
//! `outline` finds the rules, robots and games, and then `sequence` makes each log, with `game` filling in the ticks.

mod game;
mod outline;
mod record;
mod sequence;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use rebattle_log::Log;
use rebattle_recorder::Error as RecorderError;

use super::{TextLogError, limits};
use crate::Result;
use outline::Outline;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Reads a text log from a file, and returns a log for each of its sequences.
pub fn read(path: &Path) -> Result<Vec<Log>> {
    let file = File::open(path).map_err(RecorderError::io(path))?;
    let metadata = file.metadata().map_err(RecorderError::io(path))?;
    check_size(path, metadata.len())?;
    from_reader(path, file)
}

/// Reads a text log from a stream, and returns a log for each of its sequences. `path` stands for it in messages.
pub fn from_reader(path: &Path, stream: impl Read) -> Result<Vec<Log>> {
    let bytes = read_bytes(path, stream)?;
    let text = String::from_utf8_lossy(&bytes);
    let outline = Outline::read(path, text.trim_start_matches(BYTE_ORDER_MARK))?;
    if outline.games.is_empty() {
        return Err(TextLogError::NoGame { path: path.to_owned() }.into());
    }
    outline
        .sequences()
        .map(|games| sequence::import(path, &outline, games))
        .collect()
}

fn read_bytes(path: &Path, stream: impl Read) -> Result<Vec<u8>> {
    // One byte past the limit is enough to show that the stream is too long.
    let mut bounded = stream.take(limits::FILE_BYTES + 1);
    let mut bytes = Vec::new();
    bounded.read_to_end(&mut bytes).map_err(RecorderError::io(path))?;
    check_size(path, bytes.len() as u64)?;
    Ok(bytes)
}

fn check_size(path: &Path, bytes: u64) -> Result<(), TextLogError> {
    if bytes > limits::FILE_BYTES {
        return Err(TextLogError::TooLarge {
            path: path.to_owned(),
            limit: limits::FILE_BYTES,
        });
    }
    Ok(())
}
