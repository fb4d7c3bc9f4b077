//! This module has arenas: their walls, their files, and the built-in ones.

mod builtin;
mod course;
mod error;
mod layout;
mod parse;
mod pen;
mod scanner;
mod wall;

pub use builtin::{BUILTIN_ARENAS, BuiltinArena, builtin_arena};
pub(crate) use course::{Course, disc_time};
pub use layout::{Arena, Boundary};
pub use wall::{Arc, Line, Shape, Wall};
