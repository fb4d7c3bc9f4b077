//! What stays the same throughout a game: the rules and the walls.

use std::sync::Arc;

use crate::arena::Arena;
use crate::index::{Body, WallIndex};
use crate::math::{Vec2, max};
use crate::message::Object;
use crate::rules::Rules;
use crate::sweep::Contact;
use crate::text::TextError;

/// The rules and the arena of a game. Any number of games can share one.
#[derive(Debug)]
pub struct World {
    rules: Rules,
    arena: Arena,
    index: WallIndex,
}

impl World {
    /// Reads an arena file under these rules.
    pub fn new(rules: Rules, arena_text: &str) -> Result<Arc<World>, TextError> {
        let arena = Arena::parse(arena_text, rules.arena_scale)?;
        let shot_step = rules.shot_speed * rules.update_interval;
        let reach = max(rules.shot_radius + 1.6 * shot_step, 1.2 * rules.robot_radius + 0.6 * shot_step);
        Ok(Arc::new(World { index: WallIndex::new(&arena, reach), rules, arena }))
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The arena.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// Whether a disc placed here touches a wall.
    pub fn touches_wall(&self, centre: Vec2, size: f64) -> bool {
        let walls = &self.arena.walls;
        let anywhere = || walls.iter().any(|wall| wall.shape.overlaps(centre, size));
        let Some(near) = self.index.near(centre, Vec2::default(), size) else { return anywhere() };
        let touches = near.iter().any(|&wall| walls[usize::from(wall)].shape.overlaps(centre, size));
        #[cfg(test)]
        assert_eq!(touches, anywhere());
        touches
    }

    /// Whether the point has a line of sight to an exclusion point.
    pub fn is_outside(&self, point: Vec2) -> bool {
        self.arena.exclusion_points.iter().any(|&excluded| self.is_clear(point, excluded, 0.0))
    }

    /// Whether a disc can be placed here, as far as the walls go.
    pub fn has_room(&self, centre: Vec2, size: f64) -> bool {
        !self.touches_wall(centre, size) && !self.is_outside(centre)
    }

    /// Whether a disc gets straight from one point to the other without touching a wall.
    pub fn is_clear(&self, from: Vec2, to: Vec2, size: f64) -> bool {
        let mut first = Contact::none_within(1.0);
        if (to - from).dot(to - from) > 0.0 {
            self.sweep(from, to - from, size, &mut first);
        }
        first.body == Body::NONE
    }

    /// Makes `first` the first wall that a moving disc touches, if that is sooner. The velocity is not zero.
    #[inline(always)]
    pub(crate) fn sweep(&self, from: Vec2, velocity: Vec2, size: f64, first: &mut Contact) {
        match self.index.near(from, velocity * first.time, size) {
            Some([]) => {}
            near => self.sweep_among(near, from, velocity, size, first),
        }
    }

    fn sweep_among(&self, near: Option<&[u16]>, from: Vec2, velocity: Vec2, size: f64, first: &mut Contact) {
        let test = |wall| self.test(wall, from, velocity, size, first);
        match near {
            Some(walls) => walls.iter().copied().map(usize::from).for_each(test),
            None => self.index.along(from, velocity.unit(), size, test),
        }
    }

    /// The same for a point that goes along a unit vector.
    #[inline(always)]
    pub(crate) fn ray(&self, from: Vec2, direction: Vec2, first: &mut Contact) {
        self.index.along(from, direction, 0.0, |wall| self.test(wall, from, direction, 0.0, first));
    }

    #[inline(always)]
    fn test(&self, wall: usize, from: Vec2, velocity: Vec2, size: f64, first: &mut Contact) {
        if let Some(time) = self.arena.walls[wall].shape.time(from, velocity, size) {
            first.offer(time, Body::new(Object::Wall, wall), |body| body);
        }
    }
}
