//! This module keeps a robot's time, which is game time.
//!
//! The time moves in steps of 0.1 ms. Within a step, each reading of a clock shows a microsecond more than the last, so
//! that a loop sees it move. A few readings more or less, as a runtime takes at random, then change nothing later.

use std::time::Duration;

use nix::errno::Errno;
use nix::libc;

use super::super::stand_in::{Dial, SharedClock};
use super::entropy::Entropy;

/// A robot's date lies within ten years of the start of 2020, so that a 32-bit count of seconds still holds it.
const EARLIEST_DATE: Duration = Duration::from_secs(1_577_836_800);
const DATE_RANGE: Duration = Duration::from_secs(10 * 365 * 86_400);
/// Its monotonic clock starts at an hour to ten days, so that a 32-bit count of milliseconds holds that.
const LEAST_UPTIME: Duration = Duration::from_secs(3600);
const UPTIME_RANGE: Duration = Duration::from_secs(10 * 86_400);

/// The clock moves by whole steps of this length, counted from the start of the turn.
const STEP: Duration = Duration::from_micros(100);
/// A robot's own readings may move its clock this far before the host must look for timers that have fallen due.
const UNWATCHED_TIME: Duration = Duration::from_millis(1);

/// A robot that has read its way through that time is looping on the clock, perhaps to think until a deadline. Each
/// reading then takes this long until it next waits, so that the deadline comes before its CPU allowance is used up.
const READING_IN_A_LOOP: Duration = Duration::from_micros(25);

/// A reading takes this long at first. For those that come to the host, that doubles after each run of readings.
const FIRST_READING: Duration = Duration::from_micros(1);
const READINGS_PER_DOUBLING: u32 = 64;
const LONGEST_READING: Duration = Duration::from_millis(1);

/// This many polls in a row may find nothing before they begin to take time.
const FREE_POLLS: u32 = 8;
const LONGEST_POLL: Duration = Duration::from_millis(5);

/// Linux has many clocks, of three kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ClockKind {
    /// The date and the uptime both follow the game.
    Dial(Dial),
    Cpu,
}

const DIALS: [Dial; 2] = [Dial::Date, Dial::Uptime];

impl ClockKind {
    pub const DATE: ClockKind = ClockKind::Dial(Dial::Date);
    pub const UPTIME: ClockKind = ClockKind::Dial(Dial::Uptime);

    pub fn of(id: i32) -> Result<ClockKind, Errno> {
        match id {
            libc::CLOCK_REALTIME | libc::CLOCK_REALTIME_COARSE | libc::CLOCK_TAI => Ok(ClockKind::DATE),
            libc::CLOCK_MONOTONIC | libc::CLOCK_MONOTONIC_RAW | libc::CLOCK_MONOTONIC_COARSE | libc::CLOCK_BOOTTIME => {
                Ok(ClockKind::UPTIME)
            }
            // A negative id stands for the CPU time of a given thread or process.
            libc::CLOCK_PROCESS_CPUTIME_ID | libc::CLOCK_THREAD_CPUTIME_ID | ..0 => Ok(ClockKind::Cpu),
            _ => Err(Errno::EINVAL),
        }
    }
}

/// This is a robot's clock. Its times are counted from the robot's start, and it never reaches the end of the turn.
pub(super) struct GameClock {
    now: Duration,
    turn_start: Duration,
    turn_end: Duration,
    /// The robot's CPU time seems to be the time that its readings of that have taken.
    cpu_time: Duration,
    /// A reading that the robot takes by itself moves its dial on this far.
    reading_time: Duration,
    date_at_start: Duration,
    uptime_at_start: Duration,
    pub shared: SharedClock,
}

