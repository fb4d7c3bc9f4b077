//! This module lists the ways in which a program's turn can go on, or end.

use crate::remark::Remark;

/// This is how a robot stands in its turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// The host must wait for it.
    Busy,
    /// It is on the game's clock, and has nothing to do until that moves or another robot talks to it.
    Idle,
    Ended(Ending),
}

/// An ending is the reason why a turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The robot has nothing more to do in this tick.
    Finished,
    /// Its process has ended.
    Exited,
    /// It has used the CPU time that a turn may take.
    Runaway,
    /// It has used the time that its start-up may take.
    SlowStart,
    /// It has written as much as a turn may have.
    Flood,
    /// It has asked to end its own turns, and has not ended this one.
    NoEndOfTurn,
    /// It is on the real clock and is not seen to wait for input, so it has been given a tick's real length.
    Paced,
    /// It is on the real clock and usually waits for input, but has slept for too long.
    Overslept,
    /// The tick was due on the real-time clock, and the robot had not finished.
    Overtaken,
}

impl Ending {
    /// Says whether the robot was cut off in the middle of its work.
    pub fn is_late(self) -> bool {
        !matches!(self, Ending::Finished | Ending::Exited | Ending::Paced)
    }

    /// Says what the user should know of this ending.
    pub fn remark(self) -> Option<Remark> {
        match self {
            Ending::Finished | Ending::Exited => None,
            Ending::Runaway => Some(Remark::Runaway),
            Ending::SlowStart => Some(Remark::SlowStart),
            Ending::Flood => Some(Remark::Flood),
            Ending::NoEndOfTurn => Some(Remark::NoEndOfTurn),
            Ending::Paced => Some(Remark::SetsRealPace),
            Ending::Overslept => Some(Remark::Overslept),
            Ending::Overtaken => Some(Remark::Overtaken),
        }
    }
}
