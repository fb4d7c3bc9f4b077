//! The original's text log, statistics file and message file.

mod read;
mod write;

pub(crate) use read::is_text_log;
pub use read::{from_reader, read};
pub use write::{StatisticsFile, TextLog, write_messages};
