//! What can go wrong with the original's text log.

/// This says why a text log can't be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TextLogError {
    /// To be replaced by variants that carry their values.
    #[error("{}: {problem}", path.display())]
    #[allow(missing_docs)]
    Other { path: std::path::PathBuf, problem: String },
}

pub(super) fn other(path: &std::path::Path, problem: impl Into<String>) -> crate::Error {
    TextLogError::Other {
        path: path.to_owned(),
        problem: problem.into(),
    }
    .into()
}
