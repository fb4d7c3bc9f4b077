//! This module finds what a robot asks of the host in its first output.

use rebattle_engine::Command;
use rebattle_robots::protocol::{ASK_TO_END_TURNS, parse_commands};

use super::pipes::PipeMode;
use super::signals::ALL_SIGNALS;

/// This `RobotOption` asks for `SIGUSR1` after each turn's messages, unless its value is 0.
const SEND_SIGUSR1: i32 = 0;
/// This `RobotOption` asks for the signal whose number is its value.
const SEND_SIGNAL: i32 = 2;
/// This `RobotOption` asks for non-blocking pipes, or for blocking ones if its value is 0.
const USE_NON_BLOCKING: i32 = 3;

/// This is what a robot has asked for at start-up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct StartupOptions {
    pub signal: Option<i32>,
    pub pipe_mode: Option<PipeMode>,
    pub ends_own_turns: bool,
    pub is_named: bool,
}

impl StartupOptions {
    /// Reads the options from all that a robot has written so far.
    pub fn parse(output: &[u8]) -> StartupOptions {
        let mut commands = Vec::new();
        parse_commands(output, true, &mut commands);
        let mut options = StartupOptions::default();
        for command in commands {
            match command {
                _ if command == ASK_TO_END_TURNS => options.ends_own_turns = true,
                Command::RobotOption { option, value } => options.set(option, value),
                Command::Name(_) => options.is_named = true,
                _ => {}
            }
        }
        options
    }

    fn set(&mut self, option: i32, value: i32) {
        match option {
            SEND_SIGUSR1 if value == 0 => self.signal = None,
            SEND_SIGUSR1 => self.signal = Some(nix::libc::SIGUSR1),
            SEND_SIGNAL if ALL_SIGNALS.contains(&value) => self.signal = Some(value),
            SEND_SIGNAL => self.signal = None,
            USE_NON_BLOCKING if value == 0 => self.pipe_mode = Some(PipeMode::Blocking),
            USE_NON_BLOCKING => self.pipe_mode = Some(PipeMode::NonBlocking),
            _ => {}
        }
    }
}
