use std::io::Write;
use std::path::PathBuf;

use rebattle_analyzer::escape::{self, line};
use rebattle_analyzer::sources;
use rebattle_analyzer::words::counted;
use rebattle_engine::{RULES, Rules};
use rebattle_log::{Closing, GameRecord, Log};
use serde_json::{Value, json};

use super::Out;
use crate::error::Result;
use crate::status::Status;
use crate::table::{Format, RowWriter, row, table};
use crate::terminal::shown;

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
        let mut status = Status::Fine;
        for log in sources::open(&self.log)? {
            status = status.max(if self.json {
                as_json(&log, out)?
            } else {
                for_people(&log, out)?
            });
        }
        Ok(status)
    }
}

fn roster(log: &Log) -> Vec<Value> {
    let robots = (1..).zip(&log.header.robots);
    robots.map(|(number, it)| json!({ "robot": number, "label": it.label, "name": it.name, "team": it.team, "colour": format!("{:06x}", it.colour) })).collect()
}

fn as_json(log: &Log, out: &mut Out) -> Result<Status> {
    let (header, mut games) = (&log.header, Vec::new());
    let mut records = log.games();
    for game in records.by_ref() {
        let game = &game?;
        let results = (1..).zip(&game.robots).map(|(robot, it)| {
            let known = |value: f64| (it.position > 0).then_some(value);
            json!({ "robot": robot, "points": known(it.points.to_f64()), "position": (it.position > 0).then_some(it.position), "survival": known(it.survival_us as f64 / 1e6) })
        });
        games.push(json!({
            "game": game.number,
            "arena": header.arenas[game.label.arena as usize].name,
            "layout": game.label.layout.map(|layout| u64::from(layout) + 1),
            "first_tick": game.ticks.start,
            "last_tick": game.ticks.end.saturating_sub(1),
            "time": game.time_us.end as f64 / 1e6,
            "finished": game.is_over,
            "results": Vec::from_iter(results),
        }));
    }
    let damage = records.damage();
    let rules = header.rules.iter().map(|rebattle_log::RuleEntry { key, value }| {
        match RULES
            .iter()
            .find(|rule| rule.key == key)
            .map(|rule| rule.show(&log.rules))
        {
            Some(choice) if choice.parse::<f64>().is_err() => (key.to_string(), json!(choice)),
            _ => (key.to_string(), json!(value)),
        }
    });
    let facts = json!({
        "format_version": log.format_version,
        "program_version": header.program_version,
        "physics_version": header.physics_version,
        "origin": header.origin,
        "seed": escape::json_whole(header.seed),
        "sequence": header.sequence,
        "tournament": header.tournament.map(|it| json!({ "id": format!("{:016x}", it.id), "sequences": it.sequences })),
        "detail": if header.full_detail { "full" } else { "compact" },
        "clock": if header.realtime { "realtime" } else { "lockstep" },
        "competition": header.competition,
        "rules": serde_json::Map::from_iter(rules),
        "arenas": Vec::from_iter(header.arenas.iter().map(|arena| &arena.name)),
        "robots": roster(log),
        "games": games,
        "stopped_early": damage.closing == Some(Closing::Stopped),
        "damage": (!damage.is_none()).then(|| damage.to_string()),
    });
    escape::json(out, &facts)?;
    Ok(Status::of_damage(log.path(), damage))
}

fn result(log: &Log, game: &GameRecord) -> String {
    const SHOWN: usize = 6;
    let mut placed: Vec<_> = log
        .header
        .robots
        .iter()
        .zip(&game.robots)
        .filter(|(_, tally)| tally.position > 0)
        .collect();
    placed.sort_by_key(|(_, tally)| (-tally.points.0, tally.position));
    let points = placed
        .iter()
        .take(SHOWN)
        .map(|(robot, tally)| format!("{} {}", robot.label, tally.points.to_f64()));
    let ending = (placed.len() > SHOWN).then(|| "…".into());
    Vec::from_iter(
        (!game.is_over)
            .then(|| "unfinished".into())
            .into_iter()
            .chain(points)
            .chain(ending),
    )
    .join(", ")
}

fn for_people(log: &Log, out: &mut Out) -> Result<Status> {
    let header = &log.header;
    if header.is_from_text() {
        writeln!(
            out,
            "{}: sequence {} of a text log of RealTimeBattle",
            shown(log.path()),
            header.sequence
        )?;
    } else {
        let (size, program) = (counted(log.size(), "byte"), line(&header.program_version));
        writeln!(
            out,
            "{}: {size}, written by rebattle {program} (format {}, physics {})",
            shown(log.path()),
            log.format_version,
            header.physics_version
        )?;
        writeln!(out, "origin: {}", header.origin)?;
        let (detail, clock) = (
            if header.full_detail { "full detail" } else { "compact" },
            if header.realtime { "real time" } else { "lockstep" },
        );
        writeln!(
            out,
            "seed {}, {detail}, {clock}{}",
            header.seed,
            if header.competition { ", competition mode" } else { "" }
        )?;
        header.tournament.iter().try_for_each(|it| {
            writeln!(
                out,
                "sequence {} of {} in tournament {:016x}",
                header.sequence, it.sequences, it.id
            )
        })?;
        let changed = RULES
            .iter()
            .filter(|rule| rule.get(&log.rules) != rule.get(&Rules::default()));
        let changed: Vec<String> = changed
            .map(|rule| format!("{}={}", rule.key, rule.show(&log.rules)))
            .collect();
        writeln!(
            out,
            "rules: {}",
            if changed.is_empty() {
                "the defaults".into()
            } else {
                changed.join(" ")
            }
        )?;
    }
    let columns = &[
        ("robot", "robot"),
        ("label", "label"),
        ("name", "name"),
        ("team", "team"),
        ("colour", "colour"),
    ];
    writeln!(
        out,
        "\n{}",
        table(columns, &Vec::from_iter(roster(log).into_iter().map(row)))
    )?;
    let columns: [crate::table::Layout; 1] = [&[
        ("game", "game"),
        ("arena", "arena"),
        ("layout", "layout"),
        ("ticks", "ticks"),
        ("time (s)", "time"),
        ("points", "result"),
    ]];
    let mut games = RowWriter::new(out, Format::Table, &columns);
    let mut records = log.games();
    for game in records.by_ref() {
        let game = &game?;
        let (arena, layout) = (
            &header.arenas[game.label.arena as usize].name,
            game.label.layout.map(|layout| u64::from(layout) + 1),
        );
        let ticks = format!("{}..{}", game.ticks.start, game.ticks.end.saturating_sub(1));
        games.add(row(json!({ "game": game.number, "arena": arena, "layout": layout, "ticks": ticks, "time": game.time_us.end as f64 / 1e6, "result": result(log, game) })))?;
    }
    let damage = records.damage();
    games.finish()?;
    if damage.closing == Some(Closing::Stopped) {
        writeln!(out, "the recording was stopped early")?;
    }
    out.flush()?;
    Ok(Status::of_damage(log.path(), damage))
}
