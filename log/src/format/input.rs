//! The commands of a chunk, in a column for each robot.
//!
//! Robots repeat themselves, so a column spells out each different batch once, and has one number for each tick.

use std::hint::select_unpredictable;
use std::ops::Range;

use hashbrown::HashTable;
use rebattle_engine::{Arguments, Input, VERBS};
use xxhash_rust::xxh3::xxh3_64;

use super::bytes::{Cursor, Decoded, put_bytes, put_real, put_signed, put_whole};
use super::limits;

const SILENT: u8 = 0;
const NEW_BATCH: u8 = 1;
/// The first batch that was spelt out is called by this number, the second by the next, and so on.
const FIRST_BATCH: usize = 2;

#[derive(Default)]
pub(super) struct ColumnBuilder {
    numbers: Vec<u8>,
    /// How many ticks `numbers` covers. Silence at the end is left out.
    ticks: usize,
    spelt: Vec<u8>,
    /// Each batch's hash, its bytes in `spelt`, and its number.
    known: HashTable<(u64, Range<usize>, usize)>,
}

impl ColumnBuilder {
    pub fn clear(&mut self) {
        self.numbers.clear();
        self.spelt.clear();
        self.known.clear();
        self.ticks = 0;
    }

    /// Adds a batch that is not empty, for a tick counted from the chunk's first. Returns the bytes that it took.
    pub fn push(&mut self, tick: usize, batch: &[Input]) -> usize {
        self.numbers.resize(self.numbers.len() + tick - self.ticks, SILENT);
        self.ticks = tick + 1;
        let start = self.spelt.len();
        put_whole(batch.len() as u64, &mut self.spelt);
        batch.iter().for_each(|command| spell(command, &mut self.spelt));
        let (earlier, new) = self.spelt.split_at(start);
        let hash = xxh3_64(new);
        if let Some((.., number)) = self.known.find(hash, |(_, bytes, _)| earlier[bytes.clone()] == *new) {
            put_whole(*number as u64, &mut self.numbers);
            self.spelt.truncate(start);
        } else {
            self.numbers.push(NEW_BATCH);
            let entry = (hash, start..self.spelt.len(), FIRST_BATCH + self.known.len());
            self.known.insert_unique(hash, entry, |(hash, ..)| *hash);
        }
        self.spelt.len() - start + 1
    }

    /// Like goes with like, which compresses better: first every column's batches, then every column's numbers.
    pub fn write_all(columns: &[ColumnBuilder], bytes: &mut Vec<u8>) {
        columns.iter().for_each(|column| put_bytes(&column.spelt, bytes));
        columns.iter().for_each(|column| put_bytes(&column.numbers, bytes));
    }
}

#[inline]
fn spell(command: &Input, bytes: &mut Vec<u8>) {
    let (number, Arguments { wholes, reals, text }) = command.disassemble();
    let verb = &VERBS[number];
    bytes.push(number as u8);
    wholes[..verb.wholes]
        .iter()
        .for_each(|&whole| put_signed(whole.into(), bytes));
    reals[..verb.reals].iter().for_each(|&real| put_real(real, bytes));
    if verb.text {
        put_bytes(text.as_bytes(), bytes);
    }
}

#[inline(always)]
fn read_command(cursor: &mut Cursor) -> Decoded<Input> {
    let number = cursor.at_most(VERBS.len() - 1, "command number")?;
    let (verb, mut arguments) = (&VERBS[number], Arguments::default());
    for whole in &mut arguments.wholes[..verb.wholes] {
        *whole = cursor.signed()? as i32;
    }
    for real in &mut arguments.reals[..verb.reals] {
        *real = cursor.real()?;
    }
    if verb.text {
        arguments.text = cursor.text()?;
    }
    Ok(Input::assemble(number, arguments))
}

/// Reads the batches that a column spells out into `commands`, and adds where each starts and ends to `known`.
fn read_batches(mut spelt: Cursor, commands: &mut Vec<Input>, known: &mut Vec<[u32; 2]>) -> Decoded<()> {
    // A tick brings at most one.
    while !spelt.0.is_empty() && known.len() < FIRST_BATCH + limits::CHUNK_TICKS as usize {
        let start = commands.len();
        for _ in 0..spelt.at_most(limits::CHUNK_ITEMS - start, "commands in a chunk:")? {
            commands.push(read_command(&mut spelt)?);
        }
        known.push([start as u32, commands.len() as u32]);
    }
    spelt.expect_end()
}

/// Fills in a column's batch for each tick, and returns how many commands that makes.
#[inline(never)]
fn read_column(mut numbers: Cursor, known: &[[u32; 2]], column: &mut [[u32; 2]]) -> Decoded<usize> {
    let (mut next_new, mut obeyed) = (FIRST_BATCH, 0);
    for batch in column {
        if numbers.0.is_empty() {
            break;
        }
        let number = numbers.at_most(next_new - 1, "batch number")?;
        let is_new = number == NEW_BATCH.into();
        *batch = *known
            .get(select_unpredictable(is_new, next_new, number))
            .ok_or("a new batch is not spelt out")?;
        next_new += usize::from(is_new);
        obeyed += (batch[1] - batch[0]) as usize;
    }
    numbers.expect_end()?;
    if next_new != known.len() {
        return Err("a batch is spelt out but never used".into());
    }
    Ok(obeyed)
}

/// Every robot's commands on every tick of a chunk.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    first_tick: u32,
    ticks: usize,
    commands: Vec<Input>,
    /// For each robot and then each tick, where its batch starts and ends in `commands`.
    batches: Vec<[u32; 2]>,
}

impl Inputs {
    pub(super) fn read(bytes: &[u8], robots: usize, ticks: Range<u32>) -> Decoded<Inputs> {
        let mut cursor = Cursor(bytes);
        let spelt: Vec<&[u8]> = (0..robots).map(|_| cursor.bytes()).collect::<Decoded<_>>()?;
        let (mut commands, mut batches) = (
            Vec::with_capacity((bytes.len() / 16).min(1 << 16)),
            vec![[0, 0]; ticks.len() * robots],
        );
        let (mut known, mut obeyed) = (Vec::new(), 0);
        for (spelt, column) in spelt.into_iter().zip(batches.chunks_exact_mut(ticks.len())) {
            known.clear();
            known.extend([[0, 0]; FIRST_BATCH]);
            read_batches(Cursor(spelt), &mut commands, &mut known)?;
            obeyed += read_column(Cursor(cursor.bytes()?), &known, column)?;
        }
        cursor.expect_end()?;
        if obeyed > limits::CHUNK_ITEMS {
            return Err(format!(
                "{obeyed} commands in a chunk, past the limit of {}",
                limits::CHUNK_ITEMS
            ));
        }
        Ok(Inputs {
            first_tick: ticks.start,
            ticks: ticks.len(),
            commands,
            batches,
        })
    }

    /// Gives each robot's commands on one of the chunk's ticks.
    #[inline]
    pub fn at<'a>(&'a self, tick: u32) -> impl Fn(usize) -> &'a [Input] + Copy {
        let from_tick = &self.batches[(tick - self.first_tick) as usize..];
        move |robot| {
            let [start, end] = from_tick[robot * self.ticks];
            &self.commands[start as usize..end as usize]
        }
    }
}
