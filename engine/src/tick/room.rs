//! This module says where a new robot, shot, cookie or mine can be placed.

use super::simulation::Simulation;
use crate::collision::Collisions;
use crate::math::{Vec2, vec2};
use crate::random::Stream;

impl<C: Collisions + ?Sized> Simulation<C> {
    /// Returns whether a disc placed here touches nothing and is not outside the arena.
    pub fn has_room(&self, centre: Vec2, radius: f64) -> bool {
        !self.collisions.is_occupied(&self.state, centre, radius) && self.world.has_room(centre, radius)
    }

    /// Draws positions evenly from within the boundary, and returns the first that has room for a disc.
    pub fn find_room(&self, stream: &mut Stream, radius: f64, attempts: usize) -> Option<Vec2> {
        let boundary = self.world.arena().boundary;
        for _ in 0..attempts {
            let x = stream.between(boundary.low.x, boundary.high.x);
            let y = stream.between(boundary.low.y, boundary.high.y);
            if self.has_room(vec2(x, y), radius) {
                return Some(vec2(x, y));
            }
        }
        None
    }
}
