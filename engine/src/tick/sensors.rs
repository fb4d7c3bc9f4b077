//! This module has the rules for what a robot is told about its surroundings and itself.

use super::simulation::Simulation;
use crate::collision::{Collisions, RADAR_RANGE};
use crate::math::Vec2;
use crate::message::{Message, Object};

/// With this `send_coordinates`, robots are not told where they are.
const NO_COORDINATES: u32 = 0;
/// With this one, they are told where they are in relation to their start.
const RELATIVE_COORDINATES: u32 = 1;

impl<C: Collisions + ?Sized> Simulation<C> {
    /// Tells a robot what its radar sees. `rank` is its index among the acting robots.
    #[inline(always)]
    pub(super) fn report_radar(&mut self, index: usize, rank: usize) {
        let seen = self.collisions.radar_contact(&self.state, index, rank);
        let robot = &self.state.robots[index];
        let radar = Message::Radar {
            distance: seen.map_or(RADAR_RANGE, |seen| seen.time),
            object: seen.map(|seen| seen.object.kind()),
            angle: robot.radar,
        };
        self.output.send(index, radar);
        if let Some(seen) = seen
            && seen.object.kind() == Object::Robot
        {
            let other = &self.state.robots[seen.object.index()];
            let energy = other.energy_level(self.world.rules());
            let teammate = robot.team != 0 && robot.team == other.team;
            self.output.send(index, Message::RobotInfo { energy, teammate });
        }
    }

    /// Tells a robot where it is, if the rules allow that, and then the time, its speed and its cannon's angle.
    pub(super) fn report_position(&mut self, index: usize, time: f64, speed: f64) {
        let robot = &self.state.robots[index];
        let coordinates = self.world.rules().send_coordinates;
        if coordinates != NO_COORDINATES {
            let mut x = robot.x;
            let mut y = robot.y;
            let mut heading = robot.heading;
            if coordinates == RELATIVE_COORDINATES {
                x -= robot.start_x;
                y -= robot.start_y;
                heading -= robot.start_heading;
            }
            self.output.send(index, Message::Coordinates { x, y, heading });
        }
        let cannon = robot.cannon;
        self.output.send(index, Message::Info { time, speed, cannon });
    }

    /// Tells a robot that it has met something in the direction `towards`. Returns that angle from its heading.
    pub(super) fn report_collision(&mut self, index: usize, object: Object, towards: Vec2) -> f64 {
        let angle = towards.bearing() - self.state.robots[index].heading;
        self.output.send(index, Message::Collision { object, angle });
        angle
    }
}
