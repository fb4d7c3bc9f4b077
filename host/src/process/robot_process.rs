//! This module takes one process of a robot through its turns, on either clock.

use std::io;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rebattle_engine::{Command, Input};
use rebattle_robots::protocol::{ASK_TO_END_TURNS, END_OF_TURN, parse_commands};

use super::budget::{Budget, TurnKind, TurnLimits};
use super::child::{Child, Launch};
use super::end_marks::EndMarks;
use super::ending::{Ending, Step};
use super::fate::Fate;
use super::pipes::{ErrorOutput, PipeMode, Pipes};
use super::real_clock::RealClock;
use super::signals::{pause_process_group, send_signal};
use super::startup_options::StartupOptions;
use super::system::cpu_time;
use crate::error::HostError;
use crate::hosting::{Clock, Hosting};
use crate::program::Program;
use crate::remark::{Excess, Remark};
use crate::sandbox::{self, Supervision};

/// The limits on a robot's memory and files together are checked this often.
const EXCESS_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// These decide all that is random for a process.
#[derive(Clone, Copy)]
pub(crate) struct Seeds {
    /// The robot is told this one.
    pub told: u64,
    /// A confined robot's random bytes, date and addresses come from this one.
    pub entropy: u64,
}

/// This is a running robot. Dropping it kills the robot and all that it started.
pub(crate) struct Process {
    pub(super) child: Child,
    pub(super) pipes: Pipes,
    /// This is `None` if the robot is trusted.
    pub(super) supervision: Option<Box<dyn Supervision + Send>>,
    /// This is `None` if the robot is on the game's clock.
    pub(super) real_clock: Option<RealClock>,
    pub(super) options: StartupOptions,
    pub(super) kind: TurnKind,
    pub(super) budget: Budget,
    pub(super) end_marks: EndMarks,
    /// This is set until the robot has been sent its signal for this turn.
    pub(super) is_signal_due: bool,
    /// Whether robots share an allowed path, through which something outside may answer.
    pub(super) has_company: bool,
    /// The host last took a close look at the robot, or began its turn, at this time.
    pub(super) last_look: Instant,
    /// The user has yet to be told these.
    pub(super) remarks: Vec<Remark>,
    /// Whether the last look found new output, so that the robot may soon fill a pipe.
    pub(super) is_writing: bool,
    pub(super) greeting_bytes: usize,
    pub(super) were_pipes_changed: bool,
    was_busy: bool,
    next_excess_check: Instant,
    excess: Option<Excess>,
}

impl Process {
    /// Starts a program with `greeting` waiting in its input, and begins its start-up.
    pub fn start(
        program: &Program,
        hosting: &Hosting,
        limits: &TurnLimits,
        seeds: Seeds,
        pipe_mode: PipeMode,
        greeting: &[u8],
    ) -> Result<Process, HostError> {
        let explain = |error| HostError::from_refused_start(program, error);
        let (pipes, streams) = Pipes::new(pipe_mode).map_err(explain)?;
        let launch = Launch::new(program, seeds.told, streams).map_err(explain)?;
        let mut supervision = None;
        let child = if program.is_trusted {
            launch.spawn().map_err(explain)?
        } else {
            let confined = sandbox::start(launch, program, hosting, pipe_mode, seeds.entropy)?;
            supervision = Some(confined.supervision);
            confined.child
        };
        let mut real_clock = None;
        if program.is_trusted || hosting.clock == Clock::Realtime {
            real_clock = Some(RealClock::new(child.id()).map_err(explain)?);
        }
        let now = Instant::now();
        let mut process = Process {
            child,
            pipes,
            supervision,
            real_clock,
            options: StartupOptions::default(),
            kind: TurnKind::StartUp,
            budget: Budget::default(),
            end_marks: EndMarks::default(),
            is_signal_due: false,
            has_company: !hosting.confinement.allowed.is_empty(),
            last_look: now,
            remarks: Vec::new(),
            is_writing: false,
            greeting_bytes: greeting.len(),
            were_pipes_changed: false,
            was_busy: false,
            next_excess_check: now + EXCESS_CHECK_INTERVAL,
            excess: None,
        };
        process.begin_turn(TurnKind::StartUp, &mut greeting.to_vec(), limits, now);
        Ok(process)
    }

    pub fn id(&self) -> i32 {
        self.child.id()
    }

    pub fn is_on_game_clock(&self) -> bool {
        self.real_clock.is_none()
    }

