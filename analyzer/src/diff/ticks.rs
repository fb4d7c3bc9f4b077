//! This module steps through two logs side by side, to find their first differing tick.

use rebattle_engine::{HostAct, Input, RobotId};
use rebattle_log::{Frame, GameTick, Log, Replay, Selection, StateSource};

use super::report::Diff;
use crate::Result;
use crate::compare::{
    Comparer, Comparison, Departure, Difference, Overlay, RecentTicks, TickOutcome, batch_in_words, recorded_events,
};

/// Adds to a diff the first tick that differs, and the curves of that tick's game.
pub(super) fn compare_ticks(log_a: &Log, log_b: &Log, selection: Selection, diff: &mut Diff) -> Result<()> {
    let mut replay_a = Replay::new(log_a, selection, StateSource::Approximate);
    let mut replay_b = Replay::new(log_b, selection, StateSource::Approximate);
    let mut search = DepartureSearch {
        log_a,
        log_b,
        is_damaged: diff.is_damaged(),
        recent_ticks: RecentTicks::default(),
        comparison: &mut diff.comparison,
    };
    loop {
        let next_a = replay_a.peek()?.map(|next| next.at);
        let next_b = replay_b.peek()?.map(|next| next.at);
        let Some(at) = next_a.into_iter().chain(next_b).min() else {
            break;
        };
        if search.has_departed_before(at.game) {
            break;
        }
        // A log that lacks this tick waits for the other to catch up.
        let frame_a = if next_a == Some(at) {
            replay_a.next_frame()?
        } else {
            None
        };
        let frame_b = if next_b == Some(at) {
            replay_b.next_frame()?
        } else {
            None
        };
        search.add(at, frame_a.as_ref(), frame_b.as_ref());
    }
    diff.approximate = replay_a.has_departed() || replay_b.has_departed();
    Ok(())
}

/// This builds the comparison of two logs, as their frames arrive.
struct DepartureSearch<'a> {
    log_a: &'a Log,
    log_b: &'a Log,
    /// Whether either log has lost ticks.
    is_damaged: bool,
    recent_ticks: RecentTicks,
    comparison: &'a mut Comparison,
}

impl DepartureSearch<'_> {
    /// Whether an earlier game has departed. That game is followed to its end, for the overlay, and no further.
    fn has_departed_before(&self, game: u32) -> bool {
        let departure = self.comparison.departure.as_ref();
        departure.is_some_and(|departure| departure.game != game)
    }

    /// Takes in one tick, with its frame from each log that has it.
    fn add(&mut self, at: GameTick, frame_a: Option<&Frame>, frame_b: Option<&Frame>) {
        if self.comparison.overlay.game != at.game {
            self.comparison.overlay = Overlay::new(&self.log_a.header, at.game);
            self.recent_ticks = RecentTicks::default();
        }
        match (frame_a, frame_b) {
            (Some(frame_a), Some(frame_b)) => self.add_shared_tick(frame_a, frame_b),
            (Some(frame_a), None) => self.add_lone_tick(frame_a, 0),
            (None, Some(frame_b)) => self.add_lone_tick(frame_b, 1),
            (None, None) => {}
        }
    }

    fn add_shared_tick(&mut self, frame_a: &Frame, frame_b: &Frame) {
        let overlay = &mut self.comparison.overlay;
        overlay.add_states(frame_a.seconds(), frame_a.state, frame_b.state);
        if self.comparison.departure.is_none() {
            let differences = self.differences(frame_a, frame_b);
            self.depart_if_any(frame_a, differences);
        }
    }

    /// Takes in a tick that only one side has: 0 for A, or 1 for B.
    fn add_lone_tick(&mut self, frame: &Frame, side: usize) {
        self.comparison
            .overlay
            .add_lone_state(frame.seconds(), side, frame.state);
        // A tick that is lost to damage is no difference.
        if self.comparison.departure.is_none() && !self.is_damaged {
            let [in_a, in_b] = [0, 1].map(|other| if other == side { "present" } else { "absent" });
            let difference = Difference::of_game("this tick", in_a.to_owned(), in_b.to_owned());
            self.depart_if_any(frame, vec![difference]);
        }
    }

    /// Remembers a frame, and makes it the departure if it has any differences.
    fn depart_if_any(&mut self, frame: &Frame, differences: Vec<Difference>) {
        self.recent_ticks.add(frame);
        if !differences.is_empty() {
            self.comparison.departure = Some(Departure::at(frame, differences, self.recent_ticks.lines()));
        }
    }

    /// Returns what differs in a tick's input and in its outcome, or else in its digests.
    fn differences(&self, frame_a: &Frame, frame_b: &Frame) -> Vec<Difference> {
        let mut differences = self.input_differences(frame_a, frame_b);
        let digest_a = frame_a.chunk.digest(frame_a.tick);
        let digest_b = frame_b.chunk.digest(frame_b.tick);

        // Equal digests of simulated ticks vouch for the messages, which would be slow to write out.
        let digests_vouch = digest_a == digest_b && frame_a.engine.is_some() && frame_b.engine.is_some();
        if !digests_vouch || frame_a.state != frame_b.state || frame_a.events != frame_b.events {
            let comparer = Comparer::between(self.log_a, self.log_b);
            differences.extend(comparer.outcomes(&recorded_outcome(frame_a), &recorded_outcome(frame_b)));
        }

        let both_have_digests = !self.log_a.header.is_from_text() && !self.log_b.header.is_from_text();
        if differences.is_empty() && digest_a != digest_b && both_have_digests {
            let in_a = format!("{digest_a:04x}");
            let in_b = format!("{digest_b:04x}");
            differences.push(Difference::of_game("digest", in_a, in_b));
        }
        differences
    }

    fn input_differences(&self, frame_a: &Frame, frame_b: &Frame) -> Vec<Difference> {
        let mut differences = Vec::new();
        if frame_a.dt_us != frame_b.dt_us {
            let in_a = frame_a.dt_us.to_string();
            let in_b = frame_b.dt_us.to_string();
            differences.push(Difference::of_game("dt_us", in_a, in_b));
        }
        for robot in (0..frame_a.state.robots.len()).map(RobotId::at) {
            let batch_a = frame_a.batch(robot);
            let batch_b = frame_b.batch(robot);
            if batch_a != batch_b && !is_started_on_one_side(batch_a, batch_b) {
                let in_a = format!("{:?}", batch_in_words(batch_a));
                let in_b = format!("{:?}", batch_in_words(batch_b));
                differences.push(Difference::of_robot(&self.log_a.header, robot, "commands", in_a, in_b));
            }
        }
        differences
    }
}

/// A game that is played on its own has a start-up that it lacked in its run. Any effect of that shows in the outcome.
fn is_started_on_one_side(batch_a: &[Input], batch_b: &[Input]) -> bool {
    HostAct::start_up_in(batch_a).is_some() != HostAct::start_up_in(batch_b).is_some()
}

/// Returns a frame's outcome with the log's own events, even if the tick was simulated.
fn recorded_outcome<'a>(frame: &Frame<'a>) -> TickOutcome<'a> {
    TickOutcome {
        events: recorded_events(frame),
        ..TickOutcome::of_frame(frame)
    }
}
