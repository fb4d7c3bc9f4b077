//! This module decides where robots start: at random, or on the points of a layout.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::sync::Arc;

use crate::game::Game;
use crate::math::Vec2;
use crate::message::Object;
use crate::random::{Purpose, Stream};
use crate::state::{Robot, State};
use crate::world::World;

/// This many random positions are tried for one robot.
const ATTEMPTS: usize = 10_000;

/// These are an arena's start points, and the layouts made of them. Points are counted from 0 here, and from 1 in
/// files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Starts {
    /// The points are in the units of the arena's file.
    pub points: Vec<Vec2>,
    /// A search for layouts leaves these points unused.
    pub exclude: Vec<usize>,
    /// These are the pairs of neighbouring points. With `None`, they are derived.
    pub neighbours: Option<Vec<[usize; 2]>>,
    /// For a number of robots, this has the sets of that many points from which a game draws one.
    pub layouts: BTreeMap<usize, Vec<Vec<usize>>>,
}

impl Starts {
    /// Draws a layout and deals out its points, if there is a layout for this many robots.
    fn deal(&self, robots: usize, stream: &mut Stream) -> Option<Deal> {
        let layouts = self.layouts.get(&robots)?;
        if layouts.is_empty() {
            return None;
        }
        let layout = stream.below(layouts.len());
        let mut points = layouts[layout].clone();
        stream.shuffle(&mut points);
        Some(Deal { layout, points })
    }
}

/// A deal is the layout that a game drew, and the way in which its points were dealt out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deal {
    /// This is the layout's index among those for this number of robots.
    pub layout: usize,
    /// This has each robot's point.
    pub points: Vec<usize>,
}

/// The arena is too small for the robots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no room for robot {} of {robots}; expected a larger floor inside the boundary, or fewer robots", placed + 1)]
pub struct NoRoom {
    /// This many robots found room.
    pub placed: usize,
    /// The game has this many robots.
    pub robots: usize,
}

/// This says why no robot can start on a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StartPointError {
    /// The point is beyond the boundary, or in sight of an exclusion point.
    #[error("is outside the arena")]
    Outside,
    /// A robot on the point would touch a wall.
    #[error("is in a wall, or too near one for a robot")]
    InWall,
}

impl World {
    /// Returns the radius of the disc that a starting robot needs to itself.
    pub fn start_radius(&self) -> f64 {
        1.2 * self.rules().robot_radius
    }

    /// Checks that a robot can start on a point, which is given in the units of the arena's file.
    pub fn check_start_point(&self, point: Vec2) -> Result<(), StartPointError> {
        let point = point * self.arena().scale;
        if !self.arena().boundary.contains(point) || self.is_outside(point) {
            Err(StartPointError::Outside)
        } else if self.touches_wall(point, self.start_radius()) {
            Err(StartPointError::InWall)
        } else {
            Ok(())
        }
    }
}

impl Game {
    /// Returns a game before tick 0, with its robots placed by the seed. They are on a layout if `starts` has one for
    /// their number, and the deal then says how.
    pub fn place(
        world: Arc<World>,
        robots: usize,
        seed: u64,
        starts: Option<&Starts>,
    ) -> Result<(Game, Option<Deal>), NoRoom> {
        let mut stream = Stream::new(seed, Purpose::Placement);
        let deal = starts.and_then(|starts| starts.deal(robots, &mut stream));
        let radius = world.start_radius();
        // The robots are added to an empty game, which can say whether the next one has room.
        let mut empty_game = Game::unchecked(world.clone(), State::default());
        let simulation = empty_game.simulation.get_mut();
        for placed in 0..robots {
            let no_room = NoRoom { placed, robots };
            let centre = if let Some(deal) = &deal
                && let Some(starts) = starts
            {
                let point = starts.points[deal.points[placed]] * world.arena().scale;
                if !simulation.has_room(point, radius) {
                    return Err(no_room);
                }
                point
            } else {
                simulation.find_room(&mut stream, radius, ATTEMPTS).ok_or(no_room)?
            };
            let heading = stream.between(0.0, TAU);
            let robot = Robot::new(centre, heading, world.rules().start_energy);
            simulation.state.robots.push(robot);
            simulation.collisions.add(Object::Robot, centre);
        }
        let mut state = std::mem::take(&mut simulation.state);
        state.game.seed = seed;
        Ok((Game::unchecked(world, state), deal))
    }
}
