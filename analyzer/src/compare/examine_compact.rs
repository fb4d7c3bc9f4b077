//! This module holds one game against this engine, using only what a compact log has: its events and its keyframes.

use rebattle_engine::{Event, State};
use rebattle_log::{Frame, Log, LoggedEvent, Replay, Selection, StateSource, Upcoming};

use super::comparer::Comparer;
use super::comparison::{Comparison, Departure};
use super::outcome::recorded_events;
use super::overlay::Overlay;
use super::recent_ticks::{CONTEXT_TICKS, RecentTicks};
use crate::Result;

/// Says how a game's events differ on the tick where it departs, and how its next keyframe does. If no tick departs,
/// the comparison has only its overlay.
pub(crate) fn examine_compact(log: &Log, game: u32, departs_at: Option<u32>) -> Result<Comparison> {
    let mut examiner = CompactExaminer {
        comparer: Comparer::within(log),
        departs_at,
        recorded_energies: Vec::new(),
        recent_ticks: RecentTicks::default(),
        departure: None,
        overlay: Overlay::new(&log.header, game),
    };
    let mut replay = Replay::new(log, Selection::game(game), StateSource::FreeRunning).without_messages();
    while let Some(next) = replay.peek()? {
        if next.at.tick == next.chunk.ticks().start {
            examiner.begin_chunk(&next)?;
        }
        let frame = replay.next_frame()?.expect("a tick was peeked at");
        examiner.add(&frame)?;
    }
    Ok(Comparison {
        sides: ["recorded", "now"],
        departure: examiner.departure,
        one_step: None,
        overlay: examiner.overlay,
    })
}

/// This follows the log's own side of a game, while the engine plays the game straight through.
struct CompactExaminer<'a> {
    comparer: Comparer<'a>,
    /// The digests have shown that this tick is the first to depart.
    departs_at: Option<u32>,
    /// This holds each robot's energy, going by the last keyframe and the events since.
    recorded_energies: Vec<f64>,
    recent_ticks: RecentTicks,
    departure: Option<Departure>,
    overlay: Overlay,
}

impl CompactExaminer<'_> {
    fn begin_chunk(&mut self, first: &Upcoming) -> Result<()> {
        let keyframe = first.chunk.keyframe()?;
        self.recorded_energies = keyframe.robots.iter().map(|robot| robot.energy).collect();
        if !first.is_opening {
            self.compare_with_keyframe(&keyframe, first.state_before);
        }
        Ok(())
    }

    fn add(&mut self, frame: &Frame) -> Result<()> {
        let events = recorded_events(frame);
        self.follow_energies(frame, &events);
        if let Some(departs_at) = self.departs_at {
            if self.departure.is_none() && frame.tick + CONTEXT_TICKS >= departs_at {
                self.recent_ticks.add(frame);
            }
            if frame.tick == departs_at {
                let engine = frame.engine.expect("every tick is simulated");
                let differences = Vec::from_iter(self.comparer.events(&events, engine.events()));
                self.departure = Some(Departure::at(frame, differences, self.recent_ticks.lines()));
            }
        }
        if frame.is_last_of_game()
            && let Some(last_state) = frame.chunk.last_state()?
        {
            self.compare_with_keyframe(&last_state, frame.state);
        }
        Ok(())
    }

    /// Adds both sides' energies to the overlay. Both are rounded, because the log's events are.
    fn follow_energies(&mut self, frame: &Frame, events: &[Event]) {
        for event in events {
            if let Some(robot) = event.robot
                && event.kind.changes_energy()
            {
                self.recorded_energies[robot.index()] = event.energy;
            }
        }
        let recorded = self.recorded_energies.iter().copied();
        let simulated = frame.state.robots.iter().map(|robot| robot.energy);
        self.overlay.add_energies(
            frame.seconds(),
            recorded.map(LoggedEvent::rounded),
            simulated.map(LoggedEvent::rounded),
        );
    }

    /// Adds to the departure how a recorded state differs from the engine's, if it is the first state after it.
    fn compare_with_keyframe(&mut self, keyframe: &State, simulated: &State) {
        if let Some(departure) = &mut self.departure
            && departure.keyframe_tick.is_none()
        {
            departure.keyframe_tick = Some(keyframe.game.tick);
            departure.keyframe_differences = self.comparer.states(keyframe, simulated);
        }
    }
}
