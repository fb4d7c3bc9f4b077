//! This module remembers what a robot last commanded. A command stands until the next of its kind, so one is sent
//! only when its value changes, which keeps logs small.

use rebattle_engine::math::rint;
use rebattle_engine::{BODY, CANNON, Command};

/// This speed of rotation is faster than any rule allows. The engine caps it.
const FLAT_OUT: f64 = 32.0;
/// Angles and speeds of rotation are rounded to this many steps in a radian.
const STEPS_PER_RADIAN: f64 = 50.0;

/// The controls hold the value of the last command of each kind.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    pub acceleration: f64,
    pub brake: f64,
    pub body_speed: f64,
    pub radar_speed: f64,
    pub cannon_angle: f64,
}

impl Controls {
    #[inline]
    pub fn accelerate(&mut self, acceleration: f64, commands: &mut Vec<Command>) {
        if update(&mut self.acceleration, acceleration) {
            commands.push(Command::Accelerate(acceleration));
        }
    }

    #[inline]
    pub fn brake(&mut self, brake: f64, commands: &mut Vec<Command>) {
        if update(&mut self.brake, brake) {
            commands.push(Command::Brake(brake));
        }
    }

    #[inline]
    pub fn rotate_body(&mut self, speed: f64, commands: &mut Vec<Command>) {
        let speed = coarse(speed);
        if update(&mut self.body_speed, speed) {
            commands.push(Command::Rotate { parts: BODY, speed });
        }
    }

    /// Rotates `parts`, which include the radar, at a speed over the ground: the body's own rotation is taken off.
    #[inline]
    pub fn rotate_radar(&mut self, parts: i32, ground_speed: f64, commands: &mut Vec<Command>) {
        let speed = coarse(ground_speed - self.body_speed);
        if update(&mut self.radar_speed, speed) {
            commands.push(Command::Rotate { parts, speed });
        }
    }

    #[inline]
    pub fn aim_cannon(&mut self, angle: f64, commands: &mut Vec<Command>) {
        let angle = coarse(angle);
        if update(&mut self.cannon_angle, angle) {
            commands.push(Command::RotateTo {
                parts: CANNON,
                speed: FLAT_OUT,
                angle,
            });
        }
    }
}

/// Sets a control, and returns whether that changed it.
fn update(control: &mut f64, value: f64) -> bool {
    let has_changed = *control != value;
    *control = value;
    has_changed
}

/// Rounds to a value with two decimals, which is all that steering needs and little for a log to keep.
fn coarse(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    rint(value * STEPS_PER_RADIAN) / STEPS_PER_RADIAN + 0.0
}
