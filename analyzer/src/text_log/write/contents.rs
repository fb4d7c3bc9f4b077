//! This module gathers what the original's files must know of all their sequences before the first is written.

use std::collections::BTreeMap;

use rebattle_engine::Rules;
use rebattle_log::Log;

use super::names::OriginalNames;
use crate::Result;
use crate::text_log::TextLogError;

/// This holds the rules, the sizes and the robots of some sequences.
///
/// The original's replay makes a table of games by sequences, and indexes it by their numbers. So the sizes are the
/// highest numbers, and not counts.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// The first sequence's rules stand for all.
    pub(super) rules: Rules,
    pub(super) last_game: u32,
    pub(super) last_sequence: u32,
    pub(super) robots_in_a_sequence: usize,
    /// A tournament may have more robots than have played in these sequences. This is 0 if its size is not known.
    robots_in_tournament: usize,
    /// This gives each robot's team, by its label.
    teams: BTreeMap<String, Option<String>>,
}

impl Contents {
    /// Begins the contents of a tournament that has this many robots.
    pub(super) fn of_tournament(robots: usize) -> Contents {
        Contents {
            robots_in_tournament: robots,
            ..Contents::default()
        }
    }

    /// Adds the next sequence.
    pub fn add(&mut self, log: &Log) -> Result<()> {
        let header = &log.header;
        if header.sequence <= self.last_sequence {
            return Err(TextLogError::SequenceOutOfOrder {
                path: log.path().to_owned(),
                sequence: header.sequence,
                previous: self.last_sequence,
            }
            .into());
        }
        let is_first = self.last_sequence == 0;
        if is_first {
            self.rules = log.rules.clone();
        }
        self.last_sequence = header.sequence;
        self.last_game = self.last_game.max(header.last_game);
        self.robots_in_a_sequence = self.robots_in_a_sequence.max(header.robots.len());
        for robot in &header.robots {
            self.teams.insert(robot.label.clone(), robot.team.clone());
        }
        Ok(())
    }

    /// Returns how many robots there are in all.
    pub(super) fn robots(&self) -> usize {
        self.robots_in_tournament.max(self.teams.len())
    }

    pub(super) fn names(&self) -> OriginalNames {
        OriginalNames::new(&self.teams)
    }
}
