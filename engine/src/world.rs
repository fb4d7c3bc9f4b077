//! This module defines what stays the same throughout a game: the rules and the arena.

use std::sync::Arc;

use fearless_simd::Level;

use crate::arena::Arena;
use crate::collision::{MovingDisc, Walls};
use crate::math::Vec2;
use crate::rules::Rules;
use crate::text::TextError;

/// A world is the rules and the arena of a game. Any number of games can share one.
#[derive(Debug)]
pub struct World {
    rules: Rules,
    arena: Arena,
    walls: Arc<Walls>,
}

impl World {
    /// Reads an arena file under these rules.
    pub fn new(rules: Rules, arena_text: &str) -> Result<Arc<World>, TextError> {
        let arena = Arena::parse(arena_text, rules.arena_scale)?;
        let widest_level = Level::new();
        Ok(World::from_arena(rules, arena, widest_level))
    }

    /// Returns a world whose games use the vector instructions of `level`.
    pub(crate) fn from_arena(rules: Rules, arena: Arena, level: Level) -> Arc<World> {
        let walls = Arc::new(Walls::new(&arena, level));
        Arc::new(World { rules, arena, walls })
    }

    /// Returns the rules.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Returns the arena.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    pub(crate) fn walls(&self) -> &Arc<Walls> {
        &self.walls
    }

    /// Returns whether a disc placed here touches a wall.
    pub fn touches_wall(&self, centre: Vec2, radius: f64) -> bool {
        self.walls.overlap(centre, radius)
    }

    /// Returns whether the point has a line of sight to an exclusion point.
    pub fn is_outside(&self, point: Vec2) -> bool {
        let mut exclusion_points = self.arena.exclusion_points.iter();
        exclusion_points.any(|&excluded| self.is_clear(point, excluded, 0.0))
    }

    /// Returns whether a disc can be placed here, as far as the walls go.
    pub fn has_room(&self, centre: Vec2, radius: f64) -> bool {
        !self.touches_wall(centre, radius) && !self.is_outside(centre)
    }

    /// Returns whether a disc gets straight from one point to the other without touching a wall.
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f64) -> bool {
        !self.walls.block(MovingDisc {
            from,
            velocity: to - from,
            radius,
            duration: 1.0,
        })
    }
}
