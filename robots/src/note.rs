//! This module defines notes, which hold what the host noticed about a robot beside the game itself.

use rebattle_engine::{RobotId, Text};

/// A note records something about a robot that depends on timing, and has no effect on the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// This is the robot that it is about.
    pub robot: RobotId,
    /// This says what the text is.
    pub kind: NoteKind,
    /// This is what was noted.
    pub text: Text,
}

/// This says what a [`Note`] is. Logs hold the discriminants, so new kinds go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    /// The robot wrote the text to its standard error.
    StandardError,
    /// The text says why the host, and not the robot, ended a turn.
    Fallback,
    /// The text gives the seconds of CPU time that the robot has used, in competition mode.
    CpuUse,
    /// The text names a limit that was applied.
    Limit,
    /// The text is a `Print` or `Debug` command that the robot sent after its sequence's last tick, when no tick was
    /// left to take it.
    Farewell,
}
