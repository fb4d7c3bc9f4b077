//! What can go wrong, with the place and the cause.

use std::io;
use std::path::{Path, PathBuf};

use rebattle_engine::text::TextError;
use rebattle_engine::{NoRoom, RobotId, RuleError, StateError};
use rebattle_host::HostError;

/// The result of reading or writing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure to read, play or write.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Error {
    /// The system refused.
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// A typed file has a mistake.
    #[error("{}, {error}", path.display())]
    Text { path: PathBuf, error: TextError },
    /// A file is not what it should be.
    #[error("{}: {problem}", path.display())]
    File { path: PathBuf, problem: String },
    /// An output would replace a file.
    #[error("{} exists", path.display())]
    Exists { path: PathBuf },
    /// A recording would replace the log of one that crashed or was killed.
    #[error("{} exists, and holds an unfinished log", part.display())]
    UnfinishedLog { part: PathBuf },
    /// Another program is recording a log of the same name.
    #[error("{}: another program is recording to it", part.display())]
    BeingRecorded { part: PathBuf },
    /// A finished log could not be given its name.
    #[error("{} appeared while the log was being recorded, so the log stays in {}", path.display(), part.display())]
    NameWasTaken { part: PathBuf, path: PathBuf },
    /// An output would replace an input.
    #[error("{}: writing it would destroy the input {}; choose another name", path.display(), input.display())]
    IsInput { path: PathBuf, input: PathBuf },
    /// Two outputs are one file.
    #[error("{} and {} are one file, so one output would replace the other", other.display(), path.display())]
    SameOutput { path: PathBuf, other: PathBuf },
    /// Something that is not a log would replace a log.
    #[error("{}: writing it would destroy a log; choose another name", path.display())]
    IsLog { path: PathBuf },
    /// An output's name promises a format that it would not have.
    #[error("{}: expected {expected}", path.display())]
    WrongFormat { path: PathBuf, expected: String },
    /// A log was aimed at a device, a pipe or the like.
    #[error("{}: expected the name of a plain file for the log", path.display())]
    NotPlainFile { path: PathBuf },
    /// A log can't be read or written.
    #[error(transparent)]
    Log(#[from] rebattle_log::Error),
    /// A log in a tournament's folder can't be opened.
    #[error("{0}. Move it away to have it played again")]
    UnreadableSequence(rebattle_log::Error),
    /// A rule is out of its range.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// The engine can't play a state.
    #[error(transparent)]
    State(#[from] StateError),
    /// An arena is too small for the robots.
    #[error("{}: {cause}", arena.display())]
    NoRoom { arena: PathBuf, cause: NoRoom },
    /// A scenario's arena is at fault.
    #[error("{}: {cause}", path.display())]
    InScenario { path: PathBuf, cause: Box<Error> },
    /// A live game was not given one seat for each robot.
    #[error("{seats} seats for {robots} robots")]
    SeatCount { seats: usize, robots: usize },
    /// The caller gave a command for a robot whose seat is not the caller's.
    #[error("robot {robot} is not played by the caller")]
    NotCallersSeat { robot: RobotId },
    /// A live game was to be recorded with an arena that it is not played on.
    #[error("the game is not played on the arena {arena}")]
    OtherArena { arena: String },
    /// A live game was to be recorded twice.
    #[error("the game is being recorded already")]
    AlreadyRecording,
    /// A live game was stepped, or was to be recorded, after its end.
    #[error("the game is over")]
    GameIsOver,
    /// The caller asked for play to stop, or an earlier error has stopped it.
    #[error("play has been stopped")]
    Stopped,
    /// A robot died of a signal that it may not have sent itself, so its game can't be trusted.
    #[error("robot {robot} was killed by a signal")]
    RobotKilled { robot: RobotId },
    /// Robots can't be run.
    #[error(transparent)]
    Host(#[from] HostError),
    /// An arena was read under other rules than those that its log would record.
    #[error("the arena {arena} was read under other rules than the games are to have")]
    OtherRules { arena: String },
    /// A robot's file is no longer the one that the logs record.
    #[error("{}: the robot's file has changed since play began, so play stops here", path.display())]
    RobotChanged { path: PathBuf },
    /// A folder holds another tournament than the one that is to be played in it.
    #[error("{} is of a different tournament ({}); choose another folder", log.display(), differences.join("; "))]
    OtherTournament { log: PathBuf, differences: Vec<String> },
    /// What was asked for makes no sense, or is past a limit.
    #[error("{0}")]
    Request(String),
}

impl Error {
    /// For `map_err`: names the file that the system refused.
    pub fn io(path: &Path) -> impl Fn(io::Error) -> Error {
        |cause| Error::Io {
            path: path.to_owned(),
            cause,
        }
    }

    /// For `map_err`: names the file in which the mistake is.
    pub fn text(path: &Path) -> impl Fn(TextError) -> Error {
        |error| Error::Text {
            path: path.to_owned(),
            error,
        }
    }

    /// Says what is wrong with a file.
    pub fn file(path: &Path, problem: impl Into<String>) -> Error {
        Error::File {
            path: path.to_owned(),
            problem: problem.into(),
        }
    }
}
