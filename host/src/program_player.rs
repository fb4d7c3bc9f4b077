//! This module follows one robot program through a whole sequence, in which it may have several processes.

use std::io;
use std::time::Instant;

use rebattle_engine::random::derive_seed;
use rebattle_engine::{HostAct, Message, RobotId, Rules, Warning};
use rebattle_robots::NoteKind;
use rebattle_robots::protocol::{six_digits, write_message};

use crate::allowance::{Allowance, AllowanceStatus};
use crate::answers::{Answers, Exit};
use crate::error::{HostError, StartFailure};
use crate::habits::Habits;
use crate::hosting::Hosting;
use crate::pdb::{Console, PAUSE_SIGNAL, PdbLink};
use crate::post_mortem::PostMortem;
use crate::process::{Ending, ErrorOutput, PipeMode, Process, Seeds, Step, TurnKind, TurnLimits};
use crate::program::Program;
use crate::redaction::Redaction;
use crate::remark::Remark;

/// This much of a robot's standard error is kept from one game. What it writes just before an exit is kept regardless.
const ERROR_BYTES_PER_GAME: usize = 256 * 1024;

/// These are the terms on which all of a host's programs play.
pub(crate) struct Terms {
    pub hosting: Hosting,
    pub limits: TurnLimits,
}

/// This is a robot that a program plays.
pub(crate) struct ProgramPlayer {
    robot: RobotId,
    program: Program,
    /// This is the seed of its latest start.
    seed: u64,
    pipe_mode: PipeMode,
    process: Option<Process>,
    /// This is the turn that the robot is in, if it is in one.
    turn: Option<TurnKind>,
    /// This holds the messages for its next turn or, during start-up, its greeting.
    outbox: Vec<u8>,
    habits: Habits,
    /// These are made only once, though they hold for every turn.
    lasting_remarks: Vec<Remark>,
    redaction: Redaction,
    error_bytes_this_game: usize,
    allowance: Allowance,
    /// This is the game time at which the allowance is next checked. It is also checked after a late turn.
    next_allowance_check: f64,
    was_late: bool,
    pdb: Option<PdbLink>,
}

impl ProgramPlayer {
    pub fn new(robot: RobotId, program: Program) -> ProgramPlayer {
        ProgramPlayer {
            robot,
            program,
            seed: 0,
            pipe_mode: PipeMode::NonBlocking,
            process: None,
            turn: None,
            outbox: Vec::new(),
            habits: Habits::default(),
            lasting_remarks: Vec::new(),
            redaction: Redaction::default(),
            error_bytes_this_game: 0,
            allowance: Allowance::default(),
            next_allowance_check: 0.0,
            was_late: false,
            pdb: None,
        }
    }

    pub fn robot(&self) -> RobotId {
        self.robot
    }

    pub fn process(&self) -> Option<&Process> {
        self.process.as_ref()
    }

    pub fn process_mut(&mut self) -> Option<&mut Process> {
        self.process.as_mut()
    }

    pub fn is_in_turn(&self) -> bool {
        self.turn.is_some()
    }

    /// Keeps a message for the robot's next turn or start.
    pub fn queue(&mut self, message: &Message) {
        write_message(message, &mut self.outbox);
    }

    /// Starts a process, and greets it with what is queued.
    pub fn start(&mut self, seed: u64, terms: &Terms) -> Result<(), HostError> {
        self.seed = seed;
        self.start_process(terms)
    }

    /// Connects pdb to a console, in the processes that are started from now on.
    pub fn connect_pdb(&mut self, console: Box<dyn Console>) -> io::Result<()> {
        let link = PdbLink::new(console)?;
        self.program.pdb_folder = Some(link.folder()?);
        self.pdb = Some(link);
        Ok(())
    }

    /// Stops the robot in pdb if that is connected, and otherwise for a debugger to attach. Returns whether it could.
    pub fn pause(&mut self) -> bool {
        match &mut self.process {
            Some(process) if self.pdb.is_some() => process.send_harmless_signal(PAUSE_SIGNAL),
            Some(process) => process.pause().is_ok(),
            None => false,
        }
    }

