//! This module defines what the rules work on.

use std::sync::Arc;

use crate::output::TickOutput;
use crate::random::{Purpose, Stream};
use crate::state::{Life, State};
use crate::world::World;

/// A simulation is the inside of a game. The other files of `tick/` give it its rules, as methods.
#[derive(Clone, Debug)]
pub(crate) struct Simulation<C: ?Sized> {
    pub world: Arc<World>,
    pub state: State,
    pub output: TickOutput,
    // The rest follows from the state.
    /// These are the indexes of the robots that have not left the arena, in the order in which they act.
    pub(super) acting: Vec<usize>,
    pub(super) cookie_stream: Stream,
    pub(super) mine_stream: Stream,
    pub collisions: C,
}

impl<C> Simulation<C> {
    /// Takes up a state. `collisions` must have been made for the same world and state.
    pub fn new(world: Arc<World>, state: State, collisions: C) -> Simulation<C> {
        let progress = state.game;
        let is_in_arena = |&robot: &usize| state.robots[robot].life != Life::Gone;
        Simulation {
            output: TickOutput::new(state.robots.len()),
            acting: state.acting_order().filter(is_in_arena).collect(),
            cookie_stream: Stream::after(progress.seed, Purpose::Cookies, progress.cookie_draws),
            mine_stream: Stream::after(progress.seed, Purpose::Mines, progress.mine_draws),
            world,
            state,
            collisions,
        }
    }
}
