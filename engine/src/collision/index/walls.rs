//! This module has the index of walls, which is built once for an arena.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::bits::set_bits;
use super::bounds::{Circle, SLACK, Segment};
use super::capsules::{Capsule, CapsuleBlock, LANES, PathCapsule};
use crate::arena::Shape;
use crate::collision::object_ref::ObjectRef;
use crate::math::{Vec2, max, min};

/// Whether there is a wall to visit is hard for the CPU to predict, so it is asked once for a group of this many.
const GROUP: usize = u64::BITS as usize;

/// The wall index has a capsule round each wall but the inner circles. It names a wall by its index in the arena.
#[derive(Debug)]
pub struct WallIndex {
    /// These are the first walls of the arena.
    inner_circles: Vec<Circle>,
    /// These hold the rest, in order.
    blocks: Vec<CapsuleBlock>,
    /// The walls stretch at most this far from the origin.
    extent: f64,
}

/// The horizon says how far from some point a disc may still touch a wall.
pub struct Horizon {
    /// No wall is touched beyond this distance.
    pub distance: f64,
    /// This is more than rounding can move a wall.
    pub slack: f64,
}

impl WallIndex {
    pub fn new(shapes: &[Shape]) -> WallIndex {
        let mut inner_circles = Vec::new();
        let mut extent = 1.0;
        for shape in shapes {
            let Shape::InnerCircle { centre, radius } = *shape else {
                break;
            };
            inner_circles.push(Circle { centre, radius });
            extent = max(extent, centre.taxicab() + radius);
        }
        let capsules: Vec<Capsule> = shapes.iter().filter_map(Capsule::around).collect();
        WallIndex {
            inner_circles,
            blocks: capsules.chunks(LANES).map(CapsuleBlock::new).collect(),
            extent: capsules.iter().map(Capsule::extent).fold(extent, max),
        }
    }

    /// Returns the horizon of a disc at `point`.
    #[inline(always)]
    pub fn horizon(&self, point: Vec2, radius: f64) -> Horizon {
        let distance = self.extent + point.taxicab() + radius;
        Horizon {
            distance,
            slack: SLACK * distance,
        }
    }

    /// Visits every wall that may reach into a circle. Returns a distance from the circle's centre within which there
    /// is no other wall, or the least that `visit` returns if that is less.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, circle: Circle, mut visit: impl FnMut(usize) -> f64) -> f64 {
        let horizon = self.horizon(circle.centre, circle.radius);
        let reach = circle.radius + horizon.slack;
        let mut clearance = horizon.distance;
        for (wall, inner) in self.inner_circles.iter().enumerate() {
            let distance = inner.radius - (circle.centre - inner.centre).length();
            let limit = if distance <= reach { visit(wall) } else { distance };
            clearance = min(clearance, limit);
        }
        if self.blocks.is_empty() {
            return clearance - horizon.slack;
        }
        let mut nearest_unvisited = f32x16::splat(simd, f32::INFINITY);
        for (number, block) in self.blocks.iter().enumerate() {
            let distances = block.distances(simd, circle.centre);
            let is_near = distances.simd_le(reach as f32);
            nearest_unvisited = is_near.select(nearest_unvisited, nearest_unvisited.min(distances));
            for lane in set_bits(is_near.to_bitmask()) {
                clearance = min(clearance, visit(self.inner_circles.len() + number * LANES + lane));
            }
        }
        min(clearance, nearest_unvisited.reduce_min().into()) - horizon.slack
    }

    /// Visits every wall but `except` that a disc may touch on a path.
    #[inline(always)]
    pub fn along<S: Simd>(&self, simd: S, path: Segment, radius: f64, except: ObjectRef, mut visit: impl FnMut(usize)) {
        let horizon = self.horizon(path.from, radius);
        let radius = radius + horizon.slack;
        let half_length = min(path.length / 2.0, horizon.distance);
        let middle = path.from + path.direction * half_length;
        let end = path.from + path.direction * (2.0 * half_length);
        for (wall, inner) in self.inner_circles.iter().enumerate() {
            // An inner circle is touched on the way out, so a path that ends inside it doesn't touch it.
            let clear_radius = max(inner.radius - radius, 0.0);
            let offset = end - inner.centre;
            if offset.dot(offset) >= clear_radius * clear_radius && wall != except.index() {
                visit(wall);
            }
        }
        let capsule = PathCapsule {
            x: middle.x as f32,
            y: middle.y as f32,
            along_x: path.direction.x as f32,
            along_y: path.direction.y as f32,
            half_length: half_length as f32,
            radius: radius as f32,
        };
        for (number, group) in self.blocks.chunks(GROUP / LANES).enumerate() {
            let mut met = 0;
            for block in group.iter().rev() {
                met = met << LANES | block.meeting(simd, capsule).to_bitmask();
            }
            let first_wall = self.inner_circles.len() + GROUP * number;
            // This has no bit set if `except` is not in the group.
            let excepted = 1_u64.unbounded_shl(except.index().wrapping_sub(first_wall) as u32);
            for bit in set_bits(met & !excepted) {
                visit(first_wall + bit);
            }
        }
    }
}
