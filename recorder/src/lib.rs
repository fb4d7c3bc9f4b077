//! Rebattle's replay log (`.rbl`), the files that people type, and playing games and tournaments into logs.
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

mod chunks;
mod dealer;
mod error;
pub mod files;
mod format;
mod incidents;
mod log;
mod output;
mod scenario;
mod sequence;
mod tournament;
mod writer;

pub use chunks::{Chunks, Damage};
pub use dealer::Dealer;
pub use error::{Error, Result};
pub use files::{Entrant, StartsChoice, Venue};
pub use format::{
    ArenaEntry, Chunk, Closing, Details, EventList, FORMAT_VERSION, GameLabel, Header, Inputs, LoggedEvent, Origin,
    PlayerEntry, Provenance, RobotEntry, TournamentEntry, limits,
};
pub use incidents::Incident;
pub use log::Log;
pub use output::{
    Destination, FileFormat, Output, Outputs, Replace, ScratchFolder, is_text_log, remove_temporaries_before_exit,
};
pub use scenario::{Order, Scenario};
pub use sequence::{Played, Sequence, Setup};
pub use tournament::{Schedule, Shard, Tournament};
pub use writer::Writer;
