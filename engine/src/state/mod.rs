//! This module defines the state: all that the next tick depends on, beside the rules, the arena and its input.

mod field;
mod objects;
mod progress;
mod record;
mod robot;
mod robot_id;

pub use field::{Field, Kind};
pub use objects::{Item, Shot};
pub use progress::{GameProgress, Phase};
pub(crate) use record::Record;
pub use robot::{Life, Robot, Rotation, RotationMode};
pub use robot_id::RobotId;

/// A state is a game between two ticks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// This holds the clock and the random streams.
    pub game: GameProgress,
    /// The robots are in the order of the roster, the dead included.
    pub robots: Vec<Robot>,
    /// The oldest shot comes first.
    pub shots: Vec<Shot>,
    /// The oldest cookie comes first.
    pub cookies: Vec<Item>,
    /// The oldest mine comes first.
    pub mines: Vec<Item>,
}

impl State {
    /// Returns the robots' indexes, in the order in which the robots act.
    pub fn acting_order(&self) -> impl Iterator<Item = usize> + use<> {
        let first = self.game.seat_shift as usize;
        let count = self.robots.len();
        (first..first + count).map(move |index| if index < count { index } else { index - count })
    }
}
