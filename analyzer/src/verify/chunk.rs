//! Checking one chunk. It needs only the log's header and the keyframe that follows, so chunks are checked in parallel.

use rebattle_engine::{Game, Phase, State, fold, invariants};
use rebattle_recorder::{Chunk, LoggedEvent};

use super::expectations::{Expectations, StartCheck};
use super::{Breach, Checks, Flaw, are_identical};
use crate::Result;
use crate::playback::{lines_for, lines_in};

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

/// A chunk after it has been played.
struct Replayed {
    game: Game,
    /// At full detail, this is the state that is recorded for the chunk's last tick.
    last_detail: Option<State>,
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
    let event_list = chunk.event_list()?;
    let last_state = chunk.last_state()?;
    // Nothing can say whether notes are true, but they must be readable.
    chunk.notes()?;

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
    if !event_list.starts_from(&keyframe) {
        finding.note(Err(Flaw::Energies { game: chunk.game(), tick: chunk.ticks().start }));
    }
    let starts_late = chunk.opens() && chunk.ticks().start > 0;
    finding.is_partial = starts_late || last_state.as_ref().is_some_and(|last| last.game.phase != Phase::Over);

    let replayed = replay(chunk, keyframe, &event_list.events, checks, &mut finding)?;
    let mut following = last_state.as_ref();
    if let Some((next, next_keyframe)) = next {
        finding.note(expectations.check_join(chunk, last_state.as_ref(), next, next_keyframe));
        if chunk.leads_to(next) {
            following = Some(next_keyframe);
        }
    }
    if chunk.fatal_tick().is_none() {
        check_ending(chunk, &replayed, following, &mut finding);
    }
    Ok(finding)
}

/// Plays a chunk from its keyframe, and compares each tick's digest, events and details.
fn replay(
    chunk: &Chunk,
    keyframe: State,
    mut events: &[LoggedEvent],
    checks: &Checks,
    finding: &mut Finding,
) -> Result<Replayed> {
    let inputs = chunk.inputs()?;
    let mut details = chunk.details()?;
    let mut game = Game::new(chunk.log().world(chunk.label().arena)?, keyframe);
    if details.is_none() {
        game = game.without_messages();
    }
    let mut before = checks.invariants.then(|| game.state().clone());
    let mut last_detail = None;
    let mut folded = 0;
    let fatal_tick = chunk.fatal_tick();
    for (tick, dt_us) in chunk.steps() {
        // The tick in which the engine panicked is played too, so that the log reproduces the panic.
        let digest = chunk.play(&mut game, dt_us, inputs.at(tick))?;
        if fatal_tick == Some(tick) {
            break;
        }
        folded = fold(folded, digest);
        if let Some(before) = &mut before
            && finding.breach.is_none()
        {
            let violation = invariants::check(&std::mem::replace(before, game.state().clone()), &game).err();
            finding.breach = violation.map(|it| Breach { game: chunk.game(), tick, detail: it.detail });
        }
        let mut agrees = digest as u16 == chunk.digest(tick);
        for event in game.events() {
            agrees &= events.split_off_first().is_some_and(|logged| logged.tick == tick && logged.matches(event));
        }
        agrees &= events.first().is_none_or(|next| next.tick != tick);
        if let Some(details) = &mut details {
            let (state, received) = chunk.next_detail(details)?;
            agrees &= are_identical(&state, game.state());
            agrees &= received.iter().enumerate().all(|(robot, text)| lines_in(text) == lines_for(&game, robot));
            last_detail = Some(state);
        }
        if !agrees {
            finding.departs_at.get_or_insert(tick);
            // Invariants are wanted of every tick, and the last of the details is wanted for the ending.
            if !checks.invariants && details.is_none() {
                break;
            }
        }
    }
    if folded != chunk.fold() {
        finding.departs_at.get_or_insert(chunk.ticks().end.saturating_sub(1));
    }
    Ok(Replayed { game, last_detail })
}

/// Checks that a chunk ends in the state that follows it in the log, if one does, and at the time that it records.
fn check_ending(chunk: &Chunk, replayed: &Replayed, following: Option<&State>, finding: &mut Finding) {
    let game = chunk.game();
    let tick = chunk.ticks().end - 1;
    if let Some(following) = following {
        if !are_identical(replayed.game.state(), following) {
            finding.departs_at.get_or_insert(tick);
        }
        // This holds under any physics, so no tolerance excuses it.
        if replayed.last_detail.as_ref().is_some_and(|detail| !are_identical(detail, following)) {
            finding.note(Err(Flaw::Keyframe { game, tick }));
        }
    }
    let simulated = if finding.departs_at.is_none() { Some(replayed.game.state()) } else { None };
    if let Some(end) = following.or(replayed.last_detail.as_ref()).or(simulated)
        && (end.game.tick != tick || end.game.time_us != chunk.time_us(tick))
    {
        finding.note(Err(Flaw::Clock { game, tick }));
    }
}
