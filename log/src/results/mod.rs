//! Events and results. They come from what is recorded alone, so they are right for any version of the physics.

mod events;
mod games;
mod harm;
mod record;

pub use events::{Events, TimedEvent};
pub use games::{GamePart, GameParts, Games};
pub use harm::Harm;
pub use record::{Blows, GameRecord, RobotResult};
