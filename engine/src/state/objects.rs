//! This module defines the state of shots, cookies and mines.

use super::record::record;
use super::robot_id::RobotId;
use crate::math::{Vec2, vec2};

record! {
    /// This is a shot in flight.
    pub struct Shot {
        /// This is the x of its centre.
        pub x: f64,
        /// This is the y of its centre.
        pub y: f64,
        /// This is the x of its velocity.
        pub vx: f64,
        /// This is the y of its velocity.
        pub vy: f64,
        /// A robot that it hits loses this much energy.
        pub energy: f64,
        /// This robot is credited with a hit.
        pub owner: Option<RobotId>,
        /// This tells it from the game's other shots, cookies and mines.
        pub id: u32,
    }
}

impl Shot {
    /// Returns `x` and `y` as a vector.
    #[inline]
    pub fn centre(&self) -> Vec2 {
        vec2(self.x, self.y)
    }

    /// Sets `x` and `y`.
    #[inline]
    pub(crate) fn set_centre(&mut self, centre: Vec2) {
        self.x = centre.x;
        self.y = centre.y;
    }

    /// Returns `vx` and `vy` as a vector.
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        vec2(self.vx, self.vy)
    }
}

record! {
    /// An item is a cookie or a mine.
    pub struct Item {
        /// This is the x of its centre.
        pub x: f64,
        /// This is the y of its centre.
        pub y: f64,
        /// It gives or takes this much energy.
        pub energy: f64,
        /// This tells it from the game's other shots, cookies and mines.
        pub id: u32,
    }
}

impl Item {
    /// Returns `x` and `y` as a vector.
    #[inline]
    pub fn centre(&self) -> Vec2 {
        vec2(self.x, self.y)
    }
}
