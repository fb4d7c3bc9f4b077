//! This module implements [`Collisions`], from the walls, the discs and their caches.
//!
//! A move takes a fast path if its cache rules out the walls and the index finds no disc near it. Most moves do. The
//! others take a slow path, which searches for the first contact.
//!
//! The methods that every tick calls are inlined into the function that `dispatch.rs` makes of a tick, and get their
//! vector instructions from it. The others ask for theirs with `vectorized!`, so they can be called from anywhere.

use std::sync::Arc;

use fearless_simd::Simd;

use super::contact::{Contact, MovingDisc};
use super::discs::Discs;
use super::index::DiscIndex;
use super::interface::{Collisions, Hit, Timestep};
use super::object_ref::ObjectRef;
use super::radar::{self, Angles, RadarPrecompute};
use super::wall_cache::{ClearCircle, ClearUntil};
use super::walls::Walls;
#[cfg(test)]
use super::{contact::RADAR_RANGE, reference};
#[cfg(test)]
use crate::arena::Course;
use crate::math::Vec2;
use crate::message::Object;
use crate::rules::Rules;
use crate::state::{Robot, State};

/// A collider finds one game's collisions with the vector instructions `S`. All that it holds follows from the state.
#[derive(Clone, Debug)]
pub(crate) struct Collider<S> {
    simd: S,
    walls: Arc<Walls>,
    /// Only shots use their [`ClearUntil`].
    discs: DiscIndex<ClearUntil>,
    /// There is one for each robot of the roster.
    clear_circles: Vec<ClearCircle>,
    /// There is one for each acting robot, in the acting order, and there may be some to spare.
    radars: Vec<RadarPrecompute>,
}

/// Compiles a block with the vector instructions of `simd`, whether or not its caller has them.
macro_rules! vectorized {
    ($simd:expr, $block:block) => {
        $simd.vectorize(
            #[inline(always)]
            || $block,
        )
    };
}

impl<S: Simd> Collider<S> {
    pub fn new(simd: S, walls: Arc<Walls>, rules: &Rules, state: &State) -> Collider<S> {
        Collider {
            simd,
            walls,
            discs: DiscIndex::new(rules, state),
            clear_circles: vec![ClearCircle::default(); state.robots.len()],
            radars: vec![RadarPrecompute::UNKNOWN; state.robots.len()],
        }
    }

    #[inline(always)]
    pub fn simd(&self) -> S {
        self.simd
    }

    #[inline(always)]
    fn discs<'a>(&'a self, state: &'a State) -> Discs<'a> {
        Discs {
            state,
            index: &self.discs,
        }
    }

    /// Returns what a moving disc touches first, after the walls have given `wall`.
    #[inline(always)]
    fn finish_search(&self, state: &State, disc: MovingDisc, wall: Contact, except: ObjectRef) -> Option<Contact> {
        let discs = self.discs(state);
        let first = discs.first_contact(self.simd, disc, wall, except);
        #[cfg(test)]
        assert_eq!(
            first,
            reference::first_contact(discs, &self.walls, disc.course(), disc.radius, disc.duration, except)
        );
        first.found()
    }

    #[inline(always)]
    fn moving_disc(&self, kind: Object, from: Vec2, velocity: Vec2, duration: f64) -> MovingDisc {
        MovingDisc {
            from,
            velocity,
            radius: self.discs.radius(kind),
            duration,
        }
    }

    /// Moves shots from the index `first` on, and returns the index of the first that needs the slow path.
    #[inline(always)]
    fn advance_shots_fast(&mut self, state: &mut State, first: usize, duration: f64) -> Option<usize> {
        let end_us = state.game.time_us;
        for (index, shot) in (first..).zip(&mut state.shots[first..]) {
            let object = ObjectRef::shot(index);
            let disc = self.moving_disc(Object::Shot, shot.centre(), shot.velocity(), duration);
            // The cache of a removed shot covers nothing.
            let clear = *self.discs.cache(object);
            if !clear.covers(end_us) || self.discs.any_near(self.simd, clear.bounds(disc), object) {
                return Some(index);
            }
            self.discs.move_to(self.simd, object, disc.end());
            shot.set_centre(disc.end());
        }
        None
    }

    /// Moves one shot, or returns what it would touch. Inlined, this would take the registers of the fast path.
    #[inline(never)]
    fn advance_shot_slowly(&mut self, state: &mut State, index: usize, timestep: Timestep) -> Option<ObjectRef> {
        vectorized!(self.simd, {
            let object = ObjectRef::shot(index);
            if !self.discs.contains(object) {
                return None;
            }
            let shot = &state.shots[index];
            let disc = self.moving_disc(Object::Shot, shot.centre(), shot.velocity(), timestep.seconds);
            let end_us = state.game.time_us;
            let clear = self.discs.cache(object);
            let wall = if clear.covers(end_us) {
                Contact::none_within(disc.duration)
            } else {
                clear.renew(self.simd, &self.walls, disc, end_us - u64::from(timestep.micros))
            };
            if let Some(contact) = self.finish_search(state, disc, wall, object) {
                return Some(contact.object);
            }
            state.shots[index].set_centre(disc.end());
            self.discs.move_to(self.simd, object, disc.end());
            None
        })
    }

