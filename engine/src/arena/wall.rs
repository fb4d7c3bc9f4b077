//! This module has the shapes of walls, and works out when a moving disc touches each.
//!
//! Throughout, the moving disc has the radius `disc_radius`, and its centre follows a [`Course`].

use std::f64::consts::{PI, TAU};

use super::course::{Course, disc_time, exit_time};
use crate::math::{Vec2, dir, max};

/// A wall is a shape that robots bounce off.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    /// This says where the wall is.
    pub shape: Shape,
    /// This says how much of its speed a robot keeps in a bounce. Above 1, the robot gains speed.
    pub bounce: f64,
    /// This says how much a bounce hurts.
    pub hardness: f64,
}

/// A shape says where a wall is.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields are a circle's centre and radius")]
pub enum Shape {
    /// This is a circle that robots stay inside.
    InnerCircle { centre: Vec2, radius: f64 },
    /// This is a solid disc.
    Disc { centre: Vec2, radius: f64 },
    /// This is a strip with no end caps.
    Line(Line),
    /// This is part of a ring, with no end caps.
    Arc(Arc),
}

/// A line is a strip with two long faces.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// This is one end of its centre line.
    pub start: Vec2,
    /// This is the unit vector from `start` towards the other end.
    pub along: Vec2,
    /// This is the distance between the two ends.
    pub length: f64,
    /// This is half its thickness.
    pub half_width: f64,
}

/// An arc is the part of a ring that runs counter-clockwise from one angle.
#[derive(Clone, Debug, PartialEq)]
pub struct Arc {
    /// This is the ring's centre.
    pub centre: Vec2,
    /// This is the radius of its inner face.
    pub inner: f64,
    /// This is the radius of its outer face.
    pub outer: f64,
    /// The arc begins at this angle.
    pub start: f64,
    /// The arc goes this far round, from 0 to 2π.
    pub span: f64,
    /// These are the directions of its beginning, middle and end, so that testing a bearing takes no `atan2`.
    spokes: [Vec2; 3],
}

impl Line {
    /// Returns the end of its centre line that is opposite `start`.
    pub fn end(&self) -> Vec2 {
        self.start + self.along * self.length
    }

    /// Returns whether the point is level with some part of the line, rather than beyond an end.
    fn is_beside(&self, point: Vec2) -> bool {
        (0.0..=self.length).contains(&(point - self.start).dot(self.along))
    }

    /// Returns how far the point is to the left of the centre line.
    fn offset(&self, point: Vec2) -> f64 {
        self.along.cross(point - self.start)
    }

    #[inline(always)]
    fn contact_time(&self, course: Course, disc_radius: f64) -> Option<f64> {
        let offset = self.offset(course.from);
        let drift = self.along.cross(course.velocity);
        let is_receding = offset * drift >= 0.0;
        if is_receding {
            return None;
        }
        let time = (offset.abs() - (self.half_width + disc_radius)) / drift.abs();
        // A negative time means that the disc is within reach already, which counts only if it starts beside the line.
        let touches = self.is_beside(course.position_at(time)) && (time >= 0.0 || self.is_beside(course.from));
        touches.then_some(max(time, 0.0))
    }
}

impl Arc {
    /// Returns the arc that runs counter-clockwise from the angle `start` to `end`.
    pub(crate) fn new(centre: Vec2, inner: f64, outer: f64, start: f64, end: f64) -> Arc {
        let span = if end - start >= TAU {
            TAU
        } else {
            (end - start).rem_euclid(TAU)
        };
        let spokes = [start, start + span / 2.0, start + span].map(dir);
        Arc {
            centre,
            inner,
            outer,
            start,
            span,
            spokes,
        }
    }

    /// Returns the radius half way between its faces.
    pub fn middle(&self) -> f64 {
        (self.inner + self.outer) / 2.0
    }

    /// Returns whether the point's bearing from the centre is within the arc's angles.
    fn spans(&self, point: Vec2) -> bool {
        let ray = point - self.centre;
        let [start, middle, end] = self.spokes;
        let after_start = start.cross(ray) >= 0.0;
        let before_end = ray.cross(end) >= 0.0;
        if self.span > PI {
            after_start || before_end
        } else {
            after_start && before_end && middle.dot(ray) >= 0.0
        }
    }

