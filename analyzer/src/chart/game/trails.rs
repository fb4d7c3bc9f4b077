//! Replaying a game to find where each robot went, and where it was hit.

use rebattle_engine::math::Vec2;
use rebattle_engine::{Arena, EventKind};
use rebattle_log::{Log, Replay, Selection, StateSource};

use crate::Result;

/// A trail keeps at most this many points of its path, and as many hits.
const MOST_TRAIL_POINTS: usize = 4000;
/// A path gains a point each time that its robot has moved this fraction of the arena's diagonal.
const STRIDES_PER_DIAGONAL: f64 = 90.0;

/// These are the trails of one game.
#[derive(Default)]
pub struct Trails {
    /// There is one for each robot of the roster.
    pub robots: Vec<Trail>,
    /// Whether this engine departed from the log, so that the robots may have gone elsewhere.
    pub are_approximate: bool,
}

/// A trail says where one robot went, and where it was hit.
#[derive(Clone, Default)]
pub struct Trail {
    pub path: Vec<Vec2>,
    pub hits: Vec<Vec2>,
}

impl Trail {
    /// Moves the path's end to the robot. The last point stays behind once it is a stride from the one before it.
    fn move_to(&mut self, position: Vec2, stride: f64) {
        if self.ends_in_short_step(stride) {
            self.path.pop();
        } else if self.path.len() == MOST_TRAIL_POINTS {
            self.path = self.path.iter().copied().step_by(2).collect();
        }
        self.path.push(position);
    }

    fn ends_in_short_step(&self, stride: f64) -> bool {
        let [.., before, last] = self.path[..] else {
            return false;
        };
        let step = last - before;
        step.dot(step) < stride * stride
    }

    fn add_hit(&mut self, position: Vec2) {
        if self.hits.len() < MOST_TRAIL_POINTS {
            self.hits.push(position);
        }
    }
}

pub fn read_trails(log: &Log, selection: Selection, arena: &Arena) -> Result<Trails> {
    let stride = arena.boundary.size().length() / STRIDES_PER_DIAGONAL;
    let mut trails = vec![Trail::default(); log.header.robots.len()];
    let mut replay = Replay::new(log, selection, StateSource::Approximate).without_messages();
    while let Some(frame) = replay.next_frame()? {
        let robots = &frame.state.robots;
        for (trail, robot) in trails.iter_mut().zip(robots) {
            trail.move_to(robot.centre(), stride);
        }
        for event in frame.events {
            if matches!(event.kind, EventKind::ShotHit | EventKind::MineHit)
                && let Some(victim) = event.robot
            {
                trails[victim.index()].add_hit(robots[victim.index()].centre());
            }
        }
    }
    Ok(Trails {
        robots: trails,
        are_approximate: replay.has_departed(),
    })
}
