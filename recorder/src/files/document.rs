//! This module reads TOML with keys in any letter case, and with errors that name the line.

use std::collections::BTreeSet;
use std::fmt::Display;

use rebattle_engine::text::{DECIMAL_COMMA, TextError, has_decimal_comma, odd_space, quote};
use rebattle_engine::{Rule, Rules};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::limits::TOML_TOKENS;

/// These are the mistakes that any TOML file can have.
#[derive(Debug, thiserror::Error)]
enum TomlProblem<'a> {
    #[error("past the limit of {TOML_TOKENS} words, signs and gaps in a TOML file")]
    TooManyTokens,
    #[error("{}: {}", quote(typed.trim_ascii()), syntax_cause(typed, parser_message))]
    Syntax { typed: &'a str, parser_message: &'a str },
    #[error("{key} is given twice, in different letter cases")]
    RepeatedKey { key: &'a str },
    #[error("{key}: expected {expected}, found {}{}", quote(typed), odd_space_remark(typed))]
    Unexpected {
        key: &'a str,
        expected: &'a str,
        typed: &'a str,
    },
    #[error("{key}: {DECIMAL_COMMA}")]
    DecimalComma { key: &'a str },
}

/// Says why a line is no TOML. The parser's own message is of little help with mistakes that are hard to see.
fn syntax_cause(typed: &str, parser_message: &str) -> String {
    if let Some(cause) = odd_space(typed) {
        return cause;
    }
    // In a list, a comma between two digits is in order.
    if has_decimal_comma(typed) && !typed.contains('[') {
        return DECIMAL_COMMA.to_owned();
    }
    parser_message.to_owned()
}

fn odd_space_remark(typed: &str) -> String {
    match odd_space(typed) {
        Some(cause) => format!(": {cause}"),
        None => String::new(),
    }
}

/// Puts a problem on a line, which is counted from 1.
pub(super) fn error_on_line(line: usize, problem: impl Display) -> TextError {
    TextError {
        line,
        problem: problem.to_string(),
    }
}

/// Returns the number of the line that holds the byte at `offset`. This goes through the text, so save it for errors.
fn line_at(document: &str, offset: usize) -> usize {
    let before = &document.as_bytes()[..offset.min(document.len())];
    1 + before.iter().filter(|byte| **byte == b'\n').count()
}

/// Parses a document, and gives its top table to `read`.
pub(super) fn read_document<T>(
    document: &str,
    read: impl FnOnce(TomlValue) -> Result<T, TextError>,
) -> Result<T, TextError> {
    if let Some(token) = toml_parser::Source::new(document).lex().nth(TOML_TOKENS) {
        let line = line_at(document, token.span().start());
        return Err(error_on_line(line, TomlProblem::TooManyTokens));
    }
    let table = DeTable::parse(document).map_err(|error| syntax_error(document, &error))?;
    let top = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    read(TomlValue {
        document,
        key: "the file",
        value: &top,
    })
}

fn syntax_error(document: &str, error: &toml::de::Error) -> TextError {
    let offset = error.span().map_or(0, |span| span.start);
    let line = line_at(document, offset);
    let problem = TomlProblem::Syntax {
        typed: document.lines().nth(line - 1).unwrap_or_default(),
        parser_message: error.message(),
    };
    error_on_line(line, problem)
}

/// This is a value that knows where it stands in its document.
#[derive(Clone, Copy)]
pub(super) struct TomlValue<'a> {
    document: &'a str,
    /// This is its key as it was typed. An item of a list has the list's key.
    key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

/// This is one key of a table, with its value.
pub(super) struct TomlEntry<'a> {
    /// The key is in lower case, however it was typed.
    pub key: String,
    pub value: TomlValue<'a>,
}

/// Returns the value of the first entry that has this key.
pub(super) fn value_of<'a>(entries: &[TomlEntry<'a>], key: &str) -> Option<TomlValue<'a>> {
    let entry = entries.iter().find(|entry| entry.key == key)?;
    Some(entry.value)
}

/// This is one line of a string that holds several.
pub(super) struct StringLine<'a> {
    /// The text has no space at either end.
    pub text: &'a str,
    string: TomlValue<'a>,
    /// The line is this far below the string's opening quotes.
    lines_below_quotes: usize,
}

impl StringLine<'_> {
    /// Blames this line for a problem.
    pub fn error(&self, problem: impl Display) -> TextError {
        error_on_line(self.string.line() + self.lines_below_quotes, problem)
    }
}

