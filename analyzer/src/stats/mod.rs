//! This module counts many games into statistics.
//!
//! A [`Survey`] goes through the games of some files. [`Stats`] adds them up by robot, arena, log or team,
//! [`Rivalries`] by pair, and a [`Baseline`] compares two sets of them.
//! Each gives its figures as rows of a table, and so does [`game_rows`] for a
//! single game.
//!
//! Sums are kept as whole numbers, so no figure depends on the order of the files.

mod baseline;
mod by_name;
mod contents;
mod estimate;
mod leaderboard;
mod rating;
mod rivalry;
mod rows;
mod sample;
mod survey;
mod terms;
mod totals;

use rebattle_log::{GameRecord, Log};

use crate::info::arena_name;
use crate::table::TableRow;
use by_name::{ByName, get_or_add};
use leaderboard::{Leaderboard, SideKind};

pub use baseline::Baseline;
pub use contents::Contents;
pub use estimate::{Bounds, Estimate, Interval};
pub use leaderboard::Standing;
pub use rivalry::Rivalries;
pub use rows::game_rows;
pub use sample::Sample;
pub use survey::{Coverage, Expecting, Survey};
pub use totals::Totals;

/// A grouping says what each row of the statistics is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// A row is about a robot, which is known by its label.
    #[default]
    Robot,
    /// A row is about a robot on one arena.
    Arena,
    /// A row is about a team. A robot with no team is one by itself.
    Team,
    /// A row is about a robot in one log.
    Log,
}

/// These are the figures of many games. Their size grows with the number of robots, and not of games.
#[derive(Debug, Default)]
pub struct Stats {
    /// The grouping decides which one of the other fields is filled.
    grouping: Grouping,
    overall: Leaderboard,
    by_group: ByName<Leaderboard>,
}

impl Stats {
    /// Begins with no games.
    pub fn new(grouping: Grouping) -> Stats {
        Stats {
            grouping,
            ..Stats::default()
        }
    }

    /// Adds a whole game.
    pub fn add(&mut self, log: &Log, game: &GameRecord) {
        match self.grouping {
            Grouping::Robot => self.overall.add(log, game, SideKind::Robot),
            Grouping::Team => self.overall.add(log, game, SideKind::Team),
            Grouping::Arena => get_or_add(&mut self.by_group, arena_name(log, game)).add(log, game, SideKind::Robot),
            Grouping::Log => {
                let leaderboard = get_or_add(&mut self.by_group, &log.path().to_string_lossy());
                leaderboard.add(log, game, SideKind::Robot);
            }
        }
    }

    /// Returns each robot or team with its figures, best first. A grouping by arena or by log has no such standings.
    pub fn standings(&self) -> Vec<Standing<'_>> {
        self.overall.standings()
    }

    /// Returns the figures as a table.
    pub fn rows(&self) -> Vec<TableRow> {
        match self.grouping {
            Grouping::Robot => rows::standing_rows(&self.overall, SideKind::Robot, &TableRow::default()),
            Grouping::Team => rows::standing_rows(&self.overall, SideKind::Team, &TableRow::default()),
            Grouping::Arena => self.rows_by_group("arena"),
            Grouping::Log => self.rows_by_group("log"),
        }
    }

    fn rows_by_group(&self, column: &str) -> Vec<TableRow> {
        let mut rows = Vec::new();
        for (name, leaderboard) in &self.by_group {
            let mut group = TableRow::default();
            group.push(column, name.as_str());
            rows.extend(rows::standing_rows(leaderboard, SideKind::Robot, &group));
        }
        rows
    }
}
