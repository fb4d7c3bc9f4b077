//! This module prints what came of a run.

use std::io::Write;

use rebattle_analyzer::branch::BranchOutcome;
use rebattle_analyzer::stats::Contents;
use rebattle_analyzer::table::TableRow;
use rebattle_analyzer::words::counted;
use rebattle_log::{GameTick, Log};

use super::destination::RecordedLog;
use crate::commands::Out;
use crate::error::Result;
use crate::table::{Format, RowWriter, STANDINGS, TableColumn};
use crate::terminal::{say, shown};

const BOTH_OUTCOMES: &[TableColumn] = &[
    TableColumn::plain("robot", "robot"),
    TableColumn::plain("was", "recorded_robot"),
    TableColumn::plain("played by", "played_by"),
    TableColumn::plain("position", "position"),
    TableColumn::plain("was", "recorded_position"),
    TableColumn::plain("points", "points").in_tenths(),
    TableColumn::plain("was", "recorded_points").in_tenths(),
    TableColumn::mean("survival (s)", "survival").in_tenths(),
    TableColumn::mean("was", "recorded_survival").in_tenths(),
];

/// A report is a run's results, and some remarks. For a script, only the results go to standard output.
pub struct Report<'a> {
    pub out: &'a mut Out,
    pub format: Format,
    /// The log may be read on this many threads.
    pub jobs: usize,
}

impl Report<'_> {
    /// Writes the standings after a log's whole games, and a line on all that it holds.
    pub fn standings(&mut self, recorded: &RecordedLog) -> Result<()> {
        let contents = Contents::of(&recorded.log, self.jobs)?;
        self.rows(STANDINGS, contents.stats.rows())?;
        self.last_line(recorded, &contents)
    }

    /// Writes how a game that was taken over came out, beside how it did in the `original` log.
    pub fn takeover(&mut self, original: &Log, branch: GameTick, recorded: &RecordedLog) -> Result<()> {
        let outcome = BranchOutcome::of(original, &recorded.log, branch.game)?;
        self.rows(BOTH_OUTCOMES, outcome.rows())?;
        self.remark(&format!("taken over at {branch}"))?;
        self.remark(&outcome.to_string())?;
        self.last_line(recorded, &Contents::of(&recorded.log, self.jobs)?)
    }

    fn rows(&mut self, columns: &[TableColumn], rows: Vec<TableRow>) -> Result<()> {
        let tables = [columns];
        let mut writer = RowWriter::new(self.out, self.format, &tables);
        for row in rows {
            writer.add(row)?;
        }
        writer.finish()
    }

    fn last_line(&mut self, recorded: &RecordedLog, contents: &Contents) -> Result<()> {
        let log = &recorded.log;
        let played = format!(
            "{}, {}",
            counted(contents.games, "game"),
            counted(contents.ticks, "tick")
        );
        let seed = log.header.seed;
        if recorded.is_kept {
            let size = counted(log.size(), "byte");
            self.remark(&format!(
                "recorded {}: {played}, {size}, seed {seed}",
                shown(log.path())
            ))
        } else {
            self.remark(&format!("played {played}, seed {seed}"))
        }
    }

    fn remark(&mut self, line: &str) -> Result<()> {
        if self.format == Format::Table {
            writeln!(self.out, "{line}")?;
        } else {
            self.out.flush()?;
            say(line);
        }
        Ok(())
    }
}
