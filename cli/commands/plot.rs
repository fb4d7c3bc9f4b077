//! `rebattle plot`, which charts one game, or a match or a tournament.

use std::path::PathBuf;

use clap::ValueEnum;
use rebattle_analyzer::chart::{GameChart, Picture, SeriesChart, game_picture, series_picture};
use rebattle_analyzer::sources;
use rebattle_analyzer::stats::Expecting;
use rebattle_log::Log;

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
    chart: Option<ChartName>,
    /// Highlight this robot, by its label or number, and grey the rest; may be repeated [default: the best eight]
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
enum ChartName {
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

impl ChartName {
    /// Returns the chart that the name means for one game, if it means any.
    fn of_one_game(self) -> Option<GameChart> {
        match self {
            ChartName::Energy => Some(GameChart::Energy),
            ChartName::Damage => Some(GameChart::Damage),
            ChartName::Score => Some(GameChart::Score),
            ChartName::Arena => Some(GameChart::Arena),
            ChartName::Causes | ChartName::Hurt | ChartName::Standings => None,
        }
    }

    /// Returns the chart that the name means for many games, if it means any.
    fn of_many_games(self) -> Option<SeriesChart> {
        match self {
            ChartName::Energy => Some(SeriesChart::MeanEnergy),
            ChartName::Damage | ChartName::Causes => Some(SeriesChart::Causes),
            ChartName::Score => Some(SeriesChart::Race),
            ChartName::Hurt => Some(SeriesChart::Hurt),
            ChartName::Standings => Some(SeriesChart::Standings),
            ChartName::Arena => None,
        }
    }
}

/// This is the one game that the arguments point at.
struct ChosenGame {
    log: Log,
    number: u32,
}

/// This is a picture, with the exit status that the state of its logs calls for.
struct Plotted {
    picture: Picture,
    status: Status,
}

impl Plot {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let files = sources::find_logs(&self.paths)?;
        let mut outputs = outputs_reading(&files)?;
        let mut destinations = Vec::new();
        for path in &self.output {
            destinations.push(claim_chart(&mut outputs, path)?);
        }

        let plotted = self.draw(&files)?;
        for destination in &destinations {
            plotted.picture.save(destination)?;
            announce(destination, out)?;
        }
        Ok(plotted.status)
    }

    /// Draws the chart of one game if the arguments allow that, and otherwise the chart of all the games.
    fn draw(&self, files: &[PathBuf]) -> Result<Plotted> {
        if let Some(game) = self.chosen_game(files)?
            && let Some(chart) = self.game_chart()
        {
            let drawn = game_picture(&game.log, game.number, chart, &self.robot)?;
            return Ok(Plotted {
                picture: drawn.picture,
                status: Status::of_damage(game.log.path(), &drawn.damage),
            });
        }
        if self.game.is_some() {
            return Err(Error::usage("that chart is of all the games; leave out --game"));
        }
        let Some(chart) = self.series_chart() else {
            return Err(Error::usage("that chart is of one game; choose one with --game"));
        };
        let drawn = series_picture(files, Expecting::of(&self.paths), chart, &self.robot)?;
        Ok(Plotted {
            picture: drawn.picture,
            status: Status::of_coverage(&drawn.coverage),
        })
    }

    fn game_chart(&self) -> Option<GameChart> {
        match self.chart {
            Some(name) => name.of_one_game(),
            None => Some(GameChart::Sheet),
        }
    }

    fn series_chart(&self) -> Option<SeriesChart> {
        match self.chart {
            Some(name) => name.of_many_games(),
            None => Some(SeriesChart::Sheet),
        }
    }

    /// Returns the game that `--game` names, or else the only game that there is.
    fn chosen_game(&self, files: &[PathBuf]) -> Result<Option<ChosenGame>> {
        let Some(number) = self.game else {
            return Ok(only_game(files));
        };
        let [file] = files else {
            return Err(Error::usage(format!(
                "--game needs one log, but there are {}",
                files.len()
            )));
        };
        let log = sources::open_one(file, self.sequence)?;
        Ok(Some(ChosenGame { log, number }))
    }
}

/// Returns the game of a lone log that has only one.
///
/// A file that doesn't open as one log is no error here. It may be a text log of several sequences, and if it is
/// unreadable, charting it as many games will say so.
fn only_game(files: &[PathBuf]) -> Option<ChosenGame> {
    let [file] = files else { return None };
    let log = sources::open_one(file, None).ok()?;
    let number = log.header.first_game;
    if number != log.header.last_game {
        return None;
    }
    Some(ChosenGame { log, number })
}
