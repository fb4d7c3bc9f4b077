//! This module describes a call that the host is holding, and how the call ends.

use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;
use std::time::Duration;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::calls::{SelectSets, clear_poll_results, show_clock};
use super::clock::GameClock;
use super::listener::{Call, Reply};
use super::memory::TimeFormat;
use super::status::SignalSet;

/// A wait is a call that would have blocked. The host holds it, so that its timeout follows the game's clock, and so
/// that the host knows when all threads are waiting.
pub(super) struct Wait {
    pub call: Call,
    pub awaited: Awaited,
    /// The wait times out when the robot's clock reaches this.
    pub deadline: Option<Duration>,
    /// The call blocks these signals while it waits, in place of those that the thread blocks.
    pub signal_mask: Option<SignalSet>,
    /// The host has already found that the wait is over, for this reason.
    pub wake: Option<Wake>,
}

/// This says what a thread waits for, besides its deadline and a signal.
pub(super) enum Awaited {
    /// It sleeps. If it is interrupted, the time that is left goes to this address.
    Nothing { remainder_address: u64 },
    /// It has made a call that returns at once, but too often. The call goes ahead when its time is up.
    ItsTurn,
    /// It has read the clock until the tick was used up.
    Clock,
    /// It waits on a futex.
    Word(Word),
    /// It waits for one of some files.
    Files(Files),
    /// It waits for one of these signals to be pending.
    Signals(SignalSet),
    /// It waits for a child to end: this one, or any.
    Child(Option<i32>),
}

pub(super) struct Word {
    pub address: u64,
    /// The thread waits for as long as the word has this value.
    pub value: u32,
    /// Whether something has happened that may have changed it without a wake that the host saw.
    pub may_have_changed: bool,
}

pub(super) struct Files {
    pub files: Vec<AwaitedFile>,
    /// None was ready when the supervisor's count of changes was this.
    pub as_of: u64,
    pub style: FileCall,
}

/// This is the host's own descriptor of a file that a thread waits for.
pub(super) struct AwaitedFile {
    pub file: Arc<OwnedFd>,
    /// The robot knows it by this descriptor.
    pub descriptor: i32,
    pub events: PollFlags,
}

/// The calls that wait for files differ in what they return.
pub(super) enum FileCall {
    /// It reads, receives or accepts, and may have a socket's timeout.
    Read,
    /// It would not have waited, and the kernel gives the right answer at any time.
    Probe,
    Poll,
    Select(SelectSets),
    Epoll,
}

/// This says why a wait is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wake {
    Ready,
    Interrupted,
    TimedOut,
}

impl Wait {
    pub fn new(call: &Call, awaited: Awaited, deadline: Option<Duration>) -> Box<Wait> {
        Box::new(Wait {
            call: *call,
            awaited,
            deadline,
            signal_mask: None,
            wake: None,
        })
    }

    /// Says whether the thread has chosen to wait. If not, the host is only slowing down its busy loop.
    pub fn is_voluntary(&self) -> bool {
        match &self.awaited {
            Awaited::ItsTurn | Awaited::Clock => false,
            Awaited::Files(files) => !matches!(files.style, FileCall::Probe),
            _ => true,
        }
    }

    /// Returns what the call is to do, now that the wait is over.
    pub fn reply(&self, wake: Wake, clock: &GameClock) -> Result<Reply, Errno> {
        let time_left = self.deadline.map(|deadline| clock.until(deadline));
        // The kernel would wait in real time, unless the call has no timeout or is sure to return at once.
        let kernel_can_interrupt = self.deadline.is_none() || self.signal_mask.is_some();
        match (&self.awaited, wake) {
            (Awaited::Clock, _) => show_clock(&self.call, clock),
            _ if !self.is_voluntary() => Ok(Reply::Proceed),
            (_, Wake::Interrupted) if kernel_can_interrupt => Ok(Reply::Proceed),
            (Awaited::Nothing { remainder_address }, Wake::Interrupted) => {
                let time_left = time_left.unwrap_or_default();
                self.call
                    .memory()
                    .write_time(*remainder_address, time_left, TimeFormat::Timespec)?;
                Err(Errno::EINTR)
            }
            (Awaited::Files(files), _) => files.reply(&self.call, wake, time_left),
            (_, Wake::Interrupted) => Err(Errno::EINTR),
            (Awaited::Word(_), Wake::TimedOut) => Err(Errno::ETIMEDOUT),
            (Awaited::Signals(_), Wake::TimedOut) => Err(Errno::EAGAIN),
            (Awaited::Nothing { .. } | Awaited::Word(_), _) => Ok(Reply::SUCCESS),
            (Awaited::Signals(_) | Awaited::Child(_) | Awaited::ItsTurn, _) => Ok(Reply::Proceed),
        }
    }
}

impl Files {
    /// Returns what has happened to each file.
    pub fn poll(&self) -> Vec<PollFlags> {
        let mut entries = Vec::from_iter(
            self.files
                .iter()
                .map(|file| PollFd::new(file.file.as_fd(), file.events)),
        );
        while poll(&mut entries, PollTimeout::ZERO) == Err(Errno::EINTR) {}
        entries
            .iter()
            .map(|entry| entry.revents().unwrap_or(PollFlags::POLLERR))
            .collect()
    }

    pub fn is_any_ready(&self) -> bool {
        let outcomes = self.poll();
        match &self.style {
            FileCall::Select(_) => SelectSets::is_any_ready(&self.files, &outcomes),
            _ => outcomes.iter().any(|events| !events.is_empty()),
        }
    }

    fn reply(&self, call: &Call, wake: Wake, time_left: Option<Duration>) -> Result<Reply, Errno> {
        // `select` reports the time that is left, which the kernel would take from the real clock.
        if let (FileCall::Select(sets), Some(time_left)) = (&self.style, time_left) {
            sets.write_time_left(call, time_left)?;
            if wake != Wake::Interrupted {
                return sets.write_results(call, &self.files, &self.poll());
            }
        }
        match (&self.style, wake) {
            (_, Wake::Ready) => Ok(Reply::Proceed),
            (_, Wake::Interrupted) => Err(Errno::EINTR),
            (FileCall::Read, Wake::TimedOut) => Err(Errno::EAGAIN),
            (FileCall::Poll, Wake::TimedOut) => clear_poll_results(call),
            (_, Wake::TimedOut) => Ok(Reply::SUCCESS),
        }
    }
}

/// Says whether a call would return at once that waits for these events of a file.
pub(super) fn is_ready(file: &OwnedFd, events: PollFlags) -> bool {
    loop {
        match poll(&mut [PollFd::new(file.as_fd(), events)], PollTimeout::ZERO) {
            Err(Errno::EINTR) => {}
            outcome => return outcome != Ok(0),
        }
    }
}
