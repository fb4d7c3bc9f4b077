//! The most that a file, an option or a robot may ask of the engine.

/// Robots in a game.
pub const ROBOTS: usize = 4096;
/// Shots in flight; and cookies, and mines, on the floor.
pub const OBJECTS: usize = 65_536;
/// Walls in an arena, counting each line, arc and disc.
pub const WALLS: usize = 10_000;
/// Exclusion points in an arena.
pub const EXCLUSION_POINTS: usize = 256;
/// The size of a length or a position in an arena, once scaled.
pub const ARENA_SIZE: f64 = 1e6;
/// A wall's bounce and hardness.
pub const WALL_COEFFICIENT: f64 = 100.0;
/// Start points of an arena.
pub const START_POINTS: usize = 4096;
/// Ticks in a game.
pub const TICKS: u32 = 4_000_000_000;
/// The length of one tick, in microseconds.
pub const TICK_MICROS: u32 = 1_000_000;
/// The size of an angle in a command. A larger one is clamped, so that sums of angles stay finite.
pub const ANGLE: f64 = 1e9;
/// The size of any number in a state that comes from a file. Squares of such numbers still fit an `f32`.
pub const STATE_VALUE: f64 = 1e18;
/// Warnings to one robot in one tick. More would only fill its pipe.
pub const WARNINGS: u32 = 16;
