//! This module plays the turn of a confined robot in lockstep.
//!
//! Its supervisor knows when every thread is waiting, so nothing has to be guessed. What is left to do here is to end
//! the turn of a robot that never waits, and to wait for one that has asked something outside.

use std::io;
use std::time::{Duration, Instant};

use super::budget::{END_OF_TURN_WAIT, TURN_CPU, TurnKind, TurnLimits};
use super::ending::{Ending, Step};
use super::pipes::PipeMode;
use super::robot_process::Process;
use crate::remark::Remark;
use crate::sandbox::{Progress, Supervision};

/// The host looks at a busy robot this often. A timer that is due later than the scheduler's next costs nothing to set.
const LOOK_INTERVAL: Duration = Duration::from_millis(5);
/// It looks this often if the turn is likely to need a look before it can go on.
const QUICK_LOOK_INTERVAL: Duration = Duration::from_micros(60);
/// A robot that has used this much CPU time has surely set up its signal handler, though it may never wait.
const SETTLING_CPU: Duration = Duration::from_millis(200);
/// A robot whose allowance is exhausted is not waited for at all once it has more than this to read.
const HOPELESS_UNREAD_BYTES: usize = 4096;

impl Process {
    pub(super) fn step_on_game_clock(&mut self, now: Instant, limits: &TurnLimits) -> io::Result<Step> {
        loop {
            if self.supervised().has_exited() {
                self.drain();
                return Ok(Step::Ended(Ending::Exited));
            }
            let calls_before = self.supervised().calls();
            let progress = self.supervised().advance()?;
            // A thread that has only just been let go needs no quick look, though the regular ones must still come.
            let has_called = self.supervised().calls() != calls_before;
            let interval = if has_called {
                LOOK_INTERVAL
            } else {
                self.look_interval()
            };
            if progress == Progress::AboutToRead {
                self.change_pipes_if_asked()?;
            } else if progress == Progress::Idle {
                if !self.rouse() {
                    self.change_pipes_if_asked()?;
                    return Ok(Step::Idle);
                }
            } else if self.is_hopeless(limits) {
                self.drain();
                return Ok(Step::Ended(Ending::Runaway));
            } else if now < self.last_look + interval {
                return Ok(Step::Busy);
            } else if let Some(ending) = self.look(now, limits)? {
                return Ok(Step::Ended(ending));
            }
        }
    }

    /// Says how the turn ends, now that nothing more is due in it, unless the robot must be waited for in real time.
    pub fn conclude(&mut self, now: Instant, limits: &TurnLimits) -> Option<Ending> {
        self.drain();
        if self.is_flooded() {
            return Some(Ending::Flood);
        }
        if !self.has_company {
            return Some(Ending::Finished);
        }
        if !self.options.ends_own_turns && self.supervised().has_called_outside() {
            self.remarks.push(Remark::WaitsOutside);
        }
        if !self.owes_end_mark() || self.end_marks.is_behind || !self.supervised().waits_for_a_file() {
            return Some(Ending::Finished);
        }
        self.budget.count_wait(now, true);
        (self.budget.waited > END_OF_TURN_WAIT && !limits.unlimited).then_some(Ending::NoEndOfTurn)
    }

    /// Says whether an idle robot has shown in its start-up that [`PipeMode::ReadOnSignal`] suits it.
    pub fn reads_only_on_signal(&mut self) -> bool {
        self.options.signal.is_some()
            && self.options.is_named
            && self.options.pipe_mode != Some(PipeMode::Blocking)
            && !self.has_company
            && self.is_on_game_clock()
            && self.supervised().is_one_sleeper()
    }

    pub(super) fn look_interval(&self) -> Duration {
        let needs_a_look = self
            .supervision
            .as_ref()
            .is_some_and(|supervision| supervision.needs_a_look());
        let awaits_outside = !self.budget.waited.is_zero();
        if self.is_writing {
            QUICK_LOOK_INTERVAL
        } else if needs_a_look || awaits_outside || self.budget.is_strained() {
            // A long turn is not worth looking at that often.
            QUICK_LOOK_INTERVAL
                .max(self.budget.cpu.max(self.budget.waited) / 8)
                .min(LOOK_INTERVAL)
        } else {
            LOOK_INTERVAL
        }
    }

    /// Gives blocking pipes to a robot that has asked for them before its first read, which spares it a second start.
    fn change_pipes_if_asked(&mut self) -> io::Result<()> {
        if self.kind != TurnKind::StartUp {
            return Ok(());
        }
        self.drain();
        if self.options.pipe_mode == Some(PipeMode::Blocking) && self.pipes.unread_bytes() >= self.greeting_bytes {
            self.pipes.make_blocking()?;
            self.were_pipes_changed = true;
        }
        Ok(())
    }

    /// Does what the host can to give an idle robot more to do. Returns whether it did anything.
    fn rouse(&mut self) -> bool {
        // Options come in the first output, and a blocked thread may be waiting for room in a pipe.
        let needs_draining = self.kind == TurnKind::StartUp || self.supervised().has_blocked_thread();
        if needs_draining && self.drain() {
            self.supervised().notice_change();
            return true;
        }
        self.send_signal_if_due()
    }

    fn is_hopeless(&self, limits: &TurnLimits) -> bool {
        let is_charged = limits.competition && self.kind == TurnKind::Tick;
        self.budget.is_exhausted()
            && !is_charged
            && !limits.unlimited
            && (self.kind == TurnKind::Bystander || self.pipes.unread_bytes() > HOPELESS_UNREAD_BYTES)
    }

    /// Takes a close look at a robot that is still busy, and says how its turn ends if it has had enough.
    fn look(&mut self, now: Instant, limits: &TurnLimits) -> io::Result<Option<Ending>> {
        self.last_look = now;
        self.is_writing = self.drain();
        if self.is_writing {
            self.supervised().notice_change();
        }
        if self.is_flooded() {
            return Ok(Some(Ending::Flood));
        }
        self.supervised().look()?;
        let cpu_used = self.supervised().cpu_used();
        self.budget.count_cpu(cpu_used);
        if self.budget.cpu > SETTLING_CPU && self.send_signal_if_due() {
            return Ok(None);
        }
        if let Some(signal) = self.options.signal
            && self.budget.cpu > TURN_CPU
            && !limits.unlimited
            && self.supervised().excuse_spinners(signal)?
        {
            self.remarks.push(Remark::Spins);
            self.budget.begin_turn();
            return Ok(None);
        }
        Ok(self.budget.overrun(self.kind, limits))
    }

    fn supervised(&mut self) -> &mut (dyn Supervision + Send + 'static) {
        self.supervision().expect("a robot on the game's clock is confined")
    }
}
