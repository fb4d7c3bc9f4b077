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

/// When the disc first comes within `reach` of `centre`.
#[inline(always)]
pub(crate) fn disc_time(centre: Vec2, reach: f64, from: Vec2, velocity: Vec2) -> Option<f64> {
    let gap = centre - from;
    let (closing, speed_squared) = (gap.dot(velocity), velocity.dot(velocity));
    let discriminant = closing * closing + speed_squared * (reach * reach - gap.dot(gap));
    (closing > 0.0 && discriminant >= 0.0).then(|| max((closing - discriminant.sqrt()) / speed_squared, 0.0))
}

/// When the disc is last `reach` from `centre`.
#[inline(always)]
fn inner_time(centre: Vec2, reach: f64, from: Vec2, velocity: Vec2) -> Option<f64> {
    let gap = centre - from;
    let (closing, speed_squared) = (gap.dot(velocity), velocity.dot(velocity));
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
    fn time(&self, from: Vec2, velocity: Vec2, size: f64) -> Option<f64> {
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
    fn time(&self, from: Vec2, velocity: Vec2, size: f64) -> Option<f64> {
        let on_arc = |time: &f64| self.spans(from + velocity * *time);
        if self.is_outside(from) {
            let time = disc_time(self.centre, self.outer + size, from, velocity)?;
            if on_arc(&time) {
                return Some(time);
            }
        }
        inner_time(self.centre, self.inner - size, from, velocity).filter(on_arc)
    }
}

impl Shape {
    /// When the disc first touches the wall. The velocity is not zero.
    #[inline(always)]
    pub(crate) fn time(&self, from: Vec2, velocity: Vec2, size: f64) -> Option<f64> {
        match self {
            Shape::InnerCircle { centre, radius } => inner_time(*centre, radius - size, from, velocity),
            Shape::Disc { centre, radius } => disc_time(*centre, radius + size, from, velocity),
            Shape::Line(line) => line.time(from, velocity, size),
            Shape::Arc(arc) => arc.time(from, velocity, size),
        }
    }

    /// Whether a disc placed at `point` is surely clear of the wall: a quick test, with no square root.
    #[inline(always)]
    pub(crate) fn is_beyond(&self, point: Vec2, size: f64) -> bool {
        let square = |centre: Vec2| (point - centre).dot(point - centre);
        let is_outside = |centre, radius: f64| square(centre) > (radius + size) * (radius + size);
        let is_inside = |centre, radius: f64| square(centre) < (radius - size) * (radius - size).abs();
        match self {
            Shape::InnerCircle { centre, radius } => is_inside(*centre, *radius),
            Shape::Disc { centre, radius } => is_outside(*centre, *radius),
            Shape::Line(line) => line.offset(point).abs() > line.half_width + size,
            Shape::Arc(arc) => is_outside(arc.centre, arc.outer) || is_inside(arc.centre, arc.inner),
        }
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
