//! The notes of a chunk. They depend on timing, so no digest covers them.

use std::ops::Range;

use rebattle_engine::RobotId;
use rebattle_robots::{Note, NoteKind};

use super::bytes::{ByteReader, put_bytes, put_whole};
use super::error::{DecodeError, Decoded, SectionNumber};
use super::limits;

/// This lists the kinds in the order of their discriminants, which logs hold.
const NOTE_KINDS: [NoteKind; 5] = [
    NoteKind::StandardError,
    NoteKind::Fallback,
    NoteKind::CpuUse,
    NoteKind::Limit,
    NoteKind::Farewell,
];

/// This is a note with the tick that it was made on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoggedNote {
    /// The note was made after this tick, and before the next.
    pub tick: u32,
    /// This is the note itself.
    pub note: Note,
}

/// Appends a note of a tick counted from the chunk's first.
pub(super) fn put_note(tick: usize, note: &Note, bytes: &mut Vec<u8>) {
    put_whole(tick as u64, bytes);
    put_whole(note.robot.index() as u64, bytes);
    put_whole(note.kind as u64, bytes);
    put_bytes(note.text.as_bytes(), bytes);
}

/// Reads the notes section of a chunk in which these ticks have an input.
pub(crate) fn read_notes(section: &[u8], robots: usize, ticks: Range<u32>) -> Decoded<Vec<LoggedNote>> {
    let mut reader = ByteReader::new(section);
    let mut notes: Vec<LoggedNote> = Vec::new();
    while !reader.is_at_end() {
        if notes.len() == limits::CHUNK_ITEMS {
            return Err(DecodeError::TooManyNotes.into());
        }
        let tick = ticks.start + reader.at_most(ticks.len() - 1, SectionNumber::NoteTick)? as u32;
        if notes.last().is_some_and(|earlier| earlier.tick > tick) {
            return Err(DecodeError::NotesOutOfOrder.into());
        }
        let robot = reader.at_most(robots - 1, SectionNumber::NoteRobot)?;
        let kind = reader.at_most(NOTE_KINDS.len() - 1, SectionNumber::NoteKind)?;
        let note = Note {
            robot: RobotId::at(robot),
            kind: NOTE_KINDS[kind],
            text: reader.text()?.into(),
        };
        notes.push(LoggedNote { tick, note });
    }
    Ok(notes)
}
