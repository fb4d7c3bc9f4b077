//! This module describes how a robot's process ended.

use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use nix::libc::{SIGHUP, SIGINT, SIGKILL, SIGTERM};
use nix::sys::signal::Signal;

use crate::limits;
use crate::remark::Excess;

/// A shell reports a child that a signal killed as this, plus the signal's number.
const SHELL_SIGNAL_BASE: i32 = 128;
const NOT_EXECUTABLE_STATUS: i32 = 126;
const NOT_FOUND_STATUS: i32 = 127;

/// A fate is how the process that the host started for a robot ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Status(i32),
    Signal(i32),
    /// The host killed it, because it had passed this limit.
    Excess(Excess),
    Unknown,
}

impl Fate {
    /// Says whether it died of a signal such as a service manager, a user or the kernel's out-of-memory killer sends.
    /// The system doesn't tell who sent it, so the robot may also have killed itself.
    pub fn may_be_from_outside(self) -> bool {
        let signal = match self {
            Fate::Signal(signal) => signal,
            Fate::Status(status) => status - SHELL_SIGNAL_BASE,
            Fate::Excess(_) | Fate::Unknown => return false,
        };
        [SIGHUP, SIGINT, SIGKILL, SIGTERM].contains(&signal)
    }

    /// Returns its status if that is one by which a shell, `env` or the loader says that it could not run something.
    pub fn could_not_run_status(self) -> Option<i32> {
        match self {
            Fate::Status(status @ (NOT_EXECUTABLE_STATUS | NOT_FOUND_STATUS)) => Some(status),
            _ => None,
        }
    }
}

impl From<ExitStatus> for Fate {
    fn from(status: ExitStatus) -> Fate {
        if let Some(code) = status.code() {
            Fate::Status(code)
        } else if let Some(signal) = status.signal() {
            Fate::Signal(signal)
        } else {
            Fate::Unknown
        }
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Fate::Status(status) => write!(formatter, "exited with status {status}"),
            Fate::Signal(number) => match Signal::try_from(number) {
                Ok(signal) => write!(formatter, "was killed by {signal}"),
                Err(_) => formatter.write_str("was killed by a signal"),
            },
            Fate::Excess(Excess::Memory) => formatter.write_str("was killed for using more memory than it may"),
            Fate::Excess(Excess::Files) => {
                write!(
                    formatter,
                    "was killed for writing more than {} MiB of files",
                    limits::SCRATCH_MEBIBYTES
                )
            }
            Fate::Unknown => formatter.write_str("was killed by a signal"),
        }
    }
}
