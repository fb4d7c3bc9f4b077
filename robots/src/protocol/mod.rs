//! The text that robots and their host exchange.

mod commands;
mod messages;
mod reading;

pub use commands::{TEXT_BYTES, parse_commands};
pub use messages::{message_line, parse_message, rounded, write_message};
pub use reading::show as six_digits;
