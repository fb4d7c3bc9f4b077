//! This module lists the mistakes that an arena file can have.

use crate::limits;
use crate::text::{NumberError, quote, unknown};

/// This says what is wrong with an arena file.
#[derive(Debug, thiserror::Error)]
pub(super) enum ArenaError {
    #[error(
        "this is an \"Arenafile version 2\", a format that RealTimeBattle never released; \
         expected an arena of version 1"
    )]
    VersionTwo,
    #[error("expected \"boundary x0 y0 x1 y1\" in the arena")]
    NoBoundary,
    /// The cause was found among the arguments of this command.
    #[error("{command}: {cause}")]
    InCommand {
        command: &'static str,
        cause: Box<ArenaError>,
    },
    #[error("one number too many, {}", quote(word))]
    ExtraNumber { word: String },
    #[error("{}", unknown(kind, word, known.iter().copied()))]
    UnknownWord {
        kind: &'static str,
        word: String,
        known: Vec<&'static str>,
    },
    #[error("expected {expected}, but the file ends")]
    FileEnds { expected: &'static str },
    #[error("expected {expected} before the next command")]
    MissingNumber { expected: &'static str },
    #[error("{what}: {cause}")]
    NotANumber { what: &'static str, cause: NumberError },
    #[error("{what} is {word}, past its limits of {low} to {high}")]
    OutOfRange {
        what: &'static str,
        word: String,
        low: f64,
        high: f64,
    },
    #[error("expected it first in the file")]
    ScaleNotFirst,
    #[error("expected only one")]
    SecondBoundary,
    #[error("expected x0 < x1 and y0 < y1")]
    EmptyBoundary,
    #[error("expected \"boundary\" before any wall")]
    WallBeforeBoundary,
    #[error("expected r_in to be at most r_out (an arc takes no thickness)")]
    ArcInsideOut,
    #[error("the number of vertices is {count}, expected a whole number")]
    FractionalVertexCount { count: f64 },
    #[error("the pen's direction is 0 0, expected one that points somewhere")]
    NoPenDirection,
    #[error("past the limit of {} walls", limits::WALLS)]
    TooManyWalls,
    #[error("past the limit of {} exclusion points", limits::EXCLUSION_POINTS)]
    TooManyExclusionPoints,
}
