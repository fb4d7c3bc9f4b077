use std::path::PathBuf;

use clap::ValueEnum;
use rebattle_analyzer::chart::{GameChart, SeriesChart, game_picture, series_picture};
use rebattle_analyzer::sources;

use super::Out;
use crate::error::{Error, Result};
use crate::status::Status;
use crate::writing::{announce, claim_chart, outputs_reading};

/// Chart one game, or a match or a tournament
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle plot match.rbl --game 2 --chart energy -o energy.svg")]
pub struct Plot {
    /// Logs, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Chart this game of the log, counted from 1 [default: the only game, or else all together]
    #[arg(long, value_name = "G")]
    game: Option<u32>,
    /// One chart, in place of a sheet of them all
    #[arg(long)]
    chart: Option<Chart>,
    /// Highlight this robot, by its label, and grey the rest; may be repeated [default: the best eight]
    #[arg(long, value_name = "R")]
    robot: Vec<String>,
    /// Which sequence, of a text log that has several
    #[arg(long, value_name = "N", requires = "game")]
    sequence: Option<u32>,
    /// The .svg or .png file to write; may be repeated
    #[arg(short, long, value_name = "FILE", required = true)]
    output: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Chart {
    /// Energy over time; of many games, its mean with a band
    Energy,
    /// Damage dealt and taken over time; of many games, by cause
    Damage,
    /// Points over time; of many games, the score race
    Score,
    /// The arena of one game, with paths and hits
    Arena,
    /// Damage taken, by cause
    Causes,
    /// Who hurt whom
    Hurt,
    /// Mean points, with their intervals
    Standings,
}

/// What a chart is of one game, and of many.
fn meanings(chart: Option<Chart>) -> (Option<GameChart>, Option<SeriesChart>) {
    match chart {
        None => (Some(GameChart::Sheet), Some(SeriesChart::Sheet)),
        Some(Chart::Energy) => (Some(GameChart::Energy), Some(SeriesChart::MeanEnergy)),
        Some(Chart::Damage) => (Some(GameChart::Damage), Some(SeriesChart::Causes)),
        Some(Chart::Score) => (Some(GameChart::Score), Some(SeriesChart::Race)),
        Some(Chart::Arena) => (Some(GameChart::Arena), None),
        Some(Chart::Causes) => (None, Some(SeriesChart::Causes)),
        Some(Chart::Hurt) => (None, Some(SeriesChart::Hurt)),
        Some(Chart::Standings) => (None, Some(SeriesChart::Standings)),
    }
}

impl Plot {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let files = sources::find_logs(&self.paths)?;
        let mut outputs = outputs_reading(&files)?;
        let charts = self
            .output
            .iter()
            .map(|path| claim_chart(&mut outputs, path))
            .collect::<Result<Vec<_>>>()?;
        let single = match (&files[..], self.game) {
            ([file], Some(game)) => Some((sources::open_one(file, self.sequence)?, game)),
            (_, Some(_)) => {
                return Err(Error::usage(format!(
                    "--game needs one log, but there are {}",
                    files.len()
                )));
            }
            ([file], None) => sources::open_one(file, None)
                .ok()
                .map(|log| (log.header.first_game, log))
                .filter(|(game, log)| *game == log.header.last_game)
                .map(|(game, log)| (log, game)),
            _ => None,
        };
        let (picture, status) = match (single, meanings(self.chart)) {
            (Some((log, game)), (Some(chart), _)) => game_picture(&log, game, chart, &self.robot)
                .map(|(picture, damage)| (picture, Status::of_damage(log.path(), &damage)))?,
            (_, (_, Some(chart))) if self.game.is_none() => {
                let (picture, coverage) = series_picture(
                    &files,
                    rebattle_analyzer::stats::Expecting::of(&self.paths),
                    chart,
                    &self.robot,
                )?;
                (picture, Status::of_coverage(&coverage))
            }
            (None, _) => return Err(Error::usage("that chart is of one game; choose one with --game")),
            (Some(_), _) => return Err(Error::usage("that chart is of all the games; leave out --game")),
        };
        for chart in &charts {
            picture.save(chart)?;
            announce(chart, out)?;
        }
        Ok(status)
    }
}
