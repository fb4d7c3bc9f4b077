//! Who plays: RealTimeBattle's text protocol, the [`Robot`] trait, the built-in robots, and the [`Host`] that runs
//! robots in this process or as programs on pipes.
//!
//! ```
//! use rebattle_engine::{Command, Message, Object};
//! use rebattle_robots::Robot;
//!
//! struct Turret;
//!
//! impl Robot for Turret {
//!     fn receive(&mut self, message: &Message, say: &mut Vec<Command>) {
//!         match message {
//!             Message::Initialize { first: true } => say.push(Command::Name("Turret".into())),
//!             Message::GameStarts => say.push(Command::Rotate { parts: 6, speed: 1.0 }),
//!             Message::Radar { object: Some(Object::Robot), .. } => say.push(Command::Shoot(5.0)),
//!             _ => {}
//!         }
//!     }
//! }
//!
//! // As a program: `fn main() -> std::io::Result<()> { rebattle_robots::serve(|_seed| Box::new(Turret)) }`
//! let mut said = Vec::new();
//! Turret.receive(&Message::GameStarts, &mut said);
//! assert_eq!(said[0].to_string(), "Rotate 6 1");
//! ```

mod builtin;
mod host;
mod process;
pub mod protocol;
mod robot;
mod roster;

pub use builtin::{BUILTIN_ROBOTS, BuiltinRobot, builtin_robot};
pub use host::{Clock, Exit, Host, HostError, Hosting, Note, NoteKind, Player};
pub use process::{ExitWhenOutOfMemory, Program, is_signal_ignored};
pub use robot::{MakeRobot, Robot, SEED_VARIABLE, serve};
pub use roster::{Identity, Introduction, settle_identities};
