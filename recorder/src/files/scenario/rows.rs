//! This module reads the parts of the start state that a scenario file gives, by the engine's list of fields.

use rebattle_engine::fields::{Field, FieldTable, Kind, Snapshot, TABLES};
use rebattle_engine::limits;
use rebattle_engine::text::{TextError, unknown};

use crate::files::document::{TomlEntry, TomlValue, value_of};

/// These are the tables of a state, in the order of the engine's [`TABLES`] and of a [`Snapshot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum StateTable {
    Game,
    Robots,
    Shots,
    Cookies,
    Mines,
}

impl StateTable {
    pub const ALL: [StateTable; 5] = [
        StateTable::Game,
        StateTable::Robots,
        StateTable::Shots,
        StateTable::Cookies,
        StateTable::Mines,
    ];

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn schema(self) -> &'static FieldTable {
        &TABLES[self.index()]
    }

    fn field_index(self, name: &str) -> Option<usize> {
        self.schema().fields.iter().position(|field| field.name == name)
    }

    /// Lists the keys that a row may have besides its fields. They are not part of the state.
    fn other_keys(self) -> &'static [&'static str] {
        match self {
            StateTable::Robots => &["script", "name", "label", "team", "colour"],
            StateTable::Game | StateTable::Shots | StateTable::Cookies | StateTable::Mines => &[],
        }
    }

    fn keys(self) -> impl Iterator<Item = &'static str> {
        let field_names = self.schema().fields.iter().map(|field| field.name.as_str());
        field_names.chain(self.other_keys().iter().copied())
    }
}

/// These are the mistakes that a row can have.
#[derive(Debug, thiserror::Error)]
enum RowProblem<'a> {
    #[error("{}", unknown("key", key, table.keys()))]
    UnknownKey { table: StateTable, key: &'a str },
    #[error("{}", unknown(field, typed, choices.iter().copied()))]
    UnknownChoice {
        field: &'a str,
        typed: &'a str,
        choices: &'static [&'static str],
    },
    #[error("expected {field} for this {}", table.schema().name)]
    MissingField { table: StateTable, field: &'a str },
}

/// This is one row, with a word for each field that the file gives and `None` for each other.
type GivenRow = Vec<Option<u64>>;

/// This is the start state, as far as the file gives it.
#[derive(Default)]
pub(super) struct GivenState {
    tables: [Vec<GivenRow>; StateTable::ALL.len()],
}

impl GivenState {
    /// Reads one more row of a table. It must have the `required` fields.
    pub fn read_row(&mut self, table: StateTable, typed: TomlValue, required: &[&str]) -> Result<(), TextError> {
        let fields = &table.schema().fields;
        let entries = typed.distinct_entries()?;
        let mut row = vec![None; fields.len()];
        for TomlEntry { key, value } in &entries {
            if table.other_keys().contains(&key.as_str()) {
                continue;
            }
            let Some(index) = table.field_index(key) else {
                return Err(value.error(RowProblem::UnknownKey { table, key }));
            };
            row[index] = Some(read_word(&fields[index], *value)?);
        }
        for field in required {
            if value_of(&entries, field).is_none() {
                return Err(typed.error(RowProblem::MissingField { table, field }));
            }
        }
        self.tables[table.index()].push(row);
        Ok(())
    }

    pub fn row_count(&self, table: StateTable) -> usize {
        self.tables[table.index()].len()
    }

    /// Returns a field's word, if the file gives it.
    pub fn word(&self, table: StateTable, row: usize, field: &str) -> Option<u64> {
        let row = self.tables[table.index()].get(row)?;
        row[table.field_index(field)?]
    }

    /// Whether the file says where the robots stand. It does so for all of them or for none.
    pub fn places_robots(&self) -> bool {
        self.word(StateTable::Robots, 0, "x").is_some()
    }

    /// Overwrites each field that the file gives. The snapshot must have a row for each of the file's.
    pub fn apply_to(&self, snapshot: &mut Snapshot) {
        for (words, rows) in snapshot.iter_mut().zip(&self.tables) {
            for (word, given) in words.iter_mut().zip(rows.iter().flatten()) {
                if let Some(given) = given {
                    *word = *given;
                }
            }
        }
    }
}

/// Reads a field's value, as the word that a snapshot holds for it.
fn read_word(field: &Field, value: TomlValue) -> Result<u64, TextError> {
    match field.kind {
        Kind::Real => {
            let real = value.real()?;
            if real.abs() > limits::STATE_VALUE {
                return Err(value.expected("a number within the limit of 1e18"));
            }
            Ok(real.to_bits())
        }
        Kind::Whole(most) => value.whole(0, most),
        Kind::Choice(choices) => {
            let typed = value.text()?;
            match choices.iter().position(|choice| choice.eq_ignore_ascii_case(typed)) {
                Some(index) => Ok(index as u64),
                None => Err(value.error(RowProblem::UnknownChoice {
                    field: &field.name,
                    typed,
                    choices,
                })),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_are_in_the_engines_order() {
        let names = StateTable::ALL.map(|table| table.schema().name);
        assert_eq!(names, ["game", "robot", "shot", "cookie", "mine"]);
    }
}
