//! This module takes down what a scenario file says. It opens no other file.

use rebattle_engine::text::{TextError, unknown};
use rebattle_engine::{EventKind, RobotId, limits};
use rebattle_robots::Introduction;

use super::rows::{GivenState, StateTable};
use super::script::{read_script, read_tick_lengths, start_up_of};
use crate::files::document::{TomlEntry, TomlValue, value_of};
use crate::files::options::Options;
use crate::{ScriptedInput, TickLength};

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

/// These are the mistakes that a scenario file can have outside its rows and scripts.
#[derive(Debug, thiserror::Error)]
enum ScenarioProblem<'a> {
    #[error("{}", unknown("key", key, KEYS))]
    UnknownKey { key: &'a str },
    #[error("{}", unknown("event", name, EventKind::ALL.iter().map(|kind| kind.name())))]
    UnknownEvent { name: &'a str },
    #[error("expected at least one [[robots]]")]
    NoRobots,
    #[error("past the limit of {} robots", limits::ROBOTS)]
    TooManyRobots,
    #[error("expected x and y for every robot, or for none")]
    PartlyPlaced,
}

/// This is what a scenario file says, before its arena is read.
#[derive(Default)]
pub(super) struct ScenarioFile {
    pub options: Options,
    pub arena: Option<NamedArena>,
    /// If the file holds its arena's text, the arena's name is only a name.
    pub arena_text: Option<String>,
    pub seed: u64,
    /// The game has this number in its log.
    pub game_number: Option<u32>,
    pub last_tick: Option<u32>,
    pub expect: Vec<EventKind>,
    pub tick_lengths: Vec<TickLength>,
    pub state: GivenState,
    pub robots: Vec<ScenarioRobot>,
    /// This holds the robots' scripts, one after another.
    pub script: Vec<ScriptedInput>,
}

/// This is an arena's name, and the line to blame if there is no such arena.
pub(super) struct NamedArena {
    pub name: String,
    pub line: usize,
}

/// This is who the file says that a robot is.
pub(super) struct ScenarioRobot {
    pub introduction: Introduction,
    pub label: Option<String>,
}

impl ScenarioFile {
    pub fn read(top_table: TomlValue) -> Result<ScenarioFile, TextError> {
        let mut file = ScenarioFile::default();
        for TomlEntry { key, value } in top_table.distinct_entries()? {
            file.read_entry(&key, value)?;
        }
        if file.robots.is_empty() {
            return Err(top_table.error(ScenarioProblem::NoRobots));
        }
        Ok(file)
    }

    fn read_entry(&mut self, key: &str, value: TomlValue) -> Result<(), TextError> {
        match key {
            "arena" => {
                self.arena = Some(NamedArena {
                    name: value.text()?.to_owned(),
                    line: value.line(),
                });
            }
            "arena_text" => self.arena_text = Some(value.text()?.to_owned()),
            "ticks" => self.last_tick = Some(value.whole(0, limits::TICKS.into())? as u32),
            "seed" => self.seed = value.whole(0, u64::MAX)?,
            "number" => self.game_number = Some(value.whole(1, crate::limits::GAMES.into())? as u32),
            "expect" => self.expect = value.items()?.map(read_event_kind).collect::<Result<_, _>>()?,
            "steps" => self.tick_lengths = read_tick_lengths(value)?,
            "rules" => {
                for rule in value.distinct_entries()? {
                    rule.value.set_rule(&mut self.options.rules)?;
                }
            }
            "game" => self.state.read_row(StateTable::Game, value, &[])?,
            "robots" => self.read_robots(value)?,
            "shots" => self.read_objects(StateTable::Shots, value)?,
            "cookies" => self.read_objects(StateTable::Cookies, value)?,
            "mines" => self.read_objects(StateTable::Mines, value)?,
            _ => return Err(value.error(ScenarioProblem::UnknownKey { key })),
        }
        Ok(())
    }

    /// Reads a list of shots, cookies or mines.
    fn read_objects(&mut self, table: StateTable, list: TomlValue) -> Result<(), TextError> {
        for object in list.items()? {
            self.state.read_row(table, object, &["x", "y", "energy"])?;
        }
        Ok(())
    }

    fn read_robots(&mut self, list: TomlValue) -> Result<(), TextError> {
        let tables = list.items()?;
        if tables.len() > limits::ROBOTS {
            return Err(list.error(ScenarioProblem::TooManyRobots));
        }
        for table in tables {
            self.read_robot(table)?;
        }
        Ok(())
    }

    fn read_robot(&mut self, table: TomlValue) -> Result<(), TextError> {
        let entries = table.entries()?;
        // The first robot decides whether the file or the seed places them all.
        let coordinate = value_of(&entries, "x").or(value_of(&entries, "y"));
        let is_placed = if self.robots.is_empty() {
            coordinate.is_some()
        } else {
            self.state.places_robots()
        };
        if !is_placed && let Some(coordinate) = coordinate {
            return Err(coordinate.error(ScenarioProblem::PartlyPlaced));
        }
        let required: &[&str] = if is_placed { &["x", "y"] } else { &[] };
        self.state.read_row(StateTable::Robots, table, required)?;

        let script = match value_of(&entries, "script") {
            Some(string) => read_script(string, RobotId::at(self.robots.len()))?,
            None => Vec::new(),
        };
        self.robots.push(ScenarioRobot::read(&entries, &script)?);
        self.script.extend(script);
        Ok(())
    }
}

impl ScenarioRobot {
    /// Reads who a robot is. Its keys overrule what it says of itself in its script.
    fn read(entries: &[TomlEntry], script: &[ScriptedInput]) -> Result<ScenarioRobot, TextError> {
        let mut introduction = Introduction::of(&start_up_of(script));
        if let Some(value) = value_of(entries, "colour") {
            let colour = read_colour(value)?;
            introduction.colours = Some([colour, colour]);
        }
        if let Some(name) = value_of(entries, "name") {
            introduction.name = Some(name.text()?.to_owned());
        }
        if let Some(team) = value_of(entries, "team") {
            introduction.team = Some(team.text()?.to_owned());
        }
        let label = match value_of(entries, "label") {
            Some(label) => Some(label.text()?.to_owned()),
            None => None,
        };
        Ok(ScenarioRobot { introduction, label })
    }
}

/// Reads a colour in hexadecimal, of which the last six digits count.
fn read_colour(value: TomlValue) -> Result<u32, TextError> {
    match u32::from_str_radix(value.text()?, 16) {
        Ok(colour) => Ok(colour & 0xff_ffff),
        Err(_) => Err(value.expected("a colour such as \"ee2299\"")),
    }
}

fn read_event_kind(value: TomlValue) -> Result<EventKind, TextError> {
    let name = value.text()?;
    let mut kinds = EventKind::ALL.iter().copied();
    let kind = kinds.find(|kind| kind.name().eq_ignore_ascii_case(name));
    kind.ok_or_else(|| value.error(ScenarioProblem::UnknownEvent { name }))
}
