//! The commands of a chunk, in a column for each robot.
//!
//! Robots repeat themselves, so a column spells out each different batch once, and has one number for each tick.

use std::hint::select_unpredictable;
use std::ops::Range;

use hashbrown::HashTable;
use rebattle_engine::{Arguments, Input, VERBS};
use xxhash_rust::xxh3::xxh3_64;

use super::bytes::{ByteReader, put_bytes, put_real, put_signed, put_whole};
use super::error::{DecodeError, Decoded, SectionNumber};
use super::limits;

/// This number says that the robot sent nothing on a tick.
const SILENT: u8 = 0;
/// This number says that the robot sent the next batch that is spelt out.
const NEW_BATCH: u8 = 1;
/// This number repeats the first batch that was spelt out. The next number repeats the second, and so on.
const FIRST_BATCH: usize = 2;

/// This gathers one robot's commands while a chunk is being recorded.
#[derive(Default)]
pub(super) struct ColumnBuilder {
    /// This holds a number for each tick.
    numbers: Vec<u8>,
    /// `numbers` covers this many ticks. Silence at the end is left out.
    ticks: usize,
    /// This holds each different batch, in the order in which they were first sent.
    spelt: Vec<u8>,
    known: HashTable<KnownBatch>,
}

/// This is a batch that a column has already spelt out.
struct KnownBatch {
    hash: u64,
    /// Its bytes are this part of [`ColumnBuilder::spelt`].
    bytes: Range<usize>,
    /// A tick repeats it by this number.
    number: usize,
}

impl ColumnBuilder {
    /// Empties the column, but keeps its buffers.
    pub fn clear(&mut self) {
        self.numbers.clear();
        self.spelt.clear();
        self.known.clear();
        self.ticks = 0;
    }

    /// Adds a batch that is not empty, for a tick counted from the chunk's first. Returns about how many bytes it took.
    pub fn push(&mut self, tick: usize, batch: &[Input]) -> usize {
        let silent_ticks = tick - self.ticks;
        self.numbers.resize(self.numbers.len() + silent_ticks, SILENT);
        self.ticks = tick + 1;

        // Batches are compared by their bytes, so this one is spelt out first, and taken back if it is a repeat.
        let start = self.spelt.len();
        put_batch(batch, &mut self.spelt);
        let (earlier, new) = self.spelt.split_at(start);
        let hash = xxh3_64(new);
        match self.known.find(hash, |known| earlier[known.bytes.clone()] == *new) {
            Some(known) => {
                put_whole(known.number as u64, &mut self.numbers);
                self.spelt.truncate(start);
            }
            None => {
                self.numbers.push(NEW_BATCH);
                let known = KnownBatch {
                    hash,
                    bytes: start..self.spelt.len(),
                    number: FIRST_BATCH + self.known.len(),
                };
                self.known.insert_unique(hash, known, |known| known.hash);
            }
        }
        // The tick's number is counted as one byte.
        self.spelt.len() - start + 1
    }
}

/// Returns the input section: every column's batches, and then every column's numbers. Like goes with like, because
/// that compresses better.
pub(super) fn input_section(columns: &[ColumnBuilder]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for column in columns {
        put_bytes(&column.spelt, &mut bytes);
    }
    for column in columns {
        put_bytes(&column.numbers, &mut bytes);
    }
    bytes
}

#[inline]
fn put_batch(batch: &[Input], bytes: &mut Vec<u8>) {
    put_whole(batch.len() as u64, bytes);
    for command in batch {
        put_command(command, bytes);
    }
}

#[inline]
fn put_command(command: &Input, bytes: &mut Vec<u8>) {
    let (number, arguments) = command.disassemble();
    let verb = &VERBS[number];
    bytes.push(number as u8);
    for &whole in &arguments.wholes[..verb.wholes] {
        put_signed(whole.into(), bytes);
    }
    for &real in &arguments.reals[..verb.reals] {
        put_real(real, bytes);
    }
    if verb.text {
        put_bytes(arguments.text.as_bytes(), bytes);
    }
}

/// This holds every robot's commands on every tick of a chunk.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    first_tick: u32,
    ticks: usize,
    /// These are the commands of every batch that is spelt out.
    commands: Vec<Input>,
    /// This has the first robot's batch for each tick, then the second robot's, and so on.
    batches: Vec<BatchRange>,
}

/// This says where a batch lies in [`Inputs::commands`].
#[derive(Clone, Copy, Debug)]
struct BatchRange {
    start: u32,
    end: u32,
}

impl BatchRange {
    const EMPTY: BatchRange = BatchRange { start: 0, end: 0 };
}

