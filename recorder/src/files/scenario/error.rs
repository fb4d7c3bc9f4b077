//! This module lists the faults of a scenario file for which no one line is to blame.

use rebattle_engine::{RobotId, StateError};

/// This says why a scenario file describes no game that can be played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum ScenarioError {
    /// A line of a script, or the last tick, comes before the start.
    #[error("tick {tick} is before the scenario's first, which is {first_tick}")]
    TickBeforeStart { tick: u32, first_tick: u32 },
    /// The engine can't play the start state.
    #[error(transparent)]
    State(#[from] StateError),
    /// A living robot has no energy.
    #[error("robot {} is alive, so expected its energy to be above 0", robot.index() + 1)]
    AliveWithoutEnergy { robot: RobotId },
    /// The start state is that of a finished game.
    #[error("the game is over before it starts")]
    OverAtStart,
}
