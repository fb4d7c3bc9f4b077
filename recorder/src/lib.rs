//! This crate plays Rebattle's games into logs, and reads the files that people type. The engine knows the rules, the
//! host runs robot programs and the log crate knows the format. The recorder is what puts the three together.
//!
//! # Playing
//!
//! Everything is played by a [`LiveGame`], which is one game that its caller steps. Each of its robots has a [`Seat`],
//! which is filled by Rust code, a program, a log's recorded commands or the caller. Recording it is optional. Use a
//! live game when you want to own the loop. These own it for you:
//!
//! - A [`Sequence`] plays a series of games between the same robots into one log. The robots are [`Entrant`]s, and all
//!   else is a [`Setup`]: the rules, the seed, and the arenas, each of which is a [`Venue`].
//! - A [`Rematch`] takes that setup from a log, so that any robots can play its games afresh.
//! - A [`Takeover`] has live robots play on from some tick of a recorded game.
//! - A [`Tournament`] plays many sequences in parallel into a folder, and can be taken up again after an interruption.
//! - A [`Scenario`] plays one game that is written down, and so needs no robots.
//!
//! This example records a game between two built-in robots, and opens the log:
//!
//! ```
//! use rebattle_engine::Rules;
//! use rebattle_recorder::{Entrant, Log, Output, Sequence, Setup, Venue};
//!
//! let rules = Rules::default();
//! let entrants = [Entrant::find("hunter", &[])?, Entrant::find("spinner", &[])?];
//! let setup = Setup::new(vec![Venue::find("ring", &[], &rules, &Default::default())?], rules, 42);
//! let played = Sequence::new(&setup, &entrants).play(Output::memory(), &mut || true)?;
//!
//! let log = Log::from_bytes("example", played.bytes)?;
//! assert_eq!(log.header.robots[1].label, "spinner");
//! assert!(log.chunks().count() > 0);
//! # Ok::<(), rebattle_recorder::Error>(())
//! ```
//!
//! # Reading typed files
//!
//! The module [`files`] reads arenas, start layouts, options, tournaments and scenarios, and [`limits`] says how large
//! they may be. An [`Error`] names the file that is at fault, and the line if one is to blame.
//!
//! # Writing files
//!
//! A log goes to an [`Output`], which is memory or a file. A job that writes several files, or that has read any,
//! first claims them from [`Outputs`], which refuses a name that would cost the user an input or a log. A log that is
//! being played is called `X.rbl.part` until it is closed, so that a crash leaves it behind. Any other plain file
//! appears whole or not at all.

mod error;
pub mod files;
pub mod limits;
mod live;
mod output;
mod scenario;
mod sequence;
mod tournament;

pub use error::{Error, Quantity, Result};
pub use files::{Entrant, ScenarioDraft, StartsChoice, Venue};
pub use live::{Answer, Incident, IncidentKind, LiveGame, Played, Script, ScriptLine, Seat, TickLength, Understudy};
pub use output::{Destination, FileFormat, Output, Outputs, Replace, is_text_log};
pub use rebattle_log::Log;
pub use scenario::{Scenario, ScriptedInput};
pub use sequence::{Rematch, Sequence, Setup, Takeover, player_entry, take_seats};
pub use tournament::{
    Schedule, SequenceProgress, Shard, Tournament, TournamentDifference, TournamentIncident, TournamentSetting,
};
