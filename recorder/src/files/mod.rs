//! This module reads the files that people type: arenas, start layouts, options, tournaments and scenarios.
//!
//! It also finds robots and arenas by the names that people give them. A mistake in a file is reported with its line
//! wherever one line is to blame.

mod command_line;
mod disk;
mod document;
mod entrant;
mod names;
mod options;
mod scenario;
mod starts;
mod tournament;
mod venue;

pub(crate) use disk::list_folder;
pub use disk::read_text;
pub use entrant::{Entrant, RECORDED};
pub use names::{AmbiguousName, BUILTIN_PREFIX, NameError, NameKind};
pub use options::Options;
pub use scenario::{ScenarioDraft, ScenarioError};
pub use starts::{parse_starts, read_starts, starts_to_toml};
pub use tournament::{TournamentFile, TournamentFileError};
pub use venue::{StartsChoice, Venue};
