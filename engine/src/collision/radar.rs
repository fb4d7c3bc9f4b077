//! This module works out where every robot will face, and which wall its radar will point at, before any robot moves.
//!
//! Nothing that one robot does in a tick can change these for another. Each is a long chain of arithmetic, and in loops
//! as short as the ones here the CPU overlaps the chains.

use fearless_simd::Simd;

use super::contact::{Contact, RADAR_RANGE};
use super::walls::Walls;
use crate::math::{Vec2, dirs, vec2};
use crate::state::Robot;

/// These are a robot's heading, and its radar's angle from that heading.
pub(crate) struct Angles {
    pub heading: f64,
    pub radar: f64,
}

/// This holds what is known of one robot's view before the robots move.
#[derive(Clone, Copy, Debug)]
pub(super) struct RadarPrecompute {
    centre: Vec2,
    /// This is the unit vector along the robot's heading.
    pub forward: Vec2,
    /// This is the unit vector along its radar.
    pub beam: Vec2,
    /// The radar sees this unless a disc is in the way.
    pub wall: Contact,
}

impl RadarPrecompute {
    pub const UNKNOWN: RadarPrecompute = RadarPrecompute {
        centre: vec2(0.0, 0.0),
        forward: vec2(0.0, 0.0),
        beam: vec2(0.0, 0.0),
        wall: Contact::none_within(RADAR_RANGE),
    };
}

/// Brings `radars` up to date. It has an entry for each of the `robots`.
#[inline(always)]
pub(super) fn precompute<'a, S: Simd>(
    simd: S,
    walls: &Walls,
    robots: impl Iterator<Item = &'a Robot>,
    angles_of: impl Fn(&Robot) -> Angles,
    radars: &mut [RadarPrecompute],
) {
    for (robot, radar) in robots.zip(&mut *radars) {
        let angles = angles_of(robot);
        [radar.forward, radar.beam] = dirs([angles.heading, angles.heading + angles.radar]);
        radar.centre = robot.centre();
    }
    for radar in &mut *radars {
        // A radar mostly sees the wall that it saw last.
        radar.wall = walls.ray_contact_with(radar.wall.object, radar.centre, radar.beam);
    }
    for radar in radars {
        radar.wall = walls.first_ray_contact(simd, radar.centre, radar.beam, radar.wall);
    }
}
