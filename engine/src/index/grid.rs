//! Cells over a rectangle.

use std::ops::Range;

use super::SLACK;
use crate::math::{Vec2, max, min};

/// The most points on each side that a grid leaves out, so that a few strays don't stretch it.
const STRAYS: usize = 32;

/// One direction of a [`Grid`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    first_middle: f64,
    cell_size: f64,
    per_length: f64,
    last: f64,
    pub cells: usize,
}

impl Axis {
    fn new((start, length): (f64, f64), cells: usize) -> Axis {
        let count = cells as f64;
        Axis {
            first_middle: start + length / count / 2.0,
            cell_size: length / count,
            per_length: count / length,
            last: count - 1.0,
            cells,
        }
    }

    /// The start and the length of a stretch that holds all but the outermost of some coordinates, with a margin.
    fn stretch(coordinates: impl Iterator<Item = f64>, margin: f64) -> (f64, f64) {
        let mut coordinates = Vec::from_iter(coordinates);
        let strays = (coordinates.len() / 64).min(STRAYS);
        let [low, high] = [strays, coordinates.len() - 1 - strays]
            .map(|rank| *coordinates.select_nth_unstable_by(rank, f64::total_cmp).1);
        let margin = margin + SLACK * (low.abs() + high.abs());
        (low - margin, high - low + 2.0 * margin)
    }

    /// The cell of a coordinate. The first and the last reach to infinity.
    #[inline(always)]
    pub fn cell(&self, coordinate: f64) -> usize {
        // Adding 2^52 leaves the nearest whole number in the low bits, in fewer instructions than a cast takes.
        let cell = min(max((coordinate - self.first_middle) * self.per_length, 0.0), self.last);
        (cell + (1u64 << 52) as f64).to_bits() as u32 as usize
    }

    /// The coordinate at which a cell begins.
    #[inline(always)]
    pub fn edge(&self, cell: usize) -> f64 {
        self.first_middle + (f64::from(cell as i32) - 0.5) * self.cell_size
    }
}

/// Roughly square cells over a rectangle, numbered row by row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub x: Axis,
    pub y: Axis,
    /// More than rounding can move a cell's edge, or a body there.
    pub slack: f64,
}

impl Grid {
    /// One over the place where some points are. That need not be the arena: shots fly on for ever where there is no
    /// wall. There is at least one point, and `margin` is above 0.
    pub fn over(points: impl Iterator<Item = Vec2> + Clone, margin: f64, cells: usize) -> Grid {
        let x = Axis::stretch(points.clone().map(|point| point.x), margin);
        let y = Axis::stretch(points.map(|point| point.y), margin);
        let columns = ((cells as f64 * x.1 / y.1).sqrt() as usize).clamp(1, cells);
        Grid {
            x: Axis::new(x, columns),
            y: Axis::new(y, cells / columns),
            slack: SLACK * (x.0.abs() + x.1 + y.0.abs() + y.1),
        }
    }

    /// One cell, which holds everything.
    pub fn single() -> Grid {
        Grid {
            x: Axis::new((0.0, 1.0), 1),
            y: Axis::new((0.0, 1.0), 1),
            slack: 0.0,
        }
    }

    pub fn cells(&self) -> usize {
        self.x.cells * self.y.cells
    }

    #[inline(always)]
    pub fn cell(&self, point: Vec2) -> usize {
        self.y.cell(point.y) * self.x.cells + self.x.cell(point.x)
    }

    /// The columns and the rows that a rectangle reaches into.
    #[inline(always)]
    pub fn span(&self, low: Vec2, high: Vec2) -> (Range<usize>, Range<usize>) {
        (
            self.x.cell(low.x)..self.x.cell(high.x) + 1,
            self.y.cell(low.y)..self.y.cell(high.y) + 1,
        )
    }
}
