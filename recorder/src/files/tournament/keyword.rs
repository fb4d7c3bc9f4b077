//! This module knows the keywords of a tournament file, in all their spellings.

use crate::files::names::NameKind;

/// A keyword says what the words after it are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TournamentKeyword {
    /// Any number of robots or arenas follow.
    List(NameKind),
    /// One number or `*` follows.
    Count(CountKind),
}

/// These are the numbers that a tournament file can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CountKind {
    Games,
    PerSequence,
    Sequences,
}

impl TournamentKeyword {
    pub const ALL: [TournamentKeyword; 5] = [
        TournamentKeyword::List(NameKind::Robot),
        TournamentKeyword::List(NameKind::Arena),
        TournamentKeyword::Count(CountKind::Games),
        TournamentKeyword::Count(CountKind::PerSequence),
        TournamentKeyword::Count(CountKind::Sequences),
    ];

    /// Lists the ways to write it. The usual one comes first.
    fn spellings(self) -> &'static [&'static str] {
        match self {
            TournamentKeyword::List(NameKind::Robot) => &["Robots:", "Robot:", "r:"],
            TournamentKeyword::List(NameKind::Arena) => &["Arenas:", "Arena:", "a:"],
            TournamentKeyword::Count(CountKind::Games) => &["Games/Sequence:", "g/s:"],
            TournamentKeyword::Count(CountKind::PerSequence) => &["Robots/Sequence:", "r/s:"],
            TournamentKeyword::Count(CountKind::Sequences) => &["Sequences:", "seq:"],
        }
    }

    pub fn usual_spelling(self) -> &'static str {
        self.spellings()[0]
    }

    /// Returns the rest of `text`, if it begins with this keyword in any spelling and any letter case.
    pub fn strip_from(self, text: &str) -> Option<&str> {
        for spelling in self.spellings() {
            if let Some((start, rest)) = text.split_at_checked(spelling.len())
                && start.eq_ignore_ascii_case(spelling)
            {
                return Some(rest);
            }
        }
        None
    }
}
