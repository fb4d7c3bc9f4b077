//! A sequence is a series of games between the same robots, which is played into one log.
//!
//! `plan` says how each game starts, and plays a stretch of them on one thread. `blocks` plays several stretches at
//! once. The rest takes a sequence, or one game of it, from a log.

mod blocks;
mod plan;
mod play;
mod rematch;
mod roll_call;
mod scenario_start;
mod seating;
mod setup;
mod takeover;
mod version;

pub(crate) use plan::{Attempt, Fixture, KnownRobot, SequencePlan};
pub use play::Sequence;
pub use rematch::Rematch;
pub(crate) use roll_call::roll_call;
pub use seating::take_seats;
pub use setup::Setup;
pub use takeover::Takeover;
pub(crate) use version::Version;
pub use version::player_entry;
