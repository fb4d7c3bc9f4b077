//! This module defines how the state and events refer to a robot.

use std::fmt;
use std::num::NonZeroU16;

use super::field::Kind;
use super::record::single_word;
use crate::limits;

/// This identifies a robot of the roster. It has a number, which people count from 1, and an index, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RobotId(NonZeroU16);

impl RobotId {
    /// Returns the robot with this index.
    pub fn at(index: usize) -> RobotId {
        RobotId(NonZeroU16::MIN.saturating_add(index as u16))
    }

    /// Returns the robot with this number, or `None` for 0.
    pub fn numbered(number: u16) -> Option<RobotId> {
        NonZeroU16::new(number).map(RobotId)
    }

    /// Returns the number of a robot, or 0 for `None`.
    pub fn number_of(robot: Option<RobotId>) -> u16 {
        robot.map_or(0, |robot| robot.0.get())
    }

    /// Returns the robot's index in the roster.
    pub fn index(self) -> usize {
        usize::from(self.0.get() - 1)
    }
}

impl fmt::Display for RobotId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

single_word!(
    Option<RobotId>,
    Kind::Whole(limits::ROBOTS as u64),
    |robot| u64::from(RobotId::number_of(robot)),
    |word| RobotId::numbered(word as u16)
);
