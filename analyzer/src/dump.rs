//! A log as JSON Lines.

use std::io::Write;

use rebattle_engine::{Item, RobotId};
use rebattle_recorder::{Damage, Log, LoggedEvent};
use serde::Serialize;

use crate::Result;
use crate::conversation::{Line, LineKind, conversation};
use crate::playback::{Frame, Playback, Selection, Source};
use crate::safe::json;

/// What to print.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// Which ticks.
    pub selection: Selection,
    /// Only what concerns the robot at this place in the roster.
    pub robot: Option<usize>,
    /// A line for each message, in place of a line for each tick.
    pub messages: bool,
    /// A line for each event, in place of a line for each tick.
    pub events: bool,
}

#[derive(Serialize)]
struct Stamped<T> {
    game: u32,
    tick: u32,
    time: f64,
    #[serde(flatten)]
    rest: T,
}

#[derive(Serialize)]
struct Tick<'a> {
    dt: f64,
    robots: Vec<RobotLine<'a>>,
    shots: Vec<ShotLine>,
    cookies: Vec<ItemLine>,
    mines: Vec<ItemLine>,
    events: Vec<EventLine>,
}

#[derive(Serialize)]
struct RobotLine<'a> {
    robot: usize,
    label: &'a str,
    x: f64,
    y: f64,
    vx: f64,
    vy: f64,
    heading: f64,
    cannon: f64,
    radar: f64,
    energy: f64,
    shot_energy: f64,
    alive: bool,
    points: f64,
    sent: Vec<String>,
    received: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Line>,
}

#[derive(Serialize)]
struct ShotLine {
    id: u32,
    x: f64,
    y: f64,
    vx: f64,
    vy: f64,
    energy: f64,
    owner: Option<usize>,
}

#[derive(Serialize)]
struct ItemLine {
    id: u32,
    x: f64,
    y: f64,
    energy: f64,
}

#[derive(Serialize)]
struct EventLine {
    event: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    robot: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    energy: Option<f64>,
}

fn number(robot: Option<RobotId>) -> Option<usize> {
    robot.map(|robot| robot.index() + 1)
}

fn event_line(logged: &LoggedEvent) -> EventLine {
    let (event, kind) = (logged.event(), logged.kind);
    let (change, energy) = kind.changes_energy().then_some((event.change, event.energy)).unzip();
    EventLine {
        event: kind.name(),
        robot: number(event.robot),
        by: number(event.by),
        value: kind.has_value().then_some(event.value),
        change,
        energy,
    }
}

fn robot_line<'a>(log: &'a Log, frame: &Frame, index: usize) -> RobotLine<'a> {
    let robot = &frame.state.robots[index];
    let rebattle_engine::Robot { x, y, vx, vy, heading, cannon, radar, energy, shot_energy, points, .. } = *robot;
    let (mut sent, mut received, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for line in conversation(frame, index) {
        match line.kind {
            LineKind::Sent => sent.push(line.text),
            LineKind::Received => received.push(line.text),
            _ => notes.push(line),
        }
    }
    let (label, alive) = (&*log.header.robots[index].label, robot.is_alive());
    RobotLine {
        robot: index + 1,
        label,
        x,
        y,
        vx,
        vy,
        heading,
        cannon,
        radar,
        energy,
        shot_energy,
        alive,
        points,
        sent,
        received,
        notes,
    }
}

impl Wanted {
    fn concerns(&self, event: &LoggedEvent) -> bool {
        self.robot.is_none_or(|robot| [event.robot, event.by].contains(&Some(RobotId::at(robot))))
    }
}

/// Writes part of a log, and returns what is missing from that part.
pub fn dump(log: &Log, wanted: &Wanted, out: &mut impl Write) -> Result<Damage> {
    // Events are recorded, so they need no engine that reproduces the log.
    let source = if wanted.events && !wanted.messages { Source::Approximate } else { Source::Truth };
    let robots = wanted.robot.map_or(0..log.header.robots.len(), |robot| robot..robot + 1);
    let mut playback = Playback::new(log, wanted.selection, source);
    if source == Source::Approximate {
        playback = playback.without_messages();
    }
    while let Some((frame, _)) = playback.next_frame()? {
        let (game, tick, time) = (frame.chunk.game(), frame.tick, frame.seconds());
        let mut events = frame.events.iter().filter(|event| wanted.concerns(event)).map(event_line);
        if wanted.messages {
            robots
                .clone()
                .flat_map(|robot| conversation(&frame, robot))
                .try_for_each(|rest| json(out, &Stamped { game, tick, time, rest }))?;
        }
        if wanted.events {
            events.try_for_each(|rest| json(out, &Stamped { game, tick, time, rest }))?;
        } else if !wanted.messages {
            let items =
                |items: &[Item]| items.iter().map(|&Item { id, x, y, energy }| ItemLine { id, x, y, energy }).collect();
            let shot = |&rebattle_engine::Shot { x, y, vx, vy, energy, owner, id }| ShotLine {
                id,
                x,
                y,
                vx,
                vy,
                energy,
                owner: number(owner),
            };
            let rest = Tick {
                dt: f64::from(frame.dt_us) / 1e6,
                robots: robots.clone().map(|robot| robot_line(log, &frame, robot)).collect(),
                shots: frame.state.shots.iter().map(shot).collect(),
                cookies: items(&frame.state.cookies),
                mines: items(&frame.state.mines),
                events: events.collect(),
            };
            json(out, &Stamped { game, tick, time, rest })?;
        }
    }
    playback.finish()
}
