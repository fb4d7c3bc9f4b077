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
//!
//! To read the source, start with `tick/`, which has the rules of the game in the order of a tick. The rules ask
//! `collision/` what touches what, and its indexes, caches and vector instructions never change an answer.

// The tests' generator of random games is also used from outside the crate.
#[cfg(test)]
extern crate self as rebattle_engine;

mod arena;
mod collision;
mod command;
mod digest;
mod dispatch;
mod event;
pub mod fields;
mod game;
mod input;
pub mod invariants;
pub mod limits;
pub mod math;
mod message;
mod output;
pub mod random;
mod rules;
mod start;
mod state;
mod state_check;
#[cfg(test)]
mod tests;
pub mod text;
mod tick;
mod verb;
mod world;

pub use arena::{Arc, Arena, BUILTIN_ARENAS, Boundary, BuiltinArena, Line, Shape, Wall, builtin_arena};
pub use command::{BODY, CANNON, Command, RADAR, Text};
pub use digest::fold;
pub use event::{Event, EventKind};
pub use game::Game;
pub use input::{HostAct, Input};
pub use message::{Message, Object, Warning};
pub use rules::{RULES, Rule, RuleError, Rules, Scoring};
pub use start::{Deal, NoRoom, StartPointError, Starts};
pub use state::{GameProgress, Item, Life, Phase, Robot, RobotId, Rotation, RotationMode, Shot, State};
pub use state_check::StateError;
pub use verb::{Arguments, VERBS, Verb};
pub use world::World;

/// This numbers what a tick computes. Raise it with every change that moves one bit of a state, a message, an event or
/// a digest.
pub const PHYSICS_VERSION: u32 = 2;
