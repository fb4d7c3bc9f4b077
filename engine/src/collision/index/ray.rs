//! This module follows a ray through the cells of a grid.

use super::bounds::SLACK;
use super::grid::{Axis, Grid};
use crate::math::{Vec2, max, min};

/// This is a ray as the index of discs sees it.
pub(super) struct Ray {
    pub from: Vec2,
    /// This is a unit vector.
    pub direction: Vec2,
    /// Nothing beyond this distance is of interest. It shrinks as discs are met.
    pub range: f32,
    /// This is more than rounding can move the ray's start, or a disc there.
    pub slack: f64,
}

/// This is a ray's motion along one axis of a grid.
#[derive(Clone, Copy)]
struct Component<'a> {
    axis: &'a Axis,
    start: f64,
    /// The coordinate changes this much for each unit of distance along the ray.
    rate: f64,
    /// The numbers of neighbouring cells on this axis are this far apart.
    stride: usize,
}

impl Ray {
    /// Visits each cell that may hold a disc which the ray meets, roughly from near to far. `visit` may shorten the
    /// ray's range.
    ///
    /// The grid is cut into strips across the major axis, which is the one on which the ray moves most. In each strip,
    /// the ray passes a run of cells on the minor axis.
    #[inline(always)]
    pub fn walk(&mut self, grid: &Grid, largest_radius: f64, mut visit: impl FnMut(usize, &mut Ray)) {
        let [major, minor] = self.major_and_minor(grid);
        let margin = largest_radius + self.slack + grid.slack;
        let is_rising = major.rate > 0.0;
        let distance_per_unit = 1.0 / major.rate.abs();
        let last_strip = if is_rising { major.axis.cells - 1 } else { 0 };
        let behind_start = if is_rising {
            major.start - margin
        } else {
            major.start + margin
        };
        let mut strip = major.axis.cell(behind_start);
        // The ray is within the margin of the strip from the distance `entry` to the distance `exit`.
        let mut entry = 0.0;
        loop {
            let to_far_edge = if is_rising {
                major.axis.edge(strip + 1) - major.start
            } else {
                major.start - major.axis.edge(strip)
            };
            let mut exit = f64::from(self.range);
            if strip != last_strip {
                exit = min((to_far_edge + margin) * distance_per_unit, exit);
            }
            let at_entry = minor.start + minor.rate * entry;
            let at_exit = minor.start + minor.rate * exit;
            let spread = margin + SLACK * exit;
            let low = min(at_entry, at_exit) - spread;
            let high = max(at_entry, at_exit) + spread;
            for cell in minor.axis.cells_between(low, high) {
                visit(strip * major.stride + cell * minor.stride, self);
            }
            entry = max((to_far_edge - margin) * distance_per_unit, 0.0);
            if strip == last_strip || entry > self.range.into() {
                return;
            }
            strip = if is_rising { strip + 1 } else { strip - 1 };
        }
    }

    #[inline(always)]
    fn major_and_minor<'a>(&self, grid: &'a Grid) -> [Component<'a>; 2] {
        let x = Component {
            axis: &grid.x,
            start: self.from.x,
            rate: self.direction.x,
            stride: 1,
        };
        let y = Component {
            axis: &grid.y,
            start: self.from.y,
            rate: self.direction.y,
            stride: grid.x.cells,
        };
        if x.rate.abs() >= y.rate.abs() { [x, y] } else { [y, x] }
    }
}
