//! This module puts a diff into words.

use std::fmt::{self, Display, Formatter};

use serde::{Serialize, Serializer};

use super::headers::HeaderDifference;
use super::report::Diff;
use crate::escape;

/// At most this many of the header's differences that bear on the games are shown. JSON has them all.
const MOST_HEADER_LINES: usize = 30;

/// Writes a line that says whether the logs differ, and then indented lines that say how.
impl Display for Diff {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        if let Some(game) = self.game {
            write!(formatter, "game {game} alone: ")?;
        }
        writeln!(formatter, "{}", headline(self))?;
        for damage in &self.damage {
            writeln!(formatter, "  {}", escape::line(damage))?;
        }
        for difference in self.header.iter().take(MOST_HEADER_LINES).chain(&self.recording) {
            writeln!(formatter, "  {}", escape::line(&difference.to_string()))?;
        }
        if self.header.len() > MOST_HEADER_LINES {
            let left_out = self.header.len() - MOST_HEADER_LINES;
            writeln!(formatter, "  and {left_out} more in the header")?;
        }
        if self.approximate {
            let caveat = "this engine does not reproduce both logs, so states between keyframes are approximate";
            writeln!(formatter, "  {caveat}")?;
        }
        write!(formatter, "{}", self.comparison)
    }
}

fn headline(diff: &Diff) -> &'static str {
    if diff.differs() {
        "the logs differ"
    } else if diff.is_damaged() {
        "the logs agree on the ticks that both still have"
    } else if diff.game.is_some() {
        "the logs hold the same game"
    } else {
        "the logs hold the same games"
    }
}

impl Display for HeaderDifference {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "{}: A {}, B {}", self.name, self.in_a, self.in_b)
    }
}

/// Writes the same line as `Display` does.
impl Serialize for HeaderDifference {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
