//! Energy and, as steps 4 and 5, deaths, points and the end of the game.

use crate::event::{Event, EventKind};
use crate::game::Game;
use crate::index::Body;
use crate::math::{min, rint};
use crate::message::{Message, Object};
use crate::rules::Scoring;
use crate::state::{Life, Phase};

impl Game {
    /// The only way in which a robot's energy changes, so that the events add up to it.
    #[inline(always)]
    pub(super) fn change_energy(&mut self, event: Event, change: f64) {
        let victim = event.robot.expect("energy belongs to a robot");
        let robot = &mut self.state.robots[victim.index()];
        let energy = min(robot.energy + change, self.world.rules().max_energy);
        self.output.record(Event {
            change: energy - robot.energy,
            energy,
            ..event
        });
        robot.energy = energy;
        if energy <= 0.0 && robot.is_alive() {
            (robot.life, robot.killer) = (Life::Dying, event.by.filter(|by| *by != victim));
        }
    }

    #[inline(always)]
    pub(crate) fn count_the_dead(&mut self) {
        let mut dead = 0;
        for &index in &self.seated {
            let robot = &self.state.robots[index];
            if robot.is_alive() {
                self.output
                    .send(index, Message::Energy(robot.energy_level(self.world.rules())));
            } else {
                dead += 1;
            }
        }
        if dead > 0 {
            self.bury(dead);
        }
    }

    #[cold]
    fn bury(&mut self, dead: usize) {
        let (robots, scoring) = (&mut self.state.robots, self.world.rules().scoring);
        let left = self.seated.len() - dead;
        let (fallen, shared) = ((robots.len() - left) as f64, (dead - 1) as f64 / 2.0);
        // Kills come first, so that a robot which dies as it kills leaves with that point.
        for &index in &self.seated {
            if let (Scoring::Kills, Some(killer)) = (scoring, robots[index].killer) {
                let points = &mut robots[killer.index()].points;
                *points += 1.0;
                self.output.record(Event {
                    value: *points,
                    ..Event::new(EventKind::Points, Some(killer))
                });
            }
        }
        for &index in &self.seated {
            let robot = &mut robots[index];
            robot.points = match (scoring, robot.is_alive()) {
                (Scoring::Survival, true) => fallen + 1.0,
                (Scoring::Survival, false) => fallen - shared,
                (Scoring::Kills, true) => robot.points,
                (Scoring::Kills, false) => robot.points + shared,
            };
            if robot.is_alive() {
                self.output.send(index, Message::RobotsLeft(left as u32));
            } else {
                robot.life = Life::Gone;
                self.bodies.remove(Body::new(Object::Robot, index));
                self.output.send(index, Message::Dead);
                self.output.record(Event {
                    by: robot.killer,
                    value: robot.points,
                    ..Event::of(EventKind::Death, index)
                });
            }
        }
        self.seated.retain(|&index| robots[index].is_alive());
        if scoring == Scoring::Survival && left > 0 {
            self.output.record(Event {
                value: fallen + 1.0,
                ..Event::new(EventKind::Points, None)
            });
        }
    }

    #[inline(always)]
    pub(crate) fn finish_if_decided(&mut self) -> bool {
        if self.seated.len() >= 2 && (self.state.game.time_us as f64) < rint(self.world.rules().timeout * 1e6) {
            return false;
        }
        self.state.game.phase = Phase::Over;
        for &index in &self.seated {
            self.output.send(index, Message::Dead);
            self.output.send(index, Message::GameFinishes);
            self.output.record(Event {
                value: self.state.robots[index].points,
                ..Event::of(EventKind::Survival, index)
            });
        }
        true
    }
}
