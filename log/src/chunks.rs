//! Walking through a log's records, and round any damage, to give its intact chunks.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::damage::DamageTracker;
use crate::format::{ByteReader, Closing, FormatError, HEAD_BYTES, Head, RecordKind};
use crate::{Chunk, Damage, Error, GameTick, Log, Result};

/// A search for the next head reads at most this many bytes at a time.
const LARGEST_WINDOW: usize = 64 * 1024;
/// Until then, each read of that search is this many times as long as the last.
const WINDOW_GROWTH: usize = 8;

/// This gives a log's intact chunks, in order. It reads only heads until a wanted one comes, so seeking needs no index.
pub struct Chunks<'a> {
    log: &'a Log,
    /// The next record should start at this offset.
    offset: u64,
    /// This chunk has been read but not given out. If it is provisional, the next record may replace it.
    held: Option<Chunk<'a>>,
    /// These early records have been passed, and no chunk has yet taken their place. The key is where each starts.
    early: BTreeMap<GameTick, EarlyRecord>,
    /// The payloads that failed their checksums have this many bytes in all.
    bad_payload_bytes: u64,
    is_done: bool,
    tracker: DamageTracker,
}

/// This is an intact record of a chunk that was saved ahead of its place.
struct EarlyRecord {
    head: Head,
    payload_offset: u64,
}

/// This says what an intact head turns out to be.
enum Relevance {
    /// It is a second header, or a chunk that doesn't belong where it is.
    Misplaced,
    /// Its chunk ends before the wanted ticks.
    TooEarly,
    /// Its chunk has some of the wanted ticks.
    Wanted,
    /// Its chunk starts after the wanted ticks.
    TooLate,
    /// It is the end record's.
    End,
}

impl<'a> Chunks<'a> {
    pub(crate) fn new(log: &'a Log) -> Chunks<'a> {
        Chunks {
            log,
            offset: log.body_offset,
            held: None,
            early: BTreeMap::new(),
            bad_payload_bytes: 0,
            is_done: false,
            tracker: DamageTracker::new(&log.header),
        }
    }

    /// Keeps only the chunks that hold some of these ticks of this game.
    pub fn of(mut self, game: u32, ticks: RangeInclusive<u32>) -> Chunks<'a> {
        let (first, last) = ticks.into_inner();
        self.tracker.wanted = GameTick { game, tick: first }..=GameTick { game, tick: last };
        self
    }

