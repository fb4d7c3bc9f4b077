//! The charts of one game: which there are, and how each is laid out on a sheet.

mod arena;
mod charted;
mod curves;
mod over_time;
mod trails;

use plotters::prelude::*;
use rebattle_log::{Damage, GameRecord, Log, Selection};

use super::canvas::{ChartArea, DrawResult};
use super::picture::Picture;
use super::seconds;
use super::sheet::{SheetHeading, SheetSize, draw_sheet};
use super::style::{ChartedRobot, RobotStyle, choose_styles};
use super::text::short_number;
use crate::Result;
use crate::words::{counted, listed};
use charted::ChartedGame;
pub use curves::{GameCurves, RobotCurves, read_curves};
use trails::{Trails, read_trails};

/// This says which chart of a game to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameChart {
    /// The sheet shows all the other charts together.
    Sheet,
    /// It shows energy over time.
    Energy,
    /// It shows damage dealt and taken over time.
    Damage,
    /// It shows points over time.
    Score,
    /// It shows the arena, with paths and hits.
    Arena,
}

impl GameChart {
    fn draw(self, area: &ChartArea, game: &ChartedGame) -> DrawResult {
        match self {
            GameChart::Sheet => draw_all(area, game),
            GameChart::Energy => over_time::draw_energy(area, game),
            GameChart::Damage => draw_damage(area, game),
            GameChart::Score => over_time::draw_score(area, game),
            GameChart::Arena => arena::draw(area, game),
        }
    }

    fn size(self) -> SheetSize {
        match self {
            GameChart::Sheet => SheetSize::ALL_CHARTS,
            GameChart::Arena => SheetSize {
                width: 900,
                height: 800,
            },
            _ => SheetSize::ONE_CHART,
        }
    }

    /// Whether the chart shows where the robots went. Only then must the game be replayed.
    fn shows_trails(self) -> bool {
        matches!(self, GameChart::Sheet | GameChart::Arena)
    }
}

fn draw_all(area: &ChartArea, game: &ChartedGame) -> DrawResult {
    let (upper, lower) = area.split_vertically(56.percent_height());
    let (left, right) = upper.split_horizontally(67.percent_width());
    let thirds = lower.split_evenly((1, 3));
    over_time::draw_energy(&left, game)?;
    arena::draw(&right, game)?;
    over_time::draw_dealt(&thirds[0], game)?;
    over_time::draw_taken(&thirds[1], game)?;
    over_time::draw_score(&thirds[2], game)
}

fn draw_damage(area: &ChartArea, game: &ChartedGame) -> DrawResult {
    let (left, right) = area.split_horizontally(50.percent_width());
    over_time::draw_dealt(&left, game)?;
    over_time::draw_taken(&right, game)
}

/// This is what came of charting a game.
#[derive(Debug)]
#[non_exhaustive]
pub struct GamePicture {
    /// This is the chart itself.
    pub picture: Picture,
    /// This is missing from the game's recording.
    pub damage: Damage,
}

/// Draws a game, highlighting the robots that are `named`, or else the best.
pub fn game_picture(log: &Log, game: u32, chart: GameChart, named: &[String]) -> Result<GamePicture> {
    let selection = Selection::game(game);
    let curves = read_curves(log, selection)?;
    let styles = choose_styles(&charted_robots(log, &curves), named)?;
    let world = log.world(curves.record.label.arena)?;
    let trails = if chart.shows_trails() {
        read_trails(log, selection, world.arena())?
    } else {
        Trails::default()
    };

    let charted = ChartedGame {
        record: &curves.record,
        curves: &curves.robots,
        styles: &styles,
        arena: world.arena(),
        trails: &trails,
    };
    let heading = heading(log, &curves, &styles, chart);
    let picture = draw_sheet(&heading, chart.size(), |area| chart.draw(area, &charted))?;
    Ok(GamePicture {
        picture,
        damage: curves.damage,
    })
}

/// Gives merit for points. The energy that is left counts just enough to break a tie.
fn charted_robots<'a>(log: &'a Log, game: &GameCurves) -> Vec<ChartedRobot<'a>> {
    let mut robots = Vec::new();
    for (robot, curves) in log.header.robots.iter().zip(&game.robots) {
        robots.push(ChartedRobot {
            label: &robot.label,
            colour: robot.colour,
            merit: curves.score.last_value() + 1e-9 * curves.energy.last_value(),
        });
    }
    robots
}

fn heading<'a>(log: &Log, game: &GameCurves, styles: &'a [RobotStyle], chart: GameChart) -> SheetHeading<'a> {
    let record = &game.record;
    let arena = &log.header.arenas[record.label.arena as usize].name;
    let robots = counted(styles.len() as u64, "robot");
    let duration = short_number(seconds(record.time_us.end));
    let origin = if log.header.is_from_text() {
        "from a text log, which doesn't say who dealt damage".to_owned()
    } else {
        format!("seed {}", log.header.seed)
    };
    let mut subtitle = format!("{robots}, {duration} s, {origin}");
    if !game.damage.is_none() {
        subtitle.push_str("; some ticks are lost");
    }
    let key = if chart.shows_trails() {
        "× death    ○ start    ● hit"
    } else {
        "× death"
    };
    SheetHeading {
        title: format!("Game {} on {arena}: {}", record.number, describe_result(log, record)),
        subtitle,
        styles,
        key,
    }
}

fn describe_result(log: &Log, record: &GameRecord) -> String {
    if !record.is_over {
        return "unfinished".to_owned();
    }
    let mut leaders = Vec::new();
    for (robot, result) in log.header.robots.iter().zip(&record.robots) {
        if result.position == 1 {
            leaders.push(robot.label.as_str());
        }
    }
    match leaders[..] {
        [winner] => format!("{winner} wins"),
        [_, _] => format!("{} draw", listed(&leaders, "and")),
        _ => format!("{} draw", counted(leaders.len() as u64, "robot")),
    }
}
