//! This module counts how each robot did against each other one.

use std::cmp::Ordering;

use rebattle_engine::RobotId;
use rebattle_log::{GameRecord, Log};

use super::by_name::ByName;
use super::sample::Sample;

/// A rivalry is how one robot did against another, in the games that both played.
#[derive(Clone, Debug, Default)]
pub(super) struct Rivalry {
    /// It had more points than the opponent in this many games.
    pub ahead: u64,
    /// It had as many points in this many games.
    pub level: u64,
    /// It had fewer points in this many games.
    pub behind: u64,
    /// These are its points less the opponent's.
    pub lead: Sample,
    /// It took this much energy from the opponent.
    pub dealt: Sample,
    /// The opponent took this much energy from it.
    pub taken: Sample,
    /// It killed the opponent this many times.
    pub kills: u64,
    /// The opponent killed it this many times.
    pub deaths: u64,
    /// Whether any game is from a text log, which doesn't say who did what.
    pub lacks_causes: bool,
}

impl Rivalry {
    fn add(&mut self, log: &Log, game: &GameRecord, robot: RobotId, opponent: RobotId) {
        self.lacks_causes |= log.header.is_from_text();

        let ours = game.robots[robot.index()].points;
        let theirs = game.robots[opponent.index()].points;
        match ours.cmp(&theirs) {
            Ordering::Greater => self.ahead += 1,
            Ordering::Equal => self.level += 1,
            Ordering::Less => self.behind += 1,
        }
        self.lead.add(ours.saturating_sub(theirs));

        let given = game.blows(robot, opponent);
        self.dealt.add(given.damage);
        self.kills += u64::from(given.kills);

        let received = game.blows(opponent, robot);
        self.taken.add(received.damage);
        self.deaths += u64::from(received.kills);
    }
}

/// These are the rivalries of all robots that have met. Each pair is here twice, once from each side.
#[derive(Debug, Default)]
pub(super) struct Rivalries {
    /// The keys are a robot's label, and then its opponent's.
    pub by_robot: ByName<ByName<Rivalry>>,
}

impl Rivalries {
    /// Adds a whole game.
    pub fn add(&mut self, log: &Log, game: &GameRecord) {
        let roster = &log.header.robots;
        for (robot_index, robot) in roster.iter().enumerate() {
            let by_opponent = self.by_robot.get_or_add(&robot.label);
            for (opponent_index, opponent) in roster.iter().enumerate() {
                if opponent_index != robot_index {
                    let rivalry = by_opponent.get_or_add(&opponent.label);
                    rivalry.add(log, game, RobotId::at(robot_index), RobotId::at(opponent_index));
                }
            }
        }
    }
}
