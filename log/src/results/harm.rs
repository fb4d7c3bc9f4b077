//! What robots lose energy to.

use rebattle_engine::{EventKind, RobotId};

use crate::{LoggedEvent, Thousandths};

/// A harm is a cause of lost energy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    /// Another robot's shot hit it.
    Shots,
    /// It collided with a robot.
    Ramming,
    /// It collided with a wall.
    Walls,
    /// It ran into a mine.
    Mines,
    /// It paid the penalty for shooting, or its own shot hit it.
    Firing,
    /// It forfeited, or was hit by a shot of nobody's, or a text log doesn't say.
    Other,
}

impl Harm {
    /// These are the harms' names, in the order of the variants.
    pub const NAMES: [&str; 6] = ["shots", "ramming", "walls", "mines", "firing", "other"];
}

impl LoggedEvent {
    /// Returns the energy that the event cost its robot, if it cost any.
    pub fn loss(&self) -> Option<Thousandths> {
        (self.change < Thousandths::ZERO).then_some(Thousandths(-self.change.0))
    }

    /// Returns the cause that the event's loss is put down to.
    pub fn harm(&self) -> Harm {
        match self.kind {
            EventKind::ShotHit if self.by == self.robot => Harm::Firing,
            EventKind::ShotHit if self.by.is_some() => Harm::Shots,
            EventKind::RobotCollision => Harm::Ramming,
            EventKind::WallCollision => Harm::Walls,
            EventKind::MineHit => Harm::Mines,
            EventKind::ShotFired => Harm::Firing,
            _ => Harm::Other,
        }
    }

    /// Returns the robot that caused the event, unless that is nobody or the event's own robot.
    pub fn opponent(&self) -> Option<RobotId> {
        if self.by == self.robot { None } else { self.by }
    }
}
