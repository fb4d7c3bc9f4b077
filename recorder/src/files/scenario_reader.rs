//! Reading scenario files.

use std::path::Path;

use rebattle_engine::fields::{Kind, Snapshot, TABLES};
use rebattle_engine::text::{DECIMAL_COMMA, odd_space, quote, unknown};
use rebattle_engine::{
    Arguments, BUILTIN_ARENAS, EventKind, HostAct, Input, Life, Phase, Robot, RobotId, State, VERBS, limits,
};
use rebattle_log::{Header, RobotEntry};
use rebattle_robots::protocol::parse_commands;
use rebattle_robots::{Applicant, Introduction, settle_identities};

use super::document::{Read, Value, read_document};
use super::{BUILTIN_PREFIX, Options, StartsChoice, Venue, read_text};
use crate::{Error, Result, Scenario, ScriptedInput, TickLength};

const KEYS: [&str; 13] = [
    "arena",
    "arena_text",
    "ticks",
    "seed",
    "expect",
    "steps",
    "rules",
    "game",
    "robots",
    "shots",
    "cookies",
    "mines",
    "number",
];
const ROBOT_KEYS: [&str; 5] = ["script", "name", "label", "team", "colour"];
const GAME: usize = 0;
const ROBOTS: usize = 1;

/// A row of one of the state's tables, as far as the file gives it.
type Row = Vec<Option<u64>>;

/// What a scenario file says, before its arena is read.
#[derive(Default)]
struct Draft {
    options: Options,
    /// The arena's name, and the line on which it stands.
    arena: Option<(String, usize)>,
    arena_text: Option<String>,
    seed: u64,
    number: Option<u32>,
    last_tick: Option<u32>,
    expect: Vec<EventKind>,
    steps: Vec<TickLength>,
    rows: [Vec<Row>; 5],
    robots: Vec<(Introduction, Option<String>)>,
    orders: Vec<ScriptedInput>,
}

impl Scenario {
    /// Reads a scenario file. `adjust` may change its rules.
    pub fn read(path: &Path, adjust: impl FnOnce(&mut Options) -> Result<()>) -> Result<Scenario> {
        Scenario::parse(path, &read_text(path)?, adjust)
    }

    /// The same, from the file's text.
    pub fn parse(path: &Path, text: &str, adjust: impl FnOnce(&mut Options) -> Result<()>) -> Result<Scenario> {
        let mut draft = ScenarioDraft::parse(path, text)?;
        adjust(draft.options_mut())?;
        draft.finish()
    }
}

/// This is a scenario file that has been read, and whose rules can still be changed.
pub struct ScenarioDraft {
    path: std::path::PathBuf,
    draft: Draft,
}

impl ScenarioDraft {
    /// Reads a scenario file, but not yet its arena.
    pub fn read(path: &Path) -> Result<ScenarioDraft> {
        ScenarioDraft::parse(path, &read_text(path)?)
    }

    fn parse(path: &Path, text: &str) -> Result<ScenarioDraft> {
        let draft = read_document(text, Draft::read).map_err(Error::text(path))?;
        Ok(ScenarioDraft {
            path: path.to_owned(),
            draft,
        })
    }

    /// Returns the rules and the search paths, for changing.
    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.draft.options
    }

    /// Reads the arena, and makes the scenario.
    pub fn finish(self) -> Result<Scenario> {
        let path = self.path.as_path();
        let mut draft = self.draft;
        let venue = draft.venue(path)?;
        let robots = draft.roster();
        let start = draft.start(path, &venue, &robots)?;
        let first_tick = start.game.next_tick();
        let early = draft
            .orders
            .iter()
            .map(|order| order.tick)
            .chain(draft.last_tick)
            .find(|tick| *tick < first_tick);
        if let Some(tick) = early {
            return Err(Error::file(
                path,
                format!("tick {tick} is before the scenario's first, which is {first_tick}"),
            ));
        }
        draft.orders.sort_by_key(|order| order.tick);
        draft.steps.sort_by_key(|length| length.from_tick);
        let Draft {
            options,
            seed,
            number,
            orders,
            steps,
            last_tick,
            expect,
            ..
        } = draft;
        let (game, arenas) = (number.unwrap_or(1), vec![venue.entry(0)]);
        let header = Header {
            first_game: game,
            last_game: game,
            ..Header::new(&options.rules, arenas, robots, seed)
        };
        let files = [&[path.to_owned()], venue.files()].concat();
        Ok(Scenario {
            header,
            world: venue.world().clone(),
            start,
            script: orders,
            tick_lengths: steps,
            last_tick,
            expect,
            files,
        })
    }
}

