//! This module has the rules for a robot's energy.

use super::simulation::Simulation;
use crate::event::Event;
use crate::math::min;
use crate::rules::Rules;
use crate::state::{Life, Robot};

impl<C: ?Sized> Simulation<C> {
    /// Changes the energy of the event's robot, and records the event. No other code changes a robot's energy, so the
    /// events add up to it.
    pub(super) fn change_energy(&mut self, event: Event, change: f64) {
        let id = event.robot.expect("energy belongs to a robot");
        let robot = &mut self.state.robots[id.index()];
        let energy = min(robot.energy + change, self.world.rules().max_energy);
        self.output.record(Event {
            change: energy - robot.energy,
            energy,
            ..event
        });
        robot.energy = energy;
        if energy <= 0.0 && robot.is_alive() {
            robot.life = Life::Dying;
            // A robot gets no credit for its own death.
            robot.killer = if event.by == Some(id) { None } else { event.by };
        }
    }
}

impl Robot {
    /// Returns its energy as robots are told it, which is to the nearest level.
    pub(super) fn energy_level(&self, rules: &Rules) -> f64 {
        let step = f64::from(rules.energy_levels);
        (self.energy / step).round_ties_even() * step
    }
}
