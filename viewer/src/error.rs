//! What can go wrong in making a page.

use std::path::PathBuf;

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
    TooLarge { path: PathBuf, limit: String },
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
