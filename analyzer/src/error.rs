//! What can go wrong in reading a game back.

use std::path::PathBuf;

/// The result of an analysis.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure to read or to show a game.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Error {
    /// A file can't be read or written, or the request makes no sense.
    #[error(transparent)]
    Input(#[from] rebattle_recorder::Error),
    /// This engine doesn't compute what the log recorded, so what would follow is unknown.
    #[error("{}: this engine does not reproduce game {game} from tick {tick} on; `rebattle verify` says how it departs", path.display())]
    Departs { path: PathBuf, game: u32, tick: u32 },
    /// What was asked for is in a part of the log that is lost.
    #[error("{}: {damage}", path.display())]
    Lost { path: PathBuf, damage: rebattle_recorder::Damage },
    /// The results can't be written.
    #[error("can't write the output: {0}")]
    Output(#[from] std::io::Error),
}

impl From<rebattle_robots::HostError> for Error {
    fn from(error: rebattle_robots::HostError) -> Error {
        rebattle_recorder::Error::from(error).into()
    }
}

impl Error {
    /// What was asked for makes no sense.
    pub fn request(problem: impl Into<String>) -> Error {
        rebattle_recorder::Error::Request(problem.into()).into()
    }

    /// Says what is wrong with a file, for this purpose.
    pub fn file(path: &std::path::Path, problem: impl Into<String>) -> Error {
        rebattle_recorder::Error::file(path, problem).into()
    }
}
