//! An estimate is a mean with a 95% interval that stays within what is possible.

use rebattle_engine::math::{max, min};

/// Each end of a 95% interval may be wrong this often.
const TAIL: f64 = 0.025;

/// The bounds say what a figure can be in one game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bounds {
    /// It lies between the first value and the second.
    Between(f64, f64),
    /// It is an amount from 0 up, with no limit. One game could well add this much.
    Amount(f64),
}

/// This is a mean, and how sure it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// This is the mean over the games.
    pub mean: f64,
    /// One game gives no interval.
    pub interval: Option<Interval>,
}

/// The true value lies in such an interval 95 times in 100.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// This is its lower end.
    pub low: f64,
    /// This is its upper end.
    pub high: f64,
}

impl Estimate {
    /// Takes a mean of some games, and how far Student's interval reaches to each side of it.
    ///
    /// Games that were all alike have no spread, and yet prove little. Their interval allows for unseen games.
    pub fn new(mean: f64, reach: Option<f64>, games: u64, bounds: Bounds) -> Estimate {
        let mut estimate = Estimate {
            mean,
            interval: reach.map(|reach| bounds.cut(mean, reach)),
        };
        if reach == Some(0.0) {
            estimate.allow_for_unseen_games(games, bounds);
        }
        estimate
    }

    /// Widens the interval, if need be, for outcomes that are rare enough to have been missed by so few games.
    pub fn allow_for_unseen_games(&mut self, games: u64, bounds: Bounds) {
        let Some(interval) = &mut self.interval else { return };
        // An outcome of this share is missed by all the games once in 40 times: Clopper and Pearson's bound.
        let unseen_share = 1.0 - libm::pow(TAIL, 1.0 / games as f64);
        let extremes = match bounds {
            Bounds::Between(..) => bounds.cut(self.mean, f64::INFINITY),
            Bounds::Amount(step) => bounds.cut(self.mean, step),
        };
        interval.low = min(interval.low, self.mean - unseen_share * (self.mean - extremes.low));
        interval.high = max(interval.high, self.mean + unseen_share * (extremes.high - self.mean));
    }

    /// Returns how far the interval reaches on its longer side.
    pub fn reach(&self) -> Option<f64> {
        let interval = self.interval?;
        Some(max(self.mean - interval.low, interval.high - self.mean))
    }

    /// Writes it as `2.50 ±0.25` or, if one side of its interval is shorter, as `2.90 (2.40..3.00)`.
    pub fn to_text(&self, decimals: usize) -> String {
        let mean = self.mean;
        let (Some(Interval { low, high }), Some(reach)) = (self.interval, self.reach()) else {
            return format!("{mean:.decimals$}");
        };
        let last_digit = libm::pow(0.1, decimals as f64);
        if ((mean - low) - (high - mean)).abs() > last_digit {
            return format!("{mean:.decimals$} ({low:.decimals$}..{high:.decimals$})");
        }
        // Rounding must not make a narrow interval look like certainty.
        let reach = if reach > 0.0 { max(reach, last_digit) } else { reach };
        format!("{mean:.decimals$} ±{reach:.decimals$}")
    }
}

impl Bounds {
    /// Returns what is possible of the values within some reach of a mean. That always includes the mean.
    fn cut(self, mean: f64, reach: f64) -> Interval {
        let possible = match self {
            Bounds::Between(least, most) => least..=most,
            Bounds::Amount(_) => 0.0..=f64::INFINITY,
        };
        Interval {
            low: max(mean - reach, min(*possible.start(), mean)),
            high: min(mean + reach, max(*possible.end(), mean)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const POSITIONS: Bounds = Bounds::Between(1.0, 8.0);

    #[test]
    fn an_interval_that_fits_is_students() {
        assert_eq!(Estimate::new(4.5, Some(0.25), 100, POSITIONS).to_text(2), "4.50 ±0.25");
    }

    #[test]
    fn an_interval_is_cut_to_what_is_possible() {
        assert_eq!(Estimate::new(4.5, Some(44.47), 2, POSITIONS).to_text(2), "4.50 ±3.50");
        assert_eq!(
            Estimate::new(1.5, Some(1.0), 9, POSITIONS).to_text(2),
            "1.50 (1.00..2.50)"
        );
    }

    #[test]
    fn games_that_were_all_won_have_the_binomial_interval() {
        // The cube root of 0.025 is 0.2924.
        let estimate = Estimate::new(1.0, Some(0.0), 3, Bounds::Between(0.0, 1.0));
        assert_eq!(estimate.to_text(4), "1.0000 (0.2924..1.0000)");
    }

    #[test]
    fn a_narrow_interval_is_not_rounded_away() {
        assert_eq!(
            Estimate::new(2.0, Some(0.001), 9999, POSITIONS).to_text(2),
            "2.00 ±0.01"
        );
    }
}
