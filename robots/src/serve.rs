//! This module runs a [`Robot`] as a program of its own.

use std::io::{self, BufRead, BufReader, Write};

use rebattle_engine::{Command, Message};

use crate::protocol::{ASK_TO_END_TURNS, END_OF_TURN, command_lines, parse_message};
use crate::robot::Robot;

/// This environment variable holds a robot program's seed, for the first game that its process plays.
pub const SEED_VARIABLE: &str = "REBATTLE_SEED";

/// Plays a robot on standard input and output, for Rebattle or RealTimeBattle, until it is told to exit.
pub fn serve(make: impl FnOnce(u64) -> Box<dyn Robot>) -> io::Result<()> {
    let mut robot = make(seed_from_environment().unwrap_or(0));
    #[cfg(unix)]
    make_pipes_blocking()?;

    let mut input = BufReader::new(io::stdin());
    let mut line = Vec::new();
    let mut commands = vec![ASK_TO_END_TURNS];
    let mut are_turns_marked = false;
    while input.read_until(b'\n', &mut line)? > 0 {
        if line.trim_ascii() == END_OF_TURN.as_bytes() {
            let answer = command_lines(&commands) + END_OF_TURN + "\n";
            io::stdout().write_all(answer.as_bytes())?;
            commands.clear();
            are_turns_marked = true;
        } else if let Some(message) = parse_message(&String::from_utf8_lossy(&line)) {
            robot.receive(&message, &mut commands);
            if message == Message::ExitRobot {
                // The host may have gone already, and then nobody is left to read the last words.
                _ = send(&commands);
                break;
            }
        }
        line.clear();
        // The answers to all the messages that arrived together go out in one write.
        if !are_turns_marked && input.buffer().is_empty() {
            send(&commands)?;
            commands.clear();
        }
    }
    Ok(())
}

fn seed_from_environment() -> Option<u64> {
    std::env::var(SEED_VARIABLE).ok()?.parse().ok()
}

/// Hosts start a robot with non-blocking pipes. Asking the host for blocking ones would cost a restart.
#[cfg(unix)]
fn make_pipes_blocking() -> io::Result<()> {
    rustix::io::ioctl_fionbio(io::stdin(), false)?;
    rustix::io::ioctl_fionbio(io::stdout(), false)?;
    Ok(())
}

fn send(commands: &[Command]) -> io::Result<()> {
    io::stdout().write_all(command_lines(commands).as_bytes())
}
