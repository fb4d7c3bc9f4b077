//! This module walks the lanes that a vector comparison has picked.

use std::num::NonZero;

/// Returns the positions of the bits that are set, from the lowest up.
#[inline(always)]
pub(super) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = NonZero::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(lowest as usize)
    })
}
