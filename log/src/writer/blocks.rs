//! Recording several blocks of one log's games at once.
//!
//! Each block has a writer of its own, which makes records just as the log's would. The log's writer takes those in,
//! block by block, so the bytes don't depend on how the games were shared out.

use std::io::{self, BufRead};

use super::Writer;
use crate::format::{HEAD_BYTES, Head, RecordKind};
use crate::{Error, GameTick, Sink};

impl<S: Sink> Writer<S> {
    /// Returns a writer for some of this log's games. What it puts in `sink` is for [`Writer::append_block`].
    pub fn for_block<B: Sink>(&self, sink: B) -> Writer<B> {
        Writer::without_header(sink, self.salt, self.full_detail)
    }

    /// Ends a block's writer, and puts all that it holds in its sink.
    pub fn finish_block(mut self) -> Result<(), S::Error> {
        self.end_chunk()?;
        self.finish_block_without_last_chunk()
    }

    /// Ends a block's writer in the middle of a game. The chunk that would close that game is left out, because only a
    /// log's last game may close before it is over.
    pub fn finish_block_without_last_chunk(mut self) -> Result<(), S::Error> {
        self.has_unsaved = false;
        self.write_pending()
    }

    /// Writes the records that a block's writer has made. They must follow on from those that came before.
    pub fn append_block(&mut self, mut records: impl BufRead) -> Result<(), S::Error> {
        let mut payload = Vec::new();
        while let Some(head) = self.read_record(&mut records, &mut payload)? {
            if head.kind == RecordKind::Provisional {
                self.write_pending()?;
                self.write_provisional(head, &payload)?;
            } else {
                self.add_chunk(head, &payload)?;
            }
        }
        // A header waits for the first tick.
        if self.reached != GameTick::default() {
            self.write_pending()?;
        }
        Ok(())
    }

    /// Saves the finished chunks of a block whose turn has not come, so that they outlive a crash. They must still be
    /// appended later.
    pub fn save_block_early(&mut self, mut records: impl BufRead) -> Result<(), S::Error> {
        let mut payload = Vec::new();
        while let Some(head) = self.read_record(&mut records, &mut payload)? {
            if head.kind == RecordKind::Provisional {
                continue;
            }
            let head = Head {
                kind: RecordKind::Early,
                ..head
            };
            self.write_pending()?;
            self.write_provisional(head, &payload)?;
        }
        Ok(())
    }

    /// Reads the next record's payload and returns its head, unless there are no more.
    fn read_record(&self, records: &mut impl BufRead, payload: &mut Vec<u8>) -> Result<Option<Head>, Error> {
        if records.fill_buf().map_err(Error::Write)?.is_empty() {
            return Ok(None);
        }
        let mut bytes = [0; HEAD_BYTES];
        records.read_exact(&mut bytes).map_err(Error::Write)?;
        let head = Head::parse(&bytes, self.salt).ok_or_else(|| Error::Write(io::ErrorKind::InvalidData.into()))?;
        payload.resize(head.length as usize, 0);
        records.read_exact(payload).map_err(Error::Write)?;
        Ok(Some(head))
    }
}
