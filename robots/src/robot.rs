//! Robots written in Rust, which play the same game inside the host as through pipes.

use std::io::{self, BufRead, BufReader, Write};
use std::sync::Arc;

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use rebattle_engine::{Command, Message};

use crate::protocol::{parse_commands, parse_message, rounded};

/// The environment variable that holds a robot program's seed.
pub const SEED_VARIABLE: &str = "REBATTLE_SEED";

/// A robot. It sees only what the protocol shows.
pub trait Robot {
    /// Takes one message, and adds any commands in answer to `say`. They take effect at the start of the next tick.
    fn receive(&mut self, message: &Message, say: &mut Vec<Command>);

    /// Takes a tick's messages, with their readings cut to the digits that a pipe carries.
    #[doc(hidden)]
    fn take_turn(&mut self, messages: &[Message], say: &mut Vec<Command>) {
        let first = say.len();
        for message in messages {
            rounded(
                message,
                #[inline(always)]
                |message| self.receive(message, say),
            );
        }
        if say[first..].iter().any(|command| command.verb().text || !command.verb().is_protocol()) {
            as_through_a_pipe(say, first);
        }
    }
}

/// Makes a robot from its seed.
pub type MakeRobot = Arc<dyn Fn(u64) -> Box<dyn Robot> + Send + Sync>;

fn as_text(commands: &[Command]) -> String {
    commands.iter().map(|command| format!("{command}\n")).collect()
}

/// Text may be too long or hold newlines, and only the host may report acts. The parser settles all that.
#[cold]
fn as_through_a_pipe(say: &mut Vec<Command>, first: usize) {
    parse_commands(as_text(&say.split_off(first)).as_bytes(), true, say);
}

/// Plays a robot on standard input and output, for Rebattle or RealTimeBattle, until it is told to exit.
pub fn serve(make: impl FnOnce(u64) -> Box<dyn Robot>) -> io::Result<()> {
    let mut robot = make(std::env::var(SEED_VARIABLE).ok().and_then(|seed| seed.parse().ok()).unwrap_or(0));
    // Hosts start robots non-blocking. Asking for the other mode would cost a restart.
    for stream in [&io::stdin() as &dyn std::os::fd::AsFd, &io::stdout()] {
        let flags = OFlag::from_bits_retain(fcntl(stream, FcntlArg::F_GETFL)?);
        fcntl(stream, FcntlArg::F_SETFL(flags - OFlag::O_NONBLOCK))?;
    }
    let (mut input, mut line, mut say) = (BufReader::new(io::stdin()), Vec::new(), Vec::new());
    while input.read_until(b'\n', &mut line)? > 0 {
        let message = parse_message(&String::from_utf8_lossy(&line));
        if let Some(message) = &message {
            robot.receive(message, &mut say);
        }
        if message == Some(Message::ExitRobot) {
            // The host may have gone already, and then nobody is left to read the last words.
            _ = io::stdout().write_all(as_text(&say).as_bytes());
            break;
        }
        line.clear();
        if input.buffer().is_empty() {
            io::stdout().write_all(as_text(&say).as_bytes())?;
            say.clear();
        }
    }
    Ok(())
}
