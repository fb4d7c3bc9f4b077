//! This module keeps strangers' text as text, in a terminal, a spreadsheet and JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{Formatter, Serializer};

/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
/// `jq` and JavaScript hold every whole number up to this one exactly.
const LARGEST_EXACT_WHOLE: u64 = 1 << 53;
/// This is the one control character of ASCII that JSON lets a string hold as it is.
const DELETE: u8 = 0x7f;

/// Returns text for one line of a terminal or a chart, with escape codes spelt out.
pub fn line(text: &str) -> Cow<'_, str> {
    spell_out(text, is_unsafe)
}

/// Does the same as [`line`](line()), but keeps newlines and tabs.
pub fn lines(text: &str) -> Cow<'_, str> {
    spell_out(text, |character| {
        is_unsafe(character) && !matches!(character, '\n' | '\t')
    })
}

/// Returns text for a CSV cell. A leading apostrophe keeps a spreadsheet from taking it for a formula.
pub fn cell(text: &str) -> String {
    if text.trim_start().starts_with(FORMULA_STARTS) {
        format!("'{}", line(text))
    } else {
        line(text).into_owned()
    }
}

/// Writes a value as one line of JSON, which is safe to show in a terminal.
pub fn json(out: &mut (impl Write + ?Sized), value: &impl Serialize) -> io::Result<()> {
    let mut serializer = Serializer::with_formatter(&mut *out, EscapingFormatter);
    value.serialize(&mut serializer)?;
    out.write_all(b"\n")
}

/// Returns a whole number for JSON: as a string if it is so large that `jq` and JavaScript would round it.
pub fn json_whole(number: u64) -> Value {
    if number > LARGEST_EXACT_WHOLE {
        Value::from(number.to_string())
    } else {
        Value::from(number)
    }
}

/// Whether this is a control character, one that breaks or reorders the text around it, or one that XML forbids.
fn is_unsafe(character: char) -> bool {
    let breaks_or_reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_forbidden_in_xml = matches!(character, '\u{fffe}' | '\u{ffff}');
    character.is_control() || breaks_or_reorders || is_forbidden_in_xml
}

/// Replaces some characters by their escapes in Rust, such as `\n` and `\u{1b}`.
fn spell_out(text: &str, needs_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&needs_escape) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if needs_escape(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

/// This formatter writes compact JSON, and also escapes the unsafe characters that JSON allows.
struct EscapingFormatter;

impl Formatter for EscapingFormatter {
    /// Writes a part of a string in which JSON itself needs no escape.
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if fragment.bytes().all(|byte| byte < DELETE) {
            return out.write_all(fragment.as_bytes());
        }
        for character in fragment.chars() {
            if is_unsafe(character) {
                write!(out, "\\u{:04x}", u32::from(character))?;
            } else {
                write!(out, "{character}")?;
            }
        }
        Ok(())
    }
}
