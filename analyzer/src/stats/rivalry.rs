//! This module counts how each robot did against each other one.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rebattle_engine::RobotId;
use rebattle_log::{GameRecord, Log};

use super::by_name::get_or_add;
use super::rows::rivalry_row;
use super::sample::Sample;
use super::totals::Extremes;
use crate::table::TableRow;

/// At most about this many pairs are held at once. Each takes some 300 bytes.
const PAIRS_AT_ONCE: usize = 100_000;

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
    pub extremes: Extremes,
    /// Whether any game is from a text log, which doesn't say who did what.
    pub lacks_causes: bool,
}

impl Rivalry {
    fn add(&mut self, log: &Log, game: &GameRecord, robot: RobotId, opponent: RobotId) {
        self.lacks_causes |= log.header.is_from_text();
        self.extremes.add(log, 1);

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

/// These are the rivalries of some robots with each opponent that they have met.
///
/// A large field has too many pairs to hold. So one reading of the games counts only the first robots by their labels,
/// and [`Rivalries::for_the_rest`] says whether another reading is needed.
#[derive(Debug)]
pub struct Rivalries {
    /// The keys are a robot's label, and then its opponent's.
    by_robot: BTreeMap<String, BTreeMap<String, Rivalry>>,
    pairs: usize,
    most_pairs: usize,
    /// Earlier readings have counted the robots whose labels come before this.
    first_label: String,
    /// The robots from this label on are left to a later reading.
    first_left_out: Option<String>,
}

impl Default for Rivalries {
    fn default() -> Rivalries {
        Rivalries::from_label(String::new(), PAIRS_AT_ONCE)
    }
}

impl Rivalries {
    fn from_label(first_label: String, most_pairs: usize) -> Rivalries {
        Rivalries {
            by_robot: BTreeMap::new(),
            pairs: 0,
            most_pairs,
            first_label,
            first_left_out: None,
        }
    }

    /// Adds a whole game.
    pub fn add(&mut self, log: &Log, game: &GameRecord) {
        let roster = &log.header.robots;
        let mut indexes = Vec::from_iter((0..roster.len()).filter(|&index| roster[index].label >= self.first_label));
        // In this order, no robot is counted only to be dropped for one that follows.
        indexes.sort_unstable_by_key(|&index| &roster[index].label);
        for index in indexes {
            if self
                .first_left_out
                .as_ref()
                .is_some_and(|label| roster[index].label >= *label)
            {
                break;
            }
            self.add_robot(log, game, RobotId::at(index));
            self.make_room();
        }
    }

    /// Gives a row for each counted robot against each opponent, in the order of their labels.
    pub fn rows(&self) -> impl Iterator<Item = TableRow> {
        self.by_robot.iter().flat_map(|(robot, by_opponent)| {
            by_opponent
                .iter()
                .map(move |(opponent, rivalry)| rivalry_row(robot, opponent, rivalry))
        })
    }

    /// If some robots were left out, returns the rivalries to which all the games must be added again.
    pub fn for_the_rest(self) -> Option<Rivalries> {
        Some(Rivalries::from_label(self.first_left_out?, self.most_pairs))
    }

    fn add_robot(&mut self, log: &Log, game: &GameRecord, robot: RobotId) {
        let roster = &log.header.robots;
        let by_opponent = get_or_add(&mut self.by_robot, &roster[robot.index()].label);
        let pairs_before = by_opponent.len();
        for (index, opponent) in roster.iter().enumerate().filter(|(index, _)| *index != robot.index()) {
            get_or_add(by_opponent, &opponent.label).add(log, game, robot, RobotId::at(index));
        }
        self.pairs += by_opponent.len() - pairs_before;
    }

    /// Leaves the last robots to a later reading, until the pairs are few enough.
    fn make_room(&mut self) {
        while self.pairs > self.most_pairs
            && self.by_robot.len() > 1
            && let Some((label, by_opponent)) = self.by_robot.pop_last()
        {
            self.pairs -= by_opponent.len();
            self.first_left_out = Some(label);
        }
    }
}

#[cfg(test)]
mod tests {
    use rebattle_engine::Rules;
    use rebattle_recorder::{Entrant, Output, Sequence, Setup, Venue};

    use super::*;

    fn rows_in_readings(log: &Log, most_pairs: usize) -> Vec<Vec<TableRow>> {
        let mut readings = Vec::new();
        let mut next = Some(Rivalries::from_label(String::new(), most_pairs));
        while let Some(mut rivalries) = next {
            for game in log.games() {
                rivalries.add(log, &game.unwrap());
            }
            readings.push(rivalries.rows().collect());
            next = rivalries.for_the_rest();
        }
        readings
    }

    #[test]
    fn several_readings_give_the_rows_of_one() {
        let rules = Rules::default();
        let mut setup = Setup::new(
            vec![Venue::find("ring", &[], &rules, &Default::default()).unwrap()],
            rules,
            1,
        );
        setup.games = 3;
        let entrants = ["sniper", "idle", "hunter", "spinner", "rammer"].map(|name| Entrant::find(name, &[]).unwrap());
        let played = Sequence::new(&setup, &entrants)
            .play(Output::memory(), &mut || true)
            .unwrap();
        let log = Log::from_bytes("log", played.bytes).unwrap();

        let in_parts = rows_in_readings(&log, 9);
        assert_eq!(Vec::from_iter(in_parts.iter().map(Vec::len)), [8, 8, 4]);
        assert_eq!([in_parts.concat()], rows_in_readings(&log, 20)[..]);
    }
}
