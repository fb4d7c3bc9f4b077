//! These errors say what is wrong with a text log, or why one can't be written.

use std::path::{Path, PathBuf};

use rebattle_engine::StateError;
use rebattle_engine::text::{NumberError, quote};

/// This says why a text log can't be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum TextLogError {
    /// The text log is too large to read.
    #[error("{}: past the limit of {limit} bytes in a text log", path.display())]
    TooLarge { path: PathBuf, limit: u64 },
    /// No game in the text log gives a robot's position.
    #[error("{}: the text log holds no game", path.display())]
    NoGame { path: PathBuf },
    /// A line of the text log is at fault. Lines are counted from 1.
    #[error("{}, line {line}: {cause}", path.display())]
    BadRecord {
        path: PathBuf,
        line: usize,
        cause: RecordError,
    },
    /// A text log of several sequences was to be converted to a format that holds one.
    #[error("{}: it holds several sequences, and a log holds one", path.display())]
    TooManySequences { path: PathBuf, count: usize },
    /// A log's sequence does not come after that of the log which was to be written before it.
    #[error("{}: expected the sequences of one tournament, each once and named in their order", path.display())]
    SequenceOutOfOrder {
        path: PathBuf,
        sequence: u32,
        previous: u32,
    },
    /// The ticks that were to be written don't begin as every game of a text log does.
    #[error(
        "{}: a text log can only show a game from tick 0 with every robot alive, and this part of game {game} begins \
         otherwise",
        path.display()
    )]
    LacksGameStart { path: PathBuf, game: u32 },
}

/// This says what is wrong with one record of a text log.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum RecordError {
    /// The line is no record, or is one that belongs in a game and comes before the first.
    #[error("expected a record of a text log here, found {}", quote(found))]
    Unexpected { found: String },
    /// The record ends too soon.
    #[error("expected {expected} numbers in the record")]
    TooFewNumbers { expected: usize },
    /// A word stands where a number should.
    #[error(transparent)]
    Number(#[from] NumberError),
    /// A number is too far from zero.
    #[error("{value} is past the limit of {limit:e}")]
    NumberTooLarge { value: f64, limit: f64 },
    /// An `L` record lacks its id or its colour.
    #[error("expected a robot's id, colour and name")]
    BadIntroduction,
    /// There are `L` records for too many robots.
    #[error("past the limit of {limit} robots")]
    TooManyRobots { limit: usize },
    /// A robot plays without having been introduced.
    #[error("robot {id} has no L record")]
    NotIntroduced { id: u32 },
    /// A record names a robot that had no position at the start of its sequence. The id is as the record gives it.
    #[error("robot {id} is not in this sequence")]
    NotInSequence { id: f64 },
    /// A `G` record does not come after the one before it.
    #[error("expected games in order")]
    GameOutOfOrder { sequence: u32, game: u32 },
    /// A `T` record goes back in time, or too far forward.
    #[error("expected a time no earlier than the last, and within the limit of {limit_seconds} s after it")]
    BadTime { time_us: u64, limit_seconds: u64 },
    /// A `D` record is not of a shot, a cookie, a mine or a robot.
    #[error("expected DS, DC, DM or DR")]
    UnknownRemoval,
    /// A game's `A` records are no arena. The problem is in the words of the arena's reader.
    #[error("{problem}")]
    Arena { problem: String },
    /// The game has grown past one of the engine's limits.
    #[error(transparent)]
    State(#[from] StateError),
    /// A log can't hold what the records say.
    #[error(transparent)]
    Log(Box<rebattle_log::Error>),
}

impl RecordError {
    /// Says in which file, and on which line, the record is.
    pub(super) fn at(self, path: &Path, line: usize) -> TextLogError {
        TextLogError::BadRecord {
            path: path.to_owned(),
            line,
            cause: self,
        }
    }
}

impl From<rebattle_log::Error> for RecordError {
    fn from(error: rebattle_log::Error) -> RecordError {
        RecordError::Log(Box::new(error))
    }
}
