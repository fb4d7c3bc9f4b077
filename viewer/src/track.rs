//! A number through the frames of a game.

use rebattle_engine::math::rint;
use serde::Serialize;

/// Whole numbers, each stored as the change in its change, which is mostly tiny and compresses well.
#[derive(Clone, Default, Serialize)]
#[serde(transparent)]
pub(super) struct Track {
    bends: Vec<i64>,
    #[serde(skip)]
    last: (i64, i64),
}

impl Track {
    pub fn of(values: impl Iterator<Item = f64>) -> Track {
        let mut track = Track::default();
        values.for_each(|value| track.push(value));
        track
    }

    pub fn len(&self) -> usize {
        self.bends.len()
    }

    /// Adds a value in thousandths. JavaScript's numbers hold sums of these exactly.
    pub fn push(&mut self, value: f64) {
        self.push_whole(rint(value.clamp(-1e11, 1e11) * 1000.0) as i64);
    }

    pub fn push_whole(&mut self, value: i64) {
        self.bends.push(value - self.last.0 - self.last.1);
        self.last = (value, value - self.last.0);
    }
}
