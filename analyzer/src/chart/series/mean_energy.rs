//! The chart of each robot's mean energy over game time, with a band for its 95% interval.

use plotters::prelude::*;

use super::charted::ChartedSeries;
use super::data::{RobotSeries, SeriesData};
use crate::chart::axes::{Axes, ChartAxis, top_of_scale};
use crate::chart::canvas::{ChartArea, DrawResult, Pixel};
use crate::chart::seconds;
use crate::chart::style::{back_to_front, highlighted};
use crate::stats::Sample;

/// The scale goes this much higher than the means need, to leave space for the bands.
const HEADROOM_FOR_BANDS: f64 = 1.04;

/// This is a robot's energy at one game time, over all its games.
struct EnergyAt<'a> {
    time: f64,
    energy: &'a Sample,
}

pub fn draw(area: &ChartArea, series: &ChartedSeries) -> DrawResult {
    let mut lines = Vec::new();
    for robot in &series.robots {
        lines.push(energy_line(series.data, robot.series));
    }
    let top = top_of_scale(
        lines
            .iter()
            .flatten()
            .map(|point| point.energy.mean() * HEADROOM_FOR_BANDS),
    );
    let x_axis = ChartAxis::time(0.0..seconds(series.data.longest_game_us));
    let y_axis = ChartAxis::amount("energy", top);
    let axes = Axes::draw(area, "Mean energy, with 95% intervals", x_axis, y_axis)?;

    for rank in highlighted(&series.styles) {
        let fill = series.styles[rank].colour.mix(0.13).filled();
        area.draw(&Polygon::new(band_outline(&axes, &lines[rank]), fill))?;
    }
    for rank in back_to_front(&series.styles) {
        let every_other = lines[rank].iter().step_by(2);
        let pixels = every_other.map(|point| clamped_pixel(&axes, point.time, point.energy.mean()));
        series.styles[rank].draw_line(area, pixels.collect())?;
    }
    Ok(())
}

/// Returns a robot's energy at each sampled time, up to the end of the longest game.
fn energy_line<'a>(data: &SeriesData, robot: &'a RobotSeries) -> Vec<EnergyAt<'a>> {
    let step = seconds(data.step_us());
    let end = seconds(data.longest_game_us);
    let mut line = Vec::new();
    for (index, energy) in robot.energy.iter().enumerate() {
        let time = index as f64 * step;
        if time > end {
            break;
        }
        line.push(EnergyAt { time, energy });
    }
    line
}

/// Returns the outline of a line's interval: forwards along its upper edge, and back along its lower edge.
fn band_outline(axes: &Axes, line: &[EnergyAt]) -> Vec<Pixel> {
    let mut upper_edge = Vec::new();
    let mut lower_edge = Vec::new();
    for point in line {
        let mean = point.energy.mean();
        let interval = point.energy.interval().unwrap_or(0.0);
        upper_edge.push(clamped_pixel(axes, point.time, mean + interval));
        lower_edge.push(clamped_pixel(axes, point.time, mean - interval));
    }
    lower_edge.reverse();
    [upper_edge, lower_edge].concat()
}

/// Returns a point's pixel, with an energy that is off the scale drawn at the scale's end.
fn clamped_pixel(axes: &Axes, time: f64, energy: f64) -> Pixel {
    let range = axes.y_range();
    axes.pixel(time, energy.clamp(range.start, range.end))
}
