//! A robot's conversation, as a page holds it.

use std::collections::BTreeMap;

use rebattle_analyzer::conversation::{Line, LineKind};
use rebattle_analyzer::escape;
use serde::Serialize;

use crate::numbers::DeltaColumn;

/// A form feed follows the lines of each frame.
const END_OF_FRAME: char = '\x0c';
/// A line that the robot received begins with this mark.
const RECEIVED_MARK: char = '<';
/// A tab stands for a number that has been taken out of a line, and for the space before it.
const NUMBER_MARK: char = '\t';
/// A number is taken out only if it has at most this many digits on each side of its point.
const MOST_DIGITS: usize = 6;

/// A transcript holds the lines of every frame, each after a mark that says where it came from.
#[derive(Clone, Default)]
pub struct Transcript {
    text: String,
}

impl Transcript {
    /// Returns its size in bytes.
    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn add_frame(&mut self, conversation: impl Iterator<Item = Line>) {
        for line in conversation {
            // A note, such as a robot's standard error, may have several lines of text.
            for text in line.text.lines() {
                self.text.push(mark_of(line.kind));
                self.text.push_str(&escape::line(text));
                self.text.push('\n');
            }
        }
        self.text.push(END_OF_FRAME);
    }

    pub fn pack(&self) -> PackedTranscript<'_> {
        let mut packed = PackedTranscript::default();
        for piece in self.text.split_inclusive('\n') {
            let line = piece.trim_start_matches(END_OF_FRAME);
            let frame_ends = &piece[..piece.len() - line.len()];
            packed.text.push_str(frame_ends);
            match line.strip_prefix(RECEIVED_MARK) {
                Some(message) => packed.add_received(message.trim_end_matches('\n')),
                None => packed.text.push_str(line),
            }
        }
        packed
    }
}

fn mark_of(kind: LineKind) -> char {
    match kind {
        LineKind::Received => RECEIVED_MARK,
        LineKind::Sent | LineKind::Farewell => '>',
        LineKind::Stderr => '!',
        _ => '#',
    }
}

/// This is a transcript with the numbers that the robot received taken out. As text, they would be most of the page.
#[derive(Default, Serialize)]
pub struct PackedTranscript<'a> {
    #[serde(rename = "transcript")]
    text: String,
    /// The numbers are in millionths. Each keyword has a column for each position after it.
    readings: BTreeMap<&'a str, Vec<DeltaColumn>>,
}

impl<'a> PackedTranscript<'a> {
    fn add_received(&mut self, message: &'a str) {
        let mut words = message.split([' ']);
        let keyword = words.next().unwrap_or_default();
        self.text.push(RECEIVED_MARK);
        self.text.push_str(keyword);
        let columns = self.readings.entry(keyword).or_default();
        for (position, word) in words.enumerate() {
            if let Some(number) = millionths(word) {
                if columns.len() <= position {
                    columns.resize_with(position + 1, DeltaColumn::default);
                }
                columns[position].push(number);
                self.text.push(NUMBER_MARK);
            } else {
                self.text.push(' ');
                self.text.push_str(word);
            }
        }
        self.text.push('\n');
    }
}

/// Reads a word as a number of millionths, if the script will write that number back to the letter.
fn millionths(word: &str) -> Option<i64> {
    match word.as_bytes() {
        b"-0" => None,
        [b'-', magnitude @ ..] => Some(-unsigned_millionths(magnitude)?),
        magnitude => unsigned_millionths(magnitude),
    }
}

fn unsigned_millionths(text: &[u8]) -> Option<i64> {
    let mut halves = text.splitn(2, |byte| *byte == b'.');
    let whole = halves.next()?;
    let decimals = match halves.next() {
        // The script writes neither a point nor a zero at the end of a fraction.
        Some([] | [.., b'0']) => return None,
        Some(decimals) => decimals,
        None => &[],
    };
    let has_leading_zero = matches!(whole, [b'0', _, ..]);
    if whole.is_empty() || has_leading_zero || whole.len() > MOST_DIGITS || decimals.len() > MOST_DIGITS {
        return None;
    }

    let mut number = 0;
    for digit in whole.iter().chain(decimals) {
        if !digit.is_ascii_digit() {
            return None;
        }
        number = 10 * number + i64::from(digit - b'0');
    }
    let missing_decimals = (MOST_DIGITS - decimals.len()) as u32;
    Some(number * 10_i64.pow(missing_decimals))
}

#[cfg(test)]
mod tests {
    use super::millionths;

    fn assert_all_stay_text(words: &[&str]) {
        for word in words {
            assert_eq!(millionths(word), None, "{word:?}");
        }
    }

    #[test]
    fn a_number_in_its_shortest_form_is_read_as_millionths() {
        assert_eq!(millionths("0"), Some(0));
        assert_eq!(millionths("-1.5"), Some(-1_500_000));
        assert_eq!(millionths("0.000001"), Some(1));
        assert_eq!(millionths("999999.999999"), Some(999_999_999_999));
        assert_eq!(millionths("120"), Some(120_000_000));
    }

    #[test]
    fn a_number_that_the_script_would_spell_otherwise_stays_text() {
        assert_all_stay_text(&["-0", "01", "1.", ".5", "1.50", "+1", "1e+10"]);
    }

    #[test]
    fn a_number_with_too_many_digits_stays_text() {
        assert_all_stay_text(&["1000000", "0.0000001"]);
    }

    #[test]
    fn a_word_that_is_no_number_stays_text() {
        assert_all_stay_text(&["", "-", "1.2.3", "nan"]);
    }
}
