//! This module defines the regions that an index is asked about, and the allowance for its rounding.

use crate::math::Vec2;

/// The indexes work in `f32`, whose steps are 1.2e-7 of a value. They allow for this share of every size involved.
pub(super) const SLACK: f64 = 4e-6;

/// Returns a disc's radius with an allowance for the indexes' rounding, if it stays within `range` of the origin.
#[inline(always)]
pub fn padded(radius: f64, range: f64) -> f64 {
    radius + SLACK * (radius + range)
}

/// A circle holds the points within `radius` of `centre`.
#[derive(Clone, Copy, Debug)]
pub struct Circle {
    pub centre: Vec2,
    pub radius: f64,
}

impl Circle {
    /// Returns a circle that holds a disc throughout a step of at most `length`, given the disc's [`padded`] radius.
    #[inline(always)]
    pub fn around_step(from: Vec2, step: Vec2, length: f64, padded_radius: f64) -> Circle {
        Circle {
            centre: from + step * 0.5,
            radius: length * 0.5 + padded_radius,
        }
    }

    /// Returns a circle that holds a disc of this radius throughout a step.
    #[inline(always)]
    pub fn around_moving_disc(from: Vec2, step: Vec2, radius: f64) -> Circle {
        let length = step.taxicab();
        Circle::around_step(from, step, length, padded(radius, from.taxicab() + length))
    }
}

/// A segment runs for `length` along the unit vector `direction`.
#[derive(Clone, Copy)]
pub struct Segment {
    pub from: Vec2,
    pub direction: Vec2,
    pub length: f64,
}
