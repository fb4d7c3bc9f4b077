//! What can go wrong in finding or trying layouts.

/// This is the result of finding or trying layouts.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// This says why layouts can't be found or tried.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Games can't be played or read back, or a chart can't be drawn.
    #[error(transparent)]
    Analyzer(#[from] rebattle_analyzer::Error),
    /// To be replaced by variants that carry their values.
    #[error("{0}")]
    Other(String),
}

impl From<rebattle_log::Error> for Error {
    fn from(error: rebattle_log::Error) -> Error {
        Error::Analyzer(error.into())
    }
}

impl From<rebattle_recorder::Error> for Error {
    fn from(error: rebattle_recorder::Error) -> Error {
        Error::Analyzer(error.into())
    }
}
