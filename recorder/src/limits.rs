//! These are the limits on a run, and on a file that people type.

pub use rebattle_log::limits::{ARENAS, GAMES};

/// A typed file may have this many bytes. It is an arena, options, a tournament, start layouts or a scenario.
pub const TEXT_BYTES: u64 = 16 << 20;
/// A TOML file may have this many words, signs and gaps. Its parser takes some hundred bytes for each.
pub const TOML_TOKENS: usize = 2_000_000;
/// A tournament file may name this many robots.
pub(crate) const ENTRANTS: usize = 10_000;
/// A robot's label may have this many characters.
pub(crate) const LABEL_CHARACTERS: usize = 100;
/// A robot's command line may have this many bytes.
pub(crate) const COMMAND_LINE_BYTES: usize = 4096;
