//! This module defines a moving disc, and the contact that it makes.

use super::index::Circle;
use super::object_ref::ObjectRef;
use crate::arena::Course;
use crate::math::Vec2;

/// The radar sees this far, and reports this distance when it sees nothing.
pub(crate) const RADAR_RANGE: f64 = 1e10;

/// A contact says when an object is touched. During a search it is the soonest so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Contact {
    pub time: f64,
    pub object: ObjectRef,
}

impl Contact {
    /// Starts a search for a contact that is no later than `time`.
    pub(super) const fn none_within(time: f64) -> Contact {
        Contact {
            time,
            object: ObjectRef::NONE,
        }
    }

    /// Becomes the `other` contact if that is sooner, or if it is as soon and its object has a lower `tie_order`.
    #[inline(always)]
    pub(super) fn keep_sooner(&mut self, other: Contact, tie_order: impl Fn(ObjectRef) -> ObjectRef) {
        if other.time < self.time || (other.time == self.time && tie_order(other.object) < tie_order(self.object)) {
            *self = other;
        }
    }

    /// Ends a search, and returns the contact if there was one.
    #[inline(always)]
    pub(super) fn found(self) -> Option<Contact> {
        if self.object == ObjectRef::NONE {
            None
        } else {
            Some(self)
        }
    }
}

/// This is a disc that leaves `from` at a constant velocity, and is followed for `duration`.
#[derive(Clone, Copy)]
pub(crate) struct MovingDisc {
    pub from: Vec2,
    pub velocity: Vec2,
    pub radius: f64,
    pub duration: f64,
}

impl MovingDisc {
    /// Returns whether it has a velocity. A disc that has none touches nothing.
    #[inline(always)]
    pub(super) fn is_moving(&self) -> bool {
        self.course().speed_squared > 0.0
    }

    #[inline(always)]
    pub(super) fn course(&self) -> Course {
        Course::new(self.from, self.velocity)
    }

    /// Returns how far it moves if it touches nothing.
    #[inline(always)]
    pub(super) fn step(&self) -> Vec2 {
        self.velocity * self.duration
    }

    /// Returns where it ends if it touches nothing.
    #[inline(always)]
    pub(super) fn end(&self) -> Vec2 {
        self.from + self.step()
    }

    /// Returns a circle that it stays in.
    #[inline(always)]
    pub(super) fn bounds(&self) -> Circle {
        Circle::around_moving_disc(self.from, self.step(), self.radius)
    }
}
