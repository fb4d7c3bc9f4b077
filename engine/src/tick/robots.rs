//! Step 3: each robot turns, recharges, looks, speeds up and moves.

use fearless_simd::Simd;

use crate::game::Game;
use crate::index::Body;
use crate::math::{Vec2, dir, max, min, vec2};
use crate::message::{Message, Object};
use crate::rules::Rules;
use crate::state::Robot;
use crate::sweep::{Contact, RADAR_RANGE};

/// Which ways a robot will face in this tick, and the wall that its radar will point at.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlook {
    ahead: Vec2,
    beam: Vec2,
    wall: Contact,
}

impl Outlook {
    pub const UNKNOWN: Outlook =
        Outlook { ahead: vec2(0.0, 0.0), beam: vec2(0.0, 0.0), wall: Contact::none_within(RADAR_RANGE) };
}

impl Game {
    /// Nothing that robots in earlier seats do can change an outlook, so all are worked out first. Each is a long chain
    /// of arithmetic, and in loops as short as these the CPU overlaps the chains.
    #[inline(always)]
    fn look_ahead<S: Simd>(&mut self, simd: S, dt: f64) {
        for &index in &self.seated {
            let ((heading, radar), outlook) = (self.state.robots[index].angles_after(dt), &mut self.outlooks[index]);
            (outlook.ahead, outlook.beam) = (dir(heading), dir(heading + radar));
        }
        for &index in &self.seated {
            let outlook = &mut self.outlooks[index];
            // A radar mostly sees the wall that it saw last.
            outlook.wall =
                self.world.ray_to(outlook.wall.body.index(), self.state.robots[index].centre(), outlook.beam);
        }
        for &index in &self.seated {
            let outlook = &mut self.outlooks[index];
            outlook.wall = self.world.ray(simd, self.state.robots[index].centre(), outlook.beam, outlook.wall);
        }
    }

    #[inline(always)]
    pub(crate) fn update_robots<S: Simd>(&mut self, simd: S, dt: f64) {
        let time = self.state.game.seconds();
        self.look_ahead(simd, dt);
        for seat in 0..self.seated.len() {
            let index = self.seated[seat];
            let (rules, robot) = (self.world.rules(), &mut self.state.robots[index]);
            if !robot.is_alive() {
                continue;
            }
            let parts = robot.turn(dt);
            if parts != 0 {
                self.output.send(index, Message::RotationReached { parts });
            }
            robot.shot_energy = min(robot.shot_energy + rules.shot_recharge * dt, rules.shot_max_energy);
            // It is told the speed that it had before.
            let speed = robot.velocity().length();
            robot.set_velocity(robot.next_velocity(rules, self.outlooks[index].ahead, dt));
            self.look(simd, index, time, speed);
            self.move_robot(simd, index, dt);
        }
    }

    #[inline(always)]
    fn look<S: Simd>(&mut self, simd: S, index: usize, time: f64, speed: f64) {
        let (rules, robot) = (self.world.rules(), &self.state.robots[index]);
        let Outlook { beam, wall, .. } = self.outlooks[index];
        let seen = self.ray(simd, robot.centre(), beam, wall, Body::new(Object::Robot, index));
        let (distance, object) = seen.map_or((RADAR_RANGE, None), |seen| (seen.time, Some(seen.body.kind())));
        self.output.send(index, Message::Radar { distance, object, angle: robot.radar });
        if let (Some(seen), Some(Object::Robot)) = (seen, object) {
            let other = &self.state.robots[seen.body.index()];
            let teammate = robot.team != 0 && robot.team == other.team;
            self.output.send(index, Message::RobotInfo { energy: other.energy_level(rules), teammate });
        }
        let (x, y, heading) = match rules.send_coordinates {
            1 => (robot.x - robot.start_x, robot.y - robot.start_y, robot.heading - robot.start_heading),
            _ => (robot.x, robot.y, robot.heading),
        };
        if rules.send_coordinates != 0 {
            self.output.send(index, Message::Coordinates { x, y, heading });
        }
        self.output.send(index, Message::Info { time, speed, cannon: robot.cannon });
    }
}

impl Robot {
    /// Its energy as robots are told it.
    #[inline(always)]
    pub(super) fn energy_level(&self, rules: &Rules) -> f64 {
        let step = f64::from(rules.energy_levels);
        (self.energy / step).round_ties_even() * step
    }

    /// Its velocity after `dt` of engine, air, rolling and sliding.
    #[inline(always)]
    fn next_velocity(&self, rules: &Rules, ahead: Vec2, dt: f64) -> Vec2 {
        let (velocity, pull) = (self.velocity(), rules.gravity * dt);
        let friction = rules.roll_friction * (1.0 - self.brake) + rules.slide_friction * self.brake;
        let drag = -velocity * min(rules.air_resistance * dt, 0.5);
        let thrust = ahead * (self.acceleration * dt);
        let roll = ahead * (velocity.dot(ahead) * max(0.0, 1.0 - pull * friction));
        let slide = ahead.perp() * (velocity.dot(ahead.perp()) * max(0.0, 1.0 - pull * rules.slide_friction));
        drag + thrust + roll + slide
    }

    pub(super) fn set_velocity(&mut self, velocity: Vec2) {
        // A parked robot's speed would decay into subnormal numbers, on which CPUs are a hundred times slower.
        let settled = |speed: f64| if speed.abs() < 1e-100 { 0.0 } else { speed };
        (self.vx, self.vy) = (settled(velocity.x), settled(velocity.y));
    }
}
