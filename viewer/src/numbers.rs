//! The compact forms in which a page holds numbers.

use rebattle_engine::math::rint;
use serde::Serialize;

/// A larger value is clamped to this, so that JavaScript's numbers hold sums of its thousandths exactly.
const LARGEST_VALUE: f64 = 1e11;

/// Rounds a number to two decimals, which is all that a page can show of it.
pub fn round_to_hundredths(value: f64) -> f64 {
    rint(value * 100.0) / 100.0
}

/// A delta column holds a sequence of whole numbers, such as a robot's x in every frame. The script calls it a track.
///
/// Each number is stored as the change in its change, which is mostly tiny and compresses well.
#[derive(Clone, Default, Serialize)]
#[serde(transparent)]
pub struct DeltaColumn {
    second_differences: Vec<i64>,
    #[serde(skip)]
    last_value: i64,
    #[serde(skip)]
    last_difference: i64,
}

impl DeltaColumn {
    pub fn len(&self) -> usize {
        self.second_differences.len()
    }

    /// Adds a value as a whole number of thousandths.
    pub fn push_in_thousandths(&mut self, value: f64) {
        self.push(rint(value.clamp(-LARGEST_VALUE, LARGEST_VALUE) * 1000.0) as i64);
    }

    pub fn push(&mut self, value: i64) {
        let difference = value - self.last_value;
        self.second_differences.push(difference - self.last_difference);
        self.last_value = value;
        self.last_difference = difference;
    }
}
