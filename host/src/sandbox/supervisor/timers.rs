//! This module keeps a robot's timers, which run on its game clock.

use std::fs;
use std::os::fd::{AsRawFd, OwnedFd};
use std::time::Duration;

use super::Supervisor;
use super::clock::ClockKind;
use super::signals::Delivery;

/// A timer that repeats more often than this fires this often, so that it can't hold up the game.
const SHORTEST_INTERVAL: Duration = Duration::from_micros(100);

/// A process knows each of its timers by one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TimerName {
    /// `alarm` and `setitimer` have three timers, by these numbers.
    Interval(i32),
    /// `timer_create` gave it this id.
    Posix(i32),
    /// `timerfd_create` gave it this descriptor.
    File(i32),
}

/// This says what happens when a timer fires.
#[derive(Clone, Copy, Debug)]
pub(super) enum Alarm {
    Silent,
    Signal(Delivery),
    /// An `eventfd` with this id stands in for the `timerfd`. It reads the same, and the host can add to its count.
    Count {
        descriptor: i32,
        event_id: u64,
    },
}

pub(super) struct Timer {
    pub process: i32,
    pub name: TimerName,
    /// A time that is set as absolute is one that this clock shows.
    pub clock: ClockKind,
    pub alarm: Alarm,
    /// This is `None` while the timer is not running.
    pub due: Option<Duration>,
    /// This is zero if the timer fires only once.
    pub interval: Duration,
}

impl Supervisor {
    pub(super) fn fire_due_timers(&mut self) {
        let now = self.clock.now();
        for index in 0..self.timers.len() {
            let timer = &mut self.timers[index];
            let Some(due) = timer.due.filter(|due| *due <= now) else {
                continue;
            };
            timer.due = None;
            if !timer.interval.is_zero() {
                timer.due = Some(due.saturating_add(timer.interval.max(SHORTEST_INTERVAL)));
            }
            match timer.alarm {
                Alarm::Silent => {}
                Alarm::Signal(delivery) => self.deliver(delivery),
                Alarm::Count { descriptor, event_id } => self.count_expiry(index, descriptor, event_id),
            }
        }
    }

    /// The host keeps no descriptor of the file, because that would keep it in the robot's `epoll` after its `close`.
    fn count_expiry(&mut self, index: usize, descriptor: i32, wanted_id: u64) {
        let process = self.family.process_named(self.timers[index].process);
        match process.and_then(|process| process.file(descriptor).ok()) {
            Some(file) if event_id(&file) == Some(wanted_id) && has_room(&file) => {
                _ = nix::unistd::write(&file, &1_u64.to_ne_bytes());
                self.changes += 1;
            }
            _ => self.timers[index].due = None,
        }
    }
}

/// Returns the number by which the kernel tells `eventfd`s apart, if the file is one.
pub(super) fn event_id(file: &OwnedFd) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/self/fdinfo/{}", file.as_raw_fd())).ok()?;
    text.lines()
        .find_map(|line| line.strip_prefix("eventfd-id:"))?
        .trim()
        .parse()
        .ok()
}

/// A robot could fill the count by writing to it, and then the host's write would block.
fn has_room(file: &OwnedFd) -> bool {
    super::wait::is_ready(file, nix::poll::PollFlags::POLLOUT)
}
