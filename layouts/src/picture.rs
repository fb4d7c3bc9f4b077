//! Start points, their graph, and layouts.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use rebattle_analyzer::Result;
use rebattle_analyzer::chart::Picture;
use rebattle_analyzer::chart::canvas::{Area, Drawn, FAINT_INK, Heading, INK, SMALL, font, panel, sheet, write};
use rebattle_analyzer::chart::floor::Floor;
use rebattle_analyzer::words::counted;
use rebattle_engine::Boundary;
use rebattle_engine::math::{max, min, vec2};

use crate::{Layout, Map};

const ACROSS: usize = 8;
const TILE: u32 = 172;
const GRAPH_HEIGHT: u32 = 620;
const MOST_TILES: usize = 256;
const TAKEN: RGBColor = RGBColor(0xd9, 0x38, 0x2f);
const EDGE: RGBColor = RGBColor(0x8f, 0xb4, 0xe0);

fn floor(area: &Area, map: &Map) -> Drawn<Floor> {
    let arena = map.world().map(|world| world.arena());
    let corner = |pick: fn(f64, f64) -> f64| {
        map.places()
            .iter()
            .copied()
            .reduce(|a, b| vec2(pick(a.x, b.x), pick(a.y, b.y)))
            .unwrap_or_default()
    };
    let margin = vec2(1.0, 1.0) * max((corner(max) - corner(min)).length() * 0.03, 1e-3);
    Floor::draw(
        area,
        arena.map_or(
            Boundary {
                low: corner(min) - margin,
                high: corner(max) + margin,
            },
            |arena| arena.boundary,
        ),
        arena,
    )
}

fn graph(area: &Area, map: &Map) -> Drawn {
    let area = panel(area, "Start points and their neighbours")?;
    let floor = floor(&area, map)?;
    let at = |point: usize| floor.pixel(map.places()[point]);
    map.neighbours()
        .iter()
        .try_for_each(|&[a, b]| area.draw(&PathElement::new([at(a), at(b)], EDGE.stroke_width(2))))?;
    for point in 0..map.places().len() {
        let (ink, radius) = if map.usable().contains(&point) {
            (INK, 11)
        } else {
            (RGBColor(0xaa, 0xb0, 0xb8), 10)
        };
        area.draw(&Circle::new(
            at(point),
            if map.places().len() > 64 { radius - 2 } else { radius },
            ink.filled(),
        ))?;
        write(
            &area,
            &(point + 1).to_string(),
            at(point),
            HPos::Center,
            font(if map.places().len() > 64 { 10 } else { SMALL - 1 }, &WHITE),
        )?;
    }
    Ok(())
}

fn tile(area: &Area, map: &Map, layout: &Layout) -> Drawn {
    let middle = area.dim_in_pixel().0 as i32 / 2;
    write(
        area,
        &counted(layout.points.len() as u64, "player"),
        (middle, 12),
        HPos::Center,
        font(SMALL, &INK),
    )?;
    let spacing = if layout.spacing < 100.0 {
        format!("{:.1}", layout.spacing)
    } else {
        format!("{:.0}", layout.spacing)
    };
    write(
        area,
        &format!("{spacing} · {:.2} · {:.2}", layout.evenness, layout.territory),
        (middle, 28),
        HPos::Center,
        font(SMALL - 1, &FAINT_INK),
    )?;
    let area = area.margin(36, 0, 0, 0);
    let floor = floor(&area, map)?;
    map.places().iter().enumerate().try_for_each(|(point, place)| {
        let (radius, colour) = if layout.points.contains(&point) {
            (4, TAKEN)
        } else {
            (1, FAINT_INK)
        };
        area.draw(&Circle::new(floor.pixel(*place), radius, colour.filled()))
    })
}

/// Draws a map's graph, and below it each layout.
pub fn layouts_picture(name: &str, map: &Map, layouts: &[Layout]) -> Result<Picture> {
    let shown = &layouts[..layouts.len().min(MOST_TILES)];
    let rows = shown.len().div_ceil(ACROSS);
    let more = if shown.len() < layouts.len() {
        format!(", of which the first {} are shown", shown.len())
    } else {
        String::new()
    };
    let subtitle = format!(
        "{}, {}{more}",
        counted(map.places().len() as u64, "point"),
        counted(layouts.len() as u64, "layout")
    );
    let key = "Grey points are excluded. Above each layout: its spacing · evenness · territory.";
    let heading = Heading {
        title: format!("Start layouts for {name}"),
        subtitle,
        legend: Vec::new(),
        key,
    };
    sheet(
        &heading,
        (ACROSS as u32 * TILE + 20, GRAPH_HEIGHT + rows as u32 * (TILE + 16) + 10),
        |area| {
            let (upper, lower) = area.split_vertically(GRAPH_HEIGHT);
            graph(&upper, map)?;
            lower
                .split_evenly((rows.max(1), ACROSS))
                .iter()
                .zip(shown)
                .try_for_each(|(area, layout)| tile(area, map, layout))
        },
    )
}
