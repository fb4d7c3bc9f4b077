//! What the original's files must know of all their sequences before the first is written.

use std::collections::BTreeMap;

use rebattle_engine::Rules;
use rebattle_log::Log;

use crate::Result;

/// The sizes and the robots of some sequences.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// The first sequence's rules stand for all.
    pub(super) rules: Rules,
    /// The original's replay makes a table of this many games by this many sequences, and indexes it by their numbers.
    /// So these are the highest numbers, and not counts.
    pub(super) last_game: u32,
    pub(super) last_sequence: u32,
    pub(super) robots_in_a_sequence: usize,
    /// A tournament may have more robots than have played in these sequences.
    field: usize,
    /// Each robot's team, by its label.
    teams: BTreeMap<String, Option<String>>,
}

/// Splits `Bot(2)` into `Bot` and 2.
fn split_number(label: &str) -> Option<(&str, u32)> {
    let (stem, number) = label.strip_suffix(')')?.rsplit_once('(')?;
    Some((stem, number.parse().ok()?))
}

impl Contents {
    /// Begins the contents of a tournament that has this many robots.
    pub fn of_field(robots: usize) -> Contents {
        Contents {
            field: robots,
            ..Contents::default()
        }
    }

    /// Adds the next sequence.
    pub fn add(&mut self, log: &Log) -> Result<()> {
        let header = &log.header;
        if header.sequence <= self.last_sequence {
            let problem = "expected the sequences of one tournament, each once and named in their order";
            return Err(super::error::other(log.path(), problem));
        }
        if self.last_sequence == 0 {
            self.rules = log.rules.clone();
        }
        self.last_sequence = header.sequence;
        self.last_game = self.last_game.max(header.last_game);
        self.robots_in_a_sequence = self.robots_in_a_sequence.max(header.robots.len());
        self.teams.extend(
            header
                .robots
                .iter()
                .map(|robot| (robot.label.clone(), robot.team.clone())),
        );
        Ok(())
    }

    pub(super) fn robots(&self) -> usize {
        self.field.max(self.teams.len())
    }

    /// Returns what the original would call each robot, by its label. There the team is part of the name, and equal
    /// names are numbered after that: two robots labelled `Bot(1)` and `Bot(2)` may be `Bot Team: x` and `Bot Team: y`.
    pub(super) fn names(&self) -> BTreeMap<String, String> {
        let mut namesakes: BTreeMap<&str, usize> = BTreeMap::new();
        for (stem, _) in self.teams.keys().filter_map(|label| split_number(label)) {
            *namesakes.entry(stem).or_default() += 1;
        }
        let mut bearers: BTreeMap<String, Vec<(u32, &String)>> = BTreeMap::new();
        for (label, team) in &self.teams {
            let (stem, number) = split_number(label)
                .filter(|(stem, _)| namesakes[stem] > 1)
                .unwrap_or((label, 0));
            let name = team
                .as_ref()
                .map_or(label.clone(), |team| format!("{stem} Team: {team}"));
            bearers.entry(name).or_default().push((number, label));
        }
        let mut names = BTreeMap::new();
        for (name, mut bearers) in bearers {
            bearers.sort();
            for (rank, (_, label)) in (1..).zip(&bearers) {
                let numbered = if bearers.len() > 1 {
                    format!("{name}({rank})")
                } else {
                    name.clone()
                };
                names.insert(label.to_string(), numbered);
            }
        }
        names
    }
}
