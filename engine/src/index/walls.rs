//! The index of walls, built once for an arena: a capsule round each, tested sixteen at a time.

use std::f64::consts::PI;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::{Area, SLACK, bits};
use crate::arena::{Arena, Shape, Wall};
use crate::math::{Vec2, dir, max, min, vec2};

const LANES: usize = 16;

/// The points within `radius` of a segment, which reaches `half_length` from `middle` both ways `along` a unit vector.
#[derive(Clone, Copy)]
struct Capsule {
    middle: Vec2,
    along: Vec2,
    half_length: f64,
    radius: f64,
}

impl Capsule {
    /// One that holds the wall. An inner circle fills the rest of the plane, and has none.
    fn around(shape: &Shape) -> Option<Capsule> {
        // A disc has no axis. One askew to most walls and rays cuts off more of the rays that miss it.
        let disc = |middle, radius| Capsule {
            middle,
            along: vec2(0.6, 0.8),
            half_length: 0.0,
            radius,
        };
        Some(match shape {
            Shape::InnerCircle { .. } => return None,
            Shape::Disc { centre, radius } => disc(*centre, *radius),
            Shape::Line(line) => Capsule {
                middle: (line.start + line.end()) * 0.5,
                along: line.along,
                half_length: line.length / 2.0,
                radius: line.half_width,
            },
            Shape::Arc(arc) if arc.span > PI => disc(arc.centre, arc.outer),
            Shape::Arc(arc) => {
                // The chord is moved out by half the arc's bulge, which halves the radius needed.
                let (outwards, half) = (dir(arc.start + arc.span / 2.0), dir(arc.span / 2.0) * arc.middle());
                let bulge = (arc.middle() - half.x) / 2.0;
                Capsule {
                    middle: arc.centre + outwards * (half.x + bulge),
                    along: outwards.perp(),
                    half_length: half.y,
                    radius: arc.outer - arc.middle() + bulge,
                }
            }
        })
    }
}

/// Sixteen capsules. An unused lane has a radius of minus infinity, so that it is far from everything.
#[derive(Debug)]
#[repr(align(64))]
struct Block {
    x: [f32; LANES],
    y: [f32; LANES],
    along_x: [f32; LANES],
    along_y: [f32; LANES],
    half_length: [f32; LANES],
    radius: [f32; LANES],
}

impl Block {
    fn new(capsules: &[Capsule]) -> Block {
        let none = Capsule {
            middle: vec2(0.0, 0.0),
            along: vec2(1.0, 0.0),
            half_length: 0.0,
            radius: -f64::INFINITY,
        };
        let row = |part: fn(&Capsule) -> f64| std::array::from_fn(|at| part(capsules.get(at).unwrap_or(&none)) as f32);
        Block {
            x: row(|it| it.middle.x),
            y: row(|it| it.middle.y),
            along_x: row(|it| it.along.x),
            along_y: row(|it| it.along.y),
            half_length: row(|it| it.half_length),
            radius: row(|it| it.radius),
        }
    }

    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S) -> [f32x16<S>; 6] {
        let load = |row| f32x16::load_array(simd, row);
        [
            load(self.x),
            load(self.y),
            load(self.along_x),
            load(self.along_y),
            load(self.half_length),
            load(self.radius),
        ]
    }
}

#[derive(Debug)]
pub(crate) struct WallIndex {
    /// The centres and radii of the inner circles, which come first and have no capsule.
    inner_circles: Vec<(Vec2, f64)>,
    blocks: Vec<Block>,
    /// How far the walls stretch from the origin.
    extent: f64,
}

impl WallIndex {
    pub fn new(arena: &Arena) -> WallIndex {
        let capsules: Vec<Capsule> = arena
            .walls
            .iter()
            .filter_map(|wall| Capsule::around(&wall.shape))
            .collect();
        let inner_circle = |wall: &Wall| {
            if let Shape::InnerCircle { centre, radius } = wall.shape {
                Some((centre, radius))
            } else {
                None
            }
        };
        let inner_circles: Vec<_> = arena.walls.iter().map_while(inner_circle).collect();
        let sizes = capsules
            .iter()
            .map(|it| it.middle.taxicab() + it.half_length + it.radius);
        let extent = sizes
            .chain(inner_circles.iter().map(|&(centre, radius)| centre.taxicab() + radius))
            .fold(1.0, max);
        WallIndex {
            inner_circles,
            blocks: capsules.chunks(LANES).map(Block::new).collect(),
            extent,
        }
    }

