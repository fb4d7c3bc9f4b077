//! Whole states: a chunk's keyframe and, at full detail, every tick's state and messages.

use rebattle_engine::fields::{Kind, Snapshot, TABLES};
use rebattle_engine::{State, limits};

use super::Header;
use super::bytes::{Cursor, Decoded, put_whole};

/// Appends a state. Each word is stored as the bits that differ from the same place in `before`, which are few.
pub(super) fn put_snapshot(snapshot: &Snapshot, before: &Snapshot, bytes: &mut Vec<u8>) {
    for (words, before) in snapshot.iter().zip(before) {
        put_whole(words.len() as u64, bytes);
        for (place, word) in words.iter().enumerate() {
            put_whole(word ^ before.get(place).unwrap_or(&0), bytes);
        }
    }
}

/// How a log's fields line up with this program's. They are matched by name and type.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    widths: [usize; 5],
    /// For each of our fields, its place in the log's row, if it has one.
    sources: [Vec<Option<usize>>; 5],
    robots: usize,
}

impl Columns {
    pub fn new(header: &Header) -> Columns {
        let sources = std::array::from_fn(|table| {
            let theirs = &header.fields[table];
            let fields = TABLES[table].fields.iter().enumerate();
            let find = |(usual, field): (usize, &rebattle_engine::fields::Field)| {
                let is_it = |place: &usize| {
                    theirs
                        .get(*place)
                        .is_some_and(|(name, real)| *name == field.name && *real == (field.kind == Kind::Real))
                };
                std::iter::once(usual).chain(0..theirs.len()).find(is_it)
            };
            fields.map(find).collect()
        });
        Columns {
            widths: header.fields.each_ref().map(|fields| fields.len().max(1)),
            sources,
            robots: header.robots.len(),
        }
    }

    /// Whether the log has one of our fields.
    pub fn has(&self, table: usize, field: usize) -> bool {
        self.sources[table][field].is_some()
    }

    /// Reads a state over `words`, which holds the one before as the log has it.
    pub(super) fn read(&self, cursor: &mut Cursor, words: &mut Snapshot) -> Decoded<State> {
        let mut ours = Snapshot::default();
        for (table, words) in words.iter_mut().enumerate() {
            let (width, name) = (self.widths[table], TABLES[table].name);
            let count = cursor.whole()?;
            if count > ((limits::OBJECTS + limits::ROBOTS) * width).min(cursor.0.len()) as u64 {
                return Err(format!(
                    "{} rows of {name}, past the limit or the section's end",
                    count / width as u64
                ));
            }
            if !count.is_multiple_of(width as u64) {
                return Err(format!("a row of {name} is incomplete"));
            }
            words.resize(count as usize, 0);
            for word in words.iter_mut() {
                *word ^= cursor.whole()?;
            }
            ours[table].reserve(words.len());
            for row in words.chunks_exact(width).take(limits::OBJECTS + 1) {
                let columns = self.sources[table].iter().zip(&TABLES[table].blank);
                ours[table].extend(columns.map(|(source, blank)| source.map_or(*blank, |place| row[place])));
            }
        }
        let state = State::from_snapshot(&ours).map_err(|error| error.to_string())?;
        match state.robots.len() {
            count if count == self.robots => Ok(state),
            count => Err(format!(
                "a state with {count} robots, where the roster has {}",
                self.robots
            )),
        }
    }
}

/// The states and messages of a full-detail chunk, tick by tick.
#[derive(Debug)]
pub(crate) struct Details {
    pub(super) bytes: Vec<u8>,
    pub(super) used: usize,
    pub(super) words: Snapshot,
    pub(super) ticks_left: usize,
}

impl Details {
    /// The next tick's state and, for each robot, the text that it was sent.
    pub(super) fn next(&mut self, columns: &Columns) -> Decoded<(State, Vec<&str>)> {
        let mut cursor = Cursor(&self.bytes[self.used..]);
        let state = columns.read(&mut cursor, &mut self.words)?;
        let messages = (0..columns.robots).map(|_| cursor.text()).collect::<Decoded<_>>()?;
        self.ticks_left = self.ticks_left.saturating_sub(1);
        if self.ticks_left == 0 {
            cursor.expect_end()?;
        }
        self.used = self.bytes.len() - cursor.0.len();
        Ok((state, messages))
    }
}
