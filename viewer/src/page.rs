//! A log as one web page that needs no server. The engine computes every frame here; the page only draws them.

use rayon::prelude::*;
use rebattle_analyzer::chart::readable;
use rebattle_analyzer::escape;
use rebattle_engine::math::{Vec2, max};
use rebattle_engine::{Arena, PHYSICS_VERSION, Shape};
use rebattle_log::{Damage, GamePart, GameParts, Log, Selection};
use serde_json::{Value, json};

use crate::reel::game_data;
use crate::{Error, Result};

/// The most robots, summed over the ticks: in one game, and in a page.
const ROBOT_TICKS: (u64, u64) = (3_000_000, 20_000_000);

/// The script's modules, each after those that it imports.
const MODULES: [&str; 5] = [
    include_str!("../page/game.js"),
    include_str!("../page/arena.js"),
    include_str!("../page/curves.js"),
    include_str!("../page/panels.js"),
    include_str!("../page/main.js"),
];

pub(crate) fn too_large(log: &Log, limit: String) -> Error {
    Error::TooLarge {
        path: log.path().to_owned(),
        limit,
    }
}

fn arena_data(name: &str, arena: &Arena) -> Value {
    let wall = |shape: &Shape| match shape {
        Shape::InnerCircle {
            centre: Vec2 { x, y },
            radius,
        } => json!({ "kind": "inner", "numbers": [x, y, radius] }),
        Shape::Disc {
            centre: Vec2 { x, y },
            radius,
        } => json!({ "kind": "disc", "numbers": [x, y, radius] }),
        Shape::Line(it) => {
            json!({ "kind": "line", "numbers": [it.start.x, it.start.y, it.end().x, it.end().y, 2.0 * it.half_width] })
        }
        Shape::Arc(it) => {
            json!({ "kind": "arc", "numbers": [it.centre.x, it.centre.y, max(it.middle(), 0.0), it.start, it.span, it.outer - it.inner] })
        }
    };
    let (low, high) = (arena.boundary.low, arena.boundary.high);
    json!({ "name": escape::line(name), "boundary": [low.x, low.y, high.x, high.y], "walls": Vec::from_iter(arena.walls.iter().map(|it| wall(&it.shape))) })
}

/// The page of part of a log, and what is missing from the log.
pub fn page(log: &Log, selection: Selection) -> Result<(String, Damage)> {
    let header = &log.header;
    let rules = &log.rules;
    let mut games = Vec::new();
    let mut size_of_game = 0;
    let mut size_of_page = 0;
    let mut parts = GameParts::new(log.chunks());
    for part in parts.by_ref() {
        match part? {
            GamePart::Chunk { chunk, .. } if selection.game.is_none_or(|wanted| wanted == chunk.game()) => {
                let size = selection.span.ticks_in(&chunk).len() as u64 * header.robots.len() as u64;
                size_of_game += size;
                size_of_page += size;
                if size_of_game > ROBOT_TICKS.0 || size_of_page > ROBOT_TICKS.1 {
                    let limit = format!("{} robot-ticks in a game, or {} in all", ROBOT_TICKS.0, ROBOT_TICKS.1);
                    return Err(too_large(log, limit));
                }
            }
            GamePart::End(game) if size_of_game > 0 => {
                let winner = game.winner().map(|robot| robot.index());
                games.push((game.number, game.label.arena, winner));
                size_of_game = 0;
            }
            _ => {}
        }
    }
    let damage = parts.damage().clone();
    if games.is_empty() {
        return Err(selection.nothing_in(log, &damage).into());
    }
    let reels: Vec<String> = games
        .par_iter()
        .map(|(game, ..)| {
            game_data(
                log,
                Selection {
                    game: Some(*game),
                    ..selection
                },
            )
        })
        .collect::<Result<_>>()?;
    let arenas = (0..)
        .zip(&header.arenas)
        .map(|(place, entry)| Ok(arena_data(&entry.name, log.world(place)?.arena())));
    let colour = |colour| {
        readable(colour)
            .iter()
            .fold("#".to_owned(), |text, part| format!("{text}{part:02x}"))
    };
    let about = json!({
        "title": escape::line(&log.path().file_name().unwrap_or_default().to_string_lossy()),
        "robots": Vec::from_iter(header.robots.iter().map(|it| json!({ "label": escape::line(&it.label), "colour": colour(it.colour) }))),
        "arenas": arenas.collect::<Result<Vec<_>>>()?,
        "games": Vec::from_iter(games.iter().map(|(number, arena, winner)| json!({ "number": number, "arena": arena, "winner": winner }))),
        "radii": [rules.robot_radius, rules.shot_radius, 0.0, rules.cookie_radius, rules.mine_radius],
        "maxEnergy": max(rules.max_energy, rules.start_energy),
        "physics": [header.physics_version, PHYSICS_VERSION],
        "damage": (!damage.is_none()).then(|| damage.to_string()),
    });
    // One inline script can't import, so the modules are joined into one.
    let lines = MODULES
        .iter()
        .flat_map(|module| module.lines())
        .filter(|line| !line.starts_with("import "));
    let script: String = lines
        .flat_map(|line| [line.trim_start_matches("export "), "\n"])
        .collect();
    let reels: String = reels
        .iter()
        .flat_map(|reel| ["<script type=\"text/plain\" class=\"reel\">", reel, "</script>\n"])
        .collect();
    // With no `<` in it, no name can end the script that it is in.
    let data = format!(
        "<script type=\"application/json\" id=\"about\">{}</script>\n{reels}",
        about.to_string().replace('<', "\\u003c")
    );
    let page = include_str!("../page/page.html").replace("/* style.css */", include_str!("../page/style.css"));
    Ok((
        page.replace("/* main.js */", &script).replace("<!-- data -->", &data),
        damage,
    ))
}
