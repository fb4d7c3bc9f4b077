//! The charts of a game that have a line for each robot over time: energy, damage and score.

use super::charted::ChartedGame;
use super::curves::RobotCurves;
use crate::chart::axes::{Axes, ChartAxis, top_of_scale};
use crate::chart::canvas::{ChartArea, DrawResult, Pixel, area_width};
use crate::chart::seconds;
use crate::chart::style::{RobotStyle, back_to_front, highlighted};
use crate::curve::{Curve, CurvePoint};

/// Lines that are drawn apart need this much more of the scale above the highest value.
const HEADROOM_FOR_SPREAD: f64 = 1.05;

pub fn draw_energy(area: &ChartArea, game: &ChartedGame) -> DrawResult {
    let chart = TimeChart {
        title: "Energy",
        unit: "energy",
        curve: |robot| &robot.energy,
        spread: 0,
    };
    chart.draw(area, game)
}

pub fn draw_dealt(area: &ChartArea, game: &ChartedGame) -> DrawResult {
    let chart = TimeChart {
        title: "Damage dealt",
        unit: "energy, in all",
        curve: |robot| &robot.dealt,
        spread: 0,
    };
    chart.draw(area, game)
}

pub fn draw_taken(area: &ChartArea, game: &ChartedGame) -> DrawResult {
    let chart = TimeChart {
        title: "Damage taken",
        unit: "energy, in all",
        curve: |robot| &robot.taken,
        spread: 0,
    };
    chart.draw(area, game)
}

pub fn draw_score(area: &ChartArea, game: &ChartedGame) -> DrawResult {
    let chart = TimeChart {
        title: "Score (equal lines drawn apart)",
        unit: "points",
        curve: |robot| &robot.score,
        spread: 3,
    };
    chart.draw(area, game)
}

/// This describes a chart of one of each robot's curves.
struct TimeChart {
    title: &'static str,
    unit: &'static str,
    curve: fn(&RobotCurves) -> &Curve,
    /// Highlighted lines are drawn this many pixels apart, for values that many robots share.
    spread: i32,
}

impl TimeChart {
    fn draw(&self, area: &ChartArea, game: &ChartedGame) -> DrawResult {
        let lines = self.thinned_lines(area, game);
        let mut top = top_of_scale(lines.iter().flatten().map(|point| point.value));
        if self.spread > 0 {
            top *= HEADROOM_FOR_SPREAD;
        }
        let time = seconds(game.record.time_us.start)..seconds(game.record.time_us.end);
        let axes = Axes::draw(
            area,
            self.title,
            ChartAxis::time(time),
            ChartAxis::amount(self.unit, top),
        )?;

        let shifts = self.shifts(game.styles);
        for robot in back_to_front(game.styles) {
            let pixels = lines[robot]
                .iter()
                .map(|point| shifted_pixel(&axes, point, shifts[robot]));
            game.styles[robot].draw_line(area, pixels.collect())?;
        }
        // The crosses come last, so that no line covers them.
        for robot in back_to_front(game.styles) {
            if game.curves[robot].death.is_some()
                && let Some(end) = lines[robot].last()
            {
                game.styles[robot].draw_death(area, shifted_pixel(&axes, end, shifts[robot]))?;
            }
        }
        Ok(())
    }

    /// Returns each robot's line, with as much detail as the area can show. Grey lines get less.
    fn thinned_lines(&self, area: &ChartArea, game: &ChartedGame) -> Vec<Vec<CurvePoint>> {
        let mut lines = Vec::new();
        for (curves, style) in game.curves.iter().zip(game.styles) {
            let column_width = if style.is_highlighted { 2 } else { 12 };
            let columns = area_width(area) as usize / column_width;
            lines.push((self.curve)(curves).thinned(columns));
        }
        lines
    }

    /// Returns how many pixels each robot's line is moved down. Highlighted lines fan out around their true place.
    fn shifts(&self, styles: &[RobotStyle]) -> Vec<i32> {
        let highlighted = highlighted(styles);
        let middle_lane = highlighted.len() as i32 / 2;
        let mut shifts = vec![0; styles.len()];
        for (lane, robot) in highlighted.into_iter().enumerate() {
            shifts[robot] = (lane as i32 - middle_lane) * self.spread;
        }
        shifts
    }
}

/// Returns a point's pixel, moved down by `shift` but never below the horizontal axis.
fn shifted_pixel(axes: &Axes, point: &CurvePoint, shift: i32) -> Pixel {
    let (_, axis_y) = axes.pixel(point.time, 0.0);
    let (x, y) = axes.pixel(point.time, point.value);
    (x, (y + shift).min(axis_y))
}
