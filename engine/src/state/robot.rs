//! This module defines the state of one robot.

use super::record::{choice, record};
use super::robot_id::RobotId;
use crate::math::{Vec2, vec2};

choice! {
    /// This says whether a robot still takes part.
    pub enum Life {
        /// It plays.
        #[default]
        Alive = "alive",
        /// It has died, and stays solid and visible until the end of the tick.
        Dying = "dying",
        /// It has left the arena.
        Gone = "gone",
    }
}

choice! {
    /// This says what a rotating part does at its limits.
    pub enum RotationMode {
        /// It has no limits.
        #[default]
        Free = "free",
        /// It stops at `high`.
        Up = "up",
        /// It stops at `low`.
        Down = "down",
        /// It reverses at `high`.
        SweepUp = "sweep-up",
        /// It reverses at `low`.
        SweepDown = "sweep-down",
    }
}

record! {
    /// This says how the body, the cannon or the radar is rotating.
    pub struct Rotation {
        /// The speed is in radians a second, counter-clockwise.
        pub speed: f64,
        /// This is the limit for a falling angle.
        pub low: f64,
        /// This is the limit for a rising angle.
        pub high: f64,
        /// This says what happens at the limit.
        pub mode: RotationMode,
    }
}

record! {
    /// This is the state of one robot.
    pub struct Robot {
        /// This is the x of its centre.
        pub x: f64,
        /// This is the y of its centre.
        pub y: f64,
        /// This is the x of its velocity.
        pub vx: f64,
        /// This is the y of its velocity.
        pub vy: f64,
        /// This is the body's angle. It is never wrapped.
        pub heading: f64,
        /// This is the cannon's angle from the body.
        pub cannon: f64,
        /// This is the radar's angle from the body.
        pub radar: f64,
        /// The robot dies when this is 0 or less.
        pub energy: f64,
        /// It has saved up this much energy to shoot with.
        pub shot_energy: f64,
        /// It accelerates this much along its heading.
        pub acceleration: f64,
        /// It brakes this hard, from 0 to 1.
        pub brake: f64,
        /// It has this many points so far.
        pub points: f64,
        /// This says how the body rotates.
        pub body_turn: Rotation,
        /// This says how the cannon rotates.
        pub cannon_turn: Rotation,
        /// This says how the radar rotates.
        pub radar_turn: Rotation,
        /// It started at this x. Relative coordinates are measured from the start.
        pub start_x: f64,
        /// It started at this y.
        pub start_y: f64,
        /// It started with this heading.
        pub start_heading: f64,
        /// This says whether it still takes part.
        pub life: Life,
        /// This is the robot that dealt the fatal blow.
        pub killer: Option<RobotId>,
        /// This is its team, or 0 for none.
        pub team: u32,
        /// This is the value of `RobotOption 1`. At 1 finished rotations are reported, and at 2 sweeps are as well.
        pub rotation_reports: u32,
    }
}

impl Robot {
    /// Returns a robot as it starts a game.
    pub fn new(position: Vec2, heading: f64, energy: f64) -> Robot {
        let Vec2 { x, y } = position;
        Robot {
            x,
            y,
            heading,
            energy,
            points: 1.0,
            start_x: x,
            start_y: y,
            start_heading: heading,
            ..Robot::default()
        }
    }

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

    /// Returns whether it still plays.
    pub fn is_alive(&self) -> bool {
        self.life == Life::Alive
    }
}
