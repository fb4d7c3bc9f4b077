//! Indexes that say which things a disc *might* touch. They only ever leave out what the exact test would miss, so
//! they change no result; in this crate's tests every answer is held against a plain loop over all things.

mod bodies;
mod cell;
mod grid;
mod walls;

pub(crate) use bodies::Bodies;
pub(crate) use walls::WallIndex;

use crate::math::Vec2;
use crate::message::Object;

/// The filters work in `f32`, whose steps are 1.2e-7 of a value. They allow this share of every size involved.
const SLACK: f64 = 4e-6;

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
        Object::ALL[(self.0 as usize >> Body::INDEX_BITS).min(Object::Mine as usize)]
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize % (1 << Body::INDEX_BITS)
    }
}

/// The points within `reach` of `middle`.
#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub middle: Vec2,
    pub reach: f64,
}

/// The radius `size` with room for the filters' rounding, for a disc that stays within `range` of the origin.
#[inline(always)]
pub(crate) fn padded(size: f64, range: f64) -> f64 {
    size + SLACK * (size + range)
}

impl Area {
    /// One that holds a disc of a [`padded`] size throughout a step of at most this length.
    #[inline(always)]
    pub fn of_step(from: Vec2, step: Vec2, length: f64, padded_size: f64) -> Area {
        Area {
            middle: from + step * 0.5,
            reach: length * 0.5 + padded_size,
        }
    }

    /// One that holds a disc of radius `size` throughout a step.
    #[inline(always)]
    pub fn swept(from: Vec2, step: Vec2, size: f64) -> Area {
        Area::of_step(
            from,
            step,
            step.taxicab(),
            padded(size, from.taxicab() + step.taxicab()),
        )
    }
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
