//! The index of robots, shots, cookies and mines: a grid whose cells are tested eight bodies at a time.
//! A small game has a single cell.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::{Area, Grid, SLACK, bits, taxicab};
use crate::arena::Boundary;
use crate::math::{Vec2, max, min, vec2};
use crate::message::Object;

const LANES: usize = 8;
/// Up to this many bodies, testing them all is quicker than finding the right cells.
const SINGLE_CELL: usize = 56;
const BODIES_PER_CELL: usize = 4;

/// A thing in the arena: its kind in the high bits, and its place in that kind's list. The order is that in which
/// ties are settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Body(u32);

impl Body {
    pub const NONE: Body = Body(u32::MAX);
    const INDEX_BITS: u32 = 29;

    #[inline(always)]
    pub fn new(kind: Object, index: usize) -> Body {
        Body((kind as u32) << Body::INDEX_BITS | (index as u32 % (1 << Body::INDEX_BITS)))
    }

    #[inline(always)]
    pub fn kind(self) -> Object {
        match self.0 >> Body::INDEX_BITS {
            0 => Object::Robot,
            1 => Object::Shot,
            2 => Object::Wall,
            3 => Object::Cookie,
            _ => Object::Mine,
        }
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize % (1 << Body::INDEX_BITS)
    }
}

/// Room for eight bodies of one cell.
#[derive(Clone, Debug)]
#[repr(C, align(32))]
struct Block {
    x: [f32; LANES],
    y: [f32; LANES],
    radius: [f32; LANES],
    body: [u32; LANES],
    /// The cell's next block, or a number past the last.
    next: usize,
    cell: usize,
    /// A bit for each lane in use.
    used: u8,
}

impl Block {
    /// NaN fails every comparison, so that an unused lane is never a candidate.
    fn empty(cell: usize) -> Block {
        Block {
            x: [0.0; LANES],
            y: [0.0; LANES],
            radius: [f32::NAN; LANES],
            body: [u32::MAX; LANES],
            next: usize::MAX,
            cell,
            used: 0,
        }
    }

    #[inline(always)]
    fn lanes<S: Simd>(&self, simd: S) -> [f32x8<S>; 3] {
        [f32x8::load_array(simd, self.x), f32x8::load_array(simd, self.y), f32x8::load_array(simd, self.radius)]
    }

    #[inline(always)]
    fn near<S: Simd>(&self, simd: S, [middle_x, middle_y, reach]: [f32; 3], except: Body) -> mask32x8<S> {
        let [x, y, radius] = self.lanes(simd);
        let (x, y, reach) = (x - middle_x, y - middle_y, radius + reach);
        (x * x + y * y).simd_le(reach * reach) & self.is_not(simd, except)
    }

    #[inline(always)]
    fn along<S: Simd>(
        &self,
        simd: S,
        [from_x, from_y, dx, dy, slack]: [f32; 5],
        range: &mut f64,
        except: Body,
        visit: &mut impl FnMut(Body) -> f64,
    ) {
        let [x, y, radius] = self.lanes(simd);
        let (x, y) = (x - from_x, y - from_y);
        let (ahead, aside) = (x * dx + y * dy, (x * dy - y * dx).abs());
        let radius = radius + slack + ahead * SLACK as f32;
        let is_met = aside.simd_le(radius) & ahead.simd_ge(-slack) & (ahead - radius).simd_le(*range as f32);
        for lane in bits((is_met & self.is_not(simd, except)).to_bitmask()) {
            *range = visit(Body(self.body[lane % LANES]));
        }
    }

    #[inline(always)]
    fn is_not<S: Simd>(&self, simd: S, body: Body) -> mask32x8<S> {
        u32x8::load_array(simd, self.body).simd_ne(body.0)
    }
}

/// The slot of a body that is in no block.
const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Bodies {
    area: Boundary,
    grid: Grid,
    has_one_cell: bool,
    /// First each cell's first block, and then the blocks of cells that needed more.
    blocks: Vec<Block>,
    spare_blocks: Vec<usize>,
    /// For each kind of object, the slot of each in its list: eight times its block, and its lane.
    slots: [Vec<u32>; 5],
    /// For each kind, the first in its list that has been removed, or else a number past its end.
    first_gaps: [usize; 5],
    radii: [f64; 5],
    largest_radius: f64,
    count: usize,
    /// The number of bodies for which the grid was chosen.
    planned: usize,
}

impl Bodies {
    pub fn new(area: Boundary, radii: [f64; 5]) -> Bodies {
        let (grid, blocks, largest_radius) =
            (Grid::new(area, 1), vec![Block::empty(0)], radii.into_iter().fold(0.0, max));
        let (spare_blocks, slots) = Default::default();
        Bodies {
            area,
            grid,
            has_one_cell: true,
            blocks,
            spare_blocks,
            slots,
            first_gaps: [usize::MAX; 5],
            radii,
            largest_radius,
            count: 0,
            planned: 0,
        }
    }

