//! This module gathers the facts of one log: its header, its roster and its games' results.
//!
//! [`LogFacts`] holds them all, for scripts. [`roster_rows`] and [`game_summary_row`] make shorter tables, for people.

use std::num::NonZeroU32;

use rebattle_engine::{RULES, Rule, Rules};
use rebattle_log::{
    Closing, Damage, Forfeit, GameRecord, Log, NamedFile, Origin, PlayerEntry, ProgramEntry, RobotEntry, RobotResult,
    Thousandths, TournamentEntry,
};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::table::TableRow;
use crate::{Result, escape};

/// A game's summary gives the points of at most this many robots.
const ROBOTS_IN_SUMMARY: usize = 6;

/// These are all the facts of a log. The fields' names and order are those of its JSON.
#[derive(Debug, Serialize)]
pub struct LogFacts<'a> {
    format_version: u16,
    program_version: &'a str,
    physics_version: u32,
    origin: &'a Origin,
    /// A seed that JavaScript would round is a string.
    seed: Value,
    sequence: u32,
    tournament: Option<TournamentFacts>,
    detail: &'static str,
    clock: &'static str,
    competition: bool,
    /// Programs were started afresh after every so many games.
    restart_every: Option<NonZeroU32>,
    rules: serde_json::Map<String, Value>,
    arenas: Vec<&'a str>,
    robots: Vec<RobotFacts<'a>>,
    games: Vec<GameFacts<'a>>,
    stopped_early: bool,
    #[serde(serialize_with = "serialize_damage")]
    damage: Damage,
}

impl<'a> LogFacts<'a> {
    /// Reads a log to its end.
    pub fn read(log: &'a Log) -> Result<LogFacts<'a>> {
        let mut games = Vec::new();
        let mut records = log.games();
        for record in records.by_ref() {
            games.push(GameFacts::of(log, &record?));
        }
        let damage = records.damage().clone();

        let header = &log.header;
        Ok(LogFacts {
            format_version: log.format_version,
            program_version: &header.program_version,
            physics_version: header.physics_version,
            origin: &header.origin,
            seed: escape::json_whole(header.seed),
            sequence: header.sequence,
            tournament: header.tournament.map(TournamentFacts::of),
            detail: if header.full_detail { "full" } else { "compact" },
            clock: if header.realtime { "realtime" } else { "lockstep" },
            competition: header.competition,
            restart_every: header.restarts.block_length(),
            rules: recorded_rules(log),
            arenas: header.arenas.iter().map(|arena| arena.name.as_str()).collect(),
            robots: (1..)
                .zip(&header.robots)
                .map(|(number, robot)| RobotFacts::of(number, robot))
                .collect(),
            games,
            stopped_early: was_stopped_early(&damage),
            damage,
        })
    }

    /// Returns what is missing from the log.
    pub fn damage(&self) -> &Damage {
        &self.damage
    }
}

/// Writes the damage in words, or null if there is none.
fn serialize_damage<S: Serializer>(damage: &Damage, serializer: S) -> Result<S::Ok, S::Error> {
    if damage.is_none() {
        serializer.serialize_none()
    } else {
        serializer.collect_str(damage)
    }
}

#[derive(Debug, Serialize)]
struct TournamentFacts {
    /// The id is in hexadecimal.
    id: String,
    sequences: u32,
}

impl TournamentFacts {
    fn of(tournament: TournamentEntry) -> TournamentFacts {
        TournamentFacts {
            id: format!("{:016x}", tournament.id),
            sequences: tournament.sequences,
        }
    }
}

#[derive(Debug, Serialize)]
struct RobotFacts<'a> {
    #[serde(flatten)]
    row: TableRow,
    #[serde(flatten)]
    program: Option<ProgramFacts<'a>>,
}

