//! This module keeps the rules under which some games were played, to say where they differ.

use std::collections::{BTreeMap, BTreeSet};

use rebattle_engine::RULES;
use rebattle_log::Log;

/// The rules from this one on steer the host, and don't change what a tick computes.
const FIRST_HOST_RULE: &str = "timescale";
/// A sentence names at most this many values of one rule.
const MOST_VALUES_NAMED: usize = 5;

/// These are the values that each rule of the game has had in some logs.
#[derive(Debug, Default)]
pub(super) struct RuleValues {
    by_key: BTreeMap<&'static str, BTreeSet<String>>,
    /// Most logs have the rules of the one before, and writing them all out would be slow.
    last_seen: Option<(rebattle_engine::Rules, u32)>,
}

impl RuleValues {
    /// Takes in a log's rules. A text log has only some of them, and is passed over.
    pub fn add(&mut self, log: &Log) {
        let physics = log.header.physics_version;
        let is_as_last = |(rules, version): &(_, u32)| *rules == log.rules && *version == physics;
        if log.header.is_from_text() || self.last_seen.as_ref().is_some_and(is_as_last) {
            return;
        }
        self.last_seen = Some((log.rules.clone(), physics));
        for rule in RULES.iter().take_while(|rule| rule.key != FIRST_HOST_RULE) {
            self.by_key.entry(rule.key).or_default().insert(rule.show(&log.rules));
        }
        self.by_key
            .entry("physics version")
            .or_default()
            .insert(physics.to_string());
    }

    /// Names each rule that has had several values, as in "timeout (120, 60)".
    pub fn mixed(&self) -> Vec<String> {
        let mixed = self.by_key.iter().filter(|(_, values)| values.len() > 1);
        mixed
            .map(|(key, values)| format!("{key} ({})", listed(values)))
            .collect()
    }

    /// Names each rule whose values are not those that it had in `old`, as in "timeout was 120, and is 60".
    pub fn changes_from(&self, old: &RuleValues) -> Vec<String> {
        let mut changes = Vec::new();
        for (key, values) in &self.by_key {
            if let Some(old_values) = old.by_key.get(key).filter(|old_values| *old_values != values) {
                changes.push(format!("{key} was {}, and is {}", listed(old_values), listed(values)));
            }
        }
        changes
    }
}

/// Joins the first few of some names.
pub(super) fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let first_few = Vec::from_iter(
        names
            .by_ref()
            .take(MOST_VALUES_NAMED)
            .map(|name| name.as_ref().to_owned()),
    );
    match names.count() {
        0 => first_few.join(", "),
        others => format!("{} and {others} more", first_few.join(", ")),
    }
}
