//! Two runs of a game on one chart, with the error between them.

use std::ops::Range;

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use rebattle_engine::math::max;

use super::axes::{Axes, ChartAxis, top_of_scale};
use super::canvas::{ChartArea, DrawResult, FAINT_INK, INK};
use super::error::ChartError;
use super::picture::Picture;
use super::sheet::{SheetHeading, SheetSize, draw_sheet};
use super::style::{ChartedRobot, RobotStyle, back_to_front, choose_styles};
use crate::Result;
use crate::compare::Comparison;
use crate::curve::{Curve, CurvePoint};

const SIZE: SheetSize = SheetSize {
    width: 1200,
    height: 720,
};
/// Every curve is thinned to this many columns.
const COLUMNS: usize = 600;
/// An axis of errors reaches at least this high, however tiny they are.
const LEAST_ERROR_SCALE: f64 = 1e-30;

/// Draws each robot's energy on both sides, and how far apart the sides are over time.
pub fn comparison_picture(comparison: &Comparison) -> Result<Picture> {
    let energy_errors = comparison.overlay.energy_error.thinned(COLUMNS);
    let [old_end, new_end] = comparison.overlay.ends;
    let time = match energy_errors.first() {
        Some(first) => first.time..max(old_end, new_end),
        None => return Err(ChartError::NoCommonTick.into()),
    };
    let styles = choose_styles(&charted_robots(comparison), &[])?;
    let charted = ChartedComparison {
        comparison,
        styles: &styles,
        time,
    };
    draw_sheet(&heading(comparison, &styles), SIZE, |area| {
        let (upper, lower) = area.split_vertically(60.percent_height());
        charted.draw_energies(&upper)?;
        charted.draw_errors(&lower, &energy_errors)
    })
}

/// Gives the most merit to the robots whose energies end furthest apart, so that those are highlighted.
fn charted_robots(comparison: &Comparison) -> Vec<ChartedRobot<'_>> {
    let overlay = &comparison.overlay;
    let mut robots = Vec::new();
    for (robot, [old, new]) in overlay.robots.iter().zip(&overlay.energy) {
        robots.push(ChartedRobot {
            label: &robot.label,
            colour: robot.colour,
            merit: (old.last_value() - new.last_value()).abs(),
        });
    }
    robots
}

fn heading<'a>(comparison: &Comparison, styles: &'a [RobotStyle]) -> SheetHeading<'a> {
    let verdict = match &comparison.departure {
        Some(departure) => format!("departs at tick {} ({} s)", departure.tick, departure.time),
        None => "no difference".to_owned(),
    };
    let [old, new] = comparison.sides;
    SheetHeading {
        title: format!("Game {}: {verdict}", comparison.overlay.game),
        subtitle: format!("broad and pale: {old}; fine and dark: {new}"),
        styles,
        key: "┊ first difference",
    }
}

/// This holds what the panels of a comparison are drawn from.
struct ChartedComparison<'a> {
    comparison: &'a Comparison,
    styles: &'a [RobotStyle],
    /// The longer side covers this game time, in seconds.
    time: Range<f64>,
}

impl ChartedComparison<'_> {
    fn draw_energies(&self, area: &ChartArea) -> DrawResult {
        let energies = &self.comparison.overlay.energy;
        let all_points = energies.iter().flatten().flat_map(|curve| curve.thinned(COLUMNS));
        let y_axis = ChartAxis::amount("energy", top_of_scale(all_points.map(|point| point.value)));
        let axes = Axes::draw(area, "Energy", ChartAxis::time(self.time.clone()), y_axis)?;

        let [old_end, new_end] = self.comparison.overlay.ends;
        for robot in back_to_front(self.styles) {
            let style = &self.styles[robot];
            let [old, new] = &energies[robot];
            let old_width = if style.is_highlighted { 7 } else { 2 };
            let old_stroke = style.colour.mix(0.28).stroke_width(old_width);
            area.draw(&PathElement::new(axes.pixels(&points_until(old, old_end)), old_stroke))?;
            style.draw_line(area, axes.pixels(&points_until(new, new_end)))?;
        }
        self.mark_departure(area, &axes)
    }

    /// Draws the error in energy and, if positions are known on both sides, the error in position beside it.
    fn draw_errors(&self, area: &ChartArea, energy_errors: &[CurvePoint]) -> DrawResult {
        let position_errors = self.comparison.overlay.position_error.thinned(COLUMNS);
        let panel_count = if position_errors.is_empty() { 1 } else { 2 };
        let panels = area.split_evenly((1, panel_count));
        self.draw_error(&panels[0], "Largest error in energy", "energy", energy_errors)?;
        if let Some(panel) = panels.get(1) {
            self.draw_error(panel, "Largest error in position", "distance", &position_errors)?;
        }
        Ok(())
    }

    fn draw_error(&self, area: &ChartArea, title: &str, unit: &str, errors: &[CurvePoint]) -> DrawResult {
        let top = max(top_of_scale(errors.iter().map(|error| error.value)), LEAST_ERROR_SCALE);
        let axes = Axes::draw(
            area,
            title,
            ChartAxis::time(self.time.clone()),
            ChartAxis::amount(unit, top),
        )?;
        area.draw(&PathElement::new(axes.pixels(errors), INK.stroke_width(2)))?;
        self.mark_departure(area, &axes)
    }

    /// Draws a dashed vertical line at the first difference, if there is one.
    fn mark_departure(&self, area: &ChartArea, axes: &Axes) -> DrawResult {
        let Some(departure) = &self.comparison.departure else {
            return Ok(());
        };
        let bottom = axes.pixel(departure.time, axes.y_range().start);
        let top = axes.pixel(departure.time, axes.y_range().end);
        area.draw(&DashedPathElement::new(vec![bottom, top], 4, 4, FAINT_INK))
    }
}

/// Thins a curve, and holds its last value until the time at which its side ends.
fn points_until(curve: &Curve, end: f64) -> Vec<CurvePoint> {
    let mut points = curve.thinned(COLUMNS);
    points.push(CurvePoint {
        time: end,
        value: curve.last_value(),
    });
    points
}
