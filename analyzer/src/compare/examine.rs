//! Holding a log against this engine, slowly and in full. `verify` comes here once it knows that there is a story.

use rebattle_engine::{Game, Phase, Rules, State};
use rebattle_log::{Log, LoggedEvent, Replay, Selection, StateSource};

use super::{Comparer, Comparison, Context, Departure, OneStep, Outcome, Overlay};
use crate::Result;

/// A start energy is a rule, but a log has it in the start state.
fn under_new_rules(mut start: State, old: &Rules, new: &Rules) -> State {
    if start.game.phase == Phase::Ready {
        start
            .robots
            .iter_mut()
            .filter(|robot| robot.energy == old.start_energy)
            .for_each(|robot| robot.energy = new.start_energy);
    }
    start
}

fn game_at(log: &Log, world: std::sync::Arc<rebattle_engine::World>, state: State) -> Result<Game> {
    let unplayable = |cause| rebattle_log::Error::Unplayable {
        path: log.path().to_owned(),
        cause,
    };
    Ok(Game::new(world, state).map_err(unplayable)?)
}

/// Compares each tick's known state, recorded or simulated, with this engine's under `rules`.
pub(crate) fn examine_states(log: &Log, rules: &Rules, sides: [&'static str; 2]) -> Result<Comparison> {
    let (comparer, mut context, mut one_step) = (Comparer { logs: [log; 2] }, Context::default(), OneStep::default());
    let mut comparison = Comparison {
        sides,
        ..Comparison::default()
    };
    // Another update interval changes the ticks' lengths, which are otherwise input.
    let new_length = Some(rules.tick_micros()).filter(|length| *length != log.rules.tick_micros());
    let (mut replay, mut before, mut straight) = (
        Replay::new(log, Selection::default(), StateSource::Truth),
        State::default(),
        None,
    );
    while let Some(frame) = replay.next_frame()? {
        let (world, game) = (log.world_under(rules, frame.chunk.label().arena)?, frame.chunk.game());
        if let Some(opening) = frame.opening {
            before = under_new_rules(opening.clone(), &log.rules, rules);
            straight = if comparison.departure.is_none() {
                Some(game_at(log, world.clone(), before.clone())?.without_messages())
            } else {
                None
            };
            if straight.is_some() {
                (comparison.overlay, context) = (Overlay::new(&log.header, game), Context::default());
            }
        }
        let dt_us = new_length.unwrap_or(frame.dt_us);
        let mut afresh = game_at(log, world, std::mem::replace(&mut before, frame.state.clone()))?;
        afresh.step_with_acts(dt_us, frame.batches());
        let (old, new) = (Outcome::of_frame(&frame), Outcome::of_game(&afresh));
        let differences = comparer.outcomes(&old, &new);
        // Up to the first difference, a step from the known state is a step of straight play.
        if comparison.departure.is_none() {
            context.add_frame(log, &frame);
            comparison.departure =
                (!differences.is_empty()).then(|| Departure::at(&frame, differences.clone(), &context));
        }
        one_step.add(game, frame.tick, differences, old.events.iter().chain(&new.events));
        if let Some(straight) = straight.as_mut().filter(|game| game.state().check_limits().is_ok()) {
            straight.step_with_acts(dt_us, frame.batches());
            comparison
                .overlay
                .add_states(frame.seconds(), frame.state, straight.state());
        }
    }
    Ok(Comparison {
        one_step: Some(one_step.conclude()),
        ..comparison
    })
}

/// Tells what a compact log can of a game that departs at `tick`: its events, and its next keyframe.
pub(crate) fn examine_compact(log: &Log, game: u32, tick: Option<u32>) -> Result<Comparison> {
    let (comparer, mut context, mut overlay) = (
        Comparer { logs: [log; 2] },
        Context::default(),
        Overlay::new(&log.header, game),
    );
    let mut departure: Option<Departure> = None;
    let mut energies = Vec::new();
    let mut replay = Replay::new(log, Selection::game(game), StateSource::FreeRunning).without_messages();
    while let Some(next) = replay.peek()? {
        if next.at.tick == next.chunk.ticks().start {
            let keyframe = next.chunk.keyframe()?;
            energies = Vec::from_iter(keyframe.robots.iter().map(|robot| robot.energy));
            if !next.is_opening {
                compare_with_keyframe(&mut departure, &comparer, &keyframe, next.state_before);
            }
        }
        let frame = replay.next_frame()?.expect("a tick was peeked at");
        let engine = frame.engine.expect("every tick is simulated");
        let recorded = Vec::from_iter(frame.events.iter().map(LoggedEvent::event));
        for event in &recorded {
            if let Some(robot) = event.robot
                && event.kind.changes_energy()
            {
                energies[robot.index()] = event.energy;
            }
        }
        let pairs = energies
            .iter()
            .zip(&frame.state.robots)
            .map(|(old, new)| [*old, new.energy].map(LoggedEvent::rounded));
        overlay.add_energies(frame.seconds(), pairs);
        if departure.is_none() && tick.is_some_and(|tick| frame.tick + 2 >= tick) {
            context.add_frame(log, &frame);
        }
        if Some(frame.tick) == tick {
            let differences = comparer.events(&recorded, engine.events()).into_iter().collect();
            departure = Some(Departure::at(&frame, differences, &context));
        }
        if frame.is_last_of_game()
            && let Some(last_state) = frame.chunk.last_state()?
        {
            compare_with_keyframe(&mut departure, &comparer, &last_state, frame.state);
        }
    }
    Ok(Comparison {
        sides: ["recorded", "now"],
        departure,
        one_step: None,
        overlay,
    })
}

/// Adds to a departure how the first recorded state after it differs from the engine's.
fn compare_with_keyframe(departure: &mut Option<Departure>, comparer: &Comparer, keyframe: &State, simulated: &State) {
    if let Some(departure) = departure
        && departure.keyframe_tick.is_none()
    {
        departure.keyframe_tick = Some(keyframe.game.tick);
        departure.keyframe_differences = comparer.states(keyframe, simulated);
    }
}
