//! This module has the failures that are the host's or the user's, and so must never count as a robot's defeat.

use std::io;
use std::path::PathBuf;

use crate::program::Program;
use crate::remark::Refusal;
use crate::shortage::is_shortage;

/// This says why the host can't go on. The tick that it was gathering commands for must not be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HostError {
    /// A robot's program is missing, or the system can't run it.
    #[error("{}: could not be started: {cause}", program.display())]
    CannotStart {
        /// This is the program's file.
        program: PathBuf,
        /// This says what went wrong, and what to try.
        cause: StartFailure,
    },
    /// The system has run short of open files, processes or memory.
    #[error("the system is short of open files, processes or memory ({0}), so robots can't get a fair game")]
    Shortage(io::Error),
    /// This system can't confine robots.
    #[error("robots can't be confined here: {0}")]
    CannotConfine(#[from] KernelLack),
    /// A path that robots are to be allowed lies in no folder that exists.
    #[error("{}: robots can't be allowed it, as its folder can't be found: {cause}", path.display())]
    CannotAllow {
        /// This is the path.
        path: PathBuf,
        /// This says why its folder was not found.
        cause: io::Error,
    },
    /// A robot's scratch folder can't be made.
    #[error("can't make a robot's scratch folder in {folder}: {0}", folder = std::env::temp_dir().display())]
    NoScratch(io::Error),
}

/// This says what a system lacks that confinement needs.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum KernelLack {
    /// It is another kind of system altogether.
    #[error("that takes Linux on x86-64")]
    Platform,
    /// It has no Landlock.
    #[error("the kernel does not offer Landlock ({0})")]
    Landlock(io::Error),
    /// It can't pass a robot's calls to the host in the way that is needed.
    #[error("the kernel does not offer the seccomp notifications of Linux 5.19 ({0})")]
    Seccomp(io::Error),
    /// It doesn't let the host trace its own children.
    #[error("ptrace is refused ({0}), as it is under a tracer or with a Yama ptrace_scope of 2 or 3")]
    Tracing(io::Error),
    /// It doesn't let the host look at a robot's open files.
    #[error("pidfd_getfd is refused ({0}), as it is in Docker without the capability SYS_PTRACE")]
    BorrowingFiles(io::Error),
    /// It doesn't show processes.
    #[error("/proc is not mounted")]
    Proc,
}

/// This says why a robot's program could not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartFailure {
    /// A check before the start found that the program is not an executable file.
    #[error("it is not an executable file; try chmod +x")]
    NotExecutable,
    /// The system denied permission to run the program.
    #[error("{0} (is it executable? try chmod +x)")]
    PermissionDenied(io::Error),
    /// The program is a bare name, and the system did not find it.
    #[error("{0} (is it on PATH? a file in this folder needs ./ before its name)")]
    NotOnPath(io::Error),
    /// The program's file exists, so what the system did not find is most likely its interpreter.
    #[error("{0} (does its #! line name a program that exists, with no CR after it?)")]
    MissingInterpreter(io::Error),
    /// The system refused for a reason to which the host has nothing to add.
    #[error("{0}")]
    Refused(io::Error),
    /// The program exited during its start-up, with a status that means that it could not run something else.
    #[error(
        "it exited with status {status}, so something that it runs is missing or not executable: {}",
        last_error_line.as_deref().unwrap_or("with no message")
    )]
    MissingDependency {
        /// This is its exit status.
        status: i32,
        /// This is the last line of its standard error, if it wrote any.
        last_error_line: Option<String>,
        /// It had been refused this.
        refusal: Option<Refusal>,
    },
    /// The program, or one that it runs, is for 32-bit x86, whose system calls the host does not know.
    #[error("{} is a 32-bit program, and only 64-bit ones can be confined", file.display())]
    Not64Bit {
        /// This is the 32-bit program.
        file: PathBuf,
    },
}

impl HostError {
    pub(crate) fn from_scratch_failure(error: io::Error) -> HostError {
        if is_shortage(&error) {
            HostError::Shortage(error)
        } else {
            HostError::NoScratch(error)
        }
    }

    /// Explains why the system refused to start a program.
    pub(crate) fn from_refused_start(program: &Program, error: io::Error) -> HostError {
        if is_shortage(&error) {
            return HostError::Shortage(error);
        }
        let is_bare_name = program.path.components().count() == 1;
        let cause = match error.kind() {
            io::ErrorKind::PermissionDenied => StartFailure::PermissionDenied(error),
            io::ErrorKind::NotFound if is_bare_name => StartFailure::NotOnPath(error),
            io::ErrorKind::NotFound if program.path.exists() => StartFailure::MissingInterpreter(error),
            _ => StartFailure::Refused(error),
        };
        HostError::CannotStart {
            program: program.path.clone(),
            cause,
        }
    }
}
