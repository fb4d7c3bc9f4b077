//! Going through a log tick by tick.

use rebattle_engine::{Input, State};

use super::chunk_replay::{ChunkReplay, StateSource};
use super::frame::Frame;
use crate::{Chunk, Chunks, Damage, Error, GameTick, Inputs, Log, Result, Selection};

/// A replay is a cursor that gives the ticks of a selection. It starts from the keyframe before the first of them.
pub struct Replay<'a> {
    log: &'a Log,
    selection: Selection,
    source: StateSource,
    keeps_messages: bool,
    chunks: Chunks<'a>,
    current: Option<ChunkReplay<'a>>,
    /// Ticks before this one are played, but not shown.
    sought: GameTick,
    last_shown: Option<GameTick>,
    /// The last frame borrows this, if it has an opening.
    opening: Option<State>,
    has_departed: bool,
}

/// This is the tick that a [`Replay`] will play next.
#[non_exhaustive]
pub struct Upcoming<'a> {
    /// This is its game and its number.
    pub at: GameTick,
    /// It is in this chunk.
    pub chunk: &'a Chunk<'a>,
    /// This is its length in microseconds.
    pub dt_us: u32,
    /// It will be played from this state.
    pub state_before: &'a State,
    /// Whether the last frame, if there was one, was not the tick before it.
    pub is_opening: bool,
    inputs: &'a Inputs,
}

impl<'a> Upcoming<'a> {
    /// Returns every robot's input by its index.
    pub fn batches(&self) -> impl Fn(usize) -> &'a [Input] + Copy + use<'a> {
        self.inputs.at(self.at.tick)
    }
}

/// This says what to do to get nearer to the next frame.
enum Move {
    LoadChunk,
    SkipTick,
    Show(GameTick),
}

impl<'a> Replay<'a> {
    /// Makes a cursor before the selection's first tick. Nothing is read until a frame is asked for.
    pub fn new(log: &'a Log, selection: Selection, source: StateSource) -> Replay<'a> {
        Replay {
            log,
            selection,
            source,
            keeps_messages: true,
            chunks: selection.chunks(log),
            current: None,
            sought: GameTick::default(),
            last_shown: None,
            opening: None,
            has_departed: false,
        }
    }

    /// Leaves simulated frames without their messages, which is faster.
    pub fn without_messages(self) -> Replay<'a> {
        Replay {
            keeps_messages: false,
            ..self
        }
    }

    /// Moves backwards or forwards, so that the next frame is the selection's first at or after this tick.
    pub fn seek(&mut self, to: GameTick) {
        self.chunks = self.selection.chunks(self.log).starting_at(to);
        self.current = None;
        self.sought = to;
    }

    /// Looks at the next tick without playing it. Whatever lies between the keyframe and that tick is played.
    pub fn peek(&mut self) -> Result<Option<Upcoming<'_>>> {
        let Some(at) = self.advance()? else { return Ok(None) };
        let is_opening = self.is_opening(at);
        Ok(self.current.as_ref().map(|current| Upcoming {
            at,
            chunk: current.chunk(),
            dt_us: current.length_of(at.tick),
            state_before: current.state(),
            is_opening,
            inputs: current.inputs(),
        }))
    }

    /// Plays the next tick, unless the selection is over.
    pub fn next_frame(&mut self) -> Result<Option<Frame<'_>>> {
        let Some(at) = self.advance()? else { return Ok(None) };
        self.opening = None;
        if self.is_opening(at) {
            self.opening = self.current.as_ref().map(|current| current.state().clone());
        }
        self.last_shown = Some(at);
        self.play_tick()
    }

    /// Whether this engine has given another digest than the log on any tick so far.
    pub fn has_departed(&self) -> bool {
        self.has_departed
    }

    /// Returns what has been found missing since the start, or since the last seek.
    pub fn damage(&self) -> &Damage {
        self.chunks.damage()
    }

    /// Returns what was found missing, or an error that says why there was no frame at all.
    pub fn finish(self) -> Result<Damage> {
        match self.last_shown {
            Some(_) => Ok(self.damage().clone()),
            None => Err(self.selection.nothing_in(self.log, self.damage())),
        }
    }

    fn is_opening(&self, at: GameTick) -> bool {
        self.last_shown.map(GameTick::next) != Some(at)
    }

    /// Moves to just before the next tick that is to be shown, and returns that tick.
    fn advance(&mut self) -> Result<Option<GameTick>> {
        loop {
            match self.next_move() {
                Move::Show(at) => return Ok(Some(at)),
                Move::SkipTick => {
                    self.play_tick()?;
                }
                Move::LoadChunk => {
                    self.current = self.load_chunk()?;
                    if self.current.is_none() {
                        return Ok(None);
                    }
                }
            }
        }
    }

    fn next_move(&self) -> Move {
        let Some(current) = &self.current else {
            return Move::LoadChunk;
        };
        let Some(at) = current.next_tick() else {
            return Move::LoadChunk;
        };
        let span = self.selection.span;
        let start_us = current.time_us();
        let end_us = start_us + u64::from(current.length_of(at.tick));
        if span.ends_before(at.tick, start_us) {
            Move::LoadChunk
        } else if span.first.is_reached(at.tick, end_us) && at >= self.sought {
            Move::Show(at)
        } else {
            Move::SkipTick
        }
    }

    fn play_tick(&mut self) -> Result<Option<Frame<'_>>> {
        let Some(current) = &mut self.current else {
            return Ok(None);
        };
        let Some(mut frame) = current.next_frame()? else {
            return Ok(None);
        };
        if frame.has_other_digest() {
            self.has_departed = true;
            if self.source.forbids_departure() {
                return Err(Error::Departs {
                    path: self.log.path().to_owned(),
                    at: frame.at(),
                });
            }
        }
        frame.opening = self.opening.as_ref();
        Ok(Some(frame))
    }

    /// Begins the next chunk that has selected ticks, if there is one.
    fn load_chunk(&mut self) -> Result<Option<ChunkReplay<'a>>> {
        let Some(chunk) = self.next_selected_chunk()? else {
            return Ok(None);
        };
        let replay = match self.current.take() {
            Some(last) if self.source == StateSource::FreeRunning && last.chunk().leads_to(&chunk) => {
                ChunkReplay::with_engine(chunk, last.into_engine(), self.source)?
            }
            _ => {
                let keyframe = chunk.keyframe()?;
                ChunkReplay::new(chunk, keyframe, self.source)?
            }
        };
        Ok(Some(if self.keeps_messages {
            replay
        } else {
            replay.without_messages()
        }))
    }

    fn next_selected_chunk(&mut self) -> Result<Option<Chunk<'a>>> {
        let span = self.selection.span;
        for chunk in self.chunks.by_ref() {
            let chunk = chunk?;
            let Some(last_tick) = chunk.ticks().last() else {
                continue;
            };
            let has_begun = span.first.is_reached(last_tick, chunk.time_us(last_tick));
            if has_begun && !span.ends_before(chunk.ticks().start, chunk.start_us()) {
                return Ok(Some(chunk));
            }
        }
        Ok(None)
    }
}
