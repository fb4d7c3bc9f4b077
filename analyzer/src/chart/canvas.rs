//! What all charts share: the sheet, its heading and legend, text that fits, and axes.

use std::ops::Range;
use std::sync::Once;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::UnicodeWidthChar;

use super::Picture;
use super::cast::Look;
use crate::{Error, Result, escape};

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Plot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// Text is measured in the first of these, which is bundled. The others are no wider.
const FONT: &str = "DejaVu Sans, Verdana, Arial, sans-serif";
pub const INK: RGBColor = RGBColor(0x22, 0x26, 0x2c);
pub const FAINT_INK: RGBColor = RGBColor(0x62, 0x6a, 0x75);
pub const RULE: RGBColor = RGBColor(0xe4, 0xe7, 0xeb);
pub const MARGIN: i32 = 24;
pub const SMALL: u32 = 15;
const LEGEND_ROW: i32 = 24;
const LEGEND_NAME: i32 = 260;

pub fn font(size: u32, colour: &RGBColor) -> TextStyle<'static> {
    (FONT, size).into_font().color(colour)
}

/// Writes text with its middle at this height.
pub fn write(area: &Area, text: &str, at: (i32, i32), side: HPos, style: TextStyle) -> Drawn {
    area.draw_text(text, &style.pos(Pos::new(side, VPos::Center)), at)
}

pub fn width_of(text: &str, size: u32) -> i32 {
    // The bundled font lacks the wide scripts, whose letters are square in any font that has them.
    let (wide, narrow): (Vec<char>, Vec<char>) = text.chars().partition(|it| it.width() == Some(2));
    let measured = (FONT, size)
        .into_font()
        .box_size(&String::from_iter(narrow))
        .map_or(0, |(width, _)| width);
    (measured + wide.len() as u32 * size * 7 / 8) as i32
}

/// Text that is safe to draw and at most this wide. The middle goes, since names often differ only at the end.
pub fn fitted(text: &str, size: u32, width: i32) -> String {
    let letters: Vec<char> = escape::line(text).chars().collect();
    let with = |kept: usize| {
        String::from_iter(
            letters[..kept - kept / 3]
                .iter()
                .chain(&['…'])
                .chain(&letters[letters.len() - kept / 3..]),
        )
    };
    let shorter = (1..letters.len().min(width.max(0) as usize / 4)).rev().map(with);
    std::iter::once(String::from_iter(&letters))
        .chain(shorter)
        .find(|text| width_of(text, size) <= width)
        .unwrap_or_default()
}

/// A number for an axis or a label.
pub fn short(value: &f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        1e6.. | ..1e-3 => format!("{:e}", format!("{value:.1e}").parse().unwrap_or(*value)),
        _ => ((value * 1e3).round() / 1e3).to_string(),
    }
}

/// The top of a sheet.
pub struct Heading<'a> {
    pub title: String,
    pub subtitle: String,
    pub legend: Vec<Look>,
    /// Explains the marks, after the legend.
    pub key: &'a str,
}

