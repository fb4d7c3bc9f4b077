//! The preamble, and the frame around every record.

use serde::{Deserialize, Serialize};

use super::{FORMAT_VERSION, limits};

/// Like PNG's, it shows a transfer that stripped the high bit or changed line endings.
const MAGIC: [u8; 8] = *b"\x89RBL\r\n\x1a\n";
pub(crate) const PREAMBLE_BYTES: usize = 14;
/// Begins every record, so that one can be found without the one before it.
pub(crate) const SYNC: [u8; 4] = *b"\xf5rbl";
pub(crate) const HEAD_BYTES: usize = 28;

/// The first bytes of a log. They are laid out like this in every format version.
pub(crate) fn preamble(version: u16) -> Vec<u8> {
    let start = [&MAGIC[..], &version.to_le_bytes()].concat();
    [&start[..], &crc32fast::hash(&start).to_le_bytes()].concat()
}

fn magic_bytes_in(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .zip(MAGIC)
        .filter(|(found, wanted)| *found == wanted)
        .count()
}

/// Whether a file's first bytes are a log's, though a few of them may be damaged.
pub fn resembles_a_log(bytes: &[u8]) -> bool {
    magic_bytes_in(bytes) >= MAGIC.len() - 2
}

/// Returns a log's format version from its first bytes, or says what the file is if it can't be read.
pub(crate) fn read_preamble(bytes: &[u8]) -> Result<u16, String> {
    let version = bytes.get(8..10).map_or(0, |two| u16::from_le_bytes([two[0], two[1]]));
    let is_the_start_of_one = magic_bytes_in(bytes) == bytes.len();
    if bytes.is_empty() {
        Err("the file is empty: it has no header, and is not a Rebattle log".into())
    } else if !resembles_a_log(bytes) && !is_the_start_of_one {
        Err("not a Rebattle log".into())
    } else if bytes != preamble(version) || version == 0 {
        Err("the log's header is damaged".into())
    } else if version > FORMAT_VERSION {
        Err(format!(
            "the log is from a newer format, {version}; this program reads up to format {FORMAT_VERSION}, so upgrade it"
        ))
    } else {
        Ok(version)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum RecordKind {
    #[default]
    Header,
    Chunk,
    /// A chunk so far. A later record with the same game and first tick replaces it.
    Provisional,
    End,
}

/// What the end record says of the recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Closing {
    /// It ran its course.
    Complete,
    /// It was stopped early, and holds all that was played.
    Stopped,
    /// It was recovered from a log whose end is lost.
    Recovered,
}

/// The fixed part of a record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Head {
    pub kind: RecordKind,
    /// The first chunk that was recorded of its game.
    pub opens: bool,
    /// The last.
    pub closes: bool,
    pub game: u32,
    pub first_tick: u32,
    pub ticks: u16,
    pub length: u32,
    pub checksum: u32,
}

impl Head {
    /// Appends the record. `salt` is the header's checksum, so that a record of another log is never taken for ours.
    pub fn frame(self, payload: &[u8], salt: u32, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.extend(SYNC);
        bytes.extend([self.kind as u8, u8::from(self.opens) | u8::from(self.closes) << 1]);
        bytes.extend(self.ticks.to_le_bytes());
        for word in [
            self.game,
            self.first_tick,
            payload.len() as u32,
            crc32fast::hash(payload),
        ] {
            bytes.extend(word.to_le_bytes());
        }
        bytes.extend((crc32fast::hash(&bytes[start..]) ^ salt).to_le_bytes());
        bytes.extend(payload);
    }

    /// The head at the start of `bytes`, if there is an intact one.
    pub fn parse(bytes: &[u8], salt: u32) -> Option<Head> {
        let bytes: &[u8; HEAD_BYTES] = bytes.first_chunk().filter(|bytes| bytes.starts_with(&SYNC))?;
        let word = |at: usize| u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]);
        let kinds = [
            RecordKind::Header,
            RecordKind::Chunk,
            RecordKind::Provisional,
            RecordKind::End,
        ];
        (crc32fast::hash(&bytes[..24]) ^ salt == word(24)).then_some(Head {
            kind: *kinds.get(usize::from(bytes[4]))?,
            opens: bytes[5] & 1 != 0,
            closes: bytes[5] & 2 != 0,
            ticks: u16::from_le_bytes([bytes[6], bytes[7]]),
            game: word(8),
            first_tick: word(12),
            length: word(16),
            checksum: word(20),
        })
    }

    /// Says which limit an intact head is past.
    pub fn check_limits(&self) -> Result<(), String> {
        let last = u64::from(self.first_tick) + u64::from(self.ticks);
        let sizes = [
            ("bytes in a record", self.length.into(), limits::RECORD_BYTES as u64),
            ("ticks in a chunk", self.ticks.into(), limits::CHUNK_TICKS.into()),
            ("ticks in a game", last, u64::from(rebattle_engine::limits::TICKS) + 2),
            ("games in a log", self.game.into(), limits::GAMES.into()),
        ];
        match sizes.into_iter().find(|(_, size, limit)| size > limit) {
            Some((what, size, limit)) => Err(format!("{size} {what}, past the limit of {limit}")),
            None => Ok(()),
        }
    }

    /// The tick after its last.
    pub fn end_tick(&self) -> u32 {
        self.first_tick + u32::from(self.ticks)
    }
}
