//! This module starts a robot's process so that it can't outlive the host, and kills it.
#![allow(unsafe_code)]

use std::io::{self, PipeWriter};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::libc;
use nix::sys::signal::SigSet;
use rebattle_robots::SEED_VARIABLE;

use super::fate::Fate;
use super::pipes::StandardStreams;
use super::signals::{ALL_SIGNALS, send_signal};
use super::spawner::Spawner;
use crate::program::Program;

/// This is the process that the host starts for a robot. It leads a process group.
pub(super) struct Child {
    process: std::process::Child,
    /// When this closes, even because the host was killed, the kernel kills the robot's process group.
    _lifeline: PipeWriter,
    /// This is known once the process has been reaped.
    fate: Option<Fate>,
}

impl Child {
    pub fn spawn(spawner: &Spawner, program: &Program, seed: u64, streams: StandardStreams) -> io::Result<Child> {
        let (robots_lifeline, lifeline) = io::pipe()?;
        let mut command = Command::new(&program.path);
        command.args(&program.arguments).env(SEED_VARIABLE, seed.to_string());
        command
            .stdin(streams.input)
            .stdout(streams.output)
            .stderr(streams.error);
        command.process_group(0);

        let robots_lifeline_fd = robots_lifeline.as_raw_fd();
        let host = std::process::id() as i32;
        // SAFETY: between fork and exec, the closure makes only system calls, and allocates nothing. The lifeline
        // stays open until the spawner has answered.
        unsafe {
            command.pre_exec(move || {
                reset_signals()?;
                tie_to_host(robots_lifeline_fd, host)
            });
        }
        let process = spawner.spawn(command)?;
        Ok(Child {
            process,
            _lifeline: lifeline,
            fate: None,
        })
    }

    pub fn id(&self) -> i32 {
        self.process.id() as i32
    }

    /// Says whether the process has ended. It is left unreaped, so that its id can't pass to another process before
    /// its group is killed.
    pub fn has_exited(&self) -> bool {
        // SAFETY: all zeroes is a valid `siginfo_t`, and waitid only fills it in.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
            libc::waitid(libc::P_PID, self.process.id(), &mut info, flags) != 0 || info.si_signo != 0
        }
    }

    /// Kills the group, and says how its leader ended.
    pub fn kill(&mut self) -> Fate {
        if let Some(fate) = self.fate {
            return fate;
        }
        send_signal(-self.id(), libc::SIGKILL);
        // The process may have left its group.
        _ = self.process.kill();
        let fate = match self.process.wait() {
            Ok(status) => Fate::from(status),
            Err(_) => Fate::Unknown,
        };
        self.fate = Some(fate);
        fate
    }
}

/// Keeps the new process, in which this runs, from inheriting the signals that the host ignores or blocks.
fn reset_signals() -> io::Result<()> {
    for signal in ALL_SIGNALS {
        // SAFETY: the default action is valid for every signal, and the call just fails for one that can't be changed.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    Ok(SigSet::empty().thread_set_mask()?)
}

/// Makes the new process, in which this runs, and its group die with the host.
///
/// See fcntl(2) on `O_ASYNC`: closing a pipe's last writer signals the reader's owner.
#[cfg(target_os = "linux")]
fn tie_to_host(lifeline: RawFd, host: i32) -> io::Result<()> {
    use nix::sys::prctl;
    use nix::sys::signal::Signal;

    const F_SETSIG: i32 = 10;

    prctl::set_pdeathsig(Signal::SIGKILL)?;
    // Orphans then stay below the robot, where the watch finds them.
    _ = prctl::set_child_subreaper(true);
    // SAFETY: these calls take plain numbers.
    unsafe {
        libc::fcntl(lifeline, libc::F_SETOWN, -libc::getpid());
        libc::fcntl(lifeline, F_SETSIG, libc::SIGKILL);
        libc::fcntl(lifeline, libc::F_SETFL, libc::O_ASYNC);
        // The lifeline must stay open across exec.
        libc::fcntl(lifeline, libc::F_SETFD, 0);
        // The host may have died before any of this took effect.
        if libc::getppid() != host {
            libc::_exit(1);
        }
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn tie_to_host(_lifeline: RawFd, _host: i32) -> io::Result<()> {
    Ok(())
}
