//! When a robot's turn is over. A robot that waits for its input ends its own turns; the rest are ended by what the
//! robot has had (CPU time, sleep, reads, bytes) and not by the wall clock, so that load doesn't change a game.

use std::time::{Duration, Instant};

use super::watch::{Survey, Watch};

/// The output that a turn may have. It halves with each flood in a row, down to a 32nd.
const TURN_BYTES: usize = 32 * 1024;
/// The CPU time that a turn may take. It halves with each overrun in a row, down to about a millisecond.
const TURN_CPU: Duration = Duration::from_secs(1);
const CPU_HALVINGS: u32 = 10;
/// How long a robot that usually waits for its input may sleep over one batch.
const TURN_SLEEP: Duration = Duration::from_secs(3);
/// How long a robot may sleep with its batch unread, the first time.
const UNREAD_SLEEP: Duration = Duration::from_secs(1);
/// Reads that bring nothing, after which a robot is taken to be polling. A batch has fewer lines than this.
const EMPTY_READS: u64 = 32;
/// Most turns are over before this, and need no accounts kept.
const QUICK_TURN: Duration = Duration::from_micros(100);
/// The most sleep that is counted between two looks. If the whole machine stalls, that is not the robot's sleep.
const SLEEP_STEP: Duration = Duration::from_millis(5);
/// The last resort, for a robot whose work can't be counted, such as one stuck on a disk or one that only starts
/// short-lived children: this many times its CPU allowance, by the wall clock.
const STUCK: u32 = 30;

/// Why a turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Listening,
    /// It listens now, but first slept for longer than a tick.
    Napped,
    Exited,
    Spinner,
    Sleeper,
    Deaf,
    Blind,
    Overslept,
    Runaway,
    Flood,
    /// On the real-time clock: the tick was due, and the robot had not finished.
    Overtaken,
    /// On the real-time clock: the tick was due, and a robot that polls had read its batch.
    OnTime,
}

impl Ending {
    /// Whether the robot was cut off in the middle of its work.
    pub fn is_late(self) -> bool {
        matches!(self, Ending::Overslept | Ending::Runaway | Ending::Flood | Ending::Overtaken)
    }

    /// What the robot did, if a fallback ended its turn.
    pub fn fallback(self) -> Option<&'static str> {
        match self {
            Ending::Listening | Ending::Exited | Ending::Overtaken | Ending::OnTime => None,
            Ending::Napped => Some("sleeps in its turns, and sets the pace (--clock realtime would not wait for it)"),
            Ending::Spinner => Some("polls its input in a busy loop"),
            Ending::Sleeper => {
                Some("sleeps instead of waiting for input, and sets the pace at a tick's real length a turn")
            }
            Ending::Deaf => Some("does not read its input"),
            Ending::Blind => Some("can't be watched on this system, and sets the pace at a tick's real length a turn"),
            Ending::Overslept => Some("slept through its turn"),
            Ending::Runaway => Some("computed past its turn's CPU allowance"),
            Ending::Flood => Some("wrote more than a turn's allowance of output"),
        }
    }
}

/// How long the host is prepared to wait.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patience {
    pub tick: Duration,
    pub startup: Duration,
    /// In competition mode overruns are charged to the robot's allowance, so they must be let run.
    pub competition: bool,
    /// Under a debugger there is no limit on CPU time.
    pub unlimited: bool,
}

/// What else is known of the turn.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub unread: usize,
    pub is_starting: bool,
    pub is_unnamed: bool,
}

/// What a robot has had in this turn.
struct Accounts {
    began: Instant,
    cpu_at_first: Option<Duration>,
    cpu: Duration,
    slept: Duration,
    /// When it was last seen asleep, and how long it had been awake by then.
    last_asleep: Option<(Instant, Duration)>,
    /// Its bytes and reads when it was last seen to move a byte.
    traffic: Option<(u64, u64)>,
}

impl Default for Accounts {
    fn default() -> Accounts {
        let zero = Duration::ZERO;
        Accounts { began: Instant::now(), cpu_at_first: None, cpu: zero, slept: zero, last_asleep: None, traffic: None }
    }
}

/// A robot's habits, and its accounts for this turn.
#[derive(Default)]
pub(super) struct Pace {
    turn: Accounts,
    /// It has been seen waiting for input, so a sleep is part of its answer.
    pub listens: bool,
    /// It has slept on a batch. Holds what was unread then, while it has read nothing since.
    deaf_with: Option<usize>,
    was_ever_deaf: bool,
    overruns: u32,
    floods: u32,
}

impl Pace {
    pub fn begin_turn(&mut self) {
        self.turn = Accounts::default();
    }

    pub fn elapsed(&self) -> Duration {
        self.turn.began.elapsed()
    }

