//! Why bytes can't be read as a log, and why values can't be written as one.
#![allow(missing_docs, reason = "each variant's message shows what it and its fields are")]

use std::{fmt, io};

use rebattle_engine::text::TextError;
use rebattle_engine::{RuleError, StateError};

use super::limits;
use crate::{GameTick, Thousandths};

/// This says why a file can't be read as a log.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    #[error("not a Rebattle log, nor a plain file")]
    NotPlainFile,
    #[error("the file is empty: it has no header, and is not a Rebattle log")]
    Empty,
    #[error("not a Rebattle log")]
    NotLog,
    #[error("the log is from a newer format, {version}; this program reads up to format {supported}, so upgrade it")]
    NewerFormat { version: u16, supported: u16 },
    /// The preamble or the header is cut short, or fails its checksum.
    #[error("the log's header is damaged")]
    DamagedHeader,
    #[error("the log's header is intact but invalid: {0}")]
    InvalidHeader(Box<DecodeError>),
    /// `arena` is the arena's index in the header.
    #[error("its arena is invalid at {cause}")]
    InvalidArena { arena: u32, cause: TextError },
    #[error(transparent)]
    InvalidRecord(RecordError),
    #[error("the chunk at {start} is intact but invalid: {cause}")]
    InvalidChunk { start: GameTick, cause: Box<DecodeError> },
    #[error("an invalid end record: {0}")]
    InvalidEnd(Box<DecodeError>),
}

/// This is the result of decoding bytes. The error is boxed, because every number that is read returns one of these.
pub(crate) type Decoded<T> = Result<T, Box<DecodeError>>;

/// This says why bytes with a good checksum make no sense.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    // These can be found in any part of a log.
    #[error(transparent)]
    Bincode(bincode::error::DecodeError),
    #[error(transparent)]
    Zstd(io::Error),
    #[error("a section that is not a zstd frame of known size")]
    NotZstdFrame,
    #[error("a section of {bytes} bytes once decompressed, past the limit of {limit}")]
    SectionTooLarge { bytes: u64, limit: usize },
    #[error("a section ends too soon")]
    CutShort,
    #[error("a section has {count} bytes too many")]
    TrailingBytes { count: usize },
    #[error("text that is not UTF-8")]
    NotUtf8,
    #[error("{what} {number}, past the limit of {limit}")]
    PastLimit {
        what: SectionNumber,
        number: u64,
        limit: usize,
    },

    // These are found in the header's record.
    #[error(transparent)]
    Record(RecordError),
    #[error(transparent)]
    Header(HeaderError),
    #[error("{players} players for {robots} robots")]
    PlayerCount { players: usize, robots: usize },
    #[error(transparent)]
    Rule(RuleError),

    // These are found in a chunk's summary, or in the sizes of its sections.
    /// `arena` is an index from 0, and the message counts from 1.
    #[error("arena {} does not exist", u64::from(*arena) + 1)]
    NoSuchArena { arena: u32 },
    #[error("its ticks and their lengths don't match")]
    TickLengthCount { ticks: usize, lengths: usize },
    #[error("a tick's length is past the limit of a second")]
    TickTooLong,
    #[error("its ticks and their digests don't match")]
    DigestCount { ticks: usize, digest_bytes: usize },
    #[error("only a game's last chunk has a last state, and that one must")]
    MisplacedLastState,
    #[error("it has details, though the log is compact")]
    DetailsInCompactLog,

    // These are found in a state.
    #[error("{rows} rows of {table}, past the limit or the section's end")]
    TooManyRows { table: &'static str, rows: u64 },
    #[error("a row of {table} is incomplete")]
    IncompleteRow { table: &'static str },
    #[error(transparent)]
    State(StateError),
    #[error("a state with {robots} robots, where the roster has {roster}")]
    RobotCount { robots: usize, roster: usize },
    #[error("it holds a keyframe of tick {tick}")]
    StateOfOtherTick { tick: u32 },

    // These are found in the input.
    #[error("a real with an unknown tag, {tag}")]
    UnknownRealTag { tag: usize },
    #[error("a command's whole is {whole}, past the limit of 32 bits")]
    WholeTooLarge { whole: i64 },
    #[error("a new batch is not spelt out")]
    MissingBatch,
    #[error("a batch is spelt out but never used")]
    UnusedBatch,
    #[error("{count} commands in a chunk, past the limit of {}", limits::CHUNK_ITEMS)]
    TooManyCommands { count: usize },

    // These are found in the events.
    #[error("events in a chunk past the limit of {}", limits::CHUNK_ITEMS)]
    TooManyEvents,
    #[error("an event on tick {tick}, outside its chunk")]
    EventOutsideChunk { tick: u32 },
    #[error("an event of an unknown kind, {kind}")]
    UnknownEventKind { kind: usize },
    #[error("an event's number is {} thousandths, past the limit of {}", amount.0, limits::EVENT_THOUSANDTHS)]
    AmountTooLarge { amount: Thousandths },

    // These are found in the notes.
    #[error("notes past the limit of {}", limits::CHUNK_ITEMS)]
    TooManyNotes,
    #[error("its notes are out of order")]
    NotesOutOfOrder,
}

/// This names a count or an index in a section, which has a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SectionNumber {
    Length,
    CommandCount,
    Verb,
    Batch,
    EventGap,
    EventKind,
    EventRobot,
    NoteTick,
    NoteRobot,
    NoteKind,
}

