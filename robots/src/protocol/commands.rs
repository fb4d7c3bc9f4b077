//! This module reads commands from a robot's output, which is a stream of words rather than of lines.

use rebattle_engine::{Arguments, Command, VERBS, Verb};

use super::numerals::{Numeral, parse_colour, parse_whole};

/// This many bytes of one line's text are kept, and an unfinished command may grow this long.
pub const TEXT_BYTES: usize = 1024;

/// Appends the commands in `output`, and returns how many bytes they took. The rest is an unfinished command.
///
/// `turn_ended` says that the robot has stopped writing, so that a last number or text is whole without a newline.
pub fn parse_commands(output: &[u8], turn_ended: bool, commands: &mut Vec<Command>) -> usize {
    let mut rest = output;
    loop {
        rest = rest.trim_ascii_start();
        let is_too_long = rest.len() > TEXT_BYTES;
        let mut cursor = Cursor {
            rest,
            is_final: turn_ended || is_too_long,
            is_too_long,
            has_skipped_text: false,
        };
        let Some(command) = cursor.read_command() else {
            return output.len() - rest.len();
        };
        commands.push(command);
        // The command is obeyed as the original would, and its text is kept so that the mistake can be seen.
        if cursor.has_skipped_text {
            let text = &rest[..rest.len() - cursor.rest.len()];
            commands.push(Command::Unknown(kept_text(text).replace('\n', " ").into()));
        }
        rest = cursor.rest;
    }
}

/// Writes commands as a robot sends them, one on each line.
pub(crate) fn command_lines(commands: &[Command]) -> String {
    commands.iter().map(|command| format!("{command}\n")).collect()
}

/// A cursor reads one command. Its `read_` and `skip_` methods return `None` when they need more output to decide.
struct Cursor<'a> {
    rest: &'a [u8],
    /// A word or a text that reaches the end of the output counts as whole.
    is_final: bool,
    /// The command is too long to wait for, even if it lacks arguments.
    is_too_long: bool,
    /// The command had something else in a number's place.
    has_skipped_text: bool,
}

impl Cursor<'_> {
    fn read_command(&mut self) -> Option<Command> {
        let length = self
            .rest
            .iter()
            .position(u8::is_ascii_whitespace)
            .unwrap_or(self.rest.len());
        let (word, after_word) = self.rest.split_at(length);
        if after_word.is_empty() && protocol_verbs().any(|verb| verb.keyword.as_bytes().starts_with(word)) {
            return None;
        }
        let Some(index) = protocol_verbs().position(|verb| verb.keyword.as_bytes() == word) else {
            return Some(Command::Unknown(self.read_line()?.into()));
        };
        self.rest = after_word;
        let verb = &VERBS[index];
        if verb.text {
            let text = self.read_line()?;
            Some(Command::assemble(
                index,
                Arguments {
                    text: &text,
                    ..Arguments::default()
                },
            ))
        } else {
            Some(Command::assemble(index, self.read_numbers(verb)?))
        }
    }

    /// Reads the rest of the line, trimmed and cut to [`TEXT_BYTES`].
    fn read_line(&mut self) -> Option<String> {
        let end = match self.rest.iter().position(|byte| *byte == b'\n') {
            Some(newline) => newline,
            None if self.is_final => self.rest.len(),
            None => return None,
        };
        let (line, rest) = self.rest.split_at(end);
        self.rest = rest;
        Some(kept_text(line))
    }

    /// Reads a command's numbers. From the first that is missing or unreadable, they are 0.
    fn read_numbers(&mut self, verb: &Verb) -> Option<Arguments<'static>> {
        let mut arguments = Arguments::default();
        for index in 0..verb.wholes + verb.reals {
            let numeral = numeral_of(verb, index);
            let ahead = self.rest.trim_ascii_start();
            let length = numeral.length(ahead);
            if length == ahead.len() && !self.is_final {
                return None;
            }
            if length == 0 {
                self.skip_missing_number(verb, index)?;
                break;
            }
            let word = str::from_utf8(&ahead[..length]).unwrap_or_default();
            self.rest = &ahead[length..];
            // `1e` or `1e-` at the very end may be the beginning of `1e-3`.
            if !self.is_final && matches!(self.rest, [b'e' | b'E'] | [b'e' | b'E', b'+' | b'-']) {
                return None;
            }
            match numeral {
                Numeral::Whole => arguments.wholes[index] = parse_whole(word),
                Numeral::Hexadecimal => arguments.wholes[index] = parse_colour(word),
                Numeral::Real => arguments.reals[index - verb.wholes] = word.parse().unwrap_or_default(),
            }
        }
        Some(arguments)
    }

    /// Ends a command that lacks the argument with this index, by dropping whatever is left of its line.
    fn skip_missing_number(&mut self, verb: &Verb, index: usize) -> Option<()> {
        let ahead = self.rest.trim_ascii_start();
        let spaces = &self.rest[..self.rest.len() - ahead.len()];
        if spaces.contains(&b'\n') {
            return Some(());
        }
        // Even a robot that sends no newlines may leave out its second colour.
        let is_optional = verb.is_hexadecimal() && index == 1;
        let may_still_come = ahead.is_empty() && !self.is_too_long && !is_optional;
        if may_still_come {
            return None;
        }
        self.has_skipped_text = !self.read_line()?.is_empty();
        Some(())
    }
}

