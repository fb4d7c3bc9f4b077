//! Arithmetic that gives the same bits everywhere.

use std::f64::consts::TAU;
use std::ops::{Add, Mul, Neg, Sub};

/// A position or a velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vec2 {
    /// Rightwards.
    pub x: f64,
    /// Upwards.
    pub y: f64,
}

/// Shorthand for a [`Vec2`].
pub const fn vec2(x: f64, y: f64) -> Vec2 {
    Vec2 { x, y }
}

impl Vec2 {
    /// The dot product.
    pub fn dot(self, other: Vec2) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive when `other` lies counter-clockwise of this.
    pub fn cross(self, other: Vec2) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// This, turned a quarter turn counter-clockwise.
    pub fn perp(self) -> Vec2 {
        vec2(-self.y, self.x)
    }

    /// The length.
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The length by way of the axes: at least the length, and no square root to wait for.
    pub(crate) fn taxicab(self) -> f64 {
        self.x.abs() + self.y.abs()
    }

    /// The same direction with length 1, or zero if there is no direction.
    pub fn unit(self) -> Vec2 {
        let length = self.length();
        if length == 0.0 { Vec2::default() } else { vec2(self.x / length, self.y / length) }
    }

    /// The angle from the x axis, within ±π.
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

/// The smaller number. Unlike `f64::min`, it picks the same zero on every CPU.
#[inline]
pub fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The larger number. Unlike `f64::max`, it picks the same zero on every CPU.
#[inline]
pub fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The nearest whole number, halves going to the even one. Baseline x86-64 has no instruction for it.
#[inline]
pub fn rint(value: f64) -> f64 {
    const NO_FRACTION: f64 = (1u64 << 52) as f64;
    if value.abs() < NO_FRACTION { (value.abs() + NO_FRACTION - NO_FRACTION).copysign(value) } else { value }
}

/// The same angle within ±π.
#[inline]
pub fn wrap(angle: f64) -> f64 {
    angle - rint(angle / TAU) * TAU
}

const SPOKES: usize = 256;

/// `(cos, sin)` of each 256th of a turn, from the Taylor series over the first eighth and by symmetry beyond.
static WHEEL: [Vec2; SPOKES] = {
    let mut wheel = [vec2(0.0, 0.0); SPOKES];
    let mut spoke = 0;
    while spoke <= SPOKES / 8 {
        let angle = spoke as f64 * (TAU / SPOKES as f64);
        let (mut cos, mut sin, mut n) = (1.0, 1.0, 20.0);
        while n > 0.0 {
            cos = 1.0 - cos * angle * angle / (n * (n - 1.0));
            sin = 1.0 - sin * angle * angle / (n * (n + 1.0));
            n -= 2.0;
        }
        wheel[SPOKES / 4 - spoke] = vec2(sin * angle, cos);
        wheel[spoke] = vec2(cos, sin * angle);
        spoke += 1;
    }
    spoke = SPOKES / 4;
    while spoke < SPOKES {
        wheel[spoke] = vec2(-wheel[spoke - SPOKES / 4].y, wheel[spoke - SPOKES / 4].x);
        spoke += 1;
    }
    wheel
};

/// `(cos angle, sin angle)`, to within 3e-16.
#[inline(always)]
pub fn dir(angle: f64) -> Vec2 {
    dirs([angle])[0]
}

/// [`dir`] of several angles at once: the nearest spoke of a table, turned by a short series.
#[inline(always)]
pub(crate) fn dirs<const N: usize>(angles: [f64; N]) -> [Vec2; N] {
    // A spoke's angle in two parts. The first has 24 bits, so its product with a count below 2^29 is exact.
    const STEP_HIGH: f64 = (TAU / SPOKES as f64) as f32 as f64;
    const TAU_ERROR: f64 = 2.449_293_598_294_706_4e-16;
    const STEP_LOW: f64 = (TAU / SPOKES as f64 - STEP_HIGH) + TAU_ERROR / SPOKES as f64;
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;

    let mut dirs = [Vec2::default(); N];
    for (angle, dir) in angles.into_iter().zip(&mut dirs) {
        let shifted = angle * (SPOKES as f64 / TAU) + ROUNDER;
        let (spoke, count) = (WHEEL[shifted.to_bits() as usize % SPOKES], shifted - ROUNDER);
        let rest = angle - count * STEP_HIGH - count * STEP_LOW;
        let square = rest * rest;
        let sin = rest + rest * square * (square * (1.0 / 120.0) - 1.0 / 6.0);
        let cos_less_one = square * square * (1.0 / 24.0 - square * (1.0 / 720.0)) - square * 0.5;
        *dir = spoke + (spoke * cos_less_one + spoke.perp() * sin);
    }
    // Mending huge angles afterwards leaves the loop above with no branch, so that it takes the angles side by side.
    if angles.iter().any(|angle| angle.abs() > 1e6) { with_distant_dirs(angles, dirs) } else { dirs }
}

#[cold]
fn with_distant_dirs<const N: usize>(angles: [f64; N], mut dirs: [Vec2; N]) -> [Vec2; N] {
    for (angle, dir) in angles.into_iter().zip(&mut dirs).filter(|(angle, _)| angle.abs() > 1e6) {
        (dir.y, dir.x) = libm::sincos(angle);
    }
    dirs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, Stream};

    #[test]
    fn dir_agrees_with_libm() {
        let mut random = Stream::new(1, Purpose::Placement);
        for size in [0.01, 7.0, 1e3, 1e6, 1e9] {
            for _ in 0..50_000 {
                let angle = random.between(-size, size);
                let error = dir(angle) - vec2(libm::cos(angle), libm::sin(angle));
                assert!(error.x.abs() < 3e-16 && error.y.abs() < 3e-16, "{angle}: {error:?}");
            }
        }
        assert_eq!(dir(0.0), vec2(1.0, 0.0));
        assert_eq!(dirs([0.3, 2e9, -7.0]), [0.3, 2e9, -7.0].map(dir));
    }

    #[test]
    fn rint_rounds_halves_to_even_and_keeps_the_sign() {
        for value in [0.5, 1.5, 2.5, -0.2, -0.5, -1.5, 0.0, 7.49, 4_503_599_627_370_497.0, -1e300_f64] {
            assert_eq!(rint(value).to_bits(), value.round_ties_even().to_bits(), "{value}");
        }
    }
}
