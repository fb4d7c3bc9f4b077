//! This module lists what the host notices about a robot that its user should know.

use std::fmt;
use std::path::PathBuf;

use rebattle_engine::RobotId;
use rebattle_robots::NoteKind;

use crate::limits;

/// This is a remark, with the robot that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RobotRemark {
    /// The remark is about this robot.
    pub robot: RobotId,
    /// This is what was noticed.
    pub remark: Remark,
}

/// A remark says what a robot did. Its text follows the robot's label in a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remark {
    /// It had not finished its start-up in the time allowed.
    SlowStart,
    /// Its commands come in bursts, as from a buffer that fills up.
    Unflushed,
    /// It computes without end outside its signal handler.
    Spins,
    /// It used up a turn's CPU time.
    Runaway,
    /// It wrote more than a turn may have.
    Flood,
    /// It wrote more to its standard error than is kept.
    TooMuchStandardError,
    /// Its messages pile up unread.
    UnreadInput,
    /// It asked to end its own turns, and did not end one.
    NoEndOfTurn,
    /// It is on the real clock, and the host can't tell when it has finished.
    SetsRealPace,
    /// It is on the real clock, and usually waits for input, but slept for too long.
    Overslept,
    /// A tick was due on the real-time clock before it had finished.
    Overtaken,
    /// It talks to something that is no robot, and does not end its own turns.
    WaitsOutside,
    /// It was refused something, and then ended.
    Refused(Refusal),
}

/// This is something that a confined robot may not have.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// It may not use this path in the way that it tried.
    Path(PathBuf),
    /// It may not use the network, or a socket that has no path.
    Network,
    /// It may not have more processes or threads.
    Tasks,
    /// It may not have more memory.
    Memory,
}

/// This is a limit that a robot's processes or files passed together, so that the host had to end it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excess {
    Memory,
    Files,
}

impl Remark {
    /// Says as which kind of note the remark is logged, if it is. A log holds no path, so a refusal is not.
    pub(crate) fn note_kind(&self) -> Option<NoteKind> {
        match self {
            Remark::Refused(_) | Remark::Overtaken => None,
            Remark::TooMuchStandardError => Some(NoteKind::Limit),
            _ => Some(NoteKind::Fallback),
        }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let text = match self {
            Remark::SlowStart => "was slow to start, so play began without it",
            Remark::Unflushed => "does not flush its output, so its commands came late",
            Remark::Spins => "spins outside its signal handler, which wastes a core",
            Remark::Runaway => "computed past its turn's CPU allowance, and was late",
            Remark::Flood => "wrote more than a turn's allowance of output, and was late",
            Remark::TooMuchStandardError => "wrote more to its standard error than is kept",
            Remark::UnreadInput => "does not read all its input, and falls behind",
            Remark::NoEndOfTurn => "asked to end its own turns but did not answer EndTurn, and was late",
            Remark::SetsRealPace => {
                "is not seen to wait for input, so each turn takes real time and its games may not repeat"
            }
            Remark::Overslept => "slept through its turn, and was late",
            Remark::Overtaken => "had not finished when the tick was due, and was late",
            Remark::WaitsOutside => "waits on something outside, so its games may not repeat",
            Remark::Refused(refusal) => return write!(formatter, "{refusal}, and then ended"),
        };
        formatter.write_str(text)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Refusal::Path(path) => write!(formatter, "was refused {}", path.display()),
            Refusal::Network => formatter.write_str("was refused the network"),
            Refusal::Tasks => {
                let processes = limits::PROCESSES;
                write!(
                    formatter,
                    "was refused more than {processes} processes or {} threads",
                    limits::THREADS
                )
            }
            Refusal::Memory => formatter.write_str("ran out of memory"),
        }
    }
}
