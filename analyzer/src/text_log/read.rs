//! Reading a text log. Each of its sequences becomes a full-detail log in memory, which the rest then reads like any.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use rebattle_engine::math::vec2;
use rebattle_engine::text::{TextError, number, quote};
use rebattle_engine::{Command, Event, EventKind, Item, Life, Phase, RULES, Robot, Rules, Shot, State, World, limits};
use rebattle_log::{ArenaEntry, Closing, GameLabel, Header, Log, RobotEntry, Writer};

use crate::{Error, Result};

const MOST_BYTES: u64 = 256 << 20;
/// The longest gap between two `T` records. The original's is `log_every` ticks.
const LONGEST_GAP_US: u64 = 100_000_000;

/// A line's number and text.
type Line<'a> = (usize, &'a str);

/// A log for each sequence in a file.
pub fn read(path: &Path) -> Result<Vec<Log>> {
    let file = File::open(path).map_err(rebattle_recorder::Error::io(path))?;
    if file.metadata()?.len() > MOST_BYTES {
        Err(too_long(path))
    } else {
        from_reader(path, file)
    }
}

fn too_long(path: &Path) -> Error {
    super::error::other(path, format!("past the limit of {MOST_BYTES} bytes in a text log"))
}

/// The same from a stream. `path` stands for it in messages.
pub fn from_reader(path: &Path, stream: impl Read) -> Result<Vec<Log>> {
    let mut bytes = Vec::new();
    if stream
        .take(MOST_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(rebattle_recorder::Error::io(path))? as u64
        > MOST_BYTES
    {
        return Err(too_long(path));
    }
    let text = String::from_utf8_lossy(&bytes);
    let blame = |(line, _): Line, problem: String| {
        Error::from(rebattle_recorder::Error::text(path)(TextError { line, problem }))
    };
    let outline = Outline::of(text.trim_start_matches('\u{feff}')).map_err(|(line, problem)| blame(line, problem))?;
    let logs = outline
        .games
        .chunk_by(|a, b| a.sequence == b.sequence)
        .map(|games| outline.import(path, games, &blame));
    let logs = logs.collect::<Result<Vec<_>>>()?;
    if logs.is_empty() {
        Err(super::error::other(path, "the text log holds no game"))
    } else {
        Ok(logs)
    }
}

/// The first `N` numbers of a record, after its letters.
fn numbers<const N: usize>(fields: &str) -> Result<[f64; N], String> {
    let mut words = fields.split_whitespace();
    let mut values = [0.0; N];
    for value in &mut values {
        *value = number(
            words
                .next()
                .ok_or_else(|| format!("expected {N} numbers in the record"))?,
        )
        .map_err(|error| error.to_string())?;
        if value.abs() > 1e12 {
            return Err(format!("{value} is past the limit of 1e12"));
        }
    }
    Ok(values)
}

/// A record's letter, and the rest.
fn split(line: &str) -> (char, &str) {
    let mut characters = line.chars();
    (characters.next().unwrap_or(' '), characters.as_str())
}

struct GameText<'a> {
    line: Line<'a>,
    sequence: u32,
    number: u32,
    arena: String,
    /// The robots that have a position at its first time.
    ids: Vec<u32>,
    times: usize,
    /// The text from its `G` line on.
    rest: &'a str,
}

/// What is needed before any game can be read.
#[derive(Default)]
struct Outline<'a> {
    rules: Rules,
    robots: BTreeMap<u32, RobotEntry>,
    games: Vec<GameText<'a>>,
}

