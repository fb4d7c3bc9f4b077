//! This module has the choices that a host is made with: what plays each robot, and how robots are run.

use rebattle_robots::MakeRobot;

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hosting {
    /// This decides when a tick goes ahead.
    pub clock: Clock,
    /// If this is set, CPU allowances apply.
    pub competition: bool,
    /// If this is set, a robot may compute, or be stopped, for as long as it likes, as under a debugger.
    pub unlimited: bool,
}
