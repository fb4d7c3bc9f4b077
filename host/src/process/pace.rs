//! This module judges when a robot's turn is over.
//!
//! A robot that waits for its input ends its own turns. The rest are ended by what the robot has had (CPU time, sleep,
//! reads, bytes) and not by the wall clock, so that load doesn't change a game.

use std::time::{Duration, Instant};

use super::ending::Ending;
use super::watch::{Survey, Traffic, Watch};

/// A turn may have this much output. It halves with each flood in a row, down to a 32nd.
const TURN_BYTES: usize = 32 * 1024;
const MOST_BYTE_HALVINGS: u32 = 5;
/// A turn may take this much CPU time. It halves with each overrun in a row, down to about a millisecond.
const TURN_CPU: Duration = Duration::from_secs(1);
const MOST_CPU_HALVINGS: u32 = 10;
/// A robot whose CPU time can halve no more is not waited for at all once it has more than this to read.
const HOPELESS_UNREAD_BYTES: usize = 4096;
/// A robot that usually waits for its input may sleep for this long in one turn.
const TURN_SLEEP: Duration = Duration::from_secs(3);
/// A robot may sleep for this long with its messages unread, the first time.
const UNREAD_SLEEP: Duration = Duration::from_secs(1);
/// After this many reads that bring nothing, a robot is taken to be polling. A turn has fewer messages than this.
const EMPTY_READS: u64 = 32;
/// Most turns are over before this, and need no usage measured.
const QUICK_TURN: Duration = Duration::from_micros(100);
/// At most this much sleep is counted between two looks. If the whole machine stalls, that is not the robot's sleep.
const SLEEP_STEP: Duration = Duration::from_millis(5);
/// A robot that has used more CPU time than this has surely got past its first few instructions.
const SETTLING_CPU: Duration = Duration::from_millis(200);
/// A turn ends after this many times its CPU allowance, by the wall clock. This is the last resort, for a robot whose
/// work can't be counted, such as one stuck on a disk or one that only starts short-lived children.
const STUCK_FACTOR: u32 = 30;

/// These limits say how long the host is prepared to wait.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TurnLimits {
    pub tick: Duration,
    pub startup: Duration,
    /// In competition mode overruns are charged to the robot's allowance, so they must be let run.
    pub competition: bool,
    /// Under a debugger there is no limit on CPU time.
    pub unlimited: bool,
}

/// This is what is known of a turn besides the survey.
#[derive(Clone, Copy)]
pub(super) struct TurnFacts {
    /// This was counted before the survey.
    pub unread_bytes: usize,
    pub is_starting: bool,
    /// This is set if the robot is starting, and has not yet given its name.
    pub is_unnamed: bool,
}

/// This is a moment at which a robot was seen asleep.
#[derive(Clone, Copy)]
struct SleepSample {
    at: Instant,
    /// The robot had been awake for this long in all by then.
    time_awake: Duration,
}

/// A robot may sleep for so long, and then its turn ends in this way.
struct SleepLimit {
    allowed: Duration,
    ending: Ending,
}

/// This is what a robot has had in one turn.
struct TurnUsage {
    began: Instant,
    cpu_at_first_look: Option<Duration>,
    cpu: Duration,
    slept: Duration,
    last_asleep: Option<SleepSample>,
    /// This was its traffic when it was last seen to move a byte.
    last_traffic: Option<Traffic>,
}

impl Default for TurnUsage {
    fn default() -> TurnUsage {
        TurnUsage {
            began: Instant::now(),
            cpu_at_first_look: None,
            cpu: Duration::ZERO,
            slept: Duration::ZERO,
            last_asleep: None,
            last_traffic: None,
        }
    }
}

impl TurnUsage {
    /// Counts the sleep since the robot was last seen asleep. Call it only when the robot is asleep now.
    fn measure_sleep(&mut self, watch: &Watch) {
        let sample = SleepSample {
            at: Instant::now(),
            time_awake: watch.time_awake(),
        };
        if let Some(previous) = self.last_asleep {
            let interval = sample.at - previous.at;
            let awake = sample.time_awake.saturating_sub(previous.time_awake);
            self.slept += interval.saturating_sub(awake).min(SLEEP_STEP);
        }
        self.last_asleep = Some(sample);
    }

    fn measure_cpu(&mut self, watch: &Watch) {
        let total = watch.cpu();
        let at_first_look = *self.cpu_at_first_look.get_or_insert(total);
        self.cpu = total.saturating_sub(at_first_look);
    }

    /// Counts the robot's reads since it was last seen to move a byte.
    fn count_empty_reads(&mut self, watch: &Watch) -> u64 {
        let traffic = watch.traffic();
        match self.last_traffic {
            Some(last) if last.bytes == traffic.bytes => traffic.reads.saturating_sub(last.reads),
            _ => {
                self.last_traffic = Some(traffic);
                0
            }
        }
    }
}

/// A pace is a robot's habits, and what it has had in this turn.
#[derive(Default)]
pub(super) struct Pace {
    usage: TurnUsage,
    usually_listens: bool,
    /// This is set from when the robot sleeps out a turn with its messages unread until it reads something. It holds
    /// how much was unread at the last look.
    unread_while_deaf: Option<usize>,
    was_ever_deaf: bool,
    /// This counts the turns that it has computed past since it last listened.
    overruns: u32,
    /// This counts the turns in a row that it has flooded.
    floods: u32,
}

impl Pace {
    pub fn begin_turn(&mut self) {
        self.usage = TurnUsage::default();
    }

    /// Returns how long the turn has lasted by the wall clock.
    pub fn elapsed(&self) -> Duration {
        self.usage.began.elapsed()
    }

