//! The index of robots, shots, cookies and mines: a grid whose cells are tested eight bodies at a time.
//! A small game has a single cell.

use wide::{f32x8, i32x8};

use super::{Grid, LANES, SLACK, each_bit, taxicab};
use crate::arena::Boundary;
use crate::math::{Vec2, max, min, vec2};
use crate::message::Object;

/// Up to this many bodies, testing them all is quicker than finding the right cells.
const SINGLE_CELL: usize = 64;
const BODIES_PER_CELL: usize = 4;

/// A thing in the arena: its kind and its place in that kind's list. The order is that in which ties are settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Body(i32);

impl Body {
    pub const NONE: Body = Body(i32::MAX);

    #[inline(always)]
    pub fn new(kind: Object, index: usize) -> Body {
        Body((kind as i32) << 24 | index as i32)
    }

    #[inline(always)]
    pub fn kind(self) -> Object {
        match self.0 >> 24 {
            0 => Object::Robot,
            1 => Object::Shot,
            2 => Object::Wall,
            3 => Object::Cookie,
            _ => Object::Mine,
        }
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 & 0xff_ffff) as usize
    }
}

#[derive(Clone, Debug)]
#[repr(align(32))]
struct Block {
    x: [f32; LANES],
    y: [f32; LANES],
    radius: [f32; LANES],
    body: [i32; LANES],
}

impl Block {
    /// NaN fails every comparison, so that an unused lane is never a candidate.
    const EMPTY: Block = Block { x: [f32::NAN; LANES], y: [0.0; LANES], radius: [0.0; LANES], body: [0; LANES] };
}

#[derive(Clone, Debug, Default)]
struct Cell {
    blocks: Vec<Block>,
    count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Place {
    cell: u32,
    slot: u32,
}

const NOWHERE: Place = Place { cell: u32::MAX, slot: 0 };

#[derive(Clone, Debug)]
pub(crate) struct Bodies {
    area: Boundary,
    grid: Grid,
    cells: Vec<Cell>,
    /// For each kind of object, where each of its list is kept.
    places: [Vec<Place>; 5],
    radii: [f64; 5],
    largest_radius: f64,
    count: usize,
    /// The number of bodies for which the grid was chosen.
    planned: usize,
}

impl Bodies {
    pub fn new(area: Boundary, radii: [f64; 5]) -> Bodies {
        let (grid, cells, largest_radius) =
            (Grid::new(area, 1), vec![Cell::default()], radii.into_iter().fold(0.0, max));
        Bodies { area, grid, cells, places: Default::default(), radii, largest_radius, count: 0, planned: 0 }
    }

    #[inline(always)]
    pub fn radius(&self, kind: Object) -> f64 {
        self.radii[kind as usize]
    }

    /// Empties the index, and chooses a grid for `count` bodies.
    pub fn reset(&mut self, count: usize) {
        self.grid = Grid::new(self.area, if count <= SINGLE_CELL { 1 } else { count / BODIES_PER_CELL });
        self.cells.resize_with(self.grid.cells(), Cell::default);
        for cell in &mut self.cells {
            cell.blocks.clear();
            cell.count = 0;
        }
        self.places.iter_mut().for_each(Vec::clear);
        (self.count, self.planned) = (0, count);
    }

    /// The number of bodies, if it has drifted so far that another grid would do better.
    pub fn outgrown(&self) -> Option<usize> {
        let (fewer, more) = (self.count.min(self.planned), self.count.max(self.planned));
        (more > SINGLE_CELL && 2 * more > 3 * fewer).then_some(self.count)
    }

    /// Adds the next of its kind's list; with no centre, one that has left the arena.
    pub fn push(&mut self, kind: Object, centre: Option<Vec2>) {
        let places = &mut self.places[kind as usize];
        let body = Body::new(kind, places.len());
        places.push(NOWHERE);
        if let Some(centre) = centre {
            self.insert(body, centre);
        }
    }

    #[inline(always)]
    pub fn contains(&self, body: Body) -> bool {
        self.place(body).cell != NOWHERE.cell
    }

    #[inline(always)]
    fn place(&self, body: Body) -> Place {
        self.places[body.kind() as usize][body.index()]
    }

    #[inline(always)]
    fn lane(&mut self, place: Place) -> (&mut Block, usize) {
        (&mut self.cells[place.cell as usize].blocks[place.slot as usize / LANES], place.slot as usize % LANES)
    }

    fn insert(&mut self, body: Body, centre: Vec2) {
        let number = self.grid.cell(centre);
        let cell = &mut self.cells[number];
        if cell.count == cell.blocks.len() * LANES {
            cell.blocks.push(Block::EMPTY);
        }
        let place = Place { cell: number as u32, slot: cell.count as u32 };
        cell.count += 1;
        self.count += 1;
        self.fill(place, body, centre.x as f32, centre.y as f32);
    }

    fn fill(&mut self, place: Place, body: Body, x: f32, y: f32) {
        let radius = self.radius(body.kind()) as f32;
        self.places[body.kind() as usize][body.index()] = place;
        let (block, lane) = self.lane(place);
        (block.x[lane], block.y[lane], block.radius[lane], block.body[lane]) = (x, y, radius, body.0);
    }

    /// Takes a body out. It keeps its place in its list until [`Bodies::close_up`].
    pub fn remove(&mut self, body: Body) {
        let place = self.place(body);
        let last = Place { slot: self.cells[place.cell as usize].count as u32 - 1, ..place };
        let (block, lane) = self.lane(last);
        let (moved, x, y) = (Body(block.body[lane]), block.x[lane], block.y[lane]);
        self.fill(place, moved, x, y);
        self.lane(last).0.x[lane] = f32::NAN;
        self.places[body.kind() as usize][body.index()] = NOWHERE;
        let cell = &mut self.cells[place.cell as usize];
        cell.count -= 1;
        cell.blocks.truncate(cell.count.div_ceil(LANES));
        self.count -= 1;
    }

