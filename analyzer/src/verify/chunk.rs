//! Checking one chunk. It needs only the log's header and the keyframe that follows, so chunks are checked in parallel.

use rebattle_engine::{Phase, RobotId, State, fold, invariants};
use rebattle_log::{Chunk, ChunkReplay, Frame, StateSource, lines_sent_by};

use super::expectations::{Expectations, StartCheck};
use super::{Breach, Checks, Flaw, are_identical};
use crate::Result;

/// What was found in one chunk.
#[derive(Default)]
pub(super) struct Finding {
    /// This is the first tick on which the engine computes something else than is recorded.
    pub departs_at: Option<u32>,
    pub breach: Option<Breach>,
    pub flaw: Option<Flaw>,
    /// Whether it opens a game with a start that the seed did not deal.
    pub is_unseeded: bool,
    /// Whether it opens its game after the start, or closes it before the end.
    pub is_partial: bool,
}

impl Finding {
    /// Keeps the first flaw.
    fn note(&mut self, checked: Result<(), Flaw>) {
        if let Err(flaw) = checked {
            self.flaw.get_or_insert(flaw);
        }
    }
}

/// Checks all that a chunk holds. `next` is the chunk after it in the log, with its keyframe.
pub(super) fn check_chunk(
    expectations: &Expectations,
    checks: &Checks,
    chunk: &Chunk,
    keyframe: State,
    next: Option<(&Chunk, &State)>,
) -> Result<Finding> {
    let mut finding = Finding::default();
    let last_state = chunk.last_state()?;
    finding.note(expectations.check_chunk(chunk, &keyframe));
    if chunk.opens() {
        match expectations.check_start(chunk, &keyframe)? {
            StartCheck::Seeded => {}
            StartCheck::Unseeded => finding.is_unseeded = true,
            StartCheck::Wrong(flaw) => finding.note(Err(flaw)),
        }
        if expectations.lacks_start_up(chunk)? {
            finding.note(Err(Flaw::MissingStartUp { game: chunk.game() }));
        }
    }
    let mut replay = ChunkReplay::new(chunk.clone(), keyframe, StateSource::Both)?;
    if !chunk.log().header.full_detail {
        replay = replay.without_messages();
    }
    if !replay.events().starts_from(replay.engine().state()) {
        finding.note(Err(Flaw::Energies {
            game: chunk.game(),
            tick: chunk.ticks().start,
        }));
    }
    let starts_late = chunk.opens() && chunk.ticks().start > 0;
    finding.is_partial = starts_late || last_state.as_ref().is_some_and(|last| last.game.phase != Phase::Over);

    check_ticks(&mut replay, checks, &mut finding)?;
    let mut following = last_state.as_ref();
    if let Some((next, next_keyframe)) = next {
        finding.note(expectations.check_join(chunk, last_state.as_ref(), next, next_keyframe));
        if chunk.leads_to(next) {
            following = Some(next_keyframe);
        }
    }
    if chunk.fatal_tick().is_none() {
        check_ending(&replay, following, &mut finding);
    }
    Ok(finding)
}

/// Plays a chunk, and compares each tick's digest, events and details.
fn check_ticks(replay: &mut ChunkReplay, checks: &Checks, finding: &mut Finding) -> Result<()> {
    let mut before = checks.invariants.then(|| replay.engine().state().clone());
    let mut folded = 0;
    while let Some(frame) = replay.next_frame()? {
        let engine = frame.engine.expect("every tick is simulated");
        folded = fold(folded, frame.digest);
        if let Some(before) = &mut before
            && finding.breach.is_none()
        {
            let violation = invariants::check(before, engine).err();
            finding.breach = violation.map(|it| Breach {
                game: frame.chunk.game(),
                tick: frame.tick,
                detail: it.detail,
            });
            before.clone_from(engine.state());
        }
        if !is_as_recorded(&frame, engine) {
            finding.departs_at.get_or_insert(frame.tick);
            // Invariants are wanted of every tick, and the last of the details is wanted for the ending.
            if !checks.invariants && frame.recorded.is_none() {
                return Ok(());
            }
        }
    }
    // The tick in which the engine panicked is played too, so that the log reproduces the panic.
    replay.play_fatal_tick()?;
    let chunk = replay.chunk();
    if folded != chunk.fold() {
        finding.departs_at.get_or_insert(chunk.ticks().end.saturating_sub(1));
    }
    Ok(())
}

/// Whether the engine's outcome of a tick is all that the log records of it.
#[inline]
fn is_as_recorded(frame: &Frame, engine: &rebattle_engine::Game) -> bool {
    let has_same_events = frame.events.len() == engine.events().len()
        && frame
            .events
            .iter()
            .zip(engine.events())
            .all(|(logged, event)| logged.matches(event));
    if frame.has_other_digest() || !has_same_events {
        return false;
    }
    let Some(recorded) = frame.recorded else { return true };
    let mut robots = (0..recorded.state.robots.len()).map(RobotId::at);
    are_identical(&recorded.state, engine.state())
        && robots.all(|robot| recorded.received(robot) == lines_sent_by(engine, robot))
}

/// Checks that a chunk ends in the state that follows it in the log, if one does, and at the time that it records.
fn check_ending(replay: &ChunkReplay, following: Option<&State>, finding: &mut Finding) {
    let chunk = replay.chunk();
    let game = chunk.game();
    let tick = chunk.ticks().end - 1;
    if let Some(following) = following {
        if !are_identical(replay.engine().state(), following) {
            finding.departs_at.get_or_insert(tick);
        }
        // This holds under any physics, so no tolerance excuses it.
        if replay
            .recorded_state()
            .is_some_and(|detail| !are_identical(detail, following))
        {
            finding.note(Err(Flaw::Keyframe { game, tick }));
        }
    }
    let simulated = if finding.departs_at.is_none() {
        Some(replay.engine().state())
    } else {
        None
    };
    if let Some(end) = following.or(replay.recorded_state()).or(simulated)
        && (end.game.tick != tick || end.game.time_us != chunk.time_us(tick))
    {
        finding.note(Err(Flaw::Clock { game, tick }));
    }
}
