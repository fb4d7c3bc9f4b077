//! A picture of a map's start points and their graph, with a small tile for each layout.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use rebattle_analyzer::Result;
use rebattle_analyzer::chart::Picture;
use rebattle_analyzer::chart::canvas::{ChartArea, DrawResult, FAINT_INK, INK, PALE_INK, area_width};
use rebattle_analyzer::chart::floor::Floor;
use rebattle_analyzer::chart::sheet::{SheetHeading, SheetSize, draw_panel_title, draw_sheet};
use rebattle_analyzer::chart::text::{LABEL_SIZE, draw_text, font};
use rebattle_analyzer::words::counted;
use rebattle_engine::Boundary;
use rebattle_engine::math::{Vec2, max, min, vec2};

use crate::{Layout, Map};

const GRAPH_HEIGHT: u32 = 620;
const TILE_WIDTH: u32 = 172;
const TILE_HEIGHT: u32 = 188;
/// The two lines of text at the top of a tile take this much of its height.
const TILE_CAPTION_HEIGHT: u32 = 36;
const TILES_PER_ROW: usize = 8;
const MOST_TILES: usize = 256;
/// A graph with more points than this gets smaller dots and numbers.
const MOST_LARGE_DOTS: usize = 64;
/// The points that a layout uses have this colour.
const TAKEN_COLOUR: RGBColor = RGBColor(0xd9, 0x38, 0x2f);
const EDGE_COLOUR: RGBColor = RGBColor(0x8f, 0xb4, 0xe0);

/// Draws a map's graph, and below it each layout.
pub fn layouts_picture(name: &str, map: &Map, layouts: &[Layout]) -> Result<Picture> {
    let shown = &layouts[..layouts.len().min(MOST_TILES)];
    let rows = shown.len().div_ceil(TILES_PER_ROW);
    // The sheet's own margins take 10 pixels at each side and at the bottom.
    let size = SheetSize {
        width: TILES_PER_ROW as u32 * TILE_WIDTH + 20,
        height: GRAPH_HEIGHT + rows as u32 * TILE_HEIGHT + 10,
    };
    draw_sheet(&heading(name, map, layouts), size, |area| {
        let (upper, lower) = area.split_vertically(GRAPH_HEIGHT);
        draw_graph(&upper, map)?;
        let tiles = lower.split_evenly((rows.max(1), TILES_PER_ROW));
        for (tile, layout) in tiles.iter().zip(shown) {
            draw_caption(tile, layout)?;
            draw_layout(&tile.margin(TILE_CAPTION_HEIGHT, 0, 0, 0), map, layout)?;
        }
        Ok(())
    })
}

fn heading(name: &str, map: &Map, layouts: &[Layout]) -> SheetHeading<'static> {
    let point_count = counted(map.places().len() as u64, "point");
    let layout_count = counted(layouts.len() as u64, "layout");
    let mut subtitle = format!("{point_count}, {layout_count}");
    if layouts.len() > MOST_TILES {
        subtitle += &format!(", of which the first {MOST_TILES} are shown");
    }
    SheetHeading {
        title: format!("Start layouts for {name}"),
        subtitle,
        styles: &[],
        key: "Grey points are excluded. Above each layout: its spacing · evenness · territory.",
    }
}

fn draw_graph(area: &ChartArea, map: &Map) -> DrawResult {
    let area = draw_panel_title(area, "Start points and their neighbours")?;
    let floor = draw_floor(&area, map)?;
    let pixel_of = |point: usize| floor.pixel(map.places()[point]);
    for ends in map.neighbours() {
        area.draw(&PathElement::new(ends.map(pixel_of), EDGE_COLOUR.stroke_width(2)))?;
    }

    let is_crowded = map.places().len() > MOST_LARGE_DOTS;
    let usable_radius = if is_crowded { 9 } else { 11 };
    let font_size = if is_crowded { 10 } else { LABEL_SIZE - 1 };
    for point in 0..map.places().len() {
        let at = pixel_of(point);
        if map.usable().contains(&point) {
            area.draw(&Circle::new(at, usable_radius, INK.filled()))?;
        } else {
            area.draw(&Circle::new(at, usable_radius - 1, PALE_INK.filled()))?;
        }
        draw_text(
            &area,
            &(point + 1).to_string(),
            at,
            HPos::Center,
            font(font_size, &WHITE),
        )?;
    }
    Ok(())
}

/// Writes a layout's number of players and its figures at the top of its tile.
fn draw_caption(tile: &ChartArea, layout: &Layout) -> DrawResult {
    let middle = area_width(tile) / 2;
    let players = counted(layout.points.len() as u64, "player");
    draw_text(tile, &players, (middle, 12), HPos::Center, font(LABEL_SIZE, &INK))?;

    let decimals = if layout.spacing < 100.0 { 1 } else { 0 };
    let figures = format!(
        "{:.decimals$} · {:.2} · {:.2}",
        layout.spacing, layout.evenness, layout.territory
    );
    draw_text(
        tile,
        &figures,
        (middle, 28),
        HPos::Center,
        font(LABEL_SIZE - 1, &FAINT_INK),
    )
}

fn draw_layout(area: &ChartArea, map: &Map, layout: &Layout) -> DrawResult {
    let floor = draw_floor(area, map)?;
    for (point, position) in map.places().iter().enumerate() {
        let at = floor.pixel(*position);
        if layout.points.contains(&point) {
            area.draw(&Circle::new(at, 4, TAKEN_COLOUR.filled()))?;
        } else {
            area.draw(&Circle::new(at, 1, FAINT_INK.filled()))?;
        }
    }
    Ok(())
}

/// Draws the map's arena or, if it has none, an empty floor that holds all its points.
fn draw_floor(area: &ChartArea, map: &Map) -> DrawResult<Floor> {
    match map.world() {
        Some(world) => Floor::draw_arena(area, world.arena()),
        None => Floor::draw_empty(area, boundary_around(map.places())),
    }
}

/// Returns a rectangle that holds some points with a little to spare, and has a size even if they coincide.
fn boundary_around(positions: &[Vec2]) -> Boundary {
    let mut low = positions.first().copied().unwrap_or_default();
    let mut high = low;
    for position in positions {
        low = vec2(min(low.x, position.x), min(low.y, position.y));
        high = vec2(max(high.x, position.x), max(high.y, position.y));
    }
    let margin = max((high - low).length() * 0.03, 1e-3);
    Boundary {
        low: low - vec2(margin, margin),
        high: high + vec2(margin, margin),
    }
}
