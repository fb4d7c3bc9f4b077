//! How a robot's process ended.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use nix::libc::{SIGHUP, SIGINT, SIGKILL, SIGTERM};
use nix::sys::signal::Signal;

/// A shell reports a child that a signal killed as this, plus the signal's number.
const SHELL_SIGNAL_BASE: i32 = 128;

/// The end of a robot's first process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Status(i32),
    Signal(i32),
    Unknown,
}

impl Fate {
    pub fn of(status: ExitStatus) -> Fate {
        match (status.code(), status.signal()) {
            (Some(code), _) => Fate::Status(code),
            (None, Some(signal)) => Fate::Signal(signal),
            (None, None) => Fate::Unknown,
        }
    }

    /// Whether it died of a signal such as a service manager, a user or the kernel's out-of-memory killer sends. The
    /// system doesn't tell who sent it, so the robot may also have killed itself.
    pub fn may_be_from_outside(self) -> bool {
        let signal = match self {
            Fate::Signal(signal) => signal,
            Fate::Status(code) => code - SHELL_SIGNAL_BASE,
            Fate::Unknown => return false,
        };
        [SIGHUP, SIGINT, SIGKILL, SIGTERM].contains(&signal)
    }

    /// Whether its status is the one by which a shell, `env` or the loader says that it could not run something.
    pub fn means_not_found(self) -> bool {
        matches!(self, Fate::Status(126 | 127))
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Fate::Status(code) => write!(f, "exited with status {code}"),
            Fate::Signal(number) => match Signal::try_from(number) {
                Ok(signal) => write!(f, "was killed by {signal}"),
                Err(_) => f.write_str("was killed by a signal"),
            },
            Fate::Unknown => f.write_str("was killed by a signal"),
        }
    }
}
