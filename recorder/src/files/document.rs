//! TOML with keys in any letter case, and errors that name the line.

use std::ops::Range;

use rebattle_engine::text::{DECIMAL_COMMA, TextError, has_decimal_comma, odd_space, quote};
use rebattle_engine::{Rule, Rules};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::limits::TOML_TOKENS;

pub(super) type Read<T> = Result<T, TextError>;

/// A value, with the text that it is in.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    text: &'a str,
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.as_bytes()[..offset.min(text.len())]
        .iter()
        .filter(|byte| **byte == b'\n')
        .count()
}

/// Parses `text`, and gives its top table to `read`.
pub(super) fn read_document<T>(text: &str, read: impl FnOnce(Value) -> Read<T>) -> Read<T> {
    if let Some(token) = toml_parser::Source::new(text).lex().nth(TOML_TOKENS) {
        let problem = format!("past the limit of {TOML_TOKENS} words, signs and gaps in a TOML file");
        return Err(TextError {
            line: line_at(text, token.span().start()),
            problem,
        });
    }
    let table = DeTable::parse(text).map_err(|error| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        let typed = text.lines().nth(line - 1).unwrap_or_default();
        let problem = if has_decimal_comma(typed) && !typed.contains('[') {
            DECIMAL_COMMA
        } else {
            error.message()
        };
        let problem = odd_space(typed).unwrap_or_else(|| problem.to_owned());
        TextError {
            line,
            problem: format!("{}: {problem}", quote(typed.trim_ascii())),
        }
    })?;
    read(Value {
        text,
        key: "the file",
        value: &Spanned::new(table.span(), DeValue::Table(table.into_inner())),
    })
}

impl<'a> Value<'a> {
    fn span(&self) -> Range<usize> {
        self.value.span()
    }

    pub fn line(&self) -> usize {
        line_at(self.text, self.span().start)
    }

    pub fn error(&self, problem: impl Into<String>) -> TextError {
        TextError {
            line: self.line(),
            problem: problem.into(),
        }
    }

    /// The value as it was typed.
    pub fn typed(&self) -> &'a str {
        self.text.get(self.span()).unwrap_or_default()
    }

    pub fn expected(&self, what: &str) -> TextError {
        let cause = odd_space(self.typed()).map_or(String::new(), |cause| format!(": {cause}"));
        self.error(format!(
            "{}: expected {what}, found {}{cause}",
            self.key,
            quote(self.typed())
        ))
    }

    /// A table's values, each with its key in lower case.
    pub fn entries(&self) -> Read<Vec<(String, Value<'a>)>> {
        let table = self
            .value
            .get_ref()
            .as_table()
            .ok_or_else(|| self.expected("a table"))?;
        let entries = table.iter().map(|(key, value)| {
            (
                key.get_ref().to_ascii_lowercase(),
                Value {
                    key: key.get_ref(),
                    value,
                    ..*self
                },
            )
        });
        Ok(entries.collect())
    }

    /// The same, for a table in which no key may come twice in different letter cases.
    pub fn distinct_entries(&self) -> Read<Vec<(String, Value<'a>)>> {
        let (entries, mut seen) = (self.entries()?, std::collections::BTreeSet::new());
        match entries.iter().find(|(key, _)| !seen.insert(key)) {
            Some((key, value)) => Err(value.error(format!("{key} is given twice, in different letter cases"))),
            None => Ok(entries),
        }
    }

    pub fn items(&self) -> Read<impl ExactSizeIterator<Item = Value<'a>> + use<'a>> {
        let (array, outer) = (
            self.value.get_ref().as_array().ok_or_else(|| self.expected("a list"))?,
            *self,
        );
        Ok(array.iter().map(move |value| Value { value, ..outer }))
    }

    pub fn text(&self) -> Read<&'a str> {
        self.value
            .get_ref()
            .as_str()
            .ok_or_else(|| self.expected("text in quotes"))
    }

    /// The lines of a text, each with a way to blame it.
    pub fn lines(&self) -> Read<impl Iterator<Item = (&'a str, impl Fn(String) -> TextError + use<'a>)> + use<'a>> {
        // TOML drops a newline that follows the opening quotes at once.
        let (value, skipped) = (
            *self,
            usize::from(self.typed().get(3..).is_some_and(|rest| rest.starts_with(['\n', '\r']))),
        );
        let lines = self
            .text()?
            .lines()
            .enumerate()
            .filter(|(_, line)| !line.trim().is_empty());
        Ok(lines.map(move |(place, line)| {
            (line.trim(), move |problem| TextError {
                line: value.line() + skipped + place,
                problem,
            })
        }))
    }

    pub fn whole(&self, least: u64, most: u64) -> Read<u64> {
        let number = self
            .value
            .get_ref()
            .as_integer()
            .and_then(|it| u64::from_str_radix(it.as_str(), it.radix()).ok());
        number
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(|| self.expected(&format!("a whole number within the limits of {least} to {most}")))
    }

    pub fn real(&self) -> Read<f64> {
        let number = match self.value.get_ref() {
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix())
                .ok()
                .map(|whole| whole as f64),
            DeValue::Float(real) => real.as_str().parse().ok(),
            DeValue::String(text) if has_decimal_comma(text) => {
                return Err(self.error(format!("{}: {DECIMAL_COMMA}", self.key)));
            }
            _ => None,
        };
        number
            .filter(|number: &f64| number.is_finite())
            .ok_or_else(|| self.expected("a finite number"))
    }

    /// Sets the rule that this is the value of.
    pub fn set_rule(&self, rules: &mut Rules) -> Read<()> {
        let rule = Rule::named(self.key).map_err(|problem| self.error(problem.to_string()))?;
        let text = self
            .text()
            .map(str::to_owned)
            .or_else(|_| self.real().map(|real| real.to_string()))?;
        rule.set_text(rules, &text)
            .map_err(|problem| self.error(problem.to_string()))
    }
}
