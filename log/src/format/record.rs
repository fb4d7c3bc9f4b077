//! The head that every record begins with, which lets a reader find the record and check it.

use serde::{Deserialize, Serialize};

use super::error::RecordError;
use super::limits;
use crate::GameTick;

pub(crate) const HEAD_BYTES: usize = 28;

/// Every record begins with these bytes, so that one can be found without the one before it.
const SYNC: [u8; 4] = *b"\xf5rbl";

// These are the offsets of a head's members.
const KIND_OFFSET: usize = 4;
const FLAGS_OFFSET: usize = 5;
const TICKS_OFFSET: usize = 6;
const GAME_OFFSET: usize = 8;
const FIRST_TICK_OFFSET: usize = 12;
const LENGTH_OFFSET: usize = 16;
const PAYLOAD_CHECKSUM_OFFSET: usize = 20;
const HEAD_CHECKSUM_OFFSET: usize = 24;

const OPENS_FLAG: u8 = 1;
const CLOSES_FLAG: u8 = 2;

/// This says what a record's payload is. Logs hold the discriminants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum RecordKind {
    #[default]
    Header = 0,
    Chunk = 1,
    /// This is a chunk so far. A later record with the same game and first tick replaces it.
    Provisional = 2,
    End = 3,
    /// This is a chunk that was saved before the games ahead of it were over. It counts only if the log breaks off.
    Early = 4,
}

impl RecordKind {
    fn from_byte(byte: u8) -> Option<RecordKind> {
        match byte {
            0 => Some(RecordKind::Header),
            1 => Some(RecordKind::Chunk),
            2 => Some(RecordKind::Provisional),
            3 => Some(RecordKind::End),
            4 => Some(RecordKind::Early),
            _ => None,
        }
    }
}

/// This is what the end record says of the recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Closing {
    /// It ran its course.
    Complete,
    /// It was stopped early, and holds all that was played.
    Stopped,
    /// It was recovered from a log whose end is lost.
    Recovered,
}

/// A head is the fixed part of a record, before its payload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Head {
    pub kind: RecordKind,
    /// Whether the chunk is the first that was recorded of its game.
    pub opens: bool,
    /// Whether the chunk is the last that was recorded of its game.
    pub closes: bool,
    /// This is the chunk's game. In the end record it is the last game.
    pub game: u32,
    /// This is the chunk's first tick. In the end record it is the tick after the last.
    pub first_tick: u32,
    /// This many ticks have an input in the chunk.
    pub ticks: u16,
    /// This is the payload's length. Only a head that was read has it.
    pub length: u32,
    /// This is the payload's checksum. Only a head that was read has it.
    pub checksum: u32,
}

/// This is an intact head, with its offset in the bytes that were searched.
pub(crate) struct FoundHead {
    pub offset: usize,
    pub head: Head,
}

impl Head {
    /// Appends the record. `salt` is the header's checksum, so that a record of another log is never taken for ours.
    pub fn frame(self, payload: &[u8], salt: u32, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.extend(SYNC);
        bytes.push(self.kind as u8);
        bytes.push(self.flags());
        bytes.extend(self.ticks.to_le_bytes());
        bytes.extend(self.game.to_le_bytes());
        bytes.extend(self.first_tick.to_le_bytes());
        bytes.extend((payload.len() as u32).to_le_bytes());
        bytes.extend(crc32fast::hash(payload).to_le_bytes());
        let head_checksum = crc32fast::hash(&bytes[start..]) ^ salt;
        bytes.extend(head_checksum.to_le_bytes());
        bytes.extend(payload);
    }

    fn flags(&self) -> u8 {
        let mut flags = 0;
        if self.opens {
            flags |= OPENS_FLAG;
        }
        if self.closes {
            flags |= CLOSES_FLAG;
        }
        flags
    }

    /// Returns the head at the start of `bytes`, if there is an intact one.
    #[inline]
    pub fn parse(bytes: &[u8], salt: u32) -> Option<Head> {
        let bytes: &[u8; HEAD_BYTES] = bytes.first_chunk()?;
        if !bytes.starts_with(&SYNC) {
            return None;
        }
        let head_checksum = crc32fast::hash(&bytes[..HEAD_CHECKSUM_OFFSET]) ^ salt;
        if head_checksum != u32::from_le_bytes(member(bytes, HEAD_CHECKSUM_OFFSET)) {
            return None;
        }
        Some(Head {
            kind: RecordKind::from_byte(bytes[KIND_OFFSET])?,
            opens: bytes[FLAGS_OFFSET] & OPENS_FLAG != 0,
            closes: bytes[FLAGS_OFFSET] & CLOSES_FLAG != 0,
            ticks: u16::from_le_bytes(member(bytes, TICKS_OFFSET)),
            game: u32::from_le_bytes(member(bytes, GAME_OFFSET)),
            first_tick: u32::from_le_bytes(member(bytes, FIRST_TICK_OFFSET)),
            length: u32::from_le_bytes(member(bytes, LENGTH_OFFSET)),
            checksum: u32::from_le_bytes(member(bytes, PAYLOAD_CHECKSUM_OFFSET)),
        })
    }

    /// Returns the first intact head that lies wholly in `bytes`.
    pub fn find(bytes: &[u8], salt: u32) -> Option<FoundHead> {
        for (offset, window) in bytes.windows(HEAD_BYTES).enumerate() {
            if let Some(head) = Head::parse(window, salt) {
                return Some(FoundHead { offset, head });
            }
        }
        None
    }

    /// Says which limit an intact head is past, if any.
    pub fn check_limits(&self) -> Result<(), RecordError> {
        if self.length as usize > limits::RECORD_BYTES {
            return Err(RecordError::Length { bytes: self.length });
        }
        if u32::from(self.ticks) > limits::CHUNK_TICKS {
            return Err(RecordError::ChunkTicks { ticks: self.ticks });
        }
        // Until this check has passed, the sum may not fit in a `u32`.
        let end_tick = u64::from(self.first_tick) + u64::from(self.ticks);
        if end_tick > limits::END_TICK {
            return Err(RecordError::GameTicks { end_tick });
        }
        if self.game > limits::GAMES {
            return Err(RecordError::Games { game: self.game });
        }
        Ok(())
    }

    /// Returns the size of the whole record, head and payload.
    pub fn record_bytes(&self) -> u64 {
        HEAD_BYTES as u64 + u64::from(self.length)
    }

    /// Returns the record's game and first tick.
    pub fn start(&self) -> GameTick {
        GameTick {
            game: self.game,
            tick: self.first_tick,
        }
    }

    /// Returns the record's game, and the tick after the last that has an input.
    pub fn end(&self) -> GameTick {
        GameTick {
            game: self.game,
            tick: self.first_tick + u32::from(self.ticks),
        }
    }
}

/// Returns the bytes of the member at this offset of a head.
fn member<const BYTES: usize>(head: &[u8; HEAD_BYTES], offset: usize) -> [u8; BYTES] {
    *head[offset..].first_chunk().expect("every member lies within the head")
}
