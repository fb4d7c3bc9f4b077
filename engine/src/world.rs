//! What stays the same throughout a game: the rules and the walls.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use crate::arena::{Arena, Course};
use crate::index::{Area, Body, WallIndex};
use crate::math::Vec2;
use crate::message::Object;
use crate::rules::Rules;
use crate::sweep::{Contact, RADAR_RANGE, Sweep};
use crate::text::TextError;

/// The rules and the arena of a game. Any number of games can share one.
#[derive(Debug)]
pub struct World {
    rules: Rules,
    arena: Arena,
    pub(crate) index: WallIndex,
    /// The widest vector instructions that this CPU has. They only filter and hash, so any gives the same bits.
    pub(crate) level: Level,
}

impl World {
    /// Reads an arena file under these rules.
    pub fn new(rules: Rules, arena_text: &str) -> Result<Arc<World>, TextError> {
        Arena::parse(arena_text, rules.arena_scale).map(|arena| Arc::new(World::from_arena(rules, arena)))
    }

    pub(crate) fn from_arena(rules: Rules, arena: Arena) -> World {
        World {
            index: WallIndex::new(&arena),
            rules,
            arena,
            level: Level::new(),
        }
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
        let (walls, mut touches) = (&self.arena.walls, false);
        dispatch!(self.level, simd => self.index.near(simd, Area { middle: centre, reach: size }, |wall| {
            touches |= walls[wall].shape.overlaps(centre, size);
            0.0
        }));
        #[cfg(test)]
        assert_eq!(touches, walls.iter().any(|wall| wall.shape.overlaps(centre, size)));
        touches
    }

    /// Whether the point has a line of sight to an exclusion point.
    pub fn is_outside(&self, point: Vec2) -> bool {
        self.arena
            .exclusion_points
            .iter()
            .any(|&excluded| self.is_clear(point, excluded, 0.0))
    }

    /// Whether a disc can be placed here, as far as the walls go.
    pub fn has_room(&self, centre: Vec2, size: f64) -> bool {
        !self.touches_wall(centre, size) && !self.is_outside(centre)
    }

    /// Whether a disc gets straight from one point to the other without touching a wall.
    pub fn is_clear(&self, from: Vec2, to: Vec2, size: f64) -> bool {
        self.first_wall(Sweep {
            from,
            velocity: to - from,
            size,
            within: 1.0,
        })
        .body
            == Body::NONE
    }

    /// The first wall that a moving disc touches.
    pub(crate) fn first_wall(&self, sweep: Sweep) -> Contact {
        let way = (
            sweep.from,
            sweep.velocity.unit(),
            sweep.velocity.length() * sweep.within,
        );
        let mut first = Contact::none_within(sweep.within);
        let test = |wall| self.sweep_at(wall, sweep, &mut first);
        dispatch!(self.level, simd => self.index.along(simd, way, sweep.size, usize::MAX, test));
        first
    }

    /// Offers `first` a moving disc's touch of one wall.
    #[inline(always)]
    pub(crate) fn sweep_at(&self, wall: usize, sweep: Sweep, first: &mut Contact) {
        if sweep.is_moving() {
            self.test(wall, sweep.course(), sweep.size, first);
        }
    }

    /// Where a point touches one wall, if there is one of that number, along a unit vector.
    #[inline(always)]
    pub(crate) fn ray_to(&self, wall: usize, from: Vec2, direction: Vec2) -> Contact {
        let mut contact = Contact::none_within(RADAR_RANGE);
        if wall < self.arena.walls.len() {
            self.test(wall, Course::ray(from, direction), 0.0, &mut contact);
        }
        contact
    }

    /// The first wall that a point touches along a unit vector, given one touch. Nothing behind that is tested.
    #[inline(always)]
    pub(crate) fn ray<S: Simd>(&self, simd: S, from: Vec2, direction: Vec2, mut first: Contact) -> Contact {
        let likely = first.body.index();
        // A round arena's lone wall leaves nothing to look for.
        if self.arena.walls.len() == 1 && likely == 0 {
            return first;
        }
        self.index.along(
            simd,
            (from, direction, first.time),
            0.0,
            likely,
            #[inline(always)]
            |wall| self.test(wall, Course::ray(from, direction), 0.0, &mut first),
        );
        first
    }

    #[inline(always)]
    fn test(&self, wall: usize, course: Course, size: f64, first: &mut Contact) {
        if let Some(time) = self.arena.walls[wall].shape.time(course, size) {
            first.offer(time, Body::new(Object::Wall, wall), |body| body);
        }
    }
}
