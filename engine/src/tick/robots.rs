//! Step 3: each robot turns, recharges, looks, speeds up and moves.

use crate::game::Game;
use crate::index::Body;
use crate::math::{Vec2, dir, max, min, rint};
use crate::message::{Message, Object};
use crate::rules::Rules;
use crate::state::Robot;
use crate::sweep::RADAR_RANGE;

impl Game {
    pub(crate) fn update_robots(&mut self, dt: f64) {
        let time = self.state.game.seconds();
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
            let velocity = robot.next_velocity(rules, dt);
            self.look(index, time);
            self.state.robots[index].set_velocity(velocity);
            self.move_robot(index, dt);
        }
    }

    #[inline(always)]
    fn look(&mut self, index: usize, time: f64) {
        let (rules, robot) = (self.world.rules(), &self.state.robots[index]);
        let seen = self.ray(robot.centre(), dir(robot.heading + robot.radar), Body::new(Object::Robot, index));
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
        self.output.send(index, Message::Info { time, speed: robot.velocity().length(), cannon: robot.cannon });
    }
}

impl Robot {
    /// Its energy as robots are told it.
    pub(super) fn energy_level(&self, rules: &Rules) -> f64 {
        let step = f64::from(rules.energy_levels);
        rint(self.energy / step) * step
    }

    /// Its velocity after `dt` of engine, air, rolling and sliding.
    #[inline(always)]
    fn next_velocity(&self, rules: &Rules, dt: f64) -> Vec2 {
        let (velocity, ahead, pull) = (self.velocity(), dir(self.heading), rules.gravity * dt);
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
