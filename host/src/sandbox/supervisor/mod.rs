//! The supervisor answers a confined robot's system calls.
//!
//! It lets one of the robot's threads run at a time, until that thread makes a call that the filter passes on. A call
//! that would block is held, and another thread that can go on is chosen in a fixed order. So the robot does the same
//! things in the same order on every run, and the supervisor knows exactly when it has nothing left to do.
//!
//! To read the code, start at `scheduler`. `calls` has the table of calls and their answers, `family` the list of
//! threads, and `lookout` what is done about a thread that makes no call.

mod calls;
mod clock;
mod entropy;
mod family;
mod filter;
mod harmless;
mod image;
mod listener;
mod lookout;
mod memory;
mod scheduler;
mod signals;
mod sleep_program;
mod status;
mod timers;
mod wait;

use std::io;
use std::iter;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::path::PathBuf;
use std::time::Duration;

use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, poll};

use self::clock::GameClock;
use self::entropy::Entropy;
use self::family::{Activity, Family};
use self::image::Stopped;
use self::listener::{Call, Listener};
use self::timers::Timer;
use self::wait::Awaited;
use super::stand_in::SharedClock;
use super::walls::Walls;
use super::{Progress, Supervision};
use crate::error::{HostError, KernelLack, StartFailure};
use crate::hosting::Clock;
use crate::process::PipeMode;
use crate::program::Program;
use crate::remark::{Excess, Refusal};
use crate::shortage::is_shortage;

/// A killed process is waited for this long, in milliseconds. Only one that is stuck on a disk takes more.
const DEATH_MILLIS: u16 = 1000;

/// These are the terms on which a robot has been started.
pub(super) struct Terms {
    /// Under the real-time clock no call is held, and all threads run at once.
    pub clock: Clock,
    pub memory_bytes: u64,
    /// Whether other robots or other programs can reach this one, through an allowed path.
    pub has_company: bool,
    /// Its pipes were like this at the start.
    pub pipe_mode: PipeMode,
    pub entropy_seed: u64,
}

pub(super) struct Supervisor {
    listener: Listener,
    family: Family,
    walls: Walls,
    entropy: Entropy,
    clock: GameClock,
    timers: Vec<Timer>,
    terms: Terms,
    /// This thread was let go last.
    current_thread: i32,
    /// The current thread has been let go this many times in a row.
    calls_in_a_row: u32,
    calls: u64,
    /// This goes up whenever something may have made a file ready.
    changes: u64,
    /// The robot had used this much CPU time at the first look since its last call.
    cpu_at_first_look: Option<Duration>,
    /// Whether a thread has ever been found blocked, so that one is likely to be again.
    has_ever_blocked: bool,
    is_debugged: bool,
    /// Whether the host has been told of the robot's first read of its input.
    has_announced_first_read: bool,
    /// The first thread was in this call when it last took the robot's signal.
    call_that_took_signal: Option<Call>,
    has_opened_random_device: bool,
    /// Whether the kernel signals the robot when a file is ready.
    uses_signal_driven_input: bool,
    has_written_files: bool,
    has_called_outside: bool,
    foreign_program: Option<PathBuf>,
    refusals: Vec<Refusal>,
}

impl Supervisor {
    /// Installs the filter in a process that is stopping after its first exec, and lets it start.
    pub fn take_charge(
        root: i32,
        walls: Walls,
        shared_clock: SharedClock,
        program: &Program,
        terms: Terms,
    ) -> Result<Supervisor, HostError> {
        let mut entropy = Entropy::new(terms.entropy_seed);
        let mut process = Stopped::after_exec(root, root).map_err(explain(KernelLack::Tracing))?;
        if !process.is_64_bit() {
            return Err(HostError::CannotStart {
                program: program.path.clone(),
                cause: StartFailure::Not64Bit {
                    file: program.path.clone(),
                },
            });
        }
        let family = Family::new(root, &mut entropy).map_err(HostError::Shortage)?;
        let first = family.processes.first().ok_or(KernelLack::Proc)?;
        // The process has inherited the file under the host's own descriptor.
        let clock_descriptor = shared_clock.file().as_raw_fd();
        process
            .seed(&mut entropy, clock_descriptor, terms.clock)
            .map_err(explain(KernelLack::Tracing))?;
        process.close(clock_descriptor).map_err(explain(KernelLack::Tracing))?;

        let descriptor = filter::install(&mut process, &terms).map_err(explain(KernelLack::Seccomp))?;
        let listener = Listener::new(first.file(descriptor).map_err(explain(KernelLack::BorrowingFiles))?);
        process.close(descriptor).map_err(explain(KernelLack::Tracing))?;
        let clock = GameClock::new(shared_clock, &mut entropy);
        listener.share_core(true);
        process.release();

        Ok(Supervisor {
            listener,
            family,
            walls,
            clock,
            entropy,
            timers: Vec::new(),
            terms,
            current_thread: root,
            calls_in_a_row: 0,
            calls: 0,
            changes: 0,
            cpu_at_first_look: None,
            has_ever_blocked: false,
            is_debugged: false,
            has_announced_first_read: false,
            call_that_took_signal: None,
            has_opened_random_device: false,
            uses_signal_driven_input: false,
            has_written_files: false,
            has_called_outside: false,
            foreign_program: None,
            refusals: Vec::new(),
        })
    }

