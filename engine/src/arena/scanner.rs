//! This module reads the words and numbers of an arena file, and keeps track of the line that they are on.

use std::iter::Peekable;

use super::error::ArenaError;
use crate::text::{number, words};

/// A keyword is the word that begins a command in an arena file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keyword {
    Scale,
    AngleUnit,
    Boundary,
    ExclusionPoint,
    Wall(WallKeyword),
}

/// These are the keywords of the commands that add walls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WallKeyword {
    InnerCircle,
    Circle,
    Line,
    Arc,
    Polygon,
    ClosedPolygon,
    PolyCurve,
}

impl Keyword {
    /// This lists the keywords in the order in which error messages name them.
    pub const ALL: [Keyword; 11] = [
        Keyword::Scale,
        Keyword::AngleUnit,
        Keyword::Boundary,
        Keyword::Wall(WallKeyword::InnerCircle),
        Keyword::Wall(WallKeyword::Circle),
        Keyword::Wall(WallKeyword::Line),
        Keyword::Wall(WallKeyword::Arc),
        Keyword::Wall(WallKeyword::Polygon),
        Keyword::Wall(WallKeyword::ClosedPolygon),
        Keyword::Wall(WallKeyword::PolyCurve),
        Keyword::ExclusionPoint,
    ];

    /// Returns the keyword that `word` spells, in any letter case.
    pub fn named(word: &str) -> Option<Keyword> {
        Keyword::ALL
            .into_iter()
            .find(|keyword| keyword.name().eq_ignore_ascii_case(word))
    }

    pub fn name(self) -> &'static str {
        match self {
            Keyword::Scale => "scale",
            Keyword::AngleUnit => "angle_unit",
            Keyword::Boundary => "boundary",
            Keyword::ExclusionPoint => "exclusion_point",
            Keyword::Wall(WallKeyword::InnerCircle) => "inner_circle",
            Keyword::Wall(WallKeyword::Circle) => "circle",
            Keyword::Wall(WallKeyword::Line) => "line",
            Keyword::Wall(WallKeyword::Arc) => "arc",
            Keyword::Wall(WallKeyword::Polygon) => "polygon",
            Keyword::Wall(WallKeyword::ClosedPolygon) => "closed_polygon",
            Keyword::Wall(WallKeyword::PolyCurve) => "poly_curve",
        }
    }
}

/// A scanner hands out the words of a file one by one.
pub(super) struct Scanner<'a> {
    words: Peekable<Box<dyn Iterator<Item = (usize, &'a str)> + 'a>>,
    line: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Scanner<'a> {
        let words: Box<dyn Iterator<Item = _>> = Box::new(words(text));
        Scanner {
            words: words.peekable(),
            line: 1,
        }
    }

    /// Returns the line to blame for an error, which is that of the last word taken.
    pub fn line(&self) -> usize {
        self.line
    }

    pub fn has_more(&mut self) -> bool {
        self.words.peek().is_some()
    }

    /// Takes the next word. `expected` describes it for the error message.
    pub fn word(&mut self, expected: &'static str) -> Result<&'a str, ArenaError> {
        let (line, word) = self.words.next().ok_or(ArenaError::FileEnds { expected })?;
        self.line = line;
        Ok(word)
    }

    /// Takes a number from `low` to `high`. `what` describes it for the error message.
    pub fn number(&mut self, what: &'static str, low: f64, high: f64) -> Result<f64, ArenaError> {
        let previous_line = self.line;
        let word = self.word(what)?;
        if Keyword::named(word).is_some() {
            // The fault lies with the command that stops short, and not with the next one.
            self.line = previous_line;
            return Err(ArenaError::MissingNumber { expected: what });
        }
        let value = number(word).map_err(|cause| ArenaError::NotANumber { what, cause })?;
        if !(low..=high).contains(&value) {
            return Err(ArenaError::OutOfRange {
                what,
                word: word.to_owned(),
                low,
                high,
            });
        }
        Ok(value)
    }
}
