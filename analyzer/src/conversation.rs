//! What passed between a robot and its host in a tick.

use rebattle_engine::{Command, HostAct, Input, RobotId};
use rebattle_log::Frame;
use rebattle_robots::NoteKind;
use serde::Serialize;

/// This says where a line comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LineKind {
    /// The robot sent it.
    Sent,
    /// The robot received it.
    Received,
    /// It describes an act of the host.
    Host,
    /// The robot wrote it to its standard error.
    Stderr,
    /// It says why the host ended the robot's turn.
    Fallback,
    /// It gives the CPU time that the robot has used.
    Cpu,
    /// It names a limit that was applied.
    Limit,
    /// The robot sent it after the last tick of its sequence.
    Farewell,
}

impl From<NoteKind> for LineKind {
    fn from(kind: NoteKind) -> LineKind {
        match kind {
            NoteKind::StandardError => LineKind::Stderr,
            NoteKind::Fallback => LineKind::Fallback,
            NoteKind::CpuUse => LineKind::Cpu,
            NoteKind::Limit => LineKind::Limit,
            NoteKind::Farewell => LineKind::Farewell,
        }
    }
}

/// This is one line of a robot's conversation.
#[derive(Clone, Debug, Serialize)]
pub struct Line {
    /// This is the robot's number, from 1.
    robot: usize,
    /// This says where the line comes from.
    pub kind: LineKind,
    /// This is the line itself.
    pub text: String,
}

impl Line {
    fn new(robot: RobotId, kind: LineKind, text: impl Into<String>) -> Line {
        Line {
            robot: robot.index() + 1,
            kind,
            text: text.into(),
        }
    }

    fn of_input(robot: RobotId, input: &Input) -> Line {
        match input {
            Input::Command(Command::Unknown(text)) => Line::new(robot, LineKind::Sent, &**text),
            Input::Command(command) => Line::new(robot, LineKind::Sent, command.to_string()),
            Input::Act(HostAct::Sent(text)) => Line::new(robot, LineKind::Received, &**text),
            Input::Act(HostAct::Exited(how)) => Line::new(robot, LineKind::Host, &**how),
            Input::Act(_) => Line::new(robot, LineKind::Host, input.to_string()),
        }
    }
}

/// Gives a robot's conversation in one tick, in the order in which it took place.
pub fn conversation(frame: &Frame, robot: RobotId) -> impl Iterator<Item = Line> {
    let inputs = frame.batch(robot).iter().map(move |input| Line::of_input(robot, input));
    let received = frame
        .received(robot)
        .into_iter()
        .map(move |text| Line::new(robot, LineKind::Received, text));
    let notes = frame.notes().filter(move |note| note.robot == robot);
    inputs
        .chain(received)
        .chain(notes.map(move |note| Line::new(robot, note.kind.into(), &*note.text)))
}
