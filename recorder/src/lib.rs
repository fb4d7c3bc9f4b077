//! This crate plays games into logs, and reads the files that people type.
//!
//! A [`LiveGame`] is one game that its caller steps. A [`Sequence`] plays a series of them between the same robots, a
//! [`Tournament`] plays many sequences into a folder, and a [`Scenario`] plays one that is written down.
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

mod error;
pub mod files;
pub mod limits;
mod live;
mod output;
mod scenario;
mod sequence;
mod tournament;

pub use error::{Error, Result};
pub use files::{Entrant, ScenarioDraft, StartsChoice, Venue};
pub use live::{Answer, Incident, LiveGame, Played, Script, ScriptLine, Seat, TickLength, Understudy};
pub use output::{
    Destination, FileFormat, Output, Outputs, Replace, ScratchFolder, is_text_log, remove_temporaries_before_exit,
};
pub use rebattle_log::Log;
pub use scenario::{Scenario, ScriptedInput};
pub use sequence::{Sequence, Setup};
pub use tournament::{Schedule, Shard, Tournament};
