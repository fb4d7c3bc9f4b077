//! This module has arithmetic that gives the same bits on every machine.

mod direction;
mod vector;

use std::f64::consts::TAU;

pub use direction::dir;
pub(crate) use direction::dirs;
pub use vector::{Vec2, vec2};

/// Returns the smaller number. Unlike `f64::min`, it picks the same zero on every CPU.
#[inline]
pub fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// Returns the larger number. Unlike `f64::max`, it picks the same zero on every CPU.
#[inline]
pub fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Returns the nearest whole number, with halves going to the even one. Baseline x86-64 has no instruction for this.
#[inline]
pub fn rint(value: f64) -> f64 {
    // From this size on an `f64` has no bits for a fraction, so adding it rounds the fraction away.
    const NO_FRACTION: f64 = (1u64 << 52) as f64;
    if value.abs() < NO_FRACTION {
        (value.abs() + NO_FRACTION - NO_FRACTION).copysign(value)
    } else {
        value
    }
}

/// Returns the same angle within ±π.
#[inline]
pub fn wrap(angle: f64) -> f64 {
    angle - rint(angle / TAU) * TAU
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rint_rounds_halves_to_even_and_keeps_the_sign() {
        for value in [
            0.5,
            1.5,
            2.5,
            -0.2,
            -0.5,
            -1.5,
            0.0,
            7.49,
            4_503_599_627_370_497.0,
            -1e300_f64,
        ] {
            assert_eq!(rint(value).to_bits(), value.round_ties_even().to_bits(), "{value}");
        }
    }
}
