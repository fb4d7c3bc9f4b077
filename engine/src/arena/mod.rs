//! Arenas: their walls, their files, and the built-in ones.

mod parse;
mod wall;

pub use wall::{Arc, Line, Shape, Wall};
pub(crate) use wall::{Course, disc_time};

use crate::math::Vec2;

/// The rectangle in which things are placed and drawn. It is not a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Boundary {
    /// The lower left corner.
    pub low: Vec2,
    /// The upper right corner.
    pub high: Vec2,
}

impl Boundary {
    /// Width and height.
    pub fn size(&self) -> Vec2 {
        self.high - self.low
    }

    /// Whether the point is inside it or on it.
    pub fn contains(&self, point: Vec2) -> bool {
        (self.low.x..=self.high.x).contains(&point.x) && (self.low.y..=self.high.y).contains(&point.y)
    }
}

/// An arena, with every length scaled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arena {
    /// What the file's lengths were multiplied by.
    pub scale: f64,
    /// Where things are placed and drawn.
    pub boundary: Boundary,
    /// Inner circles first, then in file order: the order in which ties are settled.
    pub walls: Vec<Wall>,
    /// Any place with a line of sight to one of these is outside the arena.
    pub exclusion_points: Vec<Vec2>,
}

/// An arena that comes with the program.
#[derive(Debug)]
pub struct BuiltinArena {
    /// Its name on the command line.
    pub name: &'static str,
    /// Its `.arena` file.
    pub text: &'static str,
    /// Its `.starts.toml` file.
    pub starts: &'static str,
}

macro_rules! builtin {
    ($($name:literal),*) => {
        &[$(BuiltinArena {
            name: $name,
            text: include_str!(concat!("../../arenas/", $name, ".arena")),
            starts: include_str!(concat!("../../arenas/", $name, ".starts.toml")),
        }),*]
    };
}

/// The built-in arenas. The first is the default.
pub static BUILTIN_ARENAS: &[BuiltinArena] = builtin!["ring", "yard", "pillars", "stadium", "citadel", "coast"];

/// The built-in arena of this name.
pub fn builtin_arena(name: &str) -> Option<&'static BuiltinArena> {
    BUILTIN_ARENAS.iter().find(|arena| arena.name.eq_ignore_ascii_case(name))
}
