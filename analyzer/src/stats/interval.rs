//! Means, and Student's 95% intervals round them.

use rebattle_engine::math::max;
use rebattle_log::Thousandths;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// Values in thousandths. What it gives back is in ordinary units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    count: u64,
    sum: i128,
    squares: u128,
}

/// How many standard errors a 95% interval reaches to each side.
fn reach(freedom: f64) -> f64 {
    // Past this the factor no longer changes in the digits shown, and finding it gets slow.
    StudentsT::new(0.0, 1.0, freedom.clamp(1.0, 1e4)).map_or(f64::NAN, |student| student.inverse_cdf(0.975))
}

impl Sample {
    /// Adds a value.
    pub fn add(&mut self, value: Thousandths) {
        let Thousandths(thousandths) = value;
        self.count += 1;
        self.sum += i128::from(thousandths);
        self.squares = self.squares.saturating_add(i128::from(thousandths).pow(2) as u128);
    }

    /// How many values there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Their sum.
    pub fn total(&self) -> f64 {
        self.sum as f64 / 1000.0
    }

    /// Their mean.
    pub fn mean(&self) -> f64 {
        self.total() / self.count.max(1) as f64
    }

    /// Their variance. One value has none.
    pub fn variance(&self) -> Option<f64> {
        let count = self.count as f64;
        (self.count > 1)
            .then(|| max(self.squares as f64 - self.sum as f64 * (self.sum as f64 / count), 0.0) / (count - 1.0) / 1e6)
    }

    /// How far the mean's 95% interval reaches to each side.
    pub fn interval(&self) -> Option<f64> {
        let error = (self.variance()? / self.count as f64).sqrt();
        Some(if error == 0.0 {
            0.0
        } else {
            error * reach(self.count as f64 - 1.0)
        })
    }

    /// The same for the difference between this mean and that of an independent sample, by Welch's method.
    pub fn interval_against(&self, other: &Sample) -> Option<f64> {
        let (a, b) = (
            self.variance()? / self.count as f64,
            other.variance()? / other.count as f64,
        );
        let freedom = (a + b) * (a + b) / (a * a / (self.count - 1) as f64 + b * b / (other.count - 1) as f64);
        Some(if a + b == 0.0 {
            0.0
        } else {
            (a + b).sqrt() * reach(freedom)
        })
    }
}

#[cfg(test)]
mod tests {
    use rebattle_engine::random::{Purpose, Stream};

    use super::*;

    fn sample(values: impl IntoIterator<Item = i64>) -> Sample {
        let mut sample = Sample::default();
        values
            .into_iter()
            .for_each(|value| sample.add(Thousandths(1000 * value)));
        sample
    }

    #[test]
    fn a_textbook_interval() {
        // Mean 3, variance 2.5, and t = 2.776 for four degrees of freedom.
        let five = sample(1..=5);
        assert_eq!((five.mean(), five.variance()), (3.0, Some(2.5)));
        assert!((five.interval().unwrap() - 2.776_445 * 0.5_f64.sqrt()).abs() < 1e-4);
        assert_eq!(sample([7]).interval(), None);
    }

    #[test]
    fn intervals_cover_the_truth_95_times_in_100() {
        let mut random = Stream::new(1, Purpose::Search);
        for games in [10, 30, 200] {
            let (mut alone, mut against) = (0, 0);
            for _ in 0..2000 {
                let mut points = |games| sample((0..games).map(|_| 1 + random.below(4) as i64));
                let (a, b) = (points(games), points(2 * games));
                alone += i32::from((a.mean() - 2.5).abs() <= a.interval().unwrap());
                against += i32::from((a.mean() - b.mean()).abs() <= a.interval_against(&b).unwrap());
            }
            assert!(
                (1860..=1935).contains(&alone) && (1860..=1935).contains(&against),
                "{games}: {alone}, {against}"
            );
        }
    }
}
