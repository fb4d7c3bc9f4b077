//! Where a log's bytes go.

use std::io::Write;

use crate::Error;

/// A sink takes a log's records from a [`Writer`](crate::Writer). Anything that implements [`Write`] is one.
pub trait Sink {
    /// This is what the writer's methods fail with.
    type Error: From<Error>;
    /// This is what is left when the log is closed.
    type Closed;

    /// Appends whole records.
    fn append(&mut self, records: &[u8]) -> Result<(), Self::Error>;

    /// Appends a record of an unfinished chunk, which a later record will replace. Readers pass over a record that has
    /// been replaced, so a sink may keep it, or drop it on closing.
    fn append_provisional(&mut self, record: &[u8]) -> Result<(), Self::Error> {
        self.append(record)
    }

    /// Says whether the ticks that the writer is holding back should be saved now. The writer asks only while it has
    /// some. A sink that must survive a crash answers by its clock.
    fn is_save_due(&mut self) -> bool {
        false
    }

    /// Ends the log, after its last record.
    fn close(self) -> Result<Self::Closed, Self::Error>;
}

impl<W: Write> Sink for W {
    type Error = Error;
    type Closed = W;

    fn append(&mut self, records: &[u8]) -> Result<(), Error> {
        self.write_all(records).map_err(Error::Write)
    }

    fn close(mut self) -> Result<W, Error> {
        self.flush().map_err(Error::Write)?;
        Ok(self)
    }
}
