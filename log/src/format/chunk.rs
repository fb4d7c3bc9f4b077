//! A run of ticks that can be verified, sought, clipped or recovered alone.

use std::ops::Range;

use rebattle_engine::fields::Snapshot;
use rebattle_engine::{Event, Input, Message, RobotId, State, fold};
use rebattle_robots::protocol::write_message;
use rebattle_robots::{Note, NoteKind};
use serde::{Deserialize, Serialize};

use super::bytes::{Cursor, Decoded, compress, decode, decompress, encode, put_bytes, put_whole};
use super::events::{EventsBuilder, read_events};
use super::input::ColumnBuilder;
use super::states::put_snapshot;
use super::{Details, EventList, Head, Inputs, LoggedEvent, RecordKind, limits};
use crate::{Error, Log, Result};

/// A chunk ends early once it holds this many bytes before compression, or this many commands.
const FULL_BYTES: usize = 2 << 20;
const FULL_COMMANDS: usize = 1 << 19;

/// Which game a chunk is of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameLabel {
    /// Its arena's place in the header.
    pub arena: u32,
    /// The place of the start layout that it drew, if it drew one.
    pub layout: Option<u32>,
}

/// This is a note with the tick that it was made on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoggedNote {
    /// The note was made after this tick, and before the next.
    pub tick: u32,
    /// This is the note itself.
    pub note: Note,
}

/// The part of a chunk that is not compressed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Summary {
    label: GameLabel,
    /// Game time at the keyframe.
    start_us: u64,
    /// The ticks' lengths, as runs of a count and a length in microseconds.
    steps: Vec<(u32, u32)>,
    /// The fold of every tick's whole digest.
    fold: u64,
}

#[derive(Clone, Copy)]
enum Section {
    Digests,
    Keyframe,
    Input,
    Events,
    Notes,
    Details,
    LastState,
}

/// A chunk as it is being recorded.
#[derive(Default)]
pub(crate) struct ChunkBuilder {
    pub head: Head,
    summary: Summary,
    digests: Vec<u8>,
    keyframe: Vec<u8>,
    columns: Vec<ColumnBuilder>,
    events: EventsBuilder,
    notes: Vec<u8>,
    details: Vec<u8>,
    last_state: Vec<u8>,
    last_snapshot: Snapshot,
    input_bytes: usize,
    commands: usize,
}

impl ChunkBuilder {
    /// Begins a chunk at `keyframe`, keeping the buffers of the last.
    pub fn restart(&mut self, head: Head, label: GameLabel, keyframe: &State) {
        self.head = Head {
            first_tick: keyframe.game.next_tick(),
            ticks: 0,
            ..head
        };
        self.summary = Summary {
            label,
            start_us: keyframe.game.time_us,
            steps: Vec::new(),
            fold: 0,
        };
        for section in [
            &mut self.digests,
            &mut self.keyframe,
            &mut self.notes,
            &mut self.details,
            &mut self.last_state,
        ] {
            section.clear();
        }
        put_snapshot(&keyframe.snapshot(), &Snapshot::default(), &mut self.keyframe);
        self.columns.resize_with(keyframe.robots.len(), ColumnBuilder::default);
        self.columns.iter_mut().for_each(ColumnBuilder::clear);
        self.events.restart(keyframe);
        (self.last_snapshot, self.input_bytes, self.commands) = Default::default();
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        u32::from(self.head.ticks) == limits::CHUNK_TICKS
            || self.input_bytes + self.events.len() + self.notes.len() + self.details.len() >= FULL_BYTES
            || self.commands >= FULL_COMMANDS
    }

