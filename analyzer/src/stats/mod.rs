//! Statistics over many games. Sums are kept as whole numbers, so no figure depends on the order of the files.

mod baseline;
mod interval;
mod rating;
mod rows;
mod survey;

use std::collections::BTreeMap;

use rebattle_log::{GameRecord, Log, RobotResult, Thousandths};

pub use baseline::Baseline;
pub use interval::Sample;
pub use rows::{Row, game_rows};
pub use survey::{Coverage, Expecting, Survey};

use rating::Duels;

/// What the rows of a table are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Grouping {
    /// A robot, by its label.
    #[default]
    Robot,
    /// A robot on an arena.
    Arena,
    /// A team. A robot with no team is one by itself.
    Team,
    /// A robot against another.
    Pair,
}

/// The figures of one row. Each sample has one value for each game.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    /// Games alone in first position.
    pub wins: u64,
    /// Games in first position with others.
    pub draws: u64,
    /// Points, in thousandths.
    pub points: Sample,
    /// Position, in thousandths.
    pub position: Sample,
    /// Survival time, in thousandths of a second.
    pub survival: Sample,
    /// Damage dealt, in thousandths.
    pub dealt: Sample,
    /// Damage taken, in thousandths.
    pub taken: Sample,
    /// The same by cause.
    pub taken_by: [Sample; 6],
    /// Kills, shots, hits, cookies and late turns.
    pub counts: [u64; 5],
    /// Whether a game is from a text log, which doesn't say who did what.
    pub lacks_causes: bool,
}

impl Totals {
    /// Adds one game of a robot or a team. A team has its members' sums, and the place and life of its best.
    fn add(&mut self, log: &Log, members: &[&RobotResult], winners: usize) {
        self.lacks_causes |= log.header.is_from_text();
        let sum = |part: &dyn Fn(&RobotResult) -> Thousandths| {
            members
                .iter()
                .map(|tally| part(tally))
                .fold(Thousandths::ZERO, Thousandths::saturating_add)
        };
        let firsts = members.iter().filter(|tally| tally.position == 1).count();
        self.wins += u64::from(firsts > 0 && firsts == winners);
        self.draws += u64::from(firsts > 0 && firsts < winners);
        self.points.add(sum(&|tally| tally.points));
        self.position.add(Thousandths(
            members
                .iter()
                .map(|tally| 1000 * i64::from(tally.position))
                .min()
                .unwrap_or(0),
        ));
        self.survival.add(Thousandths(
            members
                .iter()
                .map(|tally| ((tally.survival_us + 500) / 1000) as i64)
                .max()
                .unwrap_or(0),
        ));
        self.dealt.add(sum(&|tally| tally.dealt));
        self.taken.add(sum(&|tally| {
            tally
                .taken
                .into_iter()
                .fold(Thousandths::ZERO, Thousandths::saturating_add)
        }));
        self.taken_by
            .iter_mut()
            .enumerate()
            .for_each(|(harm, sample)| sample.add(sum(&|tally| tally.taken[harm])));
        for tally in members {
            let counts = [tally.kills, tally.shots, tally.hits, tally.cookies, tally.late_turns];
            self.counts
                .iter_mut()
                .zip(counts)
                .for_each(|(total, count)| *total += u64::from(count));
        }
    }
}

/// How one robot did against another, in the games that both played.
#[derive(Clone, Debug, Default)]
struct Rivalry {
    /// Games in which it had more points, as many, and fewer.
    outcomes: [u64; 3],
    lead: Sample,
    dealt: Sample,
    taken: Sample,
    kills: u64,
    deaths: u64,
    lacks_causes: bool,
}

/// Figures that grow with the number of robots, and not of games.
#[derive(Debug, Default)]
pub struct Stats {
    grouping: Grouping,
    /// By arena (or nothing), and then by label or team.
    totals: BTreeMap<String, BTreeMap<String, Totals>>,
    rivalries: BTreeMap<String, BTreeMap<String, Rivalry>>,
    duels: BTreeMap<String, Duels>,
}

/// A map's entry, without making a key of a name that is already there.
fn entry<'a, T: Default>(map: &'a mut BTreeMap<String, T>, name: &str) -> &'a mut T {
    if !map.contains_key(name) {
        map.insert(name.to_owned(), T::default());
    }
    map.get_mut(name).expect("it was just put there")
}

impl Stats {
    /// No games yet.
    pub fn new(grouping: Grouping) -> Stats {
        Stats {
            grouping,
            ..Stats::default()
        }
    }

    /// Adds a whole game.
    pub fn add(&mut self, log: &Log, game: &GameRecord) {
        let roster = &log.header.robots;
        if self.grouping == Grouping::Pair {
            return self.add_rivalries(log, game);
        }
        let mut sides: BTreeMap<&str, Vec<&RobotResult>> = BTreeMap::new();
        for (robot, tally) in roster.iter().zip(&game.robots) {
            sides
                .entry(
                    robot
                        .team
                        .as_ref()
                        .filter(|_| self.grouping == Grouping::Team)
                        .unwrap_or(&robot.label),
                )
                .or_default()
                .push(tally);
        }
        let arena = if self.grouping == Grouping::Arena {
            &log.header.arenas[game.label.arena as usize].name
        } else {
            ""
        };
        let (totals, winners) = (
            entry(&mut self.totals, arena),
            game.robots.iter().filter(|tally| tally.position == 1).count(),
        );
        sides
            .iter()
            .for_each(|(name, members)| entry(totals, name).add(log, members, winners));
        let best = |members: &[&RobotResult]| members.iter().map(|tally| tally.points.0).max().unwrap_or(0);
        entry(&mut self.duels, arena).add(sides.iter().map(|(name, members)| (*name, best(members))));
    }

    fn add_rivalries(&mut self, log: &Log, game: &GameRecord) {
        let robots = || log.header.robots.iter().zip(&game.robots).enumerate();
        for (a, (robot, ours)) in robots() {
            let rivalries = entry(&mut self.rivalries, &robot.label);
            for (b, (opponent, theirs)) in robots().filter(|(b, _)| *b != a) {
                let rivalry = entry(rivalries, &opponent.label);
                let [(dealt, kills), (taken, deaths)] = [(a, b), (b, a)]
                    .map(|pair| {
                        game.blows(
                            rebattle_engine::RobotId::at(pair.0),
                            rebattle_engine::RobotId::at(pair.1),
                        )
                    })
                    .map(|blows| (blows.damage, blows.kills));
                rivalry.outcomes[(1 - ours.points.cmp(&theirs.points) as i8) as usize] += 1;
                rivalry.lead.add(ours.points.saturating_sub(theirs.points));
                rivalry.lacks_causes |= log.header.is_from_text();
                rivalry.dealt.add(dealt);
                rivalry.taken.add(taken);
                (rivalry.kills, rivalry.deaths) =
                    (rivalry.kills + u64::from(kills), rivalry.deaths + u64::from(deaths));
            }
        }
    }

    /// Each robot or team with its figures, best first, on this arena if they are grouped by arena.
    pub fn standings(&self, arena: &str) -> Vec<(&str, &Totals)> {
        let mut standings: Vec<_> = self
            .totals
            .get(arena)
            .into_iter()
            .flatten()
            .map(|(name, totals)| (name.as_str(), totals))
            .collect();
        standings.sort_by(|(_, a), (_, b)| b.points.mean().total_cmp(&a.points.mean()));
        standings
    }
}
