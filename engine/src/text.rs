//! This module has what the readers of typed files share: errors that name a line, numbers, and spelling hints.

/// A quotation shows at most this many characters.
const QUOTED_CHARACTERS: usize = 60;
/// Only this many characters of an unknown word are compared with the known ones, which bounds the work.
const COMPARED_CHARACTERS: usize = 100;
/// A known word is suggested if it is at least this like the unknown one, on a scale from 0 to 1.
const MIN_LIKENESS: f64 = 0.6;
/// A hint lists all the known words if there are at most this many.
const MAX_LISTED: usize = 20;
/// Otherwise it gives this many as examples.
const EXAMPLES: usize = 5;

/// This is a mistake in a typed file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct TextError {
    /// The mistake is on this line, counted from 1.
    pub line: usize,
    /// This says what is wrong, and what was expected.
    pub problem: String,
}

/// Returns each word of a text as a pair: the number of its line, counted from 1, and the word.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines())
        .flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)))
}

/// Returns a piece of someone's text, quoted, escaped and cut short enough for an error message.
pub fn quote(text: &str) -> String {
    let shown: String = text.chars().take(QUOTED_CHARACTERS).collect();
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    format!("{shown:?}{ellipsis}")
}

/// This says why a word is not a number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NumberError {
    /// The word has a comma between two digits.
    #[error("{} has a comma: {DECIMAL_COMMA}", quote(.0))]
    Comma(String),
    /// The word is something else, or is not finite.
    #[error("expected a number, found {}", quote(.0))]
    NotANumber(String),
}

/// Reads a finite number.
pub fn number(word: &str) -> Result<f64, NumberError> {
    match word.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(value),
        _ if has_decimal_comma(word) => Err(NumberError::Comma(word.to_owned())),
        _ => Err(NumberError::NotANumber(word.to_owned())),
    }
}

/// This is the advice for a number such as `1,5`, which could be a decimal, thousands, or two numbers.
pub const DECIMAL_COMMA: &str = "write numbers with a decimal point and no thousands separator";

/// Returns whether a comma stands between two digits.
pub fn has_decimal_comma(text: &str) -> bool {
    text.as_bytes()
        .windows(3)
        .any(|bytes| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']))
}

/// Names the first character in a text that looks like a space, or like nothing at all, but is neither. Web pages and
/// word processors leave these in what is copied from them.
pub fn odd_space(text: &str) -> Option<String> {
    for character in text.chars() {
        if let Some(name) = odd_space_name(character) {
            let code = u32::from(character);
            return Some(format!(
                "it has {name} (U+{code:04X}); type the line again with plain spaces"
            ));
        }
    }
    None
}

fn odd_space_name(character: char) -> Option<&'static str> {
    match character {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => Some("a no-break space"),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => Some("an invisible character"),
        _ if character.is_whitespace() && !character.is_ascii() => Some("a special space"),
        _ => None,
    }
}

/// Says that `word` is no known `kind`, and names the nearest of `known`, or all of them if they are few.
pub fn unknown<'a>(kind: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let hint = if let Some(name) = near_miss(word, &known) {
        format!("did you mean {name}?")
    } else if known.len() <= MAX_LISTED {
        format!("expected one of {}", known.join(", "))
    } else {
        format!("expected one such as {}", known[..EXAMPLES].join(", "))
    };
    format!("unknown {kind} {}; {hint}", quote(word))
}

/// Returns the known word that is most like `word`, if it is like enough to have been meant.
fn near_miss<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed: String = word
        .chars()
        .take(COMPARED_CHARACTERS)
        .flat_map(char::to_lowercase)
        .collect();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase());
    let nearest = known
        .iter()
        .copied()
        .max_by(|left, right| likeness(left).total_cmp(&likeness(right)))?;
    (likeness(nearest) >= MIN_LIKENESS).then_some(nearest)
}
