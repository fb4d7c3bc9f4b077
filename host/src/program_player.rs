//! This module follows one robot program through a whole sequence, in which it may have several processes.

use std::os::fd::BorrowedFd;

use rebattle_engine::{HostAct, Message, RobotId, Rules, Warning};
use rebattle_robots::NoteKind;
use rebattle_robots::protocol::{six_digits, write_message};

use crate::allowance::{Allowance, AllowanceStatus};
use crate::answers::{Answers, Exit};
use crate::error::{HostError, StartFailure};
use crate::process::{Ending, ErrorOutput, Fate, LazySpawner, PipeMode, Process, TurnLimits};
use crate::program::Program;
use crate::shortage::{check_headroom, check_memory_is_unlimited};

/// This much of a robot's standard error is kept from one game. What it writes just before an exit is kept regardless.
const ERROR_BYTES_PER_GAME: usize = 256 * 1024;

/// This says which kind of turn a program is in, if any.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TurnPhase {
    StartUp,
    Playing,
    Over,
}

/// This is a robot that a program plays.
pub(crate) struct ProgramPlayer {
    robot: RobotId,
    program: Program,
    seed: u64,
    pipe_mode: PipeMode,
    process: Option<Process>,
    phase: TurnPhase,
    /// This holds the messages for its next turn or, during start-up, its greeting.
    outbox: Vec<u8>,
    error_bytes_this_game: usize,
    allowance: Allowance,
    /// This is the game time at which the allowance is next checked. It is also checked after a late turn.
    next_allowance_check: f64,
    was_late: bool,
}

impl ProgramPlayer {
    pub fn new(robot: RobotId, program: Program, seed: u64) -> ProgramPlayer {
        ProgramPlayer {
            robot,
            program,
            seed,
            pipe_mode: PipeMode::NonBlocking,
            process: None,
            phase: TurnPhase::Over,
            outbox: Vec::new(),
            error_bytes_this_game: 0,
            allowance: Allowance::default(),
            next_allowance_check: 0.0,
            was_late: false,
        }
    }

    pub fn robot(&self) -> RobotId {
        self.robot
    }

    pub fn process_id(&self) -> Option<i32> {
        self.process.as_ref().map(Process::id)
    }

    pub fn is_in_turn(&self) -> bool {
        self.phase != TurnPhase::Over
    }

    /// Says whether the robot has a process that has not exited.
    pub fn is_running(&self) -> bool {
        self.process.as_ref().is_some_and(|process| !process.has_exited())
    }

    /// Lists the pipes on which the robot may write.
    pub fn output_pipes(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.process.iter().flat_map(Process::output_pipes)
    }

    /// Keeps a message for the robot's next turn or start.
    pub fn queue(&mut self, message: &Message) {
        write_message(message, &mut self.outbox);
    }

    /// Starts a process, and greets it with what is queued.
    pub fn start(&mut self, spawner: &mut LazySpawner) -> Result<(), HostError> {
        self.stop();
        self.allowance = Allowance::default();
        self.next_allowance_check = 0.0;
        let spawner = spawner.get().map_err(HostError::Shortage)?;
        let process = Process::start(spawner, &self.program, self.seed, self.pipe_mode, &self.outbox)
            .map_err(|error| HostError::from_refused_start(&self.program, error))?;
        self.process = Some(process);
        self.phase = TurnPhase::StartUp;
        Ok(())
    }

    /// Kills the robot's process, if it has one.
    pub fn stop(&mut self) {
        self.process = None;
    }

    pub fn begin_game(&mut self) {
        self.error_bytes_this_game = 0;
    }

    /// Sends what is queued, and then `messages`. If there are none the robot has no turn, and the queue waits.
    pub fn begin_turn(&mut self, messages: &[Message]) {
        for message in messages {
            self.queue(message);
        }
        let Some(process) = &mut self.process else {
            self.outbox.clear();
            return;
        };
        if !messages.is_empty() {
            process.begin_turn(&self.outbox);
            self.outbox.clear();
            self.phase = TurnPhase::Playing;
        }
    }

    /// Takes in what the robot has written, without judging whether it has finished.
    pub fn drain(&mut self) {
        if let Some(process) = &mut self.process {
            process.drain();
        }
    }

    /// Says why the turn is over, if it is. A robot that turns out to need blocking pipes is started again.
    pub fn poll(&mut self, limits: &TurnLimits, spawner: &mut LazySpawner) -> Result<Option<Ending>, HostError> {
        let Some(process) = &mut self.process else {
            return Ok(None);
        };
        let ending = process.poll(limits);
        process.check_watch().map_err(HostError::Shortage)?;
        let may_restart = self.phase == TurnPhase::StartUp && self.pipe_mode == PipeMode::NonBlocking;
        if may_restart && needs_blocking_pipes(process, ending) {
            // What the first process said is dropped, since how far it got depends on timing.
            self.pipe_mode = PipeMode::Blocking;
            self.start(spawner)?;
            return Ok(None);
        }
        Ok(ending)
    }

