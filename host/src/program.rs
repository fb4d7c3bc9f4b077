//! This module describes a robot's program: what to run, and with which arguments.

use std::ffi::OsString;
use std::path::PathBuf;

/// A program is an executable that plays a robot, with its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// This is the executable. If it has no slash, it is looked for on `PATH`.
    pub path: PathBuf,
    /// These are passed to the executable.
    pub arguments: Vec<OsString>,
}
