//! The most that a run, or a file that people type, may hold.

pub use rebattle_log::limits::{ARENAS, GAMES};

/// A typed file may have this many bytes. It is an arena, options, a tournament, start layouts or a scenario.
pub const TEXT_BYTES: u64 = 16 << 20;
/// A TOML file may have this many words, signs and gaps. Its parser takes some hundred bytes for each.
pub const TOML_TOKENS: usize = 2_000_000;
