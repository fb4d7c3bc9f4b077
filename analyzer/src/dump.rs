//! A log as JSON Lines.

use std::io::Write;

use rebattle_engine::{Item, RobotId, Shot};
use rebattle_log::{Damage, Events, Frame, Log, LoggedEvent, Replay, Selection, StateSource, TimedEvent};
use serde::Serialize;

use crate::conversation::{Line, LineKind, conversation};
use crate::{Result, escape};

/// This says what to print. With neither `messages` nor `events`, there is a line for each tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// Only these ticks are printed.
    pub selection: Selection,
    /// If a robot is named, only what concerns it is printed.
    pub robot: Option<RobotId>,
    /// Whether there is a line for each message.
    pub messages: bool,
    /// Whether there is a line for each event.
    pub events: bool,
}

impl Wanted {
    fn concerns(&self, event: &LoggedEvent) -> bool {
        self.robot.is_none() || event.robot == self.robot || event.by == self.robot
    }

    fn robots(&self, log: &Log) -> Vec<RobotId> {
        match self.robot {
            Some(robot) => vec![robot],
            None => (0..log.header.robots.len()).map(RobotId::at).collect(),
        }
    }
}

/// Writes part of a log, and returns what is missing from that part.
pub fn dump(log: &Log, wanted: &Wanted, out: &mut impl Write) -> Result<Damage> {
    if wanted.events && !wanted.messages {
        return dump_events(log, wanted, out);
    }
    let robots = wanted.robots(log);
    let mut replay = Replay::new(log, wanted.selection, StateSource::Truth);
    while let Some(frame) = replay.next_frame()? {
        let events = frame
            .events
            .iter()
            .filter(|event| wanted.concerns(event))
            .map(EventLine::of);
        if !wanted.messages {
            escape::json(
                out,
                &Stamped::of(&frame, TickLine::of(&frame, &robots, events.collect())),
            )?;
            continue;
        }
        for &robot in &robots {
            for line in conversation(&frame, robot) {
                escape::json(out, &Stamped::of(&frame, line))?;
            }
        }
        if wanted.events {
            for event in events {
                escape::json(out, &Stamped::of(&frame, event))?;
            }
        }
    }
    Ok(replay.finish()?)
}

/// Events are recorded, so they need no engine that reproduces the log.
fn dump_events(log: &Log, wanted: &Wanted, out: &mut impl Write) -> Result<Damage> {
    let mut events = Events::new(log, wanted.selection);
    for timed in events.by_ref() {
        let TimedEvent {
            game, time_us, event, ..
        } = timed?;
        if wanted.concerns(&event) {
            let time = time_us as f64 / 1e6;
            escape::json(
                out,
                &Stamped {
                    game,
                    tick: event.tick,
                    time,
                    rest: EventLine::of(&event),
                },
            )?;
        }
    }
    Ok(events.finish()?)
}

/// Every line begins with its game, its tick and its time.
#[derive(Serialize)]
struct Stamped<T> {
    game: u32,
    tick: u32,
    time: f64,
    #[serde(flatten)]
    rest: T,
}

impl<T> Stamped<T> {
    fn of(frame: &Frame, rest: T) -> Stamped<T> {
        Stamped {
            game: frame.chunk.game(),
            tick: frame.tick,
            time: frame.seconds(),
            rest,
        }
    }
}

#[derive(Serialize)]
struct TickLine<'a> {
    dt: f64,
    robots: Vec<RobotLine<'a>>,
    shots: Vec<ShotLine>,
    cookies: Vec<ItemLine>,
    mines: Vec<ItemLine>,
    events: Vec<EventLine>,
}

impl<'a> TickLine<'a> {
    fn of(frame: &Frame<'a>, robots: &[RobotId], events: Vec<EventLine>) -> TickLine<'a> {
        TickLine {
            dt: f64::from(frame.dt_us) / 1e6,
            robots: robots.iter().map(|&robot| RobotLine::of(frame, robot)).collect(),
            shots: frame.state.shots.iter().map(ShotLine::of).collect(),
            cookies: frame.state.cookies.iter().map(ItemLine::of).collect(),
            mines: frame.state.mines.iter().map(ItemLine::of).collect(),
            events,
        }
    }
}

#[derive(Default, Serialize)]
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

impl<'a> RobotLine<'a> {
    fn of(frame: &Frame<'a>, id: RobotId) -> RobotLine<'a> {
        let robot = &frame.state.robots[id.index()];
        let mut robot_line = RobotLine {
            robot: number_of(id),
            label: &frame.chunk.log().header.robots[id.index()].label,
            x: robot.x,
            y: robot.y,
            vx: robot.vx,
            vy: robot.vy,
            heading: robot.heading,
            cannon: robot.cannon,
            radar: robot.radar,
            energy: robot.energy,
            shot_energy: robot.shot_energy,
            alive: robot.is_alive(),
            points: robot.points,
            ..RobotLine::default()
        };
        for line in conversation(frame, id) {
            match line.kind {
                LineKind::Sent => robot_line.sent.push(line.text),
                LineKind::Received => robot_line.received.push(line.text),
                _ => robot_line.notes.push(line),
            }
        }
        robot_line
    }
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

impl ShotLine {
    fn of(shot: &Shot) -> ShotLine {
        let Shot {
            id,
            x,
            y,
            vx,
            vy,
            energy,
            owner,
        } = *shot;
        ShotLine {
            id,
            x,
            y,
            vx,
            vy,
            energy,
            owner: owner.map(number_of),
        }
    }
}

#[derive(Serialize)]
struct ItemLine {
    id: u32,
    x: f64,
    y: f64,
    energy: f64,
}

impl ItemLine {
    fn of(item: &Item) -> ItemLine {
        let Item { id, x, y, energy } = *item;
        ItemLine { id, x, y, energy }
    }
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

impl EventLine {
    fn of(event: &LoggedEvent) -> EventLine {
        let kind = event.kind;
        EventLine {
            event: kind.name(),
            robot: event.robot.map(number_of),
            by: event.by.map(number_of),
            value: kind.has_value().then_some(event.value.to_f64()),
            change: kind.changes_energy().then_some(event.change.to_f64()),
            energy: kind.changes_energy().then_some(event.energy.to_f64()),
        }
    }
}

/// People count robots from 1.
fn number_of(robot: RobotId) -> usize {
    robot.index() + 1
}
