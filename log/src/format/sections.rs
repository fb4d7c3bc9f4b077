//! How a chunk's payload is laid out: a summary, and then seven sections.

use std::ops::Range;

use rebattle_engine::limits::TICK_MICROS;
use serde::{Deserialize, Serialize};

use super::bytes::ByteReader;
use super::error::{DecodeError, Decoded};
use super::header::Header;
use super::record::Head;

/// A chunk keeps this many bytes of each tick's digest.
pub(crate) const DIGEST_BYTES: usize = 2;

const SECTION_COUNT: usize = 7;

/// These are the sections of a chunk, in the order in which they are stored. All but the digests are compressed.
#[derive(Clone, Copy)]
pub(crate) enum Section {
    Digests,
    Keyframe,
    Input,
    Events,
    Notes,
    Details,
    LastState,
}

/// This says where a chunk's game is played.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameLabel {
    /// This is the index of its arena in the header.
    pub arena: u32,
    /// This is the index of the start layout that it drew, if it drew one.
    pub layout: Option<u32>,
}

/// The summary comes before the sections, and is not compressed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ChunkSummary {
    pub label: GameLabel,
    /// This is the game time at the keyframe, in microseconds.
    pub start_us: u64,
    /// These give the length of each tick that has an input.
    pub tick_lengths: Vec<RepeatedLength>,
    /// This is the fold of every tick's whole digest.
    pub fold: u64,
}

/// This says that the next `count` ticks are each `dt_us` microseconds long.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RepeatedLength {
    pub count: u32,
    pub dt_us: u32,
}

/// An outline is what can be learnt of a chunk's payload without decompressing it.
#[derive(Clone)]
pub(crate) struct Outline {
    pub summary: ChunkSummary,
    sections: [Range<usize>; SECTION_COUNT],
}

impl Outline {
    /// Reads a payload's outline, and checks that it agrees with the chunk's head and the log's header.
    pub fn read(payload: &[u8], head: &Head, header: &Header) -> Decoded<Outline> {
        let mut reader = ByteReader::new(payload);
        let mut outline = Outline {
            summary: reader.structure()?,
            sections: Default::default(),
        };
        for section in &mut outline.sections {
            let length = reader.bytes()?.len();
            let end = payload.len() - reader.remaining();
            *section = end - length..end;
        }
        reader.expect_end()?;
        outline.check_summary(head, header)?;
        outline.check_sections(head, header)?;
        Ok(outline)
    }

    /// Returns where a section lies in the payload.
    #[inline]
    pub fn range(&self, section: Section) -> Range<usize> {
        self.sections[section as usize].clone()
    }

    fn has(&self, section: Section) -> bool {
        !self.range(section).is_empty()
    }

    fn check_summary(&self, head: &Head, header: &Header) -> Decoded<()> {
        let summary = &self.summary;
        let arena = summary.label.arena;
        if arena as usize >= header.arenas.len() {
            return Err(DecodeError::NoSuchArena { arena }.into());
        }
        let ticks = usize::from(head.ticks);
        let lengths: usize = summary.tick_lengths.iter().map(|length| length.count as usize).sum();
        if ticks == 0 || lengths != ticks {
            return Err(DecodeError::TickLengthCount { ticks, lengths }.into());
        }
        let has_long_tick = summary.tick_lengths.iter().any(|length| length.dt_us > TICK_MICROS);
        let latest_start_us = u64::from(head.first_tick) * u64::from(TICK_MICROS);
        if has_long_tick || summary.start_us > latest_start_us {
            return Err(DecodeError::TickTooLong.into());
        }
        Ok(())
    }

    /// Checks which sections there are. The summary's check has shown that there is at least one tick.
    fn check_sections(&self, head: &Head, header: &Header) -> Decoded<()> {
        let ticks = usize::from(head.ticks);
        let digest_bytes = self.range(Section::Digests).len();
        // The last tick has no digest if the engine panicked in it.
        if digest_bytes != DIGEST_BYTES * ticks && digest_bytes != DIGEST_BYTES * (ticks - 1) {
            return Err(DecodeError::DigestCount { ticks, digest_bytes }.into());
        }
        if self.has(Section::LastState) != head.closes {
            return Err(DecodeError::MisplacedLastState.into());
        }
        if self.has(Section::Details) && !header.full_detail {
            return Err(DecodeError::DetailsInCompactLog.into());
        }
        Ok(())
    }
}
