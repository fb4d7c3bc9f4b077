//! Going through a log tick by tick.

use std::str::FromStr;

use rebattle_engine::{Command, Game, State};
use rebattle_recorder::{Chunk, Chunks, Damage, Details, Inputs, Log, LoggedEvent};
use rebattle_robots::Note;
use rebattle_robots::protocol::message_line;

use crate::{Error, Result};

/// A tick, or a game time that stands for the first tick to end at or after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// A tick's number.
    Tick(u32),
    /// Microseconds of game time.
    Time(u64),
}

impl Moment {
    /// Whether a tick, which ends at `time_us`, is this one or later.
    pub fn is_reached(self, tick: u32, time_us: u64) -> bool {
        match self {
            Moment::Tick(wanted) => tick >= wanted,
            Moment::Time(wanted) => time_us >= wanted,
        }
    }
}

/// `1440`, `72s`, `72.5s` or `1:12`.
impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Moment, String> {
        let seconds = |text: &str| text.parse::<f64>().ok().filter(|seconds| (0.0..1e12).contains(seconds));
        let time = match text.split_once(':') {
            Some((minutes, rest)) => {
                seconds(minutes).zip(seconds(rest.trim_end_matches('s'))).map(|(m, s)| 60.0 * m + s)
            }
            None => text.strip_suffix('s').and_then(seconds),
        };
        let moment = text.parse().ok().map(Moment::Tick).or(time.map(|time| Moment::Time((time * 1e6).round() as u64)));
        moment.ok_or_else(|| format!("expected a tick such as 1440, or a time such as 72s or 1:12; found {text:?}"))
    }
}

/// Some ticks, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    /// The first.
    pub first: Moment,
    /// The last.
    pub last: Moment,
}

impl Default for Span {
    fn default() -> Span {
        Span { first: Moment::Tick(0), last: Moment::Tick(u32::MAX) }
    }
}

/// `A..B`, `A..`, `..B` or `A`.
impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Span, String> {
        let ((first, last), all) = (text.split_once("..").unwrap_or((text, text)), Span::default());
        let end = |end: &str, open| if end.is_empty() && !text.is_empty() { Ok(open) } else { end.parse() };
        match (end(first, all.first)?, end(last, all.last)?) {
            (Moment::Tick(a), Moment::Tick(b)) if a > b => Err(format!("{text} ends before it starts")),
            (Moment::Time(a), Moment::Time(b)) if a > b => Err(format!("{text} ends before it starts")),
            (first, last) => Ok(Span { first, last }),
        }
    }
}

impl Span {
    /// Whether the span is over before a tick, which starts at `start_us`.
    fn ends_before(&self, tick: u32, start_us: u64) -> bool {
        tick > 0 && self.last.is_reached(tick - 1, start_us)
    }

    /// Counts the ticks of a chunk that are in the span.
    pub(crate) fn ticks_in(&self, chunk: &Chunk) -> u64 {
        let mut count = 0;
        let mut start_us = chunk.start_us();
        for (tick, dt_us) in chunk.steps().take(chunk.ticks().len()) {
            let end_us = start_us + u64::from(dt_us);
            count += u64::from(self.first.is_reached(tick, end_us) && !self.ends_before(tick, start_us));
            start_us = end_us;
        }
        count
    }
}

/// A part of a log.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    /// One game, or else every game.
    pub game: Option<u32>,
    /// These ticks of it.
    pub span: Span,
}

impl Selection {
    /// A whole game.
    pub fn game(game: u32) -> Selection {
        Selection { game: Some(game), span: Span::default() }
    }

    /// The same, with the game settled: the log's only one, unless one is named.
    pub fn of_one_game(self, log: &Log) -> Result<Selection> {
        match (self.game, log.header.first_game, log.header.last_game) {
            (None, first, last) if first != last => {
                Err(Error::file(log.path(), format!("it has games {first} to {last}; choose one with --game")))
            }
            (game, only, _) => Ok(Selection { game: game.or(Some(only)), ..self }),
        }
    }

