//! The index of walls, built once for an arena: a grid for short moves, and capsules, tested many at a time, for
//! rays and long moves.

use std::f64::consts::PI;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::{Grid, SLACK, bits, taxicab};
use crate::arena::{Arena, Boundary, Shape, Wall};
use crate::math::{Vec2, dir, max, min, vec2};

const LANES: usize = 16;
/// The grid has this many cells, or fewer if so many walls would take too long to enter in them.
const CELLS: usize = 4096;
const WALLS_TIMES_CELLS: usize = 4 << 20;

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

/// Sixteen capsules. An unused lane is NaN, which fails every comparison.
#[derive(Debug)]
#[repr(align(64))]
struct Block {
    x: [f32; LANES],
    y: [f32; LANES],
    half_x: [f32; LANES],
    half_y: [f32; LANES],
    half_length: [f32; LANES],
    radius: [f32; LANES],
}

impl Block {
    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S) -> [f32x16<S>; 6] {
        let load = |row| f32x16::load_array(simd, row);
        [load(self.x), load(self.y), load(self.half_x), load(self.half_y), load(self.half_length), load(self.radius)]
    }
}

#[derive(Debug)]
pub(crate) struct WallIndex {
    /// If there are so few walls that trying all beats the grid: the only inner circle, or else one round the arena.
    pen: Option<(Vec2, f64)>,
    /// The centres and radii of the inner circles, which come first and have no capsule.
    inner_circles: Vec<(Vec2, f64)>,
    blocks: Vec<Block>,
    /// How far the walls stretch from the origin.
    extent: f64,
    grid: Grid,
    /// For each cell, where the walls within `reach` of it start and end in `nearby`. The outermost cells reach to
    /// infinity, and have a range that is past its end.
    cells: Vec<[u32; 2]>,
    nearby: Vec<u16>,
    reach: f64,
}

impl WallIndex {
    /// `reach` is half the side of a square that holds a disc throughout a usual move.
    pub fn new(arena: &Arena, reach: f64) -> WallIndex {
        let capsules: Vec<Capsule> = arena.walls.iter().filter_map(|wall| Capsule::around(&wall.shape)).collect();
        let blocks = capsules.chunks(LANES).map(|some| {
            let lanes = |part: fn(&Capsule) -> f64| {
                std::array::from_fn(|lane| some.get(lane).map_or(f32::NAN, |it| part(it) as f32))
            };
            let (x, y, radius) = (lanes(|c| c.middle.x), lanes(|c| c.middle.y), lanes(|c| c.radius));
            Block {
                x,
                y,
                half_x: lanes(|c| c.half.x),
                half_y: lanes(|c| c.half.y),
                half_length: lanes(|c| c.half.length()),
                radius,
            }
        });
        let margin = arena.boundary.size() * 0.02;
        let area = Boundary { low: arena.boundary.low - margin, high: arena.boundary.high + margin };
        let inner_circle = |wall: &Wall| {
            if let Shape::InnerCircle { centre, radius } = wall.shape { Some((centre, radius)) } else { None }
        };
        let sizes = capsules.iter().map(|c| taxicab(c.middle) + taxicab(c.half) + c.radius);
        let inner_circles: Vec<_> = arena.walls.iter().map_while(inner_circle).collect();
        let circle_sizes = inner_circles.iter().map(|&(centre, radius)| taxicab(centre) + radius);
        let extent = sizes.chain(circle_sizes).fold(taxicab(area.low) + taxicab(area.high), max);
        let are_few = inner_circles.len() <= 1 && capsules.len() <= LANES;
        let mut index = WallIndex {
            pen: are_few.then(|| inner_circles.first().copied().unwrap_or((Vec2::default(), extent))),
            inner_circles,
            blocks: blocks.collect(),
            extent,
            grid: Grid::new(area, CELLS.min(WALLS_TIMES_CELLS / arena.walls.len().max(1))),
            cells: Vec::new(),
            nearby: Vec::new(),
            reach,
        };
        index.fill_grid(arena, &capsules);
        index
    }

