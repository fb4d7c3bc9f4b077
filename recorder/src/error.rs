//! What can go wrong, with the place and the cause.

use std::io;
use std::path::{Path, PathBuf};

use rebattle_engine::text::TextError;

/// The result of reading or writing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure to read, play or write.
#[derive(Debug, thiserror::Error)]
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
    /// A log would be overwritten.
    #[error("{} exists; choose another name, or add --force to replace it", path.display())]
    Exists { path: PathBuf },
    /// What was asked for makes no sense, or is past a limit.
    #[error("{0}")]
    Request(String),
}

impl Error {
    /// For `map_err`: names the file that the system refused.
    pub fn io(path: &Path) -> impl Fn(io::Error) -> Error {
        |cause| Error::Io { path: path.to_owned(), cause }
    }

    /// For `map_err`: names the file in which the mistake is.
    pub fn text(path: &Path) -> impl Fn(TextError) -> Error {
        |error| Error::Text { path: path.to_owned(), error }
    }

    /// Says what is wrong with a file.
    pub fn file(path: &Path, problem: impl Into<String>) -> Error {
        Error::File { path: path.to_owned(), problem: problem.into() }
    }
}
