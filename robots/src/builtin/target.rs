//! This module follows one thing with a radar that sees along a single ray.

use rebattle_engine::Object;
use rebattle_engine::math::{Vec2, max};

/// A target is given up after this many seconds without a sighting.
const MEMORY: f64 = 0.9;
/// A target counts as fresh for this many seconds after a sighting.
const FRESH: f64 = 0.3;
/// A sighting that is farther than this from where the target should be is of something else.
const GATE: f64 = 2.0;

// A ray meets the target's edge as often as its middle, so each sighting corrects the estimate only by these fractions.
const POSITION_GAIN: f64 = 0.3;
const VELOCITY_GAIN: f64 = 0.035;
/// Sightings count as at least this many seconds apart, so that a short tick can't magnify an error.
const MIN_INTERVAL: f64 = 0.05;

/// A target is a thing that a robot follows, with an estimate of where it is and how it moves.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub object: Object,
    pub position: Vec2,
    pub velocity: Vec2,
    /// The last sighting was this many seconds ago.
    unseen_for: f64,
}

impl Target {
    pub fn new(object: Object, position: Vec2) -> Target {
        Target {
            object,
            position,
            velocity: Vec2::default(),
            unseen_for: 0.0,
        }
    }

    /// Returns whether the target was seen a moment ago.
    pub fn is_fresh(&self) -> bool {
        self.unseen_for < FRESH
    }

    /// Returns the estimate for `dt` seconds later, unless the target has been out of sight for too long by then.
    pub fn coast(self, dt: f64) -> Option<Target> {
        let unseen_for = self.unseen_for + dt;
        let position = self.position + self.velocity * dt;
        (unseen_for < MEMORY).then_some(Target {
            position,
            unseen_for,
            ..self
        })
    }

    /// Returns the estimate after a sighting, unless the sighting is too far off to be of this target.
    pub fn sighted(self, seen_at: Vec2) -> Option<Target> {
        let error = seen_at - self.position;
        let position = self.position + error * POSITION_GAIN;
        let velocity = self.velocity + error * (VELOCITY_GAIN / max(self.unseen_for, MIN_INTERVAL));
        let fits = error.dot(error) < GATE * GATE;
        fits.then_some(Target {
            position,
            velocity,
            unseen_for: 0.0,
            ..self
        })
    }
}
