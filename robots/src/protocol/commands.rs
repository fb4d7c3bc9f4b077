//! Robots' output, which is a stream of words rather than lines, as commands.

use rebattle_engine::{Arguments, Command, VERBS, Verb};

/// How much of one line's text is kept, and how long an unfinished command may grow.
pub const TEXT_BYTES: usize = 1024;

/// Appends the commands in `output`, and returns how many bytes they took. The rest is an unfinished command.
///
/// `turn_ended` says that the robot has stopped writing, so that a last number or text is whole without a newline.
pub fn parse_commands(output: &[u8], turn_ended: bool, commands: &mut Vec<Command>) -> usize {
    let mut cursor = Cursor { rest: output, turn_ended, give_up: false };
    loop {
        cursor.rest = cursor.rest.trim_ascii_start();
        let unread = cursor.rest.len();
        cursor.give_up = unread > TEXT_BYTES;
        cursor.turn_ended = turn_ended || cursor.give_up;
        match cursor.command() {
            Some(command) => commands.push(command),
            None => return output.len() - unread,
        }
    }
}

/// Its methods return `None` when more output is needed to tell.
struct Cursor<'a> {
    rest: &'a [u8],
    turn_ended: bool,
    /// The command is too long to wait for.
    give_up: bool,
}

impl<'a> Cursor<'a> {
    fn command(&mut self) -> Option<Command> {
        let length = self.rest.iter().position(u8::is_ascii_whitespace).unwrap_or(self.rest.len());
        let (word, after) = self.rest.split_at(length);
        let mut known = VERBS.iter().take_while(|verb| verb.is_protocol());
        if after.is_empty() && known.clone().any(|verb| verb.keyword.as_bytes().starts_with(word)) {
            return None;
        }
        let Some(number) = known.position(|verb| verb.keyword.as_bytes() == word) else {
            return Some(Command::Unknown(self.line()?.into()));
        };
        self.rest = after;
        if VERBS[number].text {
            return Some(Command::assemble(number, Arguments { text: &self.line()?, ..Arguments::default() }));
        }
        Some(Command::assemble(number, self.numbers(&VERBS[number])?))
    }

    /// The rest of the line.
    fn line(&mut self) -> Option<String> {
        let end = self.rest.iter().position(|byte| *byte == b'\n').or(self.turn_ended.then_some(self.rest.len()))?;
        let text = String::from_utf8_lossy(&self.rest[..end.min(2 * TEXT_BYTES)]);
        self.rest = &self.rest[end..];
        let text = text.trim_ascii();
        Some(text[..text.floor_char_boundary(TEXT_BYTES)].trim_ascii_end().to_owned())
    }

    /// A command's numbers. From the first that is missing or unreadable, they are 0.
    fn numbers(&mut self, verb: &Verb) -> Option<Arguments<'static>> {
        let mut arguments = Arguments::default();
        for place in 0..verb.wholes + verb.reals {
            let ahead = self.rest.trim_ascii_start();
            let line_ended = self.rest[..self.rest.len() - ahead.len()].contains(&b'\n');
            let length = match place < verb.wholes {
                true if verb.is_hexadecimal() => hexadecimal_length(ahead),
                true => whole_length(ahead),
                false => real_length(ahead),
            };
            if length == ahead.len() && !self.turn_ended {
                return None;
            }
            if length == 0 {
                // Even a robot that sends no newlines may leave out its second colour.
                let may_follow = ahead.is_empty() && !self.give_up && !(verb.is_hexadecimal() && place == 1);
                match (line_ended, may_follow) {
                    (true, _) => {}
                    (false, true) => return None,
                    (false, false) => _ = self.line()?,
                }
                break;
            }
            let word = str::from_utf8(&ahead[..length]).unwrap_or_default();
            self.rest = &ahead[length..];
            // `1e` or `1e-` at the very end may be the beginning of `1e-3`.
            if !self.turn_ended && matches!(self.rest, [b'e' | b'E'] | [b'e' | b'E', b'+' | b'-']) {
                return None;
            }
            match place.checked_sub(verb.wholes) {
                Some(real) => arguments.reals[real] = word.parse().unwrap_or_default(),
                None if verb.is_hexadecimal() => {
                    let digits = word.trim_start_matches("0x");
                    arguments.wholes[place] =
                        i32::from_str_radix(&digits[digits.len().saturating_sub(6)..], 16).unwrap_or_default();
                }
                None => arguments.wholes[place] = word.parse::<f64>().unwrap_or_default() as i32,
            }
        }
        Some(arguments)
    }
}

fn count(text: &[u8], accept: fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| accept(byte)).count()
}

fn sign_length(text: &[u8]) -> usize {
    usize::from(matches!(text, [b'+' | b'-', ..]))
}

fn whole_length(text: &[u8]) -> usize {
    let sign = sign_length(text);
    match count(&text[sign..], u8::is_ascii_digit) {
        0 => 0,
        digits => sign + digits,
    }
}

