//! This module writes the records of one tick of a text log.

use std::io::{self, Write};

use rebattle_engine::EventKind;
use rebattle_log::Frame;

use super::objects::AnnouncedObjects;
use super::printed::{PrintedText, printed_after, printed_during};
use crate::escape;
use crate::text_log::limits::RECORD_BYTES;

/// A tick writer writes the ticks of one sequence.
pub struct TickWriter {
    /// These are the text log's ids of the robots, in the order of the roster.
    robot_ids: Vec<usize>,
    objects: AnnouncedObjects,
    /// A tick's records are gathered here first, because a tick that has none gets no `T` record either.
    records: Vec<u8>,
}

impl TickWriter {
    pub fn new(robot_ids: Vec<usize>) -> TickWriter {
        TickWriter {
            robot_ids,
            objects: AnnouncedObjects::new(),
            records: Vec::new(),
        }
    }

    /// Forgets the shots, cookies and mines of the last game.
    pub fn begin_game(&mut self) {
        self.objects = AnnouncedObjects::new();
    }

    pub fn write(&mut self, frame: &Frame, out: &mut dyn Write) -> io::Result<()> {
        self.records.clear();
        for printed in printed_during(frame) {
            self.add_printed_text(&printed)?;
        }
        let dt = f64::from(frame.dt_us) / 1e6;
        self.objects.update(frame.state, dt, &mut self.records)?;
        self.add_robots(frame)?;
        self.add_results(frame)?;
        for printed in printed_after(frame) {
            self.add_printed_text(&printed)?;
        }

        if !self.records.is_empty() {
            writeln!(out, "T{:.3}", frame.seconds())?;
            out.write_all(&self.records)?;
        }
        Ok(())
    }

    /// Adds a `P` record, or several if the text is too long for one.
    fn add_printed_text(&mut self, printed: &PrintedText) -> io::Result<()> {
        let prefix = format!("P{} ", self.robot_ids[printed.robot.index()]);
        let text_bytes = RECORD_BYTES - prefix.len();
        let text = escape::line(printed.text);
        let mut unwritten = &*text;
        loop {
            let (piece, rest) = unwritten.split_at(unwritten.floor_char_boundary(text_bytes));
            writeln!(self.records, "{prefix}{piece}")?;
            if rest.is_empty() {
                return Ok(());
            }
            unwritten = rest;
        }
    }

    /// Adds an `R` record for every robot on tick 0, and for the living ones every `log_every` ticks.
    fn add_robots(&mut self, frame: &Frame) -> io::Result<()> {
        let is_due = frame.tick.is_multiple_of(frame.chunk.log().rules.log_every);
        for (robot, id) in frame.state.robots.iter().zip(&self.robot_ids) {
            if frame.tick == 0 || (is_due && robot.is_alive()) {
                writeln!(
                    self.records,
                    "R{id} {:.2} {:.2} {:.2} {:.2} {:.2} {:.2}",
                    robot.x, robot.y, robot.heading, robot.cannon, robot.radar, robot.energy
                )?;
            }
        }
        Ok(())
    }

    /// Adds a `DR` record for each robot that has died, or has survived to the end of the game.
    fn add_results(&mut self, frame: &Frame) -> io::Result<()> {
        for event in frame.events {
            let position = match event.kind {
                EventKind::Death => 1 + frame.state.robots.iter().filter(|robot| robot.is_alive()).count(),
                EventKind::Survival => 1,
                _ => continue,
            };
            if let Some(robot) = event.robot {
                let id = self.robot_ids[robot.index()];
                let points = event.event().value;
                writeln!(self.records, "DR {id} {points:.1} {position}")?;
            }
        }
        Ok(())
    }
}