    /// Kills the robot's process, if it has one.
    pub fn stop(&mut self) {
        self.process = None;
        self.turn = None;
    }

    pub fn begin_game(&mut self) {
        self.error_bytes_this_game = 0;
    }

    /// Sends what is queued, and then `messages`. If there are none, the queue waits.
    pub fn begin_turn(&mut self, messages: &[Message], limits: &TurnLimits, now: Instant) {
        for message in messages {
            self.queue(message);
        }
        let Some(process) = &mut self.process else {
            self.outbox.clear();
            return;
        };
        let kind = match messages {
            [] if !process.is_on_game_clock() => return,
            [] => TurnKind::Bystander,
            [Message::ExitRobot] => TurnKind::Farewell,
            _ => TurnKind::Tick,
        };
        process.begin_turn(kind, &mut self.outbox, limits, now);
        self.turn = Some(kind);
    }

    /// Does what can be done for the robot without waiting, and ends its turn if that is over.
    pub fn step(&mut self, now: Instant, terms: &Terms, answers: &mut Answers) -> Result<Step, HostError> {
        loop {
            let Some(process) = &mut self.process else {
                return Ok(Step::Ended(Ending::Exited));
            };
            let step = process.step(now, &terms.limits).map_err(HostError::Shortage)?;
            // A robot that waits for the user's command only looks as if it had finished.
            if let Some(pdb) = &mut self.pdb
                && pdb.attend().map_err(HostError::Shortage)?
            {
                if let Some(supervision) = process.supervision() {
                    supervision.notice_change();
                }
                continue;
            }
            if let Some(file) = process
                .supervision()
                .and_then(|supervision| supervision.foreign_program())
            {
                return Err(self.cannot_start(StartFailure::Not64Bit { file }));
            }
            if self.turn == Some(TurnKind::StartUp)
                && let Some(pipe_mode) = better_pipe_mode(process, self.pipe_mode, step)
            {
                // What the first process said is dropped, since how far it got may depend on timing.
                self.pipe_mode = pipe_mode;
                self.start_process(terms)?;
                continue;
            }
            if let Step::Ended(ending) = step {
                self.end_turn(ending, answers)?;
            }
            return Ok(step);
        }
    }

