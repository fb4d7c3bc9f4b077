//! The replay cursor, which is the only code that simulates a log.
//!
//! A [`ChunkReplay`] steps through one chunk. A [`Replay`] strings those together, and seeks. Both give each tick as a
//! [`Frame`].

mod chunk_replay;
mod cursor;
mod frame;

pub use chunk_replay::{ChunkReplay, StateSource};
pub use cursor::{Replay, Upcoming};
pub use frame::{Frame, RecordedTick, lines_sent_by};
