//! This module has the form that commands and the host's acts take as text and in a log: a keyword and some arguments.

use std::fmt;
use std::ops::Range;

/// Reals of these sizes are written without an exponent.
const PLAIN_SIZES: Range<f64> = 1e-9..1e15;

/// A verb is the form of one kind of command or act. Parsers, printers and the log all go by it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Verb {
    /// This is its first word. Keywords in lower case are the host's: no robot can say them.
    pub keyword: &'static str,
    /// This many whole numbers follow the keyword.
    pub wholes: usize,
    /// This many reals follow the whole numbers.
    pub reals: usize,
    /// This says whether the rest of the line follows as text.
    pub text: bool,
}

/// This lists every kind of command, and then every act of the host. Logs hold indexes into it, so new ones go at the
/// end.
pub static VERBS: [Verb; 21] = [
    Verb::bare("Accelerate").and_reals(1),
    Verb::bare("Brake").and_reals(1),
    Verb::bare("Break").and_reals(1),
    Verb::bare("Rotate").and_wholes(1).and_reals(1),
    Verb::bare("RotateAmount").and_wholes(1).and_reals(2),
    Verb::bare("RotateTo").and_wholes(1).and_reals(2),
    Verb::bare("Sweep").and_wholes(1).and_reals(3),
    Verb::bare("Shoot").and_reals(1),
    Verb::bare("DebugLine").and_reals(4),
    Verb::bare("DebugCircle").and_reals(3),
    Verb::bare("RobotOption").and_wholes(2),
    Verb::bare("Colour").and_wholes(2),
    Verb::with_text("Name"),
    Verb::with_text("Print"),
    Verb::with_text("Debug"),
    Verb::with_text("unknown"),
    Verb::bare("started"),
    Verb::with_text("sent"),
    Verb::with_text("exited"),
    Verb::bare("disqualified"),
    Verb::bare("late"),
];

/// These constants name the indexes of [`VERBS`]. A new verb needs one too.
pub(crate) mod verb_index {
    pub const ACCELERATE: usize = 0;
    pub const BRAKE: usize = 1;
    pub const BREAK: usize = 2;
    pub const ROTATE: usize = 3;
    pub const ROTATE_AMOUNT: usize = 4;
    pub const ROTATE_TO: usize = 5;
    pub const SWEEP: usize = 6;
    pub const SHOOT: usize = 7;
    pub const DEBUG_LINE: usize = 8;
    pub const DEBUG_CIRCLE: usize = 9;
    pub const ROBOT_OPTION: usize = 10;
    pub const COLOUR: usize = 11;
    pub const NAME: usize = 12;
    pub const PRINT: usize = 13;
    pub const DEBUG: usize = 14;
    pub const UNKNOWN: usize = 15;
    pub const STARTED: usize = 16;
    pub const SENT: usize = 17;
    pub const EXITED: usize = 18;
    pub const DISQUALIFIED: usize = 19;
    pub const LATE: usize = 20;
}

impl Verb {
    const fn bare(keyword: &'static str) -> Verb {
        Verb {
            keyword,
            wholes: 0,
            reals: 0,
            text: false,
        }
    }

    const fn with_text(keyword: &'static str) -> Verb {
        Verb {
            text: true,
            ..Verb::bare(keyword)
        }
    }

    const fn and_wholes(self, wholes: usize) -> Verb {
        Verb { wholes, ..self }
    }

    const fn and_reals(self, reals: usize) -> Verb {
        Verb { reals, ..self }
    }

    /// Writes the keyword and the arguments, with as many digits as it takes to read the same numbers back.
    pub(crate) fn write(&self, arguments: Arguments, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.keyword)?;
        for whole in &arguments.wholes[..self.wholes] {
            if self.is_hexadecimal() {
                write!(formatter, " {whole:06x}")?;
            } else {
                write!(formatter, " {whole}")?;
            }
        }
        for real in &arguments.reals[..self.reals] {
            if *real == 0.0 || PLAIN_SIZES.contains(&real.abs()) {
                write!(formatter, " {real}")?;
            } else {
                write!(formatter, " {real:e}")?;
            }
        }
        if !arguments.text.is_empty() {
            write!(formatter, " {}", arguments.text)?;
        }
        Ok(())
    }

    /// Returns whether a robot can say it.
    #[inline]
    pub fn is_protocol(&self) -> bool {
        self.keyword.as_bytes()[0].is_ascii_uppercase()
    }

    /// Returns whether its whole numbers are written in hexadecimal.
    pub fn is_hexadecimal(&self) -> bool {
        self.keyword == "Colour"
    }
}

/// These are the arguments of a command or an act. Those that its [`Verb`] doesn't have are zero or empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Arguments<'a> {
    /// These are the whole numbers, in the order in which they are written.
    pub wholes: [i32; 2],
    /// These are the reals, in the order in which they are written.
    pub reals: [f64; 4],
    /// This is the rest of the line.
    pub text: &'a str,
}

impl<'a> Arguments<'a> {
    /// Returns arguments that begin with these numbers, and are otherwise zero.
    #[inline(always)]
    pub(crate) fn from_numbers<const WHOLES: usize, const REALS: usize>(
        wholes: [i32; WHOLES],
        reals: [f64; REALS],
    ) -> Arguments<'a> {
        let mut arguments = Arguments::default();
        arguments.wholes[..WHOLES].copy_from_slice(&wholes);
        arguments.reals[..REALS].copy_from_slice(&reals);
        arguments
    }

    #[inline(always)]
    pub(crate) fn from_text(text: &'a str) -> Arguments<'a> {
        Arguments {
            text,
            ..Arguments::default()
        }
    }
}
