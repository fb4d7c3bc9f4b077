//! This module takes one process of a robot through its turns. The order of its system calls matters.

use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rebattle_engine::Input;
use rebattle_robots::protocol::parse_commands;

use super::child::Child;
use super::ending::Ending;
use super::fate::Fate;
use super::pace::{Pace, TurnFacts, TurnLimits};
use super::pipes::{ErrorOutput, PipeMode, Pipes};
use super::signals::send_signal;
use super::spawner::Spawner;
use super::startup_options::StartupOptions;
use super::system::cpu_time;
use super::watch::{StoppedMeans, Survey, Watch};
use crate::program::Program;

/// This is a running robot. Dropping it kills the robot and all that it started.
pub(crate) struct Process {
    child: Child,
    pipes: Pipes,
    /// This is `None` where the system doesn't tell what a process is doing.
    watch: Option<Watch>,
    pace: Pace,
    options: StartupOptions,
    is_starting: bool,
    /// This is set until the robot has been sent its signal for this turn.
    is_signal_due: bool,
    /// These are those of its processes that handle its signal. A shell wrapper would die of it.
    signal_handlers: Vec<i32>,
}

impl Process {
    /// Starts a program with `greeting` waiting in its input.
    pub fn start(
        spawner: &Spawner,
        program: &Program,
        seed: u64,
        pipe_mode: PipeMode,
        greeting: &[u8],
    ) -> io::Result<Process> {
        let (mut pipes, streams) = Pipes::new(pipe_mode)?;
        pipes.send(greeting);
        let mut child = Child::spawn(spawner, program, seed, streams)?;
        let watch = match Watch::new(child.id()) {
            Ok(watch) => watch,
            Err(error) => {
                child.kill();
                return Err(error);
            }
        };
        Ok(Process {
            child,
            pipes,
            watch,
            pace: Pace::default(),
            options: StartupOptions::default(),
            is_starting: true,
            is_signal_due: true,
            signal_handlers: Vec::new(),
        })
    }

    pub fn id(&self) -> i32 {
        self.child.id()
    }

    /// Returns the kind of pipes that the robot has asked for, if it has asked.
    pub fn requested_pipe_mode(&self) -> Option<PipeMode> {
        self.options.pipe_mode
    }

    /// Writes all of a turn's messages at once, and then signals once.
    pub fn begin_turn(&mut self, messages: &[u8]) {
        self.pipes.send(messages);
        self.pace.begin_turn();
        self.is_signal_due = true;
        self.send_signal_if_due();
    }

    /// Takes in what the robot has written, without judging whether it has finished.
    pub fn drain(&mut self) {
        let length_before = self.pipes.output().len();
        self.pipes.pump(self.pace.byte_allowance());
        if self.is_starting && self.pipes.output().len() > length_before {
            self.options = StartupOptions::parse(self.pipes.output());
        }
    }

    /// Looks at the robot once, and says why its turn is over, if it is.
    pub fn poll(&mut self, limits: &TurnLimits) -> Option<Ending> {
        // The order matters: count its unread input, then survey it, then read its output. A robot that is waiting
        // after its pipe was seen empty has written all of its answer.
        let unread_bytes = self.pipes.unread_bytes();
        if unread_bytes > 0 && self.pace.may_yet_read() {
            return None;
        }
        let surveyed_signal = self.options.signal;
        let survey = self.survey(limits);
        self.drain();

        if self.pipes.is_flooded(self.pace.byte_allowance()) {
            return Some(Ending::Flood);
        }
        let Some(survey) = survey else {
            return self.poll_blind(limits);
        };
        if survey.has_exited {
            return Some(Ending::Exited);
        }
        if surveyed_signal != self.options.signal {
            // The robot has only now asked for its signal, so the survey is out of date.
            return None;
        }
        self.judge(&survey, unread_bytes, limits)
    }

    /// Fails if the host has lacked the means to watch the robot, so that a turn may have ended wrongly.
    pub fn check_watch(&self) -> io::Result<()> {
        match &self.watch {
            Some(watch) => watch.check(),
            None => Ok(()),
        }
    }

