//! The bytes of a log, apart from any file. `docs/format.md` specifies them.

mod bytes;
mod chunk_builder;
mod compression;
mod error;
mod events;
mod header;
mod input;
pub mod limits;
mod notes;
mod origin;
mod preamble;
mod record;
mod restarts;
mod sections;
mod states;

pub(crate) use bytes::{ByteReader, encode};
pub(crate) use chunk_builder::ChunkBuilder;
pub(crate) use compression::{compress, decompress};
pub use error::{DecodeError, EncodeError, FormatError, HeaderError, HeaderNumber, RecordError, SectionNumber};
pub use events::{EventList, LoggedEvent};
pub use header::{
    ArenaEntry, FieldEntry, Header, NamedFile, PlayerEntry, ProgramEntry, RobotEntry, RuleEntry, TournamentEntry,
};
pub use input::Inputs;
pub use notes::LoggedNote;
pub(crate) use notes::read_notes;
pub use origin::{Branch, Origin, Provenance};
pub use preamble::{FORMAT_VERSION, resembles_a_log};
pub(crate) use preamble::{PREAMBLE_BYTES, preamble, read_preamble};
pub use record::Closing;
pub(crate) use record::{HEAD_BYTES, Head, RecordKind};
pub use restarts::Restarts;
pub use sections::GameLabel;
pub(crate) use sections::{DIGEST_BYTES, Outline, Section};
pub(crate) use states::{Details, FieldMap, TickDetails};
