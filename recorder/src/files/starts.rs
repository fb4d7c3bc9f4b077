//! This module reads and writes the `.starts.toml` files, which hold an arena's start points and layouts.
//!
//! A file numbers its points from 1, and [`Starts`] holds their indexes, from 0.

use std::path::Path;

use rebattle_engine::math::{Vec2, vec2};
use rebattle_engine::text::{TextError, unknown};
use rebattle_engine::{StartPointError, Starts, World, limits};

use super::disk::read_text;
use super::document::{TomlEntry, TomlValue, read_document, value_of};
use crate::{Error, Result};

const KEYS: [&str; 4] = ["points", "exclude", "neighbours", "layouts"];
/// No coordinate of a point may be further from 0 than this.
const MAX_COORDINATE: f64 = 1e12;

const POINTS_PER_LINE: usize = 5;
const PAIRS_PER_LINE: usize = 10;
/// A line holds as many whole layouts as this many point numbers allow, and at least one.
const LAYOUT_NUMBERS_PER_LINE: usize = 24;

/// These are the mistakes that only a file of starts can have. Points are given by their numbers.
#[derive(Debug, thiserror::Error)]
enum StartsProblem<'a> {
    #[error("{}", unknown("key", key, KEYS))]
    UnknownKey { key: &'a str },
    #[error("expected points = [[x, y], …]")]
    NoPoints,
    #[error("past the limit of {} start points", limits::START_POINTS)]
    TooManyPoints,
    #[error("point {number}, ({}, {}), {cause}", point.x, point.y)]
    UnusablePoint {
        number: usize,
        point: Vec2,
        cause: StartPointError,
    },
    #[error("point {typed} does not exist; expected a number from 1 to {points}")]
    NoSuchPoint { typed: &'a str, points: usize },
    #[error("point {number} is repeated in the list")]
    RepeatedPoint { number: usize },
    #[error("a list of {found} {}, expected {expected}", if *found == 1 { "point" } else { "points" })]
    ListLength { found: usize, expected: usize },
    #[error("expected a new number of robots, found {key:?}")]
    RobotCount { key: &'a str },
    #[error("points {first} and {second} are too near for robots to start on both")]
    TooNear { first: usize, second: usize },
}

/// Reads a `.starts.toml`. With a `world`, robots must be able to start on its points.
pub fn read_starts(path: &Path, world: Option<&World>) -> Result<Starts> {
    parse_starts(&read_text(path)?, world).map_err(Error::text(path))
}

/// Does as [`read_starts`], from the file's text.
pub fn parse_starts(text: &str, world: Option<&World>) -> Result<Starts, TextError> {
    read_document(text, |file| read_top_table(file, world))
}

fn read_top_table(file: TomlValue, world: Option<&World>) -> Result<Starts, TextError> {
    let entries = file.distinct_entries()?;
    // The points are read first wherever they stand, because all the rest refers to them.
    let Some(point_list) = value_of(&entries, "points") else {
        return Err(file.error(StartsProblem::NoPoints));
    };
    let mut starts = Starts {
        points: read_points(point_list, world)?,
        ..Starts::default()
    };
    for TomlEntry { key, value } in entries {
        match key.as_str() {
            "points" => {}
            "exclude" => starts.exclude = read_indexes(value, &starts.points)?,
            "neighbours" => starts.neighbours = Some(read_pairs(value, &starts.points)?),
            "layouts" => add_layouts(&mut starts, value, world)?,
            key => return Err(value.error(StartsProblem::UnknownKey { key })),
        }
    }
    Ok(starts)
}

fn read_points(list: TomlValue, world: Option<&World>) -> Result<Vec<Vec2>, TextError> {
    let items = list.items()?;
    if items.len() > limits::START_POINTS {
        return Err(list.error(StartsProblem::TooManyPoints));
    }
    let mut points = Vec::new();
    for (number, item) in (1..).zip(items) {
        let point = read_point(item)?;
        if let Some(world) = world
            && let Err(cause) = world.check_start_point(point)
        {
            return Err(item.error(StartsProblem::UnusablePoint { number, point, cause }));
        }
        points.push(point);
    }
    Ok(points)
}

fn read_point(list: TomlValue) -> Result<Vec2, TextError> {
    let mut coordinates = Vec::new();
    for item in list.items()? {
        coordinates.push(item.real()?);
    }
    match coordinates[..] {
        [x, y] if x.abs() <= MAX_COORDINATE && y.abs() <= MAX_COORDINATE => Ok(vec2(x, y)),
        _ => Err(list.expected("[x, y], with decimal points and within the limit of 1e12")),
    }
}

/// Reads a list of different points' numbers, and returns their indexes.
fn read_indexes(list: TomlValue, points: &[Vec2]) -> Result<Vec<usize>, TextError> {
    let mut indexes = Vec::new();
    let mut is_listed = vec![false; points.len()];
    for item in list.items()? {
        let Ok(number) = item.whole(1, points.len() as u64) else {
            return Err(item.error(StartsProblem::NoSuchPoint {
                typed: item.typed(),
                points: points.len(),
            }));
        };
        let number = number as usize;
        let index = number - 1;
        if is_listed[index] {
            return Err(item.error(StartsProblem::RepeatedPoint { number }));
        }
        is_listed[index] = true;
        indexes.push(index);
    }
    Ok(indexes)
}

/// Does as [`read_indexes`], for a list that must have the `expected` length.
fn read_exact_indexes(list: TomlValue, points: &[Vec2], expected: usize) -> Result<Vec<usize>, TextError> {
    let indexes = read_indexes(list, points)?;
    let found = indexes.len();
    if found != expected {
        return Err(list.error(StartsProblem::ListLength { found, expected }));
    }
    Ok(indexes)
}

fn read_pairs(list: TomlValue, points: &[Vec2]) -> Result<Vec<[usize; 2]>, TextError> {
    let mut pairs = Vec::new();
    for item in list.items()? {
        let pair = read_exact_indexes(item, points, 2)?;
        pairs.push([pair[0], pair[1]]);
    }
    Ok(pairs)
}

/// Reads the table that has a list of layouts for each number of robots.
fn add_layouts(starts: &mut Starts, table: TomlValue, world: Option<&World>) -> Result<(), TextError> {
    for TomlEntry { key, value: list } in table.entries()? {
        // Different keys, such as 2 and 02, can be the same number.
        let robots = match key.parse::<usize>() {
            Ok(robots) if robots > 0 && !starts.layouts.contains_key(&robots) => robots,
            _ => return Err(list.error(StartsProblem::RobotCount { key: &key })),
        };
        let mut layouts = Vec::new();
        for item in list.items()? {
            let layout = read_exact_indexes(item, &starts.points, robots)?;
            if let Some(world) = world
                && let Some([first, second]) = find_overlap(&starts.points, &layout, world)
            {
                return Err(item.error(StartsProblem::TooNear {
                    first: first + 1,
                    second: second + 1,
                }));
            }
            layouts.push(layout);
        }
        starts.layouts.insert(robots, layouts);
    }
    Ok(())
}

/// Returns the indexes of two points of a layout that are too near for robots to start on both.
fn find_overlap(points: &[Vec2], layout: &[usize], world: &World) -> Option<[usize; 2]> {
    let least_distance = (world.start_radius() + world.rules().robot_radius) / world.arena().scale;
    for (position, &later) in layout.iter().enumerate() {
        for &earlier in &layout[..position] {
            if (points[earlier] - points[later]).length() < least_distance * (1.0 + 1e-9) {
                return Some([earlier, later]);
            }
        }
    }
    None
}

/// Drops the layouts on which robots can't start in this world.
pub(super) fn retain_usable_layouts(starts: &mut Starts, world: &World) {
    let points = &starts.points;
    let has_room = Vec::from_iter(points.iter().map(|point| world.check_start_point(*point).is_ok()));
    for layouts in starts.layouts.values_mut() {
        layouts.retain(|layout| {
            layout.iter().all(|&point| has_room[point]) && find_overlap(points, layout, world).is_none()
        });
    }
}

/// Returns the text of a `.starts.toml`.
pub fn starts_to_toml(starts: &Starts) -> String {
    let points = starts.points.iter().map(|point| format!("{:?}", [point.x, point.y]));
    let mut text = format!("points = {}\n", long_list(points, POINTS_PER_LINE));
    if !starts.exclude.is_empty() {
        text += &format!("exclude = {}\n", number_list(&starts.exclude));
    }
    if let Some(pairs) = &starts.neighbours {
        let pairs = pairs.iter().map(|pair| number_list(pair));
        text += &format!("neighbours = {}\n", long_list(pairs, PAIRS_PER_LINE));
    }
    text += "\n[layouts]\n";
    for (robots, layouts) in &starts.layouts {
        let layouts = layouts.iter().map(|layout| number_list(layout));
        let per_line = (LAYOUT_NUMBERS_PER_LINE / robots).max(1);
        text += &format!("{robots} = {}\n", long_list(layouts, per_line));
    }
    text
}

/// Returns the numbers of the points with these indexes, as a list on one line.
fn number_list(indexes: &[usize]) -> String {
    let numbers = Vec::from_iter(indexes.iter().map(|index| index + 1));
    format!("{numbers:?}")
}

/// Returns a list that is spread over several lines.
fn long_list(items: impl Iterator<Item = String>, per_line: usize) -> String {
    let mut text = String::from("[\n");
    for line in Vec::from_iter(items).chunks(per_line) {
        text += &format!("  {},\n", line.join(", "));
    }
    text + "]"
}