impl<'a> TomlValue<'a> {
    /// Returns the number of the line on which the value begins.
    pub fn line(&self) -> usize {
        line_at(self.document, self.value.span().start)
    }

    /// Returns the value as it was typed.
    pub fn typed(&self) -> &'a str {
        self.document.get(self.value.span()).unwrap_or_default()
    }

    /// Blames the value's line for a problem.
    pub fn error(&self, problem: impl Display) -> TextError {
        error_on_line(self.line(), problem)
    }

    /// Reports that something else was `expected` than this value.
    pub fn expected(&self, expected: &str) -> TextError {
        self.error(TomlProblem::Unexpected {
            key: self.key,
            expected,
            typed: self.typed(),
        })
    }

    /// Reads a table, in the order in which it was typed.
    pub fn entries(&self) -> Result<Vec<TomlEntry<'a>>, TextError> {
        let Some(table) = self.value.get_ref().as_table() else {
            return Err(self.expected("a table"));
        };
        let mut entries = Vec::with_capacity(table.len());
        for (key, value) in table {
            let key = key.get_ref();
            entries.push(TomlEntry {
                key: key.to_ascii_lowercase(),
                value: TomlValue { key, value, ..*self },
            });
        }
        Ok(entries)
    }

    /// Reads a table in which no key may come twice in different letter cases.
    pub fn distinct_entries(&self) -> Result<Vec<TomlEntry<'a>>, TextError> {
        let entries = self.entries()?;
        let mut seen = BTreeSet::new();
        for TomlEntry { key, value } in &entries {
            if !seen.insert(key) {
                return Err(value.error(TomlProblem::RepeatedKey { key }));
            }
        }
        Ok(entries)
    }

    /// Reads a list.
    pub fn items(&self) -> Result<impl ExactSizeIterator<Item = TomlValue<'a>> + use<'a>, TextError> {
        let Some(items) = self.value.get_ref().as_array() else {
            return Err(self.expected("a list"));
        };
        let list = *self;
        Ok(items.iter().map(move |value| TomlValue { value, ..list }))
    }

    /// Reads a string.
    pub fn text(&self) -> Result<&'a str, TextError> {
        let text = self.value.get_ref().as_str();
        text.ok_or_else(|| self.expected("text in quotes"))
    }

    /// Reads a string's lines, and skips the blank ones.
    pub fn lines(&self) -> Result<impl Iterator<Item = StringLine<'a>> + use<'a>, TextError> {
        // TOML drops a newline that follows three opening quotes at once.
        let after_quotes = self.typed().get(3..).unwrap_or_default();
        let dropped_lines = if after_quotes.starts_with(['\n', '\r']) { 1 } else { 0 };
        let string = *self;
        let lines = self.text()?.lines().enumerate().map(move |(index, text)| StringLine {
            text: text.trim(),
            string,
            lines_below_quotes: dropped_lines + index,
        });
        Ok(lines.filter(|line| !line.text.is_empty()))
    }

    /// Reads a whole number from `least` to `most`.
    pub fn whole(&self, least: u64, most: u64) -> Result<u64, TextError> {
        if let Some(digits) = self.value.get_ref().as_integer()
            && let Ok(number) = u64::from_str_radix(digits.as_str(), digits.radix())
            && (least..=most).contains(&number)
        {
            return Ok(number);
        }
        Err(self.expected(&format!("a whole number within the limits of {least} to {most}")))
    }

    /// Reads a finite number, which may be typed as a whole one.
    pub fn real(&self) -> Result<f64, TextError> {
        let number = match self.value.get_ref() {
            DeValue::Integer(digits) => {
                let whole = i64::from_str_radix(digits.as_str(), digits.radix());
                whole.ok().map(|whole| whole as f64)
            }
            DeValue::Float(digits) => digits.as_str().parse().ok(),
            DeValue::String(text) if has_decimal_comma(text) => {
                return Err(self.error(TomlProblem::DecimalComma { key: self.key }));
            }
            _ => None,
        };
        match number {
            Some(number) if number.is_finite() => Ok(number),
            _ => Err(self.expected("a finite number")),
        }
    }

    /// Gives this value to the rule that its key names.
    pub fn set_rule(&self, rules: &mut Rules) -> Result<(), TextError> {
        let rule = Rule::named(self.key).map_err(|problem| self.error(problem))?;
        let text = match self.value.get_ref().as_str() {
            Some(text) => text.to_owned(),
            None => self.real()?.to_string(),
        };
        rule.set_text(rules, &text).map_err(|problem| self.error(problem))
    }
}
