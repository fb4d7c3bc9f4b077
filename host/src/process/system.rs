//! This module wraps the system calls with which the host measures and waits, and hides how platforms differ in them.
#![allow(unsafe_code)]

use std::os::fd::{AsRawFd, BorrowedFd};
use std::time::Duration;

use nix::libc;
use nix::poll::{PollFd, PollFlags};
use nix::sys::resource::{Resource, getrlimit, setrlimit};

/// The host asks for this many open files, if the system allows it.
const WANTED_OPEN_FILES: libc::rlim_t = 65_536;

/// Counts the bytes that can be read from a pipe.
pub(crate) fn bytes_waiting(pipe: BorrowedFd) -> usize {
    let mut count: libc::c_int = 0;
    // SAFETY: FIONREAD writes one int.
    unsafe { libc::ioctl(pipe.as_raw_fd(), libc::FIONREAD, &mut count) };
    count as usize
}

/// Returns the CPU time of all of a process's threads, or zero if it is gone or the system doesn't tell.
#[cfg(target_os = "linux")]
pub(crate) fn cpu_time(process: i32) -> Duration {
    let clock = nix::time::clock_getcpuclockid(nix::unistd::Pid::from_raw(process));
    match clock.and_then(|clock| clock.now()) {
        Ok(time) => time.into(),
        Err(_) => Duration::ZERO,
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn cpu_time(_process: i32) -> Duration {
    Duration::ZERO
}

/// Readies this process for many robots, each of which takes several open files.
pub(crate) fn raise_open_file_limit() {
    if let Ok((_soft_limit, hard_limit)) = getrlimit(Resource::RLIMIT_NOFILE) {
        _ = setrlimit(Resource::RLIMIT_NOFILE, hard_limit.min(WANTED_OPEN_FILES), hard_limit);
    }
}

/// Readies the calling thread for short waits. By default Linux adds up to 50 µs to every wait, which is longer than a
/// turn. Only a thread's first call makes a system call.
#[cfg(target_os = "linux")]
pub(crate) fn shorten_timer_slack() {
    use std::cell::Cell;

    const SLACK_NANOS: libc::c_ulong = 1000;
    thread_local! {
        static IS_SHORTENED: Cell<bool> = const { Cell::new(false) };
    }

    if !IS_SHORTENED.get() {
        _ = nix::sys::prctl::set_timerslack(SLACK_NANOS);
        IS_SHORTENED.set(true);
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn shorten_timer_slack() {}

/// Sleeps until one of the files is readable, or the time is up. Says of each file whether it is.
pub(crate) fn wait_for_any(files: &[BorrowedFd], timeout: Duration) -> Vec<bool> {
    let mut entries = Vec::from_iter(files.iter().map(|file| PollFd::new(*file, PollFlags::POLLIN)));
    // A failure, such as an interruption, leaves every file as not readable.
    #[cfg(target_os = "linux")]
    let _ = nix::poll::ppoll(&mut entries, Some(timeout.into()), None);
    #[cfg(not(target_os = "linux"))]
    let _ = nix::poll::poll(&mut entries, timeout.as_millis().clamp(1, 1000) as u16);
    let is_readable = |entry: &PollFd| entry.revents().is_some_and(|events| events.contains(PollFlags::POLLIN));
    entries.iter().map(is_readable).collect()
}
