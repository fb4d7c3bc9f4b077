//! The bytes of a log, apart from any file. `docs/format.md` specifies them.

mod bytes;
mod chunk;
mod events;
mod header;
mod input;
mod origin;
mod record;
mod states;

pub(crate) use bytes::{compress, decode, decompress, encode};
pub(crate) use chunk::ChunkBuilder;
pub use chunk::{Chunk, GameLabel, LoggedNote};
pub use events::{EventList, LoggedEvent};
pub use header::{ArenaEntry, Header, PlayerEntry, RobotEntry, TournamentEntry};
pub use input::Inputs;
pub use origin::{Origin, Provenance};
pub use record::{Closing, resembles_a_log};
pub(crate) use record::{HEAD_BYTES, Head, PREAMBLE_BYTES, RecordKind, SYNC, preamble, read_preamble};
pub(crate) use states::Columns;
pub(crate) use states::Details;

/// How this program lays out the bytes. It reads every earlier format too.
pub const FORMAT_VERSION: u16 = 2;

/// The most that a log may hold.
pub mod limits {
    /// A record as stored, and each of its sections once decompressed.
    pub const RECORD_BYTES: usize = 48 << 20;
    /// Ticks in a chunk.
    pub const CHUNK_TICKS: u32 = 1024;
    /// Commands, events or notes in a chunk.
    pub const CHUNK_ITEMS: usize = 3 << 20;
    /// The header once decompressed.
    pub const HEADER_BYTES: usize = 16 << 20;
    /// Arenas in a sequence.
    pub const ARENAS: usize = 1000;
    /// Games in a sequence, and sequences in a tournament.
    pub const GAMES: u32 = 100_000_000;
    /// A label, a name or a team.
    pub const NAME_BYTES: usize = 512;
}
