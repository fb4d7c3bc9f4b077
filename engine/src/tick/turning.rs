//! Turning the body, the cannon and the radar.

use std::f64::consts::{PI, TAU};

use crate::command::{BODY, CANNON, RADAR};
use crate::limits;
use crate::math::{min, rint};
use crate::rules::Rules;
use crate::state::{Robot, Rotation, RotationMode};

/// The speed, capped in size by the lowest limit of the parts.
#[inline(always)]
fn capped(rules: &Rules, parts: i32, speed: f64) -> f64 {
    let limit = |part, limit| if parts & part == 0 { f64::INFINITY } else { limit };
    let turrets = min(
        limit(CANNON, rules.cannon_max_rotate),
        limit(RADAR, rules.radar_max_rotate),
    );
    min(speed.abs(), min(limit(BODY, rules.robot_max_rotate), turrets)).copysign(speed)
}

fn bounded(angle: f64) -> f64 {
    angle.clamp(-limits::ANGLE, limits::ANGLE)
}

/// Shifts an angle by whole turns to lie nearest the target.
fn shift_towards(angle: &mut f64, target: f64) {
    if (*angle - target).abs() > PI {
        *angle -= rint((*angle - target) / TAU) * TAU;
    }
}

impl Rotation {
    fn by(amount: f64, from: f64, speed: f64) -> Rotation {
        let (speed, mode) = if amount > 0.0 {
            (speed.abs(), RotationMode::Up)
        } else {
            (-speed.abs(), RotationMode::Down)
        };
        Rotation {
            speed,
            low: from + amount,
            high: from + amount,
            mode,
        }
    }

    /// The limit ahead, if `angle` has reached it.
    #[inline(always)]
    fn limit_at(&self, angle: f64) -> Option<f64> {
        // Unlike a `match`, which jumps through a table, this leaves a free part after one comparison.
        if self.mode == RotationMode::Free {
            None
        } else if matches!(self.mode, RotationMode::Up | RotationMode::SweepUp) {
            (angle >= self.high).then_some(self.high)
        } else {
            (angle <= self.low).then_some(self.low)
        }
    }

    /// Where `angle` is after `dt`, and whether that is the limit.
    #[inline(always)]
    fn after(&self, angle: f64, dt: f64) -> (f64, bool) {
        let angle = angle + self.speed * dt;
        self.limit_at(angle).map_or((angle, false), |limit| (limit, true))
    }

    /// Stops or reverses at a limit, and returns the level of `RobotOption 1` from which that is reported.
    #[cold]
    fn arrive(&mut self) -> u32 {
        let level;
        (*self, level) = match self.mode {
            RotationMode::SweepUp => (
                Rotation {
                    speed: -self.speed,
                    mode: RotationMode::SweepDown,
                    ..*self
                },
                2,
            ),
            RotationMode::SweepDown => (
                Rotation {
                    speed: -self.speed,
                    mode: RotationMode::SweepUp,
                    ..*self
                },
                2,
            ),
            _ => (Rotation::default(), 1),
        };
        level
    }
}

impl Robot {
    /// Calls `act` with the bit, the angle and the turn of each part in the mask.
    #[inline(always)]
    fn each_part(&mut self, parts: i32, mut act: impl FnMut(i32, &mut f64, &mut Rotation)) {
        if parts & BODY != 0 {
            act(BODY, &mut self.heading, &mut self.body_turn);
        }
        if parts & CANNON != 0 {
            act(CANNON, &mut self.cannon, &mut self.cannon_turn);
        }
        if parts & RADAR != 0 {
            act(RADAR, &mut self.radar, &mut self.radar_turn);
        }
    }

    #[inline(always)]
    pub(super) fn rotate(&mut self, rules: &Rules, parts: i32, speed: f64) {
        let speed = capped(rules, parts, speed);
        self.each_part(parts, |_, _, turn| {
            *turn = Rotation {
                speed,
                ..Rotation::default()
            }
        });
    }

    pub(super) fn rotate_amount(&mut self, rules: &Rules, parts: i32, speed: f64, amount: f64) {
        let speed = capped(rules, parts, speed);
        self.each_part(parts, |_, angle, turn| {
            *turn = Rotation::by(bounded(amount), *angle, speed)
        });
    }

    pub(super) fn rotate_to(&mut self, rules: &Rules, parts: i32, speed: f64, target: f64) {
        let (parts, target) = (parts & !BODY, bounded(target));
        let speed = capped(rules, parts, speed);
        self.each_part(parts, |_, angle, turn| {
            shift_towards(angle, target);
            *turn = Rotation::by(target - *angle, *angle, speed);
        });
    }

    pub(super) fn sweep(&mut self, rules: &Rules, parts: i32, speed: f64, low: f64, high: f64) {
        let (parts, low, high) = (parts & !BODY, bounded(low), bounded(high));
        let size = capped(rules, parts, speed).abs();
        // The radar starts from the direction that the cannon ended with.
        let mut upwards = speed >= 0.0;
        self.each_part(parts, |_, angle, turn| {
            shift_towards(angle, (low + high) / 2.0);
            if turn.speed != 0.0 {
                upwards = turn.speed > 0.0;
            }
            upwards = (upwards || *angle <= low) && *angle < high;
            let (speed, mode) = if upwards {
                (size, RotationMode::SweepUp)
            } else {
                (-size, RotationMode::SweepDown)
            };
            *turn = Rotation { speed, low, high, mode };
        });
    }

    /// What its heading and its radar's angle will be once it has turned for `dt`.
    #[inline(always)]
    pub(super) fn angles_after(&self, dt: f64) -> (f64, f64) {
        (
            self.body_turn.after(self.heading, dt).0,
            self.radar_turn.after(self.radar, dt).0,
        )
    }

    /// Turns every part for `dt`, and returns the mask of those that report reaching a limit.
    #[inline(always)]
    pub(super) fn turn(&mut self, dt: f64) -> i32 {
        let (wanted, mut reached) = (self.rotation_reports, 0);
        self.each_part(BODY | CANNON | RADAR, |part, angle, turn| {
            let has_arrived;
            (*angle, has_arrived) = turn.after(*angle, dt);
            if has_arrived {
                reached += if wanted >= turn.arrive() { part } else { 0 };
            }
        });
        reached
    }
}
