//! A sequence is a series of games between the same robots, which is played into one log.

mod play;
mod rematch;
mod setup;
mod version;

pub use play::Sequence;
pub(crate) use play::{Attempt, Fixture, KnownRobot, identify};
pub use rematch::Rematch;
pub use setup::Setup;
pub(crate) use version::{Stamp, Version};
