//! This module finds what differs between two outcomes of one tick.

use std::collections::BTreeMap;

use rebattle_engine::fields::{FieldTable, TABLES};
use rebattle_engine::{Event, RobotId, State};
use rebattle_log::{Header, Log};

use super::difference::{Difference, GAME_TABLE, ROBOT_TABLE, robot_in_words};
use super::measure::{UNMEASURABLE, event_error, field_error, message_error, worst_pair};
use super::outcome::TickOutcome;
use super::wording::event_in_words;

/// This stands for a message or an event on the side whose list has ended.
const NOTHING_MORE: &str = "nothing more";

/// Whether two states are the same to the bit. Equality takes 0 and -0 for one number, and the digest tells them apart.
pub(crate) fn are_identical(first: &State, second: &State) -> bool {
    first == second && first.digest() == second.digest()
}

/// A comparer compares outcomes, over the fields that the logs of both sides have.
pub(crate) struct Comparer<'a> {
    old_log: &'a Log,
    new_log: &'a Log,
}

/// This holds the words of one thing on each side that has it.
#[derive(Default)]
struct RowPair<'a> {
    old: Option<&'a [u64]>,
    new: Option<&'a [u64]>,
}

impl<'a> Comparer<'a> {
    /// Makes a comparer for two logs.
    pub fn between(old_log: &'a Log, new_log: &'a Log) -> Comparer<'a> {
        Comparer { old_log, new_log }
    }

    /// Makes a comparer for two sides that both come from one log.
    pub fn within(log: &'a Log) -> Comparer<'a> {
        Comparer::between(log, log)
    }

    /// Returns every field that differs, then each robot's worst message, and then the worst event.
    pub fn outcomes(&self, old: &TickOutcome, new: &TickOutcome) -> Vec<Difference> {
        let mut differences = self.states(old.state, new.state);
        for (index, (old_lines, new_lines)) in old.received.iter().zip(&new.received).enumerate() {
            differences.extend(self.messages(RobotId::at(index), old_lines, new_lines));
        }
        differences.extend(self.events(&old.events, &new.events));
        differences
    }

    fn messages(&self, robot: RobotId, old: &[String], new: &[String]) -> Option<Difference> {
        let worst = worst_pair(old, new, |old, new| message_error(old, new))?;
        let quoted = |message: Option<&String>| match message {
            Some(message) => format!("{message:?}"),
            None => NOTHING_MORE.to_owned(),
        };
        Some(Difference {
            error: worst.error,
            ..Difference::of_robot(self.header(), robot, "messages", quoted(worst.old), quoted(worst.new))
        })
    }

    /// Returns the pair of events that differs most. Events are compared as a log keeps them, to a thousandth.
    pub fn events(&self, old: &[Event], new: &[Event]) -> Option<Difference> {
        let worst = worst_pair(old, new, event_error)?;
        let quoted = |event: Option<&Event>| match event {
            Some(event) => format!("\"{}\"", event_in_words(self.header(), event)),
            None => NOTHING_MORE.to_owned(),
        };
        Some(Difference {
            error: worst.error,
            ..Difference::of_game("events", quoted(worst.old), quoted(worst.new))
        })
    }

    /// Returns every field that differs, and every thing that only one side has.
    pub fn states(&self, old: &State, new: &State) -> Vec<Difference> {
        let old_tables = old.snapshot();
        let new_tables = new.snapshot();
        let mut differences = Vec::new();
        for (table_index, (old_words, new_words)) in old_tables.iter().zip(&new_tables).enumerate() {
            if old_words == new_words {
                continue;
            }
            for (key, rows) in self.paired_rows(table_index, old_words, new_words) {
                self.compare_rows(table_index, key, &rows, &mut differences);
            }
        }
        differences
    }

    /// Pairs the rows of one table by a key. Shots, cookies and mines go by their ids, so that one more or fewer
    /// doesn't shift the rest. Other rows go by their indexes.
    fn paired_rows<'w>(&self, table_index: usize, old: &'w [u64], new: &'w [u64]) -> BTreeMap<u64, RowPair<'w>> {
        let fields = &TABLES[table_index].fields;
        let id_column = fields
            .iter()
            .position(|field| field.name == "id")
            .filter(|&column| self.both_have(table_index, column));
        let key_of = |index: usize, row: &[u64]| match id_column {
            Some(column) => row[column],
            None => index as u64,
        };
        let mut pairs: BTreeMap<u64, RowPair> = BTreeMap::new();
        for (index, row) in old.chunks(fields.len()).enumerate() {
            pairs.entry(key_of(index, row)).or_default().old = Some(row);
        }
        for (index, row) in new.chunks(fields.len()).enumerate() {
            pairs.entry(key_of(index, row)).or_default().new = Some(row);
        }
        pairs
    }

    /// Adds what differs in one thing to `differences`.
    fn compare_rows(&self, table_index: usize, key: u64, rows: &RowPair, differences: &mut Vec<Difference>) {
        let table = &TABLES[table_index];
        let (Some(old), Some(new)) = (rows.old, rows.new) else {
            differences.push(Difference {
                table: table.name,
                thing: self.thing_in_words(table, key),
                field: "existence",
                old: presence_in_words(rows.old),
                new: presence_in_words(rows.new),
                error: UNMEASURABLE,
            });
            return;
        };
        for (column, field) in table.fields.iter().enumerate() {
            if old[column] != new[column] && self.both_have(table_index, column) {
                differences.push(Difference {
                    table: table.name,
                    thing: self.thing_in_words(table, key),
                    field: &field.name,
                    old: field.show(old[column]),
                    new: field.show(new[column]),
                    error: field_error(field, old[column], new[column]),
                });
            }
        }
    }

    fn thing_in_words(&self, table: &FieldTable, key: u64) -> String {
        match table.name {
            GAME_TABLE => GAME_TABLE.to_owned(),
            ROBOT_TABLE => robot_in_words(self.header(), RobotId::at(key as usize)),
            name => format!("{name} {key}"),
        }
    }

    /// Whether both logs have a field. One of another physics version may lack it.
    fn both_have(&self, table_index: usize, column: usize) -> bool {
        self.old_log.has_field(table_index, column) && self.new_log.has_field(table_index, column)
    }

    /// Returns the header whose labels name the robots of both sides.
    fn header(&self) -> &Header {
        &self.old_log.header
    }
}

fn presence_in_words(row: Option<&[u64]>) -> String {
    match row {
        Some(_) => "present".to_owned(),
        None => "absent".to_owned(),
    }
}