    /// The chunks that may hold some of it.
    pub fn chunks<'a>(&self, log: &'a Log) -> Chunks<'a> {
        let tick = |moment, unknown| if let Moment::Tick(tick) = moment { tick } else { unknown };
        match self.of_one_game(log) {
            Ok(Selection { game: Some(game), span }) => {
                log.chunks().of(game, tick(span.first, 0)..=tick(span.last, u32::MAX))
            }
            _ => log.chunks(),
        }
    }

    /// Says why nothing of a log was found.
    pub fn nothing_in(&self, log: &Log, damage: &Damage) -> Error {
        let (first, last) = (log.header.first_game, log.header.last_game);
        match self.game {
            Some(game) if !(first..=last).contains(&game) => {
                Error::file(log.path(), format!("it has no game {game}; expected {first} to {last}"))
            }
            _ if !damage.is_none() => Error::Lost { path: log.path().to_owned(), damage: damage.clone() },
            _ => Error::file(log.path(), "it has none of those ticks; `rebattle info` lists what it has"),
        }
    }
}

/// Where a playback's states and messages come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// From the engine, checked against each tick's digest.
    Engine,
    /// From the log if it is of full detail, and otherwise as `Engine`.
    Truth,
    /// As `Truth`, but where this engine departs it carries on, until the next keyframe sets it right.
    Approximate,
}

/// One tick of a log.
pub struct Frame<'a> {
    /// The chunk that it is in, which knows its game.
    pub chunk: &'a Chunk<'a>,
    /// Its number.
    pub tick: u32,
    /// Its length in microseconds.
    pub dt_us: u32,
    /// Game time at its end, in microseconds.
    pub time_us: u64,
    /// The state at its end.
    pub state: &'a State,
    /// The engine that played it, unless the state comes from the log.
    pub engine: Option<&'a Game>,
    /// Its recorded events.
    pub events: &'a [LoggedEvent],
    /// Its notes.
    pub notes: &'a [(u32, Note)],
    inputs: &'a Inputs,
    recorded_text: &'a [String],
}

impl<'a> Frame<'a> {
    /// Gives each robot's commands.
    pub fn batches(&self) -> impl Fn(usize) -> &'a [Command] + Copy + use<'a> {
        self.inputs.at(self.tick)
    }

    /// The lines that the engine sent a robot.
    pub fn received(&self, robot: usize) -> Vec<String> {
        match self.engine {
            Some(game) => lines_for(game, robot),
            None => lines_in(&self.recorded_text[robot]),
        }
    }

    /// Game time at its end, in seconds.
    pub fn seconds(&self) -> f64 {
        self.time_us as f64 / 1e6
    }
}

pub(crate) fn lines_for(game: &Game, robot: usize) -> Vec<String> {
    game.messages(robot).iter().map(message_line).collect()
}

pub(crate) fn lines_in(text: &str) -> Vec<String> {
    text.split_terminator(" \n").map(str::to_owned).collect()
}

/// The items of a list, which is in order of ticks, that are of one tick.
pub(crate) fn of_tick<T>(items: &[T], tick: u32, tick_of: impl Fn(&T) -> u32) -> &[T] {
    let rest = &items[items.partition_point(|item| tick_of(item) < tick)..];
    &rest[..rest.iter().take_while(|item| tick_of(item) == tick).count()]
}

/// A chunk being played.
struct Reel<'a> {
    chunk: Chunk<'a>,
    steps: std::iter::Peekable<std::vec::IntoIter<(u32, u32)>>,
    time_us: u64,
    inputs: Inputs,
    events: Vec<LoggedEvent>,
    notes: Vec<(u32, Note)>,
    game: Game,
    /// At full detail: the way to the next tick, and the last one's state and messages.
    recorded: Option<(Details, State, Vec<String>)>,
}

/// Gives the ticks of a selection, seeking to the keyframe before the first.
pub struct Playback<'a> {
    log: &'a Log,
    selection: Selection,
    source: Source,
    chunks: Chunks<'a>,
    reel: Option<Reel<'a>>,
    last: Option<(u32, u32)>,
    wants_messages: bool,
    /// Whether this engine has departed from the log.
    pub is_approximate: bool,
}

impl<'a> Playback<'a> {
    /// Nothing is read until the first frame is asked for.
    pub fn new(log: &'a Log, selection: Selection, source: Source) -> Playback<'a> {
        Playback {
            log,
            selection,
            source,
            chunks: selection.chunks(log),
            reel: None,
            last: None,
            wants_messages: true,
            is_approximate: false,
        }
    }

    /// Leaves simulated frames without their messages, which is faster.
    pub fn without_messages(self) -> Playback<'a> {
        Playback { wants_messages: false, ..self }
    }

    /// What was found missing so far.
    pub fn damage(&self) -> &Damage {
        self.chunks.damage()
    }

