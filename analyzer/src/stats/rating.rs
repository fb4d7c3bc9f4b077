//! This module rates sides by the Bradley–Terry model.
//!
//! A game of many sides is taken as a duel between each two, weighted so that the game counts once for each side.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rebattle_engine::math::max;
use rebattle_log::Thousandths;

/// A game has this weight, which divides evenly among up to 16 opponents, and by two for a draw.
const GAME_WEIGHT: u64 = 2 * 720_720;
/// Every side is given a drawn game against an average one, so that the unbeaten have a finite rating. That is this
/// many wins, and as many losses.
const PRIOR_WINS: f64 = 0.5;
/// The fit ends when no strength changes by this share in a round.
const TOLERANCE: f64 = 1e-6;
/// Otherwise it ends after this many rounds.
const MOST_ROUNDS: usize = 500;
/// On Elo's scale an average side has this rating.
const AVERAGE_RATING: f64 = 1500.0;
/// A side with this much more has odds of ten to one.
const RATING_PER_TENFOLD: f64 = 400.0;

/// This is what one side scored in a game.
pub(super) struct SideScore<'a> {
    pub name: &'a str,
    pub points: Thousandths,
}

/// This is a [`SideScore`] whose name has been looked up.
struct IndexedScore {
    side: usize,
    points: Thousandths,
}

/// This is how a side did against one opponent, in games. The numbers are small types because there is one of these
/// for each pair that has met.
struct HeadToHead {
    /// The index of the opponent, in the order of the names.
    opponent: u32,
    wins: f32,
    losses: f32,
}

/// The duels say who has beaten whom, and how often.
#[derive(Debug, Default)]
pub(super) struct Duels {
    /// Sides are given indexes in the order in which they are first seen.
    indexes: BTreeMap<String, usize>,
    /// `won[winner][loser]` is the weight of those duels. A row lacks the sides that came after its own last game.
    won: Vec<Vec<u64>>,
}

impl Duels {
    /// Adds a game.
    pub fn add<'a>(&mut self, scores: impl IntoIterator<Item = SideScore<'a>>) {
        let scores: Vec<IndexedScore> = scores
            .into_iter()
            .map(|score| IndexedScore {
                side: self.index_of(score.name),
                points: score.points,
            })
            .collect();
        let side_count = self.indexes.len();
        self.won.resize(side_count, Vec::new());

        let opponents = scores.len().saturating_sub(1).max(1);
        let draw_weight = GAME_WEIGHT / 2 / opponents as u64;
        for ours in &scores {
            let won = &mut self.won[ours.side];
            won.resize(side_count, 0);
            for theirs in scores.iter().filter(|theirs| theirs.side != ours.side) {
                won[theirs.side] += match ours.points.cmp(&theirs.points) {
                    Ordering::Greater => 2 * draw_weight,
                    Ordering::Equal => draw_weight,
                    Ordering::Less => 0,
                };
            }
        }
    }

    /// Returns a side's index, which is the next free one if the side is new.
    fn index_of(&mut self, name: &str) -> usize {
        if let Some(&index) = self.indexes.get(name) {
            return index;
        }
        let index = self.indexes.len();
        self.indexes.insert(name.to_owned(), index);
        index
    }

    /// Returns each side's rating on Elo's scale, by its name.
    pub fn ratings(&self) -> BTreeMap<&str, f64> {
        // The fit goes in the order of the names, so that rounding doesn't depend on who was seen first.
        let records: Vec<Vec<HeadToHead>> = self.indexes.values().map(|&side| self.record_of(side)).collect();
        let mut ratings = BTreeMap::new();
        for (name, strength) in self.indexes.keys().zip(fit_strengths(&records)) {
            let rating = AVERAGE_RATING + RATING_PER_TENFOLD * libm::log10(strength);
            ratings.insert(name.as_str(), rating);
        }
        ratings
    }

    /// Returns how a side did against each opponent that it has met.
    fn record_of(&self, side: usize) -> Vec<HeadToHead> {
        let mut record = Vec::new();
        for (opponent, &other_side) in (0..).zip(self.indexes.values()) {
            let wins = self.games_won(side, other_side);
            let losses = self.games_won(other_side, side);
            if wins + losses > 0.0 {
                record.push(HeadToHead { opponent, wins, losses });
            }
        }
        record
    }

    fn games_won(&self, winner: usize, loser: usize) -> f32 {
        let weight = self.won[winner].get(loser).copied().unwrap_or(0);
        (weight as f64 / GAME_WEIGHT as f64) as f32
    }
}

/// Finds the strengths that best explain the sides' records. The odds in a duel are the ratio of the two strengths.
fn fit_strengths(records: &[Vec<HeadToHead>]) -> Vec<f64> {
    let mut strengths = vec![1.0; records.len()];
    for _ in 0..MOST_ROUNDS {
        let before = strengths.clone();
        for (side, record) in records.iter().enumerate() {
            strengths[side] = next_strength(strengths[side], record, &strengths);
        }
        normalise(&mut strengths);
        if largest_change(&before, &strengths) < TOLERANCE {
            break;
        }
    }
    strengths
}

/// Takes a step of Newman's iteration, which converges much faster than the classical one.
fn next_strength(own: f64, record: &[HeadToHead], strengths: &[f64]) -> f64 {
    let prior = PRIOR_WINS / (own + 1.0);
    let mut gained = prior;
    let mut lost = prior;
    for head_to_head in record {
        let theirs = strengths[head_to_head.opponent as usize];
        gained += f64::from(head_to_head.wins) * theirs / (own + theirs);
        lost += f64::from(head_to_head.losses) / (own + theirs);
    }
    gained / lost
}

/// Scales the strengths so that their geometric mean is 1.
fn normalise(strengths: &mut [f64]) {
    let sum_of_logs: f64 = strengths.iter().map(|&strength| libm::log(strength)).sum();
    let geometric_mean = libm::exp(sum_of_logs / strengths.len() as f64);
    for strength in strengths {
        *strength /= geometric_mean;
    }
}

/// Returns the largest share by which a strength has changed.
fn largest_change(before: &[f64], after: &[f64]) -> f64 {
    let changes = before.iter().zip(after).map(|(old, new)| (new / old - 1.0).abs());
    changes.fold(0.0, max)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add_wins(duels: &mut Duels, winner: &str, loser: &str, games: u32) {
        for _ in 0..games {
            duels.add([
                SideScore {
                    name: winner,
                    points: Thousandths::ONE,
                },
                SideScore {
                    name: loser,
                    points: Thousandths::ZERO,
                },
            ]);
        }
    }

    #[test]
    fn ten_to_one_is_400_points_whoever_is_met() {
        // The strong side never meets the weak one.
        let mut duels = Duels::default();
        add_wins(&mut duels, "middling", "weak", 10_000);
        add_wins(&mut duels, "weak", "middling", 1_000);
        add_wins(&mut duels, "strong", "middling", 10_000);
        add_wins(&mut duels, "middling", "strong", 1_000);

        let ratings = duels.ratings();
        assert!((ratings["strong"] - 1900.0).abs() < 1.0, "{ratings:?}");
        assert!((ratings["middling"] - 1500.0).abs() < 1.0, "{ratings:?}");
        assert!((ratings["weak"] - 1100.0).abs() < 1.0, "{ratings:?}");
    }
}
