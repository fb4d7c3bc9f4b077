//! Files of start points and layouts.

use std::fmt::Write;
use std::path::Path;

use rebattle_engine::math::{Vec2, vec2};
use rebattle_engine::text::unknown;
use rebattle_engine::{Starts, World, limits};

use super::document::{Read, Value, read_document};
use super::read_text;
use super::venue::starts_overlap;
use crate::{Error, Result};

/// Reads a `.starts.toml`. With a `world`, robots must be able to start on its points.
pub fn read_starts(path: &Path, world: Option<&World>) -> Result<Starts> {
    parse_starts(&read_text(path)?, world).map_err(Error::text(path))
}

/// The same, from the file's text.
pub fn parse_starts(text: &str, world: Option<&World>) -> Read<Starts> {
    read_document(text, |file| {
        let (entries, mut starts) = (file.distinct_entries()?, Starts::default());
        let points = entries
            .iter()
            .find(|(key, _)| key == "points")
            .ok_or_else(|| file.error("expected points = [[x, y], …]"))?
            .1;
        if points.items()?.len() > limits::START_POINTS {
            return Err(points.error(format!("past the limit of {} start points", limits::START_POINTS)));
        }
        starts.points = (1..)
            .zip(points.items()?)
            .map(|(number, value)| point(number, value, world))
            .collect::<Read<_>>()?;
        let count = starts.points.len();
        for (key, value) in entries {
            match key.as_str() {
                "points" => {}
                "exclude" => starts.exclude = numbers(value, count, None)?,
                "neighbours" => {
                    let pair = |pair| numbers(pair, count, Some(2)).map(|pair| [pair[0], pair[1]]);
                    starts.neighbours = Some(value.items()?.map(pair).collect::<Read<_>>()?);
                }
                "layouts" => {
                    for (key, list) in value.entries()? {
                        let robots = key
                            .parse()
                            .ok()
                            .filter(|robots| *robots > 0 && !starts.layouts.contains_key(robots));
                        let robots = robots
                            .ok_or_else(|| list.error(format!("expected a new number of robots, found {key:?}")))?;
                        let layouts = list
                            .items()?
                            .map(|it| layout(it, robots, &starts.points, world))
                            .collect::<Read<_>>()?;
                        starts.layouts.insert(robots, layouts);
                    }
                }
                _ => return Err(value.error(unknown("key", &key, ["points", "exclude", "neighbours", "layouts"]))),
            }
        }
        Ok(starts)
    })
}

fn point(number: usize, value: Value, world: Option<&World>) -> Read<Vec2> {
    let point = match value.items()?.map(|it| it.real()).collect::<Read<Vec<_>>>()?[..] {
        [x, y] if x.abs() <= 1e12 && y.abs() <= 1e12 => vec2(x, y),
        _ => return Err(value.expected("[x, y], with decimal points and within the limit of 1e12")),
    };
    let fault = world.and_then(|world| world.check_start_point(point).err());
    fault.map_or(Ok(point), |fault| {
        Err(value.error(format!("point {number}, ({}, {}), {fault}", point.x, point.y)))
    })
}

/// A list of different points' numbers, as places from 0.
fn numbers(list: Value, points: usize, length: Option<usize>) -> Read<Vec<usize>> {
    let (mut places, mut seen) = (Vec::new(), vec![false; points]);
    for item in list.items()? {
        let missing = |_| {
            item.error(format!(
                "point {} does not exist; expected a number from 1 to {points}",
                item.typed()
            ))
        };
        let place = item.whole(1, points as u64).map_err(missing)? as usize - 1;
        if std::mem::replace(&mut seen[place], true) {
            return Err(item.error(format!("point {} is repeated in the list", place + 1)));
        }
        places.push(place);
    }
    match length {
        Some(length) if length != places.len() => {
            Err(list.error(format!("a list of {} points, expected {length}", places.len())))
        }
        _ => Ok(places),
    }
}

fn layout(list: Value, robots: usize, points: &[Vec2], world: Option<&World>) -> Read<Vec<usize>> {
    let layout = numbers(list, points.len(), Some(robots))?;
    match world.and_then(|world| starts_overlap(points, &layout, world)) {
        Some([a, b]) => Err(list.error(format!(
            "points {} and {} are too near for robots to start on both",
            a + 1,
            b + 1
        ))),
        None => Ok(layout),
    }
}

/// The text of a `.starts.toml`.
pub fn starts_to_toml(starts: &Starts) -> String {
    let numbers = |places: &[usize]| format!("{:?}", places.iter().map(|place| place + 1).collect::<Vec<_>>());
    let rows = |items: Vec<String>, across: usize| {
        format!(
            "[\n{}]",
            items
                .chunks(across)
                .map(|row| format!("  {},\n", row.join(", ")))
                .collect::<String>()
        )
    };
    let mut text = format!(
        "points = {}\n",
        rows(
            starts.points.iter().map(|it| format!("{:?}", [it.x, it.y])).collect(),
            5
        )
    );
    if !starts.exclude.is_empty() {
        _ = writeln!(text, "exclude = {}", numbers(&starts.exclude));
    }
    if let Some(pairs) = &starts.neighbours {
        _ = writeln!(
            text,
            "neighbours = {}",
            rows(pairs.iter().map(|pair| numbers(pair)).collect(), 10)
        );
    }
    text += "\n[layouts]\n";
    for (robots, layouts) in &starts.layouts {
        _ = writeln!(
            text,
            "{robots} = {}",
            rows(
                layouts.iter().map(|layout| numbers(layout)).collect(),
                (24 / robots).max(1)
            )
        );
    }
    text
}
