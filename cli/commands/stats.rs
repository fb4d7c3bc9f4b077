//! `rebattle stats` counts games into tables.

use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;
use rebattle_analyzer::escape;
use rebattle_analyzer::sources::find_logs;
use rebattle_analyzer::stats::{self, Baseline, Coverage, Expecting, Grouping, Rivalries, Survey, game_rows};
use rebattle_analyzer::table::TableRow;
use rebattle_log::{GameRecord, Log};

use super::Out;
use crate::error::Result;
use crate::status::Status;
use crate::table::{Format, RowWriter, STANDINGS, TableColumn};
use crate::terminal::say;

const SHOOTING: &[TableColumn] = &[
    TableColumn::plain("log", "log"),
    TableColumn::plain("arena", "arena"),
    TableColumn::plain("team", "team"),
    TableColumn::plain("robot", "robot"),
    TableColumn::plain("shots", "shots"),
    TableColumn::percentage("accuracy", "accuracy"),
    TableColumn::mean("dealt a game", "dealt_mean").in_tenths(),
    TableColumn::mean("taken a game", "taken_mean").in_tenths(),
    TableColumn::plain("cookies", "cookies"),
    TableColumn::plain("late turns", "late_turns"),
];

const CAUSES: &[TableColumn] = &[
    TableColumn::plain("log", "log"),
    TableColumn::plain("arena", "arena"),
    TableColumn::plain("team", "team"),
    TableColumn::plain("robot", "robot"),
    TableColumn::mean("taken from shots", "taken_shots_mean").in_tenths(),
    TableColumn::mean("ramming", "taken_ramming_mean").in_tenths(),
    TableColumn::mean("walls", "taken_walls_mean").in_tenths(),
    TableColumn::mean("mines", "taken_mines_mean").in_tenths(),
    TableColumn::mean("own firing", "taken_firing_mean").in_tenths(),
    TableColumn::mean("other", "taken_other_mean").in_tenths(),
];

const GAMES: &[TableColumn] = &[
    TableColumn::plain("sequence", "sequence"),
    TableColumn::plain("game", "game"),
    TableColumn::plain("arena", "arena"),
    TableColumn::plain("robot", "robot"),
    TableColumn::plain("points", "points").in_tenths(),
    TableColumn::plain("position", "position"),
    TableColumn::plain("survival (s)", "survival").in_tenths(),
    TableColumn::plain("kills", "kills"),
    TableColumn::plain("shots", "shots"),
    TableColumn::percentage("accuracy", "accuracy"),
    TableColumn::plain("dealt", "dealt").in_tenths(),
    TableColumn::plain("taken", "taken").in_tenths(),
    TableColumn::plain("cookies", "cookies"),
];

const PAIRS: &[TableColumn] = &[
    TableColumn::plain("robot", "robot"),
    TableColumn::plain("opponent", "opponent"),
    TableColumn::plain("games", "games"),
    TableColumn::plain("ahead", "ahead"),
    TableColumn::plain("level", "level"),
    TableColumn::plain("behind", "behind"),
    TableColumn::mean("lead in points", "lead_mean"),
    TableColumn::mean("dealt", "dealt_mean").in_tenths(),
    TableColumn::mean("taken", "taken_mean").in_tenths(),
    TableColumn::plain("kills", "kills"),
    TableColumn::plain("deaths", "deaths"),
];

const CHANGES: &[TableColumn] = &[
    TableColumn::plain("robot", "robot"),
    TableColumn::plain("was", "baseline_robot"),
    TableColumn::plain("games", "games"),
    TableColumn::plain("paired", "paired_games"),
    TableColumn::plain("wins before", "baseline_wins"),
    TableColumn::plain("now", "wins"),
    TableColumn::mean("points before", "baseline_points_mean"),
    TableColumn::mean("now", "points_mean"),
    TableColumn::mean("placing before", "baseline_placing_mean"),
    TableColumn::mean("now", "placing_mean"),
    TableColumn::mean("change", "placing_change_mean"),
    TableColumn::plain("verdict", "verdict"),
];

/// The figures of robots or teams take three tables.
const TOTALS: &[&[TableColumn]] = &[STANDINGS, SHOOTING, CAUSES];

