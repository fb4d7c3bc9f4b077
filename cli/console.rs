//! This module connects a robot's debugger to the user's terminal.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use rebattle_analyzer::escape;
use rebattle_host::Console;

/// While the user types, a signal is looked for this often.
const SIGNAL_POLL: Duration = Duration::from_millis(50);
/// pdb would answer these by crashing the robot, which would then be reported as the robot's fault.
const QUIT_COMMANDS: [&str; 3] = ["q", "quit", "exit"];

/// This console reads standard input and writes to standard output.
pub struct TerminalConsole {
    /// Reading can't be interrupted, so another thread does it. That is started when the first line is wanted.
    lines: Option<Receiver<String>>,
    is_signalled: &'static AtomicBool,
    has_left: Arc<AtomicBool>,
}

impl TerminalConsole {
    /// Takes the flag that a signal sets, and one to set when the user leaves the debugger for good.
    pub fn new(is_signalled: &'static AtomicBool, has_left: Arc<AtomicBool>) -> TerminalConsole {
        TerminalConsole {
            lines: None,
            is_signalled,
            has_left,
        }
    }

    fn wait_for_line(&mut self) -> Option<String> {
        let lines = self.lines.get_or_insert_with(read_lines_in_the_background);
        while !self.is_signalled.load(Ordering::Relaxed) {
            match lines.recv_timeout(SIGNAL_POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                outcome => return outcome.ok(),
            }
        }
        None
    }
}

impl Console for TerminalConsole {
    fn show(&mut self, text: &str) {
        // If nobody can read the prompt, the end of the input soon ends the session.
        _ = write!(io::stdout(), "{}", escape::lines(text));
        _ = io::stdout().flush();
    }

    fn read_line(&mut self) -> Option<String> {
        let line = self.wait_for_line();
        if line.is_none() {
            // No Enter has ended the prompt's line.
            self.show("\n");
        }
        let command = line.filter(|line| !QUIT_COMMANDS.contains(&line.trim()));
        self.has_left.fetch_or(command.is_none(), Ordering::Relaxed);
        command
    }
}

fn read_lines_in_the_background() -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(0);
    thread::spawn(move || {
        let mut typed = io::stdin().lines().map_while(io::Result::ok);
        typed.try_for_each(|line| sender.send(line))
    });
    lines
}
