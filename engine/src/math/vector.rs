//! This module defines vectors in the plane.

use std::ops::{Add, Mul, Neg, Sub};

/// This is a vector in the plane, such as a position or a velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    /// This component points rightwards.
    pub x: f64,
    /// This component points upwards.
    pub y: f64,
}

/// Builds a [`Vec2`].
pub const fn vec2(x: f64, y: f64) -> Vec2 {
    Vec2 { x, y }
}

impl Vec2 {
    /// Returns the dot product.
    pub fn dot(self, other: Vec2) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Returns the cross product, which is positive when `other` lies counter-clockwise of this vector.
    pub fn cross(self, other: Vec2) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// Returns this vector rotated counter-clockwise by a right angle.
    pub fn perp(self) -> Vec2 {
        vec2(-self.y, self.x)
    }

    /// Returns the length.
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// Returns the length by way of the axes. It is at least the true length, and has no square root to wait for.
    pub(crate) fn taxicab(self) -> f64 {
        self.x.abs() + self.y.abs()
    }

    /// Returns the vector of length 1 in the same direction, or zero if there is no direction.
    pub fn unit(self) -> Vec2 {
        let length = self.length();
        if length == 0.0 {
            Vec2::default()
        } else {
            vec2(self.x / length, self.y / length)
        }
    }

    /// Returns the angle from the x axis, within ±π.
    pub fn bearing(self) -> f64 {
        libm::atan2(self.y, self.x)
    }
}

impl Add for Vec2 {
    type Output = Vec2;
    fn add(self, other: Vec2) -> Vec2 {
        vec2(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Vec2;
    fn sub(self, other: Vec2) -> Vec2 {
        vec2(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Vec2;
    fn mul(self, factor: f64) -> Vec2 {
        vec2(self.x * factor, self.y * factor)
    }
}

impl Neg for Vec2 {
    type Output = Vec2;
    fn neg(self) -> Vec2 {
        vec2(-self.x, -self.y)
    }
}
