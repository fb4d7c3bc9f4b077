//! What can go wrong in reading or writing a log.

use std::io;
use std::path::{Path, PathBuf};

use rebattle_engine::StateError;

use crate::{Damage, EncodeError, FormatError, GameTick};

/// This is the result of reading or writing a log.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// This says why a log can't be read, replayed or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Error {
    /// The system refused to read the log.
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// The file is no log, or holds something that makes no sense.
    #[error("{}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: FormatError },
    /// A game of the log reaches a state that the engine can't play.
    #[error("{}: {cause}", path.display())]
    Unplayable { path: PathBuf, cause: StateError },
    /// This engine doesn't compute what the log recorded, so what would follow is unknown.
    #[error("{}: this engine does not reproduce game {} from tick {} on", path.display(), at.game, at.tick)]
    Departs { path: PathBuf, at: GameTick },
    /// What was asked for is in a part of the log that is lost.
    #[error("{}: {damage}", path.display())]
    Lost { path: PathBuf, damage: Damage },
    /// One game was needed, and the log has several.
    #[error("{}: it has games {first} to {last}", path.display())]
    SeveralGames { path: PathBuf, first: u32, last: u32 },
    /// The game that was asked for is not among the log's.
    #[error("{}: it has no game {game}; expected {first} to {last}", path.display())]
    NoSuchGame {
        path: PathBuf,
        game: u32,
        first: u32,
        last: u32,
    },
    /// The ticks that were asked for are not among the log's.
    #[error("{}: it has none of those ticks", path.display())]
    NoSuchTicks { path: PathBuf },
    /// What was given to a writer doesn't fit in a log.
    #[error(transparent)]
    Unwritable(EncodeError),
    /// The sink refused the log's bytes.
    #[error("can't write the log: {0}")]
    Write(io::Error),
    /// An earlier write failed, so another record would follow a torn one.
    #[error("the log can't be added to after a failed write")]
    AfterFailedWrite,
}

impl Error {
    /// Returns a function for `map_err` that names the file which the system refused.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Error {
        |cause| Error::Io {
            path: path.to_owned(),
            cause,
        }
    }

    pub(crate) fn unreadable(path: &Path, cause: FormatError) -> Error {
        Error::Unreadable {
            path: path.to_owned(),
            cause,
        }
    }
}