    /// Gathers what the robot did in its turn. Fails if it has exited, and that may not be its own doing.
    pub fn end_turn(&mut self, ending: Ending, answers: &mut Answers) -> Result<(), HostError> {
        let (Some(kind), Some(process)) = (self.turn.take(), &mut self.process) else {
            return Ok(());
        };
        if kind == TurnKind::StartUp {
            self.outbox.clear();
        }
        let batch = answers.batch_mut(self.robot);
        let first_command = batch.len();
        let bytes = process.end_turn(ending, batch);
        let mut remarks = process.take_remarks();
        if !ending.is_late() && (ending != Ending::Exited || kind == TurnKind::Farewell) {
            remarks.extend(self.habits.see_turn(process, kind, &batch[first_command..], bytes));
        }
        let errors = process.take_errors();
        for remark in remarks {
            self.remark_once(remark, answers);
        }
        if kind == TurnKind::Farewell {
            return Ok(());
        }
        self.note_errors(&errors, ending, answers);
        self.note_ending(ending, kind, answers);
        if ending == Ending::Exited {
            self.note_exit(kind, &errors, answers)?;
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

    fn start_process(&mut self, terms: &Terms) -> Result<(), HostError> {
        self.stop();
        self.allowance = Allowance::default();
        self.next_allowance_check = 0.0;
        self.habits = Habits::default();
        let seeds = Seeds {
            told: self.seed,
            entropy: derive_seed(self.seed, &[1]),
        };
        let process = Process::start(
            &self.program,
            &terms.hosting,
            &terms.limits,
            seeds,
            self.pipe_mode,
            &self.outbox,
        )?;
        self.redaction = Redaction::new(process.private_folders().chain(self.program.folders()));
        self.process = Some(process);
        self.turn = Some(TurnKind::StartUp);
        Ok(())
    }

    fn remark_once(&mut self, remark: Remark, answers: &mut Answers) {
        if !self.lasting_remarks.contains(&remark) {
            self.lasting_remarks.push(remark.clone());
            answers.add_remark(self.robot, remark);
        }
    }

    /// Makes notes of a turn's standard error, as far as the game has room for it.
    fn note_errors(&mut self, errors: &ErrorOutput, ending: Ending, answers: &mut Answers) {
        let had_room = self.error_bytes_this_game < ERROR_BYTES_PER_GAME;
        self.error_bytes_this_game += errors.tail.len();
        let is_full = self.error_bytes_this_game >= ERROR_BYTES_PER_GAME;
        if had_room && (errors.dropped_bytes > 0 || is_full) {
            answers.add_remark(self.robot, Remark::TooMuchStandardError);
        }
        if !errors.tail.is_empty() && (had_room || ending == Ending::Exited) {
            answers.add_note(
                self.robot,
                NoteKind::StandardError,
                &self.redaction.apply(&errors.text()),
            );
        }
    }

    /// A dead robot's turn ends in some way too, but it has nothing to be late for.
    fn note_ending(&mut self, ending: Ending, kind: TurnKind, answers: &mut Answers) {
        if kind == TurnKind::Bystander {
            return;
        }
        self.was_late = ending.is_late();
        match ending.remark() {
            Some(remark) if self.was_late => {
                answers.add_remark(self.robot, remark);
                answers.add_act(self.robot, HostAct::Late);
            }
            Some(remark) => self.remark_once(remark, answers),
            None => {}
        }
    }

    fn note_exit(&mut self, kind: TurnKind, errors: &ErrorOutput, answers: &mut Answers) -> Result<(), HostError> {
        let Some(process) = self.process.take() else {
            return Ok(());
        };
        let post_mortem = PostMortem::of(process, self.redaction.apply(&errors.text()))?;
        if kind == TurnKind::StartUp
            && let Some(cause) = post_mortem.failure_to_start()?
        {
            return Err(self.cannot_start(cause));
        }
        answers.add_act(self.robot, HostAct::Exited(post_mortem.fate.to_string().into()));
        answers.exits.push(Exit {
            robot: self.robot,
            may_be_from_outside: post_mortem.fate.may_be_from_outside(),
        });
        if let Some(refusal) = post_mortem.refusal {
            answers.add_remark(self.robot, Remark::Refused(refusal));
        }
        Ok(())
    }

    fn cannot_start(&self, cause: StartFailure) -> HostError {
        HostError::CannotStart {
            program: self.program.path.clone(),
            cause,
        }
    }
}

/// Returns the pipes with which a process that is starting up should be started again, if any.
fn better_pipe_mode(process: &mut Process, present: PipeMode, step: Step) -> Option<PipeMode> {
    if present != PipeMode::Blocking && needs_blocking_pipes(process, step) {
        return Some(PipeMode::Blocking);
    }
    let is_idle = present == PipeMode::NonBlocking && step == Step::Idle;
    (is_idle && process.reads_only_on_signal()).then_some(PipeMode::ReadOnSignal)
}

/// Says whether a process that was started with non-blocking pipes needs blocking ones. One that has exited is reaped.
fn needs_blocking_pipes(process: &mut Process, step: Step) -> bool {
    // What such a robot has written so far depends on timing, and it may yet be given them as it runs.
    if step == Step::Busy && process.is_on_game_clock() {
        return false;
    }
    // A robot that exits at once has most likely taken an empty non-blocking pipe for the end of its input.
    let has_given_up = step == Step::Ended(Ending::Exited) && !process.kill().may_be_from_outside();
    match process.requested_pipe_mode() {
        Some(mode) => mode == PipeMode::Blocking,
        None => has_given_up,
    }
}
