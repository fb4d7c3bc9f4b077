//! This module collects both sides of one game as curves, for a chart.

use rebattle_engine::State;
use rebattle_engine::math::max;
use rebattle_log::{Header, RobotEntry};

use crate::curve::Curve;

/// An overlay holds both sides of one game, and the errors between them, over time.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Overlay {
    /// The curves are of this game.
    pub game: u32,
    /// These robots played it.
    pub robots: Vec<RobotEntry>,
    /// This holds each robot's energy on the old side and on the new.
    pub energy: Vec<[Curve; 2]>,
    /// Each side's curves end at this time. One side's game may last longer than the other's.
    pub ends: [f64; 2],
    /// This follows the largest difference between the two sides in any robot's energy.
    pub energy_error: Curve,
    /// This follows the largest distance between a robot's two positions, where both are known.
    pub position_error: Curve,
}

impl Overlay {
    pub(crate) fn new(header: &Header, game: u32) -> Overlay {
        Overlay {
            game,
            robots: header.robots.clone(),
            energy: vec![Default::default(); header.robots.len()],
            ends: [0.0; 2],
            energy_error: Curve::default(),
            position_error: Curve::default(),
        }
    }

    /// Adds a tick of which only the robots' energies are known.
    pub(super) fn add_energies(
        &mut self,
        time: f64,
        old_energies: impl Iterator<Item = f64>,
        new_energies: impl Iterator<Item = f64>,
    ) {
        let mut largest_error = 0.0;
        for ([old_curve, new_curve], (old, new)) in self.energy.iter_mut().zip(old_energies.zip(new_energies)) {
            // A dead robot's energy can be negative. It is drawn as 0, but the error is of the true values.
            old_curve.step(time, max(old, 0.0));
            new_curve.step(time, max(new, 0.0));
            largest_error = max(largest_error, (old - new).abs());
        }
        self.energy_error.push(time, largest_error);
        self.ends = [time; 2];
    }

    /// Adds a tick that only one side has: 0 for the old, or 1 for the new. The curves begin where both sides have one.
    pub(crate) fn add_lone_state(&mut self, time: f64, side: usize, state: &State) {
        if self.energy_error == Curve::default() {
            return;
        }
        for (curves, robot) in self.energy.iter_mut().zip(&state.robots) {
            curves[side].step(time, max(robot.energy, 0.0));
        }
        self.ends[side] = time;
    }

    /// Adds a tick of which both states are known.
    pub(crate) fn add_states(&mut self, time: f64, old: &State, new: &State) {
        let old_energies = old.robots.iter().map(|robot| robot.energy);
        let new_energies = new.robots.iter().map(|robot| robot.energy);
        self.add_energies(time, old_energies, new_energies);

        let mut largest_distance = 0.0;
        for (old, new) in old.robots.iter().zip(&new.robots) {
            largest_distance = max(largest_distance, (old.centre() - new.centre()).length());
        }
        self.position_error.push(time, largest_distance);
    }
}
