//! This module defines the parts of a robot that rotate, and sets of them.

use crate::command::{BODY, CANNON, RADAR};

/// A part is one of the three that rotate. Its discriminant is its bit in the protocol's mask.
#[derive(Clone, Copy)]
#[repr(i32)]
pub(super) enum Part {
    Body = BODY,
    Cannon = CANNON,
    Radar = RADAR,
}

impl Part {
    /// This lists the parts in the order in which a command applies to them.
    pub const ALL: [Part; 3] = [Part::Body, Part::Cannon, Part::Radar];
}

/// This is a set of parts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Parts(i32);

impl Parts {
    pub const NONE: Parts = Parts(0);

    /// Reads the protocol's mask. Bits that stand for no part are ignored.
    pub fn from_mask(mask: i32) -> Parts {
        Parts(mask & (BODY | CANNON | RADAR))
    }

    /// Returns the protocol's mask.
    pub fn mask(self) -> i32 {
        self.0
    }

    pub fn contains(self, part: Part) -> bool {
        self.0 & part as i32 != 0
    }

    pub fn with(self, part: Part) -> Parts {
        Parts(self.0 | part as i32)
    }

    pub fn without(self, part: Part) -> Parts {
        Parts(self.0 & !(part as i32))
    }
}
