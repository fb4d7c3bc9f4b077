//! This module lists all that the rules may ask about collisions.

use std::fmt::Debug;

use super::contact::{Contact, MovingDisc};
use super::object_ref::ObjectRef;
use super::radar::Angles;
use crate::math::Vec2;
use crate::message::Object;
use crate::state::{Robot, State};

/// A timestep is the length of a tick, in both of the units that a tick needs.
#[derive(Clone, Copy)]
pub(crate) struct Timestep {
    pub micros: u32,
    pub seconds: f64,
}

impl Timestep {
    #[inline]
    pub fn from_micros(micros: u32) -> Timestep {
        Timestep {
            micros,
            seconds: f64::from(micros) / 1e6,
        }
    }
}

/// The shot with the index `shot` would touch `target` in this tick.
pub(crate) struct Hit {
    pub shot: usize,
    pub target: ObjectRef,
}

/// This finds what the objects of one game touch. It has to be told when one appears or goes, and when the rules move
/// one themselves.
///
/// Of two objects that are touched at the same time, the one whose kind comes first in [`Object`] counts. Within a
/// kind, robots go by their acting order, and the rest by the order of their lists.
pub(crate) trait Collisions: Debug {
    /// Returns whether a disc placed here would overlap a robot, a shot, a cookie or a mine.
    fn is_occupied(&self, state: &State, centre: Vec2, radius: f64) -> bool;

    /// Returns the first thing that a moving disc touches, leaving out the object `except`.
    fn first_contact(&self, state: &State, disc: MovingDisc, except: ObjectRef) -> Option<Contact>;

    /// Moves the shots from the index `first` on to where they are at the end of the tick, which is the state's time.
    /// Stops at a shot that would touch something, and returns that hit without moving the shot.
    fn advance_shots(&mut self, state: &mut State, first: usize, timestep: Timestep) -> Option<Hit>;

    /// Moves a robot at its velocity for `duration`. If it would touch something, returns that without moving it.
    fn advance_robot(&mut self, state: &mut State, robot: usize, duration: f64) -> Option<Contact>;

    /// Does what [`Collisions::advance_robot`] does, for a robot that goes on from a contact.
    fn resume_robot(&mut self, state: &mut State, robot: usize, duration: f64) -> Option<Contact>;

    /// Takes note of the angles that the `acting` robots will have once they have rotated in this tick.
    /// [`Collisions::forward`] and [`Collisions::radar_contact`] then take a robot's `rank`, its index in `acting`.
    fn aim(&mut self, state: &State, acting: &[usize], angles: impl Fn(&Robot) -> Angles)
    where
        Self: Sized;

    /// Returns the unit vector along a robot's heading.
    fn forward(&self, rank: usize) -> Vec2;

    /// Returns what a robot's radar sees. The contact's time is the distance. The robot must not have moved since
    /// [`Collisions::aim`].
    fn radar_contact(&self, state: &State, robot: usize, rank: usize) -> Option<Contact>;

    /// Takes note of an object that has been added to the end of its list.
    fn add(&mut self, kind: Object, centre: Vec2);

    /// Takes an object out of the arena. It stays in the state's list until [`Collisions::end_tick`].
    fn remove(&mut self, object: ObjectRef);

    /// Takes note that the rules have moved a robot.
    fn robot_moved(&mut self, robot: usize, centre: Vec2);

    /// Takes note that the rules have changed a shot's velocity.
    fn shot_deflected(&mut self, shot: usize);

    /// Drops the removed shots, cookies and mines from the state's lists.
    fn end_tick(&mut self, state: &mut State);
}
