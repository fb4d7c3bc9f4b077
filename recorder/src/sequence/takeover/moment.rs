//! This module finds where a log's game can be taken over, and how much of what led up to that the log has.

use rebattle_engine::HostAct;
use rebattle_log::{Chunk, GameTick, Games, Log, Moment, Selection, Span};

use crate::{Error, Result};

/// Returns the tick of a game that a moment stands for, or else the first that the log has of it.
pub(super) fn find_branch(log: &Log, game: u32, moment: Option<Moment>) -> Result<GameTick> {
    let selection = Selection::game(game);
    let mut games = Games::new(selection.chunks(log));
    let Some(record) = games.next().transpose()? else {
        return Err(selection.nothing_in(log, games.damage()).into());
    };
    let first = record.ticks.start;
    // A game whose recording ends early can also be played on from there.
    let last = record.ticks.end - u32::from(record.is_over);
    let tick = match moment {
        None => Some(first),
        Some(Moment::Tick(tick)) if tick == last => Some(tick),
        Some(moment) => recorded_tick(log, game, moment)?,
    };
    match tick {
        Some(tick) => Ok(GameTick { game, tick }),
        None if record.has_gaps => Err(selection.nothing_in(log, games.damage()).into()),
        None => Err(Error::NoSuchBranch {
            log: log.path().to_owned(),
            game,
            first,
            last,
        }),
    }
}

fn recorded_tick(log: &Log, game: u32, moment: Moment) -> Result<Option<u32>> {
    let span = Span {
        first: moment,
        last: moment,
    };
    for chunk in Selection::game(game).chunks(log) {
        if let Some(tick) = span.ticks_in(&chunk?).next() {
            return Ok(Some(tick));
        }
    }
    Ok(None)
}

/// This is the stretch of a log that robots can be fed before a branch.
#[derive(Clone, Copy, Debug)]
pub(super) struct History {
    /// It begins with this tick, and has no gap.
    pub first_tick: GameTick,
    /// Whether the recorded robots remembered nothing from before it either.
    pub is_whole: bool,
}

impl History {
    /// Goes back from a branch to where robots were last started, or to where the log has a gap or begins.
    pub fn before(log: &Log, branch: GameTick) -> Result<History> {
        let mut history = History {
            first_tick: branch,
            is_whole: false,
        };
        let mut previous: Option<Chunk> = None;
        for chunk in log.chunks() {
            let chunk = chunk?;
            let start = start_of(&chunk);
            if start > branch {
                break;
            }
            let follows_on = previous.is_some_and(|previous| follows(&previous, &chunk));
            // A game of which the start is lost would only confuse a robot that can begin with the next.
            let has_begun_in_an_earlier_game = start.tick == 0 && history.first_tick.tick > 0;
            let is_restart = start.tick == 0 && log.header.restarts.come_before(start.game);
            if !follows_on || has_begun_in_an_earlier_game || is_restart {
                history = History {
                    first_tick: start,
                    is_whole: start.tick == 0 && (start.game == 1 || is_restart || starts_every_robot(&chunk)?),
                };
            }
            previous = Some(chunk);
        }
        Ok(history)
    }
}

fn start_of(chunk: &Chunk) -> GameTick {
    GameTick {
        game: chunk.game(),
        tick: chunk.ticks().start,
    }
}

/// Whether nothing is missing between two chunks.
fn follows(previous: &Chunk, next: &Chunk) -> bool {
    let next_game = GameTick {
        game: previous.game() + 1,
        tick: 0,
    };
    previous.leads_to(next) || (previous.closes() && start_of(next) == next_game)
}

fn starts_every_robot(chunk: &Chunk) -> Result<bool> {
    if chunk.ticks().is_empty() {
        return Ok(false);
    }
    let inputs = chunk.inputs()?;
    let mut batches = (0..chunk.log().header.robots.len()).map(inputs.at(chunk.ticks().start));
    Ok(batches.all(|batch| HostAct::start_up_in(batch).is_some()))
}
