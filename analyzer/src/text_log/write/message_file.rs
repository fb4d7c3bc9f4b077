//! This module writes the original's message file.

use std::io::{self, Write};

use rebattle_log::{Frame, Header, Log, Replay, Selection, StateSource};

use super::names::OriginalNames;
use super::printed::{printed_after, printed_during};
use crate::{Result, escape};

/// Writes what the robots of one sequence printed, with a line at the start of each game.
pub fn write_sequence(log: &Log, names: &OriginalNames, out: &mut dyn Write) -> Result<()> {
    let mut replay = Replay::new(log, Selection::default(), StateSource::Approximate).without_messages();
    while let Some(frame) = replay.next_frame()? {
        if frame.opening.is_some() {
            announce_game(&log.header, &frame, out)?;
        }
        for printed in printed_during(&frame).chain(printed_after(&frame)) {
            let name = names.of(&log.header.robots[printed.robot.index()].label);
            writeln!(out, "{name}: {}", escape::line(printed.text))?;
        }
    }
    Ok(())
}

fn announce_game(header: &Header, frame: &Frame, out: &mut dyn Write) -> io::Result<()> {
    let game = frame.chunk.game();
    let sequence = header.sequence;
    let arena = escape::line(&header.arenas[frame.chunk.label().arena as usize].name);
    writeln!(
        out,
        "RealTimeBattle: Game {game} of sequence {sequence} begins on arena {arena}.arena"
    )
}
