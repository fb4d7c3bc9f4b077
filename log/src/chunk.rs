//! Reading one chunk: a run of ticks that can be verified, sought, clipped or recovered alone.

use std::ops::Range;

use rebattle_engine::State;

use crate::format::{
    DIGEST_BYTES, DecodeError, Details, EventList, FormatError, GameLabel, Head, Inputs, LoggedEvent, LoggedNote,
    Outline, RecordKind, Section, TickDetails, decompress, limits, read_notes,
};
use crate::{Error, Log, Result};

/// This is an intact chunk of a log. Its sections are decompressed when they are asked for.
#[derive(Clone)]
pub struct Chunk<'a> {
    log: &'a Log,
    pub(crate) head: Head,
    pub(crate) payload: Vec<u8>,
    outline: Outline,
}

/// This is a run of ticks that all have the same length.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepRun {
    /// These are the ticks.
    pub ticks: Range<u32>,
    /// Each of them is this many microseconds long.
    pub micros: u32,
}

impl<'a> Chunk<'a> {
    /// Makes a chunk of a record whose checksums are good.
    pub(crate) fn new(log: &'a Log, head: Head, payload: Vec<u8>) -> Result<Chunk<'a>> {
        let outline = Outline::read(&payload, &head, &log.header).map_err(|cause| invalid_chunk(log, &head, cause))?;
        Ok(Chunk {
            log,
            head,
            payload,
            outline,
        })
    }

    /// Returns the log that it is in.
    pub fn log(&self) -> &'a Log {
        self.log
    }

    /// Whether it is the first chunk that was recorded of its game.
    pub fn opens(&self) -> bool {
        self.head.opens
    }

    /// Whether it is the last chunk that was recorded of its game.
    pub fn closes(&self) -> bool {
        self.head.closes
    }

    /// Returns its game's number, counted from 1.
    pub fn game(&self) -> u32 {
        self.head.game
    }

    /// Returns its game's arena and start layout.
    pub fn label(&self) -> &GameLabel {
        &self.outline.summary.label
    }

    /// Returns the ticks that have an outcome.
    pub fn ticks(&self) -> Range<u32> {
        let digests = self.outline.range(Section::Digests).len() / DIGEST_BYTES;
        self.head.first_tick..self.head.first_tick + digests as u32
    }

    /// Returns the ticks that have an input: those that have an outcome, and the fatal tick if there is one.
    fn input_ticks(&self) -> Range<u32> {
        self.head.first_tick..self.head.end().tick
    }

    /// Returns the tick that has an input but no outcome, because the engine panicked in it.
    pub fn fatal_tick(&self) -> Option<u32> {
        let tick = self.ticks().end;
        if self.input_ticks().contains(&tick) {
            Some(tick)
        } else {
            None
        }
    }

    /// Returns the size of its payload in bytes, as stored.
    pub fn size(&self) -> usize {
        self.payload.len()
    }

    /// Whether `next` carries on where this ends.
    pub fn leads_to(&self, next: &Chunk) -> bool {
        self.game() == next.game() && self.ticks().end == next.ticks().start
    }

    pub(crate) fn is_replaced_by(&self, next: &Head) -> bool {
        self.head.kind == RecordKind::Provisional && self.head.start() == next.start()
    }

    /// Returns the length in microseconds of each tick that has an input.
    pub fn tick_lengths(&self) -> Vec<u32> {
        let mut lengths = Vec::with_capacity(self.head.ticks.into());
        for run in self.step_runs() {
            lengths.extend(std::iter::repeat_n(run.micros, run.ticks.len()));
        }
        lengths
    }

    /// Gives the ticks that have an input, in runs of the same length.
    pub fn step_runs(&self) -> impl Iterator<Item = StepRun> {
        let mut next_tick = self.head.first_tick;
        self.outline.summary.tick_lengths.iter().map(move |length| {
            let first_tick = next_tick;
            next_tick += length.count;
            StepRun {
                ticks: first_tick..next_tick,
                micros: length.dt_us,
            }
        })
    }

    /// Returns the game time in microseconds at the keyframe.
    pub fn start_us(&self) -> u64 {
        self.outline.summary.start_us
    }

