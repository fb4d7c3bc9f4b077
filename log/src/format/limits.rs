//! The most that a log may hold.

/// A record may have this many bytes as stored, and so may each of its sections once decompressed.
pub const RECORD_BYTES: usize = 48 << 20;
/// A chunk may have this many ticks.
pub const CHUNK_TICKS: u32 = 1024;
/// A chunk may have this many commands, this many events and this many notes.
pub const CHUNK_ITEMS: usize = 3 << 20;
/// The header may have this many bytes once decompressed.
pub const HEADER_BYTES: usize = 16 << 20;
/// A sequence may have this many arenas.
pub const ARENAS: usize = 1000;
/// A sequence may have this many games, and a tournament this many sequences.
pub const GAMES: u32 = 100_000_000;
/// A robot's label, name or team may have this many bytes.
pub const NAME_BYTES: usize = 512;

/// The header may list this many rules.
pub(crate) const RULES: usize = 1000;
/// The header may list this many fields for each table of the state.
pub(crate) const TABLE_FIELDS: usize = 256;
/// No record's ticks may end after this one.
pub(crate) const END_TICK: u64 = rebattle_engine::limits::TICKS as u64 + 2;
/// An event's number may be this far from zero. It is twice the largest amount, as a change can span both extremes.
pub(crate) const EVENT_THOUSANDTHS: u64 = 2 * crate::Thousandths::LARGEST.0 as u64;
