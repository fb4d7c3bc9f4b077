//! The bodies of one cell of the grid, laid out to be tested eight at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::{Area, Body, SLACK, bits};
use crate::math::{Vec2, vec2};

const LANES: usize = 8;

/// What a cell knows of one body.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub x: f32,
    pub y: f32,
    pub radius: f32,
    pub body: Body,
}

impl Lane {
    #[inline(always)]
    pub fn centre(&self) -> Vec2 {
        vec2(self.x.into(), self.y.into())
    }
}

/// NaN fails every comparison, so that an unused lane is never a candidate.
const UNUSED: Lane = Lane {
    x: 0.0,
    y: 0.0,
    radius: f32::NAN,
    body: Body::NONE,
};

/// Room for eight bodies.
#[derive(Clone, Debug)]
#[repr(C, align(32))]
struct Block {
    x: [f32; LANES],
    y: [f32; LANES],
    radius: [f32; LANES],
    body: [u32; LANES],
}

impl Block {
    const EMPTY: Block = Block {
        x: [UNUSED.x; LANES],
        y: [UNUSED.y; LANES],
        radius: [UNUSED.radius; LANES],
        body: [UNUSED.body.0; LANES],
    };

    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S) -> [f32x8<S>; 3] {
        [
            f32x8::load_array(simd, self.x),
            f32x8::load_array(simd, self.y),
            f32x8::load_array(simd, self.radius),
        ]
    }

    #[inline(always)]
    fn is_not<S: Simd>(&self, simd: S, body: Body) -> mask32x8<S> {
        u32x8::load_array(simd, self.body).simd_ne(body.0)
    }

    /// The lanes that reach into an area.
    #[inline(always)]
    fn near<S: Simd>(&self, simd: S, area: Area, except: Body) -> mask32x8<S> {
        let [x, y, radius] = self.rows(simd);
        let (x, y, reach) = (
            x - area.middle.x as f32,
            y - area.middle.y as f32,
            radius + area.reach as f32,
        );
        x.mul_add(x, y * y).simd_le(reach * reach) & self.is_not(simd, except)
    }

    #[inline(always)]
    fn bodies<S: Simd>(&self, lanes: mask32x8<S>) -> impl Iterator<Item = Body> {
        bits(lanes.to_bitmask()).map(|lane| Body(self.body[lane % LANES]))
    }
}

/// A ray as the filter sees it. Its range shrinks as things are met.
pub(super) struct Ray {
    pub from: Vec2,
    pub direction: Vec2,
    pub range: f32,
    /// More than rounding can move its start, or a body there.
    pub slack: f64,
}

/// The bodies whose centres are in one cell. Their places are numbered from 0, with no gaps.
#[derive(Clone, Debug)]
pub(super) struct Cell {
    /// At least one, so that the loop over them mostly has the same length.
    blocks: Vec<Block>,
    count: usize,
}

impl Cell {
    pub fn empty() -> Cell {
        Cell {
            blocks: vec![Block::EMPTY],
            count: 0,
        }
    }

    #[inline(always)]
    pub fn replace(&mut self, place: usize, new: Lane) -> Lane {
        let (Block { x, y, radius, body }, at) = (&mut self.blocks[place / LANES], place % LANES);
        let old = Lane {
            x: x[at],
            y: y[at],
            radius: radius[at],
            body: Body(body[at]),
        };
        (x[at], y[at], radius[at], body[at]) = (new.x, new.y, new.radius, new.body.0);
        old
    }

    /// Returns its place.
    #[inline(always)]
    pub fn push(&mut self, lane: Lane) -> usize {
        if self.count == self.blocks.len() * LANES {
            self.blocks.push(Block::EMPTY);
        }
        self.replace(self.count, lane);
        self.count += 1;
        self.count - 1
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Lane> {
        self.count = self.count.checked_sub(1)?;
        let lane = self.replace(self.count, UNUSED);
        self.blocks.truncate(self.count.div_ceil(LANES).max(1));
        Some(lane)
    }

    #[inline(always)]
    pub fn renumber(&mut self, place: usize, body: Body) {
        self.blocks[place / LANES].body[place % LANES] = body.0;
    }

    #[inline(always)]
    pub fn move_to<S: Simd>(&mut self, simd: S, place: usize, body: Body, centre: Vec2) {
        // The next query loads whole rows, and would wait long for a store to a single lane. Adding zero keeps
        // the compiler from making this a masked store, which is as bad.
        let block = &mut self.blocks[place / LANES];
        let ([x, y, _], others) = (block.rows(simd), block.is_not(simd, body));
        others
            .select(x + 0.0, f32x8::splat(simd, centre.x as f32))
            .store_array(&mut block.x);
        others
            .select(y + 0.0, f32x8::splat(simd, centre.y as f32))
            .store_array(&mut block.y);
    }

    /// Sets a lane of `any` if a body but `except` may reach into an area.
    #[inline(always)]
    pub fn mark_near<S: Simd>(&self, simd: S, area: Area, except: Body, any: &mut mask32x8<S>) {
        for block in &self.blocks {
            *any |= block.near(simd, area, except);
        }
    }

    /// Visits those bodies.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, area: Area, except: Body, visit: &mut impl FnMut(Body)) {
        for block in &self.blocks {
            for body in block.bodies(block.near(simd, area, except)) {
                visit(body);
            }
        }
    }

    /// Visits every body but `except` that a ray may meet. `visit` returns the range that is still of interest.
    #[inline(always)]
    pub fn along<S: Simd>(&self, simd: S, ray: &mut Ray, except: Body, visit: &mut impl FnMut(Body) -> f64) {
        let (dx, dy, slack) = (ray.direction.x as f32, ray.direction.y as f32, ray.slack as f32);
        for block in &self.blocks {
            let [x, y, radius] = block.rows(simd);
            let (x, y) = (x - ray.from.x as f32, y - ray.from.y as f32);
            let (ahead, aside) = (x.mul_add(dx, y * dy), x.mul_sub(dy, y * dx).abs());
            let radius = ahead.mul_add(SLACK as f32, radius + slack);
            let is_met = aside.simd_le(radius) & ahead.simd_ge(-slack) & (ahead - radius).simd_le(ray.range);
            for body in block.bodies(is_met & block.is_not(simd, except)) {
                ray.range = visit(body) as f32;
            }
        }
    }
}
