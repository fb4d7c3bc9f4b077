//! Naming a part of a log: a game, and some of its ticks.

use std::str::FromStr;

use crate::{Chunk, Chunks, Damage, Error, Log, Result};

/// No game lasts this many seconds.
const MOST_SECONDS: f64 = 1e12;

/// A moment is a tick, or a game time that stands for the first tick to end at or after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// This is a tick's number.
    Tick(u32),
    /// This is a game time in microseconds.
    Time(u64),
}

/// A span is some ticks of a game, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The span begins with this moment's tick.
    pub first: Moment,
    /// The span ends with this moment's tick.
    pub last: Moment,
}

/// A selection is a part of a log. The default is all of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    /// `None` selects every game.
    pub game: Option<u32>,
    /// These ticks of each selected game are selected.
    pub span: Span,
}

/// This says why a text is not a moment or a span.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpanError {
    /// The text is neither a tick nor a time.
    #[error("expected a tick such as 1440, or a time such as 72s or 1:12; found {0:?}")]
    NotAMoment(String),
    /// The span's ends are the wrong way round.
    #[error("{0} ends before it starts")]
    Backwards(String),
}

impl Moment {
    /// Whether a tick, which ends at `time_us`, is this one or later.
    pub fn is_reached(self, tick: u32, time_us: u64) -> bool {
        match self {
            Moment::Tick(wanted) => tick >= wanted,
            Moment::Time(wanted) => time_us >= wanted,
        }
    }

    fn tick(self) -> Option<u32> {
        match self {
            Moment::Tick(tick) => Some(tick),
            Moment::Time(_) => None,
        }
    }
}

/// Reads `1440`, `72s`, `72.5s` or `1:12`.
impl FromStr for Moment {
    type Err = SpanError;

    fn from_str(text: &str) -> Result<Moment, SpanError> {
        if let Ok(tick) = text.parse() {
            return Ok(Moment::Tick(tick));
        }
        let seconds = parse_seconds(text).ok_or_else(|| SpanError::NotAMoment(text.to_owned()))?;
        Ok(Moment::Time((seconds * 1e6).round() as u64))
    }
}

fn parse_seconds(text: &str) -> Option<f64> {
    let number = |text: &str| {
        text.parse::<f64>()
            .ok()
            .filter(|number| (0.0..MOST_SECONDS).contains(number))
    };
    match text.split_once(':') {
        Some((minutes, seconds)) => Some(60.0 * number(minutes)? + number(seconds.trim_end_matches('s'))?),
        None => number(text.strip_suffix('s')?),
    }
}

impl Default for Span {
    fn default() -> Span {
        Span {
            first: Moment::Tick(0),
            last: Moment::Tick(u32::MAX),
        }
    }
}

/// Reads `A..B`, `A..`, `..B` or `A`.
impl FromStr for Span {
    type Err = SpanError;

    fn from_str(text: &str) -> Result<Span, SpanError> {
        let Some((first, last)) = text.split_once("..") else {
            let only = text.parse()?;
            return Ok(Span {
                first: only,
                last: only,
            });
        };
        let mut span = Span::default();
        if !first.is_empty() {
            span.first = first.parse()?;
        }
        if !last.is_empty() {
            span.last = last.parse()?;
        }
        if span.is_backwards() {
            return Err(SpanError::Backwards(text.to_owned()));
        }
        Ok(span)
    }
}

impl Span {
    fn is_backwards(&self) -> bool {
        match (self.first, self.last) {
            (Moment::Tick(first), Moment::Tick(last)) => first > last,
            (Moment::Time(first), Moment::Time(last)) => first > last,
            _ => false,
        }
    }

    /// Whether the span is over before a tick, which starts at `start_us`.
    pub(crate) fn ends_before(&self, tick: u32, start_us: u64) -> bool {
        tick > 0 && self.last.is_reached(tick - 1, start_us)
    }

    /// Returns the ticks of a chunk that are in the span.
    pub fn ticks_in(&self, chunk: &Chunk) -> std::ops::Range<u32> {
        let mut ticks = chunk.ticks();
        let mut start_us = chunk.start_us();
        for (tick, dt_us) in chunk.ticks().zip(chunk.tick_lengths()) {
            if self.ends_before(tick, start_us) {
                ticks.end = tick;
                break;
            }
            start_us += u64::from(dt_us);
            if !self.first.is_reached(tick, start_us) {
                ticks.start = tick + 1;
            }
        }
        ticks
    }
}

impl Selection {
    /// Selects a whole game.
    pub fn game(game: u32) -> Selection {
        Selection {
            game: Some(game),
            span: Span::default(),
        }
    }

    /// Returns the one game that is selected: the named one, or else the log's only one.
    pub fn only_game(&self, log: &Log) -> Result<u32> {
        let first = log.header.first_game;
        let last = log.header.last_game;
        match self.game {
            Some(game) => Ok(game),
            None if first == last => Ok(first),
            None => Err(Error::SeveralGames {
                path: log.path().to_owned(),
                first,
                last,
            }),
        }
    }

    /// Returns the same selection with its one game named, or an error if it covers several games of the log.
    pub fn of_one_game(self, log: &Log) -> Result<Selection> {
        Ok(Selection {
            game: Some(self.only_game(log)?),
            ..self
        })
    }

    /// Gives the chunks that may hold some of it.
    pub fn chunks<'a>(&self, log: &'a Log) -> Chunks<'a> {
        let Ok(game) = self.only_game(log) else {
            return log.chunks();
        };
        let first = self.span.first.tick().unwrap_or(0);
        let last = self.span.last.tick().unwrap_or(u32::MAX);
        log.chunks().of(game, first..=last)
    }

    /// Says why none of it was found in a log.
    pub fn nothing_in(&self, log: &Log, damage: &Damage) -> Error {
        let path = log.path().to_owned();
        let first = log.header.first_game;
        let last = log.header.last_game;
        match self.game {
            Some(game) if !(first..=last).contains(&game) => Error::NoSuchGame {
                path,
                game,
                first,
                last,
            },
            _ if !damage.is_none() => Error::Lost {
                path,
                damage: damage.clone(),
            },
            _ => Error::NoSuchTicks { path },
        }
    }
}
