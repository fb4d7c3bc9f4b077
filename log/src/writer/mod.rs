//! Writing a log as its games go, in constant memory.

mod blocks;

use rebattle_engine::{Event, Game, Input, State};
use rebattle_robots::Note;

use crate::format::{
    ChunkBuilder, Closing, EncodeError, FORMAT_VERSION, GameLabel, Head, Header, RecordKind, compress, encode, limits,
    preamble,
};
use crate::{Chunk, Damage, Error, Frame, GameTick, Log, Replay, Sink};

/// Finished records are gathered up to this size, to save system calls.
const PENDING_BYTES: usize = 64 * 1024;

/// A writer records games into a [`Sink`]. If it is dropped unfinished, even by a panic, it saves what it has.
pub struct Writer<S: Sink> {
    /// This is `None` once the log is closed, or after a failed write, when more records would follow a torn one.
    sink: Option<S>,
    salt: u32,
    full_detail: bool,
    /// These records are finished, but not yet in the sink.
    pending: Vec<u8>,
    chunk: ChunkBuilder,
    is_chunk_open: bool,
    next_head: Head,
    next_label: GameLabel,
    /// This is the game of the last chunk, and the tick after that chunk.
    reached: GameTick,
    /// Whether some tick or note is not yet in the sink.
    has_unsaved: bool,
}

impl<S: Sink> Writer<S> {
    /// Begins a log. Nothing is written until there is a tick to write.
    pub fn new(sink: S, header: &Header) -> Result<Writer<S>, S::Error> {
        header
            .check()
            .map_err(|cause| Error::Unwritable(EncodeError::Header(cause)))?;
        let plain = header.to_bytes();
        if plain.len() > limits::HEADER_BYTES {
            let cause = EncodeError::HeaderTooLarge { bytes: plain.len() };
            return Err(Error::Unwritable(cause).into());
        }
        let payload = compress(&plain);
        let mut pending = preamble(FORMAT_VERSION);
        Head::default().frame(&payload, 0, &mut pending);
        let mut writer = Writer::without_header(sink, crc32fast::hash(&payload), header.full_detail);
        writer.pending = pending;
        Ok(writer)
    }

    fn without_header(sink: S, salt: u32, full_detail: bool) -> Writer<S> {
        Writer {
            sink: Some(sink),
            salt,
            full_detail,
            pending: Vec::new(),
            chunk: ChunkBuilder::default(),
            is_chunk_open: false,
            next_head: Head::default(),
            next_label: GameLabel::default(),
            reached: GameTick::default(),
            has_unsaved: false,
        }
    }

    /// Begins the game with this number.
    pub fn begin_game(&mut self, game: u32, label: GameLabel) -> Result<(), S::Error> {
        self.resume_game(game, label)?;
        self.next_head.opens = true;
        Ok(())
    }

    /// Goes on with a game after a gap, in which ticks were lost.
    pub fn resume_game(&mut self, game: u32, label: GameLabel) -> Result<(), S::Error> {
        self.end_chunk()?;
        self.next_head = Head {
            kind: RecordKind::Chunk,
            game,
            ..Head::default()
        };
        self.next_label = label;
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
        batches: impl Fn(usize) -> &'a [Input] + Copy,
    ) -> Result<u64, S::Error> {
        self.record_input(game.state(), dt_us, batches)?;
        let digest = game.step_with_acts(dt_us, batches);
        self.record_outcome(game, digest);
        Ok(digest)
    }

