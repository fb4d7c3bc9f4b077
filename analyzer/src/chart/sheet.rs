//! The frame of every picture: a heading and a legend, with titled panels below them.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{ChartArea, DrawResult, FAINT_INK, INK, area_width};
use super::error::ChartError;
use super::picture::Picture;
use super::style::{RobotStyle, legend_styles};
use super::text::{LABEL_SIZE, draw_text, fit_text, font, register_font, text_width};
use crate::Result;

/// The heading keeps this far from the sheet's left and right edges.
const HEADING_MARGIN: i32 = 24;
/// The panels keep this far from the sheet's left, right and bottom edges.
const PANEL_MARGIN: i32 = 10;
/// A panel's title begins this far into the panel, which lines it up with the heading.
pub(super) const PANEL_INDENT: i32 = HEADING_MARGIN - PANEL_MARGIN;
const PANEL_TITLE_HEIGHT: i32 = 44;

const TITLE_SIZE: u32 = 27;
const SUBTITLE_SIZE: u32 = 17;
const LEGEND_SIZE: u32 = LABEL_SIZE + 1;
const PANEL_TITLE_SIZE: u32 = 19;

const TITLE_Y: i32 = 32;
const SUBTITLE_Y: i32 = 61;
const LEGEND_Y: i32 = 92;
const PANEL_TITLE_Y: i32 = 24;

const LEGEND_ROW_HEIGHT: i32 = 24;
const WIDEST_LEGEND_NAME: i32 = 260;
/// An entry of the legend takes this much more than its text, for a sample of the line and the gaps around it.
const LEGEND_PADDING: i32 = 56;

/// This is the size of a sheet in pixels.
#[derive(Clone, Copy, Debug)]
pub struct SheetSize {
    /// The whole sheet is this wide.
    pub width: u32,
    /// The part below the heading is this high. The heading's own height depends on its legend.
    pub height: u32,
}

impl SheetSize {
    /// A chart that is shown alone usually has this size.
    pub(super) const ONE_CHART: SheetSize = SheetSize {
        width: 1100,
        height: 520,
    };
    /// A sheet that shows all the charts of a game, or of a series, has this size.
    pub(super) const ALL_CHARTS: SheetSize = SheetSize {
        width: 1400,
        height: 780,
    };
}

/// This is the top of a sheet.
pub struct SheetHeading<'a> {
    /// The title is shortened if it doesn't fit.
    pub title: String,
    /// The subtitle is shortened likewise.
    pub subtitle: String,
    /// The legend names those of these robots that are highlighted, and counts the rest.
    pub styles: &'a [RobotStyle],
    /// The key follows the legend, and explains the marks.
    pub key: &'a str,
}

/// Draws a heading, and lets `draw_panels` fill the rest of the sheet.
pub fn draw_sheet(
    heading: &SheetHeading,
    size: SheetSize,
    draw_panels: impl FnOnce(&ChartArea) -> DrawResult,
) -> Result<Picture> {
    register_font();
    let mut svg = String::new();
    write_svg(&mut svg, heading, size, draw_panels).map_err(|cause| ChartError::Drawing { cause })?;
    Ok(Picture { svg })
}

fn write_svg(
    svg: &mut String,
    heading: &SheetHeading,
    size: SheetSize,
    draw_panels: impl FnOnce(&ChartArea) -> DrawResult,
) -> DrawResult {
    let heading_width = size.width as i32 - 2 * HEADING_MARGIN;
    let legend = Legend::arrange(heading, heading_width);
    let heading_height = legend.bottom();
    let sheet = SVGBackend::with_string(svg, (size.width, size.height + heading_height as u32)).into_drawing_area();
    sheet.fill(&WHITE)?;

    let draw_line = |text: &str, y: i32, font_size: u32, colour: &RGBColor| {
        let text = fit_text(text, font_size, heading_width);
        draw_text(&sheet, &text, (HEADING_MARGIN, y), HPos::Left, font(font_size, colour))
    };
    draw_line(&heading.title, TITLE_Y, TITLE_SIZE, &INK)?;
    draw_line(&heading.subtitle, SUBTITLE_Y, SUBTITLE_SIZE, &FAINT_INK)?;
    legend.draw(&sheet)?;

    let (_, below_heading) = sheet.split_vertically(heading_height);
    draw_panels(&below_heading.margin(0, PANEL_MARGIN, PANEL_MARGIN, PANEL_MARGIN))?;
    sheet.present()
}

/// Draws a panel's title, and returns the area below it.
pub fn draw_panel_title<'a>(area: &ChartArea<'a>, title: &str) -> DrawResult<ChartArea<'a>> {
    let title = fit_text(title, PANEL_TITLE_SIZE, area_width(area) - 2 * PANEL_MARGIN);
    draw_text(
        area,
        &title,
        (PANEL_INDENT, PANEL_TITLE_Y),
        HPos::Left,
        font(PANEL_TITLE_SIZE, &INK),
    )?;
    Ok(area.margin(PANEL_TITLE_HEIGHT, 0, 0, 0))
}

/// The legend's entries flow from left to right, and wrap as words do.
struct Legend {
    entries: Vec<LegendEntry>,
    width: i32,
    /// The next entry goes this far along the last row, if it fits there.
    row_length: i32,
    row_y: i32,
}

struct LegendEntry {
    text: String,
    /// A robot's entry shows a sample of its line. The key has none.
    style: Option<RobotStyle>,
    x: i32,
    y: i32,
}

impl Legend {
    fn arrange(heading: &SheetHeading, width: i32) -> Legend {
        let mut legend = Legend {
            entries: Vec::new(),
            width,
            row_length: 0,
            row_y: LEGEND_Y,
        };
        for style in legend_styles(heading.styles) {
            let name = fit_text(&style.label, LEGEND_SIZE, WIDEST_LEGEND_NAME);
            legend.add(name, Some(style));
        }
        legend.add(heading.key.to_owned(), None);
        legend
    }

    fn add(&mut self, text: String, style: Option<RobotStyle>) {
        let length = text_width(&text, LEGEND_SIZE);
        if self.row_length + length > self.width {
            self.row_length = 0;
            self.row_y += LEGEND_ROW_HEIGHT;
        }
        self.entries.push(LegendEntry {
            text,
            style,
            x: HEADING_MARGIN + self.row_length,
            y: self.row_y,
        });
        self.row_length += length + LEGEND_PADDING;
    }

    fn bottom(&self) -> i32 {
        self.row_y + LEGEND_ROW_HEIGHT / 2
    }

    fn draw(&self, sheet: &ChartArea) -> DrawResult {
        for &LegendEntry {
            ref text,
            ref style,
            x,
            y,
        } in &self.entries
        {
            match style {
                Some(style) => {
                    style.draw_line(sheet, vec![(x, y), (x + 30, y)])?;
                    draw_text(sheet, text, (x + 36, y), HPos::Left, font(LEGEND_SIZE, &INK))?;
                }
                None => draw_text(sheet, text, (x, y), HPos::Left, font(LEGEND_SIZE, &FAINT_INK))?,
            }
        }
        Ok(())
    }
}
