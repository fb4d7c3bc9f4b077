//! This module checks one chunk. That takes only the log's header and the keyframe that follows, so chunks can be
//! checked in parallel.

use rebattle_engine::{Game, Phase, RobotId, State, fold, invariants};
use rebattle_log::{Chunk, ChunkReplay, Frame, Log, StateSource, lines_sent_by};

use super::checks::Checks;
use super::expectations::Expectations;
use super::flaw::Flaw;
use super::report::ViolationAt;
use super::start::{StartCheck, StartChecker};
use crate::Result;
use crate::compare::are_identical;

/// This is what was found in one chunk.
#[derive(Default)]
pub(super) struct ChunkFinding {
    /// This is the first tick on which the engine computes something other than what is recorded.
    pub departs_at: Option<u32>,
    /// This is the first broken invariant.
    pub violation: Option<ViolationAt>,
    /// This is the first way in which the chunk contradicts itself, its neighbour or the header.
    pub flaw: Option<Flaw>,
    /// Whether the chunk opens a game with a start that the seed did not deal.
    pub is_unseeded: bool,
    /// Whether the chunk opens its game after the start, or closes it before the end.
    pub is_partial: bool,
}

impl ChunkFinding {
    /// Keeps a flaw, unless an earlier one was found.
    fn add_flaw(&mut self, flaw: Flaw) {
        self.flaw.get_or_insert(flaw);
    }

    /// Keeps a tick that departs, unless an earlier one does.
    fn add_departure(&mut self, tick: u32) {
        self.departs_at.get_or_insert(tick);
    }
}

/// This is the chunk that comes after the one being checked.
pub(super) struct NextChunk<'a> {
    pub chunk: &'a Chunk<'a>,
    pub keyframe: State,
}

impl<'a> NextChunk<'a> {
    pub fn decode(chunk: &'a Chunk<'a>) -> Result<NextChunk<'a>> {
        let keyframe = chunk.keyframe()?;
        Ok(NextChunk { chunk, keyframe })
    }
}

/// This checks any chunk of one log. All threads share it.
pub(super) struct ChunkChecker<'a> {
    expectations: &'a Expectations<'a>,
    starts: StartChecker<'a>,
    checks: &'a Checks,
}

impl<'a> ChunkChecker<'a> {
    pub fn new(log: &'a Log, expectations: &'a Expectations<'a>, checks: &'a Checks) -> ChunkChecker<'a> {
        ChunkChecker {
            expectations,
            starts: StartChecker::new(log, checks.tolerance),
            checks,
        }
    }

    /// Checks all that a chunk holds, and that the next chunk may follow it.
    pub fn check(&self, chunk: &Chunk, keyframe: State, next: Option<&NextChunk>) -> Result<ChunkFinding> {
        let mut finding = ChunkFinding::default();
        self.check_beginning(chunk, &keyframe, &mut finding)?;

        let mut replay = ChunkReplay::new(chunk.clone(), keyframe, StateSource::Both)?;
        if !chunk.log().header.full_detail {
            replay = replay.without_messages();
        }
        if !replay.events().starts_from(replay.engine().state()) {
            finding.add_flaw(Flaw::Energies {
                game: chunk.game(),
                tick: chunk.ticks().start,
            });
        }
        let last_state = chunk.last_state()?;
        finding.is_partial = is_partial(chunk, last_state.as_ref());
        check_ticks(&mut replay, self.checks, &mut finding)?;

        let mut end_state = last_state.as_ref();
        if let Some(next) = next {
            let joined = self
                .expectations
                .check_join(chunk, last_state.as_ref(), next.chunk, &next.keyframe);
            if let Err(flaw) = joined {
                finding.add_flaw(flaw);
            }
            if chunk.leads_to(next.chunk) {
                end_state = Some(&next.keyframe);
            }
        }
        if chunk.fatal_tick().is_none() {
            check_ending(&replay, end_state, &mut finding);
        }
        Ok(finding)
    }

    /// Makes the checks that come before the first tick is simulated.
    fn check_beginning(&self, chunk: &Chunk, keyframe: &State, finding: &mut ChunkFinding) -> Result<()> {
        if let Err(flaw) = self.expectations.check_chunk(chunk, keyframe) {
            finding.add_flaw(flaw);
        }
        if !chunk.opens() {
            return Ok(());
        }
        match self.starts.check(chunk, keyframe)? {
            StartCheck::Seeded => {}
            StartCheck::Unseeded => finding.is_unseeded = true,
            StartCheck::Wrong(flaw) => finding.add_flaw(flaw),
        }
        if self.starts.lacks_start_up(chunk)? {
            finding.add_flaw(Flaw::MissingStartUp { game: chunk.game() });
        }
        Ok(())
    }
}

