//! This module divides a rectangle into cells.

use std::ops::Range;

use super::bounds::SLACK;
use crate::math::{Vec2, max, min};

/// A grid leaves out at most this many points on each side, so that a few strays don't stretch it.
const STRAYS: usize = 32;

/// An interval is the stretch of one coordinate that a grid covers.
#[derive(Clone, Copy)]
struct Interval {
    start: f64,
    length: f64,
}

impl Interval {
    const UNIT: Interval = Interval {
        start: 0.0,
        length: 1.0,
    };

    /// Returns an interval that holds all but the outermost of some coordinates, with a margin.
    fn around(coordinates: impl Iterator<Item = f64>, margin: f64) -> Interval {
        let mut coordinates = Vec::from_iter(coordinates);
        let strays = (coordinates.len() / 64).min(STRAYS);
        let last = coordinates.len() - 1;
        let (_, &mut low, _) = coordinates.select_nth_unstable_by(strays, f64::total_cmp);
        let (_, &mut high, _) = coordinates.select_nth_unstable_by(last - strays, f64::total_cmp);
        let margin = margin + SLACK * (low.abs() + high.abs());
        Interval {
            start: low - margin,
            length: high - low + 2.0 * margin,
        }
    }
}

/// An axis is one direction of a [`Grid`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    /// This is the coordinate of the middle of cell 0.
    first_middle: f64,
    cell_size: f64,
    cells_per_length: f64,
    last_cell: f64,
    pub cells: usize,
}

impl Axis {
    fn new(interval: Interval, cells: usize) -> Axis {
        let count = cells as f64;
        Axis {
            first_middle: interval.start + interval.length / count / 2.0,
            cell_size: interval.length / count,
            cells_per_length: count / interval.length,
            last_cell: count - 1.0,
            cells,
        }
    }

    /// Returns the cell of a coordinate. The first and the last cell reach to infinity.
    #[inline(always)]
    pub fn cell(&self, coordinate: f64) -> usize {
        let unbounded = (coordinate - self.first_middle) * self.cells_per_length;
        let cell = min(max(unbounded, 0.0), self.last_cell);
        // Adding 2^52 leaves the nearest whole number in the low bits, in fewer instructions than a cast takes.
        (cell + (1u64 << 52) as f64).to_bits() as u32 as usize
    }

    /// Returns the cells that the coordinates from `low` to `high` are in.
    #[inline(always)]
    pub fn cells_between(&self, low: f64, high: f64) -> Range<usize> {
        self.cell(low)..self.cell(high) + 1
    }

    /// Returns the coordinate at which a cell begins.
    #[inline(always)]
    pub fn edge(&self, cell: usize) -> f64 {
        self.first_middle + (f64::from(cell as i32) - 0.5) * self.cell_size
    }
}

/// A grid has roughly square cells, which are numbered row by row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub x: Axis,
    pub y: Axis,
    /// This is more than rounding can move a cell's edge, or a disc there.
    pub slack: f64,
}

impl Grid {
    /// Returns a grid over the region where some points are. That need not be the arena, because shots fly on for ever
    /// where there is no wall. There must be at least one point, and `margin` must be above 0.
    pub fn over(points: impl Iterator<Item = Vec2> + Clone, margin: f64, cells: usize) -> Grid {
        let x = Interval::around(points.clone().map(|point| point.x), margin);
        let y = Interval::around(points.map(|point| point.y), margin);
        let columns = ((cells as f64 * x.length / y.length).sqrt() as usize).clamp(1, cells);
        Grid {
            x: Axis::new(x, columns),
            y: Axis::new(y, cells / columns),
            slack: SLACK * (x.start.abs() + x.length + y.start.abs() + y.length),
        }
    }

    /// Returns a grid of one cell, which holds everything.
    pub fn single() -> Grid {
        Grid {
            x: Axis::new(Interval::UNIT, 1),
            y: Axis::new(Interval::UNIT, 1),
            slack: 0.0,
        }
    }

    pub fn cells(&self) -> usize {
        self.x.cells * self.y.cells
    }

    /// Returns the number of the cell that a point is in.
    #[inline(always)]
    pub fn cell(&self, point: Vec2) -> usize {
        self.y.cell(point.y) * self.x.cells + self.x.cell(point.x)
    }
}