    fn fill_grid(&mut self, arena: &Arena, capsules: &[Capsule]) {
        let grid = self.grid;
        let half_cell = vec2(grid.x.cell_size, grid.y.cell_size) * 0.5;
        let distance = (half_cell + vec2(self.reach, self.reach)).length() + SLACK * (self.extent + self.reach);
        let middle = |column, row| vec2(grid.x.edge(column), grid.y.edge(row)) + half_cell;
        let mut pairs: Vec<(usize, u16)> = Vec::new();
        for (number, wall) in arena.walls.iter().enumerate() {
            let capsule = number.checked_sub(self.inner_circles.len()).map(|place| capsules[place]);
            let (columns, rows) =
                capsule.map_or((0..grid.x.cells, 0..grid.y.cells), |Capsule { middle, half, radius }| {
                    let half = vec2(half.x.abs() + radius + distance, half.y.abs() + radius + distance);
                    grid.span(middle - half, middle + half)
                });
            let is_near = |point: Vec2| match (capsule, &wall.shape) {
                (None, Shape::InnerCircle { centre, radius }) => {
                    (point - *centre).length() > radius * (1.0 - SLACK) - distance
                }
                (capsule, _) => capsule.is_some_and(|capsule| capsule.is_within(distance, point)),
            };
            for row in rows {
                let near = columns.clone().filter(|&column| is_near(middle(column, row)));
                pairs.extend(near.map(|column| (row * grid.x.cells + column, number as u16)));
            }
        }
        pairs.sort_unstable();
        (self.cells, self.nearby) = (vec![[0, 0]; grid.cells()], pairs.iter().map(|(_, wall)| *wall).collect());
        let mut start = 0;
        for walls in pairs.chunk_by(|a, b| a.0 == b.0) {
            self.cells[walls[0].0] = [start, start + walls.len() as u32];
            start += walls.len() as u32;
        }
        for (row, cells) in self.cells.chunks_mut(grid.x.cells).enumerate() {
            let step = if row == 0 || row == grid.y.cells - 1 { 1 } else { (cells.len() - 1).max(1) };
            cells.iter_mut().step_by(step).for_each(|cell| *cell = [u32::MAX; 2]);
        }
    }

    /// More than rounding can move anything that the grid knows of.
    pub fn slack(&self) -> f64 {
        SLACK * (self.extent + 2.0 * self.reach + 1.0)
    }

    /// The walls that may reach into the rectangle `middle ± half`, if the grid knows.
    #[inline(always)]
    pub fn near(&self, middle: Vec2, half: Vec2) -> Option<&[u16]> {
        // A round arena's lone wall is not worth a look in the grid.
        if self.blocks.is_empty() && self.inner_circles.len() == 1 {
            return Some(&[0]);
        }
        match self.cells[self.grid.cell(middle)] {
            _ if max(half.x, half.y) > self.reach => None,
            [_, 0] => Some(&[]),
            [start, end] => self.nearby.get(start as usize..end as usize),
        }
    }

    /// Whether a disc is surely clear of the walls, if they are few and it is within their extent.
    #[inline(always)]
    pub fn is_clear_of_few<S: Simd>(&self, simd: S, point: Vec2, size: f64) -> Option<bool> {
        let (centre, radius) = self.pen?;
        if (point - centre).dot(point - centre) >= (radius - size) * (radius - size).abs() {
            return (taxicab(point) + size <= self.extent).then_some(false);
        }
        let Some(block) = self.blocks.first() else { return Some(true) };
        let [x, y, half_x, half_y, half_length, radius] = block.rows(simd);
        let (x, y, radius) = (x - point.x as f32, y - point.y as f32, radius + size as f32);
        let is_about = (x * x + y * y).simd_le((radius + half_length) * (radius + half_length));
        Some(!(is_about & (x * half_y - y * half_x).abs().simd_le(radius * half_length)).any_true())
    }

    /// Visits every wall but `except` that a disc of radius `size` may touch within `range` along the unit `direction`.
    #[inline(always)]
    pub fn along<S: Simd>(
        &self,
        simd: S,
        (from, direction, range): (Vec2, Vec2, f64),
        size: f64,
        except: usize,
        mut visit: impl FnMut(usize),
    ) {
        let far = self.extent + taxicab(from) + size;
        let (size, range) = (size + SLACK * far, min(range, 2.0 * far));
        let end = from + direction * range;
        for (wall, &(centre, radius)) in self.inner_circles.iter().enumerate() {
            // A way that starts and ends inside a circle stays inside it.
            let room = max(radius * (1.0 - SLACK) - size, 0.0);
            if wall != except
                && max((from - centre).dot(from - centre), (end - centre).dot(end - centre)) >= room * room
            {
                visit(wall);
            }
        }
        let [from_x, from_y, dx, dy] = [from.x as f32, from.y as f32, direction.x as f32, direction.y as f32];
        let (size, half_way) = (size as f32, range as f32 / 2.0);
        for (number, block) in self.blocks.iter().enumerate() {
            let [x, y, half_x, half_y, half_length, radius] = block.rows(simd);
            let (x, y) = (x - (from_x + dx * half_way), y - (from_y + dy * half_way));
            let (radius, slant) = (radius + size, (half_x * dy - half_y * dx).abs());
            // The way and the capsule are apart if they are so across the way, along it, or across the capsule.
            let across = (x * dy - y * dx).abs().simd_le(radius + slant);
            let along = (x * dx + y * dy).abs().simd_le(radius + half_way + (half_x * dx + half_y * dy).abs());
            let reaches = (x * half_y - y * half_x).abs().simd_le(radius * half_length + slant * half_way);
            let first = self.inner_circles.len() + number * LANES;
            let known = 1 << except.wrapping_sub(first).min(LANES);
            for lane in bits((across & along & reaches).to_bitmask() & !known) {
                visit(first + lane);
            }
        }
    }
}
