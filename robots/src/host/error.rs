//! Failures that are the host's or the user's, and so must never count as a robot's defeat.

use std::io;
use std::path::PathBuf;

use crate::process::{Program, is_shortage};

/// Why the host can't go on. The tick that it was gathering commands for must not be played.
#[derive(Debug, thiserror::Error)]
pub enum HostError {
    /// A robot's program is missing, or the system can't run it.
    #[error("{}: could not be started: {cause}", program.display())]
    CannotStart {
        /// The program's file.
        program: PathBuf,
        /// What went wrong, and what to try.
        cause: String,
    },
    /// The system has run short of open files, processes or memory.
    #[error("the system is short of open files, processes or memory ({0}), so robots can't get a fair game")]
    Shortage(io::Error),
}

impl HostError {
    /// Explains why the system refused to start a program.
    pub(super) fn of_starting(program: &Program, error: io::Error) -> HostError {
        if is_shortage(&error) {
            return HostError::Shortage(error);
        }
        let hint = match error.kind() {
            io::ErrorKind::PermissionDenied => " (is it executable? try chmod +x)",
            io::ErrorKind::NotFound if program.path.components().count() == 1 => {
                " (is it on PATH? a file in this folder needs ./ before its name)"
            }
            io::ErrorKind::NotFound if program.path.exists() => {
                " (does its #! line name a program that exists, with no CR after it?)"
            }
            _ => "",
        };
        HostError::CannotStart { program: program.path.clone(), cause: format!("{error}{hint}") }
    }
}
