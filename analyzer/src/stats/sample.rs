//! A sample gives a mean, and Student's 95% interval round it.

use std::cell::Cell;

use rebattle_engine::math::max;
use rebattle_log::Thousandths;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::estimate::{Bounds, Estimate};

/// Past this many degrees of freedom the critical value no longer changes in the digits shown, and is slow to find.
const MOST_FREEDOM: f64 = 1e4;

/// A sample takes values in thousandths and keeps only their exact sums. What it gives back is in ordinary units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    count: u64,
    sum: i128,
    sum_of_squares: u128,
}

impl Sample {
    /// Adds a value.
    pub fn add(&mut self, value: Thousandths) {
        let thousandths = i128::from(value.0);
        self.count += 1;
        self.sum += thousandths;
        self.sum_of_squares = self.sum_of_squares.saturating_add(thousandths.pow(2) as u128);
    }

    /// Returns how many values there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Returns their sum.
    pub fn total(&self) -> f64 {
        self.sum as f64 / 1000.0
    }

    /// Returns their mean, or 0 if there are none.
    pub fn mean(&self) -> f64 {
        self.total() / self.count.max(1) as f64
    }

    /// Returns their variance, which takes at least two values.
    pub fn variance(&self) -> Option<f64> {
        if self.count < 2 {
            return None;
        }
        let count = self.count as f64;
        let sum = self.sum as f64;
        // Values that are all alike must give exactly 0, which rounding might not.
        let mean = self.sum / i128::from(self.count);
        if self.sum % i128::from(self.count) == 0 && mean.checked_mul(self.sum) == Some(self.sum_of_squares as i128) {
            return Some(0.0);
        }
        let squared_deviations = max(self.sum_of_squares as f64 - sum * (sum / count), 0.0);
        Some(squared_deviations / (count - 1.0) / 1e6)
    }

    /// Returns their mean, with an interval that stays within the bounds of a value.
    pub fn estimate(&self, bounds: Bounds) -> Estimate {
        Estimate::new(self.mean(), self.interval(), self.count, bounds)
    }

    /// Returns how far Student's 95% interval of the mean reaches to each side.
    pub fn interval(&self) -> Option<f64> {
        let standard_error = self.variance_of_mean()?.sqrt();
        if standard_error == 0.0 {
            return Some(0.0);
        }
        Some(standard_error * critical_value(self.degrees_of_freedom()))
    }

    /// Returns the same for the difference between a mean of such values and one of an independent sample's, by Welch's
    /// method. Each mean is as sure as that of so many games.
    pub(super) fn interval_against(&self, games: f64, other: &Sample, other_games: f64) -> Option<f64> {
        let ours = self.variance()? / games;
        let theirs = other.variance()? / other_games;
        let both = ours + theirs;
        if both == 0.0 {
            return Some(0.0);
        }
        let freedom =
            both * both / (ours * ours / self.degrees_of_freedom() + theirs * theirs / other.degrees_of_freedom());
        Some(both.sqrt() * critical_value(freedom))
    }

    fn variance_of_mean(&self) -> Option<f64> {
        Some(self.variance()? / self.count as f64)
    }

    fn degrees_of_freedom(&self) -> f64 {
        self.count as f64 - 1.0
    }
}

/// Returns how many standard errors a 95% interval reaches to each side.
fn critical_value(degrees_of_freedom: f64) -> f64 {
    thread_local! {
        /// A value is slow to find, and a table asks for the same one in row after row.
        static LAST_FOUND: Cell<[f64; 2]> = const { Cell::new([0.0; 2]) };
    }
    let freedom = degrees_of_freedom.clamp(1.0, MOST_FREEDOM);
    let [last_freedom, last_value] = LAST_FOUND.get();
    if freedom == last_freedom {
        return last_value;
    }
    let value = StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |distribution| distribution.inverse_cdf(0.975));
    LAST_FOUND.set([freedom, value]);
    value
}

#[cfg(test)]
mod tests {
    use rebattle_engine::random::{Purpose, Stream};

    use super::*;

    fn sample_of(values: impl IntoIterator<Item = i64>) -> Sample {
        let mut sample = Sample::default();
        for value in values {
            sample.add(Thousandths(1000 * value));
        }
        sample
    }

    /// Draws points from 1 to 4, whose true mean is 2.5.
    fn random_points(random: &mut Stream, games: usize) -> Sample {
        sample_of((0..games).map(|_| 1 + random.below(4) as i64))
    }

    /// Checks that about 95% of many pairs of samples pass a test, for small and large samples.
    #[track_caller]
    fn assert_holds_95_times_in_100(holds: impl Fn(&Sample, &Sample) -> bool) {
        let mut random = Stream::new(1, Purpose::Search);
        for games in [10, 30, 200] {
            let mut passes = 0;
            for _ in 0..2000 {
                let smaller = random_points(&mut random, games);
                let larger = random_points(&mut random, 2 * games);
                if holds(&smaller, &larger) {
                    passes += 1;
                }
            }
            assert!((1860..=1935).contains(&passes), "{games} games: {passes} of 2000");
        }
    }

    #[test]
    fn five_values_have_the_textbook_interval() {
        let sample = sample_of(1..=5);
        assert_eq!(sample.mean(), 3.0);
        assert_eq!(sample.variance(), Some(2.5));
        // Student's t is 2.776 for four degrees of freedom.
        assert!((sample.interval().unwrap() - 2.776_445 * 0.5_f64.sqrt()).abs() < 1e-4);
    }

    #[test]
    fn one_value_has_no_interval() {
        assert_eq!(sample_of([7]).interval(), None);
    }

    #[test]
    fn an_interval_covers_the_true_mean_95_times_in_100() {
        assert_holds_95_times_in_100(|sample, _| (sample.mean() - 2.5).abs() <= sample.interval().unwrap());
    }

    #[test]
    fn welchs_interval_covers_the_true_difference_95_times_in_100() {
        assert_holds_95_times_in_100(|smaller, larger| {
            (smaller.mean() - larger.mean()).abs()
                <= smaller
                    .interval_against(smaller.count() as f64, larger, larger.count() as f64)
                    .unwrap()
        });
    }
}
