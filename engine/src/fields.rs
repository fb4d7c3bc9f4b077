//! This module lays the state out as tables of fields. The digest, keyframes, comparisons and scenario files all walk
//! the same list, so a field that is added to a struct in `state/` reaches them all.

use std::sync::LazyLock;

pub(crate) use crate::state::Record;
pub use crate::state::{Field, Kind};
use crate::state::{GameProgress, Item, Robot, Shot, State};

/// A field table lists the fields of one kind of thing.
#[derive(Debug)]
#[non_exhaustive]
pub struct FieldTable {
    /// This says what a row is: `game`, `robot`, `shot`, `cookie` or `mine`.
    pub name: &'static str,
    /// These are its columns.
    pub fields: Vec<Field>,
    /// This is a row with every field at its default.
    pub blank: Vec<u64>,
}

impl FieldTable {
    fn of<Row: Record + Default>(name: &'static str) -> FieldTable {
        let mut fields = Vec::new();
        Row::describe("", &mut fields);
        FieldTable {
            name,
            fields,
            blank: words_of(&[Row::default()]),
        }
    }
}

/// These are the tables of a state, in the order of a [`Snapshot`].
pub static TABLES: LazyLock<[FieldTable; 5]> = LazyLock::new(|| {
    [
        FieldTable::of::<GameProgress>("game"),
        FieldTable::of::<Robot>("robot"),
        FieldTable::of::<Shot>("shot"),
        FieldTable::of::<Item>("cookie"),
        FieldTable::of::<Item>("mine"),
    ]
});

/// A snapshot is a state as bare words: for each of the [`TABLES`], its rows one after another. Two snapshots are
/// equal only if their states are equal to the bit.
pub type Snapshot = [Vec<u64>; 5];

fn words_of<Row: Record>(rows: &[Row]) -> Vec<u64> {
    let mut words = vec![0; rows.len() * Row::WORDS];
    for (row, row_words) in rows.iter().zip(words.chunks_exact_mut(Row::WORDS)) {
        row.write(row_words);
    }
    words
}

/// Reads a table's rows. Each word must be one that its field holds.
pub(crate) fn rows_of<Row: Record>(words: &[u64]) -> Vec<Row> {
    words.chunks_exact(Row::WORDS).map(Row::read).collect()
}

impl State {
    /// Returns every field of the state.
    pub fn snapshot(&self) -> Snapshot {
        let State {
            game,
            robots,
            shots,
            cookies,
            mines,
        } = self;
        [
            words_of(&[*game]),
            words_of(robots),
            words_of(shots),
            words_of(cookies),
            words_of(mines),
        ]
    }
}
