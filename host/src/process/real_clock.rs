//! This module judges when a robot on the real clock has finished its turn: a trusted one, or any under the real-time
//! clock.
//!
//! One that ends its own turns says so. Of another, the host can only see whether it has read its messages and waits
//! for more. One that is never seen to is given a tick's real length, as in the original.

use std::io;
use std::time::{Duration, Instant};

use super::budget::{END_OF_TURN_WAIT, TurnKind, TurnLimits};
use super::ending::Ending;
use super::robot_process::Process;
use super::signals::send_signal;
use super::watch::{Glimpse, StoppedMeans, Watch};
use crate::remark::Remark;
use crate::sandbox::Progress;

/// The pause between looks starts at this, and grows by a quarter each time.
const SHORTEST_PAUSE: Duration = Duration::from_micros(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(1);
/// Most turns are over before this, and need no usage measured.
const QUICK_TURN: Duration = Duration::from_micros(100);
/// A robot that usually waits for its input may sleep for this long in one turn.
const TURN_SLEEP: Duration = Duration::from_secs(3);
/// A robot that has used more CPU time than this has surely set up its signal handler, though it may never sleep.
const SETTLING_CPU: Duration = Duration::from_millis(200);

/// This is what the host knows of a robot on the real clock.
pub(super) struct RealClock {
    /// This is `None` where the system doesn't tell what a process is doing.
    watch: Option<Watch>,
    /// These are those of its processes that take its signal. A shell wrapper would die of it.
    handlers: Vec<i32>,
    /// Whether it has been seen waiting for input, so that a sleep is part of its answer.
    usually_listens: bool,
    turn_began: Instant,
    turns: u64,
    pause: Duration,
}

impl RealClock {
    pub fn new(process: i32) -> io::Result<RealClock> {
        Ok(RealClock {
            watch: Watch::new(process)?,
            handlers: Vec::new(),
            usually_listens: false,
            turn_began: Instant::now(),
            turns: 0,
            pause: SHORTEST_PAUSE,
        })
    }

    pub fn watch(&mut self) -> Option<&mut Watch> {
        self.watch.as_mut()
    }

    pub fn take_watch(&mut self) -> Option<Watch> {
        self.watch.take()
    }

    pub fn pause(&self) -> Duration {
        self.pause
    }

    pub fn begin_turn(&mut self, now: Instant) {
        self.turn_began = now;
        self.turns += 1;
        self.pause = SHORTEST_PAUSE;
    }

    pub fn end_turn(&mut self, ending: Ending) {
        if ending == Ending::Overslept {
            self.usually_listens = false;
        }
    }

    /// Signals the processes that take the robot's signal. Returns whether there are any.
    pub fn signal_handlers(&self, signal: i32) -> bool {
        for &process in &self.handlers {
            send_signal(process, signal);
        }
        !self.handlers.is_empty()
    }
}

impl Process {
    /// Looks at the robot once, and says why its turn is over, if it is.
    pub(super) fn judge_on_real_clock(&mut self, now: Instant, limits: &TurnLimits) -> io::Result<Option<Ending>> {
        self.serve_calls()?;
        let clock = self.real();
        clock.pause = (clock.pause * 5 / 4).min(LONGEST_PAUSE);
        let is_quick = now < clock.turn_began + QUICK_TURN;
        let usually_listens = clock.usually_listens;

        // The order matters: count its unread input, then look at it, then read its output. A robot that is waiting
        // after its pipe was seen empty has written all of its answer.
        let has_read_all = self.pipes.unread_bytes() == 0;
        let options_before = self.options;
        let can_wait = is_quick && (options_before.ends_own_turns || (usually_listens && !has_read_all));
        let glimpse = if can_wait {
            Some(Glimpse::default())
        } else {
            self.glimpse(limits)?
        };
        self.drain();

        if self.is_flooded() {
            return Ok(Some(Ending::Flood));
        }
        if glimpse.map_or_else(|| self.child.has_exited(), |glimpse| glimpse.has_exited) {
            self.drain();
            return Ok(Some(Ending::Exited));
        }
        // If the robot has only now asked for something, the glimpse is out of date.
        if self.options != options_before || self.offer_signal(glimpse, limits) {
            return Ok(None);
        }
        if self.kind != TurnKind::Farewell && self.has_finished(has_read_all, glimpse) {
            return Ok(Some(Ending::Finished));
        }
        Ok(if is_quick {
            None
        } else {
            self.time_out(now, glimpse, limits)
        })
    }

    /// Takes in what the robot has written, and answers its calls, while the real-time clock runs.
    pub fn attend(&mut self) -> io::Result<()> {
        self.serve_calls()?;
        self.drain();
        Ok(())
    }

    /// Says how a turn ends when the real-time clock doesn't wait for it. A robot that polls is on time if it has read.
    pub fn ending_on_the_clock(&mut self) -> Ending {
        let seems_busy = self.owes_end_mark() || self.real().usually_listens || self.pipes.unread_bytes() > 0;
        if seems_busy {
            Ending::Overtaken
        } else {
            Ending::Finished
        }
    }

    /// Answers a confined robot's calls. Returns whether there were any.
    fn serve_calls(&mut self) -> io::Result<bool> {
        let Some(supervision) = self.supervision() else {
            return Ok(false);
        };
        let calls_before = supervision.calls();
        supervision.look()?;
        while supervision.advance()? == Progress::AboutToRead {}
        Ok(supervision.calls() != calls_before)
    }

    /// Looks at the robot's threads. Returns `None` if the system doesn't tell what they are doing.
    fn glimpse(&mut self, limits: &TurnLimits) -> io::Result<Option<Glimpse>> {
        let stopped_means = if limits.unlimited {
            StoppedMeans::Running
        } else {
            StoppedMeans::Parked
        };
        let signal = self.options.signal;
        let Some(watch) = self.real().watch() else {
            return Ok(None);
        };
        let glimpse = watch.glimpse(signal, stopped_means);
        watch.check()?;
        // A thread that seemed asleep may have been waiting for the host.
        if self.serve_calls()? {
            return Ok(Some(Glimpse::default()));
        }
        Ok(if glimpse.is_blind { None } else { Some(glimpse) })
    }

    /// Some robots ask for a signal before they can take it, so the first is held until they wait. Returns whether it
    /// has been sent now.
    fn offer_signal(&mut self, glimpse: Option<Glimpse>, limits: &TurnLimits) -> bool {
        let Some(signal) = self.options.signal else {
            return false;
        };
        let has_settled = self.budget.cpu > SETTLING_CPU;
        let root = self.child.id();
        let clock = self.real();
        match (glimpse, &clock.watch) {
            (Some(glimpse), Some(watch)) if glimpse.is_asleep || has_settled => {
                clock.handlers = watch.handlers_of(signal);
            }
            // There is no telling when it can take its first signal, so it is given half a tick.
            (None, _) if clock.turn_began.elapsed() > limits.tick / 2 => clock.handlers = vec![root],
            _ => {}
        }
        self.send_signal_if_due()
    }

    fn has_finished(&mut self, has_read_all: bool, glimpse: Option<Glimpse>) -> bool {
        if self.options.ends_own_turns {
            return !self.owes_end_mark();
        }
        let clock = self.real();
        let is_listening = has_read_all && glimpse.is_some_and(|glimpse| glimpse.is_listening);
        clock.usually_listens |= is_listening;
        // Looking at its files is slow, so that is done ever more rarely.
        if is_listening && clock.turns.is_power_of_two() && clock.watch.as_ref().is_some_and(Watch::has_outside_socket)
        {
            self.remarks.push(Remark::WaitsOutside);
        }
        is_listening
    }

    /// Says how the turn ends, if the robot has had all the time that it may.
    fn time_out(&mut self, now: Instant, glimpse: Option<Glimpse>, limits: &TurnLimits) -> Option<Ending> {
        let clock = self.real();
        let usually_listens = clock.usually_listens;
        if let Some(cpu_used) = clock.watch.as_ref().map(Watch::cpu) {
            self.budget.count_cpu(cpu_used);
        }
        if let Some(ending) = self.budget.overrun(self.kind, limits) {
            return Some(ending);
        }
        let is_awaited = self.options.ends_own_turns && !self.end_marks.is_behind;
        let is_unnamed = self.kind == TurnKind::StartUp && !self.options.is_named;
        // A robot that is sure to finish is charged only for its sleep, so that load doesn't cut it off.
        let is_busy = glimpse.is_some_and(|glimpse| !glimpse.is_asleep);
        let is_excused = is_busy && (is_awaited || usually_listens || is_unnamed) && self.kind != TurnKind::Farewell;
        self.budget.count_wait(now, !is_excused);

        let waited = self.budget.waited;
        match self.kind {
            TurnKind::Farewell => (waited > limits.length_of(TurnKind::Farewell)).then_some(Ending::Finished),
            _ if limits.unlimited && (is_awaited || is_busy) => None,
            _ if is_awaited => (waited > END_OF_TURN_WAIT).then_some(Ending::NoEndOfTurn),
            TurnKind::StartUp => (waited > limits.startup).then_some(Ending::Paced),
            _ if self.options.ends_own_turns => (waited > limits.tick).then_some(Ending::NoEndOfTurn),
            _ if usually_listens => (waited > TURN_SLEEP).then_some(Ending::Overslept),
            _ => (waited > limits.tick).then_some(Ending::Paced),
        }
    }

    fn real(&mut self) -> &mut RealClock {
        self.real_clock
            .as_mut()
            .expect("only a robot on the real clock is judged here")
    }
}
