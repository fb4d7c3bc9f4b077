//! This module parses the text of the files under `/proc`. See proc(5).

use std::str::SplitAsciiWhitespace;

/// `stat` shows the signals up to this one only.
const LAST_SHOWN_SIGNAL: i32 = 31;

// These are the numbers that proc(5) gives to the fields of `stat`.
const STATE_FIELD: usize = 3;
const CHILDREN_USER_TIME_FIELD: usize = 16;
const CHILDREN_SYSTEM_TIME_FIELD: usize = 17;
const THREAD_COUNT_FIELD: usize = 20;
const START_TIME_FIELD: usize = 22;
const BLOCKED_SIGNALS_FIELD: usize = 32;
const CAUGHT_SIGNALS_FIELD: usize = 34;

/// This is a thread's state as the scheduler has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SchedulerState {
    /// It waits for something, and a signal would wake it.
    Asleep,
    /// A signal or a debugger has stopped it.
    Stopped,
    /// It has ended, and has not been reaped.
    Zombie,
    Dead,
    /// It runs, or waits for a CPU or a disk.
    Busy,
}

impl SchedulerState {
    fn from_letter(letter: u8) -> SchedulerState {
        match letter {
            b'S' => SchedulerState::Asleep,
            b'T' | b't' => SchedulerState::Stopped,
            b'Z' => SchedulerState::Zombie,
            b'X' => SchedulerState::Dead,
            _ => SchedulerState::Busy,
        }
    }
}

/// An activity is what a thread is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Activity {
    Running,
    /// It waits in read, select, poll or epoll.
    Reading,
    /// It is in a plain sleep.
    Sleeping,
    AwaitingSignal,
    /// It waits for a lock, a child or the like, or is stopped.
    Parked,
    Dead,
    /// The system refuses to tell.
    Hidden,
}

/// These are the fields of `stat` that matter here.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stat {
    pub state: SchedulerState,
    /// Children that have been waited for used this many clock ticks.
    pub reaped_clock_ticks: u64,
    /// The thread's process has this many threads.
    pub thread_count: usize,
    pub start_time: u64,
    blocked_signals: u64,
    caught_signals: u64,
}

impl Stat {
    /// Says whether the process has a handler for a signal. It is taken to have one for those that aren't shown.
    pub fn may_catch(&self, signal: i32) -> bool {
        signal > LAST_SHOWN_SIGNAL || has_signal(self.caught_signals, signal)
    }

    /// Says whether the thread is seen to block a signal, as it does while it is inside that signal's handler.
    pub fn blocks(&self, signal: i32) -> bool {
        signal <= LAST_SHOWN_SIGNAL && has_signal(self.blocked_signals, signal)
    }
}

fn has_signal(mask: u64, signal: i32) -> bool {
    mask & (1 << (signal - 1)) != 0
}

/// This reads the fields of `stat` by number, in rising order.
struct StatFields<'a> {
    words: SplitAsciiWhitespace<'a>,
    next_field: usize,
}

impl<'a> StatFields<'a> {
    fn word(&mut self, field: usize) -> Option<&'a str> {
        let skipped = field - self.next_field;
        self.next_field = field + 1;
        self.words.nth(skipped)
    }

    fn number(&mut self, field: usize) -> Option<u64> {
        self.word(field)?.parse().ok()
    }
}

/// Parses what follows the program's name in `stat`.
pub(super) fn parse_stat(text: &str) -> Option<Stat> {
    let mut fields = StatFields {
        words: text.split_ascii_whitespace(),
        next_field: STATE_FIELD,
    };
    let state_letter = fields.word(STATE_FIELD)?.bytes().next()?;
    Some(Stat {
        state: SchedulerState::from_letter(state_letter),
        reaped_clock_ticks: fields.number(CHILDREN_USER_TIME_FIELD)? + fields.number(CHILDREN_SYSTEM_TIME_FIELD)?,
        thread_count: fields.number(THREAD_COUNT_FIELD)? as usize,
        start_time: fields.number(START_TIME_FIELD)?,
        blocked_signals: fields.number(BLOCKED_SIGNALS_FIELD)?,
        caught_signals: fields.number(CAUGHT_SIGNALS_FIELD)?,
    })
}

/// Parses `children` into process ids.
pub(super) fn parse_children(text: &str) -> impl Iterator<Item = i32> {
    text.split_ascii_whitespace().filter_map(|child| child.parse().ok())
}

/// Parses `syscall`, which has the number of the call that a thread is in, and then its arguments.
#[cfg(target_os = "linux")]
pub(super) fn parse_syscall(text: &str) -> Option<Activity> {
    use nix::libc;

    let mut words = text.split_ascii_whitespace();
    let call = match words.next()?.parse::<libc::c_long>() {
        Ok(call) if call >= 0 => call,
        // "running" and -1 both mean that it is in no call.
        _ => return Some(Activity::Running),
    };
    let activity = match call {
        libc::SYS_read | libc::SYS_readv | libc::SYS_io_uring_enter | libc::SYS_splice => Activity::Reading,
        libc::SYS_epoll_pwait | libc::SYS_epoll_pwait2 => Activity::Reading,
        libc::SYS_pselect6 => activity_in_select_or_poll(words.next()),
        libc::SYS_ppoll => activity_in_select_or_poll(words.nth(1)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => activity_in_select_or_poll(words.next()),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => activity_in_select_or_poll(words.nth(1)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => Activity::Reading,
        libc::SYS_nanosleep | libc::SYS_clock_nanosleep => Activity::Sleeping,
        libc::SYS_rt_sigtimedwait => Activity::AwaitingSignal,
        // It has more to say as soon as the host has made room.
        libc::SYS_write | libc::SYS_writev => Activity::Running,
        _ => Activity::Parked,
    };
    Some(activity)
}

#[cfg(not(target_os = "linux"))]
pub(super) fn parse_syscall(_text: &str) -> Option<Activity> {
    None
}

/// Tells a wait for input from a sleep: select and poll with no descriptors are how Perl and others sleep.
#[cfg(target_os = "linux")]
fn activity_in_select_or_poll(descriptor_count: Option<&str>) -> Activity {
    if descriptor_count == Some("0x0") {
        Activity::Sleeping
    } else {
        Activity::Reading
    }
}
