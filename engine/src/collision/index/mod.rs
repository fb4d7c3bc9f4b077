//! This module has the indexes, which say which objects a disc *might* touch. They only ever leave out what the exact
//! test would miss, so they change no result.

mod bits;
mod bounds;
mod capsules;
mod cell;
mod discs;
mod grid;
mod ray;
mod walls;

pub(super) use bounds::{Circle, Segment, padded};
pub(super) use discs::DiscIndex;
pub(super) use walls::WallIndex;
