//! This module lists what can be wrong with a tournament file.

use rebattle_engine::text::{has_decimal_comma, quote, unknown};

use super::keyword::TournamentKeyword;
use crate::files::names::NameError;
use crate::limits;

/// This is a fault of a tournament file as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TournamentFileError {
    /// It names no robot.
    #[error("expected \"Robots:\" and some robots")]
    NoRobots,
    /// It names no arena.
    #[error("expected \"Arenas:\" and some arenas")]
    NoArenas,
    /// Its only robot has nobody to meet.
    #[error("it asks for several robots a sequence, but only one robot was found")]
    OnlyOneRobot,
}

/// This is a mistake on one line of a tournament file.
#[derive(Debug, thiserror::Error)]
pub(super) enum TournamentProblem {
    #[error("{}", unknown("keyword", word, TournamentKeyword::ALL.map(TournamentKeyword::usual_spelling)))]
    UnknownKeyword { word: String },
    #[error("expected a number or * after the keyword")]
    MissingCount,
    #[error(
        "expected * or a whole number within the limits of 1 to {}{}, found {}",
        limits::GAMES,
        comma_remark(word),
        quote(word)
    )]
    BadCount { word: String },
    #[error(transparent)]
    Name(NameError),
    #[error(
        "{} matches no executable .robot file; set robot_path, or name a folder",
        quote(pattern)
    )]
    NoMatchingRobot { pattern: String },
    #[error("{} matches no .arena file; set arena_path, or name a folder", quote(pattern))]
    NoMatchingArena { pattern: String },
    #[error("past the limit of {} robots or {} arenas", limits::ENTRANTS, limits::ARENAS)]
    ListTooLong,
}

fn comma_remark(word: &str) -> &'static str {
    if has_decimal_comma(word) { ", with no comma" } else { "" }
}