    /// What was found missing; or an error if there was no frame at all.
    pub fn finish(self) -> Result<Damage> {
        if self.last.is_none() {
            Err(self.selection.nothing_in(self.log, self.damage()))
        } else {
            Ok(self.damage().clone())
        }
    }

    fn load(&mut self) -> Result<Option<Reel<'a>>> {
        let span = self.selection.span;
        for chunk in self.chunks.by_ref() {
            let chunk = chunk?;
            let Some(last) = chunk.ticks().last() else { continue };
            if span.first.is_reached(last, chunk.time_us(last))
                && !span.ends_before(chunk.ticks().start, chunk.start_us())
            {
                let keyframe = chunk.keyframe()?;
                let details = if self.source == Source::Engine { None } else { chunk.details()? };
                let game = Game::new(self.log.world(chunk.label().arena)?, keyframe.clone());
                return Ok(Some(Reel {
                    steps: Vec::from_iter(chunk.steps().take(chunk.ticks().len())).into_iter().peekable(),
                    time_us: chunk.start_us(),
                    inputs: chunk.inputs()?,
                    events: chunk.events()?,
                    notes: chunk.notes()?,
                    recorded: details.map(|details| (details, keyframe, Vec::new())),
                    game: if self.wants_messages { game } else { game.without_messages() },
                    chunk,
                }));
            }
        }
        Ok(None)
    }

    /// The game and the tick of the next frame. Plays whatever lies between the keyframe and that.
    pub fn peek(&mut self) -> Result<Option<(u32, u32)>> {
        let span = self.selection.span;
        loop {
            let upcoming =
                self.reel.as_mut().and_then(|reel| Some((*reel.steps.peek()?, reel.chunk.game(), reel.time_us)));
            match upcoming.filter(|((tick, _), _, start_us)| !span.ends_before(*tick, *start_us)) {
                Some(((tick, dt_us), game, start_us)) if span.first.is_reached(tick, start_us + u64::from(dt_us)) => {
                    return Ok(Some((game, tick)));
                }
                Some(_) => _ = self.step()?,
                None => {
                    self.reel = self.load()?;
                    if self.reel.is_none() {
                        return Ok(None);
                    }
                }
            }
        }
    }

    /// Plays the reel's next tick, and returns its length.
    fn step(&mut self) -> Result<u32> {
        let reel = self.reel.as_mut().expect("a tick was peeked at");
        let (tick, dt_us) = reel.steps.next().expect("a tick was peeked at");
        reel.time_us += u64::from(dt_us);
        if let Some((details, state, text)) = &mut reel.recorded {
            let (next, received) = reel.chunk.next_detail(details)?;
            (*state, *text) = (next, received.into_iter().map(str::to_owned).collect());
        } else {
            let digest = reel.chunk.play(&mut reel.game, dt_us, reel.inputs.at(tick))?;
            self.is_approximate |= digest as u16 != reel.chunk.digest(tick);
            if self.is_approximate && self.source != Source::Approximate {
                return Err(Error::Departs { path: self.log.path().to_owned(), game: reel.chunk.game(), tick });
            }
        }
        Ok(dt_us)
    }

    /// The next tick. If it is the first of a game, of the selection, or after a gap, the state before it comes too.
    pub fn next_frame(&mut self) -> Result<Option<(Frame<'_>, Option<State>)>> {
        let Some((game, tick)) = self.peek()? else { return Ok(None) };
        let follows_on = self.last.replace((game, tick)).is_some_and(|last| (last.0, last.1 + 1) == (game, tick));
        let opening = self.reel.as_ref().filter(|_| !follows_on).map(|reel| reel.state().clone());
        let dt_us = self.step()?;
        let reel = self.reel.as_ref().expect("a tick was just played");
        let frame = Frame {
            chunk: &reel.chunk,
            tick,
            dt_us,
            time_us: reel.time_us,
            state: reel.state(),
            engine: reel.recorded.is_none().then_some(&reel.game),
            events: of_tick(&reel.events, tick, |event| event.tick),
            notes: of_tick(&reel.notes, tick, |(tick, _)| *tick),
            inputs: &reel.inputs,
            recorded_text: reel.recorded.as_ref().map_or(&[], |(.., text)| text),
        };
        Ok(Some((frame, opening)))
    }
}

impl Reel<'_> {
    fn state(&self) -> &State {
        self.recorded.as_ref().map_or(self.game.state(), |(_, state, _)| state)
    }
}
