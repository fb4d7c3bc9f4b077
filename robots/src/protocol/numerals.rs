//! This module finds where a number ends in a robot's output, which need not put a space after it.

use rebattle_engine::VERBS;

/// A colour is its last six hexadecimal digits.
const COLOUR_DIGITS: usize = 6;

/// A numeral is a way to write a number.
#[derive(Clone, Copy)]
pub(super) enum Numeral {
    Whole,
    Hexadecimal,
    Real,
}

impl Numeral {
    /// Returns the length of the number at the start of `text`, or 0 if there is none.
    pub fn length(self, text: &[u8]) -> usize {
        match self {
            Numeral::Whole => whole_length(text),
            Numeral::Hexadecimal => hexadecimal_length(text),
            Numeral::Real => real_length(text),
        }
    }
}

/// Reads a whole number. It goes by way of a real, so that one that is too large saturates.
pub(super) fn parse_whole(word: &str) -> i32 {
    word.parse::<f64>().unwrap_or_default() as i32
}

pub(super) fn parse_colour(word: &str) -> i32 {
    let digits = word.trim_start_matches("0x");
    let last_digits = &digits[digits.len().saturating_sub(COLOUR_DIGITS)..];
    i32::from_str_radix(last_digits, 16).unwrap_or_default()
}

fn count_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn sign_length(text: &[u8]) -> usize {
    match text {
        [b'+' | b'-', ..] => 1,
        _ => 0,
    }
}

fn whole_length(text: &[u8]) -> usize {
    let sign = sign_length(text);
    match count_digits(&text[sign..]) {
        0 => 0,
        digits => sign + digits,
    }
}

/// Keywords such as `Debug` and `Accelerate` begin with hexadecimal digits, so a colour stops before a keyword.
fn hexadecimal_length(text: &[u8]) -> usize {
    let prefix = if text.starts_with(b"0x") { 2 } else { 0 };
    let digits = text[prefix..]
        .iter()
        .take_while(|byte| byte.is_ascii_hexdigit())
        .count();
    let end = prefix + digits;
    (0..end)
        .find(|&offset| starts_with_keyword(&text[offset..]))
        .unwrap_or(end)
}

fn starts_with_keyword(text: &[u8]) -> bool {
    VERBS
        .iter()
        .any(|verb| verb.is_protocol() && text.starts_with(verb.keyword.as_bytes()))
}

fn real_length(text: &[u8]) -> usize {
    let sign = sign_length(text);
    let unsigned = &text[sign..];
    for word in ["infinity", "inf", "nan"] {
        if unsigned
            .get(..word.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
        {
            return sign + word.len();
        }
    }
    let whole = count_digits(unsigned);
    let point = if unsigned.get(whole) == Some(&b'.') { 1 } else { 0 };
    let fraction = count_digits(&unsigned[whole + point..]);
    if whole + fraction == 0 {
        return 0;
    }
    let end = sign + whole + point + fraction;
    end + exponent_length(&text[end..])
}

fn exponent_length(text: &[u8]) -> usize {
    let [b'e' | b'E', exponent @ ..] = text else { return 0 };
    match whole_length(exponent) {
        0 => 0,
        length => 1 + length,
    }
}
