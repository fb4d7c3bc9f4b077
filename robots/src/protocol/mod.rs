//! This module reads and writes the text that robots and their host exchange.

mod commands;
mod messages;
mod numerals;
mod reading;

pub(crate) use commands::command_lines;
pub use commands::{TEXT_BYTES, parse_commands};
pub use messages::{message_line, parse_message, rounded, write_message};
pub use reading::{round as round_to_six_digits, show as six_digits};