    #[inline(always)]
    pub fn move_to(&mut self, body: Body, centre: Vec2) {
        let place = self.place(body);
        if self.cells.len() == 1 || self.grid.cell(centre) == place.cell as usize {
            let (block, lane) = self.lane(place);
            (block.x[lane], block.y[lane]) = (centre.x as f32, centre.y as f32);
        } else {
            self.remove(body);
            self.insert(body, centre);
        }
    }

    /// Drops the removed bodies from `list`, and renumbers the others to match.
    pub fn close_up<T: Copy>(&mut self, kind: Object, list: &mut Vec<T>) {
        let mut places = std::mem::take(&mut self.places[kind as usize]);
        let mut kept = places.iter().position(|place| *place == NOWHERE).unwrap_or(list.len());
        for index in kept..list.len() {
            if places[index] != NOWHERE {
                (list[kept], places[kept]) = (list[index], places[index]);
                let (block, lane) = self.lane(places[kept]);
                block.body[lane] = Body::new(kind, kept).0;
                kept += 1;
            }
        }
        list.truncate(kept);
        places.truncate(kept);
        self.places[kind as usize] = places;
    }

    /// Visits every body but `except` that may reach into the rectangle `middle ± half`.
    #[inline(always)]
    pub fn near(&self, middle: Vec2, half: Vec2, except: Body, mut visit: impl FnMut(Body)) {
        let slack = SLACK * (taxicab(middle) + taxicab(half) + self.largest_radius);
        let splat = |value: f64| f32x8::splat(value as f32);
        let (x, y, half_x, half_y) = (splat(middle.x), splat(middle.y), splat(half.x + slack), splat(half.y + slack));
        let reach = vec2(half.x + slack + self.largest_radius, half.y + slack + self.largest_radius);
        let mut scan = |cell: &Cell| {
            for block in &cell.blocks {
                let gap = ((f32x8::from(block.x) - x).abs() - half_x, (f32x8::from(block.y) - y).abs() - half_y);
                let radius = f32x8::from(block.radius);
                block.each(gap.0.simd_le(radius) & gap.1.simd_le(radius), except, &mut visit);
            }
        };
        if let [only] = &self.cells[..] {
            return scan(only);
        }
        self.grid.each_cell(middle - reach, middle + reach, |column, row| {
            scan(&self.cells[row * self.grid.x.cells + column])
        });
    }

    /// Visits every body but `except` that a ray may meet within `range`, roughly from near to far.
    /// `direction` is a unit vector. `visit` returns the range that is still of interest.
    #[inline(always)]
    pub fn along(&self, from: Vec2, direction: Vec2, mut range: f64, except: Body, mut visit: impl FnMut(Body) -> f64) {
        let slack = SLACK * (taxicab(from) + self.largest_radius);
        let splat = |value: f64| f32x8::splat(value as f32);
        let (x, y, dx, dy) = (splat(from.x), splat(from.y), splat(direction.x), splat(direction.y));
        let mut scan = |cell: &Cell, range: &mut f64| {
            for block in &cell.blocks {
                let gap = (f32x8::from(block.x) - x, f32x8::from(block.y) - y);
                let (ahead, aside) = (gap.0 * dx + gap.1 * dy, (gap.0 * dy - gap.1 * dx).abs());
                let radius = f32x8::from(block.radius) + splat(slack) + ahead * splat(SLACK);
                let met =
                    aside.simd_le(radius) & ahead.simd_ge(splat(-slack)) & (ahead - radius).simd_le(splat(*range));
                block.each(met, except, |body| *range = visit(body));
            }
        };
        if let [only] = &self.cells[..] {
            return scan(only, &mut range);
        }

        // Take strips of cells across the axis on which the ray moves most, and in each the cells that it passes.
        let (grid, wide) = (&self.grid, self.grid.x.cells);
        let ((major, start, pace, stride), (minor, side, drift, side_stride)) = {
            let (x, y) = ((&grid.x, from.x, direction.x, 1), (&grid.y, from.y, direction.y, wide));
            if direction.x.abs() >= direction.y.abs() { (x, y) } else { (y, x) }
        };
        let margin = self.largest_radius + slack + SLACK * (taxicab(self.area.low) + taxicab(self.area.high));
        let (forwards, per_step) = (pace > 0.0, 1.0 / pace.abs());
        let (mut strip, last) =
            if forwards { (major.cell(start - margin), major.cells - 1) } else { (major.cell(start + margin), 0) };
        let mut enters = 0.0;
        loop {
            let ahead = if forwards { major.edge(strip + 1) - start } else { start - major.edge(strip) };
            let leaves = if strip == last { range } else { min((ahead + margin) * per_step, range) };
            let ends = (side + drift * enters, side + drift * leaves);
            let spread = margin + SLACK * leaves;
            for across in minor.cell(min(ends.0, ends.1) - spread)..minor.cell(max(ends.0, ends.1) + spread) + 1 {
                scan(&self.cells[strip * stride + across * side_stride], &mut range);
            }
            enters = max((ahead - margin) * per_step, 0.0);
            if strip == last || enters > range {
                return;
            }
            strip = if forwards { strip + 1 } else { strip - 1 };
        }
    }
}

impl Block {
    #[inline(always)]
    fn each(&self, lanes: f32x8, except: Body, mut visit: impl FnMut(Body)) {
        let itself = i32x8::from(self.body).simd_eq(i32x8::splat(except.0)).to_bitmask();
        each_bit((lanes.to_bitmask() & !itself).into(), |lane| visit(Body(self.body[lane % LANES])));
    }
}
