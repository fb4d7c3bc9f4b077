//! The chart of each robot's total points, game by game.

use super::charted::ChartedSeries;
use crate::chart::axes::{Axes, ChartAxis, top_of_scale};
use crate::chart::canvas::{ChartArea, DrawResult};
use crate::chart::style::back_to_front;

pub fn draw(area: &ChartArea, series: &ChartedSeries) -> DrawResult {
    let games = series.data.games as f64;
    let top = top_of_scale(series.robots.iter().map(|robot| robot.totals.points.total()));
    let x_axis = ChartAxis::count("games played", games);
    let y_axis = ChartAxis::amount("points, in all", top);
    let axes = Axes::draw(area, "Score race", x_axis, y_axis)?;

    for rank in back_to_front(&series.styles) {
        let style = &series.styles[rank];
        let mut total_points = series.robots[rank].series.total_points.clone();
        total_points.hold_until(games);
        let columns = if style.is_highlighted { 200 } else { 60 };
        style.draw_line(area, axes.pixels(&total_points.thinned(columns)))?;
    }
    Ok(())
}