    /// A distance from `point` that no wall is beyond, for a disc of radius `size`; and more than rounding can move one.
    #[inline(always)]
    pub fn range_and_slack(&self, point: Vec2, size: f64) -> (f64, f64) {
        let range = self.extent + point.taxicab() + size;
        (range, SLACK * range)
    }

    /// Visits every wall that may reach into an area. Returns a distance from its middle within which no other wall is,
    /// or the least that `visit` returns if that is less.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, Area { middle, reach }: Area, mut visit: impl FnMut(usize) -> f64) -> f64 {
        let (mut clearance, slack) = self.range_and_slack(middle, reach);
        for (wall, &(centre, radius)) in self.inner_circles.iter().enumerate() {
            let distance = radius - (middle - centre).length();
            clearance = min(
                clearance,
                if distance <= reach + slack {
                    visit(wall)
                } else {
                    distance
                },
            );
        }
        if self.blocks.is_empty() {
            return clearance - slack;
        }
        let mut nearest = f32x16::splat(simd, f32::INFINITY);
        for (number, block) in self.blocks.iter().enumerate() {
            let [x, y, along_x, along_y, half_length, radius] = block.rows(simd);
            let (x, y) = (x - middle.x as f32, y - middle.y as f32);
            let (beyond, aside) = (
                ((x * along_x + y * along_y).abs() - half_length).max(0.0),
                x * along_y - y * along_x,
            );
            let distance = (beyond * beyond + aside * aside).sqrt() - radius;
            let is_near = distance.simd_le((reach + slack) as f32);
            nearest = is_near.select(nearest, nearest.min(distance));
            for lane in bits(is_near.to_bitmask()) {
                clearance = min(clearance, visit(self.inner_circles.len() + number * LANES + lane));
            }
        }
        min(clearance, nearest.reduce_min().into()) - slack
    }

    /// Visits every wall but `except` that a disc of radius `size` may touch within `range` along the unit `direction`.
    #[inline(always)]
    pub fn along<S: Simd>(
        &self,
        simd: S,
        (from, direction, range): (Vec2, Vec2, f64),
        size: f64,
        except: usize,
        mut visit: impl FnMut(usize),
    ) {
        let (far, slack) = self.range_and_slack(from, size);
        let (size, half_way) = (size + slack, min(range / 2.0, far));
        let (middle, end) = (from + direction * half_way, from + direction * (2.0 * half_way));
        for (wall, &(centre, radius)) in self.inner_circles.iter().enumerate() {
            // An inner circle is touched on the way out, so not by a way that ends inside it.
            let room = max(radius - size, 0.0);
            if (end - centre).dot(end - centre) >= room * room && wall != except {
                visit(wall);
            }
        }
        let [middle_x, middle_y, dx, dy] = [middle.x as f32, middle.y as f32, direction.x as f32, direction.y as f32];
        let (size, half_way) = (size as f32, half_way as f32);
        // Whether there is a wall to visit is hard to foresee, so it is asked once for 64 of them.
        for (number, blocks) in self.blocks.chunks(64 / LANES).enumerate() {
            let mut met = 0;
            for block in blocks.iter().rev() {
                let [x, y, along_x, along_y, half_length, radius] = block.rows(simd);
                let (x, y, radius) = (x - middle_x, y - middle_y, radius + size);
                // The way and the capsule are apart if they are so across the way, or across the capsule.
                let sine = along_x.mul_sub(dy, along_y * dx).abs();
                let across_way = x.mul_sub(dy, y * dx).abs().simd_le(sine.mul_add(half_length, radius));
                let across_capsule = x
                    .mul_sub(along_y, y * along_x)
                    .abs()
                    .simd_le(sine.mul_add(half_way, radius));
                met = met << LANES | (across_way & across_capsule).to_bitmask();
            }
            let first = self.inner_circles.len() + 64 * number;
            let known = 1_u64.unbounded_shl(except.wrapping_sub(first) as u32);
            for lane in bits(met & !known) {
                visit(first + lane);
            }
        }
    }
}
