//! This module remembers how far robots and shots can go before the walls need another look. Most moves then test no
//! wall at all.

use fearless_simd::Simd;

use super::contact::{Contact, MovingDisc};
use super::index::{Circle, Segment, padded};
use super::object_ref::ObjectRef;
use super::walls::Walls;
use crate::math::{Vec2, max, min};

/// A wall is close to a robot when the gap between them is less than this share of the robot's radius.
const CLOSE_GAP: f64 = 0.3;

/// A robot's centre can go anywhere in this circle, and the robot will touch no wall but `close_wall`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ClearCircle {
    centre: Vec2,
    radius_squared: f64,
    /// This is the nearest wall, if it is close. Robots scrape along walls for seconds, and a circle that had to be
    /// clear of that wall too would be empty.
    close_wall: Option<usize>,
    /// This is the robot's [`padded`] radius.
    padded_radius: f64,
}

impl ClearCircle {
    /// Searches for the first wall that a robot touches. Returns `None` if the robot's path leaves the circle.
    #[inline(always)]
    pub fn first_contact(&self, walls: &Walls, robot: MovingDisc) -> Option<Contact> {
        if !(self.contains(robot.from) && self.contains(robot.end())) {
            return None;
        }
        let mut first = Contact::none_within(robot.duration);
        if let Some(wall) = self.close_wall {
            walls.test_disc(wall, robot, &mut first);
        }
        Some(first)
    }

    /// Searches all walls for the first that a robot touches, and becomes a circle round the robot's path.
    #[inline(always)]
    pub fn renew<S: Simd>(&mut self, simd: S, walls: &Walls, robot: MovingDisc) -> Contact {
        let path = robot.bounds();
        let centre = path.centre;
        let mut first = Contact::none_within(robot.duration);
        let mut close_wall = None;
        let mut least_clearance = f64::INFINITY;
        let clearance_of_others = walls.index.near(
            simd,
            Circle {
                centre,
                radius: path.radius + CLOSE_GAP * robot.radius,
            },
            #[inline(always)]
            |wall| {
                walls.test_disc(wall, robot, &mut first);
                let clearance = walls.shapes[wall].clearance(centre);
                if clearance < least_clearance {
                    // This wall no longer limits the circle, but the one that was closest before it does.
                    close_wall = Some(wall);
                    return std::mem::replace(&mut least_clearance, clearance);
                }
                clearance
            },
        );
        // Testing the close wall on every move would be a waste once the robot has left it, so such a circle is small.
        let largest_radius = match close_wall {
            Some(_) => 2.0 * robot.radius + path.radius,
            None => f64::INFINITY,
        };
        let radius = max(min(clearance_of_others - robot.radius, largest_radius), 0.0);
        *self = ClearCircle {
            centre,
            radius_squared: radius * radius,
            close_wall,
            padded_radius: padded(robot.radius, centre.taxicab() + 2.0 * radius),
        };
        #[cfg(test)]
        self.assert_clear(walls, radius, robot.radius);
        first
    }

    /// Returns a circle that holds a robot whose path is within this one.
    #[inline(always)]
    pub fn bounds(&self, robot: MovingDisc) -> Circle {
        Circle::around_step(robot.from, robot.step(), robot.step().taxicab(), self.padded_radius)
    }

    #[inline(always)]
    fn contains(&self, point: Vec2) -> bool {
        let offset = point - self.centre;
        offset.dot(offset) < self.radius_squared
    }

    /// Checks the circle itself, because a robot seldom goes to the very edge of one that is too large.
    #[cfg(test)]
    fn assert_clear(&self, walls: &Walls, radius: f64, robot_radius: f64) {
        for (wall, shape) in walls.shapes.iter().enumerate() {
            if radius != 0.0 && self.close_wall != Some(wall) {
                assert!(!shape.overlaps(self.centre, (robot_radius + radius) * (1.0 - 1e-12)));
            }
        }
    }
}

/// A shot that flies straight on touches no wall before this game time.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ClearUntil {
    time_us: u64,
    speed: f64,
    /// This is the shot's [`padded`] radius.
    padded_radius: f64,
}

impl ClearUntil {
    /// Returns whether the shot is still clear of the walls at this game time.
    #[inline(always)]
    pub fn covers(&self, time_us: u64) -> bool {
        time_us < self.time_us
    }

    /// Searches all walls for the first that a shot touches as it sets out at the game time `start_us`, and becomes
    /// the time until which it is clear.
    #[inline(always)]
    pub fn renew<S: Simd>(&mut self, simd: S, walls: &Walls, shot: MovingDisc, start_us: u64) -> Contact {
        let horizon = walls.index.horizon(shot.from, shot.radius);
        let speed = shot.velocity.length();
        let path = Segment {
            from: shot.from,
            direction: shot.velocity.unit(),
            length: horizon.distance,
        };
        let mut clear_distance = horizon.distance;
        let mut first = Contact::none_within(shot.duration);
        walls.index.along(
            simd,
            path,
            shot.radius,
            ObjectRef::NONE,
            #[inline(always)]
            |wall| {
                let distance =
                    walls.shapes[wall].clear_distance(path.from, path.direction, shot.radius + horizon.slack);
                clear_distance = min(clear_distance, distance);
                if distance <= speed * shot.duration {
                    walls.test_disc(wall, shot, &mut first);
                }
            },
        );
        *self = ClearUntil {
            time_us: start_us + u64::from((clear_distance / speed * 1e6) as u32),
            speed,
            padded_radius: padded(shot.radius, shot.from.taxicab() + 2.0 * clear_distance),
        };
        first
    }

    /// Returns a circle that holds the shot during a move that this covers.
    #[inline(always)]
    pub fn bounds(&self, shot: MovingDisc) -> Circle {
        Circle::around_step(shot.from, shot.step(), self.speed * shot.duration, self.padded_radius)
    }
}
