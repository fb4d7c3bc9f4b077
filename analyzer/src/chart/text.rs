//! Measuring, shortening and drawing the text of a chart.

use std::sync::Once;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::UnicodeWidthChar;

use super::canvas::{ChartArea, DrawResult, Pixel};
use crate::escape;

/// Text is measured in the first of these fonts, which is bundled. The others are no wider.
const FONT_FAMILIES: &str = "DejaVu Sans, Verdana, Arial, sans-serif";
/// Labels and figures have this font size.
pub const LABEL_SIZE: u32 = 15;
/// Shortening takes no letter to be narrower than this, which bounds the number of lengths that it tries.
const NARROWEST_LETTER: usize = 4;

/// Gives `plotters` the bundled font. No text can be measured before this is called.
pub(super) fn register_font() {
    static REGISTRATION: Once = Once::new();
    REGISTRATION.call_once(|| {
        let outcome = plotters::style::register_font(FONT_FAMILIES, FontStyle::Normal, dejavu::sans::regular());
        assert!(outcome.is_ok(), "the bundled font is valid");
    });
}

/// Returns the charts' font in this size and colour.
pub fn font(size: u32, colour: &RGBColor) -> TextStyle<'static> {
    (FONT_FAMILIES, size).into_font().color(colour)
}

/// Draws one line of text, centred vertically on `at`. The anchor says which part of the line is at that pixel.
pub fn draw_text(area: &ChartArea, text: &str, at: Pixel, anchor: HPos, font: TextStyle) -> DrawResult {
    area.draw_text(text, &font.pos(Pos::new(anchor, VPos::Center)), at)
}

/// Returns the width of a text in pixels.
pub(super) fn text_width(text: &str, size: u32) -> i32 {
    // The bundled font lacks the wide scripts, whose letters are square in any font that has them.
    let is_wide = |letter: &char| letter.width() == Some(2);
    let wide_letters = text.chars().filter(is_wide).count() as u32;
    let narrow_text: String = text.chars().filter(|letter| !is_wide(letter)).collect();
    let narrow_box = (FONT_FAMILIES, size).into_font().box_size(&narrow_text);
    let narrow_width = narrow_box.map_or(0, |(width, _)| width);
    (narrow_width + wide_letters * size * 7 / 8) as i32
}

/// Makes a text safe to draw, and shortens it until it is at most this wide.
pub(super) fn fit_text(text: &str, size: u32, width: i32) -> String {
    let escaped = escape::line(text).to_string();
    if text_width(&escaped, size) <= width {
        return escaped;
    }
    let letters: Vec<char> = escaped.chars().collect();
    let too_many = letters.len().min(width.max(0) as usize / NARROWEST_LETTER);
    for kept in (1..too_many).rev() {
        let shortened = without_middle(&letters, kept);
        if text_width(&shortened, size) <= width {
            return shortened;
        }
    }
    String::new()
}

/// Keeps so many letters around an ellipsis. A third come from the end, since names often differ only there.
fn without_middle(letters: &[char], kept: usize) -> String {
    let tail_length = kept / 3;
    let head = String::from_iter(&letters[..kept - tail_length]);
    let tail = String::from_iter(&letters[letters.len() - tail_length..]);
    format!("{head}…{tail}")
}

/// Formats a number for an axis or a label: to three decimals, or to two digits and an exponent if it is huge or tiny.
pub(super) fn short_number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        ..1e-3 | 1e6.. => {
            // Reading the rounded number back drops a needless zero, so that "1.0e6" becomes "1e6".
            let rounded: f64 = format!("{value:.1e}").parse().unwrap_or(value);
            format!("{rounded:e}")
        }
        _ => ((value * 1e3).round() / 1e3).to_string(),
    }
}
