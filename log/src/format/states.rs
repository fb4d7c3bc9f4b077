//! Whole states: a chunk's keyframe, a game's last state and, at full detail, every tick's state and messages.

use rebattle_engine::fields::{Field, FieldTable, Snapshot, TABLES};
use rebattle_engine::{Message, State, limits};
use rebattle_robots::protocol::write_message;

use super::bytes::{ByteReader, put_bytes, put_whole};
use super::error::{DecodeError, Decoded};
use super::header::{FieldEntry, Header};

/// Appends a state that stands alone.
pub(super) fn put_state(state: &State, bytes: &mut Vec<u8>) {
    put_snapshot(&state.snapshot(), &Snapshot::default(), bytes);
}

/// Appends a state. Each word is stored as the bits that differ from the same word of `previous`, which are few.
fn put_snapshot(snapshot: &Snapshot, previous: &Snapshot, bytes: &mut Vec<u8>) {
    for (words, previous_words) in snapshot.iter().zip(previous) {
        put_whole(words.len() as u64, bytes);
        for (index, word) in words.iter().enumerate() {
            let previous_word = previous_words.get(index).unwrap_or(&0);
            put_whole(word ^ previous_word, bytes);
        }
    }
}

/// A field map says how a log's fields line up with this program's. They are matched by name and type.
#[derive(Clone, Debug)]
pub(crate) struct FieldMap {
    tables: [TableMap; 5],
    robots: usize,
}

impl FieldMap {
    pub fn new(header: &Header) -> FieldMap {
        FieldMap {
            tables: std::array::from_fn(|table| TableMap::new(&TABLES[table], &header.fields[table])),
            robots: header.robots.len(),
        }
    }

    /// Whether the log has one of this program's fields.
    pub fn has(&self, table: usize, field: usize) -> bool {
        self.tables[table].logged_columns[field].is_some()
    }

    /// Reads a section that holds one state and nothing else.
    pub fn read_state(&self, section: &[u8]) -> Decoded<State> {
        let mut reader = ByteReader::new(section);
        let state = self.read_next_state(&mut reader, &mut Snapshot::default())?;
        reader.expect_end()?;
        Ok(state)
    }

    /// Reads a state that is stored as its difference from `logged`, and leaves it there in the log's own columns.
    fn read_next_state(&self, reader: &mut ByteReader, logged: &mut Snapshot) -> Decoded<State> {
        let mut snapshot = Snapshot::default();
        for (index, table) in self.tables.iter().enumerate() {
            table.read_words(reader, &mut logged[index])?;
            snapshot[index] = table.rearrange(&logged[index]);
        }
        let state = State::from_snapshot(&snapshot).map_err(DecodeError::State)?;
        if state.robots.len() != self.robots {
            return Err(Box::new(DecodeError::RobotCount {
                robots: state.robots.len(),
                roster: self.robots,
            }));
        }
        Ok(state)
    }
}

/// This is the part of a [`FieldMap`] for one table.
#[derive(Clone, Debug)]
struct TableMap {
    /// This is the table as this program has it.
    table: &'static FieldTable,
    /// A row in the log has this many words.
    logged_width: usize,
    /// For each of this program's fields, this gives its column in the log, if it has one.
    logged_columns: Vec<Option<usize>>,
    /// Whether the log has just this program's fields, in the same order, as nearly every log does.
    is_same_layout: bool,
}

impl TableMap {
    fn new(table: &'static FieldTable, logged_fields: &[FieldEntry]) -> TableMap {
        let mut logged_columns = Vec::with_capacity(table.fields.len());
        for (column, field) in table.fields.iter().enumerate() {
            logged_columns.push(find_column(logged_fields, field, column));
        }
        let own_columns = (0..logged_fields.len()).map(Some);
        TableMap {
            table,
            is_same_layout: logged_columns.iter().copied().eq(own_columns),
            logged_width: logged_fields.len().max(1),
            logged_columns,
        }
    }