/// Whether a chunk opens its game after the start, or closes it before the end.
fn is_partial(chunk: &Chunk, last_state: Option<&State>) -> bool {
    let starts_late = chunk.opens() && chunk.ticks().start > 0;
    let ends_early = last_state.is_some_and(|state| state.game.phase != Phase::Over);
    starts_late || ends_early
}

/// Plays a chunk, and compares each tick's digest, events and details. A verification spends its time in this loop.
fn check_ticks(replay: &mut ChunkReplay, checks: &Checks, finding: &mut ChunkFinding) -> Result<()> {
    // Only the invariants need the state before each tick, so it is not copied otherwise.
    let mut state_before = None;
    if checks.invariants {
        state_before = Some(replay.engine().state().clone());
    }
    let mut folded_digests = 0;
    while let Some(frame) = replay.next_frame()? {
        let engine = frame.engine.expect("every tick is simulated");
        folded_digests = fold(folded_digests, frame.digest);
        if let Some(state_before) = &mut state_before
            && finding.violation.is_none()
        {
            if let Err(violation) = invariants::check(state_before, engine) {
                let at = frame.at();
                finding.violation = Some(ViolationAt { at, violation });
            }
            state_before.clone_from(engine.state());
        }
        if !is_as_recorded(&frame, engine) {
            finding.add_departure(frame.tick);
            // Invariants are wanted of every tick, and the last of the details is wanted for the ending.
            if !checks.invariants && frame.recorded.is_none() {
                return Ok(());
            }
        }
    }
    // The tick in which the engine panicked is played too, so that the log reproduces the panic.
    replay.play_fatal_tick()?;
    let chunk = replay.chunk();
    if folded_digests != chunk.fold() {
        finding.add_departure(chunk.ticks().end.saturating_sub(1));
    }
    Ok(())
}

/// Whether the engine's outcome of a tick agrees with all that the log records of it.
#[inline]
fn is_as_recorded(frame: &Frame, engine: &Game) -> bool {
    if frame.has_other_digest() || !has_recorded_events(frame, engine) {
        return false;
    }
    let Some(recorded) = frame.recorded else { return true };
    let mut robots = (0..recorded.state.robots.len()).map(RobotId::at);
    are_identical(&recorded.state, engine.state())
        && robots.all(|robot| recorded.received(robot) == lines_sent_by(engine, robot))
}

#[inline]
fn has_recorded_events(frame: &Frame, engine: &Game) -> bool {
    let events = engine.events();
    let mut pairs = frame.events.iter().zip(events);
    frame.events.len() == events.len() && pairs.all(|(logged, event)| logged.matches(event))
}

/// Checks that a chunk ends in `end_state`, and at the time that it records.
///
/// The end state is the next keyframe or the game's last state. It is `None` if the log has lost that.
fn check_ending(replay: &ChunkReplay, end_state: Option<&State>, finding: &mut ChunkFinding) {
    let chunk = replay.chunk();
    let game = chunk.game();
    let tick = chunk.ticks().end - 1;
    let simulated = replay.engine().state();
    let last_detail = replay.recorded_state();

    if let Some(end_state) = end_state {
        if !are_identical(simulated, end_state) {
            finding.add_departure(tick);
        }
        // These two agree under any physics, so no tolerance excuses a difference.
        if last_detail.is_some_and(|detail| !are_identical(detail, end_state)) {
            finding.add_flaw(Flaw::Keyframe { game, tick });
        }
    }

    let progress = match end_state.or(last_detail) {
        Some(recorded) => &recorded.game,
        None if finding.departs_at.is_none() => &simulated.game,
        // An engine that has departed can't vouch for the log's clock.
        None => return,
    };
    if progress.tick != tick || progress.time_us != chunk.time_us(tick) {
        finding.add_flaw(Flaw::Clock { game, tick });
    }
}
