//! This module reads the original's tournament files.
//!
//! Such a file is a stream of words, in which lines don't matter. A keyword such as `Robots:` is followed by a list of
//! names, and one such as `Sequences:` by a number or `*`.

mod error;
mod keyword;
mod reader;

pub use error::TournamentFileError;
pub use reader::TournamentFile;