    /// Returns whether the point is on the side of the outer face.
    fn is_outside(&self, point: Vec2) -> bool {
        let ray = point - self.centre;
        ray.dot(ray) > self.middle() * self.middle()
    }

    #[inline(always)]
    fn contact_time(&self, course: Course, disc_radius: f64) -> Option<f64> {
        if self.is_outside(course.from) {
            let time = disc_time(self.centre, self.outer + disc_radius, course)?;
            if self.spans(course.position_at(time)) {
                return Some(time);
            }
        }
        // The disc is inside the ring, or enters it through the gap, so only the inner face is left to touch.
        let time = exit_time(self.centre, self.inner - disc_radius, course)?;
        self.spans(course.position_at(time)).then_some(time)
    }
}

impl Shape {
    /// Returns the time at which the disc first touches the wall. The velocity must not be zero.
    #[inline(always)]
    pub(crate) fn contact_time(&self, course: Course, disc_radius: f64) -> Option<f64> {
        match self {
            Shape::InnerCircle { centre, radius } => exit_time(*centre, radius - disc_radius, course),
            Shape::Disc { centre, radius } => disc_time(*centre, radius + disc_radius, course),
            Shape::Line(line) => line.contact_time(course, disc_radius),
            Shape::Arc(arc) => arc.contact_time(course, disc_radius),
        }
    }

    /// Returns how far `point` is from the wall, as if a line had no ends and an arc went all the way round.
    #[inline(always)]
    pub(crate) fn clearance(&self, point: Vec2) -> f64 {
        match self {
            Shape::InnerCircle { centre, radius } => radius - (point - *centre).length(),
            Shape::Disc { centre, radius } => (point - *centre).length() - radius,
            Shape::Line(line) => line.offset(point).abs() - line.half_width,
            Shape::Arc(arc) => ((point - arc.centre).length() - arc.middle()).abs() - (arc.outer - arc.middle()),
        }
    }

    /// Returns how far a disc can go along a unit vector while its [`Shape::clearance`] is above its radius.
    #[inline(always)]
    pub(crate) fn clear_distance(&self, from: Vec2, direction: Vec2, disc_radius: f64) -> f64 {
        let clearance = self.clearance(from) - disc_radius;
        if clearance <= 0.0 {
            return 0.0;
        }
        let course = Course::ray(from, direction);
        let distance = match self {
            Shape::InnerCircle { .. } | Shape::Disc { .. } => self.contact_time(course, disc_radius),
            Shape::Line(line) => Some(clearance / line.along.cross(direction).abs()),
            Shape::Arc(arc) if arc.is_outside(from) => disc_time(arc.centre, arc.outer + disc_radius, course),
            Shape::Arc(arc) => exit_time(arc.centre, arc.inner - disc_radius, course),
        };
        distance.unwrap_or(f64::INFINITY)
    }

    /// Returns the direction in which the wall pushes a disc at `point`.
    pub(crate) fn normal(&self, point: Vec2) -> Vec2 {
        match self {
            Shape::InnerCircle { centre, .. } => (*centre - point).unit(),
            Shape::Disc { centre, .. } => (point - *centre).unit(),
            Shape::Line(line) if line.offset(point) > 0.0 => line.along.perp(),
            Shape::Line(line) => -line.along.perp(),
            Shape::Arc(arc) if arc.is_outside(point) => (point - arc.centre).unit(),
            Shape::Arc(arc) => (arc.centre - point).unit(),
        }
    }

    /// Returns whether a disc with its centre at `point` touches the wall.
    pub(crate) fn overlaps(&self, point: Vec2, disc_radius: f64) -> bool {
        match self {
            Shape::InnerCircle { centre, radius } => (point - *centre).length() > radius - disc_radius,
            Shape::Disc { centre, radius } => (point - *centre).length() < radius + disc_radius,
            Shape::Line(line) => line.offset(point).abs() < line.half_width + disc_radius && line.is_beside(point),
            Shape::Arc(arc) => {
                let distance = (point - arc.centre).length();
                distance > arc.inner - disc_radius && distance < arc.outer + disc_radius && arc.spans(point)
            }
        }
    }
}
