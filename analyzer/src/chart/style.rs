//! How each robot is drawn, so that lines can be told apart whatever colours robots chose.

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use rebattle_engine::math::min;

use super::canvas::{ChartArea, DrawResult, Pixel};
use super::error::ChartError;
use crate::words::counted;

/// Unless robots are named, at most this many are highlighted. More lines can't be followed.
const MOST_HIGHLIGHTED: usize = 8;
const MOST_NAMED: usize = 24;
/// Robots that aren't highlighted have this colour.
const GREY: RGBColor = RGBColor(0xc8, 0xcc, 0xd2);
/// Robots whose colours are alike get these patterns in turn, beginning with a solid line.
const PATTERNS: [Option<Dashes>; 4] = [
    None,
    Some(Dashes { length: 9, gap: 5 }),
    Some(Dashes { length: 2, gap: 4 }),
    Some(Dashes { length: 18, gap: 4 }),
];
/// Robots of one colour get these instead, once the patterns have run out.
const SPARE_COLOURS: [u32; 6] = [0x111111, 0x0b7fab, 0xb3541e, 0x6a3d9a, 0x2e7d32, 0xc2185b];
/// A colour with more luma than this, out of 255, doesn't show on white.
const BRIGHTEST: f64 = 165.0;
/// Two colours are alike if the differences in their red, green and blue add up to less than this.
const LEAST_COLOUR_DISTANCE: u32 = 90;

/// This is what a robot's style is chosen from.
pub(super) struct ChartedRobot<'a> {
    pub label: &'a str,
    /// The robot chose this colour, as `0xRRGGBB`.
    pub colour: u32,
    /// If no robot is named, those with the most merit are highlighted.
    pub merit: f64,
}

/// A style says how one robot's lines and marks are drawn.
#[derive(Clone, Debug)]
pub struct RobotStyle {
    pub(super) label: String,
    pub(super) colour: RGBColor,
    pub(super) is_highlighted: bool,
    dashes: Option<Dashes>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Dashes {
    length: u32,
    gap: u32,
}

impl RobotStyle {
    fn grey(label: &str) -> RobotStyle {
        RobotStyle {
            label: label.to_owned(),
            colour: GREY,
            is_highlighted: false,
            dashes: None,
        }
    }

    fn highlighted(label: &str, colour: RGBColor, dashes: Option<Dashes>) -> RobotStyle {
        RobotStyle {
            label: label.to_owned(),
            colour,
            is_highlighted: true,
            dashes,
        }
    }

    /// Draws a line through pixels.
    pub(super) fn draw_line(&self, area: &ChartArea, mut pixels: Vec<Pixel>) -> DrawResult {
        pixels.dedup();
        let width = if self.is_highlighted { 2 } else { 1 };
        let stroke = self.colour.stroke_width(width);
        match self.dashes {
            None => area.draw(&PathElement::new(pixels, stroke)),
            Some(dashes) => area.draw(&DashedPathElement::new(pixels, dashes.length, dashes.gap, stroke)),
        }
    }

    /// Marks a death with a cross. A highlighted robot's cross has a white edge, which sets it off from the lines.
    pub(super) fn draw_death(&self, area: &ChartArea, at: Pixel) -> DrawResult {
        if self.is_highlighted {
            area.draw(&Cross::new(at, 6, WHITE.stroke_width(5)))?;
            area.draw(&Cross::new(at, 5, self.colour.stroke_width(2)))
        } else {
            area.draw(&Cross::new(at, 2, self.colour.stroke_width(1)))
        }
    }

