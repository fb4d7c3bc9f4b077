//! This module rates sides by the Bradley–Terry model.
//!
//! A game of many sides is taken as a duel between each two, weighted so that the game counts once for each side. This
//! file adds the games up, `fit` finds the strengths, and `spread` says how sure they are.

mod fit;
mod spread;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use rebattle_log::Thousandths;

use fit::Fit;

/// A side that wins all its duels in a game scores this. It divides evenly among up to 16 opponents, and by two.
const FULL_SCORE: u64 = 2 * 720_720;
/// With up to this many sides, an interval allows for how unsure the opponents' ratings are. That takes cubic time.
const MOST_SIDES_TAKEN_TOGETHER: usize = 300;
/// On Elo's scale an average side has this rating.
const AVERAGE_RATING: f64 = 1500.0;
/// 400 more on that scale is odds of ten to one, and a strength is the natural logarithm of odds.
const RATING_PER_STRENGTH: f64 = 400.0 / LN_10;
/// A 95% interval reaches this many standard errors to each side.
const CRITICAL_VALUE: f64 = 1.96;

/// This is what one side scored in a game.
pub(super) struct SideScore<'a> {
    pub name: &'a str,
    pub points: Thousandths,
}

/// This is a side's rating on Elo's scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rating {
    pub value: f64,
    /// Its 95% interval reaches this far to each side.
    pub reach: f64,
}

/// This sums up the games that one set of sides has played.
#[derive(Clone, Debug)]
struct FieldRecord {
    games: u64,
    /// This has the sum of each side's scores.
    scores: Vec<u64>,
}

/// The duels hold all that the ratings depend on. The sums are whole numbers, so the order of the games is no part of it.
#[derive(Debug, Default)]
pub(super) struct Duels {
    /// Sides are given indexes in the order in which they are first seen.
    indexes: BTreeMap<String, usize>,
    /// The key lists a field's sides.
    fields: BTreeMap<Vec<usize>, FieldRecord>,
    /// This has the sum of each side's squared scores.
    squares: Vec<u128>,
    /// `products[a][b]` is the sum of the products of two sides' scores. It is kept only while there are few sides.
    products: Vec<Vec<u128>>,
}

/// A field is some sides that have played together, as the fit needs them.
struct Field {
    /// These are in the order of their names, and are known by their places in that order among all sides.
    sides: Vec<usize>,
    games: f64,
    /// This has each side's scores in all those games, with 1 for a game in which it won every duel.
    scores: Vec<f64>,
}

impl Duels {
    /// Adds a game. Its sides must come in the order of their names.
    pub fn add<'a>(&mut self, results: impl IntoIterator<Item = SideScore<'a>>) {
        let mut sides = Vec::new();
        let mut points = Vec::new();
        for result in results {
            sides.push(self.index_of(result.name));
            points.push(result.points);
        }
        // A side that plays alone has no duel.
        if sides.len() < 2 {
            return;
        }
        let scores = duel_scores(&points);
        self.add_products(&sides, &scores);
        let record = self.fields.entry(sides).or_insert_with(|| FieldRecord {
            games: 0,
            scores: vec![0; scores.len()],
        });
        record.games += 1;
        for (sum, score) in record.scores.iter_mut().zip(scores) {
            *sum += score;
        }
    }

    /// Returns a side's index, which is the next free one if the side is new.
    fn index_of(&mut self, name: &str) -> usize {
        if let Some(&index) = self.indexes.get(name) {
            return index;
        }
        let index = self.indexes.len();
        self.indexes.insert(name.to_owned(), index);
        self.squares.push(0);
        if index < MOST_SIDES_TAKEN_TOGETHER {
            self.products.push(Vec::new());
            for row in &mut self.products {
                row.resize(index + 1, 0);
            }
        } else {
            self.products = Vec::new();
        }
        index
    }

    fn add_products(&mut self, sides: &[usize], scores: &[u64]) {
        for (&side, &score) in sides.iter().zip(scores) {
            self.squares[side] += u128::from(score * score);
            if let Some(row) = self.products.get_mut(side) {
                for (&other, &other_score) in sides.iter().zip(scores) {
                    row[other] += u128::from(score * other_score);
                }
            }
        }
    }

    /// Returns each side's rating, by its name.
    pub fn ratings(&self) -> BTreeMap<&str, Rating> {
        // All goes in the order of the names, so that rounding doesn't depend on who was seen first.
        let by_name = Vec::from_iter(self.indexes.values().copied());
        let fields = self.fields_by_name(&by_name);
        let fit = Fit::of(&fields, by_name.len());

        let in_games = |sum: u128| sum as f64 / (FULL_SCORE * FULL_SCORE) as f64;
        let variances = if self.products.is_empty() {
            let squares = by_name.iter().map(|&side| in_games(self.squares[side]));
            spread::one_by_one(&fit, &fields, squares.collect())
        } else {
            let row_of = |&side: &usize| {
                by_name
                    .iter()
                    .map(|&other| in_games(self.products[side][other]))
                    .collect()
            };
            spread::together(&fit, &fields, by_name.iter().map(row_of).collect())
        };

        let average = fit.strengths.iter().sum::<f64>() / by_name.len() as f64;
        let mut ratings = BTreeMap::new();
        for (index, name) in self.indexes.keys().enumerate() {
            let rating = Rating {
                value: AVERAGE_RATING + RATING_PER_STRENGTH * (fit.strengths[index] - average),
                reach: CRITICAL_VALUE * RATING_PER_STRENGTH * variances[index].sqrt(),
            };
            ratings.insert(name.as_str(), rating);
        }
        ratings
    }

    /// Lists the fields. `by_name` has the sides' indexes, in the order of their names.
    fn fields_by_name(&self, by_name: &[usize]) -> Vec<Field> {
        let mut places = vec![0; by_name.len()];
        for (place, &side) in by_name.iter().enumerate() {
            places[side] = place;
        }
        let mut fields = Vec::new();
        for (sides, record) in &self.fields {
            fields.push(Field {
                sides: sides.iter().map(|&side| places[side]).collect(),
                games: record.games as f64,
                scores: record
                    .scores
                    .iter()
                    .map(|&sum| sum as f64 / FULL_SCORE as f64)
                    .collect(),
            });
        }
        fields.sort_by(|left, right| left.sides.cmp(&right.sides));
        fields
    }
}

/// Returns each side's share of its duels in one game, out of [`FULL_SCORE`]. A duel on equal points counts half.
fn duel_scores(points: &[Thousandths]) -> Vec<u64> {
    let mut ascending = points.to_vec();
    ascending.sort_unstable();
    let opponents = points.len() as u64 - 1;
    let score_of = |own: &Thousandths| {
        let beaten = ascending.partition_point(|other| other < own);
        let level = ascending.partition_point(|other| other <= own) - beaten - 1;
        (2 * beaten + level) as u64 * (FULL_SCORE / 2) / opponents
    };
    points.iter().map(score_of).collect()
}
