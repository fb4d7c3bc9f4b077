//! Stepping through the ticks of one chunk.

use rebattle_engine::{Game, State, StateError};

use super::frame::{Frame, RecordedTick};
use crate::format::{Details, TickDetails};
use crate::{Chunk, Error, EventList, GameTick, Inputs, LoggedNote, Result};

/// This says where a replay's states and messages come from, and what happens if the engine departs from the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StateSource {
    /// The engine simulates every tick. A [`Replay`](super::Replay) fails where it departs.
    Engine,
    /// A full-detail log's own states are read. A compact log is treated as by `Engine`.
    Truth,
    /// This is like `Truth`, but an engine that departs carries on, until the next keyframe sets it right.
    Approximate,
    /// The engine simulates every tick, and a full-detail log's own states are read too, so that the caller can compare
    /// them. A departure is no error.
    Both,
    /// The engine simulates each game straight through, and takes no notice of later keyframes. A departure is no error.
    FreeRunning,
}

impl StateSource {
    fn reads_details(self) -> bool {
        matches!(self, StateSource::Truth | StateSource::Approximate | StateSource::Both)
    }

    pub(super) fn forbids_departure(self) -> bool {
        matches!(self, StateSource::Engine | StateSource::Truth)
    }
}

/// A full-detail chunk is read with this.
struct DetailReader {
    details: Details,
    last: RecordedTick,
}

/// This is a cursor in one chunk. A chunk needs nothing but its log's header, so several can be replayed in parallel.
pub struct ChunkReplay<'a> {
    chunk: Chunk<'a>,
    inputs: Inputs,
    events: EventList,
    notes: Vec<LoggedNote>,
    tick_lengths: Vec<u32>,
    /// These ticks have yet to be played.
    remaining: std::ops::Range<u32>,
    /// This is the index in `events` of the first that has not been shown.
    next_event: usize,
    time_us: u64,
    engine: Game,
    /// If this is false, the engine stays at the keyframe.
    is_simulated: bool,
    reader: Option<DetailReader>,
}

impl<'a> ChunkReplay<'a> {
    /// Begins at a chunk's keyframe, which the caller has read.
    pub fn new(chunk: Chunk<'a>, keyframe: State, source: StateSource) -> Result<ChunkReplay<'a>> {
        let world = chunk.log().world(chunk.label().arena)?;
        let engine = Game::new(world, keyframe).map_err(|cause| unplayable(&chunk, cause))?;
        ChunkReplay::with_engine(chunk, engine, source)
    }

    /// Begins with an engine that stands just before the chunk's first tick.
    pub(super) fn with_engine(chunk: Chunk<'a>, engine: Game, source: StateSource) -> Result<ChunkReplay<'a>> {
        let details = if source.reads_details() { chunk.details()? } else { None };
        let reader = details.map(|details| DetailReader {
            details,
            last: RecordedTick {
                state: engine.state().clone(),
                texts: Vec::new(),
            },
        });
        Ok(ChunkReplay {
            inputs: chunk.inputs()?,
            events: chunk.event_list()?,
            notes: chunk.notes()?,
            tick_lengths: chunk.tick_lengths(),
            remaining: chunk.ticks(),
            next_event: 0,
            time_us: chunk.start_us(),
            engine,
            is_simulated: reader.is_none() || source == StateSource::Both,
            reader,
            chunk,
        })
    }

    /// Leaves simulated frames without their messages, which is faster.
    pub fn without_messages(self) -> ChunkReplay<'a> {
        ChunkReplay {
            engine: self.engine.without_messages(),
            ..self
        }
    }

    /// Returns the chunk.
    pub fn chunk(&self) -> &Chunk<'a> {
        &self.chunk
    }

    /// Returns all the chunk's events.
    pub fn events(&self) -> &EventList {
        &self.events
    }

    /// Returns the engine, as it stands after the last tick that was simulated.
    pub fn engine(&self) -> &Game {
        &self.engine
    }

    /// Returns the log's own state after the last tick, if the log's states are being read.
    pub fn recorded_state(&self) -> Option<&State> {
        self.reader.as_ref().map(|reader| &reader.last.state)
    }

    /// Plays the next tick, unless the chunk is over.
    #[inline]
    pub fn next_frame(&mut self) -> Result<Option<Frame<'_>>> {
        let Some(tick) = self.remaining.next() else {
            return Ok(None);
        };
        let dt_us = self.length_of(tick);
        self.time_us += u64::from(dt_us);
        let digest = if self.is_simulated {
            self.simulate(tick, dt_us)?
        } else {
            0
        };
        if let Some(reader) = &mut self.reader {
            let TickDetails { state, texts } = self.chunk.next_detail(&mut reader.details)?;
            reader.last = RecordedTick {
                state,
                texts: texts.into_iter().map(str::to_owned).collect(),
            };
        }
        let later_events = &self.events.events[self.next_event..];
        let event_count = later_events.iter().take_while(|event| event.tick == tick).count();
        self.next_event += event_count;
        Ok(Some(Frame {
            chunk: &self.chunk,
            tick,
            dt_us,
            time_us: self.time_us,
            state: self.state(),
            opening: None,
            engine: self.is_simulated.then_some(&self.engine),
            digest,
            recorded: self.reader.as_ref().map(|reader| &reader.last),
            events: &later_events[..event_count],
            chunk_notes: &self.notes,
            inputs: &self.inputs,
        }))
    }

    /// Plays the tick in which the recording engine panicked, if the chunk ends in one and all other ticks have been
    /// simulated. This engine may panic in the same way.
    pub fn play_fatal_tick(&mut self) -> Result<()> {
        if let Some(tick) = self.chunk.fatal_tick()
            && self.is_simulated
            && self.remaining.is_empty()
        {
            self.simulate(tick, self.length_of(tick))?;
        }
        Ok(())
    }

    #[inline]
    fn simulate(&mut self, tick: u32, dt_us: u32) -> Result<u64> {
        self.engine
            .state()
            .check_limits()
            .map_err(|cause| unplayable(&self.chunk, cause))?;
        Ok(self.engine.step_with_acts(dt_us, self.inputs.at(tick)))
    }

    #[inline]
    pub(super) fn length_of(&self, tick: u32) -> u32 {
        self.tick_lengths[(tick - self.chunk.ticks().start) as usize]
    }

    #[inline]
    pub(super) fn state(&self) -> &State {
        self.recorded_state().unwrap_or(self.engine.state())
    }

    /// Returns the tick that is played next, unless the chunk is over.
    pub(super) fn next_tick(&self) -> Option<GameTick> {
        let tick = self.remaining.clone().next()?;
        Some(GameTick {
            game: self.chunk.game(),
            tick,
        })
    }

    /// Returns the game time before the next tick.
    pub(super) fn time_us(&self) -> u64 {
        self.time_us
    }

    pub(super) fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub(super) fn into_engine(self) -> Game {
        self.engine
    }
}

#[cold]
fn unplayable(chunk: &Chunk, cause: StateError) -> Error {
    Error::Unplayable {
        path: chunk.log().path().to_owned(),
        cause,
    }
}
