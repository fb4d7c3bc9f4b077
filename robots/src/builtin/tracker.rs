//! Following one thing with a radar that sees along a single ray.

use rebattle_engine::math::{Vec2, max};

/// Seconds without a sighting after which the target is given up.
const MEMORY: f64 = 0.9;
/// A sighting farther than this from where the target should be is something else.
const GATE: f64 = 2.0;

/// Where a target is thought to be, and how it moves.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    pub place: Vec2,
    pub velocity: Vec2,
    pub unseen_for: f64,
}

impl Track {
    pub fn new(place: Vec2) -> Track {
        Track { place, velocity: Vec2::default(), unseen_for: 0.0 }
    }

    /// The track `dt` later, unless it has gone cold.
    pub fn coast(self, dt: f64) -> Option<Track> {
        let unseen_for = self.unseen_for + dt;
        (unseen_for < MEMORY).then_some(Track { place: self.place + self.velocity * dt, unseen_for, ..self })
    }

    /// The track after a sighting, if it fits. A ray meets the target's edge as often as its middle, so each
    /// sighting corrects the estimate only a little.
    pub fn sighted(self, place: Vec2) -> Option<Track> {
        let error = place - self.place;
        let velocity = self.velocity + error * (0.035 / max(self.unseen_for, 0.05));
        (error.dot(error) < GATE * GATE).then_some(Track { place: self.place + error * 0.3, velocity, unseen_for: 0.0 })
    }
}
