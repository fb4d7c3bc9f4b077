//! This module defines a game in progress, as other crates see it. Its rules are in `tick/`.

use std::sync::Arc;

use crate::collision::Timestep;
use crate::command::Command;
use crate::dispatch::{AnySimulation, simulation_for_cpu};
use crate::event::Event;
use crate::input::{BatchEntry, Input};
use crate::message::Message;
use crate::state::{Phase, State};
use crate::state_check::StateError;
use crate::world::World;

/// A game is a [`State`] in a [`World`], together with what its last tick gave out.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) simulation: Box<dyn AnySimulation>,
}

impl Game {
    /// Takes up a game from any state, or says why the engine can't play that state.
    pub fn new(world: Arc<World>, state: State) -> Result<Game, StateError> {
        state.check()?;
        Ok(Game::unchecked(world, state))
    }

    pub(crate) fn unchecked(world: Arc<World>, state: State) -> Game {
        Game {
            simulation: simulation_for_cpu(world, state),
        }
    }

    /// Stops keeping messages, which is faster. The digest still covers them.
    pub fn without_messages(mut self) -> Game {
        self.simulation.get_mut().output.drop_inboxes();
        self
    }

    /// Plays the next tick, `dt_us` microseconds long, and returns the digest of its state, messages and events.
    ///
    /// `commands` gives the commands of the robot at an index in the roster. Tick 0 takes no time: it obeys start-up
    /// commands and announces the game. Once the game is over, nothing more happens.
    pub fn step<'a>(&mut self, dt_us: u32, commands: impl Fn(usize) -> &'a [Command]) -> u64 {
        self.step_with(dt_us, commands)
    }

    /// Plays the next tick as [`Game::step`] does, from batches that hold the host's acts as well as commands.
    #[inline]
    pub fn step_with_acts<'a>(&mut self, dt_us: u32, batches: impl Fn(usize) -> &'a [Input]) -> u64 {
        self.step_with(dt_us, batches)
    }

    fn step_with<'a, Entry: BatchEntry + 'a>(&mut self, dt_us: u32, batches: impl Fn(usize) -> &'a [Entry]) -> u64 {
        // This comes first so that its division is done by the time that the commands are.
        let timestep = Timestep::from_micros(dt_us);
        let simulation = self.simulation.get_mut();
        simulation.output.clear();
        simulation.obey_batches(batches);
        self.simulation.finish_tick(&timestep)
    }

    /// Returns the messages that announce the game to a robot. Tick 0 sends them, and a robot that joins later needs
    /// them too.
    pub fn announcement(&self) -> impl Iterator<Item = Message> + use<> {
        self.simulation.get().announcement()
    }

    /// Returns the rules and the arena.
    pub fn world(&self) -> &Arc<World> {
        &self.simulation.get().world
    }

    /// Returns the state after the last tick.
    pub fn state(&self) -> &State {
        &self.simulation.get().state
    }

    /// Returns what the last tick sent to the robot with this index in the roster.
    pub fn messages(&self, robot: usize) -> &[Message] {
        self.simulation.get().output.messages(robot)
    }

    /// Returns what happened in the last tick.
    pub fn events(&self) -> &[Event] {
        self.simulation.get().output.events()
    }

    /// Returns whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.state().game.phase == Phase::Over
    }
}