impl<'a> RobotFacts<'a> {
    fn of(number: u32, robot: &'a RobotEntry) -> RobotFacts<'a> {
        let program = program_of(robot).map(|program| ProgramFacts {
            executable: file_row(&program.executable),
            arguments: &program.arguments,
            files: program.files.iter().map(file_row).collect(),
            confined: program.is_confined,
        });
        RobotFacts {
            row: roster_row(number, robot),
            program,
        }
    }
}

#[derive(Debug, Serialize)]
struct ProgramFacts<'a> {
    #[serde(flatten)]
    executable: TableRow,
    arguments: &'a [String],
    /// Its arguments named these.
    files: Vec<TableRow>,
    confined: bool,
}

#[derive(Debug, Serialize)]
struct GameFacts<'a> {
    game: u32,
    arena: &'a str,
    /// Layouts are counted from 1. A game with random starts has none.
    layout: Option<u64>,
    first_tick: u32,
    last_tick: u32,
    /// The last tick ended at this game time, in seconds.
    time: f64,
    finished: bool,
    results: Vec<ResultFacts>,
}

impl<'a> GameFacts<'a> {
    fn of(log: &'a Log, game: &GameRecord) -> GameFacts<'a> {
        let results = (1..)
            .zip(&game.robots)
            .map(|(robot, result)| ResultFacts::of(robot, result));
        GameFacts {
            game: game.number,
            arena: arena_name(log, game),
            layout: game.label.layout.map(|index| u64::from(index) + 1),
            first_tick: game.ticks.start,
            last_tick: game.ticks.end.saturating_sub(1),
            time: seconds(game.time_us.end),
            finished: game.is_over,
            results: results.collect(),
        }
    }
}

/// A robot that is still playing where the log ends has a number, but no results.
#[derive(Debug, Default, Serialize)]
pub(crate) struct ResultFacts {
    robot: u32,
    pub points: Option<f64>,
    pub position: Option<u32>,
    pub survival: Option<f64>,
    forfeit: Option<Forfeit>,
}

impl ResultFacts {
    pub fn of(robot: u32, result: &RobotResult) -> ResultFacts {
        if !has_position(result) {
            return ResultFacts {
                robot,
                ..ResultFacts::default()
            };
        }
        ResultFacts {
            robot,
            points: Some(result.points.to_f64()),
            position: Some(result.position),
            survival: Some(seconds(result.survival_us)),
            forfeit: result.forfeit,
        }
    }
}

fn has_position(result: &RobotResult) -> bool {
    result.position > 0
}

fn seconds(microseconds: u64) -> f64 {
    microseconds as f64 / 1e6
}

/// Returns the name of the arena that a game was played in.
pub(crate) fn arena_name<'a>(log: &'a Log, game: &GameRecord) -> &'a str {
    &log.header.arenas[game.label.arena as usize].name
}

/// Returns every rule in a header, even those unknown here. A choice is given by its name, and not its index.
fn recorded_rules(log: &Log) -> serde_json::Map<String, Value> {
    let mut rules = serde_json::Map::new();
    for recorded in &log.header.rules {
        let known_rule = RULES.iter().find(|rule| rule.key == recorded.key);
        let value = match known_rule.map(|rule| rule.show(&log.rules)) {
            Some(choice) if choice.parse::<f64>().is_err() => Value::from(choice),
            _ => Value::from(recorded.value),
        };
        rules.insert(recorded.key.to_string(), value);
    }
    rules
}

/// Returns the rules that don't have their default values in a log.
pub fn changed_rules(log: &Log) -> Vec<&'static Rule> {
    let defaults = Rules::default();
    RULES
        .iter()
        .filter(|rule| rule.get(&log.rules) != rule.get(&defaults))
        .collect()
}

/// Whether a log's end says that the recording was stopped before all of its games were played.
pub fn was_stopped_early(damage: &Damage) -> bool {
    damage.closing == Some(Closing::Stopped)
}

/// Makes a row for each robot of a log, with its number from 1.
pub fn roster_rows(log: &Log) -> Vec<TableRow> {
    (1..)
        .zip(&log.header.robots)
        .map(|(number, robot)| roster_row(number, robot))
        .collect()
}

