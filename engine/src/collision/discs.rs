//! This module finds the robots, shots, cookies and mines that a disc touches. Their index picks the candidates, and
//! the exact test decides.

use fearless_simd::Simd;

use super::contact::{Contact, MovingDisc};
use super::index::{Circle, DiscIndex, Segment};
use super::object_ref::ObjectRef;
use super::wall_cache::ClearUntil;
use crate::arena::{Course, disc_time};
use crate::math::Vec2;
use crate::message::Object;
use crate::state::State;

/// These are the discs of a state, together with their index.
#[derive(Clone, Copy)]
pub(super) struct Discs<'a> {
    pub state: &'a State,
    pub index: &'a DiscIndex<ClearUntil>,
}

impl Discs<'_> {
    /// Returns whether a disc placed here overlaps any of them.
    #[inline(always)]
    pub fn overlap<S: Simd>(self, simd: S, centre: Vec2, radius: f64) -> bool {
        let mut overlaps = false;
        self.index.near(
            simd,
            Circle::around_moving_disc(centre, Vec2::default(), radius),
            ObjectRef::NONE,
            #[inline(always)]
            |object| overlaps |= self.overlaps_object(object, centre, radius),
        );
        overlaps
    }

    #[inline(always)]
    pub fn overlaps_object(self, object: ObjectRef, centre: Vec2, radius: f64) -> bool {
        (object.centre(self.state) - centre).length() < self.index.radius(object.kind()) + radius
    }

    /// Goes on with the search for a moving disc's first contact, after the walls have given `wall`.
    #[inline(always)]
    pub fn first_contact<S: Simd>(self, simd: S, disc: MovingDisc, wall: Contact, except: ObjectRef) -> Contact {
        let mut first = wall;
        if disc.is_moving() {
            self.index.near(
                simd,
                disc.bounds(),
                except,
                #[inline(always)]
                |object| self.test_course(object, disc.course(), disc.radius, &mut first),
            );
        }
        first
    }

    /// Goes on with the search for a ray's first contact, after the walls have given `wall`.
    #[inline(always)]
    pub fn first_ray_contact<S: Simd>(
        self,
        simd: S,
        from: Vec2,
        direction: Vec2,
        wall: Contact,
        except: ObjectRef,
    ) -> Contact {
        let path = Segment {
            from,
            direction,
            length: wall.time,
        };
        let mut first = wall;
        self.index.along(
            simd,
            path,
            except,
            #[inline(always)]
            |object| {
                self.test_course(object, Course::ray(from, direction), 0.0, &mut first);
                first.time
            },
        );
        first
    }

    /// Returns when a disc on this course touches the object.
    #[inline(always)]
    pub fn contact_time(self, object: ObjectRef, course: Course, radius: f64) -> Option<f64> {
        disc_time(
            object.centre(self.state),
            self.index.radius(object.kind()) + radius,
            course,
        )
    }

    #[inline(always)]
    fn test_course(self, object: ObjectRef, course: Course, radius: f64, first: &mut Contact) {
        if let Some(time) = self.contact_time(object, course, radius) {
            first.keep_sooner(Contact { time, object }, |object| tie_order(self.state, object));
        }
    }
}

/// Returns the key by which ties are settled. In it, a robot's index is replaced by its rank in the acting order.
#[cold]
fn tie_order(state: &State, object: ObjectRef) -> ObjectRef {
    if object.kind() != Object::Robot {
        return object;
    }
    let count = state.robots.len();
    ObjectRef::robot((object.index() + count - state.game.seat_shift as usize) % count)
}
