//! RealTimeBattle's game as a pure function: a [`State`] and a tick's [`Command`]s give the next state, the
//! [`Message`]s for the robots, the [`Event`]s, and a digest of all three. The same input gives the same bits on
//! every CPU. There is no file, clock, thread or process here.
//!
//! ```
//! use rebattle_engine::{Command, Game, Rules, World, builtin_arena};
//!
//! let ring = builtin_arena("ring").unwrap();
//! let world = World::new(Rules::default(), ring.text)?;
//! let (mut game, _layout) = Game::place(world, 2, 42, None)?;
//! game.step(0, |_| &[]); // Tick 0 announces the game.
//!
//! let orders = [vec![Command::Accelerate(2.0)], vec![]];
//! game.step(50_000, |robot| &orders[robot]);
//! assert!(game.state().robots[0].velocity().length() > 0.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The tests' generator of random games is also used from outside the crate.
#[cfg(test)]
extern crate self as rebattle_engine;

mod arena;
mod command;
mod digest;
mod event;
pub mod fields;
mod game;
mod index;
pub mod invariants;
mod leeway;
pub mod limits;
pub mod math;
mod message;
pub mod random;
mod rules;
mod start;
mod state;
mod sweep;
#[cfg(test)]
mod tests;
pub mod text;
mod tick;
mod world;

pub use arena::{Arc, Arena, BUILTIN_ARENAS, Boundary, BuiltinArena, Line, Shape, Wall, builtin_arena};
pub use command::{Arguments, BODY, CANNON, Command, RADAR, Text, VERBS, Verb};
pub use digest::fold;
pub use event::{Event, EventKind};
pub use game::Game;
pub use message::{Message, Object, Warning};
pub use rules::{RULES, Rule, Rules, Scoring};
pub use start::{Deal, NoRoom, Starts};
pub use state::{Item, Life, Phase, Progress, Robot, RobotId, Shot, State, Turn, TurnMode};
pub use world::World;

/// What a tick computes. Raise it with every change that moves one bit of a state, a message, an event or a digest.
pub const PHYSICS_VERSION: u32 = 2;
