//! Series of points that stay small without losing their peaks.

/// More than a chart is wide, even with four points kept of each column.
const MOST_POINTS: usize = 16_384;
const COLUMNS: usize = 1024;

/// A value over time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    points: Vec<(f64, f64)>,
}

impl Curve {
    /// Adds a point, no earlier than the last.
    pub fn push(&mut self, time: f64, value: f64) {
        self.points.push((time, value));
        if self.points.len() > MOST_POINTS {
            self.points = self.thinned(COLUMNS);
        }
    }

    /// Holds the last value until `time`, and then jumps.
    pub fn step(&mut self, time: f64, value: f64) {
        if self.last().is_none_or(|(_, last)| last != value) {
            self.hold_until(time);
            self.push(time, value);
        }
    }

    /// Holds the last value until `time`.
    pub fn hold_until(&mut self, time: f64) {
        self.last().into_iter().for_each(|(_, last)| self.push(time, last));
    }

    /// The last point.
    pub fn last(&self) -> Option<(f64, f64)> {
        self.points.last().copied()
    }

    /// Of each of so many columns of time: its first point, its lowest, its highest and its last.
    pub fn thinned(&self, columns: usize) -> Vec<(f64, f64)> {
        let (Some((start, _)), Some((end, _))) = (self.points.first(), self.points.last()) else {
            return Vec::new();
        };
        let column = |time: f64| ((time - start) / (end - start) * columns as f64) as usize;
        let mut kept = Vec::new();
        for points in self.points.chunk_by(|a, b| column(a.0) == column(b.0)) {
            let by_value = |a: &usize, b: &usize| points[*a].1.total_cmp(&points[*b].1);
            let (lowest, highest) = ((0..points.len()).min_by(by_value), (0..points.len()).max_by(by_value));
            let mut places = [0, lowest.unwrap_or(0), highest.unwrap_or(0), points.len() - 1];
            places.sort_unstable();
            kept.extend(places.map(|place| points[place]));
        }
        kept.dedup();
        kept
    }
}

impl FromIterator<(f64, f64)> for Curve {
    fn from_iter<Points: IntoIterator<Item = (f64, f64)>>(points: Points) -> Curve {
        Curve {
            points: points.into_iter().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_series_keeps_its_peaks() {
        let mut curve = Curve::default();
        for step in 0..200_000 {
            let spike = [(777, 50.0), (123_456, -9.0)].into_iter().find(|(at, _)| *at == step);
            curve.push(f64::from(step), spike.map_or(f64::from(step % 7), |(_, value)| value));
        }
        let points = curve.thinned(100);
        assert!(points.len() <= 404 && points.is_sorted_by(|a, b| a.0 <= b.0));
        assert!(points.contains(&(777.0, 50.0)) && points.contains(&(123_456.0, -9.0)));
    }
}
