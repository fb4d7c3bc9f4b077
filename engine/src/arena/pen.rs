//! This module has the geometry of the pen that draws a `poly_curve`.

use std::f64::consts::TAU;

use super::wall::Arc;
use crate::math::{Vec2, dir, min};

/// A pen has a position, and a unit vector along which it draws.
pub(super) struct Pen {
    pub position: Vec2,
    pub heading: Vec2,
}

impl Pen {
    /// Moves the pen straight ahead.
    pub fn advance(&mut self, length: f64) {
        self.position = self.position + self.heading * length;
    }

    /// Rotates the pen clockwise on the spot.
    pub fn rotate(&mut self, angle: f64) {
        self.heading = rotated(self.heading, -angle);
    }

    /// Moves the pen round a circle, clockwise if `angle` is positive, and returns the arc that it draws.
    pub fn draw_arc(&mut self, angle: f64, radius: f64, half_width: f64) -> Arc {
        let is_clockwise = angle > 0.0;
        let outwards = if is_clockwise {
            self.heading.perp()
        } else {
            -self.heading.perp()
        };
        let centre = self.position - outwards * radius;
        let bearing = outwards.bearing();
        let start = if is_clockwise { bearing - angle } else { bearing };
        let end = start + min(angle.abs(), 2.0 * TAU);

        self.position = centre + rotated(outwards, -angle) * radius;
        self.rotate(angle);
        Arc::new(centre, radius - half_width, radius + half_width, start, end)
    }
}

/// Returns the vector rotated counter-clockwise by `angle`.
fn rotated(vector: Vec2, angle: f64) -> Vec2 {
    let direction = dir(angle);
    vector * direction.x + vector.perp() * direction.y
}
