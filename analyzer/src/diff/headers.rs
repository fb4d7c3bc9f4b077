//! This module compares two headers, by listing each as named facts.

use std::collections::{BTreeMap, BTreeSet};

use rebattle_log::{ArenaEntry, Header, RobotEntry};

/// This is one fact on which two headers disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeaderDifference {
    /// The fact has this name, such as "seed" or "rule gravity".
    pub name: String,
    /// Log A has this value, or "none" if it lacks the fact.
    pub in_a: String,
    /// Log B has this value, or "none" if it lacks the fact.
    pub in_b: String,
}

/// Returns the differences that bear on the games, or on just one of them.
pub(super) fn differences_in_games(header_a: &Header, header_b: &Header, game: Option<u32>) -> Vec<HeaderDifference> {
    differences(
        &HeaderFacts::of_games(header_a, game),
        &HeaderFacts::of_games(header_b, game),
    )
}

/// Returns the differences that are only in how the games were recorded.
pub(super) fn differences_in_recording(header_a: &Header, header_b: &Header) -> Vec<HeaderDifference> {
    differences(
        &HeaderFacts::of_recording(header_a),
        &HeaderFacts::of_recording(header_b),
    )
}

/// Returns the facts that differ, in A's order, and then those that only B has.
fn differences(facts_a: &HeaderFacts, facts_b: &HeaderFacts) -> Vec<HeaderDifference> {
    let mut differences = Vec::new();
    let mut seen = BTreeSet::new();
    for name in facts_a.names.iter().chain(&facts_b.names) {
        let is_new = seen.insert(name);
        let in_a = facts_a.value_of(name);
        let in_b = facts_b.value_of(name);
        if is_new && in_a != in_b {
            differences.push(HeaderDifference {
                name: name.clone(),
                in_a: in_a.to_owned(),
                in_b: in_b.to_owned(),
            });
        }
    }
    differences
}

/// This holds part of a header as names and values, which are compared as text.
#[derive(Default)]
struct HeaderFacts {
    /// Differences are reported in this order.
    names: Vec<String>,
    values: BTreeMap<String, String>,
}

impl HeaderFacts {
    fn of_games(header: &Header, game: Option<u32>) -> HeaderFacts {
        let mut facts = HeaderFacts::default();
        facts.add("physics version", header.physics_version);
        facts.add("seed", header.seed);
        facts.add("sequence", header.sequence);
        if game.is_none() {
            facts.add("games", format!("{}..{}", header.first_game, header.last_game));
        }
        for rule in &header.rules {
            facts.add(&format!("rule {}", rule.key), rule.value);
        }
        for (index, robot) in header.robots.iter().enumerate() {
            facts.add_robot(index + 1, robot);
        }
        for (index, arena) in header.arenas.iter().enumerate() {
            facts.add_arena(index + 1, arena);
        }
        facts
    }

    fn of_recording(header: &Header) -> HeaderFacts {
        let mut facts = HeaderFacts::default();
        facts.add("program version", &header.program_version);
        facts.add("origin", &header.origin);
        facts.add("detail", if header.full_detail { "full" } else { "compact" });
        facts.add("clock", if header.realtime { "realtime" } else { "lockstep" });
        facts.add("competition", if header.competition { "on" } else { "off" });
        facts
    }

    fn add_robot(&mut self, number: usize, robot: &RobotEntry) {
        let team = match &robot.team {
            Some(team) => format!(", team {team}"),
            None => String::new(),
        };
        let description = format!("{} ({}, {:06x}{team})", robot.label, robot.name, robot.colour);
        self.add(&format!("robot {number}"), description);
    }

    fn add_arena(&mut self, number: usize, arena: &ArenaEntry) {
        self.add(&format!("arena {number}"), &arena.name);
        for (index, command) in arena.text.lines().enumerate() {
            self.add(&format!("arena {number}, command {}", index + 1), command);
        }
        let layouts = format!("{} on {} points", arena.layouts.len(), arena.points.len());
        self.add(&format!("arena {number}, start layouts"), layouts);
    }

    fn add(&mut self, name: &str, value: impl ToString) {
        self.names.push(name.to_owned());
        self.values.insert(name.to_owned(), value.to_string());
    }

    fn value_of(&self, name: &str) -> &str {
        self.values.get(name).map_or("none", String::as_str)
    }
}
