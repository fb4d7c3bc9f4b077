//! This module lists the ways in which a program's turn can end.

/// An ending is the reason why a turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The robot has read its messages, and waits for more.
    Listening,
    /// It listens now, but first slept for longer than a tick.
    Napped,
    /// Its process has ended.
    Exited,
    /// It polls its input in a busy loop.
    Spinner,
    /// It polls its input with sleeps between.
    Sleeper,
    /// It sleeps with its messages unread.
    Deaf,
    /// The host can't see what it is doing, and has waited for a fixed time.
    Blind,
    /// It usually listens, but has slept for too long.
    Overslept,
    /// It has used the CPU time that a turn may take.
    Runaway,
    /// It has written as much as a turn may have.
    Flood,
    /// The tick was due on the real-time clock, and the robot had not finished.
    Overtaken,
    /// The tick was due on the real-time clock, and a robot that polls had read its messages.
    OnTime,
}

impl Ending {
    /// Says whether the robot was cut off in the middle of its work.
    pub fn is_late(self) -> bool {
        matches!(
            self,
            Ending::Overslept | Ending::Runaway | Ending::Flood | Ending::Overtaken
        )
    }

    /// Says what the robot did, if a fallback ended its turn.
    pub fn fallback_reason(self) -> Option<&'static str> {
        let reason = match self {
            Ending::Listening | Ending::Exited | Ending::Overtaken | Ending::OnTime => return None,
            Ending::Napped => "sleeps in its turns, and sets the pace (the real-time clock would not wait for it)",
            Ending::Spinner => "polls its input in a busy loop",
            Ending::Sleeper => "sleeps instead of waiting for input, and sets the pace at a tick's real length a turn",
            Ending::Deaf => "does not read its input",
            Ending::Blind => "can't be watched on this system, and sets the pace at a tick's real length a turn",
            Ending::Overslept => "slept through its turn",
            Ending::Runaway => "computed past its turn's CPU allowance",
            Ending::Flood => "wrote more than a turn's allowance of output",
        };
        Some(reason)
    }
}
