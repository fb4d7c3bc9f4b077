//! One tick of a log, as the cursor shows it.

use rebattle_engine::{Game, Input, RobotId, State};
use rebattle_robots::Note;
use rebattle_robots::protocol::message_line;

use crate::{Chunk, GameTick, Inputs, LoggedEvent, LoggedNote};

/// This is what a full-detail log stores of one tick.
#[derive(Clone, Debug)]
pub struct RecordedTick {
    /// This is the state at the tick's end.
    pub state: State,
    /// This holds the text that each robot was sent.
    pub(super) texts: Vec<String>,
}

impl RecordedTick {
    /// Returns the lines that a robot was sent.
    pub fn received(&self, robot: RobotId) -> Vec<String> {
        self.texts[robot.index()]
            .split_terminator(" \n")
            .map(str::to_owned)
            .collect()
    }
}

/// Returns the lines that a game's last tick sent a robot.
pub fn lines_sent_by(game: &Game, robot: RobotId) -> Vec<String> {
    game.messages(robot.index()).iter().map(message_line).collect()
}

/// A frame is one tick of a log, with its input and all that came of it.
#[non_exhaustive]
pub struct Frame<'a> {
    /// The tick is in this chunk, which knows its game and its log.
    pub chunk: &'a Chunk<'a>,
    /// This is the tick's number.
    pub tick: u32,
    /// This is the tick's length in microseconds.
    pub dt_us: u32,
    /// This is the game time at the tick's end, in microseconds.
    pub time_us: u64,
    /// This is the state at the tick's end: the recorded one if that was read, and otherwise the engine's.
    pub state: &'a State,
    /// This is the state before the tick. It is given only if the last frame was not the tick before: at the start of
    /// a game or a selection, and after a gap or a seek.
    pub opening: Option<&'a State>,
    /// This is the engine just after the tick, if the tick was simulated.
    pub engine: Option<&'a Game>,
    /// This is the engine's digest of the tick, or 0 if the tick was not simulated.
    pub digest: u64,
    /// This is the log's own state and messages, if those were read.
    pub recorded: Option<&'a RecordedTick>,
    /// These are the events that the log records for the tick.
    pub events: &'a [LoggedEvent],
    pub(super) chunk_notes: &'a [LoggedNote],
    pub(super) inputs: &'a Inputs,
}

impl<'a> Frame<'a> {
    /// Returns its game and its tick.
    pub fn at(&self) -> GameTick {
        GameTick {
            game: self.chunk.game(),
            tick: self.tick,
        }
    }

    /// Returns the game time at its end, in seconds.
    pub fn seconds(&self) -> f64 {
        self.time_us as f64 / 1e6
    }

    /// Returns a robot's input for the tick.
    pub fn batch(&self, robot: RobotId) -> &'a [Input] {
        self.batches()(robot.index())
    }

    /// Returns every robot's input by its index, as [`Game::step_with_acts`] takes it.
    pub fn batches(&self) -> impl Fn(usize) -> &'a [Input] + Copy + use<'a> {
        self.inputs.at(self.tick)
    }

    /// Returns the lines that the tick sent a robot.
    pub fn received(&self, robot: RobotId) -> Vec<String> {
        match (self.recorded, self.engine) {
            (Some(recorded), _) => recorded.received(robot),
            (None, Some(game)) => lines_sent_by(game, robot),
            (None, None) => Vec::new(),
        }
    }

    /// Gives the notes that were made after the tick.
    pub fn notes(&self) -> impl Iterator<Item = &'a Note> + use<'a> {
        let tick = self.tick;
        let first = self.chunk_notes.partition_point(|logged| logged.tick < tick);
        self.chunk_notes[first..]
            .iter()
            .take_while(move |logged| logged.tick == tick)
            .map(|logged| &logged.note)
    }

    /// Whether the tick was simulated, and gave another digest than the log records.
    #[inline]
    pub fn has_other_digest(&self) -> bool {
        self.engine.is_some() && self.digest as u16 != self.chunk.digest(self.tick)
    }

    /// Whether the recording of its game ends with it.
    pub fn is_last_of_game(&self) -> bool {
        self.chunk.closes() && self.tick + 1 == self.chunk.ticks().end
    }
}
