//! This module puts a capsule round a wall, and tests sixteen capsules at a time.

use std::f64::consts::PI;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};

use crate::arena::{Arc, Shape};
use crate::math::{Vec2, dir, vec2};

/// A block has this many capsules.
pub(super) const LANES: usize = 16;

/// A capsule holds the points within `radius` of its axis, which reaches `half_length` from `middle` both ways `along`
/// a unit vector.
#[derive(Clone, Copy)]
pub(super) struct Capsule {
    middle: Vec2,
    along: Vec2,
    half_length: f64,
    radius: f64,
}

impl Capsule {
    /// This fills an unused lane. Its radius makes it far from everything.
    const UNUSED: Capsule = Capsule {
        middle: vec2(0.0, 0.0),
        along: vec2(1.0, 0.0),
        half_length: 0.0,
        radius: -f64::INFINITY,
    };

    /// Returns a capsule that holds the wall. An inner circle fills the rest of the plane, and has none.
    pub fn around(shape: &Shape) -> Option<Capsule> {
        match shape {
            Shape::InnerCircle { .. } => None,
            Shape::Disc { centre, radius } => Some(Capsule::around_disc(*centre, *radius)),
            Shape::Line(line) => Some(Capsule {
                middle: (line.start + line.end()) * 0.5,
                along: line.along,
                half_length: line.length / 2.0,
                radius: line.half_width,
            }),
            Shape::Arc(arc) if arc.span > PI => Some(Capsule::around_disc(arc.centre, arc.outer)),
            Shape::Arc(arc) => Some(Capsule::around_short_arc(arc)),
        }
    }

    fn around_disc(centre: Vec2, radius: f64) -> Capsule {
        Capsule {
            middle: centre,
            // Any axis would do. One that is askew to most walls and rays cuts off more of the rays that miss the disc.
            along: vec2(0.6, 0.8),
            half_length: 0.0,
            radius,
        }
    }

    /// Takes the arc's chord as the axis, moved out by half the arc's bulge, which halves the radius needed.
    fn around_short_arc(arc: &Arc) -> Capsule {
        let outwards = dir(arc.start + arc.span / 2.0);
        // This is one end of the arc, if x points outwards.
        let end = dir(arc.span / 2.0) * arc.middle();
        let half_bulge = (arc.middle() - end.x) / 2.0;
        Capsule {
            middle: arc.centre + outwards * (end.x + half_bulge),
            along: outwards.perp(),
            half_length: end.y,
            radius: arc.outer - arc.middle() + half_bulge,
        }
    }

    /// Returns a distance from the origin that no part of it is beyond.
    pub fn extent(&self) -> f64 {
        self.middle.taxicab() + self.half_length + self.radius
    }
}

/// This is the capsule that a moving disc covers, in the precision of a block.
#[derive(Clone, Copy)]
pub(super) struct PathCapsule {
    pub x: f32,
    pub y: f32,
    pub along_x: f32,
    pub along_y: f32,
    pub half_length: f32,
    pub radius: f32,
}

/// A block holds sixteen capsules, with an array for each of their numbers.
#[derive(Debug)]
#[repr(align(64))]
pub(super) struct CapsuleBlock {
    x: [f32; LANES],
    y: [f32; LANES],
    along_x: [f32; LANES],
    along_y: [f32; LANES],
    half_length: [f32; LANES],
    radius: [f32; LANES],
}

impl CapsuleBlock {
    /// Packs up to sixteen capsules.
    pub fn new(capsules: &[Capsule]) -> CapsuleBlock {
        let mut lanes = [Capsule::UNUSED; LANES];
        lanes[..capsules.len()].copy_from_slice(capsules);
        CapsuleBlock {
            x: lanes.map(|capsule| capsule.middle.x as f32),
            y: lanes.map(|capsule| capsule.middle.y as f32),
            along_x: lanes.map(|capsule| capsule.along.x as f32),
            along_y: lanes.map(|capsule| capsule.along.y as f32),
            half_length: lanes.map(|capsule| capsule.half_length as f32),
            radius: lanes.map(|capsule| capsule.radius as f32),
        }
    }

    /// Returns each capsule's distance from a point.
    #[inline(always)]
    pub fn distances<S: Simd>(&self, simd: S, point: Vec2) -> f32x16<S> {
        let x = f32x16::load_array(simd, self.x) - point.x as f32;
        let y = f32x16::load_array(simd, self.y) - point.y as f32;
        let along_x = f32x16::load_array(simd, self.along_x);
        let along_y = f32x16::load_array(simd, self.along_y);
        let half_length = f32x16::load_array(simd, self.half_length);
        let beyond_end = ((x * along_x + y * along_y).abs() - half_length).max(0.0);
        let aside = x * along_y - y * along_x;
        (beyond_end * beyond_end + aside * aside).sqrt() - f32x16::load_array(simd, self.radius)
    }

    /// Returns the lanes whose capsules may meet a path. Two capsules are apart if they are so across either's axis.
    #[inline(always)]
    pub fn meeting<S: Simd>(&self, simd: S, path: PathCapsule) -> mask32x16<S> {
        let x = f32x16::load_array(simd, self.x) - path.x;
        let y = f32x16::load_array(simd, self.y) - path.y;
        let along_x = f32x16::load_array(simd, self.along_x);
        let along_y = f32x16::load_array(simd, self.along_y);
        let half_length = f32x16::load_array(simd, self.half_length);
        let radii = f32x16::load_array(simd, self.radius) + path.radius;
        let sine = along_x.mul_sub(path.along_y, along_y * path.along_x).abs();
        let across_path = x.mul_sub(path.along_y, y * path.along_x).abs();
        let across_capsule = x.mul_sub(along_y, y * along_x).abs();
        across_path.simd_le(sine.mul_add(half_length, radii))
            & across_capsule.simd_le(sine.mul_add(path.half_length, radii))
    }
}
