//! What is missing from a log, and how that is worked out from the records that are left.

use std::fmt;
use std::ops::RangeInclusive;

use crate::GameTick;
use crate::format::{Closing, Head, Header, Restarts};

/// This many losses are named one by one.
const NAMED_LOSSES: usize = 100;

/// This says what is missing from a log.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Damage {
    /// These parts of the log are lost. They are in order.
    pub losses: Vec<LostPart>,
    /// This many bytes belong to no intact record.
    pub bad_bytes: u64,
    /// This is what the end record says, if there is one.
    pub closing: Option<Closing>,
    /// This is the last game, and the tick after its last, according to the end record.
    pub(crate) recorded_end: GameTick,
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
        if self.bad_bytes > 0 {
            write!(f, "damaged ({} bytes unreadable)", self.bad_bytes)?;
        } else if is_closed {
            f.write_str("damaged")?;
        } else {
            f.write_str("unfinished")?;
        }
        let Some((first, others)) = self.losses.split_first() else {
            return f.write_str("; no tick is lost");
        };
        write!(f, "; lost: {first}")?;
        for loss in others {
            write!(f, "; {loss}")?;
        }
        Ok(())
    }
}

/// This names one part of a log that is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LostPart {
    /// Some ticks are lost, and the game of the last of them carries on.
    Ticks {
        /// This is the first tick that is lost.
        first: GameTick,
        /// This is the last tick that is lost.
        last: GameTick,
    },
    /// All is lost from some tick to the end of a game.
    ToEndOfGame {
        /// This is the first tick that is lost.
        first: GameTick,
        /// This is the last game of which something is lost.
        last_game: u32,
    },
    /// The log breaks off before this tick, in the middle of a game.
    AllFromTick(GameTick),
    /// The log breaks off before this game.
    AllFromGame(u32),
    /// The log breaks off after its last game, so only the end record is lost.
    EndRecord,
    /// More parts are lost than are named one by one.
    More,
}

impl LostPart {
    fn ends_with_a_block(self, restarts: Restarts) -> bool {
        matches!(self, LostPart::ToEndOfGame { last_game, .. } if restarts.come_before(last_game + 1))
    }
}

impl fmt::Display for LostPart {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            LostPart::Ticks { first, last } if first.game == last.game => {
                write!(f, "game {}, ticks {}..{}", first.game, first.tick, last.tick)
            }
            LostPart::Ticks { first, last } => write!(f, "from {first} to {last}"),
            LostPart::ToEndOfGame { first, last_game } if first.game == last_game => {
                write!(f, "game {}, from tick {} to its end", first.game, first.tick)
            }
            LostPart::ToEndOfGame { first, last_game } => write!(f, "from {first} to the end of game {last_game}"),
            LostPart::AllFromTick(first) => write!(f, "all from {first} on"),
            LostPart::AllFromGame(game) => write!(f, "all from game {game} on"),
            LostPart::EndRecord => f.write_str("the end record, but no tick"),
            LostPart::More => f.write_str("and more"),
        }
    }
}

/// This is a point between two ticks of a log. Points sort in the order in which they are recorded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LogPoint {
    game: u32,
    /// The point is just before this tick. `None` stands for where the game's recording opens, which is not tick 0 in a
    /// clip, and sorts before every tick.
    next_tick: Option<u32>,
}

impl LogPoint {
    fn opening_of(game: u32) -> LogPoint {
        LogPoint { game, next_tick: None }
    }

    fn before(at: GameTick) -> LogPoint {
        LogPoint {
            game: at.game,
            next_tick: Some(at.tick),
        }
    }

    /// Returns the earliest tick that can follow the point.
    fn first_tick_after(self) -> GameTick {
        GameTick {
            game: self.game,
            tick: self.next_tick.unwrap_or(0),
        }
    }
}

/// A damage tracker is shown a log's records in order, and notes the gaps between them.
pub(crate) struct DamageTracker {
    pub damage: Damage,
    /// A gap is noted only if some of these ticks are in it.
    pub wanted: RangeInclusive<GameTick>,
    /// The next chunk should start here.
    expected: LogPoint,
    /// This is the last game that the header announces.
    last_game: u32,
    restarts: Restarts,
}

