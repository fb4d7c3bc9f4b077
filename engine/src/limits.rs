//! This module sets the most that a file, an option or a robot may ask of the engine.

/// A game has at most this many robots.
pub const ROBOTS: usize = 4096;
/// A game has at most this many shots at once, and as many cookies, and as many mines.
pub const OBJECTS: usize = 65_536;
/// An arena has at most this many walls, counting each line, arc and disc.
pub const WALLS: usize = 10_000;
/// An arena has at most this many exclusion points.
pub const EXCLUSION_POINTS: usize = 256;
/// No length or coordinate in an arena is larger than this, once it is scaled.
pub const ARENA_SIZE: f64 = 1e6;
/// A wall's bounce and hardness are at most this.
pub const WALL_COEFFICIENT: f64 = 100.0;
/// An arena has at most this many start points.
pub const START_POINTS: usize = 4096;
/// A game has at most this many ticks.
pub const TICKS: u32 = 4_000_000_000;
/// A tick lasts at most this many microseconds.
pub const TICK_MICROS: u32 = 1_000_000;
/// An angle in a command is clamped to this size, so that sums of angles stay finite.
pub const ANGLE: f64 = 1e9;
/// No real in a state that comes from a file is larger than this. Squares of such numbers still fit an `f32`.
pub const STATE_VALUE: f64 = 1e18;
/// A robot gets at most this many warnings in a tick. More would only fill its pipe.
pub const WARNINGS: u32 = 16;