    #[inline(always)]
    pub fn radius(&self, kind: Object) -> f64 {
        self.radii[kind as usize]
    }

    /// Empties the index, and chooses a grid for `count` bodies.
    pub fn reset(&mut self, count: usize) {
        self.has_one_cell = count <= SINGLE_CELL;
        self.grid = Grid::new(self.area, if self.has_one_cell { 1 } else { count / BODIES_PER_CELL });
        self.blocks.clear();
        self.blocks.extend((0..self.grid.cells()).map(Block::empty));
        self.spare_blocks.clear();
        self.slots.iter_mut().for_each(Vec::clear);
        (self.count, self.planned) = (0, count);
    }

    /// The number of bodies, if it has drifted so far that another grid, or the same one packed tighter, would do better.
    #[inline(always)]
    pub fn outgrown(&self) -> Option<usize> {
        let (fewer, more) = (self.count.min(self.planned), self.count.max(self.planned));
        let is_scattered = self.has_one_cell && self.blocks.len() * LANES >= self.count + LANES + 2;
        (is_scattered || (more > SINGLE_CELL && 2 * more > 3 * fewer)).then_some(self.count)
    }

    /// Adds the next of its kind's list; with no centre, one that has left the arena.
    pub fn push(&mut self, kind: Object, centre: Option<Vec2>) {
        let slots = &mut self.slots[kind as usize];
        let body = Body::new(kind, slots.len());
        slots.push(NOWHERE);
        if let Some(centre) = centre {
            self.insert(body, centre);
        }
    }

    #[inline(always)]
    pub fn contains(&self, body: Body) -> bool {
        self.slots[body.kind() as usize][body.index()] != NOWHERE
    }

    fn insert(&mut self, body: Body, centre: Vec2) {
        let cell = if self.has_one_cell { 0 } else { self.grid.cell(centre) };
        let mut number = cell;
        while self.blocks[number].used == u8::MAX {
            if self.blocks[number].next == usize::MAX {
                let spare = self.spare_blocks.pop().unwrap_or(self.blocks.len());
                self.blocks.resize(self.blocks.len().max(spare + 1), Block::empty(cell));
                (self.blocks[spare].cell, self.blocks[number].next) = (cell, spare);
            }
            number = self.blocks[number].next;
        }
        let (radius, block) = ((self.radius(body.kind()) * (1.0 + SLACK)) as f32, &mut self.blocks[number]);
        let lane = block.used.trailing_ones() as usize % LANES;
        (block.x[lane], block.y[lane], block.radius[lane], block.body[lane]) =
            (centre.x as f32, centre.y as f32, radius, body.0);
        block.used |= 1 << lane;
        self.slots[body.kind() as usize][body.index()] = (number * LANES + lane) as u32;
        self.count += 1;
    }

    /// Takes a body out. It keeps its place in its list until [`Bodies::close_up`].
    pub fn remove(&mut self, body: Body) {
        let slot = std::mem::replace(&mut self.slots[body.kind() as usize][body.index()], NOWHERE) as usize;
        let (number, block) = (slot / LANES, &mut self.blocks[slot / LANES]);
        (block.radius[slot % LANES], block.body[slot % LANES]) = (f32::NAN, u32::MAX);
        block.used &= !(1 << (slot % LANES));
        self.count -= 1;
        self.first_gaps[body.kind() as usize] = self.first_gaps[body.kind() as usize].min(body.index());
        if block.used == 0 && number != block.cell {
            let (mut before, after) = (block.cell, std::mem::replace(&mut block.next, usize::MAX));
            while self.blocks[before].next != number {
                before = self.blocks[before].next;
            }
            self.blocks[before].next = after;
            if number + 1 == self.blocks.len() {
                self.blocks.pop();
            } else {
                self.spare_blocks.push(number);
            }
        }
    }

    #[inline(always)]
    pub fn move_to<S: Simd>(&mut self, simd: S, body: Body, centre: Vec2) {
        let slot = self.slots[body.kind() as usize][body.index()] as usize;
        let block = &mut self.blocks[slot / LANES];
        if self.has_one_cell || self.grid.cell(centre) == block.cell {
            // The next query loads whole rows, and would wait long for a store to a single lane. Adding zero keeps
            // the compiler from making this a masked store, which is as bad.
            let ([x, y, _], others) = (block.lanes(simd), block.is_not(simd, body));
            others.select(x + 0.0, f32x8::splat(simd, centre.x as f32)).store_array(&mut block.x);
            others.select(y + 0.0, f32x8::splat(simd, centre.y as f32)).store_array(&mut block.y);
        } else {
            self.remove(body);
            self.insert(body, centre);
        }
    }

