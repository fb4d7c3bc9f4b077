//! This module defines an arena and its boundary.

use super::wall::Wall;
use crate::math::Vec2;

/// The boundary is the rectangle in which things are placed and drawn. It is not a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Boundary {
    /// This is the lower left corner.
    pub low: Vec2,
    /// This is the upper right corner.
    pub high: Vec2,
}

impl Boundary {
    /// Returns the width and the height.
    pub fn size(&self) -> Vec2 {
        self.high - self.low
    }

    /// Returns whether the point is inside the rectangle or on its edge.
    pub fn contains(&self, point: Vec2) -> bool {
        (self.low.x..=self.high.x).contains(&point.x) && (self.low.y..=self.high.y).contains(&point.y)
    }
}

/// An arena is the ground on which a game is played. Every length in it is already scaled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arena {
    /// The file's lengths were multiplied by this.
    pub scale: f64,
    /// Things are placed and drawn within this.
    pub boundary: Boundary,
    /// Inner circles come first, and then the rest in file order. Ties between walls are settled in this order.
    pub walls: Vec<Wall>,
    /// Any position with a line of sight to one of these is outside the arena.
    pub exclusion_points: Vec<Vec2>,
}