/// Returns a line's text, trimmed and cut to [`TEXT_BYTES`].
fn kept_text(line: &[u8]) -> String {
    // Decoding only the start of a long line bounds the work, and still leaves room to trim it.
    let decoded = String::from_utf8_lossy(&line[..line.len().min(2 * TEXT_BYTES)]);
    let trimmed = decoded.trim_ascii();
    trimmed[..trimmed.floor_char_boundary(TEXT_BYTES)]
        .trim_ascii_end()
        .to_owned()
}

/// Returns the verbs that a robot can say, which are the first in [`VERBS`].
fn protocol_verbs() -> impl Iterator<Item = &'static Verb> {
    VERBS.iter().take_while(|verb| verb.is_protocol())
}

/// Returns how the verb's argument with this index is written.
fn numeral_of(verb: &Verb, index: usize) -> Numeral {
    if index >= verb.wholes {
        Numeral::Real
    } else if verb.is_hexadecimal() {
        Numeral::Hexadecimal
    } else {
        Numeral::Whole
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// This matches a few commands with any number of arguments, with or without newlines between them.
    const SOME_COMMANDS: &str = "((Rotate|Sweep|Shoot|Print|Bye) (-?[0-9]\\.?[0-9]?(e-1)? ){0,4}\n?){0,8}\n";

    /// Returns the commands that are read, joined by semicolons, and the output that is left.
    fn read(output: &[u8], turn_ended: bool) -> (String, &[u8]) {
        let mut commands = Vec::new();
        let used = parse_commands(output, turn_ended, &mut commands);
        let lines: Vec<String> = commands.iter().map(Command::to_string).collect();
        (lines.join("; "), &output[used..])
    }

    #[test]
    fn reads_what_published_robots_send() {
        let cases: [(&[u8], &str); 16] = [
            (
                b"Rotate 6 1.5Accelerate 0Brake +1",
                "Rotate 6 1.5; Accelerate 0; Brake 1",
            ),
            (b"RotateAmount 1 1.0-0.5", "RotateAmount 1 1 -0.5"),
            (b"RotateAmount 1 1.00.5", "RotateAmount 1 1 0.5"),
            (b"Colour FF0000\nDebug hi\n", "Colour ff0000 000000; Debug hi"),
            (b"Colour FF0000", "Colour ff0000 000000"),
            (
                b"Colour ee299 fff000000Accelerate 1",
                "Colour 0ee299 000000; Accelerate 1",
            ),
            (b"RotateAmount 1 0.3\nShoot 1\n", "RotateAmount 1 0.3 0; Shoot 1"),
            (b"RotateAmount -0.1\n", "RotateAmount 0 0.1 0"),
            (b"Rotate 1\n0.5\n", "Rotate 1 0.5"),
            (
                b"RotateTo 2 1 0 5 Shoot 1\nShoot 2",
                "RotateTo 2 1 0; unknown 5 Shoot 1; Shoot 2",
            ),
            (b"Shoot x Brake 1\nShoot 2", "Shoot 0; unknown Shoot x Brake 1; Shoot 2"),
            (b"Bye!", "unknown Bye!"),
            (
                b" \r\n\nName Z\xfc Team: a \r\nPrint\nShoot 1e-1\r\n",
                "Name Z\u{fffd} Team: a; Print; Shoot 0.1",
            ),
            (
                b"Shoot nan Shoot 1e999 Shoot -Infinity",
                "Shoot NaN; Shoot inf; Shoot -inf",
            ),
            (b"exited 1\nlate\n", "unknown exited 1; unknown late"),
            (b"Print no newline", "Print no newline"),
        ];
        for (output, expected) in cases {
            assert_eq!(read(output, true), (expected.to_owned(), &b""[..]));
        }
    }

    #[test]
    fn keeps_an_unfinished_command_after_the_turn_has_ended() {
        for unfinished in [&b"Rotate 1"[..], b"Rot", b"Rotate", b"Shoot "] {
            assert_eq!(read(unfinished, true), (String::new(), unfinished));
        }
    }

    #[test]
    fn keeps_a_command_that_may_go_on_until_the_turn_ends() {
        for may_go_on in [&b"Shoot 1"[..], b"Shoot 1e-", b"Shoot -", b"Print hel", b"By"] {
            assert_eq!(read(may_go_on, false), (String::new(), may_go_on));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_cut_anywhere_changes_nothing(text in SOME_COMMANDS, cut in 0..200_usize) {
            let text = text.as_bytes();
            let mut commands = Vec::new();
            let used = parse_commands(&text[..cut.min(text.len())], false, &mut commands);
            parse_commands(&text[used..], true, &mut commands);
            let mut whole = Vec::new();
            parse_commands(text, true, &mut whole);
            prop_assert_eq!(commands, whole);
        }

        #[test]
        fn any_bytes_leave_a_bounded_rest(bytes in prop::collection::vec(any::<u8>(), 0..3000), ended: bool) {
            let (_, rest) = read(&bytes, ended);
            prop_assert!(rest.len() <= TEXT_BYTES);
        }
    }
}
