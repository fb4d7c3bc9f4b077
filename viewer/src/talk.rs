//! A robot's conversation, as a page holds it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::track::Track;
use rebattle_analyzer::conversation::{Line, LineKind};
use rebattle_analyzer::escape;

/// Adds a frame to a transcript: its lines, each after a mark of who said it, and then a form feed.
pub(super) fn transcribe(lines: impl Iterator<Item = Line>, transcript: &mut String) {
    for Line { kind, text, .. } in lines {
        let mark = match kind {
            LineKind::Received => "<",
            LineKind::Sent | LineKind::Farewell => ">",
            LineKind::Stderr => "!",
            _ => "#",
        };
        text.lines()
            .for_each(|text| transcript.extend([mark, &escape::line(text), "\n"]));
    }
    transcript.push('\x0c');
}

/// A transcript with a tab for each number that the robot received. As text, those would be most of the page.
#[derive(Default, Serialize)]
pub(super) struct Talk<'a> {
    transcript: String,
    /// The numbers, in millionths: by keyword, and then by their place.
    readings: BTreeMap<&'a str, Vec<Track>>,
}

impl<'a> Talk<'a> {
    pub fn new(transcript: &'a str) -> Talk<'a> {
        let mut talk = Talk::default();
        for line in transcript.split_inclusive('\n') {
            let (feeds, line) = line.split_at(line.len() - line.trim_start_matches('\x0c').len());
            talk.transcript.push_str(feeds);
            match line.strip_prefix('<') {
                Some(received) => talk.take_readings(received.trim_end_matches('\n')),
                None => talk.transcript.push_str(line),
            }
        }
        talk
    }

    fn take_readings(&mut self, line: &'a str) {
        let mut words = line.split([' ']);
        let keyword = words.next().unwrap_or_default();
        self.transcript.extend(["<", keyword]);
        let tracks = self.readings.entry(keyword).or_default();
        for (place, word) in words.enumerate() {
            if let Some(millionths) = millionths(word) {
                tracks.resize_with(tracks.len().max(place + 1), Track::default);
                tracks[place].push_whole(millionths);
                self.transcript.push('\t');
            } else {
                self.transcript.extend([" ", word]);
            }
        }
        self.transcript.push('\n');
    }
}

/// A number in millionths, if the script will write that back to the letter.
fn millionths(word: &str) -> Option<i64> {
    let (sign, size) = word.strip_prefix('-').map_or((1, word), |size| (-1, size));
    let point = size.bytes().position(|byte| byte == b'.').unwrap_or(size.len());
    let (whole, decimals) = (&size.as_bytes()[..point], size.as_bytes().get(point + 1..));
    let is_shortest = matches!(whole, [_] | [b'1'..=b'9', ..]) && !matches!(decimals, Some([] | [.., b'0']));
    let decimals = decimals.unwrap_or_default();
    if !is_shortest || word == "-0" || whole.len() > 6 || decimals.len() > 6 {
        return None;
    }
    let add = |number: i64, digit: &u8| digit.is_ascii_digit().then(|| 10 * number + i64::from(digit - b'0'));
    Some(sign * whole.iter().chain(decimals).try_fold(0, add)? * 10_i64.pow(6 - decimals.len() as u32))
}

#[cfg(test)]
mod tests {
    use super::millionths;

    #[test]
    fn only_numbers_that_come_back_to_the_letter_are_taken_out() {
        let taken = ["0", "-1.5", "0.000001", "999999.999999", "120"].map(millionths);
        assert_eq!(taken, [0, -1_500_000, 1, 999_999_999_999, 120_000_000].map(Some));
        let left = [
            "",
            "-",
            "-0",
            "01",
            "1.",
            ".5",
            "1.50",
            "+1",
            "1e+10",
            "1000000",
            "0.0000001",
            "1.2.3",
            "nan",
        ];
        assert_eq!(left.map(millionths), [None; 13]);
    }
}