    /// Drops the removed bodies from `list`, and renumbers the others to match.
    #[inline(always)]
    pub fn close_up<T: Copy>(&mut self, kind: Object, list: &mut Vec<T>) {
        let first_gap = std::mem::replace(&mut self.first_gaps[kind as usize], usize::MAX);
        if first_gap == usize::MAX {
            return;
        }
        let (slots, mut kept) = (&mut self.slots[kind as usize], first_gap);
        for index in first_gap..list.len() {
            if slots[index] != NOWHERE {
                (list[kept], slots[kept]) = (list[index], slots[index]);
                self.blocks[slots[kept] as usize / LANES].body[slots[kept] as usize % LANES] = Body::new(kind, kept).0;
                kept += 1;
            }
        }
        list.truncate(kept);
        slots.truncate(kept);
    }

    /// Calls `scan` with each block that may hold a body which reaches into `area`, and with
    /// the lanes of those bodies, but for `except`.
    #[inline(always)]
    fn scan_near<S: Simd>(
        &self,
        simd: S,
        Area { middle, half, reach }: Area,
        except: Body,
        mut scan: impl FnMut(&Block, mask32x8<S>),
    ) {
        let probe = [middle.x as f32, middle.y as f32, reach as f32];
        if self.has_one_cell {
            for block in &self.blocks {
                scan(block, block.near(simd, probe, except));
            }
            return;
        }
        let reach = half + vec2(self.largest_radius, self.largest_radius);
        let (columns, rows) = self.grid.span(middle - reach, middle + reach);
        for row in rows {
            for column in columns.clone() {
                let mut number = row * self.grid.x.cells + column;
                while let Some(block) = self.blocks.get(number) {
                    scan(block, block.near(simd, probe, except));
                    number = block.next;
                }
            }
        }
    }

    /// Whether any body but `except` may reach into an area, which must allow for rounding.
    #[inline(always)]
    pub fn any_near<S: Simd>(&self, simd: S, area: Area, except: Body) -> bool {
        let mut any = mask32x8::splat(simd, false);
        self.scan_near(
            simd,
            area,
            except,
            #[inline(always)]
            |_, lanes| any |= lanes,
        );
        any.any_true()
    }

    /// Visits those bodies.
    #[inline(always)]
    pub fn near<S: Simd>(
        &self,
        simd: S,
        Area { middle, half, reach }: Area,
        except: Body,
        mut visit: impl FnMut(Body),
    ) {
        let slack = SLACK * (taxicab(middle) + half.x + half.y + self.largest_radius);
        let area = Area { middle, half: half + vec2(slack, slack), reach: reach + slack };
        self.scan_near(
            simd,
            area,
            except,
            #[inline(always)]
            |block, lanes| {
                for lane in bits(lanes.to_bitmask()) {
                    visit(Body(block.body[lane % LANES]));
                }
            },
        );
    }

    /// Visits every body but `except` that a ray may meet within `range`, roughly from near to far.
    /// `direction` is a unit vector. `visit` returns the range that is still of interest.
    #[inline(always)]
    pub fn along<S: Simd>(
        &self,
        simd: S,
        from: Vec2,
        direction: Vec2,
        mut range: f64,
        except: Body,
        mut visit: impl FnMut(Body) -> f64,
    ) {
        let slack = SLACK * (taxicab(from) + self.largest_radius);
        let probe = [from.x as f32, from.y as f32, direction.x as f32, direction.y as f32, slack as f32];
        if self.has_one_cell {
            for block in &self.blocks {
                block.along(simd, probe, &mut range, except, &mut visit);
            }
            return;
        }

        // Take strips of cells across the axis on which the ray moves most, and in each the cells that it passes.
        let ((major, start, pace, stride), (minor, side, drift, side_stride)) = {
            let (x, y) =
                ((&self.grid.x, from.x, direction.x, 1), (&self.grid.y, from.y, direction.y, self.grid.x.cells));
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
            let (ends, spread) = ((side + drift * enters, side + drift * leaves), margin + SLACK * leaves);
            for across in minor.cell(min(ends.0, ends.1) - spread)..minor.cell(max(ends.0, ends.1) + spread) + 1 {
                let mut number = strip * stride + across * side_stride;
                while let Some(block) = self.blocks.get(number) {
                    block.along(simd, probe, &mut range, except, &mut visit);
                    number = block.next;
                }
            }
            enters = max((ahead - margin) * per_step, 0.0);
            if strip == last || enters > range {
                return;
            }
            strip = if forwards { strip + 1 } else { strip - 1 };
        }
    }
}
