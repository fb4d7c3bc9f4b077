//! The charts of a match or a tournament: which there are, and how each is laid out on a sheet.

mod causes;
mod charted;
mod data;
mod hurt;
mod mean_energy;
mod race;
mod rows;
mod standings;

use std::path::PathBuf;

use plotters::prelude::*;

use super::canvas::{ChartArea, DrawResult};
use super::error::ChartError;
use super::picture::Picture;
use super::sheet::{SheetHeading, SheetSize, draw_sheet};
use crate::Result;
use crate::stats::{Coverage, Expecting, Survey};
use crate::words::counted;
use charted::ChartedSeries;
use data::SeriesData;

/// This says which chart of many games to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SeriesChart {
    /// The sheet shows all the other charts together.
    Sheet,
    /// It shows total points, game by game.
    Race,
    /// It shows mean energy over game time, with its interval.
    MeanEnergy,
    /// It shows damage taken, by cause.
    Causes,
    /// It shows who hurt whom.
    Hurt,
    /// It shows mean points, with their intervals.
    Standings,
}

impl SeriesChart {
    fn draw(self, area: &ChartArea, series: &ChartedSeries) -> DrawResult {
        match self {
            SeriesChart::Sheet => draw_all(area, series),
            SeriesChart::Race => race::draw(area, series),
            SeriesChart::MeanEnergy => mean_energy::draw(area, series),
            SeriesChart::Causes => causes::draw(area, series),
            SeriesChart::Hurt => hurt::draw(area, series),
            SeriesChart::Standings => standings::draw(area, series),
        }
    }

    fn size(self) -> SheetSize {
        match self {
            SeriesChart::Sheet => SheetSize::ALL_CHARTS,
            _ => SheetSize::ONE_CHART,
        }
    }
}

fn draw_all(area: &ChartArea, series: &ChartedSeries) -> DrawResult {
    let (upper, lower) = area.split_vertically(50.percent_height());
    let halves = upper.split_evenly((1, 2));
    let thirds = lower.split_evenly((1, 3));
    race::draw(&halves[0], series)?;
    mean_energy::draw(&halves[1], series)?;
    standings::draw(&thirds[0], series)?;
    causes::draw(&thirds[1], series)?;
    hurt::draw(&thirds[2], series)
}

/// This is what came of charting many games.
#[derive(Debug)]
#[non_exhaustive]
pub struct SeriesPicture {
    /// This is the chart itself.
    pub picture: Picture,
    /// This says which games it shows, and which are missing.
    pub coverage: Coverage,
}

/// Draws the whole games in some files, highlighting the robots that are `named`, or else the best.
pub fn series_picture(
    files: &[PathBuf],
    expecting: Expecting,
    chart: SeriesChart,
    named: &[String],
) -> Result<SeriesPicture> {
    let mut data = SeriesData::default();
    let mut survey = Survey::new(files.iter().cloned());
    while let Some(log) = survey.next_log()? {
        for part in survey.parts(&log) {
            data.add(&log, part?)?;
        }
    }
    let coverage = survey.finish(expecting)?;
    if data.robots.is_empty() {
        return Err(ChartError::NoWholeGame {
            losses: coverage.losses,
        }
        .into());
    }

    let series = ChartedSeries::new(&data, named)?;
    let picture = draw_sheet(&heading(&series, &coverage), chart.size(), |area| {
        chart.draw(area, &series)
    })?;
    Ok(SeriesPicture { picture, coverage })
}

fn heading<'a>(series: &'a ChartedSeries, coverage: &Coverage) -> SheetHeading<'a> {
    // The robots are ranked, with the best first.
    let leader = &series.robots[0];
    let lead = match series.robots.get(1) {
        Some(second) if second.totals.points.mean() == leader.totals.points.mean() => "a tie for the lead".to_owned(),
        _ => format!("{} leads", leader.label),
    };
    let mut subtitle = counted(series.robots.len() as u64, "robot");
    if !coverage.losses.is_empty() {
        subtitle.push_str("; some games are lost");
    }
    SheetHeading {
        title: format!("{}: {lead}", counted(series.data.games, "game")),
        subtitle,
        styles: &series.styles,
        key: "",
    }
}
