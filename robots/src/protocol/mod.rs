//! This module reads and writes the text that robots and their host exchange.

mod commands;
mod messages;
mod numerals;
mod reading;

pub(crate) use commands::command_lines;
pub use commands::{TEXT_BYTES, parse_commands};
pub use messages::{message_line, parse_message, rounded, write_message};
pub use reading::{round as round_to_six_digits, show as six_digits};

/// A robot sends this at start-up to end its own turns. RealTimeBattle takes any negative signal for none, so it does no
/// harm there.
pub const ASK_TO_END_TURNS: rebattle_engine::Command = rebattle_engine::Command::RobotOption { option: 2, value: -100 };

/// A robot that has asked is sent this line after each turn's messages, and sends it back after its last command.
pub const END_OF_TURN: &str = "EndTurn";
