//! A Bradley–Terry rating. A game of N is taken as a duel between each two, weighted so that it counts once for each.

use std::collections::BTreeMap;

use rebattle_engine::math::max;

/// The weight of a game. It divides evenly among up to 16 opponents, and by two for a draw.
const GAME: u64 = 2 * 720_720;
/// Every robot is given a drawn game against an average one, so that the unbeaten have a finite rating.
const PRIOR: f64 = 0.5;

/// Who has beaten whom, and how often.
#[derive(Debug, Default)]
pub(super) struct Duels {
    places: BTreeMap<String, usize>,
    won: Vec<Vec<u64>>,
}

impl Duels {
    /// Adds a game, as each side's name and points.
    pub fn add<'a>(&mut self, sides: impl Iterator<Item = (&'a str, i64)>) {
        let mut place = |name: &str| {
            let next = self.places.len();
            self.places
                .get(name)
                .copied()
                .unwrap_or_else(|| *self.places.entry(name.to_owned()).or_insert(next))
        };
        let sides: Vec<(usize, i64)> = sides.map(|(name, points)| (place(name), points)).collect();
        self.won.resize(self.places.len(), Vec::new());
        let half = GAME / 2 / (sides.len() as u64 - 1).max(1);
        for &(a, ours) in &sides {
            self.won[a].resize(self.places.len(), 0);
            for &(b, theirs) in sides.iter().filter(|(b, _)| *b != a) {
                self.won[a][b] += half * (1 + ours.cmp(&theirs) as i64) as u64;
            }
        }
    }

    /// Each name's rating on Elo's scale: 1500 is average, and 400 more is odds of ten to one.
    pub fn ratings(&self) -> BTreeMap<&str, f64> {
        // In the order of the names, so that rounding doesn't depend on who was seen first.
        let order: Vec<usize> = self.places.values().copied().collect();
        let won = |a: usize, b: usize| self.won[a].get(b).map_or(0.0, |weight| *weight as f64 / GAME as f64);
        let met = |&a: &usize| {
            Vec::from_iter(
                (0..)
                    .zip(&order)
                    .map(|(rival, &b)| (rival as u32, won(a, b) as f32, won(b, a) as f32))
                    .filter(|it| it.1 + it.2 > 0.0),
            )
        };
        let (rivals, mut strengths) = (Vec::from_iter(order.iter().map(met)), vec![1.0; order.len()]);
        // Newman's iteration, which converges much faster than the classical one.
        for _ in 0..500 {
            let before = strengths.clone();
            for (side, rivals) in rivals.iter().enumerate() {
                let own = strengths[side];
                let (mut gained, mut lost) = (PRIOR / (own + 1.0), PRIOR / (own + 1.0));
                for &(rival, wins, losses) in rivals {
                    let theirs = strengths[rival as usize];
                    (gained, lost) = (
                        gained + f64::from(wins) * theirs / (own + theirs),
                        lost + f64::from(losses) / (own + theirs),
                    );
                }
                strengths[side] = gained / lost;
            }
            let middle =
                libm::exp(strengths.iter().map(|strength| libm::log(*strength)).sum::<f64>() / order.len() as f64);
            strengths.iter_mut().for_each(|strength| *strength /= middle);
            if strengths
                .iter()
                .zip(before)
                .map(|(now, before)| (now / before - 1.0).abs())
                .fold(0.0, max)
                < 1e-6
            {
                break;
            }
        }
        self.places
            .keys()
            .zip(strengths)
            .map(|(name, strength)| (name.as_str(), 1500.0 + 400.0 * libm::log10(strength)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_to_one_is_400_points_whoever_is_met() {
        // a beats b ten to one and b beats c ten to one; a never meets c.
        let mut duels = Duels::default();
        for (strong, weak) in [("b", "c"), ("a", "b")] {
            (0..11_000).for_each(|game| duels.add([(strong, i64::from(game % 11 > 0) * 2), (weak, 1)].into_iter()));
        }
        let ratings = duels.ratings();
        for (name, expected) in [("a", 1900.0), ("b", 1500.0), ("c", 1100.0)] {
            assert!((ratings[name] - expected).abs() < 1.0, "{ratings:?}");
        }
    }
}
