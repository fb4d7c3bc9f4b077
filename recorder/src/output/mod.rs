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

use std::io::Write;
use std::path::{Path, PathBuf};

use rebattle_log::Sink;

pub use claims::{Outputs, Replace};
pub use destination::Destination;
pub use file_format::{FileFormat, is_text_log};
pub(crate) use identity::if_present;

use crate::{Error, Result};
use destination::Draft;
use recording::Recording;

/// An output is where a log's bytes go.
pub struct Output(Medium);

enum Medium {
    Memory(Vec<u8>),
    Recording(Recording),
    Draft(Draft),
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

    /// Lists the files that the log is, or will be, in.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        match &self.0 {
            Medium::Memory(_) => Vec::new(),
            Medium::Recording(recording) => recording.files(),
            Medium::Draft(draft) => vec![draft.path().to_owned()],
        }
    }

    /// Removes what has been written.
    pub fn discard(self) -> Result<()> {
        match self.0 {
            Medium::Recording(recording) => recording.discard(),
            Medium::Memory(_) | Medium::Draft(_) => Ok(()),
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
        }
        Ok(())
    }

    fn append_provisional(&mut self, record: &[u8]) -> Result<()> {
        match &mut self.0 {
            Medium::Recording(recording) => recording.append_provisional(record),
            // Neither would outlive a crash, so the record would be of no use.
            Medium::Memory(_) | Medium::Draft(_) => Ok(()),
        }
    }

    fn is_save_due(&mut self) -> bool {
        match &mut self.0 {
            Medium::Recording(recording) => recording.is_save_due(),
            Medium::Memory(_) | Medium::Draft(_) => false,
        }
    }

    fn close(self) -> Result<Vec<u8>> {
        match self.0 {
            Medium::Memory(log) => return Ok(log),
            Medium::Recording(recording) => recording.close()?,
            Medium::Draft(draft) => draft.commit()?,
        }
        Ok(Vec::new())
    }
}
