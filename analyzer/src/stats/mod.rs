//! This module counts many games into statistics.
//!
//! A [`Survey`] goes through the games of some files. [`Stats`] adds them up by robot, arena, team or pair, and a
//! [`Baseline`] compares two sets of them. Each gives its figures as rows of a table, and so does [`game_rows`] for a
//! single game.
//!
//! Sums are kept as whole numbers, so no figure depends on the order of the files.

mod baseline;
mod by_name;
mod contents;
mod leaderboard;
mod rating;
mod rivalry;
mod rows;
mod sample;
mod survey;
mod totals;

use rebattle_log::{GameRecord, Log};

use crate::info::arena_name;
use crate::table::TableRow;
use by_name::ByName;
use leaderboard::{Leaderboard, SideKind};
use rivalry::Rivalries;

pub use baseline::Baseline;
pub use contents::Contents;
pub use leaderboard::Standing;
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
    /// A row is about one robot against another.
    Pair,
}

/// These are the figures of many games. Their size grows with the number of robots, and not of games.
#[derive(Debug, Default)]
pub struct Stats {
    /// The grouping decides which one of the other fields is filled.
    grouping: Grouping,
    overall: Leaderboard,
    by_arena: ByName<Leaderboard>,
    rivalries: Rivalries,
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
            Grouping::Arena => {
                let leaderboard = self.by_arena.get_or_add(arena_name(log, game));
                leaderboard.add(log, game, SideKind::Robot);
            }
            Grouping::Pair => self.rivalries.add(log, game),
        }
    }

    /// Returns each robot or team with its figures, best first. A grouping by arena or by pair has no such standings.
    pub fn standings(&self) -> Vec<Standing<'_>> {
        self.overall.standings()
    }

    /// Returns the figures as a table.
    pub fn rows(&self) -> Vec<TableRow> {
        match self.grouping {
            Grouping::Robot => rows::standing_rows(&self.overall, SideKind::Robot, None),
            Grouping::Team => rows::standing_rows(&self.overall, SideKind::Team, None),
            Grouping::Arena => self
                .by_arena
                .iter()
                .flat_map(|(arena, leaderboard)| rows::standing_rows(leaderboard, SideKind::Robot, Some(arena)))
                .collect(),
            Grouping::Pair => rows::rivalry_rows(&self.rivalries),
        }
    }
}