impl GameClock {
    pub fn new(shared: SharedClock, entropy: &mut Entropy) -> GameClock {
        let mut draw = |range: Duration| Duration::from_nanos(entropy.below(range.as_nanos() as u64));
        let clock = GameClock {
            now: Duration::ZERO,
            turn_start: Duration::ZERO,
            turn_end: Duration::ZERO,
            cpu_time: Duration::ZERO,
            reading_time: FIRST_READING,
            date_at_start: EARLIEST_DATE + draw(DATE_RANGE),
            uptime_at_start: LEAST_UPTIME + draw(UPTIME_RANGE),
            shared,
        };
        for dial in DIALS {
            clock.show(dial, Duration::ZERO);
        }
        clock
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    /// Returns the time that is this long after the latest that the robot has read. It is always after now.
    pub fn after(&self, delay: Duration) -> Duration {
        self.latest_shown().saturating_add(delay.max(Duration::from_nanos(1)))
    }

    /// Returns how long it is until a time, which is zero if that has passed.
    pub fn until(&self, time: Duration) -> Duration {
        time.saturating_sub(self.latest_shown())
    }

    pub fn end_of_turn(&self) -> Duration {
        self.turn_end
    }

    pub fn begin_turn(&mut self, length: Duration) {
        self.turn_start = self.turn_end;
        self.turn_end += length;
        self.reading_time = FIRST_READING;
        self.move_to(self.turn_start);
    }

    /// Returns how far into the turn the first step is that reaches a time, unless that comes after the turn.
    pub fn within_turn(&self, time: Duration) -> Option<Duration> {
        if time >= self.turn_end {
            return None;
        }
        let steps = time
            .saturating_sub(self.turn_start)
            .as_nanos()
            .div_ceil(STEP.as_nanos());
        Some(STEP * steps as u32).filter(|time_in_turn| self.turn_start + *time_in_turn < self.turn_end)
    }

    /// Moves forward to this far into the turn. It never moves back, and never out of the turn.
    pub fn skip_to(&mut self, time_in_turn: Duration) {
        let time = self.turn_start + time_in_turn;
        if self.now < time && time < self.turn_end {
            self.reading_time = FIRST_READING;
            self.move_to(time);
        }
    }

    /// Moves forward by the whole steps that the robot's readings have taken.
    pub fn catch_up(&mut self) {
        let lead = self.latest_shown() - self.now;
        if lead + self.reading_time >= UNWATCHED_TIME {
            self.reading_time = READING_IN_A_LOOP;
        }
        if lead >= STEP {
            self.move_to(self.now + STEP * (lead.as_nanos() / STEP.as_nanos()) as u32);
        }
    }

    /// Lets a reading take its time. Returns false, and stays, if that would end the turn.
    pub fn spend_on_reading(&mut self, kind: ClockKind, cost: Duration) -> bool {
        // Thinking costs no game time, even when it is measured.
        let ClockKind::Dial(dial) = kind else {
            self.cpu_time += cost;
            return true;
        };
        let time = self.shown(dial) + cost.max(self.reading_time);
        let fits = time < self.turn_end;
        if fits {
            self.show(dial, time);
            self.catch_up();
        }
        fits
    }

    /// Returns what a clock shows.
    pub fn read(&self, kind: ClockKind) -> Duration {
        match kind {
            ClockKind::Dial(dial) => self.zero_of(dial) + self.shown(dial),
            ClockKind::Cpu => self.cpu_time,
        }
    }

    /// Returns how long it is until a clock shows this.
    pub fn until_it_shows(&self, kind: ClockKind, reading: Duration) -> Duration {
        reading.saturating_sub(self.read(kind))
    }

    fn move_to(&mut self, time: Duration) {
        self.now = time;
        for dial in DIALS {
            self.show(dial, self.shown(dial));
        }
    }

    fn zero_of(&self, dial: Dial) -> Duration {
        match dial {
            Dial::Date => self.date_at_start,
            Dial::Uptime => self.uptime_at_start,
        }
    }

    /// Returns the time that a dial last showed. Whatever the robot has written there, that is within the turn.
    fn shown(&self, dial: Dial) -> Duration {
        let time = self.shared.shown(dial).saturating_sub(self.zero_of(dial));
        time.min(self.turn_end.saturating_sub(Duration::from_nanos(1)))
            .max(self.now)
    }

    fn latest_shown(&self) -> Duration {
        self.shown(Dial::Date).max(self.shown(Dial::Uptime))
    }

    fn show(&self, dial: Dial, time: Duration) {
        let limit = (self.now + UNWATCHED_TIME).min(self.turn_end);
        let zero = self.zero_of(dial);
        self.shared.set(dial, zero + time, zero + limit, self.reading_time);
    }
}

/// This counts what a thread has done since it last waited or read something.
///
/// A thread that loops on the clock, or on a call that finds nothing, would hold up the game for ever. So each such
/// call takes a little game time, and more as the loop goes on, until the tick is used up.
#[derive(Default)]
pub(super) struct BusyLoop {
    readings: u32,
    empty_polls: u32,
}

impl BusyLoop {
    pub fn end(&mut self) {
        self.readings = 0;
        self.empty_polls = 0;
    }

    /// Counts a reading of a clock, and returns how long it takes.
    pub fn count_reading(&mut self) -> Duration {
        self.readings = self.readings.saturating_add(1);
        doubled(FIRST_READING, self.readings / READINGS_PER_DOUBLING).min(LONGEST_READING)
    }

    /// Counts a call that found nothing and would not wait, and returns how long it takes.
    pub fn count_empty_poll(&mut self) -> Duration {
        self.empty_polls = self.empty_polls.saturating_add(1);
        match self.empty_polls.checked_sub(FREE_POLLS + 1) {
            Some(doublings) => doubled(STEP, doublings).min(LONGEST_POLL),
            None => Duration::ZERO,
        }
    }
}

fn doubled(time: Duration, doublings: u32) -> Duration {
    time.saturating_mul(2_u32.saturating_pow(doublings))
}
