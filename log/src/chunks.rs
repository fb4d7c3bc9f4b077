//! Walking through a log's records, round any damage, and keeping account of what is lost.

use std::fmt;
use std::ops::RangeInclusive;

use crate::format::{Chunk, Closing, HEAD_BYTES, Head, RecordKind, SYNC, decode};
use crate::{Error, GameTick, Log, Result};

const SCAN_BYTES: usize = 64 * 1024;
/// How many losses are named one by one.
const NAMED_LOSSES: usize = 100;

/// What is missing from a log.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Damage {
    /// The ticks that are lost, in words.
    pub losses: Vec<String>,
    /// How many bytes belong to no intact record.
    pub bad_bytes: u64,
    /// What the end record says, if there is one.
    pub closing: Option<Closing>,
    /// The last game, and the tick after its last, according to the end record.
    pub(crate) recorded_end: (u32, u32),
}

impl Damage {
    /// Whether nothing is missing.
    pub fn is_none(&self) -> bool {
        self.losses.is_empty() && self.bad_bytes == 0
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_closed = matches!(self.closing, Some(Closing::Complete | Closing::Stopped));
        f.write_str(if self.bad_bytes > 0 || is_closed {
            "damaged"
        } else {
            "unfinished"
        })?;
        if self.bad_bytes > 0 {
            write!(f, " ({} bytes unreadable)", self.bad_bytes)?;
        }
        if self.losses.is_empty() {
            f.write_str("; no tick is lost")
        } else {
            write!(f, "; lost: {}", self.losses.join("; "))
        }
    }
}

/// A log's intact chunks, in order. Only their heads are read until a wanted one comes, so seeking needs no index.
pub struct Chunks<'a> {
    log: &'a Log,
    offset: u64,
    /// The first and the last game and tick that are wanted.
    wanted: RangeInclusive<(u32, u32)>,
    /// A provisional chunk that the next record may replace.
    held: Option<Chunk<'a>>,
    /// The game that should come next, and its tick unless that is the game's first.
    expected: (u32, Option<u32>),
    /// The bytes of bad payloads that have been searched for records.
    searched: u64,
    is_done: bool,
    damage: Damage,
}

impl<'a> Chunks<'a> {
    pub(crate) fn new(log: &'a Log) -> Chunks<'a> {
        let (wanted, expected) = ((0, 0)..=(u32::MAX, u32::MAX), (log.header.first_game, None));
        Chunks {
            log,
            offset: log.body,
            wanted,
            held: None,
            expected,
            searched: 0,
            is_done: false,
            damage: Damage::default(),
        }
    }

    /// Only those that hold some of these ticks of this game.
    pub fn of(self, game: u32, ticks: RangeInclusive<u32>) -> Chunks<'a> {
        Chunks {
            wanted: (game, *ticks.start())..=(game, *ticks.end()),
            ..self
        }
    }