    /// Ends the turn, and moves the robot's commands to `batch`.
    pub fn end_turn(&mut self, ending: Ending, batch: &mut Vec<Input>) {
        self.is_starting = false;
        self.pace.end_turn(ending);
        // A robot that was cut off may be in the middle of a command.
        let is_output_complete = !ending.is_late();
        let mut commands = Vec::new();
        let parsed_bytes = parse_commands(self.pipes.output(), is_output_complete, &mut commands);
        batch.extend(commands.into_iter().map(Input::Command));
        self.pipes.consume_output(parsed_bytes);
    }

    /// Takes what the robot has written to its standard error since the last call.
    pub fn take_errors(&mut self) -> ErrorOutput {
        self.pipes.take_errors()
    }

    /// Lists the pipes on which the robot may write.
    pub fn output_pipes(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.pipes.output_pipes(self.pace.byte_allowance())
    }

    /// Returns the CPU time that the robot and its children have used.
    pub fn cpu_used(&mut self) -> Duration {
        match &mut self.watch {
            Some(watch) => watch.cpu_including_reaped(),
            None => cpu_time(self.child.id()),
        }
    }

    /// Says whether a robot whose turn has not ended is behind, rather than polling.
    pub fn seems_busy(&self) -> bool {
        self.pace.usually_listens() || self.pipes.unread_bytes() > 0
    }

    pub fn has_exited(&self) -> bool {
        self.child.has_exited()
    }

    /// Kills what is left of the robot, and says how it ended.
    pub fn kill(&mut self) -> Fate {
        // Children that have left the process group are known only to the watch.
        if let Some(mut watch) = self.watch.take() {
            for descendant in watch.living_descendants() {
                send_signal(descendant, nix::libc::SIGKILL);
            }
        }
        self.child.kill()
    }

    /// Looks at the robot's threads. Returns `None` if the system doesn't tell what they are doing.
    fn survey(&mut self, limits: &TurnLimits) -> Option<Survey> {
        let stopped_means = if limits.unlimited {
            StoppedMeans::Running
        } else {
            StoppedMeans::Parked
        };
        let survey = self.watch.as_mut()?.survey(self.options.signal, stopped_means);
        if survey.is_blind { None } else { Some(survey) }
    }

    /// Judges the turn of a robot that can't be watched, by the wall clock.
    fn poll_blind(&mut self, limits: &TurnLimits) -> Option<Ending> {
        // There is no telling when it can take its first signal, so it is given half a tick.
        if self.options.signal.is_some() && self.pace.elapsed() > limits.tick / 2 {
            self.signal_handlers = vec![self.child.id()];
            self.send_signal_if_due();
        }
        if self.child.has_exited() {
            return Some(Ending::Exited);
        }
        let turn_length = if self.is_starting { limits.startup } else { limits.tick };
        (self.pace.elapsed() >= turn_length).then_some(Ending::Blind)
    }

    /// Judges the turn of a living robot by a fresh survey, unless the robot first needs its signal.
    fn judge(&mut self, survey: &Survey, unread_bytes: usize, limits: &TurnLimits) -> Option<Ending> {
        let watch = self.watch.as_ref()?;
        // Some robots ask for a signal before they can take it, so the first is held until they wait.
        if let Some(signal) = self.options.signal
            && (survey.is_asleep || self.pace.has_run_a_while())
        {
            self.signal_handlers.clear();
            self.signal_handlers.extend(watch.handlers_of(signal));
            if self.is_signal_due && !self.signal_handlers.is_empty() {
                self.send_signal_if_due();
                return None;
            }
        }
        let facts = TurnFacts {
            unread_bytes,
            is_starting: self.is_starting,
            is_unnamed: self.is_starting && !self.options.is_named,
        };
        self.pace.judge(watch, survey, facts, limits)
    }

    fn send_signal_if_due(&mut self) {
        if let Some(signal) = self.options.signal
            && self.is_signal_due
            && !self.signal_handlers.is_empty()
        {
            for &process in &self.signal_handlers {
                send_signal(process, signal);
            }
            self.is_signal_due = false;
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
