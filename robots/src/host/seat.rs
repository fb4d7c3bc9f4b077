//! One robot program over a whole sequence, in which it may have several processes.

use std::os::fd::BorrowedFd;

use rebattle_engine::{Command, Message, Rules, Warning};

use super::{Exit, HostError, Note, NoteKind};
use crate::process::{
    Allowance, Ending, Fate, Patience, Process, Program, Standing, check_headroom, check_memory_is_unlimited,
};
use crate::protocol::{six_digits, write_message};

/// How much of a robot's standard error is kept from one game. The last words before an exit are kept regardless.
const ERROR_BYTES: usize = 256 * 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    StartUp,
    Playing,
    Over,
}

pub(super) struct ProgramSeat {
    pub robot: usize,
    program: Program,
    seed: u64,
    blocking: bool,
    process: Option<Process>,
    turn: Turn,
    /// The messages for its next turn or, during start-up, its greeting.
    outbox: Vec<u8>,
    error_bytes: usize,
    allowance: Allowance,
    /// The game time at which the allowance is next checked. It is also checked after a late turn.
    next_check: f64,
    was_late: bool,
}

impl ProgramSeat {
    pub fn new(robot: usize, program: Program, seed: u64) -> ProgramSeat {
        let (outbox, allowance) = Default::default();
        let (process, turn) = (None, Turn::Over);
        ProgramSeat {
            robot,
            program,
            seed,
            blocking: false,
            process,
            turn,
            outbox,
            error_bytes: 0,
            allowance,
            next_check: 0.0,
            was_late: false,
        }
    }

    pub fn process_id(&self) -> Option<i32> {
        self.process.as_ref().map(Process::id)
    }

    pub fn is_in_turn(&self) -> bool {
        self.turn != Turn::Over
    }

    pub fn outputs(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.process.iter().flat_map(Process::outputs)
    }

    pub fn queue(&mut self, message: &Message) {
        write_message(message, &mut self.outbox);
    }

    /// Starts a process, and greets it with what is queued.
    pub fn start(&mut self) -> Result<(), HostError> {
        self.process = None;
        self.allowance = Allowance::default();
        self.next_check = 0.0;
        let started = Process::start(&self.program, self.seed, self.blocking, &self.outbox);
        self.process = Some(started.map_err(|error| HostError::of_starting(&self.program, error))?);
        self.turn = Turn::StartUp;
        Ok(())
    }

    pub fn stop(&mut self) {
        self.process = None;
    }

    pub fn begin_game(&mut self) {
        self.error_bytes = 0;
    }

    pub fn begin_turn(&mut self, messages: &[Message]) {
        messages.iter().for_each(|message| self.queue(message));
        if let Some(process) = self.process.as_mut().filter(|_| !messages.is_empty()) {
            process.begin_turn(&self.outbox);
            self.turn = Turn::Playing;
        }
        if self.process.is_none() || !messages.is_empty() {
            self.outbox.clear();
        }
    }

    pub fn drain(&mut self) {
        self.process.iter_mut().for_each(Process::drain);
    }

    /// Says why the turn is over, if it is.
    pub fn poll(&mut self, patience: &Patience) -> Result<Option<Ending>, HostError> {
        let Some(process) = self.process.as_mut() else { return Ok(None) };
        let ending = process.poll(patience);
        process.check_watch().map_err(HostError::Shortage)?;
        if self.turn == Turn::StartUp && !self.blocking {
            // A robot that exits at once has most likely taken an empty non-blocking pipe for the end of its input.
            // What the first process said is dropped, since how far it got depends on timing.
            let has_given_up = ending == Some(Ending::Exited) && !process.kill().may_be_from_outside();
            if process.wishes.blocking.unwrap_or(has_given_up) {
                self.blocking = true;
                self.start()?;
                return Ok(None);
            }
        }
        Ok(ending)
    }

