//! What stays the same throughout a game: the rules and the walls.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};

use crate::arena::{Arena, Course};
use crate::index::{Area, Body, WallIndex};
use crate::math::{Vec2, min};
use crate::message::Object;
use crate::rules::Rules;
use crate::sweep::{Contact, RADAR_RANGE, Sweep};
use crate::text::TextError;

/// A wall is beside a disc when the gap between them is less than this share of its radius.
const BESIDE: f64 = 0.3;

/// How far a disc can surely go, in any direction, without touching any wall but one.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub leeway: f64,
    /// The nearest wall, if it is very near. Robots scrape along walls for seconds, and would have no leeway at all.
    pub beside: Option<usize>,
}

/// The rules and the arena of a game. Any number of games can share one.
#[derive(Debug)]
pub struct World {
    rules: Rules,
    arena: Arena,
    index: WallIndex,
    /// The widest vector instructions that this CPU has. They only filter and hash, so any gives the same bits.
    pub(crate) level: Level,
}

impl World {
    /// Reads an arena file under these rules.
    pub fn new(rules: Rules, arena_text: &str) -> Result<Arc<World>, TextError> {
        Arena::parse(arena_text, rules.arena_scale).map(|arena| Arc::new(World::from_arena(rules, arena)))
    }

    pub(crate) fn from_arena(rules: Rules, arena: Arena) -> World {
        World { index: WallIndex::new(&arena), rules, arena, level: Level::new() }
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
        self.arena.exclusion_points.iter().any(|&excluded| self.is_clear(point, excluded, 0.0))
    }

    /// Whether a disc can be placed here, as far as the walls go.
    pub fn has_room(&self, centre: Vec2, size: f64) -> bool {
        !self.touches_wall(centre, size) && !self.is_outside(centre)
    }

    /// Whether a disc gets straight from one point to the other without touching a wall.
    pub fn is_clear(&self, from: Vec2, to: Vec2, size: f64) -> bool {
        let (step, mut first) = (to - from, Contact::none_within(1.0));
        let sweep = Sweep { from, velocity: step, size, within: first.time };
        if sweep.is_moving() {
            let test = |wall| self.test(wall, sweep.course(), size, &mut first);
            dispatch!(self.level, simd => self.index.along(simd, (from, step.unit(), step.length()), size, usize::MAX, test));
        }
        first.body == Body::NONE
    }

    /// The first wall that a moving disc touches, and the room that it has at the end of the move if that is none.
    #[inline(always)]
    pub(crate) fn sweep<S: Simd>(&self, simd: S, sweep: Sweep) -> (Contact, Room) {
        let (Area { middle, reach }, mut first) = (sweep.area(), Contact::none_within(sweep.within));
        let (mut beside, mut least) = (None, f64::INFINITY);
        let clearance = self.index.near(
            simd,
            Area { middle, reach: reach + BESIDE * sweep.size },
            #[inline(always)]
            |wall| {
                if sweep.is_moving() {
                    self.test(wall, sweep.course(), sweep.size, &mut first);
                }
                let clearance = self.arena.walls[wall].shape.clearance(middle);
                if clearance < least {
                    beside = Some(wall);
                    return std::mem::replace(&mut least, clearance);
                }
                clearance
            },
        );
        // Testing that wall on every move would be a waste once the disc has left it, so this leeway is kept short.
        let most = if beside.is_some() { 2.0 * sweep.size } else { f64::INFINITY };
        (first, Room { leeway: min(clearance - reach, most), beside })
    }

    /// Whether a moving disc may touch one wall.
    #[inline(always)]
    pub(crate) fn may_touch(&self, wall: usize, sweep: Sweep) -> bool {
        sweep.is_moving()
            && self.arena.walls[wall].shape.time(sweep.course(), sweep.size).is_some_and(|time| time <= sweep.within)
    }

    /// How far a disc can surely go straight on without touching a wall, in [taxicab](Vec2::taxicab) length.
    #[inline(always)]
    pub(crate) fn free_way<S: Simd>(&self, simd: S, from: Vec2, velocity: Vec2, size: f64) -> f64 {
        let ((range, slack), direction) = (self.index.range_and_slack(from, size), velocity.unit());
        let mut way = range;
        self.index.along(
            simd,
            (from, direction, range),
            size,
            usize::MAX,
            #[inline(always)]
            |wall| {
                way = min(way, self.arena.walls[wall].shape.free_way(from, direction, size + slack));
            },
        );
        way * direction.taxicab()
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
