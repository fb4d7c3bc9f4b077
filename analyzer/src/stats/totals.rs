//! This module adds up the results of one robot, or of one team, over many games.

use rebattle_engine::math::max;
use rebattle_log::{Forfeit, GameRecord, Log, RobotResult, Thousandths};

use super::estimate::{Bounds, Estimate};
use super::sample::Sample;

/// These are the figures of a robot or a team. Each sample has one value for each game.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Totals {
    /// It was alone in first position in this many games.
    pub wins: u64,
    /// It shared first position with others in this many games.
    pub draws: u64,
    /// It scored these points.
    pub points: Sample,
    /// It finished in these positions, of which 1 is the first.
    pub position: Sample,
    /// It lived for these times, in seconds.
    pub survival: Sample,
    /// It took this much energy from others.
    pub dealt: Sample,
    /// It lost this much energy.
    pub taken: Sample,
    /// It lost this much energy to each [`Harm`](rebattle_log::Harm).
    pub taken_by: [Sample; 6],
    /// It dealt this many fatal blows.
    pub kills: u64,
    /// It fired this many shots.
    pub shots: u64,
    /// This many of them hit another robot.
    pub hits: u64,
    /// It ate this many cookies.
    pub cookies: u64,
    /// It was late with this many turns.
    pub late_turns: u64,
    /// It forfeited this many times because its process ended.
    pub crashes: u64,
    /// It forfeited this many times because it overran its CPU allowance.
    pub disqualifications: u64,
    /// These are the most that its games allowed.
    pub(super) extremes: Extremes,
    /// Whether any game is from a text log, which doesn't say who did what.
    pub lacks_causes: bool,
}

/// These say how large a figure can be in any of some games.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extremes {
    /// No game had more robots.
    robots: f64,
    /// The side had at most this many of them.
    members: f64,
    timeout: f64,
    start_energy: f64,
}

impl Extremes {
    /// Allows for a game of this log, in which a side had so many robots.
    pub fn add(&mut self, log: &Log, members: usize) {
        self.robots = max(self.robots, log.header.robots.len() as f64);
        self.members = max(self.members, members as f64);
        self.timeout = max(self.timeout, log.rules.timeout);
        self.start_energy = max(self.start_energy, log.rules.start_energy);
    }

    pub fn points(self) -> Bounds {
        Bounds::Between(1.0, self.members * self.robots)
    }

    /// Returns the bounds of a difference in points.
    pub fn lead(self) -> Bounds {
        Bounds::Between(1.0 - self.robots, self.robots - 1.0)
    }

    pub fn position(self) -> Bounds {
        Bounds::Between(1.0, self.robots)
    }

    pub fn survival(self) -> Bounds {
        Bounds::Between(0.0, self.timeout)
    }

    pub fn energy(self) -> Bounds {
        Bounds::Amount(self.start_energy)
    }
}

impl Totals {
    /// Returns its points in a game.
    pub fn points_estimate(&self) -> Estimate {
        self.points.estimate(self.extremes.points())
    }

    /// Adds one game of a robot or a team. A team has its members' sums, and the position and survival time of its
    /// best. `winners` counts all the game's robots in first position.
    pub(super) fn add(&mut self, log: &Log, members: &[&RobotResult], winners: usize) {
        self.lacks_causes |= log.header.is_from_text();
        self.extremes.add(log, members.len());
        self.add_outcome(members, winners);
        self.add_damage(members);
        for member in members {
            self.kills += u64::from(member.kills);
            self.shots += u64::from(member.shots);
            self.hits += u64::from(member.hits);
            self.cookies += u64::from(member.cookies);
            self.late_turns += u64::from(member.late_turns);
            self.crashes += u64::from(member.forfeit == Some(Forfeit::Crashed));
            self.disqualifications += u64::from(member.forfeit == Some(Forfeit::Disqualified));
        }
    }

    fn add_outcome(&mut self, members: &[&RobotResult], winners: usize) {
        let own_winners = members.iter().filter(|member| is_first(member)).count();
        if own_winners > 0 {
            if own_winners == winners {
                self.wins += 1;
            } else {
                self.draws += 1;
            }
        }
        self.points.add(sum(members.iter().map(|member| member.points)));

        let best_position = members.iter().map(|member| member.position).min().unwrap_or(0);
        self.position.add(Thousandths(1000 * i64::from(best_position)));

        let longest_us = members.iter().map(|member| member.survival_us).max().unwrap_or(0);
        let longest_ms = (longest_us + 500) / 1000;
        self.survival.add(Thousandths(longest_ms as i64));
    }

    fn add_damage(&mut self, members: &[&RobotResult]) {
        self.dealt.add(sum(members.iter().map(|member| member.dealt)));
        self.taken.add(sum(members.iter().map(|member| sum(member.taken))));
        for (harm, sample) in self.taken_by.iter_mut().enumerate() {
            sample.add(sum(members.iter().map(|member| member.taken[harm])));
        }
    }

    /// Returns the share of its shots that hit another robot, if it fired any.
    pub(super) fn accuracy(&self) -> Option<f64> {
        if self.shots == 0 {
            return None;
        }
        Some(self.hits as f64 / self.shots as f64)
    }
}

/// Counts a game's robots in first position.
pub(super) fn count_winners(game: &GameRecord) -> usize {
    game.robots.iter().filter(|result| is_first(result)).count()
}

fn is_first(result: &RobotResult) -> bool {
    result.position == 1
}

fn sum(amounts: impl IntoIterator<Item = Thousandths>) -> Thousandths {
    amounts.into_iter().fold(Thousandths::ZERO, Thousandths::saturating_add)
}
