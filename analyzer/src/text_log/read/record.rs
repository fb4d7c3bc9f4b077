//! This module splits a text log into lines, and tells which record each line is.

use std::path::Path;

use rebattle_engine::text::number;

use crate::text_log::{RecordError, TextLogError, limits};

/// This is one line of a text log.
#[derive(Clone, Copy)]
pub struct TextLine<'a> {
    /// Lines are counted from 1.
    pub number: usize,
    /// This is the line without the white space at its end.
    pub text: &'a str,
    has_newline: bool,
    /// This is all the text after the line.
    rest: &'a str,
}

impl<'a> TextLine<'a> {
    /// Gives every line of a text log.
    pub fn all(text: &'a str) -> impl Iterator<Item = TextLine<'a>> {
        std::iter::successors(TextLine::first_of(text, 1), TextLine::next_line)
    }

    /// Gives the lines after this one.
    pub fn following(&self) -> impl Iterator<Item = TextLine<'a>> + use<'a> {
        std::iter::successors(self.next_line(), TextLine::next_line)
    }

    fn next_line(&self) -> Option<TextLine<'a>> {
        TextLine::first_of(self.rest, self.number + 1)
    }

    fn first_of(text: &'a str, number: usize) -> Option<TextLine<'a>> {
        let line = text.split_inclusive('\n').next()?;
        Some(TextLine {
            number,
            text: line.trim_end(),
            has_newline: line.ends_with('\n'),
            rest: &text[line.len()..],
        })
    }

    /// Returns the record that the line's first letter stands for.
    pub fn record(&self) -> TextRecord<'a> {
        let mut characters = self.text.chars();
        let letter = characters.next();
        let fields = characters.as_str();
        match letter {
            None | Some(' ') => TextRecord::Blank,
            Some('H') => TextRecord::Head,
            Some('O') => TextRecord::Rule(fields),
            Some('L') => TextRecord::Introduction(fields),
            Some('G') => TextRecord::Game(fields),
            Some('A') => TextRecord::Arena(fields),
            Some('T') => TextRecord::Time(fields),
            Some('R') => TextRecord::Robot(fields),
            Some('S') => TextRecord::Shot(fields),
            Some('C') => TextRecord::Cookie(fields),
            Some('M') => TextRecord::Mine(fields),
            Some('P') => TextRecord::Print(fields),
            Some('D') => TextRecord::Removal(fields),
            Some(_) => TextRecord::Unknown,
        }
    }

    /// Blames this line if reading it failed. A last line with no newline may be half written, so it is never blamed.
    pub fn check(&self, path: &Path, outcome: Result<(), RecordError>) -> Result<(), TextLogError> {
        match outcome {
            Err(error) if self.has_newline => Err(error.at(path, self.number)),
            _ => Ok(()),
        }
    }
}

/// A record is a letter and then some fields. A variant holds the text after the letter, which is parsed only by the
/// pass that needs it.
#[derive(Clone, Copy)]
pub enum TextRecord<'a> {
    /// The line is empty, or begins with a space.
    Blank,
    /// `H` gives the tournament's sizes, which are not needed for reading it.
    Head,
    /// `O label:value` sets a rule.
    Rule(&'a str),
    /// `L id colour name` introduces a robot.
    Introduction(&'a str),
    /// `G sequence game` begins a game.
    Game(&'a str),
    /// `A text` is a line of the game's arena file.
    Arena(&'a str),
    /// `T seconds` gives the time of the records that follow it.
    Time(&'a str),
    /// `R id x y heading cannon radar energy` gives a robot's state.
    Robot(&'a str),
    /// `S id x y vx vy` adds a shot.
    Shot(&'a str),
    /// `C id x y` adds a cookie.
    Cookie(&'a str),
    /// `M id x y` adds a mine.
    Mine(&'a str),
    /// `P id text` is what a robot printed.
    Print(&'a str),
    /// `DS id`, `DC id` and `DM id` remove a shot, a cookie and a mine. `DR id points position` gives a robot's result.
    Removal(&'a str),
    /// No record has this letter.
    Unknown,
}

/// Reads the first `N` numbers of a record's fields. Any that follow are ignored.
pub fn numbers<const N: usize>(fields: &str) -> Result<[f64; N], RecordError> {
    let mut words = fields.split_whitespace();
    let mut values = [0.0; N];
    for value in &mut values {
        let Some(word) = words.next() else {
            return Err(RecordError::TooFewNumbers { expected: N });
        };
        *value = bounded_number(word)?;
    }
    Ok(values)
}

fn bounded_number(word: &str) -> Result<f64, RecordError> {
    let value = number(word)?;
    if value.abs() > limits::MAGNITUDE {
        return Err(RecordError::NumberTooLarge {
            value,
            limit: limits::MAGNITUDE,
        });
    }
    Ok(value)
}
