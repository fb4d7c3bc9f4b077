//! This module claims the place where a run's log goes, and opens the log there afterwards.

use std::fs::File;
use std::path::{Path, PathBuf};

use rebattle_log::{Log, Seekable};
use rebattle_recorder::{Output, Replace};

use crate::error::Result;
use crate::writing::{default_names, outputs_reading};

/// With this as the output, no log is kept.
const NO_LOG: &str = "/dev/null";

/// These options name the log.
#[derive(clap::Args)]
pub struct LogArguments {
    /// The log to write, or /dev/null for none [default: battle.rbl, or the like if that is taken]
    #[arg(short, long, value_name = "LOG")]
    output: Option<PathBuf>,
    /// Replace it if it exists, unless it is an input
    #[arg(long)]
    force: bool,
}

/// This is where a log can be read once it has been recorded.
pub enum LogPlace {
    Kept(PathBuf),
    /// The results are read from a log even if none is wanted. This file has no name, and so is gone with the program.
    Passing(File),
}

impl LogArguments {
    /// Reserves the log's name: the one that the user gave, or else the first that is free.
    pub fn claim(&self, inputs: impl IntoIterator<Item = PathBuf>) -> Result<(Output, LogPlace)> {
        let outputs = outputs_reading(inputs)?;
        if let Some(path) = &self.output {
            if path == Path::new(NO_LOG) {
                let (output, file) = Output::unnamed()?;
                return Ok((output, LogPlace::Passing(file)));
            }
            let output = outputs.claim_recording(path, Replace::if_forced(self.force))?;
            return Ok((output, LogPlace::Kept(path.clone())));
        }
        for path in default_names("battle", ".rbl") {
            if let Some(output) = outputs.claim_recording_if_free(&path)? {
                return Ok((output, LogPlace::Kept(path)));
            }
        }
        unreachable!("the names never end")
    }
}

impl LogPlace {
    pub fn open(self) -> Result<RecordedLog> {
        let is_kept = matches!(self, LogPlace::Kept(_));
        let log = match self {
            LogPlace::Kept(path) => Log::open(&path)?,
            LogPlace::Passing(file) => Log::from_source(NO_LOG, Seekable::new(file))?,
        };
        Ok(RecordedLog { log, is_kept })
    }
}

/// This is the log that a run has just recorded.
pub struct RecordedLog {
    pub log: Log,
    pub is_kept: bool,
}