impl DamageTracker {
    /// Begins before the first game, with every tick wanted.
    pub fn new(header: &Header) -> DamageTracker {
        let last_possible = GameTick {
            game: u32::MAX,
            tick: u32::MAX,
        };
        DamageTracker {
            damage: Damage::default(),
            wanted: GameTick::default()..=last_possible,
            expected: LogPoint::opening_of(header.first_game),
            last_game: header.last_game,
            restarts: header.restarts,
        }
    }

    /// Whether a chunk comes after all that were noted, and is of a game that the header announces.
    pub fn is_in_order(&self, head: &Head) -> bool {
        LogPoint::before(head.start()) >= self.expected && head.game <= self.last_game
    }

    /// Notes any gap before a chunk, and what should follow it.
    pub fn note_chunk(&mut self, head: &Head) {
        let start = if head.opens {
            LogPoint::opening_of(head.game)
        } else {
            LogPoint::before(head.start())
        };
        if start != self.expected {
            self.note_gap_until(start);
        }
        self.expected = if head.closes {
            LogPoint::opening_of(head.game + 1)
        } else {
            LogPoint::before(head.end())
        };
    }

    /// Notes the end record, and any gap before it. `end` is its last game and the tick after that game's last.
    pub fn note_end(&mut self, closing: Closing, end: GameTick) {
        self.damage.closing = Some(closing);
        self.damage.recorded_end = end;
        if closing == Closing::Recovered {
            self.note_lost_end();
            return;
        }
        self.forget_unplayed_games(closing);
        if self.expected.game <= end.game {
            self.note_gap_until(LogPoint::before(end));
            self.expected = LogPoint::opening_of(end.game + 1);
        }
        if closing == Closing::Complete && self.expected.game <= self.last_game {
            self.note_gap_until(LogPoint::opening_of(self.last_game + 1));
        }
    }

    /// Whether some of the losses would be none if the log turned out to have been stopped.
    pub fn may_have_unplayed_games(&self) -> bool {
        self.damage
            .losses
            .iter()
            .any(|loss| loss.ends_with_a_block(self.restarts))
    }

    /// Blocks are played side by side, so a stop can leave the end of any block unplayed. Nothing is lost there.
    pub fn forget_unplayed_games(&mut self, closing: Closing) {
        if closing == Closing::Stopped && self.damage.bad_bytes == 0 {
            self.damage.losses.retain(|loss| !loss.ends_with_a_block(self.restarts));
        }
    }

    /// Notes that the recording breaks off after the last chunk.
    pub fn note_lost_end(&mut self) {
        let LogPoint { game, next_tick } = self.expected;
        self.damage.losses.push(match next_tick {
            Some(tick) => LostPart::AllFromTick(GameTick { game, tick }),
            None if game <= self.last_game => LostPart::AllFromGame(game),
            None => LostPart::EndRecord,
        });
    }

    /// Notes that all is lost from what was expected up to `end`.
    fn note_gap_until(&mut self, end: LogPoint) {
        let first = self.expected.first_tick_after();
        if end <= self.start_of_wanted() || first > *self.wanted.end() {
            return;
        }
        let loss = match end.next_tick {
            Some(next_tick) => LostPart::Ticks {
                first,
                last: GameTick {
                    game: end.game,
                    tick: next_tick.saturating_sub(1),
                },
            },
            None => LostPart::ToEndOfGame {
                first,
                last_game: end.game.saturating_sub(1),
            },
        };
        match self.damage.losses.len() {
            ..NAMED_LOSSES => self.damage.losses.push(loss),
            NAMED_LOSSES => self.damage.losses.push(LostPart::More),
            _ => {}
        }
    }

    fn start_of_wanted(&self) -> LogPoint {
        let first = *self.wanted.start();
        if first.tick == 0 {
            LogPoint::opening_of(first.game)
        } else {
            LogPoint::before(first)
        }
    }
}
