//! An arena from above.

use std::f64::consts::TAU;

use plotters::prelude::*;
use rebattle_engine::math::{Vec2, dir, max, min, vec2};
use rebattle_engine::{Arena, Boundary, Shape};

use super::canvas::{Area, Drawn};

const WALL: RGBColor = RGBColor(0x8b, 0x93, 0x9e);
const FLOOR: RGBColor = RGBColor(0xf7, 0xf8, 0xfa);

/// A rectangle of the plane, shown as large as fits an area.
pub struct Floor {
    shown: Boundary,
    corner: Vec2,
    scale: f64,
}

impl Floor {
    /// Paints the floor, and the walls if there is an arena.
    pub fn draw(area: &Area, shown: Boundary, arena: Option<&Arena>) -> Drawn<Floor> {
        let (room, margin) = (
            area.dim_in_pixel(),
            vec2(1.0, 1.0) * (0.02 * max(shown.size().x, shown.size().y)),
        );
        let (room, shown) = (
            vec2(room.0.into(), room.1.into()) - vec2(16.0, 8.0),
            Boundary {
                low: shown.low - margin,
                high: shown.high + margin,
            },
        );
        let scale = min(room.x / shown.size().x, room.y / shown.size().y);
        let floor = Floor {
            shown,
            corner: vec2(8.0 + (room.x - shown.size().x * scale) / 2.0, 4.0),
            scale,
        };
        area.draw(&Rectangle::new(
            [floor.pixel(shown.low), floor.pixel(shown.high)],
            FLOOR.filled(),
        ))?;
        for wall in arena.iter().flat_map(|arena| &arena.walls) {
            let mut corners: Vec<_> = floor
                .outline(&wall.shape)
                .into_iter()
                .map(|point| floor.pixel(point))
                .collect();
            corners.dedup();
            area.draw(&Polygon::new(corners, WALL.filled()))?;
        }
        Ok(floor)
    }

    /// Where a point is drawn. One outside the rectangle is drawn on its edge.
    pub fn pixel(&self, point: Vec2) -> (i32, i32) {
        let Boundary { low, high } = self.shown;
        let offset = vec2(
            point.x.clamp(low.x, high.x) - low.x,
            high.y - point.y.clamp(low.y, high.y),
        );
        let at = self.corner + offset * self.scale;
        (at.x.round() as i32, at.y.round() as i32)
    }

    /// A wall as a polygon, thick enough to see.
    fn outline(&self, shape: &Shape) -> Vec<Vec2> {
        let thin = 1.0 / self.scale;
        let bow = |centre: Vec2, radius: f64, start: f64, span: f64| {
            let steps = (span.abs() * radius * self.scale / 12.0).clamp(12.0, 120.0) as u32;
            (0..=steps).map(move |step| centre + dir(start + span * f64::from(step) / f64::from(steps)) * radius)
        };
        let band = |centre, inner, outer, start, span| {
            bow(centre, inner, start, span)
                .chain(bow(centre, outer, start + span, -span))
                .collect()
        };
        match shape {
            Shape::InnerCircle { centre, radius } => band(*centre, *radius, radius + 4.0 * thin, 0.0, TAU),
            Shape::Disc { centre, radius } => bow(*centre, max(*radius, thin), 0.0, TAU).collect(),
            Shape::Arc(arc) => band(
                arc.centre,
                max(min(arc.inner, arc.middle() - thin), 0.0),
                max(arc.outer, arc.middle() + thin),
                arc.start,
                arc.span,
            ),
            Shape::Line(line) => {
                let side = line.along.perp() * max(line.half_width, thin);
                vec![
                    line.start + side,
                    line.end() + side,
                    line.end() - side,
                    line.start - side,
                ]
            }
        }
    }
}
