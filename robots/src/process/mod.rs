//! A robot that is a program on pipes.

mod allowance;
mod fate;
mod pace;
mod pipes;
mod shortage;
mod system;
mod watch;

use std::ffi::OsString;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::time::Duration;

use rebattle_engine::Command;

pub(crate) use allowance::{Allowance, Standing};
pub(crate) use fate::Fate;
pub(crate) use pace::{Ending, Patience};
pub use shortage::ExitWhenOutOfMemory;
pub(crate) use shortage::{check_headroom, check_memory_is_unlimited, is_shortage};
pub use system::is_signal_ignored;
pub(crate) use system::{prepare_host, wait_for_output};

use crate::protocol::parse_commands;
use pace::Pace;
use pipes::Pipes;
use system::Child;
use watch::Watch;

/// A robot program and its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// The executable. Without a slash, it is looked for on `PATH`.
    pub path: PathBuf,
    /// Its arguments.
    pub arguments: Vec<OsString>,
}

/// What a robot has asked for at start-up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wishes {
    pub signal: Option<i32>,
    pub blocking: Option<bool>,
    pub is_named: bool,
}

impl Wishes {
    fn of(output: &[u8]) -> Wishes {
        let (mut commands, mut wishes) = (Vec::new(), Wishes::default());
        parse_commands(output, true, &mut commands);
        for command in commands {
            match command {
                Command::RobotOption { option: 0, value } => wishes.signal = (value != 0).then_some(nix::libc::SIGUSR1),
                Command::RobotOption { option: 2, value } => wishes.signal = (1..=64).contains(&value).then_some(value),
                Command::RobotOption { option: 3, value } => wishes.blocking = Some(value == 0),
                Command::Name(_) => wishes.is_named = true,
                _ => {}
            }
        }
        wishes
    }
}

/// A running robot. Dropping it kills the robot and all that it started.
pub(crate) struct Process {
    child: Child,
    pipes: Pipes,
    /// `None` where the system doesn't tell what a process is doing.
    watch: Option<Watch>,
    pace: Pace,
    pub wishes: Wishes,
    is_starting: bool,
    signal_due: bool,
    /// Those of its processes that handle its signal. A shell wrapper would die of it.
    signalled: Vec<i32>,
}

impl Process {
    /// Starts a program with `greeting` waiting in its input.
    pub fn start(program: &Program, seed: u64, blocking: bool, greeting: &[u8]) -> io::Result<Process> {
        let (mut pipes, streams) = Pipes::new(blocking)?;
        pipes.send(greeting);
        let mut child = Child::spawn(program, seed, streams)?;
        let watch = Watch::new(child.id()).inspect_err(|_| _ = child.kill())?;
        let (pace, wishes) = (Pace::default(), Wishes::default());
        Ok(Process { child, pipes, watch, pace, wishes, is_starting: true, signal_due: true, signalled: Vec::new() })
    }

    pub fn id(&self) -> i32 {
        self.child.id()
    }

    /// Writes a whole batch at once, and then signals once.
    pub fn begin_turn(&mut self, batch: &[u8]) {
        self.pipes.send(batch);
        self.pace.begin_turn();
        self.signal_due = true;
        self.send_signal();
    }

    fn send_signal(&mut self) {
        if let (Some(signal), true, [_, ..]) = (self.wishes.signal, self.signal_due, &self.signalled[..]) {
            self.signalled.iter().for_each(|&process| system::signal(process, signal));
            self.signal_due = false;
        }
    }

    /// Takes in what the robot has written, without judging whether it has finished.
    pub fn drain(&mut self) {
        let before = self.pipes.output().len();
        self.pipes.pump(self.pace.byte_allowance());
        if self.is_starting && self.pipes.output().len() > before {
            self.wishes = Wishes::of(self.pipes.output());
        }
    }

    /// Looks at the robot once, and says why its turn is over, if it is.
    pub fn poll(&mut self, patience: &Patience) -> Option<Ending> {
        // The order matters: a robot that is waiting after its pipe was seen empty has written all of its answer.
        let unread = self.pipes.unread();
        if unread > 0 && self.pace.may_yet_read() {
            return None;
        }
        let survey = self.watch.as_mut().map(|watch| watch.survey(self.wishes.signal, patience.unlimited));
        let asked = self.wishes.signal;
        self.drain();
        if self.pipes.is_flooded(self.pace.byte_allowance()) {
            return Some(Ending::Flood);
        }
        let (Some(watch), Some(survey)) = (&mut self.watch, survey.filter(|survey| !survey.is_blind)) else {
            if self.wishes.signal.is_some() && self.pace.elapsed() > patience.tick / 2 {
                self.signalled = vec![self.child.id()];
                self.send_signal();
            }
            return if self.child.has_exited() {
                Some(Ending::Exited)
            } else {
                self.pace.blind_ending(patience, self.is_starting)
            };
        };
        if survey.has_exited {
            return Some(Ending::Exited);
        }
        if asked != self.wishes.signal {
            return None;
        }
        // Some robots ask for a signal before they can take it, so the first is held until they wait.
        if let Some(signal) = asked.filter(|_| survey.is_asleep || self.pace.has_run_a_while()) {
            watch.handlers(signal, &mut self.signalled);
            if self.signal_due && !self.signalled.is_empty() {
                self.send_signal();
                return None;
            }
        }
        let is_unnamed = self.is_starting && !self.wishes.is_named;
        self.pace.judge(watch, &survey, pace::Turn { unread, is_starting: self.is_starting, is_unnamed }, patience)
    }

    /// Fails if the host has lacked the means to watch the robot, so that a turn may have ended wrongly.
    pub fn check_watch(&self) -> io::Result<()> {
        self.watch.as_ref().map_or(Ok(()), Watch::check)
    }

    /// Ends the turn, and moves the robot's commands to `batch`.
    pub fn end_turn(&mut self, ending: Ending, batch: &mut Vec<Command>) {
        self.is_starting = false;
        self.pace.end_turn(ending);
        let used = parse_commands(self.pipes.output(), !ending.is_late(), batch);
        self.pipes.consume(used);
    }

    /// What the robot has written to its standard error since the last call, and how many bytes of it were dropped.
    pub fn take_errors(&mut self) -> (Vec<u8>, usize) {
        self.pipes.take_errors()
    }

    /// The pipes on which the robot may write.
    pub fn outputs(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.pipes.outputs(self.pace.byte_allowance())
    }

    /// The CPU time that the robot and its children have used.
    pub fn cpu_used(&mut self) -> Duration {
        self.watch.as_mut().map_or_else(|| system::cpu_time(self.child.id()), |watch| watch.cpu_with_the_dead())
    }

    /// Whether a robot whose turn has not ended is behind, rather than polling.
    pub fn seems_busy(&self) -> bool {
        self.pace.listens || self.pipes.unread() > 0
    }

    pub fn has_exited(&self) -> bool {
        self.child.has_exited()
    }

    /// Kills what is left of the robot, and says how it ended.
    pub fn kill(&mut self) -> Fate {
        // Children that have left the process group are known only to the watch.
        if let Some(mut watch) = self.watch.take() {
            watch.survivors().into_iter().for_each(|process| system::signal(process, nix::libc::SIGKILL));
        }
        self.child.kill()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
