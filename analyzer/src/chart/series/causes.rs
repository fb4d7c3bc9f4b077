//! The chart of the damage that each robot took in a mean game, as a bar that is divided by cause.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use rebattle_log::Harm;

use super::charted::ChartedSeries;
use super::rows::{FOOTER_HEIGHT, RowNames, RowOptions, RowPanel, rounded_energy};
use crate::chart::axes::top_of_scale;
use crate::chart::canvas::{ChartArea, DrawResult, FAINT_INK};
use crate::chart::sheet::PANEL_INDENT;
use crate::chart::text::{LABEL_SIZE, draw_text, font, text_width};

const ROWS: RowOptions = RowOptions {
    title: "Damage taken a game, by cause",
    names: RowNames::Label,
    space_above: 0,
    space_below: FOOTER_HEIGHT,
};
/// The total that follows the longest bar gets this many pixels.
const SPACE_FOR_TOTAL: i32 = 36;
/// These are in the order of [`Harm::NAMES`].
const HARM_COLOURS: [RGBColor; 6] = [
    RGBColor(0x33, 0x4e, 0x68),
    RGBColor(0xe0, 0x8e, 0x45),
    RGBColor(0x9a, 0xa5, 0xb1),
    RGBColor(0xb5, 0x33, 0x5a),
    RGBColor(0x7f, 0xb8, 0xd8),
    RGBColor(0xd9, 0xd2, 0xb6),
];

pub fn draw(area: &ChartArea, series: &ChartedSeries) -> DrawResult {
    let panel = RowPanel::draw(area, series, &ROWS)?;
    let top = top_of_scale(panel.rows.iter().map(|row| series.robots[row.rank].totals.taken.mean()));
    let x_of = |energy: f64| panel.left + (energy / top * f64::from(panel.width - SPACE_FOR_TOTAL)) as i32;
    let half_height = panel.half_bar_height();

    for row in &panel.rows {
        let mut total = 0.0;
        for (taken, colour) in series.robots[row.rank].totals.taken_by.iter().zip(HARM_COLOURS) {
            let top_left = (x_of(total), row.y - half_height);
            total += taken.mean();
            let bottom_right = (x_of(total), row.y + half_height);
            panel
                .area
                .draw(&Rectangle::new([top_left, bottom_right], colour.filled()))?;
        }
        let after_bar = (x_of(total) + 6, row.y);
        draw_text(
            &panel.area,
            &rounded_energy(total),
            after_bar,
            HPos::Left,
            font(LABEL_SIZE, &FAINT_INK),
        )?;
    }
    draw_key(&panel.area, panel.footer_y())
}

/// Draws a line that names each cause beside a square of its colour.
fn draw_key(area: &ChartArea, y: i32) -> DrawResult {
    let mut x = PANEL_INDENT;
    for (name, colour) in Harm::NAMES.iter().zip(HARM_COLOURS) {
        area.draw(&Rectangle::new([(x, y - 5), (x + 10, y + 5)], colour.filled()))?;
        draw_text(area, name, (x + 14, y), HPos::Left, font(LABEL_SIZE, &FAINT_INK))?;
        x += 26 + text_width(name, LABEL_SIZE);
    }
    Ok(())
}