    /// Says whether the robot is on the game's clock, and was running at its last step.
    pub fn was_busy(&self) -> bool {
        self.was_busy
    }

    pub fn supervision(&mut self) -> Option<&mut (dyn Supervision + Send + 'static)> {
        self.supervision.as_deref_mut()
    }

    /// Returns the kind of pipes that the robot has asked for, if it has asked and has not been given them as it ran.
    pub fn requested_pipe_mode(&self) -> Option<PipeMode> {
        if self.were_pipes_changed {
            None
        } else {
            self.options.pipe_mode
        }
    }

    /// Says whether the robot gave its name at start-up.
    pub fn is_named(&self) -> bool {
        self.options.is_named
    }

    /// Counts the bytes that the robot has yet to read.
    pub fn unread_bytes(&self) -> usize {
        self.pipes.unread_bytes()
    }

    /// Writes all of a turn's messages at once, and then signals once. `messages` is left empty.
    pub fn begin_turn(&mut self, kind: TurnKind, messages: &mut Vec<u8>, limits: &TurnLimits, now: Instant) {
        self.kind = kind;
        self.last_look = now;
        self.is_writing = false;
        self.budget.begin_turn();
        self.end_marks.begin_turn();
        if let Some(real_clock) = &mut self.real_clock {
            real_clock.begin_turn(now);
        }
        if let Some(supervision) = &mut self.supervision {
            supervision.begin_turn(limits.length_of(kind));
        }
        if kind == TurnKind::Bystander {
            return;
        }
        if self.options.ends_own_turns && kind == TurnKind::Tick {
            self.send_with_end_mark(messages);
        } else {
            self.pipes.send(messages);
        }
        messages.clear();
        self.is_signal_due = true;
        self.send_signal_if_due();
    }

    /// Does what can be done for the robot without waiting, and says how it stands.
    pub fn step(&mut self, now: Instant, limits: &TurnLimits) -> io::Result<Step> {
        if self.has_excess(now) {
            return Ok(Step::Ended(Ending::Exited));
        }
        if self.is_on_game_clock() {
            let step = self.step_on_game_clock(now, limits)?;
            self.was_busy = step == Step::Busy;
            Ok(step)
        } else {
            Ok(self.judge_on_real_clock(now, limits)?.map_or(Step::Busy, Step::Ended))
        }
    }

