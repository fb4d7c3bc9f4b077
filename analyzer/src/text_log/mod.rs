//! The original's text log, statistics file and message file.

mod contents;
mod error;
mod export;
mod read;
mod write;

pub use contents::Contents;
pub use error::TextLogError;
pub use export::Export;
pub use read::{from_reader, read};
pub use write::{Omissions, TextLog};
