//! This module works out when a point that moves in a straight line crosses a circle.

use crate::math::{Vec2, max};

/// A course is a straight motion at a constant velocity.
#[derive(Clone, Copy)]
pub(crate) struct Course {
    pub from: Vec2,
    pub velocity: Vec2,
    pub speed_squared: f64,
}

impl Course {
    #[inline(always)]
    pub fn new(from: Vec2, velocity: Vec2) -> Course {
        Course {
            from,
            velocity,
            speed_squared: velocity.dot(velocity),
        }
    }

    /// Returns a course along a unit vector. On it a time is a distance, and takes no division.
    #[inline(always)]
    pub fn ray(from: Vec2, direction: Vec2) -> Course {
        Course {
            from,
            velocity: direction,
            speed_squared: 1.0,
        }
    }

    /// Returns the position that the course reaches at `time`.
    #[inline(always)]
    pub(super) fn position_at(&self, time: f64) -> Vec2 {
        self.from + self.velocity * time
    }
}

/// Returns the time at which the course first comes within `reach` of `centre`.
#[inline(always)]
pub(crate) fn disc_time(centre: Vec2, reach: f64, course: Course) -> Option<f64> {
    let gap = centre - course.from;
    let closing = gap.dot(course.velocity);
    let discriminant = closing * closing + course.speed_squared * (reach * reach - gap.dot(gap));
    if closing > 0.0 && discriminant >= 0.0 {
        Some(max((closing - discriminant.sqrt()) / course.speed_squared, 0.0))
    } else {
        None
    }
}

/// Returns the last time at which the course is `reach` from `centre`, which is when it leaves that circle.
#[inline(always)]
pub(super) fn exit_time(centre: Vec2, reach: f64, course: Course) -> Option<f64> {
    let gap = centre - course.from;
    let closing = gap.dot(course.velocity);
    let discriminant = closing * closing + course.speed_squared * (reach * reach - gap.dot(gap));
    if reach >= 0.0 && discriminant >= 0.0 {
        Some(max((closing + discriminant.sqrt()) / course.speed_squared, 0.0))
    } else {
        None
    }
}
