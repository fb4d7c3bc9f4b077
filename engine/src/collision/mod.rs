//! This module works out what touches what. The rules reach it only through the trait [`Collisions`].
//!
//! All contact comes from one question: what does a moving disc touch first, and when? `reference.rs` answers it with a
//! plain loop over all objects. The rest of this module gives the same answer sooner:
//!
//! - `index/` says which walls and discs a disc might touch, so that the others need no test.
//! - `wall_cache.rs` remembers how far a robot or a shot can go before the walls need another look.
//! - `radar.rs` finds the walls that all radars point at in one pass.
//!
//! Each only leaves out what the exact test would miss. In this crate's tests, every answer is held against the plain
//! loop.

mod collider;
mod contact;
mod discs;
mod index;
mod interface;
mod object_ref;
mod radar;
#[cfg(test)]
mod reference;
mod wall_cache;
mod walls;

pub(crate) use collider::Collider;
pub(crate) use contact::{Contact, MovingDisc, RADAR_RANGE};
pub(crate) use interface::{Collisions, Timestep};
pub(crate) use object_ref::ObjectRef;
pub(crate) use radar::Angles;
pub(crate) use walls::Walls;
