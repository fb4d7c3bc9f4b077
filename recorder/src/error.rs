//! This module lists what can go wrong. Each error carries the place and the cause.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use rebattle_engine::text::TextError;
use rebattle_engine::{NoRoom, RobotId, RuleError, StateError};
use rebattle_host::HostError;
use rebattle_log::Damage;

use crate::files::{AmbiguousName, NameError, RECORDED, ScenarioError, TournamentFileError};
use crate::limits;
use crate::tournament::TournamentDifference;

/// This is the result of reading, playing or writing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// This says why something could not be read, played or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Error {
    /// The system refused to read or write a file.
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// A typed file has a mistake on one of its lines.
    #[error("{}, {error}", path.display())]
    Text { path: PathBuf, error: TextError },
    /// A typed file is too long.
    #[error("{}: past the limit of {} bytes in a typed file", path.display(), limits::TEXT_BYTES)]
    TextTooLong { path: PathBuf },
    /// A scenario file describes no game that can be played.
    #[error("{}: {cause}", path.display())]
    Scenario { path: PathBuf, cause: ScenarioError },
    /// A tournament file lacks something.
    #[error("{}: {cause}", path.display())]
    TournamentFile { path: PathBuf, cause: TournamentFileError },
    /// A name gives no robot or arena.
    #[error(transparent)]
    Name(#[from] NameError),
    /// A name could mean either a built-in or a file.
    #[error(transparent)]
    AmbiguousName(#[from] AmbiguousName),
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
    #[error("{}: expected a name that ends in .{}", path.display(), extensions.join(" or ."))]
    WrongFormat {
        path: PathBuf,
        extensions: &'static [&'static str],
    },
    /// The name for a folder of outputs promises a file.
    #[error("{}: expected the name of a folder", path.display())]
    NotFolderName { path: PathBuf },
    /// A log was aimed at a device, a pipe or the like.
    #[error("{}: expected the name of a plain file for the log", path.display())]
    NotPlainFile { path: PathBuf },
    /// A log can't be read or written.
    #[error(transparent)]
    Log(#[from] rebattle_log::Error),
    /// A log in a tournament's folder can't be opened.
    #[error("{0}. Move it away to have it played again")]
    UnreadableSequence(rebattle_log::Error),
    /// A log in a tournament's folder has the name of another sequence than its own.
    #[error("{}: it holds sequence {found}. Move it away to have sequence {expected} played again", path.display())]
    OtherSequence { path: PathBuf, expected: u32, found: u32 },
    /// A log in a tournament's folder is damaged, or was stopped before its end.
    #[error("{}: {damage}. Move it away to have sequence {sequence} played again", path.display())]
    IncompleteSequence {
        path: PathBuf,
        sequence: u32,
        damage: Box<Damage>,
    },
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
    /// A scenario's start is to be played under rules that leave a robot no room there.
    #[error(
        "{}: under these rules, robot {robot} would start outside the arena, in a wall or in another robot",
        log.display()
    )]
    NoRoomAtScenarioStart { log: PathBuf, robot: RobotId },
    /// The robot that keeps recorded commands was entered for fresh games.
    #[error("the robot {RECORDED} can only play in a game that is taken over")]
    NothingRecorded,
    /// A game was to be taken over at a moment that the log lacks.
    #[error("{}: game {game} can be taken over from tick {first} to tick {last}", log.display())]
    NoSuchBranch {
        log: PathBuf,
        game: u32,
        first: u32,
        last: u32,
    },
    /// A game was to be taken over by more or fewer robots than it has.
    #[error("{}: its {} seats ({}) need a robot each, and there are {robots}", log.display(), labels.len(), labels.join(", "))]
    OtherSeats {
        log: PathBuf,
        labels: Vec<String>,
        robots: usize,
    },
    /// A game was to be taken over under other rules than its own.
    #[error("{}: the rule {key} can't change in a game that is taken over", log.display())]
    RuleOfRecordedGame { log: PathBuf, key: &'static str },
    /// A thread could not be started.
    #[error("can't start a thread: {0}")]
    NoThread(io::Error),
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
    #[error("{} is of a different tournament ({}); choose another folder", log.display(), listed(differences))]
    OtherTournament {
        log: PathBuf,
        differences: Vec<TournamentDifference>,
    },
    /// There are none of something, or too many.
    #[error("{count} {quantity}, past the limits of 1 to {limit}")]
    PastLimits {
        quantity: Quantity,
        count: usize,
        limit: usize,
    },
    /// A tournament's sequences are to have no robots, or more than there are.
    #[error("{per_sequence} robots a sequence, but the tournament has {robots}")]
    RobotsPerSequence { per_sequence: usize, robots: usize },
    /// A tournament of every combination of its robots would have too many sequences.
    #[error(
        "every combination makes {combinations} or more sequences, past the limits of 1 to {}",
        limits::GAMES
    )]
    TooManyCombinations { combinations: u64 },
}

fn listed(differences: &[TournamentDifference]) -> String {
    Vec::from_iter(differences.iter().map(ToString::to_string)).join("; ")
}

impl Error {
    /// Returns a function for `map_err` that names the file which the system refused.
    pub fn io(path: &Path) -> impl Fn(io::Error) -> Error {
        |cause| Error::Io {
            path: path.to_owned(),
            cause,
        }
    }

    /// Returns a function for `map_err` that names the file in which the mistake is.
    pub fn text(path: &Path) -> impl Fn(TextError) -> Error {
        |error| Error::Text {
            path: path.to_owned(),
            error,
        }
    }
}

/// This is something of which a run or a tournament needs at least one, and may have only so many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// This counts the robots in a game.
    Robots,
    /// This counts the robot programs that run at once.
    Programs,
    /// This counts the arenas.
    Arenas,
    /// This counts the games in a sequence.
    Games,
    /// This counts the sequences in a tournament.
    Sequences,
}

impl Quantity {
    /// Refuses a count that is not from 1 to `limit`.
    pub(crate) fn check(self, count: usize, limit: usize) -> Result<()> {
        if (1..=limit).contains(&count) {
            return Ok(());
        }
        Err(Error::PastLimits {
            quantity: self,
            count,
            limit,
        })
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Quantity::Robots => "robots in a game",
            Quantity::Programs => "robot programs at once (see the rule max_robots)",
            Quantity::Arenas => "arenas",
            Quantity::Games => "games in a sequence",
            Quantity::Sequences => "sequences",
        })
    }
}
