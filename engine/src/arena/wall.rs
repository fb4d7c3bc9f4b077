//! The shapes of walls, and when a moving disc touches each.
//!
//! Throughout, a disc of radius `size` leaves `from` with `velocity`.

use std::f64::consts::{PI, TAU};

use crate::math::{Vec2, dir, max};

/// A wall.
#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    /// Where it is.
    pub shape: Shape,
    /// How much speed a robot keeps. Above 1 it gains some.
    pub bounce: f64,
    /// How much it hurts.
    pub hardness: f64,
}

/// Where a wall is.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Shape {
    /// A circle to stay inside.
    InnerCircle { centre: Vec2, radius: f64 },
    /// A solid disc.
    Disc { centre: Vec2, radius: f64 },
    /// A strip with no end caps.
    Line(Line),
    /// Part of a ring, with no end caps.
    Arc(Arc),
}

/// A strip with two long faces.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// One end of its centre line.
    pub start: Vec2,
    /// The unit vector towards the other.
    pub along: Vec2,
    /// The distance between them.
    pub length: f64,
    /// Half its thickness.
    pub half_width: f64,
}

/// The part of a ring counter-clockwise from one angle.
#[derive(Clone, Debug, PartialEq)]
pub struct Arc {
    /// The ring's centre.
    pub centre: Vec2,
    /// The radius of its inner face.
    pub inner: f64,
    /// The radius of its outer face.
    pub outer: f64,
    /// Where it begins.
    pub start: f64,
    /// How far round it goes, from 0 to 2π.
    pub span: f64,
    /// The directions of its beginning, middle and end, so that a bearing takes no `atan2`.
    spokes: [Vec2; 3],
}

/// A straight motion.
#[derive(Clone, Copy)]
pub(crate) struct Course {
    pub from: Vec2,
    pub velocity: Vec2,
    pub speed_squared: f64,
}

impl Course {
    #[inline(always)]
    pub fn new(from: Vec2, velocity: Vec2) -> Course {
        Course { from, velocity, speed_squared: velocity.dot(velocity) }
    }

    /// One along a unit vector, on which a time is a distance and takes no division.
    #[inline(always)]
    pub fn ray(from: Vec2, direction: Vec2) -> Course {
        Course { from, velocity: direction, speed_squared: 1.0 }
    }
}

/// When the disc first comes within `reach` of `centre`.
#[inline(always)]
pub(crate) fn disc_time(centre: Vec2, reach: f64, Course { from, velocity, speed_squared }: Course) -> Option<f64> {
    let gap = centre - from;
    let closing = gap.dot(velocity);
    let discriminant = closing * closing + speed_squared * (reach * reach - gap.dot(gap));
    (closing > 0.0 && discriminant >= 0.0).then(|| max((closing - discriminant.sqrt()) / speed_squared, 0.0))
}

/// When the disc is last `reach` from `centre`.
#[inline(always)]
fn inner_time(centre: Vec2, reach: f64, Course { from, velocity, speed_squared }: Course) -> Option<f64> {
    let gap = centre - from;
    let closing = gap.dot(velocity);
    let discriminant = closing * closing + speed_squared * (reach * reach - gap.dot(gap));
    (reach >= 0.0 && discriminant >= 0.0).then(|| max((closing + discriminant.sqrt()) / speed_squared, 0.0))
}

impl Line {
    /// The other end of its centre line.
    pub fn end(&self) -> Vec2 {
        self.start + self.along * self.length
    }

    fn is_beside(&self, point: Vec2) -> bool {
        (0.0..=self.length).contains(&(point - self.start).dot(self.along))
    }

    /// How far the point is to the left of the centre line.
    fn offset(&self, point: Vec2) -> f64 {
        self.along.cross(point - self.start)
    }

    #[inline(always)]
    fn time(&self, Course { from, velocity, .. }: Course, size: f64) -> Option<f64> {
        let (offset, drift) = (self.offset(from), self.along.cross(velocity));
        if offset * drift >= 0.0 {
            return None;
        }
        let time = (offset.abs() - (self.half_width + size)) / drift.abs();
        (self.is_beside(from + velocity * time) && (time >= 0.0 || self.is_beside(from))).then_some(max(time, 0.0))
    }
}

