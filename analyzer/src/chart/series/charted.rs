//! What every chart of many games is given to draw from.

use super::data::{RobotSeries, SeriesData};
use crate::Result;
use crate::chart::style::{ChartedRobot, RobotStyle, choose_styles};
use crate::stats::Totals;

/// This is a series of games that is ready to be drawn.
pub struct ChartedSeries<'a> {
    pub data: &'a SeriesData,
    /// The best robot comes first. The charts refer to a robot by its index here, which they call its rank.
    pub robots: Vec<RankedRobot<'a>>,
    /// These are in the same order.
    pub styles: Vec<RobotStyle>,
}

pub struct RankedRobot<'a> {
    pub label: &'a str,
    pub totals: &'a Totals,
    pub series: &'a RobotSeries,
}

impl<'a> ChartedSeries<'a> {
    /// Ranks the robots, and highlights those that are `named`, or else the best.
    pub fn new(data: &'a SeriesData, named: &[String]) -> Result<ChartedSeries<'a>> {
        let mut robots = Vec::new();
        for standing in data.stats.standings() {
            let label = standing.name;
            robots.push(RankedRobot {
                label,
                totals: standing.totals,
                series: &data.robots[label],
            });
        }
        let charted: Vec<ChartedRobot> = robots.iter().map(RankedRobot::charted).collect();
        let styles = choose_styles(&charted, named)?;
        Ok(ChartedSeries { data, robots, styles })
    }
}

impl RankedRobot<'_> {
    fn charted(&self) -> ChartedRobot<'_> {
        ChartedRobot {
            label: self.label,
            colour: self.series.colour,
            merit: self.totals.points.mean(),
        }
    }
}