fn roster_row(number: u32, robot: &RobotEntry) -> TableRow {
    let mut row = TableRow::default();
    row.push("robot", number);
    row.push("label", robot.label.as_str());
    row.push("name", robot.name.as_str());
    row.push("team", robot.team.as_deref());
    row.push("colour", format!("{:06x}", robot.colour));
    row.push("played_by", robot.player.as_ref().map(describe_player).as_deref());
    row
}

/// Makes a row for each program of a log, and for each file that its arguments named.
pub fn file_rows(log: &Log) -> Vec<TableRow> {
    let mut rows = Vec::new();
    for robot in &log.header.robots {
        for file in program_of(robot).into_iter().flat_map(ProgramEntry::all_files) {
            let mut row = file_row(file);
            row.push("label", robot.label.as_str());
            rows.push(row);
        }
    }
    rows
}

fn file_row(file: &NamedFile) -> TableRow {
    let mut row = TableRow::default();
    row.push("file", file.name.as_str());
    row.push("hash", file.hash.map(|hash| format!("{hash:016x}")));
    row
}

fn program_of(robot: &RobotEntry) -> Option<&ProgramEntry> {
    match &robot.player {
        Some(PlayerEntry::Program(program)) => Some(program),
        _ => None,
    }
}

/// Says what played a robot, as in "built-in hunter" or "bot.py --power 5".
pub(crate) fn describe_player(player: &PlayerEntry) -> String {
    match player {
        PlayerEntry::BuiltIn { name } => format!("built-in {name}"),
        PlayerEntry::Program(program) if program.is_confined => program.command_line(),
        PlayerEntry::Program(program) => format!("{}, trusted", program.command_line()),
        PlayerEntry::Recorded => "its recorded commands".to_owned(),
    }
}

/// Makes a row that sums up one game.
pub fn game_summary_row(log: &Log, game: &GameRecord) -> TableRow {
    let facts = GameFacts::of(log, game);
    let mut row = TableRow::default();
    row.push("game", facts.game);
    row.push("arena", facts.arena);
    row.push("layout", facts.layout);
    row.push("ticks", format!("{}..{}", facts.first_tick, facts.last_tick));
    row.push("time", facts.time);
    row.push("result", result_in_words(log, game));
    row
}

/// A robot has finished a game once it has died, or has survived to the end.
struct Finisher<'a> {
    label: &'a str,
    points: Thousandths,
    position: u32,
}

/// Returns the robots that finished a game, with the most points first. Ties go by position.
fn finishers<'a>(log: &'a Log, game: &GameRecord) -> Vec<Finisher<'a>> {
    let mut finishers = Vec::new();
    for (robot, result) in log.header.robots.iter().zip(&game.robots) {
        if has_position(result) {
            finishers.push(Finisher {
                label: &robot.label,
                points: result.points,
                position: result.position,
            });
        }
    }
    finishers.sort_by(|left, right| right.points.cmp(&left.points).then(left.position.cmp(&right.position)));
    finishers
}

/// Lists the best robots' points, as in "hunter 3, sniper 2, idle 1".
fn result_in_words(log: &Log, game: &GameRecord) -> String {
    let mut parts = Vec::new();
    if !game.is_over {
        parts.push("unfinished".to_owned());
    }
    let finishers = finishers(log, game);
    for finisher in finishers.iter().take(ROBOTS_IN_SUMMARY) {
        parts.push(format!("{} {}", finisher.label, finisher.points.to_f64()));
    }
    if finishers.len() > ROBOTS_IN_SUMMARY {
        parts.push("…".to_owned());
    }
    parts.join(", ") + &forfeits_in_words(log, game)
}

/// Lists the robots that forfeited, as in "; Mine crashed".
fn forfeits_in_words(log: &Log, game: &GameRecord) -> String {
    let mut words = String::new();
    for (robot, result) in log.header.robots.iter().zip(&game.robots) {
        match result.forfeit {
            Some(Forfeit::Crashed) => words += &format!("; {} crashed", robot.label),
            Some(Forfeit::Disqualified) => words += &format!("; {} was disqualified", robot.label),
            None => {}
        }
    }
    words
}
