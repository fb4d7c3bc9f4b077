//! What passed between a robot and its host in a tick.

use rebattle_engine::Command;
use rebattle_robots::NoteKind;
use serde::Serialize;

use crate::playback::Frame;

/// Where a line comes from.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LineKind {
    /// The robot sent it.
    Sent,
    /// The robot received it.
    Received,
    /// An act of the host.
    Host,
    // The kinds of notes.
    Stderr,
    Fallback,
    Cpu,
    Limit,
    Farewell,
}

/// One line of a robot's conversation.
#[derive(Serialize)]
pub(crate) struct Line {
    robot: usize,
    pub kind: LineKind,
    pub text: String,
}

fn said(robot: usize, command: &Command) -> Line {
    let (kind, text) = match command {
        Command::Sent(text) => (LineKind::Received, text.to_string()),
        Command::Unknown(text) => (LineKind::Sent, text.to_string()),
        Command::Exited(how) => (LineKind::Host, how.to_string()),
        _ => (if command.is_from_robot() { LineKind::Sent } else { LineKind::Host }, command.to_string()),
    };
    Line { robot: robot + 1, kind, text }
}

fn notes(frame: &Frame, robot: usize) -> impl Iterator<Item = Line> {
    frame.notes.iter().filter(move |(_, note)| note.robot == robot).map(move |(_, note)| {
        let kind = match note.kind {
            NoteKind::StandardError => LineKind::Stderr,
            NoteKind::Fallback => LineKind::Fallback,
            NoteKind::CpuUse => LineKind::Cpu,
            NoteKind::Limit => LineKind::Limit,
            NoteKind::Farewell => LineKind::Farewell,
        };
        Line { robot: robot + 1, kind, text: note.text.to_string() }
    })
}

/// A robot's conversation in one tick, in the order in which it took place.
pub(crate) fn conversation(frame: &Frame, robot: usize) -> impl Iterator<Item = Line> {
    let received =
        frame.received(robot).into_iter().map(move |text| Line { robot: robot + 1, kind: LineKind::Received, text });
    frame.batches()(robot).iter().map(move |command| said(robot, command)).chain(received).chain(notes(frame, robot))
}