impl<'a> Outline<'a> {
    fn of(text: &'a str) -> Result<Outline<'a>, (Line<'a>, String)> {
        let (mut outline, mut rest) = (Outline::default(), text);
        for (number, whole) in (1..).zip(text.split_inclusive('\n')) {
            let line = (number, whole.trim_end());
            // A last line with no newline may be half written.
            outline.take(line, rest).or_else(|problem| {
                if whole.ends_with('\n') {
                    Err((line, problem))
                } else {
                    Ok(())
                }
            })?;
            rest = &rest[whole.len()..];
        }
        outline.games.retain(|game| !game.ids.is_empty());
        Ok(outline)
    }

    fn take(&mut self, line: Line<'a>, rest: &'a str) -> Result<(), String> {
        match (split(line.1), self.games.last_mut()) {
            (('O', option), _) => {
                // Values are rounded to two decimals, which can take one out of its range. They only steer the drawing.
                let (label, value) = option.split_once(':').unwrap_or_default();
                _ = RULES
                    .iter()
                    .find(|rule| rule.label == label && !label.is_empty())
                    .map(|rule| rule.set_text(&mut self.rules, value.trim()));
            }
            (('L', fields), _) => {
                let mut words = fields.trim_start().splitn(3, ' ');
                let id = words.next().and_then(|id| id.parse().ok());
                let colour = words.next().and_then(|colour| u32::from_str_radix(colour, 16).ok());
                let (id, colour) = id.zip(colour).ok_or("expected a robot's id, colour and name")?;
                let name: String = words.next().unwrap_or("unnamed").chars().take(100).collect();
                let is_taken = self
                    .robots
                    .iter()
                    .any(|(other, robot)| *other != id && robot.label == name);
                let label = if is_taken {
                    format!("{name}({id})")
                } else {
                    name.clone()
                };
                self.robots.insert(
                    id,
                    RobotEntry {
                        label,
                        name,
                        team: None,
                        colour: colour & 0xff_ffff,
                        player: None,
                    },
                );
                if self.robots.len() > limits::ROBOTS {
                    return Err(format!("past the limit of {} robots", limits::ROBOTS));
                }
            }
            (('G', fields), last) => {
                let [sequence, number] = numbers(fields)?.map(|it| it as u32);
                if last.is_some_and(|last| (last.sequence, last.number) >= (sequence, number)) {
                    return Err("expected games in order".into());
                }
                self.games.push(GameText {
                    line,
                    sequence,
                    number,
                    arena: String::new(),
                    ids: Vec::new(),
                    times: 0,
                    rest,
                });
            }
            (('A', text), Some(game)) => game.arena.extend([text, "\n"]),
            (('T', _), Some(game)) => game.times += 1,
            (('R', fields), Some(game)) if game.times <= 1 && game.ids.len() <= limits::ROBOTS => {
                game.ids.push(numbers::<1>(fields)?[0] as u32)
            }
            (('H' | ' ' | 'P', _), _) | (('R' | 'S' | 'C' | 'M' | 'D', _), Some(_)) => {}
            _ => return Err(format!("expected a record of a text log here, found {}", quote(line.1))),
        }
        Ok(())
    }

    fn import(&self, path: &Path, games: &[GameText], blame: &dyn Fn(Line, String) -> Error) -> Result<Log> {
        let mut ids = games[0].ids.clone();
        ids.sort_unstable();
        ids.dedup();
        let robot = |id| {
            self.robots
                .get(id)
                .cloned()
                .ok_or_else(|| blame(games[0].line, format!("robot {id} has no L record")))
        };
        let mut header = Header::new(
            &self.rules,
            Vec::new(),
            ids.iter().map(robot).collect::<Result<_>>()?,
            0,
        );
        (header.physics_version, header.program_version, header.full_detail) = (0, "RealTimeBattle".into(), true);
        (header.sequence, header.first_game, header.last_game) =
            (games[0].sequence, games[0].number, games[games.len() - 1].number);
        let mut labels = Vec::new();
        for game in games {
            let known = header
                .arenas
                .iter()
                .take(rebattle_recorder::limits::ARENAS + 1)
                .position(|arena| arena.text == game.arena);
            if known.is_none() {
                World::new(self.rules.clone(), &game.arena)
                    .map_err(|error| blame((game.line.0 + error.line, ""), error.problem))?;
                header.arenas.push(ArenaEntry {
                    name: format!("arena {}", header.arenas.len() + 1),
                    text: game.arena.clone(),
                    ..ArenaEntry::default()
                });
            }
            labels.push(GameLabel {
                arena: known.unwrap_or(header.arenas.len() - 1) as u32,
                layout: None,
            });
        }
        let mut writer = Writer::new(Vec::new(), &header).map_err(|error| blame(games[0].line, error.to_string()))?;
        let mut is_over = true;
        for (game, label) in games.iter().zip(labels) {
            writer.begin_game(game.number, label)?;
            let mut importer = Importer::new(&mut writer, &ids, &self.rules);
            let lines = (game.line.0..)
                .zip(game.rest.split_inclusive('\n'))
                .skip(1)
                .take_while(|(_, line)| !line.starts_with('G'));
            for line in lines {
                importer.take(line.1.trim_end()).or_else(|problem| {
                    if line.1.ends_with('\n') {
                        Err(blame(line, problem))
                    } else {
                        Ok(())
                    }
                })?;
            }
            importer.end_tick().map_err(|problem| blame(game.line, problem))?;
            is_over = importer.standing == 0;
            if is_over {
                importer.writer.end_game(&importer.state);
            }
        }
        Ok(Log::from_bytes(
            path,
            writer.finish(if is_over { Closing::Complete } else { Closing::Recovered })?,
        )?)
    }
}

/// Turns one game's records into ticks.
struct Importer<'a> {
    writer: &'a mut Writer<Vec<u8>>,
    ids: &'a [u32],
    before: State,
    state: State,
    has_time: bool,
    /// How many robots have no `DR` record yet.
    standing: usize,
    batches: Vec<Vec<rebattle_engine::Input>>,
    events: Vec<Event>,
    /// The position of the robots that have left in this tick.
    position: Option<f64>,
}

