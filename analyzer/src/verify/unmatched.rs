//! This module finds the rules and fields that only a log, or only this program, has. They often explain a departure.

use rebattle_engine::fields::TABLES;
use rebattle_log::{Header, Log};

/// This is a rule or a field of the state that one side has and the other lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unmatched {
    pub(super) holder: Holder,
    pub(super) name: SchemaName,
}

/// This says which side has a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holder {
    Log,
    Program,
}

/// A header lists the names of all the rules and fields that its writer knew.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum SchemaName {
    Rule { key: String },
    Field { table: &'static str, field: String },
}

/// Returns the names that only the log has, and then those that only this program has.
pub(super) fn unmatched_names(log: &Log) -> Vec<Unmatched> {
    let in_log = names_in(&log.header);
    let in_program = names_in(&log.header.renewed(&log.rules));
    let mut unmatched = held_only_by(Holder::Log, &in_log, &in_program);
    unmatched.extend(held_only_by(Holder::Program, &in_program, &in_log));
    unmatched
}

fn names_in(header: &Header) -> Vec<SchemaName> {
    let mut names = Vec::new();
    for rule in &header.rules {
        names.push(SchemaName::Rule {
            key: rule.key.to_string(),
        });
    }
    for (table, fields) in TABLES.iter().zip(&header.fields) {
        for field in fields {
            names.push(SchemaName::Field {
                table: table.name,
                field: field.name.to_string(),
            });
        }
    }
    names
}

fn held_only_by(holder: Holder, own: &[SchemaName], others: &[SchemaName]) -> Vec<Unmatched> {
    own.iter()
        .filter(|name| !others.contains(name))
        .cloned()
        .map(|name| Unmatched { holder, name })
        .collect()
}