    /// Whether a robot that has not read its batch has simply not had the CPU yet, so that a closer look can wait.
    pub fn may_yet_read(&self) -> bool {
        self.listens && self.overruns == 0 && self.elapsed() < QUICK_TURN
    }

    pub fn byte_allowance(&self) -> usize {
        TURN_BYTES >> self.floods.min(5)
    }

    /// Whether the robot has surely got past its first few instructions, though it may never sleep.
    pub fn has_run_a_while(&self) -> bool {
        self.turn.cpu > Duration::from_millis(200)
    }

    pub fn end_turn(&mut self, ending: Ending) {
        self.floods = if ending == Ending::Flood { self.floods.saturating_add(1) } else { 0 };
        match ending {
            Ending::Listening | Ending::Napped => (self.listens, self.overruns) = (true, 0),
            Ending::Overslept => self.listens = false,
            Ending::Runaway => self.overruns = self.overruns.saturating_add(1),
            _ => {}
        }
    }

    pub fn blind_ending(&self, patience: &Patience, is_starting: bool) -> Option<Ending> {
        (self.elapsed() >= if is_starting { patience.startup } else { patience.tick }).then_some(Ending::Blind)
    }

    pub fn judge(&mut self, watch: &Watch, survey: &Survey, turn: Turn, patience: &Patience) -> Option<Ending> {
        self.deaf_with = self.deaf_with.filter(|before| turn.unread >= *before).map(|_| turn.unread);
        if turn.unread == 0 && survey.is_listening {
            return Some(if self.turn.slept > patience.tick && !turn.is_starting {
                Ending::Napped
            } else {
                Ending::Listening
            });
        }
        if self.deaf_with.is_some() && survey.is_asleep {
            return Some(Ending::Deaf);
        }
        let is_hopeless = self.overruns >= CPU_HALVINGS && turn.unread > 4096;
        if is_hopeless && !patience.competition {
            return Some(Ending::Runaway);
        }
        if self.elapsed() < QUICK_TURN {
            return None;
        }
        if turn.unread == 0 && survey.running_threads <= 1 && self.is_polling(watch, survey) {
            return Some(Ending::Spinner);
        }
        let slept_out = if survey.is_asleep { self.judge_sleep(watch, turn, patience) } else { None };
        slept_out.or_else(|| self.judge_cpu(watch, turn, patience))
    }

    fn is_polling(&mut self, watch: &Watch, survey: &Survey) -> bool {
        if self.overruns > 0 && survey.is_outside_handler {
            return true;
        }
        let (bytes, reads) = watch.traffic();
        let since = self.turn.traffic.filter(|(before, _)| *before == bytes).unwrap_or((bytes, reads));
        self.turn.traffic = Some(since);
        reads >= since.1 + EMPTY_READS
    }

    fn judge_sleep(&mut self, watch: &Watch, turn: Turn, patience: &Patience) -> Option<Ending> {
        let (now, awake) = (Instant::now(), watch.time_awake());
        if let Some((then, awake_then)) = self.turn.last_asleep.replace((now, awake)) {
            self.turn.slept += (now - then).saturating_sub(awake.saturating_sub(awake_then)).min(SLEEP_STEP);
        }
        let (allowed, ending) = match turn {
            Turn { is_unnamed: true, unread: 0, .. } => (patience.startup, Ending::Sleeper),
            Turn { is_unnamed: true, .. } => (patience.startup, Ending::Deaf),
            _ if self.listens => (TURN_SLEEP, Ending::Overslept),
            Turn { unread: 0, is_starting: true, .. } => (UNREAD_SLEEP.min(patience.startup), Ending::Sleeper),
            Turn { unread: 0, .. } => (patience.tick, Ending::Sleeper),
            _ => (if self.was_ever_deaf { patience.tick } else { UNREAD_SLEEP }, Ending::Deaf),
        };
        if self.turn.slept < allowed {
            return None;
        }
        if turn.unread > 0 {
            (self.deaf_with, self.was_ever_deaf) = (Some(turn.unread), true);
        }
        Some(ending)
    }

    fn judge_cpu(&mut self, watch: &Watch, turn: Turn, patience: &Patience) -> Option<Ending> {
        let cpu = watch.cpu();
        self.turn.cpu = cpu.saturating_sub(*self.turn.cpu_at_first.get_or_insert(cpu));
        let halvings = if patience.competition { 0 } else { self.overruns.min(CPU_HALVINGS) };
        let allowed = if turn.is_starting { patience.startup + TURN_CPU } else { TURN_CPU / (1 << halvings) };
        let is_stuck = self.elapsed() > allowed * STUCK;
        (!patience.unlimited && (self.turn.cpu > allowed || is_stuck)).then_some(Ending::Runaway)
    }
}