impl Draft {
    fn read(file: Value) -> Read<Draft> {
        let mut draft = Draft::default();
        for (key, value) in file.distinct_entries()? {
            match key.as_str() {
                "arena" => draft.arena = Some((value.text()?.to_owned(), value.line())),
                "arena_text" => draft.arena_text = Some(value.text()?.to_owned()),
                "ticks" => draft.last_tick = Some(value.whole(0, limits::TICKS.into())? as u32),
                "seed" => draft.seed = value.whole(0, u64::MAX)?,
                "number" => draft.number = Some(value.whole(1, crate::limits::GAMES.into())? as u32),
                "expect" => draft.expect = value.items()?.map(event_kind).collect::<Read<_>>()?,
                "steps" => {
                    draft.steps = value
                        .lines()?
                        .map(|(line, blame)| step(line).map_err(blame))
                        .collect::<Read<_>>()?
                }
                "rules" => value
                    .distinct_entries()?
                    .iter()
                    .try_for_each(|(_, rule)| rule.set_rule(&mut draft.options.rules))?,
                "game" => draft.rows[GAME].push(row(GAME, value, &[], &[])?),
                "robots" if value.items()?.len() > limits::ROBOTS => {
                    return Err(value.error(format!("past the limit of {} robots", limits::ROBOTS)));
                }
                "robots" => value.items()?.try_for_each(|robot| draft.read_robot(robot))?,
                "shots" | "cookies" | "mines" => {
                    let table = TABLES
                        .iter()
                        .position(|table| key.starts_with(table.name))
                        .unwrap_or_default();
                    draft.rows[table] = value
                        .items()?
                        .map(|item| row(table, item, &["x", "y", "energy"], &[]))
                        .collect::<Read<_>>()?;
                }
                _ => return Err(value.error(unknown("key", &key, KEYS))),
            }
        }
        if draft.robots.is_empty() {
            Err(file.error("expected at least one [[robots]]"))
        } else {
            Ok(draft)
        }
    }

    fn read_robot(&mut self, table: Value) -> Read<()> {
        let (robot, entries) = (RobotId::at(self.robots.len()), table.entries()?);
        let find = |wanted: &str| entries.iter().find(|(key, _)| key == wanted).map(|(_, value)| *value);
        let is_placed = self.rows[ROBOTS]
            .first()
            .map_or(find("x").or(find("y")).is_some(), |first| first[0].is_some());
        if let Some(stray) = find("x").or(find("y")).filter(|_| !is_placed) {
            return Err(stray.error("expected x and y for every robot, or for none"));
        }
        self.rows[ROBOTS].push(row(
            ROBOTS,
            table,
            if is_placed { &["x", "y"] } else { &[] },
            &ROBOT_KEYS,
        )?);

        let (first, mut commands) = (self.orders.len(), Vec::new());
        for (line, blame) in find("script")
            .map(|script| script.lines())
            .transpose()?
            .into_iter()
            .flatten()
        {
            let tick = script_line(line, &mut commands).map_err(blame)?;
            self.orders
                .extend(commands.drain(..).map(|input| ScriptedInput { tick, robot, input }));
        }
        let start_up: Vec<Input> = self.orders[first..]
            .iter()
            .filter(|it| it.tick == 0)
            .map(|it| it.input.clone())
            .collect();
        if start_up.iter().any(|input| input.command().is_some()) && !start_up.contains(&HostAct::Started.into()) {
            self.orders.insert(
                first,
                ScriptedInput {
                    tick: 0,
                    robot,
                    input: HostAct::Started.into(),
                },
            );
        }

        let text = |key| find(key).map(|value| value.text().map(str::to_owned)).transpose();
        let colour = |value: Value| {
            u32::from_str_radix(value.text()?, 16).map_err(|_| value.expected("a colour such as \"ee2299\""))
        };
        let (said, colour) = (Introduction::of(&start_up), find("colour").map(colour).transpose()?);
        let colours = colour.map(|colour| [colour & 0xff_ffff; 2]).or(said.colours);
        self.robots.push((
            Introduction {
                name: text("name")?.or(said.name),
                team: text("team")?.or(said.team),
                colours,
            },
            text("label")?,
        ));
        Ok(())
    }

