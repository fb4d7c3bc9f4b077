//! Indexes that say which things a disc *might* touch. They only ever leave out what the exact test would miss, so
//! they change no result; in this crate's tests every answer is held against a plain loop over all things.

mod bodies;
mod walls;

pub(crate) use bodies::{Bodies, Body};
pub(crate) use walls::WallIndex;

use crate::arena::Boundary;
use crate::math::{Vec2, max, min};

const LANES: usize = 8;

/// The filters work in `f32`, whose steps are 1.2e-7 of a value. They allow this share of every size involved.
const SLACK: f64 = 4e-6;

fn taxicab(vector: Vec2) -> f64 {
    vector.x.abs() + vector.y.abs()
}

/// Calls `visit` with the place of each bit that is set.
#[inline(always)]
fn each_bit(mut mask: u64, mut visit: impl FnMut(usize)) {
    while mask != 0 {
        visit(mask.trailing_zeros() as usize);
        mask &= mask - 1;
    }
}

/// One direction of a [`Grid`].
#[derive(Clone, Copy, Debug)]
struct Axis {
    start: f64,
    cell_size: f64,
    per_length: f64,
    last: f64,
    cells: usize,
}

impl Axis {
    fn new(start: f64, length: f64, cells: usize) -> Axis {
        let count = cells as f64;
        Axis { start, cell_size: length / count, per_length: count / length, last: count - 1.0, cells }
    }

    /// The cell of a coordinate. The first and the last reach to infinity.
    #[inline(always)]
    fn cell(&self, coordinate: f64) -> usize {
        min(max((coordinate - self.start) * self.per_length, 0.0), self.last) as i32 as usize
    }

    /// The coordinate at which a cell begins.
    fn edge(&self, cell: usize) -> f64 {
        self.start + cell as f64 * self.cell_size
    }
}

/// Roughly square cells over a rectangle, numbered row by row.
#[derive(Clone, Copy, Debug)]
struct Grid {
    x: Axis,
    y: Axis,
}

impl Grid {
    fn new(area: Boundary, cells: usize) -> Grid {
        let size = area.size();
        let columns = ((cells as f64 * size.x / size.y).sqrt() as usize).clamp(1, cells);
        Grid { x: Axis::new(area.low.x, size.x, columns), y: Axis::new(area.low.y, size.y, cells / columns) }
    }

    fn cells(&self) -> usize {
        self.x.cells * self.y.cells
    }

    #[inline(always)]
    fn cell(&self, point: Vec2) -> usize {
        self.y.cell(point.y) * self.x.cells + self.x.cell(point.x)
    }

    /// Calls `visit` with the column and the row of each cell that the rectangle reaches into.
    #[inline(always)]
    fn each_cell(&self, low: Vec2, high: Vec2, mut visit: impl FnMut(usize, usize)) {
        let columns = self.x.cell(low.x)..self.x.cell(high.x) + 1;
        for row in self.y.cell(low.y)..self.y.cell(high.y) + 1 {
            for column in columns.clone() {
                visit(column, row);
            }
        }
    }
}