    /// Keeps only the chunks of these games.
    pub fn of_games(mut self, games: RangeInclusive<u32>) -> Chunks<'a> {
        let first = GameTick {
            game: *games.start(),
            tick: 0,
        };
        let last = GameTick {
            game: *games.end(),
            tick: u32::MAX,
        };
        self.tracker.wanted = first..=last;
        self
    }

    /// Passes over the chunks that end before this tick.
    pub(crate) fn starting_at(mut self, start: GameTick) -> Chunks<'a> {
        let (first, last) = self.tracker.wanted.into_inner();
        self.tracker.wanted = first.max(start)..=last;
        self
    }

    /// Returns what was found missing on the way so far.
    pub fn damage(&self) -> &Damage {
        &self.tracker.damage
    }

    /// Walks through the rest, and returns what is missing.
    pub fn into_damage(mut self) -> Result<Damage> {
        for chunk in self.by_ref() {
            chunk?;
        }
        Ok(self.tracker.damage)
    }

    /// Returns the next wanted chunk that no later record replaces.
    fn next_chunk(&mut self) -> Result<Option<Chunk<'a>>> {
        while let Some(head) = self.find_head()? {
            if head.kind == RecordKind::Early {
                self.pass_early_record(head)?;
                continue;
            }
            if self.held.as_ref().is_some_and(|held| !held.is_replaced_by(&head)) {
                break;
            }
            match self.relevance(&head) {
                Relevance::Misplaced => self.skip_bad_bytes(head.record_bytes().min(self.bytes_left())),
                Relevance::TooEarly => self.skip_chunk(&head),
                Relevance::Wanted => {
                    if let Some(payload) = self.take_payload(&head)? {
                        self.held = Some(Chunk::new(self.log, head, payload)?);
                        if head.kind != RecordKind::Provisional {
                            break;
                        }
                    }
                }
                Relevance::TooLate => {
                    self.tracker.note_chunk(&head);
                    if self.tracker.may_have_unplayed_games() {
                        self.look_for_a_stop()?;
                    }
                    return Ok(None);
                }
                Relevance::End => {
                    if let Some(payload) = self.take_payload(&head)? {
                        self.read_end(&head, &payload)?;
                        return Ok(None);
                    }
                }
            }
        }
        let Some(chunk) = self.held.take() else {
            return self.next_early_chunk();
        };
        self.tracker.note_chunk(&chunk.head);
        Ok(Some(chunk))
    }

    /// Steps to the end record, which alone can tell games that were never played from lost ones.
    fn look_for_a_stop(&mut self) -> Result<()> {
        let bad_bytes = self.tracker.damage.bad_bytes;
        while let Some(head) = self.find_head()? {
            if head.kind != RecordKind::End {
                self.offset += head.record_bytes();
            } else if let Some(payload) = self.take_payload(&head)? {
                // Damage on the way lies beyond the wanted ticks.
                self.tracker.damage.bad_bytes = bad_bytes;
                let closing = self.closing_in(&payload)?;
                self.tracker.forget_unplayed_games(closing);
                break;
            }
        }
        self.tracker.damage.bad_bytes = bad_bytes;
        Ok(())
    }

    /// Moves past the early record at the offset, and remembers it in case the log breaks off before its place.
    fn pass_early_record(&mut self, head: Head) -> Result<()> {
        while let Some(first) = self.early.first_entry()
            && !self.tracker.is_in_order(&first.get().head)
        {
            first.remove();
        }
        let payload_offset = self.offset + HEAD_BYTES as u64;
        if self.take_payload(&head)?.is_some() {
            self.early.insert(head.start(), EarlyRecord { head, payload_offset });
        }
        Ok(())
    }

    /// Returns the next wanted chunk of those that were saved early, once the log has broken off.
    fn next_early_chunk(&mut self) -> Result<Option<Chunk<'a>>> {
        while let Some((_, EarlyRecord { head, payload_offset })) = self.early.pop_first() {
            let relevance = self.relevance(&head);
            if matches!(relevance, Relevance::Misplaced) {
                continue;
            }
            self.tracker.note_chunk(&head);
            match relevance {
                Relevance::Wanted => {
                    let payload = self.log.read(payload_offset, head.length as usize)?;
                    return Ok(Some(Chunk::new(self.log, head, payload)?));
                }
                Relevance::TooLate => return Ok(None),
                _ => {}
            }
        }
        self.tracker.note_lost_end();
        Ok(None)
    }

    fn relevance(&self, head: &Head) -> Relevance {
        let wanted = &self.tracker.wanted;
        match head.kind {
            RecordKind::Header => Relevance::Misplaced,
            RecordKind::End => Relevance::End,
            RecordKind::Chunk | RecordKind::Provisional | RecordKind::Early => {
                if !self.tracker.is_in_order(head) {
                    Relevance::Misplaced
                } else if head.start() > *wanted.end() {
                    Relevance::TooLate
                } else if head.end() <= *wanted.start() {
                    Relevance::TooEarly
                } else {
                    Relevance::Wanted
                }
            }
        }
    }

    /// Moves to the next intact head, and returns it.
    fn find_head(&mut self) -> Result<Option<Head>> {
        // In a sound log the head is right here, so the first read takes no more than that.
        let mut window = HEAD_BYTES;
        while self.offset < self.log.size() {
            let bytes = self.log.read(self.offset, window)?;
            if let Some(found) = Head::find(&bytes, self.log.salt) {
                self.skip_bad_bytes(found.offset as u64);
                let within_limits = found.head.check_limits();
                within_limits.map_err(|cause| self.unreadable(FormatError::InvalidRecord(cause)))?;
                return Ok(Some(found.head));
            }
            // Unless the file ends here, a head may begin in the window's last bytes, so those are read again.
            let is_last_window = bytes.len() < window;
            let overlap = if is_last_window { 0 } else { HEAD_BYTES - 1 };
            self.skip_bad_bytes((bytes.len() - overlap) as u64);
            window = (window * WINDOW_GROWTH).min(LARGEST_WINDOW);
        }
        Ok(None)
    }

    /// Moves past the record at the offset and returns its payload, if that is intact. Otherwise moves past its head.
    fn take_payload(&mut self, head: &Head) -> Result<Option<Vec<u8>>> {
        let payload = self.log.read(self.offset + HEAD_BYTES as u64, head.length as usize)?;
        if payload.len() == head.length as usize && crc32fast::hash(&payload) == head.checksum {
            self.offset += head.record_bytes();
            return Ok(Some(payload));
        }
        // Bytes may be missing, so the next record can start inside this one's payload.
        self.skip_bad_bytes(HEAD_BYTES as u64);
        // Bad payloads can overlap. Past twice the log's size they are no longer searched, to keep the time linear.
        self.bad_payload_bytes += payload.len() as u64;
        if self.bad_payload_bytes > 2 * self.log.size() {
            self.skip_bad_bytes(payload.len() as u64);
        }
        Ok(None)
    }

    /// Moves past the chunk at the offset without reading its payload.
    fn skip_chunk(&mut self, head: &Head) {
        self.offset += head.record_bytes();
        // A provisional chunk that this one replaces must not be shown, whichever ticks it holds.
        self.held = None;
        if head.kind == RecordKind::Chunk {
            self.tracker.note_chunk(head);
        }
    }

    /// Reads the end record, which has just been passed. Nothing should follow it.
    fn read_end(&mut self, head: &Head, payload: &[u8]) -> Result<()> {
        let closing = self.closing_in(payload)?;
        self.skip_bad_bytes(self.bytes_left());
        self.tracker.note_end(closing, head.start());
        Ok(())
    }

    fn closing_in(&self, end_payload: &[u8]) -> Result<Closing> {
        let closing = ByteReader::new(end_payload).structure();
        closing.map_err(|cause| self.unreadable(FormatError::InvalidEnd(cause)))
    }

    fn skip_bad_bytes(&mut self, count: u64) {
        self.offset += count;
        self.tracker.damage.bad_bytes += count;
    }

    fn bytes_left(&self) -> u64 {
        self.log.size() - self.offset
    }

    fn unreadable(&self, cause: FormatError) -> Error {
        Error::unreadable(self.log.path(), cause)
    }
}

impl<'a> Iterator for Chunks<'a> {
    type Item = Result<Chunk<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        let outcome = self.next_chunk();
        self.is_done = matches!(outcome, Ok(None) | Err(_));
        outcome.transpose()
    }
}