    /// Records the input of a tick that is about to be played from `state`. [`Writer::record_outcome`] must follow.
    #[inline]
    pub fn record_input<'a>(
        &mut self,
        state: &State,
        dt_us: u32,
        batches: impl Fn(usize) -> &'a [Input],
    ) -> Result<(), S::Error> {
        state
            .check_limits()
            .map_err(|cause| Error::Unwritable(EncodeError::State(cause)))?;
        if !self.is_chunk_open || self.chunk.is_full() {
            self.end_chunk()?;
            self.chunk.restart(self.next_head, self.next_label.clone(), state);
            self.is_chunk_open = true;
            self.next_head.opens = false;
        }
        self.chunk.push_input(dt_us, batches);
        self.has_unsaved = true;
        Ok(())
    }

    /// Records what came of the tick that `game` has just played. At full detail the game must keep its messages.
    #[inline]
    pub fn record_outcome(&mut self, game: &Game, digest: u64) {
        self.chunk.push_outcome(digest, game.events());
        if self.full_detail {
            self.chunk.push_details(game.state(), |robot| game.messages(robot));
        }
    }

    /// Plays a replay's next tick and records it, without its notes. The replay must simulate, and at full detail keep
    /// its messages. Returns the tick's frame, unless the replay is over.
    pub fn record_next<'a>(&mut self, replay: &'a mut Replay) -> Result<Option<Frame<'a>>, S::Error> {
        let Some(next) = replay.peek()? else { return Ok(None) };
        self.record_input(next.state_before, next.dt_us, next.batches())?;
        let frame = replay.next_frame()?.expect("a tick was peeked at");
        self.record_outcome(frame.engine.expect("every tick is simulated"), frame.digest);
        Ok(Some(frame))
    }

    /// Records, at full detail, a tick that another engine played.
    pub fn import<'a>(
        &mut self,
        before: &State,
        after: &State,
        batches: impl Fn(usize) -> &'a [Input],
        events: &[Event],
    ) -> Result<(), S::Error> {
        let dt_us = (after.game.time_us - before.game.time_us) as u32;
        self.record_input(before, dt_us, batches)?;
        self.chunk.push_outcome(0, events);
        self.chunk.push_details(after, |_| &[]);
        Ok(())
    }

    /// Adds a note to the last tick.
    pub fn note(&mut self, note: &Note) {
        self.chunk.push_note(note);
        self.has_unsaved = true;
    }

    /// Adds a chunk of a log that has the same header, unchanged.
    pub fn copy(&mut self, chunk: &Chunk) -> Result<(), S::Error> {
        self.add_chunk(
            Head {
                kind: RecordKind::Chunk,
                ..chunk.head
            },
            &chunk.payload,
        )
    }

    /// Saves the ticks that are held back, if the sink says that it is time. Call it often, even while a robot stalls.
    pub fn save_if_due(&mut self) -> Result<(), S::Error> {
        if self.has_unsaved && self.sink.as_mut().is_some_and(S::is_save_due) {
            self.save()?;
        }
        Ok(())
    }

    /// Closes the log.
    pub fn finish(self, closing: Closing) -> Result<S::Closed, S::Error> {
        self.finish_at(closing, GameTick::default())
    }

    /// Closes a copy of a log that has this damage, so that the copy remembers any loss at its end.
    pub fn finish_like(self, damage: &Damage) -> Result<S::Closed, S::Error> {
        self.finish_at(damage.closing.unwrap_or(Closing::Recovered), damage.recorded_end)
    }

    /// Gives up the log without saving anything more. Returns the sink, unless a write to it has failed.
    pub fn abandon(mut self) -> Option<S> {
        self.sink.take()
    }

    fn finish_at(mut self, closing: Closing, end: GameTick) -> Result<S::Closed, S::Error> {
        self.end_chunk()?;
        let end = self.reached.max(end);
        let mut payload = Vec::new();
        encode(&closing, &mut payload);
        let head = Head {
            kind: RecordKind::End,
            game: end.game,
            first_tick: end.tick,
            ..Head::default()
        };
        head.frame(&payload, self.salt, &mut self.pending);
        self.write_pending()?;
        self.take_sink()?.close()
    }

    fn end_chunk(&mut self) -> Result<(), S::Error> {
        if !self.is_chunk_open {
            return Ok(());
        }
        self.is_chunk_open = false;
        let payload = self.chunk.payload().map_err(Error::Unwritable)?;
        self.add_chunk(self.chunk.head, &payload)
    }

    fn add_chunk(&mut self, head: Head, payload: &[u8]) -> Result<(), S::Error> {
        head.frame(payload, self.salt, &mut self.pending);
        self.reached = head.end();
        if self.pending.len() >= PENDING_BYTES {
            self.has_unsaved = false;
            self.write_pending()?;
        }
        Ok(())
    }

    /// Writes the finished records, and then the open chunk as a provisional one.
    fn save(&mut self) -> Result<(), S::Error> {
        self.has_unsaved = false;
        self.write_pending()?;
        if !self.is_chunk_open {
            return Ok(());
        }
        let payload = self.chunk.payload().map_err(Error::Unwritable)?;
        let head = Head {
            kind: RecordKind::Provisional,
            ..self.chunk.head
        };
        self.write_provisional(head, &payload)
    }

    /// Writes a record that a later one will replace. Nothing may be pending.
    fn write_provisional(&mut self, head: Head, payload: &[u8]) -> Result<(), S::Error> {
        let mut record = Vec::new();
        head.frame(payload, self.salt, &mut record);
        let mut sink = self.take_sink()?;
        sink.append_provisional(&record)?;
        self.sink = Some(sink);
        Ok(())
    }

    fn write_pending(&mut self) -> Result<(), S::Error> {
        let mut sink = self.take_sink()?;
        sink.append(&self.pending)?;
        self.sink = Some(sink);
        self.pending.clear();
        Ok(())
    }

    /// The sink is put back only after a write has succeeded.
    fn take_sink(&mut self) -> Result<S, Error> {
        self.sink.take().ok_or(Error::AfterFailedWrite)
    }
}

impl<S: Sink> Drop for Writer<S> {
    fn drop(&mut self) {
        if self.sink.is_some() && self.has_unsaved {
            // Whatever dropped the writer is reporting an error of its own.
            _ = self.save();
        }
    }
}

impl Log {
    /// Writes every intact chunk to a clean log, which remembers the gaps. Returns what is missing.
    pub fn recover<S: Sink>(&self, sink: S) -> Result<Damage, S::Error> {
        let damage = self.chunks().into_damage()?;
        let mut header = self.header.clone();
        header.origin.recovered |= !damage.is_none();
        let mut writer = Writer::new(sink, &header)?;
        for chunk in self.chunks() {
            writer.copy(&chunk?)?;
        }
        writer.finish_like(&damage)?;
        Ok(damage)
    }
}