    /// Adds a tick's input. It comes before the outcome, so that a tick that panics is on record.
    #[inline]
    pub fn push_input<'a>(&mut self, dt_us: u32, batch: impl Fn(usize) -> &'a [Input]) {
        match self.summary.steps.last_mut() {
            Some((count, length)) if *length == dt_us => *count += 1,
            _ => self.summary.steps.push((1, dt_us)),
        }
        for (robot, column) in self.columns.iter_mut().enumerate() {
            if let commands @ [_, ..] = batch(robot) {
                self.input_bytes += column.push(self.head.ticks.into(), commands);
                self.commands += commands.len();
            }
        }
        self.head.ticks += 1;
    }

    #[inline]
    pub fn push_outcome(&mut self, digest: u64, events: &[Event]) {
        self.digests.extend((digest as u16).to_le_bytes());
        self.summary.fold = fold(self.summary.fold, digest);
        events
            .iter()
            .for_each(|event| self.events.push(usize::from(self.head.ticks) - 1, event));
    }

    pub fn push_details<'a>(&mut self, state: &State, messages: impl Fn(usize) -> &'a [Message]) {
        let (snapshot, mut text) = (state.snapshot(), Vec::new());
        put_snapshot(&snapshot, &self.last_snapshot, &mut self.details);
        self.last_snapshot = snapshot;
        for robot in 0..state.robots.len() {
            text.clear();
            messages(robot)
                .iter()
                .for_each(|message| write_message(message, &mut text));
            put_bytes(&text, &mut self.details);
        }
    }

    /// Adds the state in which the recording of the game ends, which no later keyframe will show.
    pub fn push_last_state(&mut self, state: &State) {
        put_snapshot(&state.snapshot(), &Snapshot::default(), &mut self.last_state);
        self.head.closes = true;
    }

    /// Adds a note to the last tick.
    pub fn push_note(&mut self, note: &Note) {
        for number in [
            u64::from(self.head.ticks) - 1,
            note.robot.index() as u64,
            note.kind as u64,
        ] {
            put_whole(number, &mut self.notes);
        }
        put_bytes(note.text.as_bytes(), &mut self.notes);
    }

    /// The payload of the chunk so far, unless it is past a limit.
    pub fn payload(&self) -> Decoded<Vec<u8>> {
        let (mut payload, mut input, mut events) = (Vec::with_capacity(8192), Vec::new(), Vec::new());
        ColumnBuilder::write_all(&self.columns, &mut input);
        self.events.write(&mut events);
        encode(&self.summary, &mut payload);
        put_bytes(&self.digests, &mut payload);
        let sections = [
            &self.keyframe,
            &input,
            &events,
            &self.notes,
            &self.details,
            &self.last_state,
        ];
        sections
            .iter()
            .for_each(|section| put_bytes(&compress(section), &mut payload));
        if self.commands > limits::CHUNK_ITEMS
            || sections
                .iter()
                .chain([&&payload])
                .any(|it| it.len() > limits::RECORD_BYTES)
        {
            let (commands, bytes) = (limits::CHUNK_ITEMS, limits::RECORD_BYTES);
            return Err(format!(
                "tick {} is past the limit of {commands} commands or {bytes} bytes",
                self.head.end_tick() - 1
            ));
        }
        Ok(payload)
    }
}

/// An intact chunk of a log. Its sections are decompressed when they are asked for.
#[derive(Clone)]
pub struct Chunk<'a> {
    log: &'a Log,
    pub(crate) head: Head,
    pub(crate) payload: Vec<u8>,
    summary: Summary,
    sections: [Range<usize>; 7],
}

