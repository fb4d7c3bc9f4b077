//! This module gathers what one tick gave on one side, whether it was simulated or read from a log.

use rebattle_engine::{Event, Game, RobotId, State};
use rebattle_log::{Frame, LoggedEvent, lines_sent_by};

/// This is all that one tick gave.
pub(crate) struct TickOutcome<'a> {
    pub state: &'a State,
    /// This holds the lines that each robot was sent.
    pub received: Vec<Vec<String>>,
    pub events: Vec<Event>,
}

impl<'a> TickOutcome<'a> {
    /// Returns a frame's outcome. If the frame was simulated, the events are the engine's own, and so exact.
    pub fn of_frame(frame: &Frame<'a>) -> TickOutcome<'a> {
        match frame.engine {
            Some(engine) => TickOutcome::of_game(engine),
            None => TickOutcome {
                state: frame.state,
                received: robots_of(frame.state).map(|robot| frame.received(robot)).collect(),
                events: recorded_events(frame),
            },
        }
    }

    /// Returns the outcome of a game's last tick.
    pub fn of_game(game: &'a Game) -> TickOutcome<'a> {
        let state = game.state();
        TickOutcome {
            state,
            received: robots_of(state).map(|robot| lines_sent_by(game, robot)).collect(),
            events: game.events().to_vec(),
        }
    }
}

/// Returns the events that the log records for a frame, which are rounded to a thousandth.
pub(crate) fn recorded_events(frame: &Frame) -> Vec<Event> {
    frame.events.iter().map(LoggedEvent::event).collect()
}

fn robots_of(state: &State) -> impl Iterator<Item = RobotId> {
    (0..state.robots.len()).map(RobotId::at)
}