    fn venue(&self, path: &Path) -> Result<Venue> {
        let rules = &self.options.rules;
        let default = (format!("{BUILTIN_PREFIX}{}", BUILTIN_ARENAS[0].name), 1);
        let (name, line) = self.arena.as_ref().unwrap_or(&default);
        if let Some(text) = &self.arena_text {
            let venue = Venue::parse(Path::new("its arena_text"), text, rules);
            return venue
                .map(|venue| venue.named(name.trim_start_matches(BUILTIN_PREFIX)))
                .map_err(|cause| Error::InScenario {
                    path: path.to_owned(),
                    cause: cause.into(),
                });
        }
        let beside = path.with_file_name(name);
        let found = match rebattle_engine::builtin_arena(name).is_none() && beside.is_file() {
            true => Venue::read(&beside, rules, &StartsChoice::Random),
            false => Venue::find(name, &[beside.with_file_name("")], rules, &StartsChoice::Random),
        };
        found.map_err(|error| match error {
            Error::Request(problem) => Error::text(path)(rebattle_engine::text::TextError { line: *line, problem }),
            in_the_arena => in_the_arena,
        })
    }

    fn roster(&self) -> Vec<RobotEntry> {
        let numbers: Vec<String> = (1..=self.robots.len()).map(|number| format!("robot{number}")).collect();
        let robots = self.robots.iter().zip(&numbers).map(|((it, label), number)| Applicant {
            introduction: it.clone(),
            label: label.as_deref(),
            default_name: number,
        });
        settle_identities(robots).into_iter().map(RobotEntry::from).collect()
    }

    /// The state that the file gives, with the usual values where it is silent.
    fn start(&self, path: &Path, venue: &Venue, roster: &[RobotEntry]) -> Result<State> {
        let given = |table: usize, row: usize, name: &str| {
            let field = TABLES[table].fields.iter().position(|field| field.name == name)?;
            self.rows[table].get(row)?[field]
        };
        let (rules, real) = (&self.options.rules, |row, name| {
            given(ROBOTS, row, name).map(f64::from_bits)
        });
        let mut usual = State::default();
        if real(0, "x").is_none() {
            usual = venue
                .place(roster.len(), self.seed)
                .map_err(|cause| Error::InScenario {
                    path: path.to_owned(),
                    cause: cause.into(),
                })?
                .0
                .state()
                .clone();
        }
        usual.robots.resize(roster.len(), Robot::default());
        for ((row, robot), team) in usual.robots.iter_mut().enumerate().zip(Header::team_numbers(roster)) {
            let centre =
                rebattle_engine::math::vec2(real(row, "x").unwrap_or(robot.x), real(row, "y").unwrap_or(robot.y));
            *robot = Robot {
                team,
                ..Robot::new(
                    centre,
                    real(row, "heading").unwrap_or(robot.heading),
                    rules.start_energy,
                )
            };
        }
        let mut next_id = || {
            usual.game.next_id += 1;
            usual.game.next_id - 1
        };
        usual.shots = self.rows[2]
            .iter()
            .map(|_| rebattle_engine::Shot {
                id: next_id(),
                ..Default::default()
            })
            .collect();
        usual.cookies = self.rows[3]
            .iter()
            .map(|_| rebattle_engine::Item {
                id: next_id(),
                ..Default::default()
            })
            .collect();
        usual.mines = self.rows[4]
            .iter()
            .map(|_| rebattle_engine::Item {
                id: next_id(),
                ..Default::default()
            })
            .collect();
        usual.game.seed = self.seed;
        if let Some(tick) = given(GAME, 0, "tick") {
            (usual.game.phase, usual.game.time_us) = (Phase::Playing, tick * u64::from(rules.tick_micros()));
        }

        let mut snapshot: Snapshot = usual.snapshot();
        for (words, rows) in snapshot.iter_mut().zip(&self.rows) {
            words
                .iter_mut()
                .zip(rows.iter().flatten())
                .for_each(|(word, given)| *word = given.unwrap_or(*word));
        }
        let state = State::from_snapshot(&snapshot).map_err(|error| Error::file(path, error.to_string()))?;
        match state
            .robots
            .iter()
            .position(|robot| robot.life == Life::Alive && robot.energy <= 0.0)
        {
            Some(robot) => Err(Error::file(
                path,
                format!("robot {} is alive, so expected its energy to be above 0", robot + 1),
            )),
            None if state.game.phase == Phase::Over => Err(Error::file(path, "the game is over before it starts")),
            None => Ok(state),
        }
    }
}

