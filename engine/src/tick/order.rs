//! This module has the order of a tick, after its commands.

use super::simulation::Simulation;
use crate::collision::{Collisions, Timestep};
use crate::message::Message;
use crate::state::Phase;

impl<C: Collisions> Simulation<C> {
    /// Plays the rest of a tick, once its commands have been obeyed.
    #[inline(always)]
    pub fn play(&mut self, timestep: Timestep) {
        match self.state.game.phase {
            Phase::Ready => self.start_game(),
            Phase::Playing => self.advance(timestep),
            Phase::Over => {}
        }
    }

    #[inline(always)]
    fn advance(&mut self, timestep: Timestep) {
        let progress = &mut self.state.game;
        progress.tick = progress.next_tick();
        progress.time_us += u64::from(timestep.micros);

        self.fly_shots(timestep);
        self.update_robots(timestep.seconds);
        self.settle_deaths();
        if self.is_decided() {
            self.finish_game();
        } else {
            self.scatter_items(timestep.seconds);
        }
        self.collisions.end_tick(&mut self.state);
    }

    /// Plays tick 0, which takes no time.
    #[cold]
    fn start_game(&mut self) {
        self.state.game.phase = Phase::Playing;
        for &robot in &self.acting {
            for message in self.announcement() {
                self.output.send(robot, message);
            }
        }
    }
}

impl<C: ?Sized> Simulation<C> {
    /// Returns the messages that announce the game to a robot.
    pub fn announcement(&self) -> impl Iterator<Item = Message> + use<C> {
        let opening = [Message::GameStarts, Message::RobotsLeft(self.acting.len() as u32)];
        let numbered_options = (0..).zip(self.world.rules().game_options());
        let options = numbered_options.map(|(option, value)| Message::GameOption { option, value });
        opening.into_iter().chain(options)
    }
}
