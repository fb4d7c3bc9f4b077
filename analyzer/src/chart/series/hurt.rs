//! The chart of who hurt whom: a grid with a row for each dealer and a column for each victim.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use rebattle_engine::math::max;

use super::charted::ChartedSeries;
use super::rows::{FOOTER_HEIGHT, RobotRow, RowNames, RowOptions, RowPanel, rounded_energy};
use crate::chart::canvas::{ChartArea, DrawResult, FAINT_INK, GRID, INK};
use crate::chart::sheet::PANEL_INDENT;
use crate::chart::text::{LABEL_SIZE, draw_text, font, text_width};

const ROWS: RowOptions = RowOptions {
    title: "Who hurt whom",
    names: RowNames::NumberAndLabel,
    space_above: 20,
    space_below: FOOTER_HEIGHT,
};
const FOOTER: &str = "energy a game that each row took from each column";
/// The cell with the most damage has this colour, and the others are paler.
const CELL_COLOUR: RGBColor = RGBColor(0x33, 0x4e, 0x68);
const WIDEST_CELL: i32 = 90;
/// A cell that is narrower than this gets a smaller font.
const NARROW_CELL: i32 = 34;
/// A cell with more than this share of the most damage is dark enough to need white text.
const DARK_SHARE: f64 = 0.55;

/// This is one cell of the grid.
struct DamageCell {
    left: i32,
    width: i32,
    /// This is the middle of its row.
    y: i32,
    height: i32,
    damage: f64,
    /// Its damage is this fraction of the most in any cell.
    share: f64,
}

pub fn draw(area: &ChartArea, series: &ChartedSeries) -> DrawResult {
    let panel = RowPanel::draw(area, series, &ROWS)?;
    let most = most_damage(series, &panel.rows);
    let width = (panel.width / panel.rows.len() as i32).min(WIDEST_CELL);

    let mut left = panel.left;
    for victim in &panel.rows {
        let number = (victim.rank + 1).to_string();
        draw_text(
            &panel.area,
            &number,
            (left + width / 2, 9),
            HPos::Center,
            font(LABEL_SIZE - 2, &INK),
        )?;
        for dealer in panel.rows.iter().filter(|dealer| dealer.rank != victim.rank) {
            let damage = mean_damage(series, dealer, victim);
            let cell = DamageCell {
                left,
                width,
                y: dealer.y,
                height: panel.row_height,
                damage,
                share: damage / most,
            };
            cell.draw(&panel.area)?;
        }
        left += width;
    }
    let footer_start = (PANEL_INDENT, panel.footer_y());
    draw_text(
        &panel.area,
        FOOTER,
        footer_start,
        HPos::Left,
        font(LABEL_SIZE, &FAINT_INK),
    )
}

/// Returns the damage that one robot dealt another, divided by all the games that the dealer played.
fn mean_damage(series: &ChartedSeries, dealer: &RobotRow, victim: &RobotRow) -> f64 {
    let dealer = &series.robots[dealer.rank];
    let victim = &series.robots[victim.rank];
    let total = dealer.series.dealt_to.get(victim.label).copied().unwrap_or_default();
    total.to_f64() / dealer.totals.points.count() as f64
}

/// Returns the most damage in any cell. It is never quite 0, so that it can be divided by.
fn most_damage(series: &ChartedSeries, rows: &[RobotRow]) -> f64 {
    let mut most = 1e-9;
    for dealer in rows {
        for victim in rows {
            most = max(most, mean_damage(series, dealer, victim));
        }
    }
    most
}

impl DamageCell {
    fn draw(&self, area: &ChartArea) -> DrawResult {
        let top_left = (self.left + 1, self.y - self.height / 2 + 1);
        let bottom_right = (self.left + self.width - 1, self.y + self.height / 2 - 1);
        let corners = [top_left, bottom_right];
        if self.share > 0.0 {
            let opacity = 0.08 + 0.92 * self.share;
            area.draw(&Rectangle::new(corners, CELL_COLOUR.mix(opacity).filled()))?;
            self.draw_figure(area)
        } else {
            area.draw(&Rectangle::new(corners, GRID.mix(0.4).filled()))
        }
    }

    /// Writes the damage in the cell, if it fits.
    fn draw_figure(&self, area: &ChartArea) -> DrawResult {
        let figure = rounded_energy(self.damage);
        let size = if self.width < NARROW_CELL {
            LABEL_SIZE - 3
        } else {
            LABEL_SIZE
        };
        if text_width(&figure, size) >= self.width {
            return Ok(());
        }
        let colour = if self.share > DARK_SHARE { WHITE } else { INK };
        draw_text(
            area,
            &figure,
            (self.left + self.width / 2, self.y),
            HPos::Center,
            font(size, &colour),
        )
    }
}
