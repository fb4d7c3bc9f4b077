//! What can go wrong in making a page.

use std::path::PathBuf;

use rebattle_log::Log;

/// This is the result of making a page.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// This says why a page can't be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Error {
    /// The log can't be read or analysed.
    #[error(transparent)]
    Analyzer(#[from] rebattle_analyzer::Error),
    /// The selected part of the log is more than a browser could hold.
    #[error("{}: too large for a page: past the limit of {limit}", path.display())]
    TooLarge { path: PathBuf, limit: PageLimit },
}

/// This says which limit a page would pass, and where that limit lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum PageLimit {
    /// The number of robots times the number of ticks is too large, in one game or in all of them.
    #[error("{per_game} robot-ticks in a game, or {per_page} in all")]
    RobotTicks { per_game: u64, per_page: u64 },
    /// A game has too many robots, shots, cookies and mines, summed over its ticks.
    #[error("{per_game} things in all the ticks of a game")]
    ObjectTicks { per_game: usize },
    /// The robots of a game send and receive too much.
    #[error("{per_game} bytes of messages in a game")]
    MessageBytes { per_game: usize },
}

impl Error {
    pub(crate) fn too_large(log: &Log, limit: PageLimit) -> Error {
        Error::TooLarge {
            path: log.path().to_owned(),
            limit,
        }
    }
}

impl From<rebattle_log::Error> for Error {
    fn from(error: rebattle_log::Error) -> Error {
        Error::Analyzer(error.into())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::Analyzer(error.into())
    }
}
