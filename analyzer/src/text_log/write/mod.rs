//! This module writes the original's three files. [`Export`] puts them together, and each has a module of its own:
//! `log_file`, `message_file` and `statistics_file`.

mod contents;
mod export;
mod log_file;
mod message_file;
mod names;
mod objects;
mod printed;
mod statistics_file;
mod tick;

pub use contents::Contents;
pub use export::Export;
pub use log_file::{Omissions, TextLog};
