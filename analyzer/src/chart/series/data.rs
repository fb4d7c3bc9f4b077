//! What the charts of many games need, gathered in one pass and in memory that doesn't grow with the games.

use std::collections::BTreeMap;

use rebattle_engine::math::max;
use rebattle_engine::{Robot, RobotId};
use rebattle_log::{Chunk, GamePart, GameRecord, Log, LoggedEvent, Thousandths};

use crate::Result;
use crate::curve::Curve;
use crate::stats::{Sample, Stats};

/// Energy is sampled at this many times. When a game outlasts them, every other one goes, and the step doubles.
const SAMPLED_TIMES: usize = 256;
const FIRST_STEP_US: u64 = 12_500;

/// This is what has been gathered from the games so far.
#[derive(Default)]
pub struct SeriesData {
    pub stats: Stats,
    /// The key is the robot's label.
    pub robots: BTreeMap<String, RobotSeries>,
    pub games: u64,
    pub longest_game_us: u64,
    /// The step between sampled times has doubled this often.
    doublings: u32,
    /// There is one for each robot of the game that is being read.
    current_game: Vec<GameEnergy>,
}

/// These are one robot's figures over all its games.
pub struct RobotSeries {
    pub colour: u32,
    /// The curve gives its total points after each game of the series.
    pub total_points: Curve,
    /// This is its energy at each sampled time, and then at the end. It keeps its last energy once a game is over.
    pub energy: Vec<Sample>,
    /// It dealt this much damage to the robot with each label.
    pub dealt_to: BTreeMap<String, Thousandths>,
}

/// This is one robot's energy through the game that is being read.
struct GameEnergy {
    /// It had these energies at the sampled times so far.
    sampled: Vec<Thousandths>,
    latest: Thousandths,
}

impl SeriesData {
    /// Returns the game time between one sample of energy and the next, in microseconds.
    pub fn step_us(&self) -> u64 {
        FIRST_STEP_US << self.doublings
    }

    /// Takes in the next part of a whole game.
    pub fn add(&mut self, log: &Log, part: GamePart) -> Result<()> {
        match part {
            GamePart::Chunk { chunk, events } => self.add_chunk(&chunk, &events)?,
            GamePart::End(game) => self.add_game(log, &game),
        }
        Ok(())
    }

    fn add_chunk(&mut self, chunk: &Chunk, events: &[LoggedEvent]) -> Result<()> {
        if chunk.ticks().start == 0 {
            self.current_game = chunk.keyframe()?.robots.iter().map(GameEnergy::new).collect();
        }
        for event in events {
            if event.kind.changes_energy()
                && let Some(robot) = event.robot
            {
                self.change_energy(robot, chunk.time_us(event.tick), event.energy);
            }
        }
        Ok(())
    }

    fn change_energy(&mut self, robot: RobotId, time_us: u64, new_energy: Thousandths) {
        self.stretch_samples_to(time_us);
        let samples_due = self.samples_before(time_us);
        let Some(energy) = self.current_game.get_mut(robot.index()) else {
            return;
        };
        if energy.sampled.len() < samples_due {
            energy.sampled.resize(samples_due, energy.latest);
        }
        energy.latest = new_energy.max(Thousandths::ZERO);
    }

    fn add_game(&mut self, log: &Log, game: &GameRecord) {
        self.stretch_samples_to(game.time_us.end);
        self.stats.add(log, game);
        self.games += 1;
        self.longest_game_us = self.longest_game_us.max(game.time_us.end);

        let roster = &log.header.robots;
        for (index, energy) in self.current_game.iter().enumerate() {
            let robot = &roster[index];
            let series = self
                .robots
                .entry(robot.label.clone())
                .or_insert_with(|| RobotSeries::new(robot.colour));
            series.add_points(self.games, game.robots[index].points);
            series.add_energy(energy);
            for (victim, blows) in game.victims_of(RobotId::at(index)) {
                series.add_dealt(&roster[victim.index()].label, blows.damage);
            }
        }
    }

    /// Returns how many of the sampled times are before this one.
    fn samples_before(&self, time_us: u64) -> usize {
        time_us.div_ceil(self.step_us()) as usize
    }

    /// Doubles the step until the sampled times reach this one.
    fn stretch_samples_to(&mut self, time_us: u64) {
        while self.samples_before(time_us) >= SAMPLED_TIMES {
            self.doublings += 1;
            for energy in &mut self.current_game {
                energy.double_step();
            }
            for series in self.robots.values_mut() {
                series.double_step();
            }
        }
    }
}

impl RobotSeries {
    fn new(colour: u32) -> RobotSeries {
        RobotSeries {
            colour,
            total_points: Curve::starting_at(0.0, 0.0),
            energy: vec![Sample::default(); SAMPLED_TIMES + 1],
            dealt_to: BTreeMap::new(),
        }
    }

    /// Adds the points of the series' game with this number. The curve stays level over games that the robot sat out.
    fn add_points(&mut self, game: u64, points: Thousandths) {
        let curve = &mut self.total_points;
        let total_before = curve.last_value();
        curve.push(max(curve.last_time(), game as f64 - 1.0), total_before);
        curve.push(game as f64, total_before + points.to_f64());
    }

    fn add_energy(&mut self, game: &GameEnergy) {
        for (index, sample) in self.energy.iter_mut().enumerate() {
            sample.add(game.sampled.get(index).copied().unwrap_or(game.latest));
        }
    }

    fn add_dealt(&mut self, victim: &str, damage: Thousandths) {
        let total = self.dealt_to.entry(victim.to_owned()).or_default();
        *total = total.saturating_add(damage);
    }

    /// Keeps every other sample. The new times are past every game so far, so they get the energy at the end.
    fn double_step(&mut self) {
        self.energy = (0..=SAMPLED_TIMES)
            .map(|index| self.energy[(2 * index).min(SAMPLED_TIMES)])
            .collect();
    }
}

impl GameEnergy {
    fn new(robot: &Robot) -> GameEnergy {
        GameEnergy {
            sampled: Vec::new(),
            latest: Thousandths::truncated(robot.energy),
        }
    }

    fn double_step(&mut self) {
        self.sampled = self.sampled.iter().copied().step_by(2).collect();
    }
}
