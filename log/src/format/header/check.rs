//! Refusing an absurd header, both in reading and in writing.

use std::ops::RangeInclusive;

use super::{ArenaEntry, Header};
use crate::format::error::{HeaderError, HeaderNumber};
use crate::format::limits;

impl Header {
    /// Says what is absurd in the header, apart from the values of its rules and the text of its arenas.
    pub(crate) fn check(&self) -> Result<(), HeaderError> {
        let robots = self.robots.len();
        check_range(HeaderNumber::Robots, robots, 1..=rebattle_engine::limits::ROBOTS)?;
        check_range(HeaderNumber::Arenas, self.arenas.len(), 1..=limits::ARENAS)?;
        self.check_numbering()?;
        check_range(HeaderNumber::Rules, self.rules.len(), 0..=limits::RULES)?;
        let widest_table = self.fields.iter().map(Vec::len).max().unwrap_or(0);
        check_range(HeaderNumber::TableFields, widest_table, 1..=limits::TABLE_FIELDS)?;
        check_range(HeaderNumber::NameBytes, self.longest_name(), 0..=limits::NAME_BYTES)?;
        for (index, arena) in self.arenas.iter().enumerate() {
            if !has_valid_starts(arena, robots) {
                return Err(HeaderError::InvalidStarts { arena: index });
            }
        }
        Ok(())
    }

    /// Checks the numbers of the games and of the sequence.
    fn check_numbering(&self) -> Result<(), HeaderError> {
        let most = limits::GAMES as usize;
        let first_game = self.first_game as usize;
        check_range(
            HeaderNumber::LastGame,
            self.last_game as usize,
            first_game.max(1)..=most,
        )?;
        check_range(HeaderNumber::FirstGame, first_game, 1..=most)?;
        let last_sequence = match self.tournament {
            Some(tournament) => most.min(tournament.sequences as usize),
            None => most,
        };
        check_range(HeaderNumber::Sequence, self.sequence as usize, 1..=last_sequence)
    }

    /// Returns the length in bytes of the longest label, name or team.
    fn longest_name(&self) -> usize {
        let mut longest = 0;
        for robot in &self.robots {
            let team = robot.team.as_deref().unwrap_or_default();
            longest = longest.max(robot.label.len()).max(robot.name.len()).max(team.len());
        }
        longest
    }
}

fn check_range(what: HeaderNumber, number: usize, range: RangeInclusive<usize>) -> Result<(), HeaderError> {
    if range.contains(&number) {
        return Ok(());
    }
    Err(HeaderError::OutOfRange {
        what,
        number,
        least: *range.start(),
        most: *range.end(),
    })
}

/// Whether the arena's points are finite, and each of its layouts gives every robot one of them.
fn has_valid_starts(arena: &ArenaEntry, robots: usize) -> bool {
    let is_a_point = |point: &u16| usize::from(*point) < arena.points.len();
    let fits = |layout: &Vec<u16>| layout.len() == robots && layout.iter().all(is_a_point);
    let coordinates = arena.points.as_flattened();
    arena.layouts.iter().all(fits) && coordinates.iter().all(|coordinate| coordinate.is_finite())
}
