//! Where a log's bytes come from.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

/// A source is anything that can be read at an offset. Several threads may read one log at once.
pub trait Source: Send + Sync {
    /// Returns how many bytes it holds.
    fn size(&self) -> io::Result<u64>;

    /// Fills `buffer` with the bytes from `offset` on, or fails if there are too few.
    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()>;
}

impl Source for Vec<u8> {
    fn size(&self) -> io::Result<u64> {
        Ok(self.len() as u64)
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let start = offset.min(self.len() as u64) as usize;
        (&self[start..]).read_exact(buffer)
    }
}

/// This makes a [`Source`] of a file, or of anything else that can seek.
#[derive(Debug)]
pub struct Seekable<R>(Mutex<R>);

impl<R> Seekable<R> {
    /// Wraps a reader.
    pub fn new(reader: R) -> Seekable<R> {
        Seekable(Mutex::new(reader))
    }
}

impl<R: Read + Seek + Send> Source for Seekable<R> {
    fn size(&self) -> io::Result<u64> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .seek(SeekFrom::End(0))
    }

    fn read_exact_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let mut reader = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        reader.seek(SeekFrom::Start(offset))?;
        reader.read_exact(buffer)
    }
}