impl fmt::Display for SectionNumber {
    /// Writes the words that go before the number.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            SectionNumber::Length => "a length of",
            SectionNumber::CommandCount => "commands in a chunk:",
            SectionNumber::Verb => "command number",
            SectionNumber::Batch => "batch number",
            SectionNumber::EventGap => "ticks between events:",
            SectionNumber::EventKind => "event kind",
            SectionNumber::EventRobot => "robot",
            SectionNumber::NoteTick => "a note on tick",
            SectionNumber::NoteRobot => "a note on robot",
            SectionNumber::NoteKind => "a note of kind",
        })
    }
}

/// This says which limit the intact head of a record is past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    #[error("{bytes} bytes in a record, past the limit of {}", limits::RECORD_BYTES)]
    Length { bytes: u32 },
    #[error("{ticks} ticks in a chunk, past the limit of {}", limits::CHUNK_TICKS)]
    ChunkTicks { ticks: u16 },
    #[error("{end_tick} ticks in a game, past the limit of {}", limits::END_TICK)]
    GameTicks { end_tick: u64 },
    #[error("{game} games in a log, past the limit of {}", limits::GAMES)]
    Games { game: u32 },
}

/// This says what is absurd in a header, whether it is being read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HeaderError {
    #[error("{number} {what}, past the limits of {least} to {most}")]
    OutOfRange {
        what: HeaderNumber,
        number: usize,
        least: usize,
        most: usize,
    },
    /// `arena` is the arena's index in the header.
    #[error("a start layout that doesn't fit its points or the roster")]
    InvalidStarts { arena: usize },
}

/// This names a number in a header, which has limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeaderNumber {
    Robots,
    Arenas,
    LastGame,
    FirstGame,
    Sequence,
    Rules,
    TableFields,
    NameBytes,
}

impl fmt::Display for HeaderNumber {
    /// Writes the words that go after the number.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            HeaderNumber::Robots => "robots",
            HeaderNumber::Arenas => "arenas",
            HeaderNumber::LastGame => "games",
            HeaderNumber::FirstGame => "as the first game",
            HeaderNumber::Sequence => "as the sequence",
            HeaderNumber::Rules => "rules",
            HeaderNumber::TableFields => "fields in a table",
            HeaderNumber::NameBytes => "bytes in a name",
        })
    }
}

/// This says why something that was given to a writer doesn't fit in a log.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EncodeError {
    #[error(transparent)]
    Header(HeaderError),
    #[error("the arenas and names are past the limit of {} bytes", limits::HEADER_BYTES)]
    HeaderTooLarge { bytes: usize },
    #[error(transparent)]
    State(StateError),
    #[error(
        "tick {} is past the limit of {} commands or {} bytes",
        at.tick,
        limits::CHUNK_ITEMS,
        limits::RECORD_BYTES
    )]
    TickTooLarge { at: GameTick },
}
