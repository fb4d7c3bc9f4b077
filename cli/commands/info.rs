//! `rebattle info` shows a log's header and results.

use std::io::Write;
use std::path::PathBuf;

use rebattle_analyzer::info::{self, LogFacts};
use rebattle_analyzer::words::counted;
use rebattle_analyzer::{escape, sources};
use rebattle_log::{Header, Log};

use super::Out;
use crate::error::Result;
use crate::status::Status;
use crate::table::{Format, RowWriter, TableColumn, table};
use crate::terminal::shown;

const ROSTER: &[TableColumn] = &[
    TableColumn::plain("robot", "robot"),
    TableColumn::plain("label", "label"),
    TableColumn::plain("name", "name"),
    TableColumn::plain("team", "team"),
    TableColumn::plain("colour", "colour"),
    TableColumn::plain("played by", "played_by"),
];

const FILES: &[TableColumn] = &[
    TableColumn::plain("label", "label"),
    TableColumn::plain("file", "file"),
    TableColumn::plain("hash", "hash"),
];

const GAME_SUMMARIES: &[TableColumn] = &[
    TableColumn::plain("game", "game"),
    TableColumn::plain("arena", "arena"),
    TableColumn::plain("layout", "layout"),
    TableColumn::plain("ticks", "ticks"),
    TableColumn::plain("time (s)", "time"),
    TableColumn::plain("points", "result"),
];

/// Show a log's header and results
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle info match.rbl")]
pub struct Info {
    /// A log, ours or the original's
    log: PathBuf,
    /// Print a JSON object (for a text log, a line for each sequence)
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let mut worst = Status::Fine;
        for log in sources::open(&self.log)? {
            let status = if self.json {
                write_json(&log, out)?
            } else {
                write_for_people(&log, out)?
            };
            worst = worst.max(status);
        }
        Ok(worst)
    }
}

fn write_json(log: &Log, out: &mut Out) -> Result<Status> {
    let facts = LogFacts::read(log)?;
    escape::json(out, &facts)?;
    Ok(Status::of_damage(log.path(), facts.damage()))
}

fn write_for_people(log: &Log, out: &mut Out) -> Result<Status> {
    if log.header.is_from_text() {
        let path = shown(log.path());
        let sequence = log.header.sequence;
        writeln!(out, "{path}: sequence {sequence} of a text log of RealTimeBattle")?;
    } else {
        write_source(log, out)?;
        write_settings(&log.header, out)?;
        write_rules(log, out)?;
    }
    writeln!(out, "\n{}", table(ROSTER, &info::roster_rows(log)))?;
    let files = info::file_rows(log);
    if !files.is_empty() {
        writeln!(out, "{}", table(FILES, &files))?;
    }
    write_games(log, out)
}

/// Says what wrote the log, and where its games come from.
fn write_source(log: &Log, out: &mut Out) -> Result<()> {
    writeln!(
        out,
        "{}: {}, written by rebattle {} (format {}, physics {})",
        shown(log.path()),
        counted(log.size(), "byte"),
        escape::line(&log.header.program_version),
        log.format_version,
        log.header.physics_version
    )?;
    writeln!(out, "origin: {}", escape::line(&log.header.origin.to_string()))?;
    Ok(())
}

fn write_settings(header: &Header, out: &mut Out) -> Result<()> {
    let detail = if header.full_detail { "full detail" } else { "compact" };
    let clock = if header.realtime { "real time" } else { "lockstep" };
    let mode = if header.competition { ", competition mode" } else { "" };
    writeln!(out, "seed {}, {detail}, {clock}{mode}", header.seed)?;
    if let Some(games) = header.restarts.block_length() {
        writeln!(
            out,
            "programs were started afresh every {}",
            counted(games.get().into(), "game")
        )?;
    }
    if let Some(tournament) = header.tournament {
        writeln!(
            out,
            "sequence {} of {} in tournament {:016x}",
            header.sequence, tournament.sequences, tournament.id
        )?;
    }
    Ok(())
}

fn write_rules(log: &Log, out: &mut Out) -> Result<()> {
    let changes: Vec<String> = info::changed_rules(log)
        .iter()
        .map(|rule| format!("{}={}", rule.key, rule.show(&log.rules)))
        .collect();
    if changes.is_empty() {
        writeln!(out, "rules: the defaults")?;
    } else {
        writeln!(out, "rules: {}", changes.join(" "))?;
    }
    Ok(())
}

/// Writes a line for each game, and then reports what is missing.
fn write_games(log: &Log, out: &mut Out) -> Result<Status> {
    let mut writer = RowWriter::new(out, Format::Table, &[GAME_SUMMARIES]);
    let mut games = log.games();
    for game in games.by_ref() {
        writer.add(info::game_summary_row(log, &game?))?;
    }
    writer.finish()?;
    if info::was_stopped_early(games.damage()) {
        writeln!(out, "the recording was stopped early")?;
    }
    // A warning on standard error must come after the table.
    out.flush()?;
    Ok(Status::of_damage(log.path(), games.damage()))
}
