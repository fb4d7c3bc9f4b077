//! This crate has all that a robot's author needs: RealTimeBattle's text protocol, the [`Robot`] trait, and the
//! built-in robots as examples. It runs no other program; `rebattle-host` does that.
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
mod note;
pub mod protocol;
mod robot;
mod roster;
mod serve;

pub use builtin::{BUILTIN_ROBOTS, BuiltinRobot, builtin_robot};
pub use note::{Note, NoteKind};
pub use robot::{MakeRobot, Robot};
pub use roster::{Applicant, Identity, Introduction, settle_identities};
pub use serve::{SEED_VARIABLE, serve};
