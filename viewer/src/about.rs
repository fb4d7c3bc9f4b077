//! The description of a log that all the games of a page share: its robots, arenas and rules.

use rebattle_analyzer::chart::readable_colour;
use rebattle_analyzer::escape;
use rebattle_engine::math::max;
use rebattle_engine::{Arena, Boundary, PHYSICS_VERSION, RobotId, Shape};
use rebattle_log::{Log, RobotEntry};
use serde_json::{Value, json};

use crate::Result;
use crate::contents::{ListedGame, PageContents};

/// Returns what the script calls `About`.
pub fn about(log: &Log, contents: &PageContents) -> Result<Value> {
    let header = &log.header;
    let rules = &log.rules;
    let file_name = log.path().file_name().unwrap_or_default().to_string_lossy();
    let robots: Vec<Value> = header.robots.iter().map(robot_json).collect();
    let games: Vec<Value> = contents.games.iter().map(game_json).collect();
    let mut arenas = Vec::new();
    for (index, entry) in header.arenas.iter().enumerate() {
        arenas.push(arena_json(&entry.name, log.world(index as u32)?.arena()));
    }
    // The script looks a radius up by the protocol's number for the object. The third is a wall's, which has none.
    let radii = [
        rules.robot_radius,
        rules.shot_radius,
        0.0,
        rules.cookie_radius,
        rules.mine_radius,
    ];
    let damage = if contents.damage.is_none() {
        None
    } else {
        Some(contents.damage.to_string())
    };
    Ok(json!({
        "title": escape::line(&file_name),
        "robots": robots,
        "arenas": arenas,
        "games": games,
        "radii": radii,
        "maxEnergy": max(rules.max_energy, rules.start_energy),
        "physics": [header.physics_version, PHYSICS_VERSION],
        "damage": damage,
    }))
}

fn robot_json(robot: &RobotEntry) -> Value {
    let [red, green, blue] = readable_colour(robot.colour);
    json!({
        "label": escape::line(&robot.label),
        "colour": format!("#{red:02x}{green:02x}{blue:02x}"),
    })
}

fn game_json(game: &ListedGame) -> Value {
    json!({
        "number": game.number,
        "arena": game.arena,
        "winner": game.winner.map(RobotId::index),
    })
}

fn arena_json(name: &str, arena: &Arena) -> Value {
    let Boundary { low, high } = arena.boundary;
    let walls: Vec<Value> = arena.walls.iter().map(|wall| wall_json(&wall.shape)).collect();
    json!({
        "name": escape::line(name),
        "boundary": [low.x, low.y, high.x, high.y],
        "walls": walls,
    })
}

/// Describes a wall as the script draws it. A line or an arc is a stroke of some thickness along its middle.
fn wall_json(shape: &Shape) -> Value {
    match shape {
        Shape::InnerCircle { centre, radius } => json!({ "kind": "inner", "numbers": [centre.x, centre.y, radius] }),
        Shape::Disc { centre, radius } => json!({ "kind": "disc", "numbers": [centre.x, centre.y, radius] }),
        Shape::Line(line) => {
            let end = line.end();
            let thickness = 2.0 * line.half_width;
            json!({ "kind": "line", "numbers": [line.start.x, line.start.y, end.x, end.y, thickness] })
        }
        Shape::Arc(arc) => {
            let radius = max(arc.middle(), 0.0);
            let thickness = arc.outer - arc.inner;
            json!({ "kind": "arc", "numbers": [arc.centre.x, arc.centre.y, radius, arc.start, arc.span, thickness] })
        }
    }
}