    /// Says whether the robot has been seen waiting for input, so that a sleep is part of its answer.
    pub fn usually_listens(&self) -> bool {
        self.usually_listens
    }

    /// Says whether a robot with unread messages has simply not had the CPU yet, so that a closer look can wait.
    pub fn may_yet_read(&self) -> bool {
        self.usually_listens && self.overruns == 0 && self.elapsed() < QUICK_TURN
    }

    /// Returns how much output this turn may have.
    pub fn byte_allowance(&self) -> usize {
        TURN_BYTES >> self.floods.min(MOST_BYTE_HALVINGS)
    }

    /// Says whether the robot has surely got past its first few instructions, though it may never sleep.
    pub fn has_run_a_while(&self) -> bool {
        self.usage.cpu > SETTLING_CPU
    }

    /// Learns the robot's habits from how its turn ended.
    pub fn end_turn(&mut self, ending: Ending) {
        self.floods = if ending == Ending::Flood {
            self.floods.saturating_add(1)
        } else {
            0
        };
        match ending {
            Ending::Listening | Ending::Napped => {
                self.usually_listens = true;
                self.overruns = 0;
            }
            Ending::Overslept => self.usually_listens = false,
            Ending::Runaway => self.overruns = self.overruns.saturating_add(1),
            _ => {}
        }
    }

    /// Says why the turn is over, if it is.
    pub fn judge(&mut self, watch: &Watch, survey: &Survey, facts: TurnFacts, limits: &TurnLimits) -> Option<Ending> {
        self.update_deafness(facts.unread_bytes);
        if let Some(ending) = self.judge_by_survey(survey, facts, limits) {
            return Some(ending);
        }
        if self.elapsed() < QUICK_TURN {
            return None;
        }
        if facts.unread_bytes == 0 && survey.running_threads <= 1 && self.is_polling(watch, survey) {
            return Some(Ending::Spinner);
        }
        if survey.is_asleep
            && let Some(ending) = self.judge_sleep(watch, facts, limits)
        {
            return Some(ending);
        }
        self.judge_cpu(watch, facts, limits)
    }

    /// Stops taking the robot for deaf if it has read something.
    fn update_deafness(&mut self, unread_bytes: usize) {
        if let Some(unread_before) = self.unread_while_deaf {
            let has_read = unread_bytes < unread_before;
            self.unread_while_deaf = if has_read { None } else { Some(unread_bytes) };
        }
    }

    /// Finds the endings that need no further system calls.
    fn judge_by_survey(&self, survey: &Survey, facts: TurnFacts, limits: &TurnLimits) -> Option<Ending> {
        if facts.unread_bytes == 0 && survey.is_listening {
            let has_napped = self.usage.slept > limits.tick && !facts.is_starting;
            return Some(if has_napped { Ending::Napped } else { Ending::Listening });
        }
        if self.unread_while_deaf.is_some() && survey.is_asleep {
            return Some(Ending::Deaf);
        }
        let is_hopeless = self.overruns >= MOST_CPU_HALVINGS && facts.unread_bytes > HOPELESS_UNREAD_BYTES;
        if is_hopeless && !limits.competition {
            return Some(Ending::Runaway);
        }
        None
    }

    fn is_polling(&mut self, watch: &Watch, survey: &Survey) -> bool {
        // A robot that answers in its signal handler and spins outside it makes no reads that could be counted.
        if self.overruns > 0 && survey.is_outside_handler {
            return true;
        }
        self.usage.count_empty_reads(watch) >= EMPTY_READS
    }

    fn judge_sleep(&mut self, watch: &Watch, facts: TurnFacts, limits: &TurnLimits) -> Option<Ending> {
        self.usage.measure_sleep(watch);
        let limit = self.sleep_limit(facts, limits);
        if self.usage.slept < limit.allowed {
            return None;
        }
        if facts.unread_bytes > 0 {
            self.unread_while_deaf = Some(facts.unread_bytes);
            self.was_ever_deaf = true;
        }
        Some(limit.ending)
    }

    fn sleep_limit(&self, facts: TurnFacts, limits: &TurnLimits) -> SleepLimit {
        let has_read_all = facts.unread_bytes == 0;
        if facts.is_unnamed {
            let ending = if has_read_all { Ending::Sleeper } else { Ending::Deaf };
            SleepLimit {
                allowed: limits.startup,
                ending,
            }
        } else if self.usually_listens {
            SleepLimit {
                allowed: TURN_SLEEP,
                ending: Ending::Overslept,
            }
        } else if has_read_all {
            let allowed = if facts.is_starting {
                UNREAD_SLEEP.min(limits.startup)
            } else {
                limits.tick
            };
            SleepLimit {
                allowed,
                ending: Ending::Sleeper,
            }
        } else {
            let allowed = if self.was_ever_deaf { limits.tick } else { UNREAD_SLEEP };
            SleepLimit {
                allowed,
                ending: Ending::Deaf,
            }
        }
    }

    fn judge_cpu(&mut self, watch: &Watch, facts: TurnFacts, limits: &TurnLimits) -> Option<Ending> {
        self.usage.measure_cpu(watch);
        let allowed = self.cpu_limit(facts, limits);
        let has_overrun = self.usage.cpu > allowed;
        let is_stuck = self.elapsed() > allowed * STUCK_FACTOR;
        if !limits.unlimited && (has_overrun || is_stuck) {
            Some(Ending::Runaway)
        } else {
            None
        }
    }

    fn cpu_limit(&self, facts: TurnFacts, limits: &TurnLimits) -> Duration {
        if facts.is_starting {
            limits.startup + TURN_CPU
        } else if limits.competition {
            TURN_CPU
        } else {
            TURN_CPU / (1 << self.overruns.min(MOST_CPU_HALVINGS))
        }
    }
}
