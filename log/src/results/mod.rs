//! Events and results. They come from what is recorded alone, so they are right for any version of the physics.
//!
//! Start with [`Games`], which gives a [`GameRecord`] for each game. [`Events`] gives the events one by one, and
//! [`GameParts`] gives both in one pass.

mod events;
mod games;
mod harm;
mod record;

pub use events::{Events, TimedEvent};
pub use games::{GamePart, GameParts, Games};
pub use harm::Harm;
pub use record::{Blows, Forfeit, GameRecord, RobotResult};
