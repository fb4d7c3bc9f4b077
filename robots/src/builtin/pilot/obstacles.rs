//! This module remembers where a robot has found walls and mines.

use rebattle_engine::math::Vec2;

/// This is the side of one square of the map.
pub const SQUARE_SIDE: f64 = 1.25;
/// The map is this many squares wide and high. It wraps round beyond that.
const SQUARES: usize = u128::BITS as usize;
/// This keeps square numbers positive, so that cutting off the fraction rounds down.
const ORIGIN_OFFSET: f64 = 1e7;

/// The map marks the squares in which a wall or a mine was found.
pub struct ObstacleMap {
    /// There is a row for each y, with a bit for each x.
    rows: [u128; SQUARES],
}

impl ObstacleMap {
    pub const EMPTY: ObstacleMap = ObstacleMap { rows: [0; SQUARES] };

    pub fn mark(&mut self, position: Vec2) {
        self.rows[square_number(position.y)] |= 1 << square_number(position.x);
    }

    pub fn is_marked(&self, position: Vec2) -> bool {
        self.rows[square_number(position.y)] & (1 << square_number(position.x)) != 0
    }
}

fn square_number(coordinate: f64) -> usize {
    (coordinate * (1.0 / SQUARE_SIDE) + ORIGIN_OFFSET) as i32 as usize % SQUARES
}