/// Keywords such as `Debug` and `Accelerate` begin with hexadecimal digits, so a colour stops before a keyword.
fn hexadecimal_length(text: &[u8]) -> usize {
    let prefix = if text.starts_with(b"0x") { 2 } else { 0 };
    let end = prefix + count(&text[prefix..], u8::is_ascii_hexdigit);
    let is_keyword =
        |at: &usize| VERBS.iter().any(|verb| verb.is_protocol() && text[*at..].starts_with(verb.keyword.as_bytes()));
    (0..end).find(is_keyword).unwrap_or(end)
}

fn real_length(text: &[u8]) -> usize {
    let sign = sign_length(text);
    let begins_with =
        |word: &&str| text.get(sign..sign + word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()));
    if let Some(word) = ["infinity", "inf", "nan"].into_iter().find(begins_with) {
        return sign + word.len();
    }
    let whole = count(&text[sign..], u8::is_ascii_digit);
    let point = usize::from(text.get(sign + whole) == Some(&b'.'));
    let fraction = count(&text[sign + whole + point..], u8::is_ascii_digit);
    let end = sign + whole + point + fraction;
    match &text[end..] {
        _ if whole + fraction == 0 => 0,
        [b'e' | b'E', exponent @ ..] if whole_length(exponent) > 0 => end + 1 + whole_length(exponent),
        _ => end,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(output: &[u8], turn_ended: bool) -> (String, &[u8]) {
        let mut commands = Vec::new();
        let used = parse_commands(output, turn_ended, &mut commands);
        (commands.iter().map(Command::to_string).collect::<Vec<_>>().join("; "), &output[used..])
    }

    #[test]
    fn reads_what_published_robots_send() {
        let cases: [(&[u8], &str); 16] = [
            (b"Rotate 6 1.5Accelerate 0Brake +1", "Rotate 6 1.5; Accelerate 0; Brake 1"),
            (b"RotateAmount 1 1.0-0.5", "RotateAmount 1 1 -0.5"),
            (b"RotateAmount 1 1.00.5", "RotateAmount 1 1 0.5"),
            (b"Colour FF0000\nDebug hi\n", "Colour ff0000 000000; Debug hi"),
            (b"Colour FF0000", "Colour ff0000 000000"),
            (b"Colour ee299 fff000000Accelerate 1", "Colour 0ee299 000000; Accelerate 1"),
            (b"RotateAmount 1 0.3\nShoot 1\n", "RotateAmount 1 0.3 0; Shoot 1"),
            (b"RotateAmount -0.1\n", "RotateAmount 0 0.1 0"),
            (b"Rotate 1\n0.5\n", "Rotate 1 0.5"),
            (b"RotateTo 2 1 0 5 Shoot 1\nShoot 2", "RotateTo 2 1 0; unknown 5 Shoot 1; Shoot 2"),
            (b"Shoot x Brake 1\nShoot 2", "Shoot 0; Shoot 2"),
            (b"Bye!", "unknown Bye!"),
            (b" \r\n\nName Z\xfc Team: a \r\nPrint\nShoot 1e-1\r\n", "Name Z\u{fffd} Team: a; Print; Shoot 0.1"),
            (b"Shoot nan Shoot 1e999 Shoot -Infinity", "Shoot NaN; Shoot inf; Shoot -inf"),
            (b"exited 1\nlate\n", "unknown exited 1; unknown late"),
            (b"Print no newline", "Print no newline"),
        ];
        for (output, expected) in cases {
            assert_eq!(read(output, true), (expected.to_owned(), &b""[..]));
        }
    }

    #[test]
    fn keeps_an_unfinished_command() {
        for unfinished in [&b"Rotate 1"[..], b"Rot", b"Rotate", b"Shoot "] {
            assert_eq!(read(unfinished, true), (String::new(), unfinished));
        }
        for may_go_on in [&b"Shoot 1"[..], b"Shoot 1e-", b"Shoot -", b"Print hel", b"By"] {
            assert_eq!(read(may_go_on, false), (String::new(), may_go_on));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_cut_anywhere_changes_nothing(text in "((Rotate|Sweep|Shoot|Print|Bye) (-?[0-9]\\.?[0-9]?(e-1)? ){0,4}\n?){0,8}\n", cut in 0..200_usize) {
            let (text, mut commands) = (text.as_bytes(), Vec::new());
            let used = parse_commands(&text[..cut.min(text.len())], false, &mut commands);
            parse_commands(&text[used..], true, &mut commands);
            let mut whole = Vec::new();
            parse_commands(text, true, &mut whole);
            prop_assert_eq!(commands, whole);
        }

        #[test]
        fn any_bytes_leave_a_bounded_rest(bytes in prop::collection::vec(any::<u8>(), 0..3000), ended: bool) {
            prop_assert!(read(&bytes, ended).1.len() <= TEXT_BYTES);
        }
    }
}
