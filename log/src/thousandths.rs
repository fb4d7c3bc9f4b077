//! Energy and points as a log keeps them.

use rebattle_engine::math::rint;

/// This is an amount as a whole number of thousandths. Sums of these are exact, so they don't depend on their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Thousandths(pub i64);

impl Thousandths {
    /// This is no amount at all.
    pub const ZERO: Thousandths = Thousandths(0);
    /// This is one whole unit.
    pub const ONE: Thousandths = Thousandths(1000);
    /// A larger amount is clamped to this, which keeps sums far from overflow.
    pub(crate) const LARGEST: Thousandths = Thousandths(1 << 50);

    /// Rounds a number to the nearest thousandth.
    #[inline]
    pub fn nearest(value: f64) -> Thousandths {
        let largest = Thousandths::LARGEST.0;
        Thousandths((rint(value * 1000.0) as i64).clamp(-largest, largest))
    }

    /// Cuts a number off after its thousandths.
    pub fn truncated(value: f64) -> Thousandths {
        Thousandths((value * 1000.0) as i64)
    }

    /// Returns the amount in ordinary units.
    #[inline]
    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    /// Adds an amount, stopping at the limits of `i64`.
    #[inline]
    pub fn saturating_add(self, other: Thousandths) -> Thousandths {
        Thousandths(self.0.saturating_add(other.0))
    }

    /// Subtracts an amount, stopping at the limits of `i64`.
    #[inline]
    pub fn saturating_sub(self, other: Thousandths) -> Thousandths {
        Thousandths(self.0.saturating_sub(other.0))
    }
}
