//! Cells over a rectangle.

use std::ops::Range;

use crate::arena::Boundary;
use crate::math::{Vec2, max, min};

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
    fn new(start: f64, length: f64, cells: usize) -> Axis {
        let count = cells as f64;
        Axis {
            first_middle: start + length / count / 2.0,
            cell_size: length / count,
            per_length: count / length,
            last: count - 1.0,
            cells,
        }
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
}

impl Grid {
    pub fn new(area: Boundary, cells: usize) -> Grid {
        let size = area.size();
        let columns = ((cells as f64 * size.x / size.y).sqrt() as usize).clamp(1, cells);
        Grid { x: Axis::new(area.low.x, size.x, columns), y: Axis::new(area.low.y, size.y, cells / columns) }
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
        (self.x.cell(low.x)..self.x.cell(high.x) + 1, self.y.cell(low.y)..self.y.cell(high.y) + 1)
    }
}
