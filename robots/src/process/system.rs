//! Starting, signalling and ending processes: the system calls.
#![allow(unsafe_code)]

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use nix::libc;
use nix::poll::{PollFd, PollFlags};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{SigSet, Signal};

use super::{Fate, Program};
use crate::robot::SEED_VARIABLE;

/// A robot's standard input, output and error.
pub(super) type Streams = (PipeReader, PipeWriter, PipeWriter);

/// A robot's first process, which leads a process group.
pub(super) struct Child {
    child: std::process::Child,
    /// When this closes, even because the host was killed, the kernel kills the robot's process group.
    _lifeline: PipeWriter,
    fate: Option<Fate>,
}

impl Child {
    pub fn spawn(program: &Program, seed: u64, (input, output, error): Streams) -> io::Result<Child> {
        let (robots_end, lifeline) = io::pipe()?;
        let mut command = Command::new(&program.path);
        command.args(&program.arguments).env(SEED_VARIABLE, seed.to_string());
        command.stdin(input).stdout(output).stderr(error).process_group(0);
        let (line, host) = (robots_end.as_raw_fd(), std::process::id() as i32);
        // SAFETY: between fork and exec, the closure makes only system calls, and allocates nothing.
        unsafe {
            command.pre_exec(move || {
                for signal in 1..=64 {
                    libc::signal(signal, libc::SIG_DFL);
                }
                SigSet::empty().thread_set_mask()?;
                tie_to_host(line, host)
            });
        }
        Ok(Child { child: command.spawn()?, _lifeline: lifeline, fate: None })
    }

    pub fn id(&self) -> i32 {
        self.child.id() as i32
    }

    /// Leaves the process unreaped, so that its number can't pass to another before its group is killed.
    pub fn has_exited(&self) -> bool {
        // SAFETY: all zeroes is a valid `siginfo_t`, and waitid only fills it in.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
            libc::waitid(libc::P_PID, self.child.id(), &mut info, flags) != 0 || info.si_signo != 0
        }
    }

    /// Kills the group, and says how its leader ended.
    pub fn kill(&mut self) -> Fate {
        if let Some(fate) = self.fate {
            return fate;
        }
        signal(-self.id(), libc::SIGKILL);
        _ = self.child.kill();
        *self.fate.insert(self.child.wait().map_or(Fate::Unknown, Fate::of))
    }
}

/// Runs in the new process. See fcntl(2) on `O_ASYNC`: closing a pipe's last writer signals the reader's owner.
#[cfg(target_os = "linux")]
fn tie_to_host(lifeline: i32, host: i32) -> io::Result<()> {
    use nix::sys::prctl;
    const F_SETSIG: i32 = 10;
    prctl::set_pdeathsig(Signal::SIGKILL)?;
    // Orphans then stay below the robot, where the watch finds them.
    _ = prctl::set_child_subreaper(true);
    // SAFETY: these calls take plain numbers.
    unsafe {
        libc::fcntl(lifeline, libc::F_SETOWN, -libc::getpid());
        libc::fcntl(lifeline, F_SETSIG, libc::SIGKILL);
        libc::fcntl(lifeline, libc::F_SETFL, libc::O_ASYNC);
        libc::fcntl(lifeline, libc::F_SETFD, 0);
        if libc::getppid() != host {
            libc::_exit(1);
        }
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn tie_to_host(_lifeline: i32, _host: i32) -> io::Result<()> {
    Ok(())
}

/// By number, because nix has no names for the real-time signals that a robot may ask for.
pub(super) fn signal(process: i32, signal: i32) {
    // SAFETY: kill takes plain numbers.
    unsafe { libc::kill(process, signal) };
}

/// Whether this process ignores a signal, as it does `SIGHUP` when `nohup` has started it.
pub fn is_signal_ignored(signal: i32) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

pub(super) fn bytes_waiting(pipe: BorrowedFd) -> usize {
    let mut count: libc::c_int = 0;
    // SAFETY: FIONREAD writes one int.
    unsafe { libc::ioctl(pipe.as_raw_fd(), libc::FIONREAD, &mut count) };
    count as usize
}

/// The CPU time of all of a process's threads; zero if it is gone, or the system doesn't tell.
pub(super) fn cpu_time(process: i32) -> Duration {
    #[cfg(target_os = "linux")]
    if let Ok(time) = nix::time::clock_getcpuclockid(nix::unistd::Pid::from_raw(process)).and_then(|clock| clock.now())
    {
        return time.into();
    }
    _ = process;
    Duration::ZERO
}

/// Readies this thread for many robots and short waits.
pub(crate) fn prepare_host() {
    if let Ok((_, most)) = getrlimit(Resource::RLIMIT_NOFILE) {
        _ = setrlimit(Resource::RLIMIT_NOFILE, most.min(65_536), most);
    }
    // By default Linux adds up to 50 µs to every wait, which is longer than a turn.
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_timerslack(1000);
}

/// Sleeps until one of the pipes has something, or the time is up.
pub(crate) fn wait_for_output<'a>(pipes: impl Iterator<Item = BorrowedFd<'a>>, longest: Duration) {
    let mut pipes: Vec<PollFd> = pipes.map(|pipe| PollFd::new(pipe, PollFlags::POLLIN)).collect();
    #[cfg(target_os = "linux")]
    let _ = nix::poll::ppoll(&mut pipes, Some(longest.into()), None);
    #[cfg(not(target_os = "linux"))]
    let _ = nix::poll::poll(&mut pipes, longest.as_millis().clamp(1, 1000) as u16);
}
