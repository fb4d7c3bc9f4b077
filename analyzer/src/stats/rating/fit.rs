//! This module finds the strengths that best explain the sides' scores, by Newton's method.

use std::collections::BTreeMap;

use rebattle_engine::math::max;

use super::Field;

/// The fit ends when no strength would move by this much. That is far less than a point of rating.
const TOLERANCE: f64 = 1e-9;
const MOST_STEPS: usize = 200;
/// No strength moves further than this in a step, since a full step from far off can overshoot.
const LONGEST_STEP: f64 = 1.0;
/// A system of equations counts as solved when this share of its squared error is left.
const SOLVED_SHARE: f64 = 1e-16;

/// These two sides have met.
struct Pair {
    first: u32,
    second: u32,
    /// Their duels add up to this many games.
    games: f64,
    /// This says how fast the first's expected score grows with its strength, at the present strengths.
    slope: f64,
}

/// A fit has a strength for each side. The odds in a duel are e to the power of the difference.
///
/// Every side is given one drawn game against a side of strength 0, so that the unbeaten have a finite strength.
pub(super) struct Fit {
    pub strengths: Vec<f64>,
    pairs: Vec<Pair>,
    /// This has the sum of each side's slopes, that of its prior game included.
    pub slopes: Vec<f64>,
}

/// Returns the chance of winning a duel with this much more strength.
pub(super) fn chance(lead: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-lead))
}

/// Returns how fast that chance grows with the lead.
pub(super) fn slope(lead: f64) -> f64 {
    let chance = chance(lead);
    chance * (1.0 - chance)
}

impl Fit {
    pub fn of(fields: &[Field], side_count: usize) -> Fit {
        let mut scores = vec![0.0; side_count];
        for field in fields {
            for (&side, score) in field.sides.iter().zip(&field.scores) {
                scores[side] += score;
            }
        }
        let mut fit = Fit {
            strengths: vec![0.0; side_count],
            pairs: pairs_in(fields, side_count),
            slopes: Vec::new(),
        };
        for _ in 0..MOST_STEPS {
            let surplus = fit.surplus_over_expected(&scores);
            let step = fit.solve(&surplus);
            let longest = step.iter().fold(0.0, |longest, change| max(longest, change.abs()));
            if longest < TOLERANCE {
                break;
            }
            for (strength, change) in fit.strengths.iter_mut().zip(step) {
                *strength += change * LONGEST_STEP / max(longest, LONGEST_STEP);
            }
        }
        fit
    }

    /// Returns how much more each side has scored than the present strengths expect, and brings the slopes up to date.
    fn surplus_over_expected(&mut self, scores: &[f64]) -> Vec<f64> {
        let with_prior_game = |(score, &strength)| score + 0.5 - chance(strength);
        let mut surplus = Vec::from_iter(scores.iter().zip(&self.strengths).map(with_prior_game));
        self.slopes = self.strengths.iter().map(|&strength| slope(strength)).collect();
        for pair in &mut self.pairs {
            let first = pair.first as usize;
            let second = pair.second as usize;
            let games = pair.games;
            let chance = chance(self.strengths[first] - self.strengths[second]);
            surplus[first] -= games * chance;
            surplus[second] -= games * (1.0 - chance);
            pair.slope = games * chance * (1.0 - chance);
            self.slopes[first] += pair.slope;
            self.slopes[second] += pair.slope;
        }
        surplus
    }

    /// Returns how each side's expected score would change with these small changes in the strengths.
    pub fn effect_of(&self, changes: &[f64]) -> Vec<f64> {
        let mut effects = Vec::from_iter(changes.iter().zip(&self.slopes).map(|(change, slope)| change * slope));
        for pair in &self.pairs {
            effects[pair.first as usize] -= pair.slope * changes[pair.second as usize];
            effects[pair.second as usize] -= pair.slope * changes[pair.first as usize];
        }
        effects
    }

    /// Returns the changes in the strengths that have these effects, by preconditioned conjugate gradients.
    pub fn solve(&self, effects: &[f64]) -> Vec<f64> {
        let scaled = |error: &[f64]| Vec::from_iter(error.iter().zip(&self.slopes).map(|(error, slope)| error / slope));
        let mut changes = vec![0.0; effects.len()];
        let mut error = effects.to_vec();
        let mut direction = scaled(&error);
        let mut squared_error = dot(&error, &direction);
        let small_enough = squared_error * SOLVED_SHARE;
        // Without rounding, there would be at most one step for each side.
        for _ in 0..2 * effects.len() {
            if squared_error <= small_enough {
                break;
            }
            let effect = self.effect_of(&direction);
            let length = squared_error / dot(&direction, &effect);
            for side in 0..effects.len() {
                changes[side] += length * direction[side];
                error[side] -= length * effect[side];
            }
            let downhill = scaled(&error);
            let last_squared_error = std::mem::replace(&mut squared_error, dot(&error, &downhill));
            for (part, downhill) in direction.iter_mut().zip(downhill) {
                *part = downhill + *part * squared_error / last_squared_error;
            }
        }
        changes
    }
}

pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// Lists each pair of sides that has met, once.
fn pairs_in(fields: &[Field], side_count: usize) -> Vec<Pair> {
    let mut fields_of_side = vec![Vec::new(); side_count];
    for field in fields {
        for &side in &field.sides {
            fields_of_side[side].push(field);
        }
    }
    let mut pairs = Vec::new();
    for (first, fields) in fields_of_side.into_iter().enumerate() {
        let mut games_against = BTreeMap::new();
        for field in fields {
            for &second in field.sides.iter().filter(|&&second| second > first) {
                *games_against.entry(second).or_insert(0.0) += field.games / (field.sides.len() - 1) as f64;
            }
        }
        pairs.extend(games_against.into_iter().map(|(second, games)| Pair {
            first: first as u32,
            second: second as u32,
            games,
            slope: 0.0,
        }));
    }
    pairs
}
