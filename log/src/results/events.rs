//! Going through the events of a log.

use std::collections::VecDeque;

use crate::{Chunk, Chunks, Damage, Log, LoggedEvent, Result, Selection};

/// This is an event with its game and its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimedEvent {
    /// It happened in this game.
    pub game: u32,
    /// This is the game time at the end of its tick, in microseconds.
    pub time_us: u64,
    /// This is the event, with its tick.
    pub event: LoggedEvent,
}

/// This iterates over the events of a selection.
pub struct Events<'a> {
    log: &'a Log,
    selection: Selection,
    chunks: Chunks<'a>,
    /// These are the events of the last chunk that have yet to be given.
    waiting: VecDeque<TimedEvent>,
    has_found_a_tick: bool,
}

impl<'a> Events<'a> {
    /// Begins before the selection's first tick.
    pub fn new(log: &'a Log, selection: Selection) -> Events<'a> {
        Events {
            log,
            selection,
            chunks: selection.chunks(log),
            waiting: VecDeque::new(),
            has_found_a_tick: false,
        }
    }

    /// Returns what was found missing, or an error that says why the selection had no tick at all.
    pub fn finish(self) -> Result<Damage> {
        let damage = self.chunks.damage();
        if !self.has_found_a_tick {
            return Err(self.selection.nothing_in(self.log, damage));
        }
        Ok(damage.clone())
    }

    fn read_chunk(&mut self, chunk: &Chunk) -> Result<()> {
        let ticks = self.selection.span.ticks_in(chunk);
        if ticks.is_empty() {
            return Ok(());
        }
        self.has_found_a_tick = true;
        // The events need no keyframe, but reading it refuses a chunk whose head names the wrong ticks.
        chunk.keyframe()?;
        for event in chunk.events()? {
            if ticks.contains(&event.tick) {
                self.waiting.push_back(TimedEvent {
                    game: chunk.game(),
                    time_us: chunk.time_us(event.tick),
                    event,
                });
            }
        }
        Ok(())
    }
}

impl Iterator for Events<'_> {
    type Item = Result<TimedEvent>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.waiting.is_empty() {
            let read = self.chunks.next()?.and_then(|chunk| self.read_chunk(&chunk));
            if let Err(error) = read {
                return Some(Err(error));
            }
        }
        self.waiting.pop_front().map(Ok)
    }
}
