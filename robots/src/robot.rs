//! This module has the trait for robots that are written in Rust. They play the same game inside the host as they do
//! through pipes.

use std::sync::Arc;

use rebattle_engine::{Command, Message};

use crate::protocol::{command_lines, parse_commands, rounded};

/// A robot answers messages with commands. It sees only what the protocol shows.
pub trait Robot {
    /// Takes one message, and adds any answers to `commands`. They take effect at the start of the next tick.
    fn receive(&mut self, message: &Message, commands: &mut Vec<Command>);

    /// Takes a tick's messages, with their readings cut to the digits that a pipe carries.
    #[doc(hidden)]
    fn take_turn(&mut self, messages: &[Message], commands: &mut Vec<Command>) {
        let first = commands.len();
        for message in messages {
            rounded(
                message,
                #[inline(always)]
                |message| self.receive(message, commands),
            );
        }
        if commands[first..].iter().any(|command| command.verb().text) {
            pass_through_parser(commands, first);
        }
    }
}

/// This makes a robot from its seed. The robot is `Send` so that a game in play can move to another thread.
pub type MakeRobot = Arc<dyn Fn(u64) -> Box<dyn Robot + Send> + Send + Sync>;

/// Writes out the commands from index `first` on, and reads them back. Their text may be too long or hold newlines,
/// and the parser settles that as it would for a program.
#[cold]
fn pass_through_parser(commands: &mut Vec<Command>, first: usize) {
    let text = command_lines(&commands.split_off(first));
    parse_commands(text.as_bytes(), true, commands);
}
