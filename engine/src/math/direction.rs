//! This module computes the cosine and sine of an angle, from a table and a short series.

use std::f64::consts::TAU;

use super::vector::{Vec2, vec2};

/// The table divides the circle into this many equal steps.
const SPOKES: usize = 256;
const QUARTER: usize = SPOKES / 4;

// The angle between two spokes is held in two parts. The first has 24 bits, so that its product with a count below
// 2^29 is exact. The second makes up the rest, including the amount by which `TAU` falls short of 2π.
const STEP_HIGH: f64 = (TAU / SPOKES as f64) as f32 as f64;
const STEP_LOW: f64 = (TAU / SPOKES as f64 - STEP_HIGH) + TAU_ERROR / SPOKES as f64;
const TAU_ERROR: f64 = 2.449_293_598_294_706_4e-16;

/// Adding this to a number leaves the nearest whole number in the low bits of the sum.
const ROUNDER: f64 = (3u64 << 51) as f64;
/// Angles that are larger than this are left to `libm`.
const HUGE_ANGLE: f64 = 1e6;

/// This holds `(cos, sin)` of each spoke, from the Taylor series over the first eighth and by symmetry beyond.
static WHEEL: [Vec2; SPOKES] = {
    let mut wheel = [vec2(0.0, 0.0); SPOKES];
    let mut spoke = 0;
    while spoke <= SPOKES / 8 {
        let direction = taylor_dir(spoke as f64 * (TAU / SPOKES as f64));
        wheel[QUARTER - spoke] = vec2(direction.y, direction.x);
        wheel[spoke] = direction;
        spoke += 1;
    }
    spoke = QUARTER;
    while spoke < SPOKES {
        let quarter_before = wheel[spoke - QUARTER];
        wheel[spoke] = vec2(-quarter_before.y, quarter_before.x);
        spoke += 1;
    }
    wheel
};

/// Returns `(cos angle, sin angle)` for a small angle. It sums the Taylor series from the smallest term up.
const fn taylor_dir(angle: f64) -> Vec2 {
    let mut cos = 1.0;
    let mut sin_over_angle = 1.0;
    let mut power = 20.0;
    while power > 0.0 {
        cos = 1.0 - cos * angle * angle / (power * (power - 1.0));
        sin_over_angle = 1.0 - sin_over_angle * angle * angle / (power * (power + 1.0));
        power -= 2.0;
    }
    vec2(cos, sin_over_angle * angle)
}

/// Returns `(cos angle, sin angle)`, to within 3e-16.
#[inline(always)]
pub fn dir(angle: f64) -> Vec2 {
    dirs([angle])[0]
}

/// Returns [`dir`] of several angles at once.
#[inline(always)]
pub(crate) fn dirs<const N: usize>(angles: [f64; N]) -> [Vec2; N] {
    let mut directions = [Vec2::default(); N];
    for (angle, direction) in angles.into_iter().zip(&mut directions) {
        *direction = wheel_dir(angle);
    }
    // Mending huge angles afterwards leaves the loop above with no branch, so that it takes the angles side by side.
    if angles.iter().any(|angle| angle.abs() > HUGE_ANGLE) {
        mend_huge_angles(angles, directions)
    } else {
        directions
    }
}

/// Takes the nearest spoke of the table, and rotates it by the rest of the angle with a short series.
#[inline(always)]
fn wheel_dir(angle: f64) -> Vec2 {
    let shifted = angle * (SPOKES as f64 / TAU) + ROUNDER;
    let spoke = WHEEL[shifted.to_bits() as usize % SPOKES];
    let steps = shifted - ROUNDER;
    let rest = angle - steps * STEP_HIGH - steps * STEP_LOW;
    let square = rest * rest;
    let sin = rest + rest * square * (square * (1.0 / 120.0) - 1.0 / 6.0);
    let cos_less_one = square * square * (1.0 / 24.0 - square * (1.0 / 720.0)) - square * 0.5;
    spoke + (spoke * cos_less_one + spoke.perp() * sin)
}

#[cold]
fn mend_huge_angles<const N: usize>(angles: [f64; N], mut directions: [Vec2; N]) -> [Vec2; N] {
    for (angle, direction) in angles.into_iter().zip(&mut directions) {
        if angle.abs() > HUGE_ANGLE {
            let (sin, cos) = libm::sincos(angle);
            *direction = vec2(cos, sin);
        }
    }
    directions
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
    }

    #[test]
    fn dir_of_zero_is_exact() {
        assert_eq!(dir(0.0), vec2(1.0, 0.0));
    }

    #[test]
    fn dirs_agrees_with_dir_when_one_angle_is_huge() {
        assert_eq!(dirs([0.3, 2e9, -7.0]), [0.3, 2e9, -7.0].map(dir));
    }
}