impl<'a> Chunk<'a> {
    pub(crate) fn new(log: &'a Log, head: Head, payload: Vec<u8>) -> Result<Chunk<'a>> {
        let mut chunk = Chunk {
            log,
            head,
            payload,
            summary: Summary::default(),
            sections: Default::default(),
        };
        let outline = chunk.outline();
        (chunk.summary, chunk.sections) = chunk.sound(outline)?;
        Ok(chunk)
    }

    fn outline(&self) -> Decoded<(Summary, [Range<usize>; 7])> {
        let (summary, rest): (Summary, _) = decode(&self.payload)?;
        let (mut cursor, mut sections) = (Cursor(rest), <[Range<usize>; 7]>::default());
        for section in &mut sections {
            let length = cursor.bytes()?.len();
            let end = self.payload.len() - cursor.0.len();
            *section = end - length..end;
        }
        cursor.expect_end()?;
        let has = |section: Section| !sections[section as usize].is_empty();
        let (ticks, digests) = (usize::from(self.head.ticks), sections[Section::Digests as usize].len());
        let longest = u64::from(rebattle_engine::limits::TICK_MICROS);
        if summary.label.arena as usize >= self.log.header.arenas.len() {
            Err(format!("arena {} does not exist", u64::from(summary.label.arena) + 1))
        } else if ticks == 0 || summary.steps.iter().map(|(count, _)| *count as usize).sum::<usize>() != ticks {
            Err("its ticks and their lengths don't match".into())
        } else if summary.steps.iter().any(|(_, dt)| u64::from(*dt) > longest)
            || summary.start_us > u64::from(self.head.first_tick) * longest
        {
            Err("a tick's length is past the limit of a second".into())
        } else if digests != 2 * ticks && digests + 2 != 2 * ticks {
            Err("its ticks and their digests don't match".into())
        } else if has(Section::LastState) != self.head.closes {
            Err("only a game's last chunk has a last state, and that one must".into())
        } else if has(Section::Details) && !self.log.header.full_detail {
            Err("it has details, though the log is compact".into())
        } else {
            Ok((summary, sections))
        }
    }

    /// Names the chunk in which something makes no sense.
    fn sound<T>(&self, decoded: Decoded<T>) -> Result<T> {
        decoded.map_err(|problem| {
            let Head { game, first_tick, .. } = self.head;
            Error::file(
                self.log.path(),
                format!("the chunk at game {game}, tick {first_tick} is intact but invalid: {problem}"),
            )
        })
    }

    fn open(&self, section: Section) -> Decoded<Vec<u8>> {
        decompress(
            &self.payload[self.sections[section as usize].clone()],
            limits::RECORD_BYTES,
        )
    }

    /// The log that it is in.
    pub fn log(&self) -> &'a Log {
        self.log
    }

    /// Whether it is the first that was recorded of its game.
    pub fn opens(&self) -> bool {
        self.head.opens
    }

    /// Whether it is the last.
    pub fn closes(&self) -> bool {
        self.head.closes
    }

    /// Its game's number, from 1.
    pub fn game(&self) -> u32 {
        self.head.game
    }

    /// Its game's arena and start layout.
    pub fn label(&self) -> &GameLabel {
        &self.summary.label
    }

    /// The ticks that have an outcome.
    pub fn ticks(&self) -> Range<u32> {
        self.head.first_tick..self.head.first_tick + self.sections[Section::Digests as usize].len() as u32 / 2
    }

    /// The tick that has an input but no outcome, because the engine panicked in it.
    pub fn fatal_tick(&self) -> Option<u32> {
        Some(self.ticks().end).filter(|tick| *tick < self.head.end_tick())
    }

    /// Its size as stored.
    pub fn size(&self) -> usize {
        self.payload.len()
    }

    /// Whether `next` carries on where this ends.
    pub fn leads_to(&self, next: &Chunk) -> bool {
        (self.game(), self.ticks().end) == (next.game(), next.ticks().start)
    }

    pub(crate) fn is_replaced_by(&self, next: &Head) -> bool {
        self.head.kind == RecordKind::Provisional && (self.game(), self.head.first_tick) == (next.game, next.first_tick)
    }

    /// Returns the length in microseconds of each tick that has an input.
    pub fn tick_lengths(&self) -> Vec<u32> {
        let mut lengths = Vec::with_capacity(self.head.ticks.into());
        for &(count, dt_us) in &self.summary.steps {
            lengths.extend(std::iter::repeat_n(dt_us, count as usize));
        }
        lengths
    }

    /// Gives the lengths of its ticks in microseconds, as runs of ticks that have the same.
    pub fn step_runs(&self) -> impl Iterator<Item = (Range<u32>, u32)> {
        let mut next = self.head.first_tick;
        self.summary.steps.iter().map(move |&(count, dt_us)| {
            next += count;
            (next - count..next, dt_us)
        })
    }

    /// Game time in microseconds at the keyframe.
    pub fn start_us(&self) -> u64 {
        self.summary.start_us
    }

    /// Game time in microseconds at the end of one of its ticks.
    pub fn time_us(&self, tick: u32) -> u64 {
        let (mut left, mut time) = (u64::from(tick + 1 - self.head.first_tick), self.summary.start_us);
        for &(count, dt_us) in &self.summary.steps {
            let taken = left.min(count.into());
            (left, time) = (left - taken, time + taken * u64::from(dt_us));
        }
        time
    }

