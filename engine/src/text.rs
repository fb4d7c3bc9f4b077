//! What the readers of typed files share: errors that name a line, numbers, and near misses.

/// A mistake in a typed file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct TextError {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong, and what was expected.
    pub problem: String,
}

/// The words of a text, each with its line.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)))
}

/// A piece of someone's text, quoted, escaped and cut short enough for an error message.
pub fn quote(text: &str) -> String {
    const SHOWN: usize = 60;
    let shown: String = text.chars().take(SHOWN).collect();
    format!("{shown:?}{}", if shown.len() < text.len() { "…" } else { "" })
}

/// Reads a finite number.
pub fn number(word: &str) -> Result<f64, String> {
    match word.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(value),
        _ if has_decimal_comma(word) => Err(format!("{} has a comma: {DECIMAL_COMMA}", quote(word))),
        _ => Err(format!("expected a number, found {}", quote(word))),
    }
}

/// The advice for a number such as `1,5`, which could be a decimal, thousands, or two numbers.
pub const DECIMAL_COMMA: &str = "write numbers with a decimal point and no thousands separator";

/// Whether a comma stands between two digits.
pub fn has_decimal_comma(text: &str) -> bool {
    text.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit())
}

/// Names the first character in a text that looks like a space, or like nothing at all, but is neither. Web pages and
/// word processors leave these in what is copied from them.
pub fn odd_space(text: &str) -> Option<String> {
    text.chars().find_map(|character| {
        let name = match character {
            '\u{a0}' | '\u{2007}' | '\u{202f}' => "a no-break space",
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => "an invisible character",
            _ if character.is_whitespace() && !character.is_ascii() => "a special space",
            _ => return None,
        };
        Some(format!("it has {name} (U+{:04X}); type the line again with plain spaces", u32::from(character)))
    })
}

/// Says that `word` is no known `kind`, and names the nearest of `known`, or all of them if they are few.
pub fn unknown<'a>(kind: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let typed: String = word.chars().take(100).flat_map(char::to_lowercase).collect();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase());
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = match nearest {
        Some(name) if likeness(name) >= 0.6 => format!("; did you mean {name}?"),
        _ if known.len() <= 20 => format!("; expected one of {}", known.join(", ")),
        _ => format!("; expected one such as {}", known[..5].join(", ")),
    };
    format!("unknown {kind} {}{hint}", quote(word))
}
