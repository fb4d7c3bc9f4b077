//! What differs between two outcomes of one tick.

use std::collections::BTreeMap;

use rebattle_engine::fields::{Field, Kind, TABLES};
use rebattle_engine::math::max;
use rebattle_engine::{Event, State};
use rebattle_log::{Header, Log, LoggedEvent};
use serde::Serialize;

/// One value that differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The kind of thing: `game`, `robot`, `shot`, `cookie` or `mine`.
    pub table: &'static str,
    /// Which one, in words.
    pub thing: String,
    /// A field of the state, or `messages`, `events`, `commands` or `existence`.
    pub field: &'static str,
    /// The first side's value.
    pub old: String,
    /// The second side's.
    pub new: String,
    /// How far apart they are: absolutely for values below 1, and relatively above. Infinite (in JSON, null) if they
    /// are not numbers.
    pub error: f64,
}

/// What a tick gave.
pub(crate) struct Outcome<'a> {
    pub state: &'a State,
    pub received: Vec<Vec<String>>,
    pub events: Vec<Event>,
}

/// Compares outcomes, over the fields that the logs have.
pub(crate) struct Comparer<'a> {
    pub logs: [&'a Log; 2],
}

/// The error of a difference that can't be measured.
const UNLIKE: f64 = f64::INFINITY;

/// How far apart two numbers are, beyond the `step` to which they were rounded.
fn error(old: f64, new: f64, step: f64) -> f64 {
    max((old - new).abs() - step, 0.0) / max(1.0, max(old.abs(), new.abs()))
}

/// An event in words.
pub(crate) fn describe_event(header: &Header, event: &Event) -> String {
    let label = |robot: rebattle_engine::RobotId| &header.robots[robot.index()].label;
    let mut text = event.kind.name().to_owned();
    text.extend(event.robot.map(|robot| format!(" {}", label(robot))));
    text.extend(event.by.map(|robot| format!(" by {}", label(robot))));
    text.extend(
        event
            .kind
            .has_value()
            .then(|| format!(", value {}", LoggedEvent::rounded(event.value))),
    );
    text.extend(
        event
            .kind
            .changes_energy()
            .then(|| format!(", energy {:.3}", LoggedEvent::rounded(event.energy))),
    );
    text
}

/// The largest error between two lines that are the same but for their six-digit readings.
fn line_error(old: &str, new: &str) -> f64 {
    let word = |(old, new): (&str, &str)| match (old.parse::<f64>(), new.parse::<f64>()) {
        _ if old == new => 0.0,
        (Ok(old), Ok(new)) if (old - new).is_finite() => error(old, new, 1.0001e-5 * max(old.abs(), new.abs())),
        _ => UNLIKE,
    };
    if old.split(' ').count() == new.split(' ').count() {
        old.split(' ').zip(new.split(' ')).map(word).fold(0.0, max)
    } else {
        UNLIKE
    }
}

/// Of two lists, the first pair that differs most, and by how much. `apart` is `None` for equals.
fn worst_pair<'a, T>(
    old: &'a [T],
    new: &'a [T],
    apart: impl Fn(&T, &T) -> Option<f64>,
) -> Option<(Option<&'a T>, Option<&'a T>, f64)> {
    let pair = |place| match (old.get(place), new.get(place)) {
        (Some(a), Some(b)) => Some((Some(a), Some(b), apart(a, b)?)),
        (a, b) => Some((a, b, UNLIKE)),
    };
    (0..old.len().max(new.len()))
        .filter_map(pair)
        .reduce(|worst, next| if next.2 > worst.2 { next } else { worst })
}

