//! This module has the system calls that send signals and ask about them.
#![allow(unsafe_code)]

use std::io;
use std::ops::RangeInclusive;

use nix::libc;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

/// These are the numbers of all signals, the real-time ones included.
pub(crate) const ALL_SIGNALS: RangeInclusive<i32> = 1..=64;

/// Sends a signal to a process, or to a group if `process` is negative. The signal goes by number, because nix has no
/// names for the real-time signals that a robot may ask for.
pub(crate) fn send_signal(process: i32, signal: i32) {
    // SAFETY: kill takes plain numbers.
    unsafe { libc::kill(process, signal) };
}

/// Stops the group that the process `leader` leads, until someone sends it `SIGCONT`.
pub(super) fn pause_process_group(leader: i32) -> io::Result<()> {
    Ok(killpg(Pid::from_raw(leader), Signal::SIGSTOP)?)
}

/// Kills the group that the process `leader` leads.
pub fn kill_process_group(leader: i32) -> io::Result<()> {
    Ok(killpg(Pid::from_raw(leader), Signal::SIGKILL)?)
}

/// Says whether this process ignores a signal, as it does `SIGHUP` when `nohup` has started it.
pub fn is_signal_ignored(signal: i32) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
