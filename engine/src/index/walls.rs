//! The index of walls, built once for an arena: a grid for short moves, and capsules, tested eight at a time, for
//! rays and long moves.

use std::f64::consts::PI;

use wide::f32x8;

use super::{Grid, LANES, SLACK, each_bit, taxicab};
use crate::arena::{Arena, Boundary, Shape};
use crate::math::{Vec2, dir, max, vec2};

const CELLS: usize = 1024;

/// The points within `radius` of the segment `middle ± half`.
#[derive(Clone, Copy)]
struct Capsule {
    middle: Vec2,
    half: Vec2,
    radius: f64,
}

impl Capsule {
    /// One that holds the wall. An inner circle fills the rest of the plane, and has none.
    fn around(shape: &Shape) -> Option<Capsule> {
        let between = |a: Vec2, b: Vec2, radius| Some(Capsule { middle: (a + b) * 0.5, half: (b - a) * 0.5, radius });
        match shape {
            Shape::InnerCircle { .. } => None,
            Shape::Disc { centre, radius } => between(*centre, *centre, *radius),
            Shape::Line(line) => between(line.start, line.end(), line.half_width),
            Shape::Arc(arc) if arc.span > PI => between(arc.centre, arc.centre, arc.outer),
            Shape::Arc(arc) => {
                // The chord is moved out by half the arc's bulge, which halves the radius needed.
                let bulge = arc.middle() * (1.0 - dir(arc.span / 2.0).x) / 2.0;
                let centre = arc.centre + dir(arc.start + arc.span / 2.0) * bulge;
                let end = |angle| centre + dir(angle) * arc.middle();
                between(end(arc.start), end(arc.start + arc.span), arc.outer - arc.middle() + bulge)
            }
        }
    }

    fn is_within(&self, distance: f64, point: Vec2) -> bool {
        let gap = point - self.middle;
        let share = (gap.dot(self.half) / max(self.half.dot(self.half), f64::MIN_POSITIVE)).clamp(-1.0, 1.0);
        let rest = gap - self.half * share;
        rest.dot(rest) <= (distance + self.radius) * (distance + self.radius)
    }
}

/// Eight capsules.
#[derive(Debug)]
struct Block {
    x: f32x8,
    y: f32x8,
    half_x: f32x8,
    half_y: f32x8,
    radius: f32x8,
}

#[derive(Debug)]
pub(crate) struct WallIndex {
    /// The inner circles come first, and have no capsule.
    inner_circles: usize,
    blocks: Vec<Block>,
    /// How far the capsules stretch from the origin, for the rounding allowance.
    extent: f64,
    area: Boundary,
    grid: Grid,
    /// The walls within `reach` of cell `n` are `nearby[starts[n]..starts[n + 1]]`.
    starts: Vec<u32>,
    nearby: Vec<u16>,
    reach: f64,
}

impl WallIndex {
    /// `reach` is how far a usual move takes the edge of a disc from where its centre was.
    pub fn new(arena: &Arena, reach: f64) -> WallIndex {
        let capsules: Vec<Capsule> = arena.walls.iter().filter_map(|wall| Capsule::around(&wall.shape)).collect();
        let blocks = capsules.chunks(LANES).map(|eight| {
            let lanes = |part: fn(&Capsule) -> f64| {
                f32x8::from(std::array::from_fn(|lane| {
                    eight.get(lane).map_or(f32::NAN, |capsule| part(capsule) as f32)
                }))
            };
            let (x, y, radius) = (lanes(|c| c.middle.x), lanes(|c| c.middle.y), lanes(|c| c.radius));
            Block { x, y, half_x: lanes(|c| c.half.x), half_y: lanes(|c| c.half.y), radius }
        });
        let area = arena.boundary;
        let sizes = capsules.iter().map(|c| taxicab(c.middle) + taxicab(c.half) + c.radius);
        let mut index = WallIndex {
            inner_circles: arena.walls.len() - capsules.len(),
            blocks: blocks.collect(),
            extent: sizes.fold(taxicab(area.low) + taxicab(area.high), max),
            area,
            grid: Grid::new(area, CELLS),
            starts: Vec::new(),
            nearby: Vec::new(),
            reach,
        };
        index.fill_grid(arena, &capsules);
        index
    }

