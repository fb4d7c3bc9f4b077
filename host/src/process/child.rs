//! This module starts a robot's process so that it can't outlive the host, and kills it.
#![allow(unsafe_code)]

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::libc;
use nix::sys::signal::SigSet;
use rebattle_robots::SEED_VARIABLE;

use super::fate::Fate;
use super::pipes::StandardStreams;
use super::signals::{ALL_SIGNALS, send_signal};
use crate::program::Program;

/// The host holds both ends of this pipe, and nobody else does. When either closes, even because the host was killed,
/// the kernel signals the other's owner: see `O_ASYNC` in fcntl(2). That signal is `SIGKILL`, to the robot's group.
struct Lifeline(PipeReader, PipeWriter);

/// This is a process that is about to be started.
pub(crate) struct Launch {
    command: Command,
    lifeline: Lifeline,
}

impl Launch {
    pub(super) fn new(program: &Program, seed: u64, streams: StandardStreams) -> io::Result<Launch> {
        let mut command = Command::new(&program.path);
        command.args(&program.arguments).env(SEED_VARIABLE, seed.to_string());
        if let Some(folder) = &program.pdb_folder {
            command.env("PYTHONPATH", crate::pdb::python_path(folder));
        }
        command
            .stdin(streams.input)
            .stdout(streams.output)
            .stderr(streams.error);
        command.process_group(0);

        let (reader, writer) = io::pipe()?;
        let lifeline = Lifeline(reader, writer);
        let ends = [lifeline.0.as_raw_fd(), lifeline.1.as_raw_fd()];
        // SAFETY: between fork and exec, the closure makes only system calls, and allocates nothing. The lifeline
        // stays open for as long as the command exists.
        unsafe {
            command.pre_exec(move || {
                tie_to_host(ends);
                reset_signals()
            });
        }
        Ok(Launch { command, lifeline })
    }

    pub fn command(&mut self) -> &mut Command {
        &mut self.command
    }

    /// Starts the process, and closes the host's copies of the robot's ends of its pipes.
    pub fn spawn(mut self) -> io::Result<Child> {
        Ok(Child {
            process: self.command.spawn()?,
            _lifeline: self.lifeline,
            fate: None,
        })
    }
}

/// This is the process that the host starts for a robot. It leads a process group, which dies when this is dropped.
pub(crate) struct Child {
    process: std::process::Child,
    _lifeline: Lifeline,
    /// This is known once the process has been reaped.
    fate: Option<Fate>,
}

impl Child {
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
        // A trusted process may have left its group.
        _ = self.process.kill();
        let fate = match self.process.wait() {
            Ok(status) => Fate::from(status),
            Err(_) => Fate::Unknown,
        };
        self.fate = Some(fate);
        fate
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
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

/// Makes the group of the new process, in which this runs, the owner of the lifeline. Its own copies close at its exec,
/// so it dies then if the host has died meanwhile.
#[cfg(target_os = "linux")]
fn tie_to_host(lifeline_ends: [RawFd; 2]) {
    const F_SETSIG: i32 = 10;

    // Orphans then stay below the robot, where the host can find them.
    _ = nix::sys::prctl::set_child_subreaper(true);
    for end in lifeline_ends {
        // SAFETY: these calls take plain numbers.
        unsafe {
            libc::fcntl(end, libc::F_SETOWN, -libc::getpid());
            libc::fcntl(end, F_SETSIG, libc::SIGKILL);
            libc::fcntl(end, libc::F_SETFL, libc::O_ASYNC);
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn tie_to_host(_lifeline_ends: [RawFd; 2]) {}
