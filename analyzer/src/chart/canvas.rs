//! The surface that charts are drawn on, and the colours that they share.

use plotters::coord::Shift;
use plotters::prelude::*;

/// This is a rectangle of a sheet that can be drawn on, or split further.
pub type ChartArea<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// A pixel is given as `plotters` takes it: x rightwards and y downwards, from the top left corner of an area.
pub type Pixel = (i32, i32);

/// This is the result of drawing on an area.
pub type DrawResult<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// Titles, names and lines that belong to no robot have this colour.
pub const INK: RGBColor = RGBColor(0x22, 0x26, 0x2c);
/// Text that matters less has this colour.
pub const FAINT_INK: RGBColor = RGBColor(0x62, 0x6a, 0x75);
/// Axes, and marks that should recede, have this colour.
pub const PALE_INK: RGBColor = RGBColor(0xaa, 0xb0, 0xb8);
/// Grid lines and empty cells have this colour.
pub(super) const GRID: RGBColor = RGBColor(0xe4, 0xe7, 0xeb);

/// Returns an area's width in pixels.
pub fn area_width(area: &ChartArea) -> i32 {
    area.dim_in_pixel().0 as i32
}

/// Returns an area's height in pixels.
pub(super) fn area_height(area: &ChartArea) -> i32 {
    area.dim_in_pixel().1 as i32
}
