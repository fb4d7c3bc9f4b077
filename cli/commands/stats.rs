use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;
use rebattle_analyzer::sources::find_logs;
use rebattle_analyzer::stats::{Baseline, Expecting, Grouping, Survey, game_rows};
use rebattle_log::{GameRecord, Log};

use super::Out;
use crate::error::Result;
use crate::status::Status;
use crate::table::{Format, Layout, RowWriter, STANDINGS};

/// Count games into tables, with 95% intervals
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle stats match.rbl --by arena --format csv")]
pub struct Stats {
    /// Logs, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// What a row is
    #[arg(long, default_value = "robot")]
    by: By,
    #[arg(long, default_value = "table")]
    format: Format,
    /// Older games to compare with: says for each robot whether its change can be told from chance
    #[arg(long, value_name = "PATH", conflicts_with = "by")]
    baseline: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum By {
    Robot,
    Game,
    Arena,
    Team,
    Pair,
}

const SHOOTING: Layout = &[
    ("arena", "arena"),
    ("team", "team"),
    ("robot", "robot"),
    ("shots", "shots"),
    ("accuracy", "accuracy"),
    ("dealt a game", "dealt_mean"),
    ("taken a game", "taken_mean"),
    ("cookies", "cookies"),
    ("late turns", "late_turns"),
];
const CAUSES: Layout = &[
    ("arena", "arena"),
    ("team", "team"),
    ("robot", "robot"),
    ("taken from shots", "taken_shots_mean"),
    ("ramming", "taken_ramming_mean"),
    ("walls", "taken_walls_mean"),
    ("mines", "taken_mines_mean"),
    ("own firing", "taken_firing_mean"),
    ("other", "taken_other_mean"),
];
const GAMES: Layout = &[
    ("sequence", "sequence"),
    ("game", "game"),
    ("arena", "arena"),
    ("robot", "robot"),
    ("points", "points"),
    ("position", "position"),
    ("survival (s)", "survival"),
    ("kills", "kills"),
    ("shots", "shots"),
    ("accuracy", "accuracy"),
    ("dealt", "dealt"),
    ("taken", "taken"),
    ("cookies", "cookies"),
];
const PAIRS: Layout = &[
    ("robot", "robot"),
    ("opponent", "opponent"),
    ("games", "games"),
    ("ahead", "ahead"),
    ("level", "level"),
    ("behind", "behind"),
    ("lead in points", "lead_mean"),
    ("dealt", "dealt_mean"),
    ("taken", "taken_mean"),
    ("kills", "kills"),
    ("deaths", "deaths"),
];
const CHANGES: Layout = &[
    ("robot", "robot"),
    ("was", "baseline_robot"),
    ("games", "games"),
    ("paired", "paired_games"),
    ("points before", "baseline_points_mean"),
    ("now", "points_mean"),
    ("change", "change_mean"),
    ("verdict", "verdict"),
];

/// Goes through the whole games in some paths, and reports what is missing.
fn each_game(paths: &[PathBuf], mut each: impl FnMut(&Log, &GameRecord) -> Result<()>) -> Result<Status> {
    let mut survey = Survey::new(find_logs(paths)?);
    while let Some(log) = survey.next_log()? {
        for game in survey.whole_games(&log) {
            each(&log, &game?)?;
        }
    }
    Ok(Status::of_coverage(&survey.finish(Expecting::of(paths))?))
}

impl Stats {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let (grouping, layouts): (_, &[Layout]) = match self.by {
            _ if !self.baseline.is_empty() => (None, &[CHANGES]),
            By::Game => (None, &[GAMES]),
            By::Pair => (Some(Grouping::Pair), &[PAIRS]),
            By::Robot => (Some(Grouping::Robot), &[STANDINGS, SHOOTING, CAUSES]),
            By::Arena => (Some(Grouping::Arena), &[STANDINGS, SHOOTING, CAUSES]),
            By::Team => (Some(Grouping::Team), &[STANDINGS, SHOOTING, CAUSES]),
        };
        let mut writer = RowWriter::new(out, self.format, layouts);
        let (status, rows) = match grouping {
            Some(grouping) => {
                let mut stats = rebattle_analyzer::stats::Stats::new(grouping);
                let status = each_game(&self.paths, |log, game| {
                    stats.add(log, game);
                    Ok(())
                })?;
                (status, stats.rows())
            }
            None if self.baseline.is_empty() => (
                each_game(&self.paths, |log, game| {
                    game_rows(log, game).try_for_each(|row| writer.add(row))
                })?,
                Vec::new(),
            ),
            None => {
                let mut baseline = Baseline::default();
                let mut read = |paths, is_new| {
                    each_game(paths, |log, game| {
                        baseline.add(log, game, is_new);
                        Ok(())
                    })
                };
                (
                    read(&self.paths, true)?.max(read(&self.baseline, false)?),
                    baseline.rows(),
                )
            }
        };
        let has_means = !rows.is_empty();
        rows.into_iter().try_for_each(|row| writer.add(row))?;
        writer.finish()?;
        if self.format == Format::Table && has_means {
            writeln!(out, "\n± is a mean's 95% interval.")?;
        }
        Ok(status)
    }
}
