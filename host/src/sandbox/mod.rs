//! This module confines a robot, and makes it repeat. `docs/confinement.md` gives the rules from a user's side.
//!
//! `walls` sets up what the kernel enforces alone: which files the robot may open, its environment and its limits.
//! `supervisor` answers the system calls that a seccomp filter passes to the host, and so decides the robot's time,
//! its random numbers, and which of its threads runs. `stand_in` is a library that is put into the robot's programs.
//! The rest of the host sees only [`start`] and [`Supervision`].

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod stand_in;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod supervisor;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod walls;

use std::io;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::time::Duration;

use crate::error::HostError;
use crate::hosting::Hosting;
use crate::process::{Child, Launch, PipeMode};
use crate::program::Program;
use crate::remark::{Excess, Refusal};

/// This is a robot that has been started in a sandbox.
pub(crate) struct Confined {
    pub child: Child,
    pub supervision: Box<dyn Supervision + Send>,
}

/// Starts a program in a sandbox. All its randomness comes from `entropy_seed`.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub(crate) fn start(
    mut launch: Launch,
    program: &Program,
    hosting: &Hosting,
    pipe_mode: PipeMode,
    entropy_seed: u64,
) -> Result<Confined, HostError> {
    use nix::errno::Errno;

    let shared_clock = stand_in::SharedClock::new().map_err(HostError::Shortage)?;
    let walls = walls::Walls::raise(program, &hosting.confinement, shared_clock.file(), launch.command())?;
    let child = launch.spawn().map_err(|error| {
        // A program that can't be run gives other errors. This one comes from the request to be traced.
        if error.raw_os_error() == Some(Errno::EPERM as i32) {
            crate::error::KernelLack::Tracing(error).into()
        } else {
            HostError::from_refused_start(program, error)
        }
    })?;
    let terms = supervisor::Terms {
        clock: hosting.clock,
        memory_bytes: hosting.confinement.memory_bytes(),
        has_company: !hosting.confinement.allowed.is_empty(),
        pipe_mode,
        entropy_seed,
    };
    let supervisor = supervisor::Supervisor::take_charge(child.id(), walls, shared_clock, program, terms)?;
    Ok(Confined {
        child,
        supervision: Box::new(supervisor),
    })
}

/// Refuses to start a program, because this kind of system has no sandbox.
#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
pub(crate) fn start(
    _: Launch,
    _: &Program,
    _: &Hosting,
    _: PipeMode,
    _entropy_seed: u64,
) -> Result<Confined, HostError> {
    Err(crate::error::KernelLack::Platform.into())
}

/// This says whether a robot has anything left to do at the present moment of its clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    /// A thread is running.
    Busy,
    /// Every thread waits for input, or for the clock.
    Idle,
    /// A thread is about to read a block of its input for the first time, so the pipes can still be changed unnoticed.
    AboutToRead,
}

/// This is the host's hold on a confined robot. Times are counted from the start of the present turn.
pub(crate) trait Supervision {
    /// Moves the robot's clock to the start of a turn that covers this much game time.
    fn begin_turn(&mut self, length: Duration);

    /// Lets the robot's next thread run, if none is running and one can.
    fn advance(&mut self) -> io::Result<Progress>;

    /// Lists the files that become readable when a running thread makes a call, or a process ends.
    fn news_files(&self) -> Vec<BorrowedFd<'_>>;

    /// Takes in what has happened. `is_ready` starts with an entry for each of [`Supervision::news_files`].
    fn take_news(&mut self, is_ready: &[bool]) -> io::Result<()>;

    /// Finds out what running threads that have made no call are doing.
    fn look(&mut self) -> io::Result<()>;

    /// Says whether only a look can show that the robot is ready for its next step, so that one should come soon.
    fn needs_a_look(&self) -> bool;

    /// Returns when the next sleep, timeout or timer falls due, if that is within the turn.
    fn next_due(&self) -> Option<Duration>;

    /// Moves the clock forward, within the turn.
    fn skip_to(&mut self, time: Duration);

    /// Learns that someone else may have written to, or read from, a file that the robot waits on.
    fn notice_change(&mut self);

    /// Says whether a thread is blocked where the host can't see why, as in a write to a full pipe.
    fn has_blocked_thread(&self) -> bool;

    /// Says whether any thread waits for a pipe, a socket or the like.
    fn waits_for_a_file(&self) -> bool;

    /// Says whether the robot has one thread, which sleeps or pauses.
    fn is_one_sleeper(&self) -> bool;

    /// Sends a signal to each process that would take it rather than die of it. Returns whether there was one.
    fn offer_signal(&mut self, signal: i32) -> bool;

    /// Stops waiting for running threads that are outside their signal handler. Returns whether all were.
    fn excuse_spinners(&mut self, signal: i32) -> io::Result<bool>;

    /// Stops the robot for a debugger, until someone sends it `SIGCONT`.
    fn pause(&mut self) -> io::Result<()>;

    /// Chooses whether the robot wakes on the host's core. That is quickest unless it computes for long.
    fn share_core(&mut self, is_shared: bool);

    /// Counts the calls that have been answered.
    fn calls(&self) -> u64;

    /// Says whether the robot's first process has ended.
    fn has_exited(&self) -> bool;

    /// Says whether the robot has connected to a socket of a process that is no robot.
    fn has_called_outside(&self) -> bool;

    /// Says whether the robot has tried to run a 32-bit program, and which.
    fn foreign_program(&self) -> Option<PathBuf>;

    /// Returns the CPU time of all its processes, living or not.
    fn cpu_used(&self) -> Duration;

    /// Checks the limits that apply to all of the robot's processes or files together.
    fn excess(&self) -> Option<Excess>;

    /// Lists what the robot was last refused, oldest first.
    fn refusals(&self) -> &[Refusal];

    /// Returns the folder in which the robot was started, and the scratch folder that holds it.
    fn private_folders(&self) -> [PathBuf; 2];
}
