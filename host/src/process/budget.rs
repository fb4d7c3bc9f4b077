//! This module counts what a robot has had in a turn, and says when that is all that it may have.
//!
//! The allowances are of CPU time and of bytes, and not of wall-clock time, so that load doesn't change a game.

use std::time::{Duration, Instant};

use super::ending::Ending;

/// A turn may have this much output. It halves with each flood in a row, down to a 32nd.
const TURN_BYTES: usize = 32 * 1024;
const MOST_BYTE_HALVINGS: u32 = 5;
/// A turn may take this much CPU time. It halves with each overrun in a row, down to about a millisecond.
pub(super) const TURN_CPU: Duration = Duration::from_secs(1);
const MOST_CPU_HALVINGS: u32 = 10;
/// A robot has this long to obey `ExitRobot`.
const EXIT_GRACE: Duration = Duration::from_millis(200);
/// Playing a start-up through takes real time for a robot that polls, so it covers no more game time than this.
const LONGEST_START_UP: Duration = Duration::from_secs(60);
/// A robot that has asked to end its own turns may take this long over one, by the wall clock.
pub(super) const END_OF_TURN_WAIT: Duration = Duration::from_secs(30);
/// At most this much waiting is counted between two looks. If the host is stopped, that is not the robot's time.
const LONGEST_COUNTED_WAIT: Duration = Duration::from_millis(5);

/// These limits say how long the host is prepared to wait.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TurnLimits {
    pub tick: Duration,
    pub startup: Duration,
    /// In competition mode overruns are charged to the robot's allowance, so they must be let run.
    pub competition: bool,
    /// Under a debugger there is no limit on time.
    pub unlimited: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TurnKind {
    StartUp,
    /// The robot has a tick's messages.
    Tick,
    /// The robot is dead and has no messages, but its clock runs on, and it may still serve a team-mate.
    Bystander,
    /// The robot has been told to exit.
    Farewell,
}

impl TurnLimits {
    /// Returns how much time a turn covers.
    pub(super) fn length_of(&self, kind: TurnKind) -> Duration {
        match kind {
            TurnKind::StartUp => self.startup.min(LONGEST_START_UP),
            TurnKind::Tick | TurnKind::Bystander => self.tick,
            TurnKind::Farewell => EXIT_GRACE,
        }
    }
}

/// This is what a robot has had in this turn, and how it has overdone its last ones.
#[derive(Default)]
pub(super) struct Budget {
    cpu_at_first_look: Option<Duration>,
    /// The robot has used this much CPU time in this turn, as of the last look.
    pub cpu: Duration,
    /// The host has counted this much waiting in this turn.
    pub waited: Duration,
    last_counted: Option<Instant>,
    overruns: u32,
    floods: u32,
}

impl Budget {
    pub fn begin_turn(&mut self) {
        *self = Budget {
            overruns: self.overruns,
            floods: self.floods,
            ..Budget::default()
        };
    }

    pub fn end_turn(&mut self, ending: Ending) {
        self.floods = if ending == Ending::Flood {
            self.floods.saturating_add(1)
        } else {
            0
        };
        match ending {
            Ending::Runaway | Ending::SlowStart => self.overruns = self.overruns.saturating_add(1),
            Ending::Finished => self.overruns = 0,
            _ => {}
        }
    }

    /// Returns how much output this turn may have.
    pub fn byte_allowance(&self) -> usize {
        TURN_BYTES >> self.floods.min(MOST_BYTE_HALVINGS)
    }

    /// Says whether the robot's last turn was cut off, so that this one may well be.
    pub fn is_strained(&self) -> bool {
        self.floods > 0 || self.overruns > 0
    }

    /// Says whether the robot's CPU allowance can halve no more.
    pub fn is_exhausted(&self) -> bool {
        self.overruns >= MOST_CPU_HALVINGS
    }

    /// Counts the time since the last call as waiting. With `counts` unset, that time is passed over.
    pub fn count_wait(&mut self, now: Instant, counts: bool) {
        if let Some(last) = self.last_counted.replace(now)
            && counts
        {
            self.waited += now.saturating_duration_since(last).min(LONGEST_COUNTED_WAIT);
        }
    }

    /// Takes the CPU time that the robot has used in all.
    pub fn count_cpu(&mut self, total: Duration) {
        self.cpu = total.saturating_sub(*self.cpu_at_first_look.get_or_insert(total));
    }

    /// Says how the turn ends, if the robot has used up its CPU time.
    pub fn overrun(&self, kind: TurnKind, limits: &TurnLimits) -> Option<Ending> {
        let halved = TURN_CPU / (1 << self.overruns.min(MOST_CPU_HALVINGS));
        let allowed = match kind {
            TurnKind::StartUp => limits.startup + TURN_CPU,
            TurnKind::Tick if limits.competition => TURN_CPU,
            TurnKind::Tick | TurnKind::Bystander => halved,
            TurnKind::Farewell => halved.min(EXIT_GRACE),
        };
        if limits.unlimited || self.cpu <= allowed {
            None
        } else if kind == TurnKind::StartUp {
            Some(Ending::SlowStart)
        } else {
            Some(Ending::Runaway)
        }
    }
}