impl<'a> Importer<'a> {
    fn new(writer: &'a mut Writer<Vec<u8>>, ids: &'a [u32], rules: &Rules) -> Importer<'a> {
        let state = State {
            robots: vec![Robot::new(vec2(0.0, 0.0), 0.0, rules.start_energy); ids.len()],
            ..State::default()
        };
        let (batches, events) = (vec![Vec::new(); ids.len()], Vec::new());
        Importer {
            writer,
            ids,
            before: state.clone(),
            state,
            has_time: false,
            standing: ids.len(),
            batches,
            events,
            position: None,
        }
    }

    fn robot(&self, id: f64) -> Result<usize, String> {
        self.ids
            .binary_search(&(id as u32))
            .map_err(|_| format!("robot {id} is not in this sequence"))
    }

    fn take(&mut self, line: &str) -> Result<(), String> {
        match split(line) {
            ('T', fields) => self.take_time((numbers::<1>(fields)?[0] * 1e6).round() as u64)?,
            ('R', fields) => {
                let [id, x, y, heading, cannon, radar, energy] = numbers(fields)?;
                let index = self.robot(id)?;
                let robot = &mut self.state.robots[index];
                if energy != robot.energy && self.before.game.phase != Phase::Ready {
                    self.events.push(Event {
                        energy,
                        ..Event::of(EventKind::EnergyChange, index)
                    });
                }
                *robot = Robot {
                    x,
                    y,
                    heading,
                    cannon,
                    radar,
                    energy,
                    ..*robot
                };
            }
            ('S', fields) => {
                let [id, x, y, vx, vy] = numbers(fields)?;
                self.state.shots.push(Shot {
                    x,
                    y,
                    vx,
                    vy,
                    id: id as u32,
                    ..Shot::default()
                });
            }
            (kind @ ('C' | 'M'), fields) => {
                let [id, x, y] = numbers(fields)?;
                if kind == 'C' {
                    &mut self.state.cookies
                } else {
                    &mut self.state.mines
                }
                .push(Item {
                    x,
                    y,
                    energy: 0.0,
                    id: id as u32,
                });
            }
            ('P', fields) => {
                let (id, text) = fields.split_once(' ').unwrap_or((fields, ""));
                // Robots of the next sequence print as they start up, before its first `G`.
                self.robot(number(id).map_err(|error| error.to_string())?)
                    .into_iter()
                    .for_each(|robot| self.batches[robot].push(Command::Print(text.into()).into()));
            }
            ('D', fields) => self.take_end(split(fields))?,
            _ => {}
        }
        self.state.check_limits().map_err(|error| error.to_string())
    }

    fn take_time(&mut self, time_us: u64) -> Result<(), String> {
        if !std::mem::replace(&mut self.has_time, true) && time_us == 0 {
            return Ok(());
        }
        self.end_tick()?;
        match time_us.checked_sub(self.state.game.time_us) {
            Some(..=LONGEST_GAP_US) => {}
            _ => {
                return Err(format!(
                    "expected a time no earlier than the last, and within the limit of {} s after it",
                    LONGEST_GAP_US / 1_000_000
                ));
            }
        }
        while time_us - self.state.game.time_us > limits::TICK_MICROS.into() {
            self.state.game.time_us += u64::from(limits::TICK_MICROS);
            self.end_tick()?;
        }
        self.state.game.time_us = time_us;
        Ok(())
    }

    fn take_end(&mut self, (kind, fields): (char, &str)) -> Result<(), String> {
        let id = numbers::<1>(fields)?[0];
        match kind {
            'S' => self.state.shots.retain(|shot| shot.id != id as u32),
            'C' => self.state.cookies.retain(|cookie| cookie.id != id as u32),
            'M' => self.state.mines.retain(|mine| mine.id != id as u32),
            'R' => {
                let ([_, points, position], index) = (numbers(fields)?, self.robot(id)?);
                // Deaths of different positions were on different ticks, of which the log shows only the last.
                if position > 1.0 && self.position.is_some_and(|earlier| earlier != position) {
                    self.end_tick()?;
                }
                (self.position, self.standing) = (Some(position), self.standing.saturating_sub(1));
                let fallen = (self.ids.len() - self.standing) as f64;
                let robot = &mut self.state.robots[index];
                robot.points = points;
                self.events.push(Event {
                    value: points,
                    ..Event::of(
                        if position > 1.0 {
                            EventKind::Death
                        } else {
                            EventKind::Survival
                        },
                        index,
                    )
                });
                if position > 1.0 {
                    self.events.push(Event {
                        energy: 0.0,
                        ..Event::of(EventKind::EnergyChange, index)
                    });
                    self.events.push(Event {
                        value: fallen + 1.0,
                        ..Event::new(EventKind::Points, None)
                    });
                    (robot.life, robot.energy) = (Life::Gone, 0.0);
                    self.state
                        .robots
                        .iter_mut()
                        .filter(|robot| robot.is_alive())
                        .for_each(|robot| robot.points = fallen + 1.0);
                }
            }
            _ => return Err("expected DS, DC, DM or DR".into()),
        }
        Ok(())
    }

    fn end_tick(&mut self) -> Result<(), String> {
        let dt = (self.state.game.time_us - self.before.game.time_us) as f64 / 1e6;
        self.state
            .shots
            .iter_mut()
            .for_each(|shot| (shot.x, shot.y) = (shot.x + shot.vx * dt, shot.y + shot.vy * dt));
        if self.before.game.phase == Phase::Ready {
            self.before.robots.clone_from(&self.state.robots);
        }
        (self.state.game.tick, self.state.game.phase) = (self.before.game.next_tick(), Phase::Playing);
        self.writer
            .import(&self.before, &self.state, |robot| &self.batches[robot], &self.events)
            .map_err(|error| error.to_string())?;
        self.before.clone_from(&self.state);
        self.batches.iter_mut().for_each(Vec::clear);
        self.events.clear();
        self.position = None;
        Ok(())
    }
}
