//! This module writes the original's statistics file.

use std::collections::BTreeMap;
use std::io::{self, Write};

use rebattle_log::{Log, RobotResult};
use rebattle_robots::protocol::six_digits;

use super::names::OriginalNames;
use crate::Result;

/// The file goes robot by robot, and logs go game by game. So all of it is gathered here before any is written.
#[derive(Default)]
pub struct StatisticsFile {
    /// Robots are listed in the order in which they first played.
    robots: Vec<RobotStatistics>,
    /// This gives each robot's index in that list, by its label.
    indices: BTreeMap<String, usize>,
}

/// This is one robot's part of the file.
#[derive(Default)]
struct RobotStatistics {
    label: String,
    total_points: f64,
    lines: String,
}

impl StatisticsFile {
    /// Adds the finished games of the next sequence.
    pub fn add(&mut self, log: &Log) -> Result<()> {
        for game in log.games() {
            let game = game?;
            if !game.is_whole() {
                continue;
            }
            for (robot, result) in log.header.robots.iter().zip(&game.robots) {
                let statistics = self.find_or_add_robot(&robot.label);
                statistics.add_game(log.header.sequence, game.number, result);
            }
        }
        Ok(())
    }

    pub fn write(&self, names: &OriginalNames, out: &mut dyn Write) -> io::Result<()> {
        for robot in &self.robots {
            write!(out, "{}: \n{}", names.of(&robot.label), robot.lines)?;
        }
        Ok(())
    }

    fn find_or_add_robot(&mut self, label: &str) -> &mut RobotStatistics {
        if !self.indices.contains_key(label) {
            self.indices.insert(label.to_owned(), self.robots.len());
            self.robots.push(RobotStatistics {
                label: label.to_owned(),
                ..RobotStatistics::default()
            });
        }
        &mut self.robots[self.indices[label]]
    }
}

impl RobotStatistics {
    fn add_game(&mut self, sequence: u32, game: u32, result: &RobotResult) {
        let points = result.points.to_f64();
        self.total_points += points;
        self.lines += &format!(
            "Seq: {sequence}  Game: {game}  Pos: {}  Points: {}  Time Survived: {}  Total Points: {}\n",
            result.position,
            six_digits(points),
            six_digits(result.survival_us as f64 / 1e6),
            six_digits(self.total_points)
        );
    }
}
