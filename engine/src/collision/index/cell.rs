//! This module holds the discs of one cell of the grid, laid out to be tested eight at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::bits::set_bits;
use super::bounds::{Circle, SLACK};
use super::ray::Ray;
use crate::collision::object_ref::ObjectRef;
use crate::math::{Vec2, vec2};

/// A block has room for this many discs.
const LANES: usize = 8;

/// This is what a cell knows of one disc.
#[derive(Clone, Copy)]
pub(super) struct CellDisc {
    pub x: f32,
    pub y: f32,
    pub radius: f32,
    pub object: ObjectRef,
}

impl CellDisc {
    /// This fills an unused lane. Its radius fails every comparison, so it is never a candidate.
    const UNUSED: CellDisc = CellDisc {
        x: 0.0,
        y: 0.0,
        radius: f32::NAN,
        object: ObjectRef::NONE,
    };

    #[inline(always)]
    pub fn centre(&self) -> Vec2 {
        vec2(self.x.into(), self.y.into())
    }
}

/// A block holds eight discs, with an array for each of their numbers.
#[derive(Clone, Debug)]
#[repr(C, align(32))]
struct DiscBlock {
    x: [f32; LANES],
    y: [f32; LANES],
    radius: [f32; LANES],
    object: [u32; LANES],
}

impl DiscBlock {
    const EMPTY: DiscBlock = DiscBlock {
        x: [CellDisc::UNUSED.x; LANES],
        y: [CellDisc::UNUSED.y; LANES],
        radius: [CellDisc::UNUSED.radius; LANES],
        object: [CellDisc::UNUSED.object.0; LANES],
    };

    /// Returns the lanes that don't hold this object.
    #[inline(always)]
    fn other_than<S: Simd>(&self, simd: S, object: ObjectRef) -> mask32x8<S> {
        u32x8::load_array(simd, self.object).simd_ne(object.0)
    }

    /// Returns the lanes whose discs may reach into a circle.
    #[inline(always)]
    fn near<S: Simd>(&self, simd: S, circle: Circle, except: ObjectRef) -> mask32x8<S> {
        let x = f32x8::load_array(simd, self.x) - circle.centre.x as f32;
        let y = f32x8::load_array(simd, self.y) - circle.centre.y as f32;
        let reach = f32x8::load_array(simd, self.radius) + circle.radius as f32;
        x.mul_add(x, y * y).simd_le(reach * reach) & self.other_than(simd, except)
    }

    /// Returns the lanes whose discs a ray may meet.
    #[inline(always)]
    fn along<S: Simd>(&self, simd: S, ray: &Ray, except: ObjectRef) -> mask32x8<S> {
        let direction_x = ray.direction.x as f32;
        let direction_y = ray.direction.y as f32;
        let slack = ray.slack as f32;
        let x = f32x8::load_array(simd, self.x) - ray.from.x as f32;
        let y = f32x8::load_array(simd, self.y) - ray.from.y as f32;
        let ahead = x.mul_add(direction_x, y * direction_y);
        let aside = x.mul_sub(direction_y, y * direction_x).abs();
        let radius = ahead.mul_add(SLACK as f32, f32x8::load_array(simd, self.radius) + slack);
        let is_met = aside.simd_le(radius) & ahead.simd_ge(-slack) & (ahead - radius).simd_le(ray.range);
        is_met & self.other_than(simd, except)
    }

    /// Returns the objects in some lanes.
    #[inline(always)]
    fn objects<S: Simd>(&self, lanes: mask32x8<S>) -> impl Iterator<Item = ObjectRef> {
        set_bits(lanes.to_bitmask()).map(|lane| ObjectRef(self.object[lane % LANES]))
    }
}

/// A cell holds the discs whose centres are in it. Their slots are numbered from 0, with no gaps.
#[derive(Clone, Debug)]
pub(super) struct Cell {
    /// There is always at least one, so that the loop over them mostly has the same length.
    blocks: Vec<DiscBlock>,
    count: usize,
}

impl Cell {
    pub fn empty() -> Cell {
        Cell {
            blocks: vec![DiscBlock::EMPTY],
            count: 0,
        }
    }

    /// Puts a disc in a slot, and returns the disc that was there.
    #[inline(always)]
    pub fn replace(&mut self, slot: usize, disc: CellDisc) -> CellDisc {
        let block = &mut self.blocks[slot / LANES];
        let lane = slot % LANES;
        CellDisc {
            x: std::mem::replace(&mut block.x[lane], disc.x),
            y: std::mem::replace(&mut block.y[lane], disc.y),
            radius: std::mem::replace(&mut block.radius[lane], disc.radius),
            object: ObjectRef(std::mem::replace(&mut block.object[lane], disc.object.0)),
        }
    }

    /// Adds a disc, and returns its slot.
    #[inline(always)]
    pub fn push(&mut self, disc: CellDisc) -> usize {
        let slot = self.count;
        if slot == self.blocks.len() * LANES {
            self.blocks.push(DiscBlock::EMPTY);
        }
        self.replace(slot, disc);
        self.count += 1;
        slot
    }

    /// Takes out the disc in the last slot.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<CellDisc> {
        self.count = self.count.checked_sub(1)?;
        let disc = self.replace(self.count, CellDisc::UNUSED);
        self.blocks.truncate(self.count.div_ceil(LANES).max(1));
        Some(disc)
    }

    /// Changes which object the disc in a slot stands for.
    #[inline(always)]
    pub fn renumber(&mut self, slot: usize, object: ObjectRef) {
        self.blocks[slot / LANES].object[slot % LANES] = object.0;
    }

    /// Moves the `object` that is in a slot.
    #[inline(always)]
    pub fn move_to<S: Simd>(&mut self, simd: S, slot: usize, object: ObjectRef, centre: Vec2) {
        // The next query loads whole arrays, and would wait long for a store to a single lane. Adding zero keeps the
        // compiler from making this a masked store, which is as bad.
        let block = &mut self.blocks[slot / LANES];
        let others = block.other_than(simd, object);
        let old_x = f32x8::load_array(simd, block.x) + 0.0;
        let old_y = f32x8::load_array(simd, block.y) + 0.0;
        let new_x = others.select(old_x, f32x8::splat(simd, centre.x as f32));
        let new_y = others.select(old_y, f32x8::splat(simd, centre.y as f32));
        new_x.store_array(&mut block.x);
        new_y.store_array(&mut block.y);
    }

    /// Sets a lane of `found` if any disc but `except` may reach into a circle.
    #[inline(always)]
    pub fn mark_near<S: Simd>(&self, simd: S, circle: Circle, except: ObjectRef, found: &mut mask32x8<S>) {
        for block in &self.blocks {
            *found |= block.near(simd, circle, except);
        }
    }

    /// Visits every disc but `except` that may reach into a circle.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, circle: Circle, except: ObjectRef, visit: &mut impl FnMut(ObjectRef)) {
        for block in &self.blocks {
            for object in block.objects(block.near(simd, circle, except)) {
                visit(object);
            }
        }
    }

    /// Visits every disc but `except` that a ray may meet. `visit` returns the range that is still of interest.
    #[inline(always)]
    pub fn along<S: Simd>(&self, simd: S, ray: &mut Ray, except: ObjectRef, visit: &mut impl FnMut(ObjectRef) -> f64) {
        for block in &self.blocks {
            for object in block.objects(block.along(simd, ray, except)) {
                ray.range = visit(object) as f32;
            }
        }
    }
}