/// Reads the fields of one table of the state. The `other` keys are the caller's.
fn row(table: usize, given: Value, required: &[&str], other: &[&str]) -> Read<Row> {
    let (fields, entries) = (&TABLES[table].fields, given.distinct_entries()?);
    let mut row = vec![None; fields.len()];
    for (key, value) in entries.iter().filter(|(key, _)| !other.contains(&key.as_str())) {
        let names = fields
            .iter()
            .map(|field| field.name.as_str())
            .chain(other.iter().copied());
        let place = fields
            .iter()
            .position(|field| field.name == *key)
            .ok_or_else(|| value.error(unknown("key", key, names)))?;
        row[place] = Some(match fields[place].kind {
            Kind::Real if value.real()?.abs() > limits::STATE_VALUE => {
                return Err(value.expected("a number within the limit of 1e18"));
            }
            Kind::Real => value.real()?.to_bits(),
            Kind::Whole(most) => value.whole(0, most)?,
            Kind::Choice(names) => {
                let name = value.text()?;
                let choice = names.iter().position(|it| it.eq_ignore_ascii_case(name));
                choice.ok_or_else(|| value.error(unknown(key, name, names.iter().copied())))? as u64
            }
        });
    }
    match required.iter().find(|name| entries.iter().all(|(key, _)| key != *name)) {
        Some(name) => Err(given.error(format!("expected {name} for this {}", TABLES[table].name))),
        None => Ok(row),
    }
}

fn event_kind(value: Value) -> Read<EventKind> {
    let (name, kinds) = (value.text()?, EventKind::ALL.iter().copied());
    let found = kinds.clone().find(|kind| kind.name().eq_ignore_ascii_case(name));
    found.ok_or_else(|| value.error(unknown("event", name, kinds.map(EventKind::name))))
}

fn split_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace)
        .map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

fn step(line: &str) -> Result<TickLength, String> {
    let (tick, length) = split_word(line);
    let step = tick
        .parse()
        .ok()
        .zip(length.parse().ok().filter(|length| *length <= limits::TICK_MICROS));
    step.map(|(from_tick, micros)| TickLength { from_tick, micros })
        .ok_or_else(|| {
            format!(
                "expected a tick and its length in microseconds, up to the limit of a second; found {}",
                quote(line)
            )
        })
}

/// Reads `TICK text`, which a robot says, or `TICK! act`, which its host does. Returns the tick.
fn script_line(line: &str, commands: &mut Vec<Input>) -> Result<u32, String> {
    let (number, text) = split_word(line);
    let tick = number
        .trim_end_matches('!')
        .parse()
        .map_err(|_| format!("expected a tick and a command, found {}", quote(line)))?;
    let ((keyword, rest), is_act) = (split_word(text), number.ends_with('!'));
    let verb = VERBS
        .iter()
        .position(|verb| verb.keyword.eq_ignore_ascii_case(keyword) && verb.is_protocol() != is_act);
    match verb {
        Some(act) if is_act => commands.push(Input::assemble(
            act,
            Arguments {
                text: rest,
                ..Arguments::default()
            },
        )),
        None if is_act => {
            return Err(unknown(
                "act",
                keyword,
                VERBS.iter().filter(|it| !it.is_protocol()).map(|it| it.keyword),
            ));
        }
        _ => {
            // A robot's numbers end at anything that is no plain space, so the rest would silently be 0.
            if let Some(cause) = odd_space(rest)
                && verb.is_some_and(|verb| !VERBS[verb].text)
            {
                return Err(format!("{}: {cause}", quote(text)));
            }
            // People type these lines, so the first keyword may be in any letter case.
            let said = format!("{} {rest}\n", verb.map_or(keyword, |verb| VERBS[verb].keyword));
            let mut parsed = Vec::new();
            parse_commands(said.as_bytes(), true, &mut parsed);
            commands.extend(parsed.into_iter().map(Input::Command));
            if rebattle_engine::text::has_decimal_comma(rest)
                && verb.is_some()
                && commands.iter().all(|it| !it.verb().text || !it.verb().is_protocol())
            {
                return Err(format!("{} has a comma: {DECIMAL_COMMA}", quote(text)));
            }
        }
    }
    Ok(tick)
}
