//! One block of games, from its start until its records are in the log.

use std::io::{BufReader, Seek, Write};
use std::ops::RangeInclusive;
use std::sync::mpsc::{self, Receiver};

use rebattle_log::Writer;
use tempfile::SpooledTempFile;

use crate::output::{LONGEST_UNSAVED, SaveTimer};
use crate::sequence::plan::Attempt;
use crate::{Output, Result};

/// A block that waits for its turn keeps this many bytes in memory, and any more in a temporary file.
const BYTES_IN_MEMORY: usize = 256 * 1024;

/// A block is some consecutive games, which one thread plays with robots of its own.
pub(super) struct Block {
    pub games: RangeInclusive<u32>,
    /// This is set once its thread is done.
    pub attempt: Option<Attempt>,
    /// Its thread sends these.
    incoming: Receiver<Vec<u8>>,
    /// These records have been saved early, and wait for their place in the log.
    saved: SpooledTempFile,
    /// These follow them, and would not outlive a crash.
    unsaved: Vec<u8>,
    save_timer: SaveTimer,
}

impl Block {
    /// Returns a block of a log's games, and the writer that its thread is to record them with.
    pub fn new(games: RangeInclusive<u32>, log: &Writer<Output>) -> (Block, Writer<Output>) {
        let (sender, incoming) = mpsc::channel();
        let block = Block {
            games,
            attempt: None,
            incoming,
            saved: SpooledTempFile::new(BYTES_IN_MEMORY),
            unsaved: Vec::new(),
            save_timer: SaveTimer::new(LONGEST_UNSAVED / 2),
        };
        (block, log.for_block(Output::block(sender)))
    }

    /// Whether all its games have been played.
    pub fn is_complete(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| attempt.outcome.is_ok())
    }

    /// Whether any of its games has been played to its end.
    pub fn has_finished_a_game(&self) -> bool {
        let last_finished = self
            .attempt
            .as_ref()
            .map(|attempt| attempt.concluded.last_finished_game);
        last_finished.is_some_and(|game| self.games.contains(&game))
    }

    /// Takes the last ticks from its writer, once its thread is done. If other blocks are to follow it in the log, an
    /// unfinished game is left open.
    pub fn finish_writing(&mut self, is_followed: bool) -> Result<()> {
        let Some(attempt) = &mut self.attempt else {
            return Ok(());
        };
        let concluded = &mut attempt.concluded;
        match concluded.writer.take() {
            Some(writer) if is_followed && concluded.is_mid_game => writer.finish_block_without_last_chunk(),
            Some(writer) => writer.finish_block(),
            None => Ok(()),
        }
    }

    /// Moves all that has been recorded of it to the log, which must hold all the games before it.
    pub fn append_to(&mut self, log: &mut Writer<Output>) -> Result<()> {
        let mut saved = std::mem::replace(&mut self.saved, SpooledTempFile::new(BYTES_IN_MEMORY));
        saved.rewind().map_err(rebattle_log::Error::Write)?;
        log.append_block(BufReader::new(saved))?;
        log.append_block(&std::mem::take(&mut self.unsaved)[..])?;
        for records in self.incoming.try_iter() {
            log.append_block(&records[..])?;
        }
        Ok(())
    }

    /// Saves its records ahead of their place in the log, if they have waited for long. Most blocks never need that.
    pub fn save_if_due(&mut self, log: &mut Writer<Output>) -> Result<()> {
        for records in self.incoming.try_iter() {
            self.unsaved.extend_from_slice(&records);
        }
        if self.unsaved.is_empty() || !self.save_timer.is_due() {
            return Ok(());
        }
        let records = std::mem::take(&mut self.unsaved);
        log.save_block_early(&records[..])?;
        self.saved.write_all(&records).map_err(rebattle_log::Error::Write)?;
        self.save_timer.reset();
        Ok(())
    }
}