    /// Lists the files that become readable when there is something to do for the robot.
    pub fn wake_files(&self) -> Vec<BorrowedFd<'_>> {
        let mut files = self
            .supervision
            .as_ref()
            .map_or(Vec::new(), |supervision| supervision.news_files());
        // On the game's clock the output is read once, when the turn is over.
        if !self.is_on_game_clock() {
            files.extend(self.pipes.output_pipes(self.budget.byte_allowance()));
        }
        files
    }

    /// Takes in what has happened. `is_ready` has an entry for each of [`Process::wake_files`].
    pub fn take_news(&mut self, is_ready: &[bool]) -> io::Result<()> {
        match &mut self.supervision {
            Some(supervision) => supervision.take_news(is_ready),
            None => Ok(()),
        }
    }

    /// Returns how long the host may wait for those files before it must look at the robot again.
    pub fn patience(&self) -> Duration {
        match &self.real_clock {
            Some(real_clock) => real_clock.pause(),
            None => self.look_interval(),
        }
    }

    /// Takes in what the robot has written, without judging whether it has finished. Returns whether anything moved.
    pub fn drain(&mut self) -> bool {
        let has_moved = self.pipes.pump(self.budget.byte_allowance());
        if has_moved && self.kind == TurnKind::StartUp {
            let had_asked = self.options.ends_own_turns;
            self.options = StartupOptions::parse(self.pipes.output());
            // The greeting went out before the robot had asked for this.
            if self.options.ends_own_turns && !had_asked {
                self.send_with_end_mark(&mut Vec::new());
                self.is_signal_due = true;
            }
        }
        has_moved
    }

    /// Ends the turn, and moves the robot's commands to `batch`. Returns how many bytes they took.
    pub fn end_turn(&mut self, ending: Ending, batch: &mut Vec<Input>) -> usize {
        self.budget.end_turn(ending);
        self.pipes.keep_mode();
        let mut output = self.pipes.output();
        if let Some(real_clock) = &mut self.real_clock {
            real_clock.end_turn(ending);
            // What follows the mark has raced with the host, so it always belongs to the next turn.
            if self.options.ends_own_turns && ending == Ending::Finished && self.kind != TurnKind::Farewell {
                output = &output[..self.end_marks.find_last(output).unwrap_or(output.len())];
            }
        }
        // A robot that was cut off may be in the middle of a command.
        let is_output_complete = !ending.is_late();
        let mut commands = Vec::new();
        let parsed_bytes = parse_commands(output, is_output_complete, &mut commands);
        self.pipes.consume_output(parsed_bytes);
        // These two are between the robot and the host, and no part of the game.
        for command in commands {
            match command {
                Command::Unknown(line) if self.options.ends_own_turns && &*line == END_OF_TURN => {
                    self.end_marks.count_taken()
                }
                command if command == ASK_TO_END_TURNS && self.kind == TurnKind::StartUp => {}
                command => batch.push(command.into()),
            }
        }
        parsed_bytes
    }

    /// Takes what the robot has written to its standard error since the last call.
    pub fn take_errors(&mut self) -> ErrorOutput {
        self.pipes.take_errors()
    }

    pub fn take_remarks(&mut self) -> Vec<Remark> {
        std::mem::take(&mut self.remarks)
    }

    /// Returns the folders of the host's making in which the robot works.
    pub fn private_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.supervision
            .iter()
            .flat_map(|supervision| supervision.private_folders())
    }

    /// Returns the CPU time that the robot and its children have used.
    pub fn cpu_used(&mut self) -> Duration {
        if let Some(supervision) = &self.supervision {
            return supervision.cpu_used();
        }
        match self.real_clock.as_mut().and_then(RealClock::watch) {
            Some(watch) => watch.cpu_including_reaped(),
            None => cpu_time(self.child.id()),
        }
    }

    /// Stops the robot until someone sends its group `SIGCONT`.
    pub fn pause(&mut self) -> io::Result<()> {
        match &mut self.supervision {
            Some(supervision) => supervision.pause(),
            None => pause_process_group(self.child.id()),
        }
    }

    /// Sends the robot a signal that is ignored where it has no handler. Returns false if it is known to have none.
    pub fn send_harmless_signal(&mut self, signal: i32) -> bool {
        match &mut self.supervision {
            Some(supervision) => supervision.offer_signal(signal),
            None => {
                send_signal(-self.child.id(), signal);
                true
            }
        }
    }

    /// Kills what is left of the robot, and says how it ended.
    pub fn kill(&mut self) -> Fate {
        // A trusted robot's children may have left its process group, and are then known only to the watch.
        if let Some(mut watch) = self.real_clock.as_mut().and_then(RealClock::take_watch) {
            for descendant in watch.living_descendants() {
                send_signal(descendant, nix::libc::SIGKILL);
            }
        }
        let fate = self.child.kill();
        self.excess.map_or(fate, Fate::Excess)
    }

    pub(super) fn is_flooded(&self) -> bool {
        self.pipes.is_flooded(self.budget.byte_allowance())
    }

    /// Says whether the robot ends its own turns, and has yet to end this one.
    pub(super) fn owes_end_mark(&self) -> bool {
        self.end_marks.find_last(self.pipes.output()).is_none()
    }

    /// Sends the robot its signal, if it has asked for one, this turn's is due, and a process can take it.
    pub(super) fn send_signal_if_due(&mut self) -> bool {
        let Some(signal) = self.options.signal else {
            return false;
        };
        if !self.is_signal_due {
            return false;
        }
        let is_sent = match (&self.real_clock, &mut self.supervision) {
            (Some(real_clock), _) => real_clock.signal_handlers(signal),
            (None, Some(supervision)) => supervision.offer_signal(signal),
            (None, None) => false,
        };
        self.is_signal_due = !is_sent;
        is_sent
    }

    fn send_with_end_mark(&mut self, messages: &mut Vec<u8>) {
        messages.extend(END_OF_TURN.bytes().chain(*b" \n"));
        if self.pipes.send(messages) {
            self.end_marks.count_sent();
        }
    }

    /// Checks now and then whether the robot's processes or files together have passed a limit.
    fn has_excess(&mut self, now: Instant) -> bool {
        if now >= self.next_excess_check
            && self.excess.is_none()
            && let Some(supervision) = &self.supervision
        {
            self.excess = supervision.excess();
            self.next_excess_check = Instant::now() + EXCESS_CHECK_INTERVAL;
        }
        self.excess.is_some()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}
