//! The one way in which files are written.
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
mod temporary;

use std::io::Write;
use std::path::Path;

pub use claims::{Outputs, Replace};
pub use destination::Destination;
pub use file_format::{FileFormat, is_text_log};
pub(crate) use identity::if_present;
pub use temporary::{ScratchFolder, remove_temporaries_before_exit};

use crate::{Error, Result};
use destination::Draft;
use recording::Recording;

/// Where a log's bytes go.
pub struct Output(Sink);

enum Sink {
    Memory(Vec<u8>),
    Recording(Recording),
    Draft(Draft),
}

impl Output {
    /// Keeps the log in memory.
    pub fn memory() -> Output {
        Output(Sink::Memory(Vec::new()))
    }

    /// Records the log to `path`. A file of that name, or an unfinished log, is refused unless `replace` is set.
    pub fn file(path: &Path, replace: bool) -> Result<Output> {
        Outputs::default().claim_recording(path, Replace::if_forced(replace))
    }

    /// Whether what is appended would outlive a crash. If not, there is no point in provisional records.
    pub(crate) fn survives_a_crash(&self) -> bool {
        matches!(self.0, Sink::Recording(_))
    }

    /// Appends bytes, of which the last `provisional` are dropped on closing.
    pub(crate) fn append(&mut self, bytes: &[u8], provisional: usize) -> Result<()> {
        match &mut self.0 {
            Sink::Memory(log) => log.extend(bytes),
            Sink::Recording(recording) => recording.append(bytes, provisional as u64)?,
            Sink::Draft(draft) => draft.write_all(bytes).map_err(Error::io(draft.path()))?,
        }
        Ok(())
    }

    /// Gives the log its name. Returns its bytes if it is in memory.
    pub(crate) fn close(self) -> Result<Vec<u8>> {
        match self.0 {
            Sink::Memory(log) => return Ok(log),
            Sink::Recording(recording) => recording.close()?,
            Sink::Draft(draft) => draft.commit()?,
        }
        Ok(Vec::new())
    }

    /// Removes what has been written.
    pub(crate) fn discard(self) -> Result<()> {
        match self.0 {
            Sink::Recording(recording) => recording.discard(),
            Sink::Memory(_) | Sink::Draft(_) => Ok(()),
        }
    }
}