    /// How a turn ends when the real-time clock doesn't wait for it.
    pub fn ending_on_the_clock(&self) -> Ending {
        if self.process.as_ref().is_some_and(Process::seems_busy) { Ending::Overtaken } else { Ending::OnTime }
    }

    /// Gathers what the robot did in its turn. If it has exited, and that counts as its own doing, says how.
    pub fn end_turn(
        &mut self,
        ending: Ending,
        batch: &mut Vec<Command>,
        notes: &mut Vec<Note>,
    ) -> Result<Option<Exit>, HostError> {
        let was_starting = std::mem::replace(&mut self.turn, Turn::Over) == Turn::StartUp;
        if was_starting {
            self.outbox.clear();
        }
        let Some(process) = &mut self.process else { return Ok(None) };
        process.end_turn(ending, batch);
        let mut note = |kind, text: &str| notes.push(Note { robot: self.robot, kind, text: text.into() });
        let (errors, dropped) = process.take_errors();
        let had_room = self.error_bytes < ERROR_BYTES;
        self.error_bytes += errors.len();
        if had_room && (dropped > 0 || self.error_bytes >= ERROR_BYTES) {
            note(NoteKind::Limit, "wrote more to its standard error than is kept");
        }
        if !errors.is_empty() && (had_room || ending == Ending::Exited) {
            note(NoteKind::StandardError, &String::from_utf8_lossy(&errors));
        }
        ending.fallback().into_iter().for_each(|reason| note(NoteKind::Fallback, reason));
        self.was_late = ending.is_late();
        if self.was_late {
            batch.push(Command::Late);
        }
        if ending != Ending::Exited {
            return Ok(None);
        }
        let fate = process.kill();
        self.process = None;
        check_headroom().map_err(HostError::Shortage)?;
        if was_starting && fate.means_not_found() {
            let errors = String::from_utf8_lossy(&errors);
            let last_line = errors.trim_end().lines().last().unwrap_or("with no message");
            let cause = format!("it {fate}, so something that it runs is missing or not executable: {last_line}");
            return Err(HostError::CannotStart { program: self.program.path.clone(), cause });
        }
        if was_starting && fate != Fate::Status(0) {
            check_memory_is_unlimited().map_err(HostError::Shortage)?;
        }
        batch.push(Command::Exited(fate.to_string().into()));
        Ok(Some(Exit { robot: self.robot, may_be_from_outside: fate.may_be_from_outside() }))
    }

    /// Counts a tick of `dt` seconds against the CPU allowance. Returns the warning that is due, if any.
    pub fn charge(
        &mut self,
        dt: f64,
        rules: &Rules,
        batch: &mut Vec<Command>,
        notes: &mut Vec<Note>,
    ) -> Option<Message> {
        let process = self.process.as_mut()?;
        self.allowance.played += dt;
        if self.allowance.played < self.next_check && !self.was_late {
            return None;
        }
        self.next_check = self.allowance.played + rules.cpu_check_interval;
        let used = process.cpu_used().as_secs_f64();
        notes.push(Note { robot: self.robot, kind: NoteKind::CpuUse, text: format!("{used:.3}").into() });
        match self.allowance.charge(used, rules) {
            Standing::Fine => None,
            Standing::RunningOut { left } => {
                Some(Message::Warning { kind: Warning::CpuTimeLow, text: six_digits(left).into() })
            }
            Standing::Overrun => {
                batch.push(Command::Disqualified);
                self.process = None;
                None
            }
        }
    }

    /// Whether the process is still there.
    pub fn lingers(&mut self) -> bool {
        self.drain();
        self.process.as_ref().is_some_and(|process| !process.has_exited())
    }

    /// Adds what the robot has said since its last turn to `batch`.
    pub fn take_last_words(&mut self, batch: &mut Vec<Command>) {
        if let Some(process) = &mut self.process {
            process.drain();
            process.end_turn(Ending::Exited, batch);
        }
    }
}
