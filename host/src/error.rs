//! This module has the failures that are the host's or the user's, and so must never count as a robot's defeat.

use std::io;
use std::path::PathBuf;

use crate::program::Program;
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
    },
}

impl HostError {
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