    /// Passes over those that end before this tick.
    pub(crate) fn starting_at(self, first: GameTick) -> Chunks<'a> {
        let start = (first.game, first.tick).max(*self.wanted.start());
        Chunks {
            wanted: start..=*self.wanted.end(),
            ..self
        }
    }

    /// What was found missing on the way so far.
    pub fn damage(&self) -> &Damage {
        &self.damage
    }

    /// Walks through the rest, and says what is missing.
    pub fn into_damage(mut self) -> Result<Damage> {
        self.by_ref().try_for_each(|chunk| chunk.map(drop))?;
        Ok(self.damage)
    }

    /// Moves to the next intact head, and returns it.
    fn find_head(&mut self) -> Result<Option<Head>> {
        let mut window = HEAD_BYTES;
        while self.offset < self.log.size() {
            let bytes = self.log.read(self.offset, window)?;
            let syncs = bytes.windows(SYNC.len()).enumerate().filter(|(_, four)| *four == SYNC);
            let found = syncs
                .map(|(at, _)| at)
                .find_map(|at| Some((at, Head::parse(&bytes[at..], self.log.salt)?)));
            let passed = found.map_or(
                if bytes.len() < window {
                    bytes.len()
                } else {
                    window + 1 - HEAD_BYTES
                },
                |(at, _)| at,
            );
            self.pass_over(passed as u64);
            if let Some((_, head)) = found {
                head.check_limits()
                    .map_err(|problem| Error::file(self.log.path(), problem))?;
                return Ok(Some(head));
            }
            window = (window * 8).min(SCAN_BYTES);
        }
        Ok(None)
    }

    fn pass_over(&mut self, bytes: u64) {
        self.offset += bytes;
        self.damage.bad_bytes += bytes;
    }

    fn is_wanted(&self, head: &Head) -> bool {
        head.kind == RecordKind::End || (head.game, head.end_tick()) > *self.wanted.start()
    }

    /// The payload of the record at the offset, if it is intact. Otherwise moves on from its head.
    fn payload(&mut self, head: &Head) -> Result<Option<Vec<u8>>> {
        let payload = self.log.read(self.offset + HEAD_BYTES as u64, head.length as usize)?;
        if payload.len() == head.length as usize && crc32fast::hash(&payload) == head.checksum {
            return Ok(Some(payload));
        }
        // Bytes may be missing, so the next record can start inside this one. Reading overlaps is kept in proportion.
        self.searched += payload.len() as u64;
        self.pass_over(
            HEAD_BYTES as u64
                + if self.searched > 2 * self.log.size() {
                    payload.len() as u64
                } else {
                    0
                },
        );
        Ok(None)
    }

    fn advance(&mut self) -> Result<Option<Chunk<'a>>> {
        while let Some(head) = self.find_head()? {
            let size = HEAD_BYTES as u64 + u64::from(head.length);
            if self.held.as_ref().is_some_and(|held| !held.is_replaced_by(&head)) {
                break;
            }
            let is_in_order =
                (head.game, Some(head.first_tick)) >= self.expected && head.game <= self.log.header.last_game;
            if head.kind == RecordKind::Header || (head.kind != RecordKind::End && !is_in_order) {
                self.pass_over(size.min(self.log.size() - self.offset));
            } else if head.kind != RecordKind::End && (head.game, head.first_tick) > *self.wanted.end() {
                self.account_for(&head);
                self.is_done = true;
                return Ok(None);
            } else if !self.is_wanted(&head) {
                self.offset += size;
                // A provisional chunk that this one replaces must not be shown, whichever ticks it holds.
                self.held = None;
                if head.kind == RecordKind::Chunk {
                    self.account_for(&head);
                }
            } else if let Some(payload) = self.payload(&head)? {
                self.offset += size;
                if head.kind == RecordKind::End {
                    return self.close(&head, &payload).map(|()| None);
                }
                self.held = Some(Chunk::new(self.log, head, payload)?);
                if head.kind == RecordKind::Chunk {
                    break;
                }
            }
        }
        match self.held.take() {
            Some(chunk) => {
                self.account_for(&chunk.head);
                Ok(Some(chunk))
            }
            None => {
                self.lose_the_end();
                Ok(None)
            }
        }
    }

    fn close(&mut self, head: &Head, payload: &[u8]) -> Result<()> {
        let (closing, _) = decode(payload)
            .map_err(|problem| Error::file(self.log.path(), format!("an invalid end record: {problem}")))?;
        (self.damage.closing, self.damage.recorded_end) = (Some(closing), (head.game, head.first_tick));
        self.pass_over(self.log.size() - self.offset);
        self.is_done = true;
        if closing == Closing::Recovered {
            self.lose_the_end();
        } else if self.expected.0 <= head.game {
            self.lose_until(head.game, Some(head.first_tick));
            self.expected = (head.game + 1, None);
        }
        let last_game = self.log.header.last_game;
        if closing == Closing::Complete && self.expected.0 <= last_game {
            self.lose_until(last_game + 1, None);
        }
        Ok(())
    }

    fn lose_the_end(&mut self) {
        self.is_done = true;
        self.damage.losses.push(match self.expected {
            (game, Some(tick)) => format!("all from game {game}, tick {tick} on"),
            (game, None) if game <= self.log.header.last_game => format!("all from game {game} on"),
            _ => "the end record, but no tick".to_owned(),
        });
    }

    /// Notes any gap before a chunk, and what should follow it.
    fn account_for(&mut self, head: &Head) {
        let start = Some(head.first_tick).filter(|_| !head.opens);
        if (head.game, start) != self.expected {
            self.lose_until(head.game, start);
        }
        self.expected = if head.closes {
            (head.game + 1, None)
        } else {
            (head.game, Some(head.end_tick()))
        };
    }

    /// Notes that all is lost from what was expected to just before this tick of this game, or before its start.
    fn lose_until(&mut self, game: u32, tick: Option<u32>) {
        let (from_game, from_tick) = self.expected;
        if (game, tick)
            <= (
                self.wanted.start().0,
                Some(self.wanted.start().1).filter(|tick| *tick > 0),
            )
            || (from_game, from_tick.unwrap_or(0)) > *self.wanted.end()
        {
            return;
        }
        let (first, last) = (from_tick.unwrap_or(0), tick.map(|tick| tick.saturating_sub(1)));
        let loss = match last {
            Some(last) if game == from_game => format!("game {game}, ticks {first}..{last}"),
            Some(last) => format!("from game {from_game}, tick {first} to game {game}, tick {last}"),
            None if game == from_game + 1 => format!("game {from_game}, from tick {first} to its end"),
            None => format!(
                "from game {from_game}, tick {first} to the end of game {}",
                game.saturating_sub(1)
            ),
        };
        match self.damage.losses.len() {
            ..NAMED_LOSSES => self.damage.losses.push(loss),
            NAMED_LOSSES => self.damage.losses.push("and more".into()),
            _ => {}
        }
    }
}

impl<'a> Iterator for Chunks<'a> {
    type Item = Result<Chunk<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        self.advance().inspect_err(|_| self.is_done = true).transpose()
    }
}