/// Count games into tables, with 95% intervals
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle stats match.rbl --by arena --format csv")]
pub struct Stats {
    /// Logs, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// What a row is
    #[arg(long, default_value = "robot")]
    by: RowSubject,
    #[arg(long, default_value = "table")]
    format: Format,
    /// Older games to compare with: says for each robot whether its change can be told from chance
    #[arg(long, value_name = "PATH", conflicts_with = "by")]
    baseline: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum RowSubject {
    Robot,
    Game,
    Log,
    Arena,
    Team,
    Pair,
}

impl Stats {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        if !self.baseline.is_empty() {
            return self.write_changes(out);
        }
        match self.by {
            RowSubject::Game => self.write_games(out),
            RowSubject::Robot => self.write_grouped(Grouping::Robot, out),
            RowSubject::Arena => self.write_grouped(Grouping::Arena, out),
            RowSubject::Team => self.write_grouped(Grouping::Team, out),
            RowSubject::Pair => self.write_pairs(out),
            RowSubject::Log => self.write_grouped(Grouping::Log, out),
        }
    }

    /// Writes each game's rows as it is read, since there may be too many to keep.
    fn write_games(&self, out: &mut Out) -> Result<Status> {
        let mut writer = RowWriter::new(out, self.format, &[GAMES]);
        let mut coverage = for_each_game(&self.paths, |log, game| {
            for row in game_rows(log, game) {
                writer.add(row)?;
            }
            Ok(())
        })?;
        writer.finish()?;
        // Nothing is pooled.
        coverage.mixed_rules.clear();
        Ok(Status::of_coverage(&coverage))
    }

    fn write_grouped(&self, grouping: Grouping, out: &mut Out) -> Result<Status> {
        let mut stats = stats::Stats::new(grouping);
        let mut coverage = for_each_game(&self.paths, |log, game| {
            stats.add(log, game);
            Ok(())
        })?;
        if grouping == Grouping::Log {
            coverage.mixed_rules.clear();
        }
        let status = Status::of_coverage(&coverage);
        self.write_means(stats.rows(), TOTALS, out)?;
        Ok(status)
    }

    /// Reads the games as often as it takes to count every pair, and writes each reading's rows before the next.
    fn write_pairs(&self, out: &mut Out) -> Result<Status> {
        let mut writer = RowWriter::new(out, self.format, &[PAIRS]);
        let mut coverage = Coverage::default();
        let mut next_reading = Some(Rivalries::default());
        while let Some(mut rivalries) = next_reading {
            coverage = for_each_game(&self.paths, |log, game| {
                rivalries.add(log, game);
                Ok(())
            })?;
            for row in rivalries.rows() {
                writer.add(row)?;
            }
            next_reading = rivalries.for_the_rest();
        }
        writer.finish()?;
        if coverage.games > 0 {
            self.write_footnote(out)?;
        }
        Ok(Status::of_coverage(&coverage))
    }

    fn write_changes(&self, out: &mut Out) -> Result<Status> {
        let mut baseline = Baseline::default();
        let new_coverage = for_each_game(&self.paths, |log, game| {
            baseline.add_new(log, game);
            Ok(())
        })?;
        let old_coverage = for_each_game(&self.baseline, |log, game| {
            baseline.add_old(log, game);
            Ok(())
        })?;
        let status = Status::of_coverage(&new_coverage).max(Status::of_coverage(&old_coverage));
        for difference in baseline.differences() {
            let line = escape::line(&difference);
            if self.format == Format::Table {
                writeln!(out, "{line}")?;
            } else {
                say(&line);
            }
        }
        self.write_means(baseline.rows(), &[CHANGES], out)?;
        Ok(status)
    }

    fn write_means(&self, rows: Vec<TableRow>, tables: &[&[TableColumn]], out: &mut Out) -> Result<()> {
        let has_rows = !rows.is_empty();
        let mut writer = RowWriter::new(out, self.format, tables);
        for row in rows {
            writer.add(row)?;
        }
        writer.finish()?;
        if has_rows {
            self.write_footnote(out)?;
        }
        Ok(())
    }

    /// Tells people how to read the means.
    fn write_footnote(&self, out: &mut Out) -> Result<()> {
        if self.format == Format::Table {
            writeln!(out, "\n± and (A..B) are 95% intervals.")?;
        }
        Ok(())
    }
}

/// Goes through the whole games in some paths, each once, and returns what was read.
fn for_each_game(paths: &[PathBuf], mut visit: impl FnMut(&Log, &GameRecord) -> Result<()>) -> Result<Coverage> {
    let mut survey = Survey::new(find_logs(paths)?);
    while let Some(log) = survey.next_log()? {
        for game in survey.whole_games(&log) {
            visit(&log, &game?)?;
        }
    }
    Ok(survey.finish(Expecting::of(paths))?)
}
