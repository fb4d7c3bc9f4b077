//! Series of points that stay small without losing their peaks.

/// A curve is thinned when it grows past this many points.
const MOST_POINTS: usize = 16_384;
/// It is then thinned to this many columns. With four points kept of each, that is still more than a chart is wide.
const COLUMNS: usize = 1024;

/// This is a curve's value at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CurvePoint {
    /// The time is in any unit that the curve's owner chooses, such as seconds or games.
    pub time: f64,
    /// The curve has this value then.
    pub value: f64,
}

/// A curve is a value over time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    points: Vec<CurvePoint>,
}

impl Curve {
    /// Makes a curve of one point.
    pub fn starting_at(time: f64, value: f64) -> Curve {
        Curve {
            points: vec![CurvePoint { time, value }],
        }
    }

    /// Adds a point, which must be no earlier than the last.
    pub fn push(&mut self, time: f64, value: f64) {
        self.points.push(CurvePoint { time, value });
        if self.points.len() > MOST_POINTS {
            self.points = self.thinned(COLUMNS);
        }
    }

    /// Holds the last value until `time`, and then jumps to a new one.
    pub fn step(&mut self, time: f64, value: f64) {
        if self.points.last().is_none_or(|last| last.value != value) {
            self.hold_until(time);
            self.push(time, value);
        }
    }

    /// Holds the last value until `time`.
    pub fn hold_until(&mut self, time: f64) {
        if let Some(last) = self.points.last() {
            self.push(time, last.value);
        }
    }

    /// Returns the time of the last point, or 0 if there is none.
    pub fn last_time(&self) -> f64 {
        self.points.last().map_or(0.0, |last| last.time)
    }

    /// Returns the value of the last point, or 0 if there is none.
    pub fn last_value(&self) -> f64 {
        self.points.last().map_or(0.0, |last| last.value)
    }

    /// Divides the curve's time into equal columns, and returns the first, lowest, highest and last point of each.
    pub fn thinned(&self, columns: usize) -> Vec<CurvePoint> {
        let Some(first) = self.points.first() else {
            return Vec::new();
        };
        let duration = self.last_time() - first.time;
        let column_of = |point: &CurvePoint| ((point.time - first.time) / duration * columns as f64) as usize;
        let mut kept = Vec::new();
        for column in self.points.chunk_by(|left, right| column_of(left) == column_of(right)) {
            kept.extend(extremes(column));
        }
        kept.dedup();
        kept
    }
}

/// Returns the first, lowest, highest and last point of a column that isn't empty, in the order of time.
fn extremes(column: &[CurvePoint]) -> [CurvePoint; 4] {
    let by_value = |left: &usize, right: &usize| column[*left].value.total_cmp(&column[*right].value);
    let lowest = (0..column.len()).min_by(by_value).unwrap_or(0);
    let highest = (0..column.len()).max_by(by_value).unwrap_or(0);
    let mut indices = [0, lowest, highest, column.len() - 1];
    indices.sort_unstable();
    indices.map(|index| column[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    const PEAK: CurvePoint = CurvePoint {
        time: 777.0,
        value: 50.0,
    };
    const TROUGH: CurvePoint = CurvePoint {
        time: 123_456.0,
        value: -9.0,
    };

    /// Makes a ripple of 200,000 points, with one peak and one trough.
    fn long_curve() -> Curve {
        let mut curve = Curve::default();
        for step in 0..200_000 {
            let time = f64::from(step);
            if time == PEAK.time {
                curve.push(time, PEAK.value);
            } else if time == TROUGH.time {
                curve.push(time, TROUGH.value);
            } else {
                curve.push(time, f64::from(step % 7));
            }
        }
        curve
    }

    #[test]
    fn thinning_keeps_peaks_and_troughs() {
        let points = long_curve().thinned(100);
        assert!(points.contains(&PEAK));
        assert!(points.contains(&TROUGH));
    }

    #[test]
    fn thinning_keeps_at_most_four_points_a_column() {
        // The very last point falls in a column of its own.
        assert!(long_curve().thinned(100).len() <= 4 * 101);
    }

    #[test]
    fn thinning_keeps_the_order_of_time() {
        assert!(long_curve().thinned(100).is_sorted_by_key(|point| point.time));
    }
}
