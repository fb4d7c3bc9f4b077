//! The chart of each robot's mean points, as a bar with whiskers for its 95% interval.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::charted::ChartedSeries;
use super::rows::{RobotRow, RowNames, RowOptions, RowPanel};
use crate::chart::axes::top_of_scale;
use crate::chart::canvas::{ChartArea, DrawResult, FAINT_INK, INK};
use crate::chart::text::{LABEL_SIZE, draw_text, font, text_width};
use crate::stats::Estimate;

const ROWS: RowOptions = RowOptions {
    title: "Points a game, with 95% intervals",
    names: RowNames::NumberAndLabel,
    space_above: 0,
    space_below: 10,
};
const GAP_BEFORE_FIGURES: i32 = 10;

pub fn draw(area: &ChartArea, series: &ChartedSeries) -> DrawResult {
    let panel = RowPanel::draw(area, series, &ROWS)?;
    let points_of = |row: &RobotRow| series.robots[row.rank].totals.points_estimate();
    let figure_widths = panel
        .rows
        .iter()
        .map(|row| text_width(&figures(points_of(row)), LABEL_SIZE));
    let scale_width = panel.width - GAP_BEFORE_FIGURES - figure_widths.max().unwrap_or(0);
    let top = top_of_scale(panel.rows.iter().map(points_of).map(reach));
    let x_of = |points: f64| panel.left + (points.clamp(0.0, top) / top * f64::from(scale_width)) as i32;

    for row in &panel.rows {
        let points = points_of(row);
        let mean = points.mean;
        let half_height = panel.half_bar_height();
        let corners = [(panel.left, row.y - half_height), (x_of(mean), row.y + half_height)];
        let fill = series.styles[row.rank].colour.mix(0.75).filled();
        panel.area.draw(&Rectangle::new(corners, fill))?;
        if let Some(interval) = points.interval {
            draw_whiskers(&panel.area, x_of(interval.low), x_of(interval.high), row.y)?;
        }
        let right_end = (panel.left + panel.width, row.y);
        draw_text(
            &panel.area,
            &figures(points),
            right_end,
            HPos::Right,
            font(LABEL_SIZE, &FAINT_INK),
        )?;
    }
    Ok(())
}

/// Returns how far the scale must reach for a robot.
fn reach(points: Estimate) -> f64 {
    points.interval.map_or(points.mean, |interval| interval.high)
}

fn figures(points: Estimate) -> String {
    points.to_text(2)
}

fn draw_whiskers(area: &ChartArea, left: i32, right: i32, y: i32) -> DrawResult {
    let path = [
        (left, y - 4),
        (left, y + 4),
        (left, y),
        (right, y),
        (right, y - 4),
        (right, y + 4),
    ];
    area.draw(&PathElement::new(path, INK))
}