    /// Whether a line of this colour and pattern could be mistaken for this robot's.
    fn clashes_with(&self, colour: RGBColor, dashes: Option<Dashes>) -> bool {
        self.is_highlighted && self.dashes == dashes && are_alike(self.colour, colour)
    }
}

/// Returns the red, green and blue of a robot's colour, darkened as far as it takes to show on white.
pub fn readable_colour(colour: u32) -> [u8; 3] {
    let [_, red, green, blue] = colour.to_be_bytes().map(f64::from);
    let luma = 0.299 * red + 0.587 * green + 0.114 * blue;
    let shade = min(1.0, BRIGHTEST / luma);
    [red, green, blue].map(|channel| (channel * shade) as u8)
}

fn are_alike(first: RGBColor, second: RGBColor) -> bool {
    let red = u32::from(first.0.abs_diff(second.0));
    let green = u32::from(first.1.abs_diff(second.1));
    let blue = u32::from(first.2.abs_diff(second.2));
    red + green + blue < LEAST_COLOUR_DISTANCE
}

/// Gives each robot a style. Highlights those that are `named` by label or number, or else the best.
pub(super) fn choose_styles(robots: &[ChartedRobot], named: &[String]) -> Result<Vec<RobotStyle>, ChartError> {
    let mut chosen = if named.is_empty() {
        best_robots(robots)
    } else {
        named_robots(robots, named)?
    };
    chosen.sort_unstable();
    // A robot that is named twice would clash with its own style.
    chosen.dedup();

    let mut styles: Vec<RobotStyle> = robots.iter().map(|robot| RobotStyle::grey(robot.label)).collect();
    for index in chosen {
        styles[index] = distinct_style(&robots[index], &styles);
    }
    Ok(styles)
}

fn best_robots(robots: &[ChartedRobot]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..robots.len()).collect();
    indices.sort_by(|&left, &right| robots[right].merit.total_cmp(&robots[left].merit));
    indices.truncate(MOST_HIGHLIGHTED);
    indices
}

fn named_robots(robots: &[ChartedRobot], named: &[String]) -> Result<Vec<usize>, ChartError> {
    if named.len() > MOST_NAMED {
        return Err(ChartError::TooManyHighlighted { limit: MOST_NAMED });
    }
    named.iter().map(|wanted| index_of(robots, wanted)).collect()
}

/// Finds the robot with this label, or else with this number from 1.
fn index_of(robots: &[ChartedRobot], wanted: &str) -> Result<usize, ChartError> {
    if let Some(index) = robots.iter().position(|robot| robot.label == wanted) {
        return Ok(index);
    }
    match wanted.parse::<usize>() {
        Ok(number) if (1..=robots.len()).contains(&number) => Ok(number - 1),
        _ => Err(ChartError::UnknownRobot {
            wanted: wanted.to_owned(),
            labels: robots.iter().map(|robot| robot.label.to_owned()).collect(),
        }),
    }
}

/// Returns the first highlighted style that clashes with none of those taken. The robot's own colour is tried first.
fn distinct_style(robot: &ChartedRobot, taken: &[RobotStyle]) -> RobotStyle {
    for candidate in std::iter::once(robot.colour).chain(SPARE_COLOURS) {
        let [red, green, blue] = readable_colour(candidate);
        let colour = RGBColor(red, green, blue);
        for dashes in PATTERNS {
            if !taken.iter().any(|style| style.clashes_with(colour, dashes)) {
                return RobotStyle::highlighted(robot.label, colour, dashes);
            }
        }
    }
    RobotStyle::highlighted(robot.label, BLACK, None)
}

/// Returns the highlighted robots' styles, and then one that stands for all the rest.
pub(super) fn legend_styles(styles: &[RobotStyle]) -> Vec<RobotStyle> {
    let mut legend: Vec<RobotStyle> = styles.iter().filter(|style| style.is_highlighted).cloned().collect();
    let others = styles.len() - legend.len();
    if others > 0 {
        legend.push(RobotStyle::grey(&counted(others as u64, "other")));
    }
    legend
}

/// Returns the indices of the highlighted robots.
pub(super) fn highlighted(styles: &[RobotStyle]) -> Vec<usize> {
    (0..styles.len())
        .filter(|&index| styles[index].is_highlighted)
        .collect()
}

/// Returns every robot's index in the order of drawing, which puts the grey ones underneath.
pub(super) fn back_to_front(styles: &[RobotStyle]) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..styles.len()).collect();
    indices.sort_by_key(|&index| styles[index].is_highlighted);
    indices
}
