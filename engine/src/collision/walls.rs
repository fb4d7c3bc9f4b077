//! This module finds the walls that a disc touches. Their index picks the candidates, and the exact test decides.

use fearless_simd::{Level, Simd, dispatch};

use super::contact::{Contact, MovingDisc, RADAR_RANGE};
use super::index::{Circle, Segment, WallIndex};
use super::object_ref::ObjectRef;
use crate::arena::{Arena, Course, Shape};
use crate::math::Vec2;
use crate::message::Object;

/// These are an arena's walls, ready to be searched. All games in the arena share them.
#[derive(Debug)]
pub(crate) struct Walls {
    pub(super) shapes: Vec<Shape>,
    pub(super) index: WallIndex,
    level: Level,
}

impl Walls {
    /// Indexes the walls, to be searched with the vector instructions of `level`.
    pub fn new(arena: &Arena, level: Level) -> Walls {
        let shapes: Vec<Shape> = arena.walls.iter().map(|wall| wall.shape.clone()).collect();
        Walls {
            index: WallIndex::new(&shapes),
            shapes,
            level,
        }
    }

    /// Returns the vector instructions to use. They only filter and hash, so any level gives the same bits.
    pub fn level(&self) -> Level {
        self.level
    }

    /// Returns whether a disc placed here touches a wall.
    pub fn overlap(&self, centre: Vec2, radius: f64) -> bool {
        let mut touches = false;
        let test = |wall: usize| {
            touches |= self.shapes[wall].overlaps(centre, radius);
            // The clearance is of no interest here.
            0.0
        };
        dispatch!(self.level, simd => self.index.near(simd, Circle { centre, radius }, test));
        #[cfg(test)]
        assert_eq!(touches, self.shapes.iter().any(|shape| shape.overlaps(centre, radius)));
        touches
    }

    /// Returns whether a moving disc touches a wall.
    pub fn block(&self, disc: MovingDisc) -> bool {
        self.first_contact(disc).found().is_some()
    }

    /// Searches for the first wall that a moving disc touches.
    pub(super) fn first_contact(&self, disc: MovingDisc) -> Contact {
        let path = Segment {
            from: disc.from,
            direction: disc.velocity.unit(),
            length: disc.velocity.length() * disc.duration,
        };
        let mut first = Contact::none_within(disc.duration);
        let test = |wall| self.test_disc(wall, disc, &mut first);
        dispatch!(self.level, simd => self.index.along(simd, path, disc.radius, ObjectRef::NONE, test));
        first
    }

    /// Updates `first` if a moving disc touches this wall sooner.
    #[inline(always)]
    pub(super) fn test_disc(&self, wall: usize, disc: MovingDisc, first: &mut Contact) {
        if disc.is_moving() {
            self.test_course(wall, disc.course(), disc.radius, first);
        }
    }

    /// Searches for a ray's contact with just one wall, which may be [`ObjectRef::NONE`].
    #[inline(always)]
    pub(super) fn ray_contact_with(&self, wall: ObjectRef, from: Vec2, direction: Vec2) -> Contact {
        let mut contact = Contact::none_within(RADAR_RANGE);
        if wall.index() < self.shapes.len() {
            self.test_course(wall.index(), Course::ray(from, direction), 0.0, &mut contact);
        }
        contact
    }

    /// Searches for the first wall that a ray meets, given one `known` contact. Nothing behind that is tested.
    #[inline(always)]
    pub(super) fn first_ray_contact<S: Simd>(&self, simd: S, from: Vec2, direction: Vec2, known: Contact) -> Contact {
        // A round arena's lone wall leaves nothing to look for.
        if self.shapes.len() == 1 && known.object.index() == 0 {
            return known;
        }
        let path = Segment {
            from,
            direction,
            length: known.time,
        };
        let mut first = known;
        self.index.along(
            simd,
            path,
            0.0,
            known.object,
            #[inline(always)]
            |wall| self.test_course(wall, Course::ray(from, direction), 0.0, &mut first),
        );
        first
    }

    #[inline(always)]
    fn test_course(&self, wall: usize, course: Course, radius: f64, first: &mut Contact) {
        if let Some(time) = self.shapes[wall].contact_time(course, radius) {
            let object = ObjectRef::new(Object::Wall, wall);
            first.keep_sooner(Contact { time, object }, |wall| wall);
        }
    }
}
