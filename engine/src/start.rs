//! Where robots start: at random, or on the points of a layout.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::sync::Arc;

use crate::game::Game;
use crate::math::{Vec2, vec2};
use crate::message::Object;
use crate::random::{Purpose, Stream};
use crate::state::{GameProgress, Robot, State};
use crate::world::World;

/// How many places are tried for one robot.
const ATTEMPTS: usize = 10_000;

/// An arena's start points, and the layouts made of them. Points are counted from 0 here, and from 1 in files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Starts {
    /// In the units of the arena's file.
    pub points: Vec<Vec2>,
    /// The points that a search for layouts leaves unused.
    pub exclude: Vec<usize>,
    /// Pairs of neighbouring points, if they are not to be derived.
    pub neighbours: Option<Vec<[usize; 2]>>,
    /// For a number of robots, the sets of that many points from which a game draws one.
    pub layouts: BTreeMap<usize, Vec<Vec<usize>>>,
}

/// The layout that a game drew, and how its points were dealt out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deal {
    /// Its place among the layouts for this number of robots.
    pub layout: usize,
    /// Each robot's point.
    pub points: Vec<usize>,
}

/// The arena is too small for the robots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no room for robot {} of {robots}; expected a larger floor inside the boundary, or fewer robots", placed + 1)]
pub struct NoRoom {
    /// How many found a place.
    pub placed: usize,
    /// How many there are.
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
    /// The radius of the disc that a starting robot needs to itself.
    pub fn start_size(&self) -> f64 {
        1.2 * self.rules().robot_radius
    }

    /// Says why no robot can start on a point, given in the units of the arena's file.
    pub fn check_start_point(&self, point: Vec2) -> Result<(), StartPointError> {
        let point = point * self.arena().scale;
        if !self.arena().boundary.contains(point) || self.is_outside(point) {
            Err(StartPointError::Outside)
        } else if self.touches_wall(point, self.start_size()) {
            Err(StartPointError::InWall)
        } else {
            Ok(())
        }
    }
}

impl Game {
    /// A game before tick 0, with its robots placed by the seed: on a layout for their number if `starts` has one.
    pub fn place(
        world: Arc<World>,
        robots: usize,
        seed: u64,
        starts: Option<&Starts>,
    ) -> Result<(Game, Option<Deal>), NoRoom> {
        let mut stream = Stream::new(seed, Purpose::Placement);
        let layouts = starts
            .and_then(|starts| starts.layouts.get(&robots))
            .filter(|layouts| !layouts.is_empty());
        let deal = layouts.map(|layouts| {
            let layout = stream.below(layouts.len());
            let mut points = layouts[layout].clone();
            stream.shuffle(&mut points);
            Deal { layout, points }
        });
        let (size, scale, energy) = (world.start_size(), world.arena().scale, world.rules().start_energy);
        let mut game = Game::unchecked(
            world,
            State {
                game: GameProgress {
                    seed,
                    ..GameProgress::default()
                },
                ..State::default()
            },
        );
        for placed in 0..robots {
            let centre = match deal.as_ref().zip(starts) {
                Some((deal, starts)) => {
                    Some(starts.points[deal.points[placed]] * scale).filter(|at| game.has_room(*at, size))
                }
                None => game.find_room(&mut stream, size, ATTEMPTS),
            };
            let centre = centre.ok_or(NoRoom { placed, robots })?;
            game.state
                .robots
                .push(Robot::new(centre, stream.between(0.0, TAU), energy));
            game.bodies.push(Object::Robot, centre);
        }
        Ok((Game::unchecked(game.world, game.state), deal))
    }

    /// The first of some uniform places in the boundary that has room for a disc.
    pub(crate) fn find_room(&self, stream: &mut Stream, size: f64, attempts: usize) -> Option<Vec2> {
        let area = self.world.arena().boundary;
        let place = |_| {
            vec2(
                stream.between(area.low.x, area.high.x),
                stream.between(area.low.y, area.high.y),
            )
        };
        (0..attempts).map(place).find(|place| self.has_room(*place, size))
    }
}
