//! Indexes that say which things a disc *might* touch. They only ever leave out what the exact test would miss, so
//! they change no result; in this crate's tests every answer is held against a plain loop over all things.

mod bodies;
mod walls;

pub(crate) use bodies::{Bodies, Body};
pub(crate) use walls::WallIndex;

use std::ops::Range;

use crate::arena::Boundary;
use crate::math::{Vec2, max, min, vec2};

/// The filters work in `f32`, whose steps are 1.2e-7 of a value. They allow this share of every size involved.
const SLACK: f64 = 4e-6;

/// Where a moving disc may be: within the rectangle `middle ± half`, and within `reach` of its middle.
#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub middle: Vec2,
    pub half: Vec2,
    pub reach: f64,
}

impl Area {
    #[inline(always)]
    pub fn swept(from: Vec2, velocity: Vec2, size: f64, time: f64) -> Area {
        let half_way = velocity * (time / 2.0);
        let (x, y) = (half_way.x.abs(), half_way.y.abs());
        // At least its length, and at most 9% more, with no square root.
        let length = max(x, y) + 0.415 * min(x, y);
        Area { middle: from + half_way, half: vec2(x + size, y + size), reach: length + size }
    }
}

#[inline(always)]
fn taxicab(vector: Vec2) -> f64 {
    vector.x.abs() + vector.y.abs()
}

/// The places of the bits that are set.
#[inline(always)]
fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZero::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(lowest as usize)
    })
}

/// One direction of a [`Grid`].
#[derive(Clone, Copy, Debug)]
struct Axis {
    first_middle: f64,
    cell_size: f64,
    per_length: f64,
    last: f64,
    cells: usize,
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
    fn cell(&self, coordinate: f64) -> usize {
        // Adding 2^52 leaves the nearest whole number in the low bits, in fewer instructions than a cast takes.
        let cell = min(max((coordinate - self.first_middle) * self.per_length, 0.0), self.last);
        (cell + (1u64 << 52) as f64).to_bits() as u32 as usize
    }

    /// The coordinate at which a cell begins.
    #[inline(always)]
    fn edge(&self, cell: usize) -> f64 {
        self.first_middle + (f64::from(cell as i32) - 0.5) * self.cell_size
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

    /// The columns and the rows that a rectangle reaches into.
    #[inline(always)]
    fn span(&self, low: Vec2, high: Vec2) -> (Range<usize>, Range<usize>) {
        (self.x.cell(low.x)..self.x.cell(high.x) + 1, self.y.cell(low.y)..self.y.cell(high.y) + 1)
    }
}
