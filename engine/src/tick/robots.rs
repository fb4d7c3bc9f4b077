//! This module has step 3 of a tick, in which each robot rotates, saves up shot energy, speeds up, looks and moves.

use super::simulation::Simulation;
use crate::collision::Collisions;
use crate::math::{Vec2, max, min};
use crate::rules::Rules;
use crate::state::Robot;

impl<C: Collisions> Simulation<C> {
    #[inline(always)]
    pub(super) fn update_robots(&mut self, dt: f64) {
        let time = self.state.game.seconds();
        let forces = Forces::new(self.world.rules(), dt);
        self.collisions
            .aim(&self.state, &self.acting, |robot| robot.angles_after(dt));
        for rank in 0..self.acting.len() {
            let index = self.acting[rank];
            if !self.state.robots[index].is_alive() {
                continue;
            }
            self.rotate_parts(index, dt);

            let rules = self.world.rules();
            let robot = &mut self.state.robots[index];
            robot.shot_energy = min(robot.shot_energy + rules.shot_recharge * dt, rules.shot_max_energy);
            // The robot is told the speed that it had before this tick's forces.
            let speed = robot.velocity().length();
            robot.set_velocity(forces.next_velocity(robot, self.collisions.forward(rank)));

            self.report_radar(index, rank);
            self.report_position(index, time, speed);
            self.move_robot(index, dt);
        }
    }
}

/// This holds what the rules make of a tick's length, which is the same for every robot.
struct Forces {
    dt: f64,
    /// Gravity would change a speed by this much. Friction is a share of it.
    pull: f64,
    /// The air takes this share of a robot's velocity.
    drag: f64,
    /// A robot keeps this share of its sideways velocity.
    slide_kept: f64,
    roll_friction: f64,
    slide_friction: f64,
}

impl Forces {
    fn new(rules: &Rules, dt: f64) -> Forces {
        let pull = rules.gravity * dt;
        Forces {
            dt,
            pull,
            drag: min(rules.air_resistance * dt, 0.5),
            slide_kept: max(0.0, 1.0 - pull * rules.slide_friction),
            roll_friction: rules.roll_friction,
            slide_friction: rules.slide_friction,
        }
    }

    /// Returns a robot's velocity after a tick of engine, air, rolling and sliding. `forward` is along its heading.
    fn next_velocity(&self, robot: &Robot, forward: Vec2) -> Vec2 {
        let velocity = robot.velocity();
        let sideways = forward.perp();
        // Braking turns rolling into sliding.
        let friction = self.roll_friction * (1.0 - robot.brake) + self.slide_friction * robot.brake;
        let roll_kept = max(0.0, 1.0 - self.pull * friction);
        let drag = -velocity * self.drag;
        let thrust = forward * (robot.acceleration * self.dt);
        let roll = forward * (velocity.dot(forward) * roll_kept);
        let slide = sideways * (velocity.dot(sideways) * self.slide_kept);
        drag + thrust + roll + slide
    }
}
