//! An arena, seen from above.

use std::f64::consts::TAU;

use plotters::prelude::*;
use rebattle_engine::math::{Vec2, dir, max, min, vec2};
use rebattle_engine::{Arena, Boundary, Shape};

use super::canvas::{ChartArea, DrawResult, Pixel, area_height, area_width};

const WALL_COLOUR: RGBColor = RGBColor(0x8b, 0x93, 0x9e);
const FLOOR_COLOUR: RGBColor = RGBColor(0xf7, 0xf8, 0xfa);
/// The floor goes on past the boundary by this share of the boundary's longer side.
const BORDER_SHARE: f64 = 0.02;
/// So many pixels are kept free on each side of the floor.
const PADDING: Vec2 = vec2(8.0, 4.0);
/// A curved wall is drawn in straight pieces of about this many pixels.
const PIECE_LENGTH: f64 = 12.0;
const FEWEST_PIECES: f64 = 12.0;
const MOST_PIECES: f64 = 120.0;

/// A floor is a rectangle of the plane, shown as large as fits an area.
pub struct Floor {
    shown: Boundary,
    /// The rectangle's top left corner is at this pixel.
    corner: Vec2,
    /// One unit of length takes this many pixels.
    scale: f64,
}

impl Floor {
    /// Draws an arena's floor and its walls.
    pub fn draw_arena(area: &ChartArea, arena: &Arena) -> DrawResult<Floor> {
        let floor = Floor::draw_empty(area, arena.boundary)?;
        for wall in &arena.walls {
            let mut corners = floor.pixels(&floor.outline(&wall.shape));
            corners.dedup();
            area.draw(&Polygon::new(corners, WALL_COLOUR.filled()))?;
        }
        Ok(floor)
    }

    /// Draws a floor with no walls.
    pub fn draw_empty(area: &ChartArea, boundary: Boundary) -> DrawResult<Floor> {
        let floor = Floor::fitting(area, boundary);
        let corners = [floor.pixel(floor.shown.low), floor.pixel(floor.shown.high)];
        area.draw(&Rectangle::new(corners, FLOOR_COLOUR.filled()))?;
        Ok(floor)
    }

    /// Places the floor at the top of an area, centred between its sides.
    fn fitting(area: &ChartArea, boundary: Boundary) -> Floor {
        let border = BORDER_SHARE * max(boundary.size().x, boundary.size().y);
        let shown = Boundary {
            low: boundary.low - vec2(border, border),
            high: boundary.high + vec2(border, border),
        };
        let available = vec2(area_width(area).into(), area_height(area).into()) - PADDING * 2.0;
        let scale = min(available.x / shown.size().x, available.y / shown.size().y);
        let spare_width = available.x - shown.size().x * scale;
        Floor {
            shown,
            corner: vec2(PADDING.x + spare_width / 2.0, PADDING.y),
            scale,
        }
    }

    /// Returns the pixel at which a point is drawn. A point outside the rectangle is drawn on its edge.
    pub fn pixel(&self, point: Vec2) -> Pixel {
        let Boundary { low, high } = self.shown;
        let from_left = point.x.clamp(low.x, high.x) - low.x;
        let from_top = high.y - point.y.clamp(low.y, high.y);
        let at = self.corner + vec2(from_left, from_top) * self.scale;
        (at.x.round() as i32, at.y.round() as i32)
    }

    /// Returns the pixel of each point.
    pub(super) fn pixels(&self, points: &[Vec2]) -> Vec<Pixel> {
        points.iter().map(|point| self.pixel(*point)).collect()
    }

    /// Returns the corners of a polygon that has a wall's shape, and is thick enough to see.
    fn outline(&self, shape: &Shape) -> Vec<Vec2> {
        let one_pixel = 1.0 / self.scale;
        match shape {
            Shape::InnerCircle { centre, radius } => self.band(*centre, *radius, radius + 4.0 * one_pixel, 0.0, TAU),
            Shape::Disc { centre, radius } => self.points_on_arc(*centre, max(*radius, one_pixel), 0.0, TAU),
            Shape::Arc(arc) => {
                let inner = max(min(arc.inner, arc.middle() - one_pixel), 0.0);
                let outer = max(arc.outer, arc.middle() + one_pixel);
                self.band(arc.centre, inner, outer, arc.start, arc.span)
            }
            Shape::Line(line) => {
                let side = line.along.perp() * max(line.half_width, one_pixel);
                vec![
                    line.start + side,
                    line.end() + side,
                    line.end() - side,
                    line.start - side,
                ]
            }
        }
    }

    /// Returns the outline of part of a ring: along its inner face, and back along its outer face.
    fn band(&self, centre: Vec2, inner: f64, outer: f64, start: f64, span: f64) -> Vec<Vec2> {
        let mut corners = self.points_on_arc(centre, inner, start, span);
        corners.extend(self.points_on_arc(centre, outer, start + span, -span));
        corners
    }

    fn points_on_arc(&self, centre: Vec2, radius: f64, start: f64, span: f64) -> Vec<Vec2> {
        let length_in_pixels = span.abs() * radius * self.scale;
        let pieces = (length_in_pixels / PIECE_LENGTH).clamp(FEWEST_PIECES, MOST_PIECES) as u32;
        (0..=pieces)
            .map(|piece| start + span * f64::from(piece) / f64::from(pieces))
            .map(|angle| centre + dir(angle) * radius)
            .collect()
    }
}
