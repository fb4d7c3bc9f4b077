//! This module works out the variance of each side's strength.
//!
//! The model's own variance would be wrong: the duels of one game depend on each other, and draws make scores steadier.
//! So it is measured, from how far each game's scores lie from the expected ones. That is known as a sandwich estimate.

use rebattle_engine::math::max;

use super::Field;
use super::fit::{Fit, chance, dot, slope};

/// A few games may all go alike by chance. So this many games' worth of the model's own variance is added to each side's.
const CAUTIOUS_GAMES: f64 = 2.0;

/// Returns the variance of each side's strength less the average. `products` has the sums of the products of scores.
pub(super) fn together(fit: &Fit, fields: &[Field], mut products: Vec<Vec<f64>>) -> Vec<f64> {
    for field in fields {
        let expected = expected_scores(fit, field);
        for (first, &side) in field.sides.iter().enumerate() {
            for (second, &other) in field.sides.iter().enumerate() {
                products[side][other] += centring(field, &expected, first, second);
            }
        }
    }
    let side_count = products.len();
    let caution = caution(fields, side_count);
    let variance_of = |side: usize| {
        let mut less_the_average = vec![-1.0 / side_count as f64; side_count];
        less_the_average[side] += 1.0;
        // These say how much each side's score counts towards this one's strength.
        let weights = fit.solve(&less_the_average);
        let measured = dot(&weights, &Vec::from_iter(products.iter().map(|row| dot(row, &weights))));
        let of_priors = weights
            .iter()
            .zip(&fit.strengths)
            .map(|(weight, &strength)| weight * weight * slope(strength));
        max(measured, 0.0) + of_priors.sum::<f64>() + caution[side] * dot(&weights, &less_the_average)
    };
    (0..side_count).map(variance_of).collect()
}

/// Returns the variance of each side's strength as if its opponents' were known. `squares` has the sums of its squared
/// scores. In a large field in which each side meets many others, that is nearly the same.
pub(super) fn one_by_one(fit: &Fit, fields: &[Field], mut squares: Vec<f64>) -> Vec<f64> {
    for field in fields {
        let expected = expected_scores(fit, field);
        for (place, &side) in field.sides.iter().enumerate() {
            squares[side] += centring(field, &expected, place, place);
        }
    }
    let caution = caution(fields, squares.len());
    let variance_of = |side: usize| {
        let weight = 1.0 / fit.slopes[side];
        weight * weight * (max(squares[side], 0.0) + slope(fit.strengths[side])) + caution[side] * weight
    };
    (0..squares.len()).map(variance_of).collect()
}

/// Returns what each side of a field is expected to score in one game.
fn expected_scores(fit: &Fit, field: &Field) -> Vec<f64> {
    let opponents = (field.sides.len() - 1) as f64;
    let expected_of = |&side: &usize| {
        let others = field.sides.iter().filter(|&&other| other != side);
        others
            .map(|&other| chance(fit.strengths[side] - fit.strengths[other]))
            .sum::<f64>()
            / opponents
    };
    field.sides.iter().map(expected_of).collect()
}

/// Returns what turns the products of two of a field's scores into the products of their errors.
fn centring(field: &Field, expected: &[f64], first: usize, second: usize) -> f64 {
    field.games * expected[first] * expected[second]
        - expected[first] * field.scores[second]
        - expected[second] * field.scores[first]
}

/// Returns the share of the model's own variance that is added for each side.
fn caution(fields: &[Field], side_count: usize) -> Vec<f64> {
    let mut games = vec![0.0; side_count];
    for field in fields {
        for &side in &field.sides {
            games[side] += field.games;
        }
    }
    games
        .into_iter()
        .map(|games| CAUTIOUS_GAMES / (games + CAUTIOUS_GAMES))
        .collect()
}
