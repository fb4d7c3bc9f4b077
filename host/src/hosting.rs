//! This module has the choices that a host is made with: what plays each robot, and how robots are run.

use std::path::PathBuf;

use rebattle_robots::MakeRobot;

use crate::limits;
use crate::program::Program;

/// A player is what plays a robot.
#[derive(Clone)]
pub enum Player {
    /// Rust code in this process plays it.
    Rust(MakeRobot),
    /// A program on pipes plays it.
    Program(Program),
    /// The host runs nothing for it. Its input comes through [`Host::add_input`](crate::Host::add_input).
    External,
}

/// The clock decides when a tick goes ahead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clock {
    /// A tick goes ahead as soon as every robot has finished its turn.
    #[default]
    Lockstep,
    /// A tick goes ahead when it is due, as in RealTimeBattle.
    Realtime,
}

/// These settings say how robots are run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hosting {
    /// This decides when a tick goes ahead.
    pub clock: Clock,
    /// If this is set, CPU allowances apply.
    pub competition: bool,
    /// This applies to each program that is not trusted.
    pub confinement: Confinement,
}

/// These settings say what confined robots may use, beyond the system and their own files.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Confinement {
    /// Every robot may read and write these files and folders, and use Unix sockets in them.
    pub allowed: Vec<PathBuf>,
    /// No robot may read these, even if they lie in its folder, unless they are its own. They must be absolute, with no
    /// links among their folders. The host adds the files of the robots that it runs.
    pub hidden: Vec<PathBuf>,
    /// Each robot may use this much memory.
    pub memory_mebibytes: u64,
}

impl Confinement {
    pub(crate) fn memory_bytes(&self) -> u64 {
        self.memory_mebibytes.saturating_mul(1 << 20)
    }
}

impl Default for Confinement {
    fn default() -> Confinement {
        Confinement {
            allowed: Vec::new(),
            hidden: Vec::new(),
            memory_mebibytes: limits::DEFAULT_MEMORY_MEBIBYTES,
        }
    }
}