    fn fill_grid(&mut self, arena: &Arena, capsules: &[Capsule]) {
        let grid = self.grid;
        let half_cell = vec2(grid.x.cell_size, grid.y.cell_size) * 0.5;
        let distance = self.reach + half_cell.length() + SLACK * (self.extent + self.reach);
        let middle = |column, row| vec2(grid.x.edge(column), grid.y.edge(row)) + half_cell;
        let mut pairs: Vec<(usize, u16)> = Vec::new();
        for (number, wall) in arena.walls.iter().enumerate() {
            let mut add = |column, row| pairs.push((row * grid.x.cells + column, number as u16));
            if let Some(capsule) = number.checked_sub(self.inner_circles).map(|place| capsules[place]) {
                let grown = capsule.radius + distance;
                let half = vec2(capsule.half.x.abs() + grown, capsule.half.y.abs() + grown);
                grid.each_cell(capsule.middle - half, capsule.middle + half, |column, row| {
                    if capsule.is_within(distance, middle(column, row)) {
                        add(column, row);
                    }
                });
            } else if let Shape::InnerCircle { radius, .. } = wall.shape {
                grid.each_cell(self.area.low, self.area.high, |column, row| {
                    if wall.shape.overlaps(middle(column, row), distance + SLACK * radius) {
                        add(column, row);
                    }
                });
            }
        }
        // A counting sort: each cell's count becomes its end, and then, as it is filled backwards, its start.
        self.starts = vec![0; grid.cells() + 1];
        pairs.iter().for_each(|&(cell, _)| self.starts[cell] += 1);
        (1..self.starts.len()).for_each(|cell| self.starts[cell] += self.starts[cell - 1]);
        self.nearby = vec![0; pairs.len()];
        for &(cell, wall) in &pairs {
            self.starts[cell] -= 1;
            self.nearby[self.starts[cell] as usize] = wall;
        }
    }

    /// The walls that a disc of radius `size` may touch on its way from `from` to `from + step`, if the grid knows.
    #[inline(always)]
    pub fn near(&self, from: Vec2, step: Vec2, size: f64) -> Option<&[u16]> {
        let room = self.reach - size;
        if room < 0.0 || step.dot(step) > room * room || !self.area.contains(from) {
            return None;
        }
        let cell = self.grid.cell(from);
        Some(&self.nearby[self.starts[cell] as usize..self.starts[cell + 1] as usize])
    }

    /// Visits every wall that a disc of radius `size` may touch as it goes from `from` along the unit `direction`.
    #[inline(always)]
    pub fn along(&self, from: Vec2, direction: Vec2, size: f64, mut visit: impl FnMut(usize)) {
        (0..self.inner_circles).for_each(&mut visit);
        let splat = |value: f64| f32x8::splat(value as f32);
        let size = splat(size + SLACK * (self.extent + taxicab(from) + size));
        let (x, y, dx, dy) = (splat(from.x), splat(from.y), splat(direction.x), splat(direction.y));
        // One loop over the bits of eight blocks is mispredicted once, where a loop for each would be eight times.
        for (group, blocks) in self.blocks.chunks(64 / LANES).enumerate() {
            let mut mask = 0;
            for (number, block) in blocks.iter().enumerate() {
                let (gap, radius) = ((block.x - x, block.y - y), block.radius + size);
                let aside = (gap.0 * dy - gap.1 * dx).abs() - (block.half_x * dy - block.half_y * dx).abs();
                let ahead = gap.0 * dx + gap.1 * dy + (block.half_x * dx + block.half_y * dy).abs();
                mask |= u64::from((aside.simd_le(radius) & ahead.simd_ge(-radius)).to_bitmask()) << (number * LANES);
            }
            each_bit(mask, |bit| visit(self.inner_circles + group * 64 + bit));
        }
    }
}