impl Inputs {
    /// Reads the input section of a chunk in which these ticks have an input.
    pub(crate) fn read(section: &[u8], robots: usize, ticks: Range<u32>) -> Decoded<Inputs> {
        let mut reader = ByteReader::new(section);
        let mut spelt_by_robot = Vec::with_capacity(robots);
        for _ in 0..robots {
            spelt_by_robot.push(ByteReader::new(reader.bytes()?));
        }

        let likely_commands = (section.len() / 16).min(1 << 16);
        let mut commands = Vec::with_capacity(likely_commands);
        let mut batches = vec![BatchRange::EMPTY; ticks.len() * robots];
        let mut by_number = Vec::new();
        let mut commands_sent = 0;
        for (spelt, column) in spelt_by_robot.into_iter().zip(batches.chunks_exact_mut(ticks.len())) {
            read_batches(spelt, &mut commands, &mut by_number)?;
            let numbers = ByteReader::new(reader.bytes()?);
            commands_sent += read_column(numbers, &by_number, column)?;
        }
        reader.expect_end()?;
        if commands_sent > limits::CHUNK_ITEMS {
            return Err(DecodeError::TooManyCommands { count: commands_sent }.into());
        }
        Ok(Inputs {
            first_tick: ticks.start,
            ticks: ticks.len(),
            commands,
            batches,
        })
    }

    /// Returns a function from a robot's index to its commands on one of the chunk's ticks.
    #[inline]
    pub fn at<'a>(&'a self, tick: u32) -> impl Fn(usize) -> &'a [Input] + Copy {
        let from_tick = &self.batches[(tick - self.first_tick) as usize..];
        move |robot| {
            let batch = from_tick[robot * self.ticks];
            &self.commands[batch.start as usize..batch.end as usize]
        }
    }
}

/// Appends the batches that a column spells out to `commands`, and refills `by_number` with the batch of each number.
fn read_batches(mut spelt: ByteReader, commands: &mut Vec<Input>, by_number: &mut Vec<BatchRange>) -> Decoded<()> {
    by_number.clear();
    by_number.extend([BatchRange::EMPTY; FIRST_BATCH]);
    // A tick brings at most one new batch.
    while !spelt.is_at_end() && by_number.len() < FIRST_BATCH + limits::CHUNK_TICKS as usize {
        let start = commands.len();
        let count = spelt.at_most(limits::CHUNK_ITEMS - start, SectionNumber::CommandCount)?;
        for _ in 0..count {
            commands.push(read_command(&mut spelt)?);
        }
        by_number.push(BatchRange {
            start: start as u32,
            end: commands.len() as u32,
        });
    }
    spelt.expect_end()
}

#[inline(always)]
fn read_command(reader: &mut ByteReader) -> Decoded<Input> {
    let number = reader.at_most(VERBS.len() - 1, SectionNumber::Verb)?;
    let verb = &VERBS[number];
    let mut arguments = Arguments::default();
    for whole in &mut arguments.wholes[..verb.wholes] {
        let stored = reader.signed()?;
        *whole = i32::try_from(stored).map_err(|_| DecodeError::WholeTooLarge { whole: stored })?;
    }
    for real in &mut arguments.reals[..verb.reals] {
        *real = reader.real()?;
    }
    if verb.text {
        arguments.text = reader.text()?;
    }
    Ok(Input::assemble(number, arguments))
}

/// Fills in a column's batch for each tick, and returns how many commands that makes, repeats included.
#[inline(never)]
fn read_column(mut numbers: ByteReader, by_number: &[BatchRange], column: &mut [BatchRange]) -> Decoded<usize> {
    let mut next_new = FIRST_BATCH;
    let mut commands_sent = 0;
    for batch in column {
        if numbers.is_at_end() {
            break;
        }
        let stored = numbers.at_most(next_new - 1, SectionNumber::Batch)?;
        // New batches and repeats follow no pattern, so a branch here would often be mispredicted.
        let is_new = stored == usize::from(NEW_BATCH);
        let number = select_unpredictable(is_new, next_new, stored);
        next_new = select_unpredictable(is_new, next_new + 1, next_new);
        let Some(&numbered) = by_number.get(number) else {
            return Err(DecodeError::MissingBatch.into());
        };
        *batch = numbered;
        commands_sent += (numbered.end - numbered.start) as usize;
    }
    numbers.expect_end()?;
    if next_new != by_number.len() {
        return Err(DecodeError::UnusedBatch.into());
    }
    Ok(commands_sent)
}

#[cfg(test)]
mod tests {
    use rebattle_engine::Command;

    use super::*;

    /// Reads a `Rotate` whose whole is stored as this number, and returns the whole that it has.
    fn read_back(whole: i64) -> Decoded<i32> {
        let (number, _) = Input::from(Command::Rotate { parts: 1, speed: 0.0 }).disassemble();
        let mut bytes = vec![number as u8];
        put_signed(whole, &mut bytes);
        put_real(0.0, &mut bytes);
        let command = read_command(&mut ByteReader::new(&bytes))?;
        let (_, arguments) = command.disassemble();
        Ok(arguments.wholes[0])
    }

    #[test]
    fn a_commands_whole_may_fill_32_bits() {
        for whole in [i32::MIN, i32::MAX] {
            assert_eq!(read_back(whole.into()).unwrap(), whole);
        }
    }

    #[test]
    fn a_commands_whole_beyond_32_bits_is_refused() {
        for whole in [i64::from(i32::MIN) - 1, i64::from(i32::MAX) + 1] {
            let message = read_back(whole).unwrap_err().to_string();
            assert_eq!(
                message,
                format!("a command's whole is {whole}, past the limit of 32 bits")
            );
        }
    }
}
