//! Making other logs, and scenarios, out of a log.

use rebattle_engine::{Input, RobotId};
use rebattle_log::{
    ArenaEntry, Closing, Damage, Error as LogError, Frame, Header, Log, Provenance, Replay, Selection, Span,
    StateSource, Upcoming, Writer,
};
use rebattle_recorder::{Output, Scenario, ScriptedInput, TickLength};

use crate::{Error, Result, sources};

/// A scenario is made of at most this many commands. With more, its file would be past its own limit.
const SCENARIO_COMMANDS: usize = 1_000_000;

/// This says how much a log holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// It holds input, events and digests.
    Compact,
    /// It also holds every tick's state and messages.
    Full,
}

impl Detail {
    /// Returns how much a log holds.
    pub fn of(log: &Log) -> Detail {
        if log.header.full_detail {
            Detail::Full
        } else {
            Detail::Compact
        }
    }
}

/// This is what came of clipping.
#[derive(Debug)]
#[non_exhaustive]
pub struct Clipped {
    /// This is missing from the selected part of the old log.
    pub damage: Damage,
    /// This is the new log, if it was written to memory.
    pub bytes: Vec<u8>,
}

/// Records part of a log afresh, with its tick numbers and notes. This engine must reproduce that part. If it doesn't,
/// or on any other error, nothing is left of the new log.
pub fn clip(log: &Log, selection: Selection, detail: Detail, output: Output) -> Result<Clipped> {
    sources::need_commands(log)?;
    let is_whole_games = selection.span == Span::default();
    let selection = if is_whole_games {
        selection
    } else {
        selection.of_one_game(log)?
    };
    let damage = selection.chunks(log).into_damage()?;
    let mut replay = Replay::new(log, selection, StateSource::Engine);
    if detail == Detail::Compact {
        replay = replay.without_messages();
    }
    if replay.peek()?.is_none() {
        return Err(selection.nothing_in(log, &damage).into());
    }

    let mut writer = Writer::new(output, &header_of_clip(log, selection, detail, &damage))?;
    if let Err(error) = record_frames(&mut replay, selection, &mut writer) {
        if let Some(output) = writer.abandon() {
            output.discard()?;
        }
        return Err(error);
    }
    let bytes = if damage.is_none() {
        writer.finish(damage.closing.unwrap_or(Closing::Complete))?
    } else {
        writer.finish_like(&damage)?
    };
    Ok(Clipped { damage, bytes })
}

fn header_of_clip(log: &Log, selection: Selection, detail: Detail, damage: &Damage) -> Header {
    let mut header = log.header.renewed(&log.rules);
    header.full_detail = detail == Detail::Full;
    header.origin.recovered |= !damage.is_none();
    if let Some(game) = selection.game {
        header.narrow_to(game);
        header.origin.clip = true;
    }
    header
}

fn record_frames(replay: &mut Replay, selection: Selection, writer: &mut Writer<Output>) -> Result<()> {
    let mut is_first_of_clip = selection.game.is_some();
    while let Some(next) = replay.peek()? {
        if next.is_opening {
            let label = next.chunk.label().clone();
            if next.chunk.opens() || is_first_of_clip {
                writer.begin_game(next.at.game, label)?;
            } else {
                // Ticks that are lost stay a gap in the new log.
                writer.resume_game(next.at.game, label)?;
            }
            is_first_of_clip = false;
        }
        let frame = writer.record_next(replay)?.expect("a tick was peeked at");
        for note in frame.notes() {
            writer.note(note);
        }
        if frame.is_last_of_game() || selection.span.last.is_reached(frame.tick, frame.time_us) {
            writer.end_game(frame.state);
        }
    }
    Ok(())
}

/// Makes a scenario that plays the same as one game of a log, or some ticks of it. Also returns what is missing.
///
/// This engine need reproduce only the ticks between the keyframe and the first one wanted. The scenario ends where
/// ticks are lost.
pub fn scenario_of(log: &Log, selection: Selection) -> Result<(Scenario, Damage)> {
    sources::need_commands(log)?;
    let selection = selection.of_one_game(log)?;
    let mut replay = Replay::new(log, selection, StateSource::Approximate).without_messages();
    let Some(first) = replay.peek()? else {
        return Err(selection.nothing_in(log, replay.damage()).into());
    };
    let mut scenario = empty_scenario(log, &first)?;
    let first_tick = first.at;
    let starts_at_keyframe = first.at.tick == first.chunk.ticks().start;

    while let Some(frame) = replay.next_frame()? {
        let is_first = frame.at() == first_tick;
        if frame.opening.is_some() && !is_first {
            break;
        }
        add_frame(&mut scenario, &frame)?;
        if scenario.script.len() > SCENARIO_COMMANDS {
            return Err(Error::TooManyCommands {
                path: log.path().to_owned(),
                limit: SCENARIO_COMMANDS,
            });
        }
        if is_first && !starts_at_keyframe && replay.has_departed() {
            return Err(LogError::Departs {
                path: log.path().to_owned(),
                at: first_tick,
            }
            .into());
        }
    }
    Ok((scenario, replay.finish()?))
}

fn empty_scenario(log: &Log, first: &Upcoming) -> Result<Scenario> {
    let arena = first.chunk.label().arena;
    let entry = log.header.arenas[arena as usize].clone();
    let header = Header {
        arenas: vec![ArenaEntry {
            points: Vec::new(),
            layouts: Vec::new(),
            ..entry
        }],
        first_game: first.at.game,
        last_game: first.at.game,
        tournament: None,
        origin: Provenance::Scenario.into(),
        ..log.header.renewed(&log.rules)
    };
    Ok(Scenario {
        header,
        world: log.world(arena)?,
        start: first.state_before.clone(),
        script: Vec::new(),
        tick_lengths: Vec::new(),
        last_tick: None,
        expect: Vec::new(),
        files: vec![log.path().to_owned()],
    })
}

/// Adds a frame's input and, if the engine panicked in the next tick, that tick's input too.
fn add_frame(scenario: &mut Scenario, frame: &Frame) -> Result<()> {
    add_tick(scenario, frame.tick, frame.dt_us, frame.batches());
    let next_tick = frame.tick + 1;
    if frame.chunk.fatal_tick() == Some(next_tick)
        && let Some(&dt_us) = frame.chunk.tick_lengths().last()
    {
        add_tick(scenario, next_tick, dt_us, frame.chunk.inputs()?.at(next_tick));
    }
    Ok(())
}

fn add_tick<'a>(scenario: &mut Scenario, tick: u32, dt_us: u32, batches: impl Fn(usize) -> &'a [Input]) {
    for index in 0..scenario.start.robots.len() {
        for input in batches(index) {
            scenario.script.push(ScriptedInput {
                tick,
                robot: RobotId::at(index),
                input: input.clone(),
            });
        }
    }
    let usual_length = scenario.world.rules().tick_micros();
    let length_so_far = scenario
        .tick_lengths
        .last()
        .map_or(usual_length, |length| length.micros);
    if tick > 0 && dt_us != length_so_far {
        scenario.tick_lengths.push(TickLength {
            from_tick: tick,
            micros: dt_us,
        });
    }
    scenario.last_tick = Some(tick);
}
