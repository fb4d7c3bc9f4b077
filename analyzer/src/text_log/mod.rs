//! This module reads the original's text log, and writes that log, its statistics file and its message file.
//!
//! [`read`] makes a log in memory of each sequence in a text log. An [`Export`] goes the other way, from the logs of
//! one tournament to the original's three files.

mod error;
mod limits;
mod read;
mod write;

pub use error::{RecordError, TextLogError};
pub use read::{from_reader, read};
pub use write::{Contents, Export, Omissions, TextLog};
