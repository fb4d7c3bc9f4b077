//! What stays the same throughout a game: the rules and the walls.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use crate::arena::Arena;
use crate::index::{Area, Body, WallIndex};
use crate::math::{Vec2, max, vec2};
use crate::message::Object;
use crate::rules::Rules;
use crate::sweep::{Contact, RADAR_RANGE};
use crate::text::TextError;

/// The rules and the arena of a game. Any number of games can share one.
#[derive(Debug)]
pub struct World {
    rules: Rules,
    arena: Arena,
    index: WallIndex,
    /// More than the indexes' rounding can move anything, in a usual move inside the boundary.
    pub(crate) slack: f64,
    /// The widest vector instructions that this CPU has. They only filter and hash, so any gives the same bits.
    pub(crate) level: Level,
}

impl World {
    /// Reads an arena file under these rules.
    pub fn new(rules: Rules, arena_text: &str) -> Result<Arc<World>, TextError> {
        Arena::parse(arena_text, rules.arena_scale).map(|arena| Arc::new(World::from_arena(rules, arena)))
    }

    pub(crate) fn from_arena(rules: Rules, arena: Arena) -> World {
        let shot_step = rules.shot_speed * rules.update_interval;
        let reach = max(rules.shot_radius + 0.8 * shot_step, rules.robot_radius + 0.3 * shot_step);
        let index = WallIndex::new(&arena, reach);
        World { slack: index.slack(), index, rules, arena, level: Level::new() }
    }

    /// The rules.
    #[inline]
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
        let Some(near) = self.index.near(centre, vec2(size, size)) else { return anywhere() };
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
        self.sweep(from, to - from, size, Contact::none_within(1.0)).body == Body::NONE
    }

    /// Whether a disc is surely clear of the walls wherever it is in an area.
    /// `None` if the area is so large or so far out that [`World::slack`] is not enough for it.
    #[inline(always)]
    pub(crate) fn is_open<S: Simd>(&self, simd: S, Area { middle, half, reach }: Area) -> Option<bool> {
        if let Some(is_open) = self.index.is_clear_of_few(simd, middle, reach) {
            return Some(is_open);
        }
        for &wall in self.index.near(middle, half)? {
            if !self.arena.walls[usize::from(wall)].shape.is_beyond(middle, reach) {
                return Some(false);
            }
        }
        Some(true)
    }

    /// The first wall that a moving disc touches, if that is sooner than `first`.
    #[inline(never)]
    pub(crate) fn sweep(&self, from: Vec2, velocity: Vec2, size: f64, mut first: Contact) -> Contact {
        let Area { middle, half, .. } = Area::swept(from, velocity, size, first.time);
        if velocity.dot(velocity) == 0.0 {
            return first;
        }
        match self.index.near(middle, half) {
            Some(walls) => walls.iter().for_each(|&wall| self.test(wall.into(), from, velocity, size, &mut first)),
            None => return self.sweep_far(from, velocity, size, first),
        }
        first
    }

    #[inline(never)]
    fn sweep_far(&self, from: Vec2, velocity: Vec2, size: f64, mut first: Contact) -> Contact {
        let way = (from, velocity.unit(), velocity.length() * first.time);
        let test = |wall| self.test(wall, from, velocity, size, &mut first);
        dispatch!(self.level, simd => self.index.along(simd, way, size, usize::MAX, test));
        first
    }

    /// Where a point touches one wall, if there is one of that number, along a unit vector.
    #[inline(always)]
    pub(crate) fn ray_to(&self, wall: usize, from: Vec2, direction: Vec2) -> Contact {
        let mut contact = Contact::none_within(RADAR_RANGE);
        if wall < self.arena.walls.len() {
            self.test(wall, from, direction, 0.0, &mut contact);
        }
        contact
    }

    /// The first wall that a point touches along a unit vector, given one touch. Nothing behind that is tested.
    #[inline(always)]
    pub(crate) fn ray<S: Simd>(&self, simd: S, from: Vec2, direction: Vec2, mut first: Contact) -> Contact {
        let likely = first.body.index();
        if self.arena.walls.len() == 1 && likely == 0 {
            return first;
        }
        self.index.along(
            simd,
            (from, direction, first.time),
            0.0,
            likely,
            #[inline(always)]
            |wall| self.test(wall, from, direction, 0.0, &mut first),
        );
        first
    }

    #[inline(always)]
    fn test(&self, wall: usize, from: Vec2, velocity: Vec2, size: f64, first: &mut Contact) {
        if let Some(time) = self.arena.walls[wall].shape.time(from, velocity, size) {
            first.offer(time, Body::new(Object::Wall, wall), |body| body);
        }
    }
}