    fn is_lockstep(&self) -> bool {
        self.terms.clock == Clock::Lockstep
    }

    fn is_any_thread(&self, test: impl Fn(&Activity) -> bool) -> bool {
        self.family.threads.iter().any(|thread| test(&thread.activity))
    }
}

/// Returns a function that blames an error on something that the kernel lacks, unless it is a shortage.
fn explain(lack: fn(io::Error) -> KernelLack) -> impl Fn(Errno) -> HostError {
    move |errno| {
        let error = io::Error::from(errno);
        if is_shortage(&error) {
            HostError::Shortage(error)
        } else {
            lack(error).into()
        }
    }
}

impl Supervision for Supervisor {
    fn begin_turn(&mut self, length: Duration) {
        self.clock.begin_turn(length);
        self.notice_change();
    }

    fn advance(&mut self) -> io::Result<Progress> {
        self.schedule()
    }

    fn news_files(&self) -> Vec<BorrowedFd<'_>> {
        let handles = self.family.processes.iter().map(|process| process.handle.as_fd());
        iter::once(self.listener.as_fd()).chain(handles).collect()
    }

    fn take_news(&mut self, is_ready: &[bool]) -> io::Result<()> {
        let Some((has_call, have_ended)) = is_ready.split_first() else {
            return Ok(());
        };
        // Going backwards keeps the indices of the others.
        for (index, has_ended) in have_ended.iter().enumerate().take(self.family.processes.len()).rev() {
            if *has_ended {
                self.end_process(index);
            }
        }
        if *has_call {
            self.receive_call()?;
        }
        Ok(())
    }

    fn look(&mut self) -> io::Result<()> {
        self.look_at_running_threads()
    }

    fn needs_a_look(&self) -> bool {
        // A birth takes a while, and ends with a call.
        (self.has_ever_blocked && self.family.birth.is_none())
            || self.is_any_thread(|activity| matches!(activity, Activity::Exiting))
            || self.family.threads.iter().any(|thread| thread.spin.is_some())
    }

    fn next_due(&self) -> Option<Duration> {
        let deadlines = self.family.threads.iter().filter_map(|thread| match &thread.activity {
            Activity::Waiting(wait) => wait.deadline,
            _ => None,
        });
        let earliest = deadlines
            .chain(self.timers.iter().filter_map(|timer| timer.due))
            .min()?;
        self.clock.within_turn(earliest)
    }

    fn skip_to(&mut self, time: Duration) {
        self.clock.skip_to(time);
    }

    fn notice_change(&mut self) {
        self.changes += 1;
        if self.uses_signal_driven_input {
            for thread in &mut self.family.threads {
                thread.may_have_signal = true;
            }
        }
        if self.terms.has_company {
            self.suspect_all_words();
        }
    }

    fn has_blocked_thread(&self) -> bool {
        self.is_any_thread(|activity| matches!(activity, Activity::Blocked { .. }))
    }

    fn waits_for_a_file(&self) -> bool {
        self.is_any_thread(|activity| match activity {
            Activity::Waiting(wait) => matches!(wait.awaited, Awaited::Files(_)),
            other => matches!(other, Activity::Blocked { .. }),
        })
    }

    fn is_one_sleeper(&self) -> bool {
        let [thread] = &self.family.threads[..] else {
            return false;
        };
        matches!(&thread.activity, Activity::Waiting(wait) if matches!(wait.awaited, Awaited::Nothing { .. }))
    }

    fn offer_signal(&mut self, signal: i32) -> bool {
        self.signal_takers(signal)
    }

    fn excuse_spinners(&mut self, signal: i32) -> io::Result<bool> {
        self.mark_spinners(signal)
    }

    fn pause(&mut self) -> io::Result<()> {
        self.stop_for_debugger()
    }

    fn share_core(&mut self, is_shared: bool) {
        self.listener.share_core(is_shared);
    }

    fn calls(&self) -> u64 {
        self.calls
    }

    fn has_exited(&self) -> bool {
        self.family
            .processes
            .first()
            .is_none_or(|process| process.id != self.family.root)
    }

    fn has_called_outside(&self) -> bool {
        self.has_called_outside
    }

    fn foreign_program(&self) -> Option<PathBuf> {
        self.foreign_program.clone()
    }

    fn cpu_used(&self) -> Duration {
        self.family.cpu_used()
    }

    fn excess(&self) -> Option<Excess> {
        self.find_excess()
    }

    fn refusals(&self) -> &[Refusal] {
        &self.refusals
    }

    fn private_folders(&self) -> [PathBuf; 2] {
        [self.walls.scratch.working_folder(), self.walls.scratch.root()].map(PathBuf::from)
    }
}

impl Drop for Supervisor {
    /// The robot has been killed by now. Once its processes are really gone, its scratch folder can be removed.
    fn drop(&mut self) {
        for process in &self.family.processes {
            _ = poll(
                &mut [PollFd::new(process.handle.as_fd(), PollFlags::POLLIN)],
                DEATH_MILLIS,
            );
        }
    }
}
