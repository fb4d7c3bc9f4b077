//! The lines and circles that robots draw to debug themselves.

use rebattle_engine::math::{Vec2, dir};
use rebattle_engine::{Command, Robot, RobotId};
use rebattle_log::Frame;
use serde::Serialize;

use crate::numbers::round_to_hundredths;

/// A drawing is left out unless all its numbers are smaller than this, which also leaves out any with a NaN.
const COORDINATE_LIMIT: f64 = 1e9;

/// These are all the drawings of a game so far.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Drawings {
    /// Each row holds the indices of a frame and a robot, and then a line's ends or a circle's centre and radius.
    rows: Vec<Vec<f64>>,
}

impl Drawings {
    /// Adds the drawings of a frame. A robot drew from where it was when it last looked, which is before the tick moved
    /// it, so this needs the robots as they were then.
    pub fn add_frame(&mut self, frame_index: usize, frame: &Frame, robots_before: &[Robot]) {
        for (robot_index, robot) in robots_before.iter().enumerate() {
            for input in frame.batch(RobotId::at(robot_index)) {
                match input.command() {
                    Some(&Command::DebugLine([start_angle, start_distance, end_angle, end_distance])) => {
                        let start = point_from(robot, start_angle, start_distance);
                        let end = point_from(robot, end_angle, end_distance);
                        self.add(frame_index, robot_index, &[start.x, start.y, end.x, end.y]);
                    }
                    Some(&Command::DebugCircle([angle, distance, radius])) => {
                        let centre = point_from(robot, angle, distance);
                        self.add(frame_index, robot_index, &[centre.x, centre.y, radius.abs()]);
                    }
                    _ => {}
                }
            }
        }
    }

    fn add(&mut self, frame_index: usize, robot_index: usize, numbers: &[f64]) {
        if !numbers.iter().all(|number| number.abs() < COORDINATE_LIMIT) {
            return;
        }
        let mut row = Vec::with_capacity(2 + numbers.len());
        row.extend([frame_index as f64, robot_index as f64]);
        row.extend(numbers.iter().copied().map(round_to_hundredths));
        self.rows.push(row);
    }
}

/// Returns the point at a distance from a robot, and at an angle from its heading.
fn point_from(robot: &Robot, angle: f64, distance: f64) -> Vec2 {
    robot.centre() + dir(robot.heading + angle) * distance
}
