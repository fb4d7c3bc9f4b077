//! This module defines a single difference between two sides.

use rebattle_engine::RobotId;
use rebattle_log::Header;
use serde::Serialize;

use super::measure::UNMEASURABLE;

/// The state's table for the game as a whole has this name.
pub(super) const GAME_TABLE: &str = "game";
/// The state's table of robots has this name.
pub(super) const ROBOT_TABLE: &str = "robot";

/// A difference is one value that is not the same on both sides.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The value belongs to this kind of thing: `game`, `robot`, `shot`, `cookie` or `mine`.
    pub table: &'static str,
    /// This says which thing, in words.
    pub thing: String,
    /// This is a field of the state, or else a name such as `messages`, `events`, `commands` or `existence`.
    pub field: &'static str,
    /// The old side has this value.
    pub old: String,
    /// The new side has this value.
    pub new: String,
    /// The values are this far apart: absolutely for values below 1, and relatively above. It is infinite (in JSON,
    /// null) if they are not numbers.
    pub error: f64,
}

impl Difference {
    /// Returns a difference in the game as a whole, between values that are not numbers.
    pub(crate) fn of_game(field: &'static str, old: String, new: String) -> Difference {
        Difference {
            table: GAME_TABLE,
            thing: GAME_TABLE.to_owned(),
            field,
            old,
            new,
            error: UNMEASURABLE,
        }
    }

    /// Returns a difference in one robot, between values that are not numbers.
    pub(crate) fn of_robot(
        header: &Header,
        robot: RobotId,
        field: &'static str,
        old: String,
        new: String,
    ) -> Difference {
        Difference {
            table: ROBOT_TABLE,
            thing: robot_in_words(header, robot),
            field,
            old,
            new,
            error: UNMEASURABLE,
        }
    }

    /// Whether both differences are in the same field of the same kind of thing.
    pub(super) fn is_in_same_field(&self, other: &Difference) -> bool {
        self.table == other.table && self.field == other.field
    }
}

/// Names a robot by its number and its label.
pub(super) fn robot_in_words(header: &Header, robot: RobotId) -> String {
    format!("robot {robot} ({})", header.robots[robot.index()].label)
}