    /// Says how a turn ends when the real-time clock doesn't wait for it.
    pub fn ending_on_the_clock(&self) -> Ending {
        if self.process.as_ref().is_some_and(Process::seems_busy) {
            Ending::Overtaken
        } else {
            Ending::OnTime
        }
    }

    /// Gathers what the robot did in its turn. Fails if it has exited, and that may not be its own doing.
    pub fn end_turn(&mut self, ending: Ending, answers: &mut Answers) -> Result<(), HostError> {
        let was_starting = self.phase == TurnPhase::StartUp;
        self.phase = TurnPhase::Over;
        if was_starting {
            self.outbox.clear();
        }
        let Some(process) = &mut self.process else {
            return Ok(());
        };
        process.end_turn(ending, answers.batch_mut(self.robot));
        let errors = process.take_errors();
        self.note_errors(&errors, ending, answers);
        if let Some(reason) = ending.fallback_reason() {
            answers.add_note(self.robot, NoteKind::Fallback, reason);
        }
        self.was_late = ending.is_late();
        if self.was_late {
            answers.add_act(self.robot, HostAct::Late);
        }
        if ending == Ending::Exited
            && let Some(fate) = self.reap()
        {
            check_headroom().map_err(HostError::Shortage)?;
            if was_starting {
                self.check_exit_at_startup(fate, &errors)?;
            }
            answers.add_act(self.robot, HostAct::Exited(fate.to_string().into()));
            answers.exits.push(Exit {
                robot: self.robot,
                may_be_from_outside: fate.may_be_from_outside(),
            });
        }
        Ok(())
    }

    /// Counts a tick against the CPU allowance, and warns or disqualifies the robot if that is due.
    pub fn charge_allowance(&mut self, tick_seconds: f64, rules: &Rules, answers: &mut Answers) {
        let Some(process) = &mut self.process else {
            return;
        };
        self.allowance.time_played += tick_seconds;
        if self.allowance.time_played < self.next_allowance_check && !self.was_late {
            return;
        }
        self.next_allowance_check = self.allowance.time_played + rules.cpu_check_interval;
        let cpu_used = process.cpu_used().as_secs_f64();
        answers.add_note(self.robot, NoteKind::CpuUse, &format!("{cpu_used:.3}"));
        match self.allowance.charge(cpu_used, rules) {
            AllowanceStatus::Fine => {}
            AllowanceStatus::RunningOut { seconds_left } => {
                let warning = Message::Warning {
                    kind: Warning::CpuTimeLow,
                    text: six_digits(seconds_left).into(),
                };
                answers.add_sent(self.robot, &warning);
                self.queue(&warning);
            }
            AllowanceStatus::Overrun => {
                answers.add_act(self.robot, HostAct::Disqualified);
                self.stop();
            }
        }
    }

    /// Adds what the robot has said since its last turn to its batch.
    pub fn take_last_commands(&mut self, answers: &mut Answers) {
        if let Some(process) = &mut self.process {
            process.drain();
            process.end_turn(Ending::Exited, answers.batch_mut(self.robot));
        }
    }

    /// Makes notes of a turn's standard error, as far as the game has room for it.
    fn note_errors(&mut self, errors: &ErrorOutput, ending: Ending, answers: &mut Answers) {
        let had_room = self.error_bytes_this_game < ERROR_BYTES_PER_GAME;
        self.error_bytes_this_game += errors.tail.len();
        let is_full = self.error_bytes_this_game >= ERROR_BYTES_PER_GAME;
        if had_room && (errors.dropped_bytes > 0 || is_full) {
            answers.add_note(
                self.robot,
                NoteKind::Limit,
                "wrote more to its standard error than is kept",
            );
        }
        if !errors.tail.is_empty() && (had_room || ending == Ending::Exited) {
            answers.add_note(self.robot, NoteKind::StandardError, &errors.text());
        }
    }

    /// Kills what is left of the process, releases its files, and says how it ended.
    fn reap(&mut self) -> Option<Fate> {
        let mut process = self.process.take()?;
        Some(process.kill())
    }

    /// Fails if an exit during start-up may be due to something missing or to a memory limit.
    fn check_exit_at_startup(&self, fate: Fate, errors: &ErrorOutput) -> Result<(), HostError> {
        if let Some(status) = fate.could_not_run_status() {
            let last_error_line = errors.text().trim_end().lines().last().map(str::to_owned);
            let cause = StartFailure::MissingDependency {
                status,
                last_error_line,
            };
            return Err(HostError::CannotStart {
                program: self.program.path.clone(),
                cause,
            });
        }
        if fate != Fate::Status(0) {
            check_memory_is_unlimited().map_err(HostError::Shortage)?;
        }
        Ok(())
    }
}

/// Says whether a process that was started with non-blocking pipes needs blocking ones. One that has exited is reaped.
fn needs_blocking_pipes(process: &mut Process, ending: Option<Ending>) -> bool {
    // A robot that exits at once has most likely taken an empty non-blocking pipe for the end of its input.
    let has_given_up = ending == Some(Ending::Exited) && !process.kill().may_be_from_outside();
    match process.requested_pipe_mode() {
        Some(mode) => mode == PipeMode::Blocking,
        None => has_given_up,
    }
}
