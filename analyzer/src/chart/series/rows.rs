//! A panel with a named row for each of a few robots, which the standings, the causes and who hurt whom all use.

use plotters::style::text_anchor::HPos;

use super::charted::ChartedSeries;
use crate::chart::canvas::{ChartArea, DrawResult, INK, area_height, area_width};
use crate::chart::sheet::{PANEL_INDENT, draw_panel_title};
use crate::chart::style::RobotStyle;
use crate::chart::text::{LABEL_SIZE, draw_text, fit_text, font, short_number, text_width};

/// At most this many robots get a row.
const MOST_ROWS: usize = 12;
const TALLEST_ROW: i32 = 56;
const GAP_AFTER_NAMES: i32 = 12;
/// A line of text below the rows needs this much space.
pub const FOOTER_HEIGHT: i32 = 34;

/// This says what a chart wants of its rows.
pub struct RowOptions {
    pub title: &'static str,
    pub names: RowNames,
    /// So many pixels are kept free between the title and the first row.
    pub space_above: i32,
    /// So many pixels are kept free below the last row.
    pub space_below: i32,
}

/// This says what is written at the left of each row.
#[derive(Clone, Copy)]
pub enum RowNames {
    Label,
    NumberAndLabel,
}

/// This is a panel whose title and names are drawn, and whose rows are yet to be filled.
pub struct RowPanel<'a> {
    /// This is the area below the title.
    pub area: ChartArea<'a>,
    pub rows: Vec<RobotRow>,
    pub row_height: i32,
    /// The free space to the right of the names begins here.
    pub left: i32,
    /// That space is this wide.
    pub width: i32,
}

/// This is one robot's row.
pub struct RobotRow {
    pub rank: usize,
    /// This is the middle of the row.
    pub y: i32,
}

impl<'a> RowPanel<'a> {
    /// Draws the title and the robots' names.
    pub fn draw(area: &ChartArea<'a>, series: &ChartedSeries, options: &RowOptions) -> DrawResult<RowPanel<'a>> {
        let ranks = shown_ranks(&series.styles);
        let mut title = options.title.to_owned();
        if ranks.len() < series.robots.len() {
            title += &format!(" ({} of {})", ranks.len(), series.robots.len());
        }
        let area = draw_panel_title(area, &title)?;
        let height_of_rows = area_height(&area) - options.space_above - options.space_below;
        let row_height = (height_of_rows / ranks.len() as i32).min(TALLEST_ROW);

        let mut rows = Vec::new();
        let mut widest_name = 0;
        let mut y = options.space_above + row_height / 2;
        for rank in ranks {
            let name = options.names.of(series, rank);
            let name = fit_text(&name, LABEL_SIZE, area_width(&area) * 3 / 10);
            draw_text(&area, &name, (PANEL_INDENT, y), HPos::Left, font(LABEL_SIZE, &INK))?;
            widest_name = widest_name.max(text_width(&name, LABEL_SIZE));
            rows.push(RobotRow { rank, y });
            y += row_height;
        }

        let left = PANEL_INDENT + widest_name + GAP_AFTER_NAMES;
        let width = area_width(&area) - left - PANEL_INDENT;
        Ok(RowPanel {
            area,
            rows,
            row_height,
            left,
            width,
        })
    }

    /// Returns how far a bar reaches above and below the middle of its row.
    pub fn half_bar_height(&self) -> i32 {
        self.row_height * 3 / 10
    }

    /// Returns the middle of a line of text below the last row.
    pub fn footer_y(&self) -> i32 {
        self.rows.last().map_or(0, |row| row.y + self.row_height / 2 + 18)
    }
}

impl RowNames {
    fn of(self, series: &ChartedSeries, rank: usize) -> String {
        let label = series.robots[rank].label;
        match self {
            RowNames::Label => label.to_owned(),
            RowNames::NumberAndLabel => format!("{}  {label}", rank + 1),
        }
    }
}

/// Returns the ranks that get a row, in order. The highlighted robots have the first claim, and then the best.
fn shown_ranks(styles: &[RobotStyle]) -> Vec<usize> {
    let mut ranks: Vec<usize> = (0..styles.len()).collect();
    ranks.sort_by_key(|&rank| !styles[rank].is_highlighted);
    ranks.truncate(MOST_ROWS);
    ranks.sort_unstable();
    ranks
}

/// Formats an amount of energy for a row: to one decimal if it is below 10, and otherwise whole.
pub fn rounded_energy(energy: f64) -> String {
    if energy < 10.0 {
        short_number((energy * 10.0).round() / 10.0)
    } else {
        short_number(energy.round())
    }
}
