//! This module has the rules for rotating the body, the cannon and the radar.

use std::f64::consts::{PI, TAU};

use super::parts::{Part, Parts};
use super::simulation::Simulation;
use crate::collision::Angles;
use crate::limits;
use crate::math::{min, rint};
use crate::message::Message;
use crate::rules::Rules;
use crate::state::{Robot, Rotation, RotationMode};

/// From this value of `RobotOption 1` on, a robot is told when a part stops at its target.
const REPORTS_STOPS: u32 = 1;
/// From this value on, it is also told when a sweep reverses.
const REPORTS_REVERSALS: u32 = 2;

/// A joint is the angle of one part, and the way in which that angle is changing.
struct Joint<'a> {
    angle: &'a mut f64,
    rotation: &'a mut Rotation,
}

impl Joint<'_> {
    /// Shifts the angle by whole turns, so that it lies nearest to the target.
    fn shift_towards(&mut self, target: f64) {
        let offset = *self.angle - target;
        if offset.abs() > PI {
            *self.angle -= rint(offset / TAU) * TAU;
        }
    }

    /// Starts to rotate by `amount`, whose sign gives the direction.
    fn start_rotating_by(&mut self, amount: f64, speed: f64) {
        let target = *self.angle + amount;
        let is_rising = amount > 0.0;
        *self.rotation = Rotation {
            speed: if is_rising { speed.abs() } else { -speed.abs() },
            low: target,
            high: target,
            mode: if is_rising {
                RotationMode::Up
            } else {
                RotationMode::Down
            },
        };
    }

    /// Rotates for `dt`, and stops or reverses at a limit. Returns whether to tell a robot with this `RobotOption 1`.
    fn advance(&mut self, dt: f64, rotation_reports: u32) -> bool {
        *self.angle += self.rotation.speed * dt;
        let Some(limit) = self.rotation.limit_reached(*self.angle) else {
            return false;
        };
        *self.angle = limit;
        let reversed_mode = match self.rotation.mode {
            RotationMode::SweepUp => RotationMode::SweepDown,
            RotationMode::SweepDown => RotationMode::SweepUp,
            _ => {
                *self.rotation = Rotation::default();
                return rotation_reports >= REPORTS_STOPS;
            }
        };
        self.rotation.mode = reversed_mode;
        self.rotation.speed = -self.rotation.speed;
        rotation_reports >= REPORTS_REVERSALS
    }
}

impl Rotation {
    /// Returns the limit ahead, if `angle` has reached it.
    fn limit_reached(&self, angle: f64) -> Option<f64> {
        // Unlike a `match`, which jumps through a table, this is done with a free part after one comparison.
        if self.mode == RotationMode::Free {
            None
        } else if matches!(self.mode, RotationMode::Up | RotationMode::SweepUp) {
            if angle >= self.high { Some(self.high) } else { None }
        } else if angle <= self.low {
            Some(self.low)
        } else {
            None
        }
    }

    /// Returns what `angle` will be after `dt`.
    fn angle_after(&self, angle: f64, dt: f64) -> f64 {
        let unlimited = angle + self.speed * dt;
        self.limit_reached(unlimited).unwrap_or(unlimited)
    }
}

impl Robot {
    /// Obeys `Rotate`.
    pub(super) fn rotate(&mut self, rules: &Rules, parts: Parts, speed: f64) {
        let speed = capped_speed(rules, parts, speed);
        for part in Part::ALL {
            if parts.contains(part) {
                *self.joint(part).rotation = Rotation {
                    speed,
                    ..Rotation::default()
                };
            }
        }
    }

    /// Obeys `RotateAmount`.
    pub(super) fn rotate_amount(&mut self, rules: &Rules, parts: Parts, speed: f64, amount: f64) {
        let speed = capped_speed(rules, parts, speed);
        for part in Part::ALL {
            if parts.contains(part) {
                self.joint(part).start_rotating_by(clamped_angle(amount), speed);
            }
        }
    }

    /// Obeys `RotateTo`, which doesn't apply to the body.
    pub(super) fn rotate_to(&mut self, rules: &Rules, parts: Parts, speed: f64, target: f64) {
        let parts = parts.without(Part::Body);
        let speed = capped_speed(rules, parts, speed);
        let target = clamped_angle(target);
        for part in Part::ALL {
            if parts.contains(part) {
                let mut joint = self.joint(part);
                joint.shift_towards(target);
                joint.start_rotating_by(target - *joint.angle, speed);
            }
        }
    }

    /// Obeys `Sweep`, which doesn't apply to the body.
    pub(super) fn sweep(&mut self, rules: &Rules, parts: Parts, speed: f64, low: f64, high: f64) {
        let parts = parts.without(Part::Body);
        let rising_speed = capped_speed(rules, parts, speed).abs();
        let low = clamped_angle(low);
        let high = clamped_angle(high);
        // The radar starts from the direction that the cannon ended with.
        let mut is_rising = speed >= 0.0;
        for part in Part::ALL {
            if !parts.contains(part) {
                continue;
            }
            let mut joint = self.joint(part);
            joint.shift_towards((low + high) / 2.0);
            if *joint.angle >= high {
                is_rising = false;
            } else if *joint.angle <= low {
                is_rising = true;
            } else if joint.rotation.speed != 0.0 {
                is_rising = joint.rotation.speed > 0.0;
            }
            *joint.rotation = Rotation {
                speed: if is_rising { rising_speed } else { -rising_speed },
                low,
                high,
                mode: if is_rising {
                    RotationMode::SweepUp
                } else {
                    RotationMode::SweepDown
                },
            };
        }
    }

    /// Returns the angles that it will have once it has rotated for `dt`.
    pub(super) fn angles_after(&self, dt: f64) -> Angles {
        Angles {
            heading: self.body_turn.angle_after(self.heading, dt),
            radar: self.radar_turn.angle_after(self.radar, dt),
        }
    }

    fn joint(&mut self, part: Part) -> Joint<'_> {
        match part {
            Part::Body => Joint {
                angle: &mut self.heading,
                rotation: &mut self.body_turn,
            },
            Part::Cannon => Joint {
                angle: &mut self.cannon,
                rotation: &mut self.cannon_turn,
            },
            Part::Radar => Joint {
                angle: &mut self.radar,
                rotation: &mut self.radar_turn,
            },
        }
    }
}

impl<C> Simulation<C> {
    /// Rotates each part of a robot for `dt`, and tells it which have reached a limit, if it has asked for that.
    pub(super) fn rotate_parts(&mut self, index: usize, dt: f64) {
        let robot = &mut self.state.robots[index];
        let rotation_reports = robot.rotation_reports;
        let mut reached = Parts::NONE;
        for part in Part::ALL {
            if robot.joint(part).advance(dt, rotation_reports) {
                reached = reached.with(part);
            }
        }
        if reached != Parts::NONE {
            let parts = reached.mask();
            self.output.send(index, Message::RotationReached { parts });
        }
    }
}

/// Returns the speed with its size capped by the lowest limit of the parts.
fn capped_speed(rules: &Rules, parts: Parts, speed: f64) -> f64 {
    let mut size = speed.abs();
    if parts.contains(Part::Body) {
        size = min(size, rules.robot_max_rotate);
    }
    if parts.contains(Part::Cannon) {
        size = min(size, rules.cannon_max_rotate);
    }
    if parts.contains(Part::Radar) {
        size = min(size, rules.radar_max_rotate);
    }
    size.copysign(speed)
}

fn clamped_angle(angle: f64) -> f64 {
    angle.clamp(-limits::ANGLE, limits::ANGLE)
}
