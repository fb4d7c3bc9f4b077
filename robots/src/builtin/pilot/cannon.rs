//! This module aims the cannon and fires it.

use rebattle_engine::Command;
use rebattle_engine::math::{min, wrap};

use super::Pilot;

/// The cannon is aimed anew once its last command would miss the target by more than this distance.
const AIM_TOLERANCE: f64 = 0.25;
/// The cannon fires only if it would miss the target's centre by less than this distance.
const FIRE_TOLERANCE: f64 = 0.4;

impl Pilot {
    /// Aims at where the target, now `distance` away, will be when a shot arrives. Fires once `energy` is saved up.
    pub fn fire_at_target(&mut self, distance: f64, energy: f64, commands: &mut Vec<Command>) {
        let now = &mut self.now;
        let Some(target) = now.target else { return };
        // A shot keeps the robot's own velocity.
        let relative_velocity = target.velocity - now.ahead * now.speed;
        let flight_time = distance / self.options.shot_speed;
        let angle = now.angle_to(target.position + relative_velocity * flight_time);

        let miss = |cannon_angle: f64| wrap(angle - cannon_angle).abs() * distance;
        if miss(now.controls.cannon_angle) > AIM_TOLERANCE {
            now.controls.aim_cannon(angle, commands);
        }
        if miss(now.cannon_angle) < FIRE_TOLERANCE && target.is_fresh() {
            self.fire(energy, commands);
        }
    }

    /// Fires `energy`, or the most that the rules allow, if that much is saved up.
    pub fn fire(&mut self, energy: f64, commands: &mut Vec<Command>) {
        let energy = min(energy, self.options.shot_max_energy);
        if self.now.shot_energy >= energy {
            self.now.shot_energy -= energy;
            commands.push(Command::Shoot(energy));
        }
    }
}
