//! A panel with two axes and a grid.

use std::ops::Range;

use plotters::coord::CoordTranslate;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use rebattle_engine::math::max;

use super::canvas::{ChartArea, DrawResult, FAINT_INK, GRID, PALE_INK, Pixel, area_height, area_width};
use super::sheet::draw_panel_title;
use super::text::{LABEL_SIZE, font, short_number};
use crate::curve::CurvePoint;

/// The horizontal axis spans at least this much, so that a game of no length still has one.
const SHORTEST_X_RANGE: f64 = 0.05;
const PIXELS_PER_X_LABEL: usize = 70;
const PIXELS_PER_Y_LABEL: usize = 48;

/// Returns the top of a scale that starts at 0, which is a little above the highest value.
pub fn top_of_scale(values: impl IntoIterator<Item = f64>) -> f64 {
    let highest = values.into_iter().fold(0.0, max);
    if highest > 0.0 { highest * 1.06 } else { 1.0 }
}

/// This describes one axis of a chart.
pub struct ChartAxis<'a> {
    caption: &'a str,
    range: Range<f64>,
    labels: AxisLabels,
}

/// This says which of an axis's grid lines get a number.
#[derive(Clone, Copy)]
enum AxisLabels {
    All,
    WholeNumbers,
}

impl<'a> ChartAxis<'a> {
    /// Makes an axis of game time, in seconds.
    pub fn time(range: Range<f64>) -> ChartAxis<'a> {
        ChartAxis {
            caption: "time (s)",
            range,
            labels: AxisLabels::All,
        }
    }

    /// Makes an axis from 0 to `top`.
    pub fn amount(caption: &'a str, top: f64) -> ChartAxis<'a> {
        ChartAxis {
            caption,
            range: 0.0..top,
            labels: AxisLabels::All,
        }
    }

    /// Makes an axis from 0 to `top` for things that are whole, however few of them there are.
    pub fn count(caption: &'a str, top: f64) -> ChartAxis<'a> {
        ChartAxis {
            caption,
            range: 0.0..top,
            labels: AxisLabels::WholeNumbers,
        }
    }

    fn label(&self, value: f64) -> String {
        match self.labels {
            AxisLabels::WholeNumbers if value.fract() != 0.0 => String::new(),
            _ => short_number(value),
        }
    }
}

/// Axes that have been drawn say where a point belongs in their area.
pub struct Axes {
    coordinates: Cartesian2d<RangedCoordf64, RangedCoordf64>,
    /// The coordinates give pixels of the whole sheet, on which the area's top left corner is here.
    area_corner: Pixel,
}

impl Axes {
    /// Draws a panel's title, its axes and its grid.
    pub fn draw(area: &ChartArea, title: &str, x_axis: ChartAxis, y_axis: ChartAxis) -> DrawResult<Axes> {
        draw_panel_title(area, title)?;
        let x_start = x_axis.range.start;
        let x_end = max(x_axis.range.end, x_start + SHORTEST_X_RANGE);
        let mut chart = ChartBuilder::on(area)
            .margin_top(48)
            .margin_right(26)
            .margin_left(8)
            .x_label_area_size(46)
            .y_label_area_size(66)
            .build_cartesian_2d(x_start..x_end, y_axis.range.clone())?;
        chart
            .configure_mesh()
            .x_desc(x_axis.caption)
            .y_desc(y_axis.caption)
            .x_labels(area_width(area) as usize / PIXELS_PER_X_LABEL)
            .y_labels(area_height(area) as usize / PIXELS_PER_Y_LABEL)
            .x_label_formatter(&|value| x_axis.label(*value))
            .y_label_formatter(&|value| y_axis.label(*value))
            .label_style(font(LABEL_SIZE, &FAINT_INK))
            .axis_desc_style(font(LABEL_SIZE, &FAINT_INK))
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(PALE_INK)
            .draw()?;
        Ok(Axes {
            coordinates: chart.as_coord_spec().clone(),
            area_corner: area.get_base_pixel(),
        })
    }

    /// Returns the pixel of the area at which a point is drawn.
    pub fn pixel(&self, x: f64, y: f64) -> Pixel {
        let (sheet_x, sheet_y) = self.coordinates.translate(&(x, y));
        let (left, top) = self.area_corner;
        (sheet_x - left, sheet_y - top)
    }

    /// Returns the pixels of the area at which a curve's points are drawn.
    pub fn pixels(&self, points: &[CurvePoint]) -> Vec<Pixel> {
        points.iter().map(|point| self.pixel(point.time, point.value)).collect()
    }

    /// Returns the values that the vertical axis spans.
    pub fn y_range(&self) -> Range<f64> {
        self.coordinates.get_y_range()
    }
}
