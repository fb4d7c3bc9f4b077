//! How each robot is drawn, so that lines can be told apart whatever colours robots chose.

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use rebattle_engine::text::unknown;

use super::canvas::{Area, Drawn};
use crate::{Error, Result};

/// More lines than this can't be followed.
const MOST_HIGHLIGHTED: usize = 8;
const MOST_NAMED: usize = 24;
const GREY: RGBColor = RGBColor(0xc8, 0xcc, 0xd2);
/// Dashes and gaps, for robots whose colours are alike. The first is solid.
const DASHES: [(u32, u32); 4] = [(0, 0), (9, 5), (2, 4), (18, 4)];
/// For robots of one colour, once the dashes have run out.
const SPARE_COLOURS: [u32; 6] = [0x111111, 0x0b7fab, 0xb3541e, 0x6a3d9a, 0x2e7d32, 0xc2185b];

/// One robot's line.
#[derive(Clone, Debug)]
pub struct Look {
    pub label: String,
    pub colour: RGBColor,
    pub dashes: usize,
    pub is_highlighted: bool,
}

/// A robot's colour, darkened as far as it takes to show on white.
pub fn readable(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes().map(f64::from);
    let shade = rebattle_engine::math::min(1.0, 165.0 / (0.299 * red + 0.587 * green + 0.114 * blue));
    [red, green, blue].map(|part| (part * shade) as u8)
}

fn are_alike(a: RGBColor, b: RGBColor) -> bool {
    u32::from(a.0.abs_diff(b.0)) + u32::from(a.1.abs_diff(b.1)) + u32::from(a.2.abs_diff(b.2)) < 90
}

/// A look for each robot, given as its label, its colour and its merit. Highlights those `named`, or else the best.
pub fn cast(robots: &[(&str, u32, f64)], named: &[String]) -> Result<Vec<Look>> {
    let mut chosen: Vec<usize> = (0..robots.len()).collect();
    chosen.sort_by(|&a, &b| robots[b].2.total_cmp(&robots[a].2));
    chosen.truncate(MOST_HIGHLIGHTED);
    if named.len() > MOST_NAMED {
        return Err(request(format!("past the limit of {MOST_NAMED} highlighted robots")));
    } else if !named.is_empty() {
        let by_number = |name: &str| {
            name.parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|place| *place < robots.len())
        };
        let find = |name: &String| {
            robots
                .iter()
                .position(|robot| robot.0 == name)
                .or(by_number(name))
                .ok_or_else(|| unknown("robot", name, robots.iter().map(|it| it.0)))
        };
        chosen = named.iter().map(find).collect::<Result<_, _>>().map_err(request)?;
    }
    let mut looks: Vec<Look> = robots
        .iter()
        .map(|robot| Look {
            label: robot.0.to_owned(),
            colour: GREY,
            dashes: 0,
            is_highlighted: false,
        })
        .collect();
    chosen.sort_unstable();
    for robot in chosen {
        let colours = std::iter::once(robots[robot].1)
            .chain(SPARE_COLOURS)
            .map(readable)
            .map(|[red, green, blue]| RGBColor(red, green, blue));
        let mut options = colours.flat_map(|colour| (0..DASHES.len()).map(move |dashes| (colour, dashes)));
        let is_free = |&(colour, dashes): &(RGBColor, usize)| {
            !looks
                .iter()
                .any(|it| it.is_highlighted && it.dashes == dashes && are_alike(it.colour, colour))
        };
        let (colour, dashes) = options.find(is_free).unwrap_or((BLACK, 0));
        looks[robot] = Look {
            colour,
            dashes,
            is_highlighted: true,
            ..looks[robot].clone()
        };
    }
    Ok(looks)
}

/// The highlighted robots, and one entry for all the rest.
pub fn legend(looks: &[Look]) -> Vec<Look> {
    let (mut legend, rest): (Vec<Look>, Vec<Look>) = looks.iter().cloned().partition(|look| look.is_highlighted);
    legend.extend(rest.first().map(|look| Look {
        label: crate::words::counted(rest.len() as u64, "other"),
        ..look.clone()
    }));
    legend
}

/// The robots with their places, in the order of drawing: the grey ones underneath.
pub fn back_to_front(looks: &[Look]) -> impl Iterator<Item = (usize, &Look)> {
    [false, true].into_iter().flat_map(|front| {
        looks
            .iter()
            .enumerate()
            .filter(move |(_, look)| look.is_highlighted == front)
    })
}

impl Look {
    /// Draws a line through pixels.
    pub fn stroke(&self, area: &Area, mut points: Vec<(i32, i32)>) -> Drawn {
        points.dedup();
        let style = self.colour.stroke_width(if self.is_highlighted { 2 } else { 1 });
        match DASHES[self.dashes] {
            (0, _) => area.draw(&PathElement::new(points, style)),
            (dash, gap) => area.draw(&DashedPathElement::new(points, dash, gap, style)),
        }
    }

    /// Marks a death.
    pub fn cross(&self, area: &Area, at: (i32, i32)) -> Drawn {
        if self.is_highlighted {
            area.draw(&Cross::new(at, 6, WHITE.stroke_width(5)))?;
        }
        area.draw(&Cross::new(
            at,
            if self.is_highlighted { 5 } else { 2 },
            self.colour.stroke_width(1 + u32::from(self.is_highlighted)),
        ))
    }
}

fn request(problem: impl Into<String>) -> Error {
    crate::chart::ChartError::Other(problem.into()).into()
}
