//! This module says how a game that was taken over came out, beside how the recorded one did.

use std::fmt;

use rebattle_log::{GameRecord, Games, Log, Selection};

use crate::info::{ResultFacts, describe_player};
use crate::table::TableRow;
use crate::{Result, escape};

/// This holds both endings of one game. It is shown as a sentence, and [`BranchOutcome::rows`] has the figures.
pub struct BranchOutcome<'a> {
    recorded: Ending<'a>,
    new: Ending<'a>,
    /// This is the first tick whose state, messages or events differ, if any that both logs have does.
    pub departs_at: Option<u32>,
}

/// This is one log's version of the game.
struct Ending<'a> {
    log: &'a Log,
    game: GameRecord,
}

impl<'a> BranchOutcome<'a> {
    /// Compares a game of a log with the log in which it was taken over. Nothing is simulated.
    pub fn of(recorded: &'a Log, new: &'a Log, game: u32) -> Result<BranchOutcome<'a>> {
        Ok(BranchOutcome {
            recorded: Ending::read(recorded, game)?,
            new: Ending::read(new, game)?,
            departs_at: first_other_digest(recorded, new, game)?,
        })
    }

    /// Makes a row for each robot, with its results now and as recorded.
    pub fn rows(&self) -> Vec<TableRow> {
        let mut rows = Vec::new();
        for (index, robot) in self.new.log.header.robots.iter().enumerate() {
            let now = self.new.result(index);
            let recorded = self.recorded.result(index);
            let mut row = TableRow::default();
            row.push("robot", robot.label.as_str());
            row.push("recorded_robot", self.recorded.log.header.robots[index].label.as_str());
            row.push("played_by", robot.player.as_ref().map(describe_player));
            row.push("position", now.position);
            row.push("recorded_position", recorded.position);
            row.push("points", now.points);
            row.push("recorded_points", recorded.points);
            row.push("survival", now.survival);
            row.push("recorded_survival", recorded.survival);
            rows.push(row);
        }
        rows
    }
}

impl fmt::Display for BranchOutcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let BranchOutcome { recorded, new, .. } = self;
        match self.departs_at {
            Some(tick) => write!(f, "the game departs at tick {tick}: now {new}; in the log, {recorded}"),
            None if recorded.game.ticks.end == new.game.ticks.end => write!(f, "the game goes as recorded: {new}"),
            None => write!(
                f,
                "the game goes as recorded while both last: now {new}; in the log, {recorded}"
            ),
        }
    }
}

impl<'a> Ending<'a> {
    fn read(log: &'a Log, game: u32) -> Result<Ending<'a>> {
        let selection = Selection::game(game);
        let mut games = Games::new(selection.chunks(log));
        match games.next().transpose()? {
            Some(game) => Ok(Ending { log, game }),
            None => Err(selection.nothing_in(log, games.damage()).into()),
        }
    }

    fn result(&self, index: usize) -> ResultFacts {
        ResultFacts::of(index as u32 + 1, &self.game.robots[index])
    }
}

impl fmt::Display for Ending<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.game.winner() {
            _ if !self.game.is_over => f.write_str("it breaks off")?,
            Some(winner) => write!(
                f,
                "{} wins",
                escape::line(&self.log.header.robots[winner.index()].label)
            )?,
            None => f.write_str("it is drawn")?,
        }
        write!(f, " at tick {}", self.game.ticks.end.saturating_sub(1))
    }
}

/// Returns the first tick of a game that both logs have, and for which they record different digests.
fn first_other_digest(recorded: &Log, new: &Log, game: u32) -> Result<Option<u32>> {
    let mut recorded_chunks = Selection::game(game).chunks(recorded);
    let mut recorded_chunk = recorded_chunks.next().transpose()?;
    for chunk in Selection::game(game).chunks(new) {
        let chunk = chunk?;
        for tick in chunk.ticks() {
            while recorded_chunk.as_ref().is_some_and(|old| old.ticks().end <= tick) {
                recorded_chunk = recorded_chunks.next().transpose()?;
            }
            if let Some(old) = &recorded_chunk
                && old.ticks().contains(&tick)
                && old.digest(tick) != chunk.digest(tick)
            {
                return Ok(Some(tick));
            }
        }
    }
    Ok(None)
}
