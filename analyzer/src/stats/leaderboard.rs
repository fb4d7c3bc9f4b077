//! A leaderboard ranks the sides of many games, which are either robots or teams.

use std::collections::BTreeMap;

use rebattle_log::{GameRecord, Log, RobotEntry, RobotResult, Thousandths};

use super::by_name::{ByName, get_or_add};
use super::rating::{Duels, Rating, SideScore};
use super::totals::{Totals, count_winners};

/// This says what counts as one side of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SideKind {
    Robot,
    /// A robot with no team is one by itself.
    Team,
}

impl SideKind {
    /// Returns the name of the side that a robot is on.
    fn side_of(self, robot: &RobotEntry) -> &str {
        match self {
            SideKind::Robot => &robot.label,
            SideKind::Team => robot.team.as_ref().unwrap_or(&robot.label),
        }
    }
}

/// A standing is one robot's or one team's entry in a ranking.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Standing<'a> {
    /// This is the robot's label, or the team's name.
    pub name: &'a str,
    /// These are its figures.
    pub totals: &'a Totals,
}

/// A leaderboard holds each side's totals, and what is needed to rate the sides against each other.
#[derive(Debug, Default)]
pub(super) struct Leaderboard {
    totals: ByName<Totals>,
    duels: Duels,
}

impl Leaderboard {
    /// Adds a whole game.
    pub fn add(&mut self, log: &Log, game: &GameRecord, kind: SideKind) {
        let mut sides: BTreeMap<&str, Vec<&RobotResult>> = BTreeMap::new();
        for (robot, result) in log.header.robots.iter().zip(&game.robots) {
            sides.entry(kind.side_of(robot)).or_default().push(result);
        }
        let winners = count_winners(game);
        for (name, members) in &sides {
            get_or_add(&mut self.totals, name).add(log, members, winners);
        }
        self.duels.add(sides.iter().map(|(name, members)| SideScore {
            name,
            points: best_points(members),
        }));
    }

    /// Returns the sides by their mean points, best first. Ties go by the mean position, and then by the names.
    pub fn standings(&self) -> Vec<Standing<'_>> {
        let mut standings: Vec<Standing> = self
            .totals
            .iter()
            .map(|(name, totals)| Standing { name, totals })
            .collect();
        standings.sort_by(|left, right| {
            let by_points = right.totals.points.mean().total_cmp(&left.totals.points.mean());
            by_points.then(left.totals.position.mean().total_cmp(&right.totals.position.mean()))
        });
        standings
    }

    /// Returns each side's rating by its name.
    pub fn ratings(&self) -> BTreeMap<&str, Rating> {
        self.duels.ratings()
    }
}

/// A team is rated by its best member's points.
fn best_points(members: &[&RobotResult]) -> Thousandths {
    members.iter().map(|member| member.points).max().unwrap_or_default()
}