impl Comparer<'_> {
    pub fn robot(&self, robot: usize) -> String {
        format!("robot {} ({})", robot + 1, self.logs[0].header.robots[robot].label)
    }

    pub fn outcomes(&self, old: &Outcome, new: &Outcome) -> Vec<Difference> {
        let mut found = self.states(old.state, new.state);
        for (robot, (old, new)) in old.received.iter().zip(&new.received).enumerate() {
            if let Some((old, new, error)) = worst_pair(old, new, |a, b| (a != b).then(|| line_error(a, b))) {
                let [old, new] = [old, new].map(|line| line.map_or("nothing more".into(), |line| format!("{line:?}")));
                found.push(Difference {
                    table: "robot",
                    thing: self.robot(robot),
                    field: "messages",
                    old,
                    new,
                    error,
                });
            }
        }
        found.extend(self.events(&old.events, &new.events));
        found
    }

    /// Events are compared as a log keeps them, to a thousandth.
    pub fn events(&self, old: &[Event], new: &[Event]) -> Option<Difference> {
        let apart = |a: &Event, b: &Event| {
            let numbers = [(a.value, b.value), (a.energy, b.energy)]
                .map(|(a, b)| (LoggedEvent::rounded(a), LoggedEvent::rounded(b)));
            match (a.kind, a.robot, a.by) == (b.kind, b.robot, b.by) {
                true => numbers
                    .into_iter()
                    .filter(|(a, b)| a != b)
                    .map(|(a, b)| error(a, b, 0.001_000_1))
                    .reduce(max),
                false => Some(UNLIKE),
            }
        };
        let (old, new, error) = worst_pair(old, new, apart)?;
        let [old, new] = [old, new].map(|event| {
            event.map_or("nothing more".into(), |event| {
                format!("\"{}\"", describe_event(&self.logs[0].header, event))
            })
        });
        Some(Difference {
            table: "game",
            thing: "game".into(),
            field: "events",
            old,
            new,
            error,
        })
    }

    pub fn states(&self, old: &State, new: &State) -> Vec<Difference> {
        let mut found = Vec::new();
        for (place, (table, (old, new))) in TABLES
            .iter()
            .zip(old.snapshot().iter().zip(&new.snapshot()))
            .enumerate()
        {
            if old == new {
                continue;
            }
            // Shots, cookies and mines are paired by their ids, so that one more or fewer doesn't shift the rest.
            let id = table
                .fields
                .iter()
                .position(|field| field.name == "id")
                .filter(|id| self.has(place, *id));
            let mut pairs: BTreeMap<u64, [Option<&[u64]>; 2]> = BTreeMap::new();
            for (side, words) in [old, new].into_iter().enumerate() {
                for (row, words) in (0..).zip(words.chunks(table.fields.len())) {
                    pairs.entry(id.map_or(row, |id| words[id])).or_default()[side] = Some(words);
                }
            }
            for (key, pair) in pairs {
                let thing = || match table.name {
                    "game" => "game".to_owned(),
                    "robot" => self.robot(key as usize),
                    name => format!("{name} {key}"),
                };
                let mut add = |field, [old, new]: [String; 2], error| {
                    found.push(Difference {
                        table: table.name,
                        thing: thing(),
                        field,
                        old,
                        new,
                        error,
                    })
                };
                let [Some(old), Some(new)] = pair else {
                    add(
                        "existence",
                        pair.map(|row| if row.is_some() { "present" } else { "absent" }.into()),
                        UNLIKE,
                    );
                    continue;
                };
                for (column, field) in table
                    .fields
                    .iter()
                    .enumerate()
                    .filter(|(column, _)| old[*column] != new[*column] && self.has(place, *column))
                {
                    add(
                        &field.name,
                        [old, new].map(|row| field.show(row[column])),
                        field_error(field, old[column], new[column]),
                    );
                }
            }
        }
        found
    }

    fn has(&self, table: usize, field: usize) -> bool {
        self.logs.iter().all(|log| log.has_field(table, field))
    }
}

fn field_error(field: &Field, old: u64, new: u64) -> f64 {
    let error = error(field.number(old), field.number(new), 0.0);
    if field.kind == Kind::Real && error.is_finite() {
        error
    } else {
        UNLIKE
    }
}
