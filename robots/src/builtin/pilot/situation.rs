//! This module holds what a robot knows of the present game.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use rebattle_engine::Object;
use rebattle_engine::math::{Vec2, dir, max, min};

use super::controls::Controls;
use crate::builtin::target::Target;

/// A sighting is what the radar sees, and how far off it is.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub object: Object,
    pub distance: f64,
}

/// A fix says how far off a target is, and gives its angle from the body.
#[derive(Clone, Copy, Debug)]
pub struct Fix {
    pub distance: f64,
    pub angle: f64,
}

/// A situation is what the robot knows of the present game. Each game starts with a new one.
#[derive(Clone, Debug, Default)]
pub struct Situation {
    pub time: f64,
    /// The last tick lasted this many seconds.
    pub dt: f64,
    pub position: Vec2,
    pub heading: f64,
    /// This is the unit vector along `heading`.
    pub ahead: Vec2,
    pub speed: f64,
    /// This is the cannon's angle from the body.
    pub cannon_angle: f64,
    /// This is the radar's angle from the body.
    pub radar_angle: f64,
    /// This is what the radar sees. A teammate counts as nothing.
    pub sighting: Option<Sighting>,
    /// The robot has saved up this much energy to shoot with.
    pub shot_energy: f64,
    /// This is the thing that the robot follows.
    pub target: Option<Target>,
    /// This says whether the radar was on the target when its view was last clear of shots.
    pub was_on_target: bool,
    /// The radar rotates counter-clockwise at 1, and clockwise at -1.
    pub radar_sign: f64,
    /// The robot steers away from an obstacle counter-clockwise at 1, and clockwise at -1.
    pub escape_sign: f64,
    /// The robot steers away from an obstacle until this time.
    pub escape_until: f64,
    /// The robot backs off until this time.
    pub reverse_until: f64,
    /// The robot steers by this angle when it has nowhere to go.
    pub wander_angle: f64,
    pub controls: Controls,
}

impl Situation {
    /// Returns whether the radar sees this kind of object.
    pub fn sees(&self, object: Object) -> bool {
        self.sighting.is_some_and(|sighting| sighting.object == object)
    }

    /// Returns the position at this distance along the radar's ray.
    pub fn along_radar(&self, distance: f64) -> Vec2 {
        self.position + dir(self.heading + self.radar_angle) * distance
    }

    /// Returns the distance and the angle from the robot to `position`.
    pub fn fix_on(&self, position: Vec2) -> Fix {
        Fix {
            distance: (position - self.position).length(),
            angle: self.angle_to(position),
        }
    }

    /// Returns the angle from the body to `position`, to within 0.002. That is enough to aim by, and is quicker to
    /// compute than `atan2`.
    pub fn angle_to(&self, position: Vec2) -> f64 {
        let gap = position - self.position;
        let x = self.ahead.dot(gap);
        let y = self.ahead.cross(gap);
        // A polynomial gives the arctangent within the first octant, and symmetry gives the rest.
        let slope = min(x.abs(), y.abs()) / max(max(x.abs(), y.abs()), 1e-9);
        let in_octant = slope * (FRAC_PI_4 + (1.0 - slope) * (0.2447 + 0.0663 * slope));
        let in_quadrant = if y.abs() > x.abs() {
            FRAC_PI_2 - in_octant
        } else {
            in_octant
        };
        let in_half = if x < 0.0 { PI - in_quadrant } else { in_quadrant };
        in_half.copysign(y)
    }
}
