//! This module is the one way in which files are written.
//!
//! A job first tells [`Outputs`] which files it reads. It then claims each file that it will write, before it does any
//! work. A claim is refused if it could cost the user a file. A claim that succeeds gives a [`Destination`], which is
//! written under a temporary name and renamed when it is whole.
//!
//! A log that is being played is the exception, because a crash must not lose it. It is recorded in the open, as
//! `X.rbl.part`.

mod claims;
mod destination;
mod file_format;
mod identity;
mod recording;
mod save_timer;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use rebattle_log::Sink;

pub use claims::{Outputs, Replace};
pub use destination::Destination;
pub use file_format::{FileFormat, is_text_log};
pub(crate) use identity::if_present;
pub(crate) use save_timer::{LONGEST_UNSAVED, SaveTimer};

use crate::{Error, Result};
use destination::Draft;
use recording::Recording;

/// An output is where a log's bytes go.
pub struct Output(Medium);

enum Medium {
    Memory(Vec<u8>),
    Recording(Recording),
    Draft(Draft),
    /// This file has no name, and is gone once it is closed.
    Unnamed(File),
    /// The records are those of a block, and go to the thread that writes the log.
    Block(Sender<Vec<u8>>, SaveTimer),
}

impl Output {
    /// Keeps the log in memory.
    pub fn memory() -> Output {
        Output(Medium::Memory(Vec::new()))
    }

    /// Records the log to `path`. A file of that name, or an unfinished log, is refused unless `replace` is set.
    pub fn file(path: &Path, replace: bool) -> Result<Output> {
        Outputs::default().claim_recording(path, Replace::if_forced(replace))
    }

    /// Records the log to a temporary file with no name. The log can be read from the file that is returned with it.
    pub fn unnamed() -> Result<(Output, File)> {
        let folder = std::env::temp_dir();
        let file = tempfile::tempfile().map_err(Error::io(&folder))?;
        let for_reading = file.try_clone().map_err(Error::io(&folder))?;
        Ok((Output(Medium::Unnamed(file)), for_reading))
    }

    /// Sends a block's records to another thread, which has the other half of the time in which to save them.
    pub(crate) fn block(records: Sender<Vec<u8>>) -> Output {
        Output(Medium::Block(records, SaveTimer::new(LONGEST_UNSAVED / 2)))
    }

    /// Lists the files that the log is, or will be, in.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        match &self.0 {
            Medium::Memory(_) | Medium::Unnamed(_) | Medium::Block(..) => Vec::new(),
            Medium::Recording(recording) => recording.files(),
            Medium::Draft(draft) => vec![draft.path().to_owned()],
        }
    }

    /// Removes what has been written.
    pub fn discard(self) -> Result<()> {
        match self.0 {
            Medium::Recording(recording) => recording.discard(),
            Medium::Memory(_) | Medium::Draft(_) | Medium::Unnamed(_) | Medium::Block(..) => Ok(()),
        }
    }
}

impl Sink for Output {
    type Error = Error;
    /// These are the log's bytes if it is in memory, and otherwise none.
    type Closed = Vec<u8>;

    fn append(&mut self, records: &[u8]) -> Result<()> {
        match &mut self.0 {
            Medium::Memory(log) => log.extend(records),
            Medium::Recording(recording) => recording.append(records)?,
            Medium::Draft(draft) => draft.write_all(records).map_err(Error::io(draft.path()))?,
            Medium::Unnamed(file) => file.write_all(records).map_err(Error::io(&std::env::temp_dir()))?,
            Medium::Block(sender, timer) => {
                timer.reset();
                // Nobody takes them only if the log has been given up.
                _ = sender.send(records.to_vec());
            }
        }
        Ok(())
    }

    fn append_provisional(&mut self, record: &[u8]) -> Result<()> {
        match &mut self.0 {
            Medium::Recording(recording) => recording.append_provisional(record),
            Medium::Block(..) => self.append(record),
            // None would outlive a crash, so the record would be of no use.
            Medium::Memory(_) | Medium::Draft(_) | Medium::Unnamed(_) => Ok(()),
        }
    }

    fn is_save_due(&mut self) -> bool {
        match &mut self.0 {
            Medium::Recording(recording) => recording.is_save_due(),
            Medium::Block(_, timer) => timer.is_due(),
            Medium::Memory(_) | Medium::Draft(_) | Medium::Unnamed(_) => false,
        }
    }

    fn close(self) -> Result<Vec<u8>> {
        match self.0 {
            Medium::Memory(log) => return Ok(log),
            Medium::Recording(recording) => recording.close()?,
            Medium::Draft(draft) => draft.commit()?,
            Medium::Unnamed(_) | Medium::Block(..) => {}
        }
        Ok(Vec::new())
    }
}