    /// Reads the table's words over `words`, which holds those of the state before.
    fn read_words(&self, reader: &mut ByteReader, words: &mut Vec<u64>) -> Decoded<()> {
        let table = self.table.name;
        let width = self.logged_width as u64;
        let most_rows = (limits::OBJECTS + limits::ROBOTS) as u64;
        let count = reader.whole()?;
        // Each word takes at least one byte.
        if count > most_rows * width || count > reader.remaining() as u64 {
            let rows = count / width;
            return Err(DecodeError::TooManyRows { table, rows }.into());
        }
        if !count.is_multiple_of(width) {
            return Err(DecodeError::IncompleteRow { table }.into());
        }
        words.resize(count as usize, 0);
        for word in words {
            *word ^= reader.whole()?;
        }
        Ok(())
    }

    /// Returns the log's rows in this program's columns. A field that the log lacks gets its default.
    fn rearrange(&self, logged_words: &[u64]) -> Vec<u64> {
        if self.is_same_layout {
            return logged_words.to_vec();
        }
        let mut words = Vec::with_capacity(logged_words.len());
        // One row past the limit is enough for the engine to refuse the state.
        for row in logged_words.chunks_exact(self.logged_width).take(limits::OBJECTS + 1) {
            let columns = self.logged_columns.iter().zip(&self.table.blank);
            words.extend(columns.map(|(column, default)| match column {
                Some(column) => row[*column],
                None => *default,
            }));
        }
        words
    }
}

/// Returns a field's column in a log. It is nearly always the same as in this program, so that one is tried first.
fn find_column(logged_fields: &[FieldEntry], field: &Field, own_column: usize) -> Option<usize> {
    if logged_fields
        .get(own_column)
        .is_some_and(|entry| entry.describes(field))
    {
        return Some(own_column);
    }
    logged_fields.iter().position(|entry| entry.describes(field))
}

/// This gathers the states and messages of a full-detail chunk while it is being recorded.
#[derive(Default)]
pub(super) struct DetailsBuilder {
    section: Vec<u8>,
    previous: Snapshot,
}

impl DetailsBuilder {
    /// Empties the section, but keeps its buffer.
    pub fn clear(&mut self) {
        self.section.clear();
        self.previous = Snapshot::default();
    }

    /// Adds the state after a tick, and what each robot was sent.
    pub fn push<'a>(&mut self, state: &State, messages: impl Fn(usize) -> &'a [Message]) {
        let snapshot = state.snapshot();
        put_snapshot(&snapshot, &self.previous, &mut self.section);
        self.previous = snapshot;

        let mut text = Vec::new();
        for robot in 0..state.robots.len() {
            text.clear();
            for message in messages(robot) {
                write_message(message, &mut text);
            }
            put_bytes(&text, &mut self.section);
        }
    }

    /// Returns the details section as it stands.
    #[inline]
    pub fn section(&self) -> &[u8] {
        &self.section
    }
}

/// This reads the states and messages of a full-detail chunk, tick by tick.
#[derive(Debug)]
pub(crate) struct Details {
    section: Vec<u8>,
    /// The next tick starts at this offset in `section`.
    offset: usize,
    /// This is the last state that was read, in the log's own columns.
    previous: Snapshot,
    ticks_left: usize,
}

/// This is what a full-detail log holds of one tick.
pub(crate) struct TickDetails<'a> {
    pub state: State,
    /// For each robot, this has the text that it was sent.
    pub texts: Vec<&'a str>,
}

impl Details {
    /// Begins a details section that should hold this many ticks.
    pub fn new(section: Vec<u8>, ticks: usize) -> Details {
        Details {
            section,
            offset: 0,
            previous: Snapshot::default(),
            ticks_left: ticks,
        }
    }

    pub fn next_tick(&mut self, field_map: &FieldMap) -> Decoded<TickDetails<'_>> {
        let mut reader = ByteReader::new(&self.section[self.offset..]);
        let state = field_map.read_next_state(&mut reader, &mut self.previous)?;
        let mut texts = Vec::with_capacity(field_map.robots);
        for _ in 0..field_map.robots {
            texts.push(reader.text()?);
        }
        self.ticks_left = self.ticks_left.saturating_sub(1);
        if self.ticks_left == 0 {
            reader.expect_end()?;
        }
        self.offset = self.section.len() - reader.remaining();
        Ok(TickDetails { state, texts })
    }
}