/// Draws a heading, and lets `draw` fill the rest of a sheet: this wide, and this high below the heading.
pub fn sheet(heading: &Heading, (width, height): (u32, u32), draw: impl FnOnce(&Area) -> Drawn) -> Result<Picture> {
    static FONTS: Once = Once::new();
    FONTS.call_once(|| _ = plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular()));
    let room = width as i32 - 2 * MARGIN;
    let names: Vec<String> = heading
        .legend
        .iter()
        .map(|look| fitted(&look.label, SMALL + 1, LEGEND_NAME))
        .chain([heading.key.to_owned()])
        .collect();
    let mut next = (0, 0);
    let places: Vec<(i32, i32)> = (names.iter().map(|name| width_of(name, SMALL + 1) + 56))
        .map(|length| {
            let place = if next.0 + length > room + 56 {
                (0, next.1 + LEGEND_ROW)
            } else {
                next
            };
            next = (place.0 + length, place.1);
            (MARGIN + place.0, 92 + place.1)
        })
        .collect();
    let top = 92 + next.1 + LEGEND_ROW / 2;
    let mut svg = String::new();
    let paint = |svg: &mut String| {
        let root = SVGBackend::with_string(svg, (width, height + top as u32)).into_drawing_area();
        root.fill(&WHITE)?;
        write(
            &root,
            &fitted(&heading.title, 27, room),
            (MARGIN, 32),
            HPos::Left,
            font(27, &INK),
        )?;
        write(
            &root,
            &fitted(&heading.subtitle, 17, room),
            (MARGIN, 61),
            HPos::Left,
            font(17, &FAINT_INK),
        )?;
        for ((look, name), &(x, y)) in heading.legend.iter().zip(&names).zip(&places) {
            look.stroke(&root, vec![(x, y), (x + 30, y)])?;
            write(&root, name, (x + 36, y), HPos::Left, font(SMALL + 1, &INK))?;
        }
        write(
            &root,
            heading.key,
            places[places.len() - 1],
            HPos::Left,
            font(SMALL + 1, &FAINT_INK),
        )?;
        draw(&root.split_vertically(top).1.margin(0, 10, 10, 10))?;
        root.present()
    };
    paint(&mut svg).map_err(|error| request(format!("can't draw the chart: {error}")))?;
    Ok(Picture { svg })
}

/// Writes a panel's title, and returns the room below it.
pub fn panel<'a>(area: &Area<'a>, title: &str) -> Drawn<Area<'a>> {
    let room = area.dim_in_pixel().0 as i32 - 20;
    write(
        area,
        &fitted(title, 19, room),
        (MARGIN - 10, 24),
        HPos::Left,
        font(19, &INK),
    )?;
    Ok(area.margin(44, 0, 0, 0))
}

/// From 0 to a little above the highest value.
pub fn up_to(values: impl IntoIterator<Item = f64>) -> Range<f64> {
    let highest = values.into_iter().fold(0.0, rebattle_engine::math::max);
    0.0..if highest > 0.0 { highest * 1.06 } else { 1.0 }
}

/// A titled panel with two axes, each given as its description and its range.
pub fn axes<'a, 'b>(
    area: &'a Area<'b>,
    title: &str,
    x: (&str, Range<f64>),
    y: (&str, Range<f64>),
) -> Drawn<Plot<'a, 'b>> {
    panel(area, title)?;
    let (width, height) = area.dim_in_pixel();
    let x_range = x.1.start..rebattle_engine::math::max(x.1.end, x.1.start + 0.05);
    let mut plot = ChartBuilder::on(area)
        .margin_top(48)
        .margin_right(26)
        .margin_left(8)
        .x_label_area_size(46)
        .y_label_area_size(66)
        .build_cartesian_2d(x_range, y.1)?;
    // Games are whole, however few there are.
    let along = |value: &f64| {
        if x.0 == "games played" && value.fract() != 0.0 {
            String::new()
        } else {
            short(value)
        }
    };
    let mut mesh = plot.configure_mesh();
    mesh.x_desc(x.0)
        .y_desc(y.0)
        .x_labels(width as usize / 70)
        .y_labels(height as usize / 48)
        .x_label_formatter(&along)
        .y_label_formatter(&short);
    mesh.label_style(font(SMALL, &FAINT_INK))
        .axis_desc_style(font(SMALL, &FAINT_INK));
    mesh.max_light_lines(0)
        .bold_line_style(RULE)
        .axis_style(RGBColor(0xaa, 0xb0, 0xb8))
        .draw()?;
    Ok(plot)
}

/// Where a point of a plot is in its area.
pub fn pixel(area: &Area, plot: &Plot, point: (f64, f64)) -> (i32, i32) {
    let ((x, y), (left, top)) = (plot.backend_coord(&point), area.get_base_pixel());
    (x - left, y - top)
}

fn request(problem: impl Into<String>) -> Error {
    crate::chart::ChartError::Other(problem.into()).into()
}
