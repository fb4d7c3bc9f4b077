//! Writing a log as its games go, in constant memory.

use std::time::{Duration, Instant};

use rebattle_engine::{Command, Event, Game, State};
use rebattle_robots::Note;

use crate::format::{
    Chunk, ChunkBuilder, Closing, FORMAT_VERSION, GameLabel, Head, Header, RecordKind, compress, encode, limits,
    preamble,
};
use crate::{Error, Output, Result};

/// How long a tick may wait in memory. With the time between two looks at the clock, it stays under a second.
const LONGEST_UNSAVED: Duration = Duration::from_millis(700);
/// Finished records are gathered up to this size, to save system calls.
const BATCH_BYTES: usize = 64 * 1024;

/// Writes a log. If it is dropped unfinished, even by a panic, it saves what it has in the `.part` file.
pub struct Writer {
    /// This is `None` once the log is closed, or after a failed write, when more records would follow a torn one.
    output: Option<Output>,
    salt: u32,
    full_detail: bool,
    /// Records that are not yet in the output.
    pending: Vec<u8>,
    chunk: ChunkBuilder,
    /// The head and the label of the next chunk.
    next: (Head, GameLabel),
    is_open: bool,
    /// The game of the last chunk, and the tick after it.
    reached: (u32, u32),
    /// When the first tick or note that is not in the output was added.
    unsaved_since: Option<Instant>,
}

impl Writer {
    /// Begins a log. Nothing is written until there is a tick to write.
    pub fn new(output: Output, header: &Header) -> Result<Writer> {
        header.check().map_err(Error::Request)?;
        let plain = header.to_bytes();
        let mut pending = preamble(FORMAT_VERSION);
        if plain.len() > limits::HEADER_BYTES {
            return Err(Error::Request(format!(
                "the arenas and names are past the limit of {} bytes",
                limits::HEADER_BYTES
            )));
        }
        let payload = compress(&plain);
        Head::default().frame(&payload, 0, &mut pending);
        Ok(Writer {
            output: Some(output),
            salt: crc32fast::hash(&payload),
            full_detail: header.full_detail,
            pending,
            chunk: ChunkBuilder::default(),
            next: Default::default(),
            is_open: false,
            reached: (0, 0),
            unsaved_since: None,
        })
    }

    /// Ends the last game, if any, and begins the one with this number.
    pub fn begin_game(&mut self, game: u32, label: GameLabel) -> Result<()> {
        self.resume_game(game, label, true)
    }

    /// The same for a game that, unless this `opens` it, has lost the ticks before the next.
    pub fn resume_game(&mut self, game: u32, label: GameLabel, opens: bool) -> Result<()> {
        self.end_chunk()?;
        self.next = (Head { kind: RecordKind::Chunk, opens, game, ..Head::default() }, label);
        Ok(())
    }

    /// Records the state in which a game's recording ends. Notes may still follow.
    pub fn end_game(&mut self, state: &State) {
        self.chunk.push_last_state(state);
    }

