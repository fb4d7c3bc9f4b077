//! The errors of every crate, and those of the command line itself, as one type.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::hints;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// This says why a subcommand failed. An error that one crate passes on from another is unwrapped, so that each kind
/// is found in only one place.
#[derive(Debug)]
pub enum Error {
    Log(rebattle_log::Error),
    Recorder(rebattle_recorder::Error),
    Analyzer(rebattle_analyzer::Error),
    Viewer(rebattle_viewer::Error),
    Layouts(rebattle_layouts::Error),
    /// The results can't be written.
    Output(io::Error),
    /// The arguments make no sense together, or the system won't let the subcommand start.
    Usage(String),
    /// A file doesn't suit the arguments.
    File {
        path: PathBuf,
        problem: String,
    },
}

impl Error {
    pub fn usage(problem: impl Into<String>) -> Error {
        Error::Usage(problem.into())
    }

    pub fn file(path: &Path, problem: impl Into<String>) -> Error {
        Error::File {
            path: path.to_owned(),
            problem: problem.into(),
        }
    }
}

/// Writes the message, with a hint at the flag or the subcommand that would help.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Log(error) => write!(f, "{error}{}", hints::for_log(error)),
            Error::Recorder(error) => write!(f, "{error}{}", hints::for_recorder(error)),
            Error::Analyzer(error @ rebattle_analyzer::Error::RuleChange { .. }) => write!(f, "--set {error}"),
            Error::Analyzer(error) => write!(f, "{error}{}", hints::for_analyzer(error)),
            Error::Viewer(error) => write!(f, "{error}{}", hints::for_viewer(error)),
            Error::Layouts(error) => write!(f, "{error}"),
            Error::Output(cause) => write!(f, "can't write the output: {cause}"),
            Error::Usage(problem) => f.write_str(problem),
            Error::File { path, problem } => write!(f, "{}: {problem}", path.display()),
        }
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Error {
        Error::Output(cause)
    }
}

impl From<rebattle_log::Error> for Error {
    fn from(error: rebattle_log::Error) -> Error {
        Error::Log(error)
    }
}

impl From<rebattle_recorder::Error> for Error {
    fn from(error: rebattle_recorder::Error) -> Error {
        match error {
            rebattle_recorder::Error::Log(inner) => inner.into(),
            own => Error::Recorder(own),
        }
    }
}

impl From<rebattle_analyzer::Error> for Error {
    fn from(error: rebattle_analyzer::Error) -> Error {
        match error {
            rebattle_analyzer::Error::Log(inner) => inner.into(),
            rebattle_analyzer::Error::Recorder(inner) => inner.into(),
            rebattle_analyzer::Error::Output(inner) => inner.into(),
            own => Error::Analyzer(own),
        }
    }
}

impl From<rebattle_viewer::Error> for Error {
    fn from(error: rebattle_viewer::Error) -> Error {
        match error {
            rebattle_viewer::Error::Analyzer(inner) => inner.into(),
            own => Error::Viewer(own),
        }
    }
}

impl From<rebattle_layouts::Error> for Error {
    fn from(error: rebattle_layouts::Error) -> Error {
        match error {
            rebattle_layouts::Error::Analyzer(inner) => inner.into(),
            own => Error::Layouts(own),
        }
    }
}