    /// Returns the game time in microseconds at the end of one of its ticks.
    pub fn time_us(&self, tick: u32) -> u64 {
        let mut ticks_left = tick + 1 - self.head.first_tick;
        let mut time_us = self.start_us();
        for length in &self.outline.summary.tick_lengths {
            let ticks = ticks_left.min(length.count);
            ticks_left -= ticks;
            time_us += u64::from(ticks) * u64::from(length.dt_us);
        }
        time_us
    }

    /// Returns the low 16 bits of a tick's digest.
    #[inline]
    pub fn digest(&self, tick: u32) -> u16 {
        let index = (tick - self.head.first_tick) as usize;
        let offset = self.outline.range(Section::Digests).start + DIGEST_BYTES * index;
        u16::from_le_bytes([self.payload[offset], self.payload[offset + 1]])
    }

    /// Returns the fold of every tick's whole digest.
    pub fn fold(&self) -> u64 {
        self.outline.summary.fold
    }

    /// Reads the state before its first tick.
    pub fn keyframe(&self) -> Result<State> {
        self.read_state(Section::Keyframe, self.head.first_tick)
    }

    /// Reads the state after its last tick, if the recording of its game ends there.
    pub fn last_state(&self) -> Result<Option<State>> {
        if !self.closes() {
            return Ok(None);
        }
        let state = self.read_state(Section::LastState, self.ticks().end)?;
        Ok(Some(state))
    }

    /// Reads the commands of every tick.
    pub fn inputs(&self) -> Result<Inputs> {
        let section = self.decompressed(Section::Input)?;
        Inputs::read(&section, self.robots(), self.input_ticks()).map_err(|cause| self.invalid(cause))
    }

    /// Reads the events, in order.
    pub fn events(&self) -> Result<Vec<LoggedEvent>> {
        Ok(self.event_list()?.events)
    }

    /// Reads the events, with the energies that they start from.
    pub fn event_list(&self) -> Result<EventList> {
        let section = self.decompressed(Section::Events)?;
        EventList::read(&section, self.robots(), self.ticks()).map_err(|cause| self.invalid(cause))
    }

    /// Reads the notes, in order.
    pub fn notes(&self) -> Result<Vec<LoggedNote>> {
        let section = self.decompressed(Section::Notes)?;
        read_notes(&section, self.robots(), self.input_ticks()).map_err(|cause| self.invalid(cause))
    }

    /// Begins to read its states and messages, if the log is of full detail.
    pub(crate) fn details(&self) -> Result<Option<Details>> {
        if !self.log.header.full_detail {
            return Ok(None);
        }
        let section = self.decompressed(Section::Details)?;
        Ok(Some(Details::new(section, self.ticks().len())))
    }

    /// Reads the next tick of what [`Chunk::details`] returned.
    pub(crate) fn next_detail<'d>(&self, details: &'d mut Details) -> Result<TickDetails<'d>> {
        details
            .next_tick(&self.log.field_map)
            .map_err(|cause| self.invalid(cause))
    }

    /// Reads a section that should hold the state just before `next_tick`.
    fn read_state(&self, section: Section, next_tick: u32) -> Result<State> {
        let bytes = self.decompressed(section)?;
        let field_map = &self.log.field_map;
        let state = field_map.read_state(&bytes).map_err(|cause| self.invalid(cause))?;
        if state.game.next_tick() != next_tick {
            let cause = DecodeError::StateOfOtherTick { tick: state.game.tick };
            return Err(self.invalid(cause.into()));
        }
        Ok(state)
    }

    fn decompressed(&self, section: Section) -> Result<Vec<u8>> {
        let frame = &self.payload[self.outline.range(section)];
        decompress(frame, limits::RECORD_BYTES).map_err(|cause| self.invalid(cause))
    }

    fn robots(&self) -> usize {
        self.log.header.robots.len()
    }

    fn invalid(&self, cause: Box<DecodeError>) -> Error {
        invalid_chunk(self.log, &self.head, cause)
    }
}

/// Returns an error that names the log and the chunk in which something makes no sense.
#[cold]
fn invalid_chunk(log: &Log, head: &Head, cause: Box<DecodeError>) -> Error {
    let start = head.start();
    Error::unreadable(log.path(), FormatError::InvalidChunk { start, cause })
}