    /// Plays one tick of `game` and records it. Returns its digest.
    #[inline]
    pub fn step<'a>(
        &mut self,
        game: &mut Game,
        dt_us: u32,
        batch: impl Fn(usize) -> &'a [Command] + Copy,
    ) -> Result<u64> {
        game.state().check_limits().map_err(Error::Request)?;
        self.begin_tick(game.state(), dt_us, batch)?;
        let digest = game.step(dt_us, batch);
        self.chunk.push_outcome(digest, game.events());
        if self.full_detail {
            self.chunk.push_details(game.state(), |robot| game.messages(robot));
        }
        Ok(digest)
    }

    /// Records, at full detail, a tick that was played elsewhere.
    pub fn import<'a>(
        &mut self,
        [before, after]: [&State; 2],
        batch: impl Fn(usize) -> &'a [Command],
        events: &[Event],
    ) -> Result<()> {
        self.begin_tick(before, (after.game.time_us - before.game.time_us) as u32, batch)?;
        self.chunk.push_outcome(0, events);
        self.chunk.push_details(after, |_| &[]);
        Ok(())
    }

    #[inline]
    fn begin_tick<'a>(&mut self, state: &State, dt_us: u32, batch: impl Fn(usize) -> &'a [Command]) -> Result<()> {
        if !self.is_open || self.chunk.is_full() {
            self.end_chunk()?;
            self.chunk.restart(self.next.0, self.next.1.clone(), state);
            (self.is_open, self.next.0.opens) = (true, false);
        }
        self.chunk.push_input(dt_us, batch);
        self.unsaved_since.get_or_insert_with(Instant::now);
        Ok(())
    }

    /// Adds a note to the last tick.
    pub fn note(&mut self, note: &Note) {
        self.chunk.push_note(note);
        self.unsaved_since.get_or_insert_with(Instant::now);
    }

    /// Adds a chunk of a log that has the same header, unchanged.
    pub fn copy(&mut self, chunk: &Chunk) -> Result<()> {
        self.add(Head { kind: RecordKind::Chunk, ..chunk.head }, &chunk.payload)
    }

    fn end_chunk(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.is_open) {
            return Ok(());
        }
        self.add(self.chunk.head, &self.chunk.payload().map_err(Error::Request)?)
    }

    fn add(&mut self, head: Head, payload: &[u8]) -> Result<()> {
        head.frame(payload, self.salt, &mut self.pending);
        self.reached = (head.game, head.end_tick());
        if self.pending.len() >= BATCH_BYTES {
            self.unsaved_since = None;
            self.write(0)?;
        }
        Ok(())
    }

    fn write(&mut self, provisional: usize) -> Result<()> {
        let mut output = self.take_output()?;
        output.append(&self.pending, provisional)?;
        self.output = Some(output);
        self.pending.clear();
        Ok(())
    }

    fn take_output(&mut self) -> Result<Output> {
        self.output.take().ok_or_else(|| Error::Request("the log can't be added to after a failed write".into()))
    }

    /// Gives up the log, and removes what has been written of it.
    pub fn discard(mut self) -> Result<()> {
        self.output.take().map_or(Ok(()), Output::discard)
    }

    /// Saves the ticks that have waited long enough. Call it often, even while a robot stalls.
    pub fn save_if_due(&mut self) -> Result<()> {
        if self.unsaved_since.is_some_and(|since| since.elapsed() >= LONGEST_UNSAVED) { self.save() } else { Ok(()) }
    }

    fn save(&mut self) -> Result<()> {
        let settled = self.pending.len();
        if self.is_open && self.output.as_ref().is_some_and(Output::survives_a_crash) {
            let payload = self.chunk.payload().map_err(Error::Request)?;
            Head { kind: RecordKind::Provisional, ..self.chunk.head }.frame(&payload, self.salt, &mut self.pending);
        }
        self.unsaved_since = None;
        self.write(self.pending.len() - settled)
    }

    /// Closes the log, and returns its bytes if it is in memory.
    pub fn finish(self, closing: Closing) -> Result<Vec<u8>> {
        self.finish_at(closing, (0, 0))
    }

    /// The same for a copy of a log with this damage, so that it remembers any loss at its end.
    pub fn finish_like(self, damage: &crate::Damage) -> Result<Vec<u8>> {
        self.finish_at(damage.closing.unwrap_or(Closing::Recovered), damage.recorded_end)
    }

    fn finish_at(mut self, closing: Closing, end: (u32, u32)) -> Result<Vec<u8>> {
        self.end_chunk()?;
        let ((game, first_tick), mut payload) = (self.reached.max(end), Vec::new());
        encode(&closing, &mut payload);
        Head { kind: RecordKind::End, game, first_tick, ..Head::default() }.frame(
            &payload,
            self.salt,
            &mut self.pending,
        );
        self.write(0)?;
        self.take_output()?.close()
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if self.output.is_some() && self.unsaved_since.is_some() {
            // Whatever dropped the writer is reporting an error of its own.
            _ = self.save();
        }
    }
}

impl crate::Log {
    /// Writes every intact chunk to a clean log, which remembers the gaps. Returns what is missing.
    pub fn recover(&self, output: Output) -> Result<crate::Damage> {
        let damage = self.chunks().into_damage()?;
        let mut header = self.header.clone();
        header.origin.recovered |= !damage.is_none();
        let mut writer = Writer::new(output, &header)?;
        for chunk in self.chunks() {
            writer.copy(&chunk?)?;
        }
        writer.finish_like(&damage)?;
        Ok(damage)
    }
}
