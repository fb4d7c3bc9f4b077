//! Gathering ticks into the payload of a chunk.

use rebattle_engine::{Event, Input, Message, State, fold};
use rebattle_robots::Note;

use super::bytes::{encode, put_bytes};
use super::compression::compress;
use super::error::EncodeError;
use super::events::EventsBuilder;
use super::input::{ColumnBuilder, input_section};
use super::limits;
use super::notes::put_note;
use super::record::Head;
use super::sections::{ChunkSummary, GameLabel, RepeatedLength};
use super::states::{DetailsBuilder, put_state};
use crate::GameTick;

/// A chunk ends early once it holds this many bytes before compression.
const FULL_BYTES: usize = 2 << 20;
/// A chunk ends early once it holds this many commands.
const FULL_COMMANDS: usize = 1 << 19;
/// A payload's buffer starts with room for this many bytes.
const PAYLOAD_CAPACITY: usize = 8192;

/// This is a chunk as it is being recorded.
#[derive(Default)]
pub(crate) struct ChunkBuilder {
    pub head: Head,
    summary: ChunkSummary,
    digests: Vec<u8>,
    keyframe: Vec<u8>,
    /// There is a column of input for each robot.
    columns: Vec<ColumnBuilder>,
    events: EventsBuilder,
    notes: Vec<u8>,
    details: DetailsBuilder,
    last_state: Vec<u8>,
    /// The columns hold about this many bytes in all.
    input_bytes: usize,
    /// The columns hold this many commands in all, repeats included.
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
        self.summary = ChunkSummary {
            label,
            start_us: keyframe.game.time_us,
            tick_lengths: Vec::new(),
            fold: 0,
        };
        self.digests.clear();
        self.keyframe.clear();
        put_state(keyframe, &mut self.keyframe);
        self.columns.resize_with(keyframe.robots.len(), ColumnBuilder::default);
        for column in &mut self.columns {
            column.clear();
        }
        self.events.restart(keyframe);
        self.notes.clear();
        self.details.clear();
        self.last_state.clear();
        self.input_bytes = 0;
        self.commands = 0;
    }

    /// Whether the next tick should go into a new chunk.
    #[inline]
    pub fn is_full(&self) -> bool {
        let bytes = self.input_bytes + self.events.size() + self.notes.len() + self.details.section().len();
        u32::from(self.head.ticks) == limits::CHUNK_TICKS || bytes >= FULL_BYTES || self.commands >= FULL_COMMANDS
    }

    /// Adds a tick with its input. That comes before the outcome, so that a tick that panics is on record.
    #[inline]
    pub fn push_input<'a>(&mut self, dt_us: u32, batches: impl Fn(usize) -> &'a [Input]) {
        match self.summary.tick_lengths.last_mut() {
            Some(last) if last.dt_us == dt_us => last.count += 1,
            _ => self.summary.tick_lengths.push(RepeatedLength { count: 1, dt_us }),
        }
        for (robot, column) in self.columns.iter_mut().enumerate() {
            let batch = batches(robot);
            if !batch.is_empty() {
                self.input_bytes += column.push(self.head.ticks.into(), batch);
                self.commands += batch.len();
            }
        }
        self.head.ticks += 1;
    }

    /// Adds what came of the last tick.
    #[inline]
    pub fn push_outcome(&mut self, digest: u64, events: &[Event]) {
        self.digests.extend((digest as u16).to_le_bytes());
        self.summary.fold = fold(self.summary.fold, digest);
        for event in events {
            self.events.push(self.last_tick_index(), event);
        }
    }

    /// Adds the state after the last tick and what each robot was sent, as a full-detail log holds them.
    pub fn push_details<'a>(&mut self, state: &State, messages: impl Fn(usize) -> &'a [Message]) {
        self.details.push(state, messages);
    }

    /// Adds the state in which the recording of the game ends, which no later keyframe will show.
    pub fn push_last_state(&mut self, state: &State) {
        put_state(state, &mut self.last_state);
        self.head.closes = true;
    }

    /// Adds a note to the last tick.
    pub fn push_note(&mut self, note: &Note) {
        put_note(self.last_tick_index(), note, &mut self.notes);
    }

    /// Returns the last tick, counted from the chunk's first.
    #[inline]
    fn last_tick_index(&self) -> usize {
        usize::from(self.head.ticks) - 1
    }

    /// Returns the payload of the chunk so far, unless it is past a limit.
    pub fn payload(&self) -> Result<Vec<u8>, EncodeError> {
        let input = input_section(&self.columns);
        let events = self.events.section();
        // These follow the digests, in the order of `Section`.
        let to_compress: [&[u8]; 6] = [
            &self.keyframe,
            &input,
            &events,
            &self.notes,
            self.details.section(),
            &self.last_state,
        ];

        let mut payload = Vec::with_capacity(PAYLOAD_CAPACITY);
        encode(&self.summary, &mut payload);
        put_bytes(&self.digests, &mut payload);
        for section in to_compress {
            put_bytes(&compress(section), &mut payload);
        }

        let has_large_section = to_compress.iter().any(|section| section.len() > limits::RECORD_BYTES);
        if has_large_section || payload.len() > limits::RECORD_BYTES || self.commands > limits::CHUNK_ITEMS {
            // A chunk is full long before it reaches a limit, so the last tick is to blame.
            let at = GameTick {
                game: self.head.game,
                tick: self.head.end().tick - 1,
            };
            return Err(EncodeError::TickTooLarge { at });
        }
        Ok(payload)
    }
}
