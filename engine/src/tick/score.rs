//! This module has step 4 of a tick: deaths, points and the end of the game.

use super::simulation::Simulation;
use crate::collision::{Collisions, ObjectRef};
use crate::event::{Event, EventKind};
use crate::message::Message;
use crate::rules::Scoring;
use crate::state::{Life, Phase};

impl<C: Collisions + ?Sized> Simulation<C> {
    /// Tells the living their energy, and takes the dying out of the game.
    pub(super) fn settle_deaths(&mut self) {
        let mut deaths = 0;
        for &index in &self.acting {
            let robot = &self.state.robots[index];
            if robot.is_alive() {
                let level = robot.energy_level(self.world.rules());
                self.output.send(index, Message::Energy(level));
            } else {
                deaths += 1;
            }
        }
        if deaths > 0 {
            self.score_deaths(deaths);
        }
    }

    /// Gives out the points for this tick's deaths, and removes the dying.
    #[cold]
    fn score_deaths(&mut self, deaths: usize) {
        let scoring = self.world.rules().scoring;
        let survivors = self.acting.len() - deaths;
        let dead_so_far = (self.state.robots.len() - survivors) as f64;
        // Robots that die in the same tick count as half before and half after each other.
        let half_of_others = (deaths - 1) as f64 / 2.0;
        // Kills come first, so that a robot which dies as it kills leaves with that point.
        if scoring == Scoring::Kills {
            self.score_kills();
        }
        for rank in 0..self.acting.len() {
            let index = self.acting[rank];
            let robot = &mut self.state.robots[index];
            robot.points = match scoring {
                Scoring::Survival if robot.is_alive() => dead_so_far + 1.0,
                Scoring::Survival => dead_so_far - half_of_others,
                Scoring::Kills if robot.is_alive() => robot.points,
                Scoring::Kills => robot.points + half_of_others,
            };
            if robot.is_alive() {
                self.output.send(index, Message::RobotsLeft(survivors as u32));
            } else {
                self.remove_robot(index);
            }
        }
        self.acting.retain(|&index| self.state.robots[index].is_alive());
        if scoring == Scoring::Survival && survivors > 0 {
            self.output.record(Event {
                value: dead_so_far + 1.0,
                ..Event::new(EventKind::Points, None)
            });
        }
    }

    /// Gives a point for each fatal blow of this tick.
    fn score_kills(&mut self) {
        for &index in &self.acting {
            if let Some(killer) = self.state.robots[index].killer {
                let points = &mut self.state.robots[killer.index()].points;
                *points += 1.0;
                self.output.record(Event {
                    value: *points,
                    ..Event::new(EventKind::Points, Some(killer))
                });
            }
        }
    }

    fn remove_robot(&mut self, index: usize) {
        let robot = &mut self.state.robots[index];
        robot.life = Life::Gone;
        self.collisions.remove(ObjectRef::robot(index));
        self.output.send(index, Message::Dead);
        self.output.record(Event {
            by: robot.killer,
            value: robot.points,
            ..Event::of(EventKind::Death, index)
        });
    }

    /// Returns whether at most one robot is left, or the time is up.
    pub(super) fn is_decided(&self) -> bool {
        let timeout_us = (self.world.rules().timeout * 1e6).round_ties_even();
        self.acting.len() < 2 || self.state.game.time_us as f64 >= timeout_us
    }

    #[cold]
    pub(super) fn finish_game(&mut self) {
        self.state.game.phase = Phase::Over;
        for &index in &self.acting {
            self.output.send(index, Message::Dead);
            self.output.send(index, Message::GameFinishes);
            self.output.record(Event {
                value: self.state.robots[index].points,
                ..Event::of(EventKind::Survival, index)
            });
        }
    }
}