impl Arc {
    /// The arc counter-clockwise from the angle `start` to `end`.
    pub(crate) fn new(centre: Vec2, inner: f64, outer: f64, start: f64, end: f64) -> Arc {
        let span = if end - start >= TAU { TAU } else { (end - start).rem_euclid(TAU) };
        Arc { centre, inner, outer, start, span, spokes: [start, start + span / 2.0, start + span].map(dir) }
    }

    /// The radius half way between its faces.
    pub fn middle(&self) -> f64 {
        (self.inner + self.outer) / 2.0
    }

    /// Whether the point's bearing from the centre is within the angles.
    fn spans(&self, point: Vec2) -> bool {
        let (ray, [start, middle, end]) = (point - self.centre, self.spokes);
        let (after_start, before_end) = (start.cross(ray) >= 0.0, ray.cross(end) >= 0.0);
        if self.span > PI { after_start || before_end } else { after_start && before_end && middle.dot(ray) >= 0.0 }
    }

    fn is_outside(&self, point: Vec2) -> bool {
        let ray = point - self.centre;
        ray.dot(ray) > self.middle() * self.middle()
    }

    #[inline(always)]
    fn time(&self, course @ Course { from, velocity, .. }: Course, size: f64) -> Option<f64> {
        let on_arc = |time: &f64| self.spans(from + velocity * *time);
        if self.is_outside(from) {
            let time = disc_time(self.centre, self.outer + size, course)?;
            if on_arc(&time) {
                return Some(time);
            }
        }
        inner_time(self.centre, self.inner - size, course).filter(on_arc)
    }
}

impl Shape {
    /// When the disc first touches the wall. The velocity is not zero.
    #[inline(always)]
    pub(crate) fn time(&self, course: Course, size: f64) -> Option<f64> {
        match self {
            Shape::InnerCircle { centre, radius } => inner_time(*centre, radius - size, course),
            Shape::Disc { centre, radius } => disc_time(*centre, radius + size, course),
            Shape::Line(line) => line.time(course, size),
            Shape::Arc(arc) => arc.time(course, size),
        }
    }

    /// How far `point` is from the wall, as if a line had no ends and an arc went all the way round.
    #[inline(always)]
    pub(crate) fn clearance(&self, point: Vec2) -> f64 {
        match self {
            Shape::InnerCircle { centre, radius } => radius - (point - *centre).length(),
            Shape::Disc { centre, radius } => (point - *centre).length() - radius,
            Shape::Line(line) => line.offset(point).abs() - line.half_width,
            Shape::Arc(arc) => ((point - arc.centre).length() - arc.middle()).abs() - (arc.outer - arc.middle()),
        }
    }

    /// How far a disc can go along a unit vector with its [`Shape::clearance`] above its size.
    #[inline(always)]
    pub(crate) fn free_way(&self, from: Vec2, direction: Vec2, size: f64) -> f64 {
        let (clearance, course) = (self.clearance(from) - size, Course::ray(from, direction));
        let way = match self {
            _ if clearance <= 0.0 => Some(0.0),
            Shape::InnerCircle { .. } | Shape::Disc { .. } => self.time(course, size),
            Shape::Line(line) => Some(clearance / line.along.cross(direction).abs()),
            Shape::Arc(arc) if arc.is_outside(from) => disc_time(arc.centre, arc.outer + size, course),
            Shape::Arc(arc) => inner_time(arc.centre, arc.inner - size, course),
        };
        way.unwrap_or(f64::INFINITY)
    }

    /// The direction in which the wall pushes a disc at `point`.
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

    /// Whether a disc placed at `point` touches the wall.
    pub(crate) fn overlaps(&self, point: Vec2, size: f64) -> bool {
        match self {
            Shape::InnerCircle { centre, radius } => (point - *centre).length() > radius - size,
            Shape::Disc { centre, radius } => (point - *centre).length() < radius + size,
            Shape::Line(line) => line.offset(point).abs() < line.half_width + size && line.is_beside(point),
            Shape::Arc(arc) => {
                let distance = (point - arc.centre).length();
                distance > arc.inner - size && distance < arc.outer + size && arc.spans(point)
            }
        }
    }
}
