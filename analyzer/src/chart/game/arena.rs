//! The chart of a game's arena, with each robot's path and the places where it was hit.

use std::collections::BTreeSet;

use plotters::prelude::*;

use super::charted::ChartedGame;
use super::trails::Trail;
use crate::chart::canvas::{ChartArea, DrawResult, Pixel};
use crate::chart::floor::Floor;
use crate::chart::sheet::draw_panel_title;
use crate::chart::style::{RobotStyle, back_to_front, highlighted};

/// A path with this many points would cover the floor, so it is drawn faint.
const LONG_PATH_POINTS: usize = 400;
/// A faint path is drawn in pieces of this many steps. They darken where they overlap, which shows where the robot
/// spent its time.
const STEPS_PER_PIECE: usize = 8;

pub fn draw(area: &ChartArea, game: &ChartedGame) -> DrawResult {
    let title = if game.trails.are_approximate {
        "Paths and hits (approximate)"
    } else {
        "Paths and hits"
    };
    let area = draw_panel_title(area, title)?;
    let floor = Floor::draw_arena(&area, game.arena)?;
    for robot in back_to_front(game.styles) {
        let path = floor.pixels(&game.trails.robots[robot].path);
        draw_path(&area, path, &game.styles[robot])?;
    }

    // The marks come last, so that no path covers them.
    for robot in highlighted(game.styles) {
        let trail = &game.trails.robots[robot];
        let style = &game.styles[robot];
        draw_hits(&area, &floor, trail, style)?;
        if let Some(start) = trail.path.first() {
            draw_start(&area, floor.pixel(*start), style)?;
        }
        if game.curves[robot].death.is_some()
            && let Some(end) = trail.path.last()
        {
            style.draw_death(&area, floor.pixel(*end))?;
        }
    }
    Ok(())
}

fn draw_path(area: &ChartArea, path: Vec<Pixel>, style: &RobotStyle) -> DrawResult {
    if path.len() < LONG_PATH_POINTS {
        return style.draw_line(area, path);
    }
    let opacity = 0.1 + 240.0 / path.len() as f64;
    for piece in pieces_of(&path) {
        area.draw(&PathElement::new(piece, style.colour.mix(opacity)))?;
    }
    Ok(())
}

/// Cuts a path into pieces, each of which starts where the one before it ends. The last may be short.
fn pieces_of(path: &[Pixel]) -> impl Iterator<Item = &[Pixel]> {
    let steps = path.len().saturating_sub(1);
    (0..steps).step_by(STEPS_PER_PIECE).map(move |start| {
        let end = steps.min(start + STEPS_PER_PIECE);
        &path[start..=end]
    })
}

/// Draws one dot for each pixel at which the robot was hit, however often.
fn draw_hits(area: &ChartArea, floor: &Floor, trail: &Trail, style: &RobotStyle) -> DrawResult {
    for pixel in BTreeSet::from_iter(floor.pixels(&trail.hits)) {
        area.draw(&Circle::new(pixel, 4, style.colour.mix(0.4).filled()))?;
    }
    Ok(())
}

fn draw_start(area: &ChartArea, at: Pixel, style: &RobotStyle) -> DrawResult {
    area.draw(&Circle::new(at, 6, WHITE.filled()))?;
    area.draw(&Circle::new(at, 6, style.colour.stroke_width(2)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_path_has_every_step_in_one_piece() {
        for length in LONG_PATH_POINTS..=LONG_PATH_POINTS + STEPS_PER_PIECE {
            let path: Vec<Pixel> = (0..length as i32).map(|x| (x, 0)).collect();
            let drawn: Vec<&[Pixel]> = pieces_of(&path).flat_map(|piece| piece.windows(2)).collect();
            let steps: Vec<&[Pixel]> = path.windows(2).collect();
            assert_eq!(drawn, steps, "{length} points");
        }
    }
}