    /// The low 16 bits of a tick's digest.
    #[inline]
    pub fn digest(&self, tick: u32) -> u16 {
        let at = self.sections[Section::Digests as usize].start + 2 * (tick - self.head.first_tick) as usize;
        u16::from_le_bytes([self.payload[at], self.payload[at + 1]])
    }

    /// The fold of every tick's whole digest.
    pub fn fold(&self) -> u64 {
        self.summary.fold
    }

    fn state(&self, section: Section, next_tick: u32) -> Result<State> {
        let state = self.open(section).and_then(|bytes| {
            let mut cursor = Cursor(&bytes);
            let state = self.log.columns.read(&mut cursor, &mut Snapshot::default())?;
            cursor.expect_end()?;
            Ok(state)
        });
        self.sound(state.and_then(|state| match state.game.next_tick() == next_tick {
            true => Ok(state),
            false => Err(format!("it holds a keyframe of tick {}", state.game.tick)),
        }))
    }

    /// The state before its first tick.
    pub fn keyframe(&self) -> Result<State> {
        self.state(Section::Keyframe, self.head.first_tick)
    }

    /// The state after its last tick, if the recording of its game ends there.
    pub fn last_state(&self) -> Result<Option<State>> {
        self.closes()
            .then(|| self.state(Section::LastState, self.ticks().end))
            .transpose()
    }

    /// The commands of every tick.
    pub fn inputs(&self) -> Result<Inputs> {
        let (robots, ticks) = (self.log.header.robots.len(), self.head.first_tick..self.head.end_tick());
        self.sound(
            self.open(Section::Input)
                .and_then(|bytes| Inputs::read(&bytes, robots, ticks)),
        )
    }

    /// The events, in order.
    pub fn events(&self) -> Result<Vec<LoggedEvent>> {
        Ok(self.event_list()?.events)
    }

    /// Returns the events, with the energies that they start from.
    pub fn event_list(&self) -> Result<EventList> {
        self.sound(
            self.open(Section::Events)
                .and_then(|bytes| read_events(&bytes, self.log.header.robots.len(), self.ticks())),
        )
    }

    /// The notes, each with its tick, in order.
    pub fn notes(&self) -> Result<Vec<LoggedNote>> {
        const KINDS: [NoteKind; 5] = [
            NoteKind::StandardError,
            NoteKind::Fallback,
            NoteKind::CpuUse,
            NoteKind::Limit,
            NoteKind::Farewell,
        ];
        self.sound(self.open(Section::Notes).and_then(|bytes| {
            let (mut cursor, mut notes) = (Cursor(&bytes), Vec::new());
            while !cursor.0.is_empty() {
                if notes.len() == limits::CHUNK_ITEMS {
                    return Err(format!("notes past the limit of {}", limits::CHUNK_ITEMS));
                }
                let tick =
                    self.head.first_tick + cursor.at_most(usize::from(self.head.ticks) - 1, "a note on tick")? as u32;
                if notes.last().is_some_and(|earlier: &LoggedNote| earlier.tick > tick) {
                    return Err("its notes are out of order".into());
                }
                let robot = cursor.at_most(self.log.header.robots.len() - 1, "a note on robot")?;
                let kind = KINDS[cursor.at_most(KINDS.len() - 1, "a note of kind")?];
                notes.push(LoggedNote {
                    tick,
                    note: Note {
                        robot: RobotId::at(robot),
                        kind,
                        text: cursor.text()?.into(),
                    },
                });
            }
            Ok(notes)
        }))
    }

    /// The start of its states and messages, if the log is of full detail.
    pub(crate) fn details(&self) -> Result<Option<Details>> {
        if !self.log.header.full_detail {
            return Ok(None);
        }
        let bytes = self.sound(self.open(Section::Details))?;
        Ok(Some(Details {
            bytes,
            used: 0,
            words: Snapshot::default(),
            ticks_left: self.ticks().len(),
        }))
    }

    /// The next tick's state and, for each robot, the text that it was sent.
    pub(crate) fn next_detail<'d>(&self, details: &'d mut Details) -> Result<(State, Vec<&'d str>)> {
        self.sound(details.next(&self.log.columns))
    }
}