    /// Moves a robot unless it needs the slow path, and returns whether it did.
    #[inline(always)]
    fn advance_robot_fast(&mut self, robot: &mut Robot, index: usize, duration: f64) -> bool {
        let object = ObjectRef::robot(index);
        let disc = self.moving_disc(Object::Robot, robot.centre(), robot.velocity(), duration);
        let clear = &self.clear_circles[index];
        let Some(wall) = clear.first_contact(&self.walls, disc) else {
            return false;
        };
        if wall.found().is_some() || self.discs.any_near(self.simd, clear.bounds(disc), object) {
            return false;
        }
        self.discs.move_to(self.simd, object, disc.end());
        robot.set_centre(disc.end());
        true
    }

    /// Moves a robot, or returns what it would touch. Inlined, this would take the registers of the fast path.
    #[inline(never)]
    fn advance_robot_slowly(&mut self, state: &mut State, index: usize, duration: f64) -> Option<Contact> {
        vectorized!(self.simd, {
            let object = ObjectRef::robot(index);
            let robot = &state.robots[index];
            let disc = self.moving_disc(Object::Robot, robot.centre(), robot.velocity(), duration);
            let clear = &mut self.clear_circles[index];
            let wall = match clear.first_contact(&self.walls, disc) {
                Some(wall) => wall,
                None => clear.renew(self.simd, &self.walls, disc),
            };
            let contact = self.finish_search(state, disc, wall, object);
            if contact.is_none() {
                state.robots[index].set_centre(disc.end());
                self.discs.move_to(self.simd, object, disc.end());
            }
            contact
        })
    }
}

impl<S: Simd> Collisions for Collider<S> {
    fn is_occupied(&self, state: &State, centre: Vec2, radius: f64) -> bool {
        let is_occupied = vectorized!(self.simd, { self.discs(state).overlap(self.simd, centre, radius) });
        #[cfg(test)]
        assert_eq!(is_occupied, reference::is_occupied(self.discs(state), centre, radius));
        is_occupied
    }

    fn first_contact(&self, state: &State, disc: MovingDisc, except: ObjectRef) -> Option<Contact> {
        let wall = self.walls.first_contact(disc);
        vectorized!(self.simd, { self.finish_search(state, disc, wall, except) })
    }

    #[inline(always)]
    fn advance_shots(&mut self, state: &mut State, first: usize, timestep: Timestep) -> Option<Hit> {
        let mut next = first;
        loop {
            let shot = self.advance_shots_fast(state, next, timestep.seconds)?;
            if let Some(target) = self.advance_shot_slowly(state, shot, timestep) {
                return Some(Hit { shot, target });
            }
            next = shot + 1;
        }
    }

    #[inline(always)]
    fn advance_robot(&mut self, state: &mut State, robot: usize, duration: f64) -> Option<Contact> {
        if self.advance_robot_fast(&mut state.robots[robot], robot, duration) {
            None
        } else {
            self.advance_robot_slowly(state, robot, duration)
        }
    }

    fn resume_robot(&mut self, state: &mut State, robot: usize, duration: f64) -> Option<Contact> {
        self.advance_robot_slowly(state, robot, duration)
    }

    #[inline(always)]
    fn aim(&mut self, state: &State, acting: &[usize], angles: impl Fn(&Robot) -> Angles) {
        let roster = &state.robots[..];
        let robots = acting.iter().map(|&index| &roster[index]);
        radar::precompute(self.simd, &self.walls, robots, angles, &mut self.radars[..acting.len()]);
    }

    #[inline(always)]
    fn forward(&self, rank: usize) -> Vec2 {
        self.radars[rank].forward
    }

    #[inline(always)]
    fn radar_contact(&self, state: &State, robot: usize, rank: usize) -> Option<Contact> {
        let RadarPrecompute { beam, wall, .. } = self.radars[rank];
        let from = state.robots[robot].centre();
        let except = ObjectRef::robot(robot);
        let discs = self.discs(state);
        let first = discs.first_ray_contact(self.simd, from, beam, wall, except);
        #[cfg(test)]
        assert_eq!(
            first,
            reference::first_contact(discs, &self.walls, Course::ray(from, beam), 0.0, RADAR_RANGE, except)
        );
        first.found()
    }

    fn add(&mut self, kind: Object, centre: Vec2) {
        self.discs.push(kind, centre);
        if kind == Object::Robot {
            self.clear_circles.push(ClearCircle::default());
            self.radars.push(RadarPrecompute::UNKNOWN);
        }
    }

    fn remove(&mut self, object: ObjectRef) {
        self.discs.remove(object);
    }

    #[inline(always)]
    fn robot_moved(&mut self, robot: usize, centre: Vec2) {
        vectorized!(self.simd, {
            self.discs.move_to(self.simd, ObjectRef::robot(robot), centre);
        });
    }

    fn shot_deflected(&mut self, shot: usize) {
        *self.discs.cache(ObjectRef::shot(shot)) = ClearUntil::default();
    }

    #[inline(always)]
    fn end_tick(&mut self, state: &mut State) {
        self.discs.compact(Object::Shot, &mut state.shots);
        self.discs.compact(Object::Cookie, &mut state.cookies);
        self.discs.compact(Object::Mine, &mut state.mines);
        self.discs.regrid_if_due(state.game.tick);
    }
}
