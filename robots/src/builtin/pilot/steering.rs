//! This module drives the robot, and keeps it away from the obstacles on its map.

use rebattle_engine::Command;
use rebattle_engine::math::{Vec2, max, min, rint};

use super::Pilot;

/// A wandering robot changes its angle about this many times a second.
const WANDER_RATE: f64 = 0.4;
const MAX_WANDER_ANGLE: f64 = 0.25;

// The robot looks ahead for a fixed distance, plus the distance that it covers in a fixed time.
const LOOKAHEAD_DISTANCE: f64 = 1.2;
const LOOKAHEAD_SECONDS: f64 = 0.8;
/// It looks to the side for this fraction of that.
const SIDE_LOOKAHEAD: f64 = 0.6;
/// If it heads within this angle and has just seen its target, it takes the way to be clear.
const CLEAR_VIEW_ANGLE: f64 = 0.3;
/// It steers away for this many seconds after the way was last blocked.
const AVOID_SECONDS: f64 = 0.4;
/// It keeps to the same side for this many seconds after an escape, so that it doesn't dither in a corner.
const KEEP_SIDE_SECONDS: f64 = 1.0;

const BLOCKED_SPEED: f64 = 0.4;
const MAX_ESCAPE_SPEED: f64 = 1.2;
/// The robot slows down to steer by more than this angle.
const SHARP_ANGLE: f64 = 1.0;
const MAX_SHARP_SPEED: f64 = 1.0;

// The body's speed of rotation goes up in a few steps with the angle to steer by, so that it seldom changes.
const STEERING_STEPS: f64 = 3.0;
const STEPS_PER_RADIAN: f64 = 8.0;
const MAX_BODY_SPEED: f64 = 1.0;
/// The top step is this fraction of the limit, which leaves room for rounding.
const BODY_SPEED_MARGIN: f64 = 0.98;

/// The robot accelerates when it is this much too slow.
const TOO_SLOW: f64 = 0.3;
/// The robot brakes when it is this much too fast.
const TOO_FAST: f64 = 0.5;

/// The pedals are an acceleration and a brake, which are chosen together.
struct Pedals {
    acceleration: f64,
    brake: f64,
}

impl Pedals {
    const FORWARD: Pedals = Pedals {
        acceleration: 2.0,
        brake: 0.0,
    };
    const REVERSE: Pedals = Pedals {
        acceleration: -0.5,
        brake: 0.0,
    };
    const SLOW_DOWN: Pedals = Pedals {
        acceleration: -0.5,
        brake: 1.0,
    };
    const STOP: Pedals = Pedals {
        acceleration: 0.0,
        brake: 1.0,
    };
    const COAST: Pedals = Pedals {
        acceleration: 0.0,
        brake: 0.0,
    };
}

impl Pilot {
    /// Returns an angle to steer by, which changes now and then.
    pub fn wander(&mut self) -> f64 {
        if self.random.fraction() < WANDER_RATE * self.now.dt {
            self.now.wander_angle = self.random.between(-MAX_WANDER_ANGLE, MAX_WANDER_ANGLE);
        }
        self.now.wander_angle
    }

    /// Steers towards an angle from the body at about `speed`, but steers away from an obstacle ahead.
    pub fn drive(&mut self, mut angle: f64, mut speed: f64, commands: &mut Vec<Command>) {
        let lookahead = LOOKAHEAD_DISTANCE + LOOKAHEAD_SECONDS * self.now.speed;
        let has_clear_view = self.now.target.is_some_and(|target| target.is_fresh()) && angle.abs() < CLEAR_VIEW_ANGLE;
        let is_blocked = speed > 0.0 && !has_clear_view && self.has_obstacle_ahead(lookahead);
        if is_blocked {
            self.start_escape(lookahead);
        }

        if self.now.time < self.now.escape_until {
            angle = self.now.escape_sign;
            speed = if is_blocked {
                BLOCKED_SPEED
            } else {
                min(speed, MAX_ESCAPE_SPEED)
            };
        } else if angle.abs() > SHARP_ANGLE {
            speed = min(speed, MAX_SHARP_SPEED);
        }

        self.steer(angle, commands);
        let pedals = self.pedals_for(speed);
        self.now.controls.accelerate(pedals.acceleration, commands);
        self.now.controls.brake(pedals.brake, commands);
    }

    fn has_obstacle_at(&self, offset: Vec2) -> bool {
        self.obstacles.is_marked(self.now.position + offset)
    }

    fn has_obstacle_ahead(&self, lookahead: f64) -> bool {
        let ahead = self.now.ahead;
        self.has_obstacle_at(ahead * lookahead) || self.has_obstacle_at(ahead * (lookahead / 2.0))
    }

    /// Begins or prolongs an escape. A new one changes sides if the usual side is blocked too.
    fn start_escape(&mut self, lookahead: f64) {
        let now = &self.now;
        if now.time > now.escape_until + KEEP_SIDE_SECONDS {
            let diagonal = now.ahead + now.ahead.perp() * now.escape_sign;
            if self.has_obstacle_at(diagonal * (SIDE_LOOKAHEAD * lookahead)) {
                self.now.escape_sign = -self.now.escape_sign;
            }
        }
        self.now.escape_until = self.now.time + AVOID_SECONDS;
    }

    fn steer(&mut self, angle: f64, commands: &mut Vec<Command>) {
        let step = rint((angle * STEPS_PER_RADIAN).clamp(-STEERING_STEPS, STEERING_STEPS));
        let limit = min(self.options.robot_max_rotate, MAX_BODY_SPEED);
        self.now
            .controls
            .rotate_body(step / STEERING_STEPS * limit * BODY_SPEED_MARGIN, commands);
    }

    fn pedals_for(&self, speed: f64) -> Pedals {
        let now = &self.now;
        let shortfall = speed - now.speed;
        if speed < 0.0 || now.time < now.reverse_until {
            Pedals::REVERSE
        } else if shortfall >= TOO_SLOW {
            Pedals::FORWARD
        } else if shortfall < -TOO_FAST {
            Pedals::SLOW_DOWN
        } else if shortfall < 0.0 {
            if speed == 0.0 { Pedals::STOP } else { Pedals::COAST }
        } else {
            // Between the two thresholds the last commands stand, so that they don't change on every tick.
            Pedals {
                acceleration: max(now.controls.acceleration, 0.0),
                brake: now.controls.brake,
            }
        }
    }
}
