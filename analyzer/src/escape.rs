//! Keeping strangers' text as text, in a terminal, a spreadsheet and JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

/// Control characters, those that reorder the text around them, and those that XML forbids.
fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn escaped(text: &str, is_kept: fn(char) -> bool) -> Cow<'_, str> {
    let needs_escape = |character| is_unsafe(character) && !is_kept(character);
    if !text.contains(needs_escape) {
        return text.into();
    }
    text.chars()
        .map(|it| {
            if needs_escape(it) {
                it.escape_default().to_string()
            } else {
                it.to_string()
            }
        })
        .collect()
}

/// Text for one line of a terminal or a chart, with escape codes spelt out.
pub fn line(text: &str) -> Cow<'_, str> {
    escaped(text, |_| false)
}

/// The same for several lines.
pub fn lines(text: &str) -> Cow<'_, str> {
    escaped(text, |character| character == '\n' || character == '\t')
}

/// Text for a CSV cell. A leading apostrophe keeps a spreadsheet from taking it for a formula.
pub fn cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    format!("{guard}{}", line(text))
}

/// Writes a value as one line of JSON, which is safe to show in a terminal.
pub fn json(out: &mut (impl Write + ?Sized), value: &impl Serialize) -> io::Result<()> {
    struct Escaping;

    impl serde_json::ser::Formatter for Escaping {
        fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
            if text.bytes().all(|byte| byte < 0x7f) {
                return out.write_all(text.as_bytes());
            }
            text.chars().try_for_each(|it| {
                if is_unsafe(it) {
                    write!(out, "\\u{:04x}", it as u32)
                } else {
                    write!(out, "{it}")
                }
            })
        }
    }

    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Escaping))?;
    out.write_all(b"\n")
}

/// Returns a whole number for JSON: as a string if it is so large that `jq` and JavaScript would round it.
pub fn json_whole(number: u64) -> serde_json::Value {
    if number > 1 << 53 {
        number.to_string().into()
    } else {
        number.into()
    }
}
