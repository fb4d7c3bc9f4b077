//! This module holds every state of a log against this engine, one step at a time.

use std::mem;
use std::sync::Arc;

use rebattle_engine::{Game, Phase, Rules, State, World};
use rebattle_log::{Error as LogError, Frame, Log, Replay, Selection, StateSource};

use super::comparer::Comparer;
use super::comparison::{Comparison, Departure};
use super::one_step::OneStepTally;
use super::outcome::TickOutcome;
use super::overlay::Overlay;
use super::recent_ticks::RecentTicks;
use crate::Result;

/// Compares each tick's known state, recorded or simulated, with what this engine gives under `rules`.
pub(crate) fn examine_states(log: &Log, rules: &Rules, sides: [&'static str; 2]) -> Result<Comparison> {
    let mut examiner = StateExaminer::new(log, rules);
    let mut replay = Replay::new(log, Selection::default(), StateSource::Truth);
    while let Some(frame) = replay.next_frame()? {
        examiner.add(&frame)?;
    }
    Ok(Comparison {
        sides,
        departure: examiner.departure,
        one_step: Some(examiner.one_step.finish()),
        overlay: examiner.overlay,
    })
}

/// This plays the new side, as the old side's frames arrive.
struct StateExaminer<'a> {
    log: &'a Log,
    /// The new side is played under these rules.
    rules: &'a Rules,
    /// Tick lengths are otherwise input, but rules with another update interval give every tick this length.
    changed_dt_us: Option<u32>,
    /// The next tick is played afresh from this state of the old side.
    state_before: State,
    /// This plays the new side straight through, for the overlay. It is `None` after the game that departs.
    free_running: Option<Game>,
    recent_ticks: RecentTicks,
    departure: Option<Departure>,
    one_step: OneStepTally,
    overlay: Overlay,
}

impl<'a> StateExaminer<'a> {
    fn new(log: &'a Log, rules: &'a Rules) -> StateExaminer<'a> {
        let changed_dt_us = if rules.tick_micros() == log.rules.tick_micros() {
            None
        } else {
            Some(rules.tick_micros())
        };
        StateExaminer {
            log,
            rules,
            changed_dt_us,
            state_before: State::default(),
            free_running: None,
            recent_ticks: RecentTicks::default(),
            departure: None,
            one_step: OneStepTally::default(),
            overlay: Overlay::default(),
        }
    }

    fn add(&mut self, frame: &Frame) -> Result<()> {
        let world = self.log.world_under(self.rules, frame.chunk.label().arena)?;
        if let Some(opening) = frame.opening {
            self.begin_game(frame.chunk.game(), &world, opening)?;
        }
        let dt_us = self.changed_dt_us.unwrap_or(frame.dt_us);
        self.compare_one_step(frame, world, dt_us)?;

        if let Some(game) = &mut self.free_running
            && game.state().check_limits().is_ok()
        {
            game.step_with_acts(dt_us, frame.batches());
            self.overlay.add_states(frame.seconds(), frame.state, game.state());
        }
        Ok(())
    }

    /// Begins a game, or takes one up again after a gap.
    fn begin_game(&mut self, game: u32, world: &Arc<World>, opening: &State) -> Result<()> {
        self.state_before = self.with_changed_start_energy(opening);
        self.free_running = None;
        // The overlay and the context are those of the first game that departs.
        if self.departure.is_none() {
            let engine = self.engine_at(world.clone(), self.state_before.clone())?;
            self.free_running = Some(engine.without_messages());
            self.overlay = Overlay::new(&self.log.header, game);
            self.recent_ticks = RecentTicks::default();
        }
        Ok(())
    }

    /// Plays a frame's tick afresh from the old side's state before it, and counts what differs.
    fn compare_one_step(&mut self, frame: &Frame, world: Arc<World>, dt_us: u32) -> Result<()> {
        let state_before = mem::replace(&mut self.state_before, frame.state.clone());
        let mut engine = self.engine_at(world, state_before)?;
        engine.step_with_acts(dt_us, frame.batches());

        let old = TickOutcome::of_frame(frame);
        let new = TickOutcome::of_game(&engine);
        let differences = Comparer::within(self.log).outcomes(&old, &new);
        // Up to the first difference, a step from the known state is a step of straight play.
        if self.departure.is_none() {
            self.recent_ticks.add(frame);
            if !differences.is_empty() {
                self.departure = Some(Departure::at(frame, differences.clone(), self.recent_ticks.lines()));
            }
        }
        let events = old.events.iter().chain(&new.events);
        self.one_step.add(frame.at(), differences, events);
        Ok(())
    }

    /// The start energy is a rule, but a log has it in the start state, so a change must be made there.
    fn with_changed_start_energy(&self, opening: &State) -> State {
        let mut state = opening.clone();
        if state.game.phase == Phase::Ready {
            for robot in &mut state.robots {
                if robot.energy == self.log.rules.start_energy {
                    robot.energy = self.rules.start_energy;
                }
            }
        }
        state
    }

    fn engine_at(&self, world: Arc<World>, state: State) -> Result<Game, LogError> {
        Game::new(world, state).map_err(|cause| LogError::Unplayable {
            path: self.log.path().to_owned(),
            cause,
        })
    }
}
