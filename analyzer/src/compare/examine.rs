//! Holding a log against this engine, slowly and in full. `verify` comes here once it knows that there is a story.

use rebattle_engine::{Game, Phase, Rules, State};
use rebattle_recorder::{Log, LoggedEvent};

use super::{Comparer, Comparison, Context, Departure, OneStep, Outcome, Overlay};
use crate::Result;
use crate::playback::{Playback, Selection, Source, of_tick};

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

/// Compares each tick's known state, recorded or simulated, with this engine's under `rules`.
pub(crate) fn examine_states(log: &Log, rules: &Rules, sides: [&'static str; 2]) -> Result<Comparison> {
    let (comparer, mut context, mut one_step) = (Comparer { logs: [log; 2] }, Context::default(), OneStep::default());
    let mut comparison = Comparison { sides, ..Comparison::default() };
    // Another update interval changes the ticks' lengths, which are otherwise input.
    let new_length = Some(rules.tick_micros()).filter(|length| *length != log.rules.tick_micros());
    let (mut playback, mut before, mut straight) =
        (Playback::new(log, Selection::default(), Source::Truth), State::default(), None);
    while let Some((frame, opening)) = playback.next_frame()? {
        let (world, game) = (log.world_under(rules, frame.chunk.label().arena)?, frame.chunk.game());
        if let Some(opening) = opening {
            before = under_new_rules(opening, &log.rules, rules);
            straight =
                comparison.departure.is_none().then(|| Game::new(world.clone(), before.clone()).without_messages());
            if straight.is_some() {
                (comparison.overlay, context) = (Overlay::new(&log.header, game), Context::default());
            }
        }
        let dt_us = new_length.unwrap_or(frame.dt_us);
        let mut afresh = Game::new(world, std::mem::replace(&mut before, frame.state.clone()));
        afresh.step(dt_us, frame.batches());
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
            straight.step(dt_us, frame.batches());
            comparison.overlay.add_states(frame.seconds(), frame.state, straight.state());
        }
    }
    Ok(Comparison { one_step: Some(one_step.conclude()), ..comparison })
}

/// Tells what a compact log can of a game that departs at `tick`: its events, and its next keyframe.
pub(crate) fn examine_compact(log: &Log, game: u32, tick: Option<u32>) -> Result<Comparison> {
    let (comparer, mut context, mut overlay) =
        (Comparer { logs: [log; 2] }, Context::default(), Overlay::new(&log.header, game));
    let (mut departure, mut straight): (Option<Departure>, Option<Game>) = (None, None);
    let mut chunks = Selection::game(game).chunks(log).peekable();
    while let Some(chunk) = chunks.next().transpose()? {
        let (keyframe, inputs, events) = (chunk.keyframe()?, chunk.inputs()?, chunk.events()?);
        let mut energies: Vec<f64> = keyframe.robots.iter().map(|robot| robot.energy).collect();
        let mut engine = match straight.take() {
            Some(engine) => engine,
            None => Game::new(log.world(chunk.label().arena)?, keyframe).without_messages(),
        };
        for (now, dt_us) in chunk.steps().take(chunk.ticks().len()) {
            chunk.play(&mut engine, dt_us, inputs.at(now))?;
            let recorded: Vec<_> = of_tick(&events, now, |event| event.tick).iter().map(LoggedEvent::event).collect();
            for event in recorded.iter().filter(|event| event.kind.changes_energy()) {
                event.robot.into_iter().for_each(|robot| energies[robot.index()] = event.energy);
            }
            let time = chunk.time_us(now) as f64 / 1e6;
            overlay.add_energies(
                time,
                energies
                    .iter()
                    .zip(&engine.state().robots)
                    .map(|(old, new)| [*old, new.energy].map(LoggedEvent::rounded)),
            );
            if departure.is_none() && tick.is_some_and(|tick| now + 2 >= tick) {
                context.add(log, now, inputs.at(now), recorded.iter().copied());
            }
            if Some(now) == tick {
                let differences = comparer.events(&recorded, engine.events()).into_iter().collect();
                departure = Some(Departure {
                    game,
                    tick: now,
                    time,
                    differences,
                    context: context.lines(),
                    ..Departure::default()
                });
            }
        }
        let next = chunks.peek().and_then(|next| next.as_ref().ok()).filter(|next| chunk.leads_to(next));
        if let Some(departure) = departure.as_mut().filter(|departure| departure.keyframe_tick.is_none())
            && let Some(known) = next.map_or_else(|| chunk.last_state(), |next| next.keyframe().map(Some))?
        {
            (departure.keyframe_tick, departure.keyframe_differences) =
                (Some(known.game.tick), comparer.states(&known, engine.state()));
        }
        straight = next.and(Some(engine));
    }
    Ok(Comparison { sides: ["recorded", "now"], departure, one_step: None, overlay })
}
