//! The events of a chunk, to a thousandth.

use std::ops::Range;

use rebattle_engine::math::rint;
use rebattle_engine::{Event, EventKind, RobotId, State};

use super::bytes::{Cursor, Decoded, put_bytes, put_signed, put_whole};
use super::limits;
use crate::Thousandths;

/// An [`Event`] as a log keeps it. Its numbers are in thousandths, so that they add up exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoggedEvent {
    /// When it happened.
    pub tick: u32,
    /// What happened.
    pub kind: EventKind,
    /// To whom.
    pub robot: Option<RobotId>,
    /// Who caused it.
    pub by: Option<RobotId>,
    /// Points, or the energy of a shot, a cookie or a mine.
    pub value: Thousandths,
    /// How much the robot's energy changed.
    pub change: Thousandths,
    /// The robot's energy afterwards.
    pub energy: Thousandths,
}

impl LoggedEvent {
    /// A number to the thousandth that a log keeps. A NaN or a huge one stays what it is, for reports to show.
    pub fn rounded(number: f64) -> f64 {
        rint(number * 1000.0) / 1000.0
    }

    /// Whether this is how `event` would be logged.
    #[inline]
    pub fn matches(&self, event: &Event) -> bool {
        // The first test is quicker, and leaves only halves and huge numbers to the second.
        let rounds_to = |logged: Thousandths, real: f64| {
            (real * 1000.0 - logged.0 as f64).abs() < 0.5 || Thousandths::nearest(real) == logged
        };
        (self.kind, self.robot, self.by) == (event.kind, event.robot, event.by)
            && rounds_to(self.value, event.value)
            && rounds_to(self.energy, event.energy)
    }

    /// The event, with its numbers as reals again.
    pub fn event(&self) -> Event {
        let [value, change, energy] = [self.value, self.change, self.energy].map(Thousandths::to_f64);
        Event {
            kind: self.kind,
            robot: self.robot,
            by: self.by,
            value,
            change,
            energy,
        }
    }
}

#[derive(Default)]
pub(super) struct EventsBuilder {
    /// The energies at the keyframe, and then each event without its tick.
    rows: Vec<u8>,
    /// For each event, the ticks since the one before.
    gaps: Vec<u8>,
    energies: Vec<i64>,
    last_tick: usize,
}

impl EventsBuilder {
    pub fn restart(&mut self, keyframe: &State) {
        self.rows.clear();
        self.gaps.clear();
        self.energies.clear();
        self.energies
            .extend(keyframe.robots.iter().map(|robot| Thousandths::nearest(robot.energy).0));
        self.energies
            .iter()
            .for_each(|energy| put_signed(*energy, &mut self.rows));
        self.last_tick = 0;
    }

    pub fn len(&self) -> usize {
        self.rows.len() + self.gaps.len()
    }

    /// Adds an event of a tick counted from the chunk's first.
    pub fn push(&mut self, tick: usize, event: &Event) {
        put_whole(
            (tick - std::mem::replace(&mut self.last_tick, tick)) as u64,
            &mut self.gaps,
        );
        self.rows.push(event.kind as u8);
        put_whole(RobotId::number_of(event.robot).into(), &mut self.rows);
        if event.kind.has_by() {
            put_whole(RobotId::number_of(event.by).into(), &mut self.rows);
        }
        if event.kind.has_value() {
            put_signed(Thousandths::nearest(event.value).0, &mut self.rows);
        }
        if let Some(robot) = event.robot.filter(|_| event.kind.changes_energy()) {
            let energy = Thousandths::nearest(event.energy).0;
            put_signed(
                energy - std::mem::replace(&mut self.energies[robot.index()], energy),
                &mut self.rows,
            );
        }
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        put_bytes(&self.gaps, bytes);
        bytes.extend(&self.rows);
    }
}

/// A chunk's events, with the energies that their changes are counted from.
#[derive(Clone, Debug)]
pub struct EventList {
    /// The events are in the order in which they happened.
    pub events: Vec<LoggedEvent>,
    starting_energies: Vec<i64>,
}

impl EventList {
    /// Whether the changes are counted from the energies in this state.
    pub fn starts_from(&self, keyframe: &State) -> bool {
        keyframe
            .robots
            .iter()
            .map(|robot| Thousandths::nearest(robot.energy).0)
            .eq(self.starting_energies.iter().copied())
    }
}

pub(super) fn read_events(bytes: &[u8], robots: usize, ticks: Range<u32>) -> Decoded<EventList> {
    let bounded = |number: i64| match number.unsigned_abs() <= 2 * Thousandths::LARGEST.0 as u64 {
        true => Ok(number),
        false => Err(format!(
            "an event's number is {number} thousandths, past the limit of {}",
            Thousandths::LARGEST.0
        )),
    };
    let mut rows = Cursor(bytes);
    let mut gaps = Cursor(rows.bytes()?);
    if gaps.0.len() > limits::CHUNK_ITEMS {
        return Err(format!("events in a chunk past the limit of {}", limits::CHUNK_ITEMS));
    }
    let starting_energies: Vec<i64> = (0..robots).map(|_| bounded(rows.signed()?)).collect::<Decoded<_>>()?;
    let mut energies = starting_energies.clone();
    let (mut events, mut tick) = (Vec::with_capacity(gaps.0.len()), ticks.start);
    while !gaps.0.is_empty() {
        tick += gaps.at_most(limits::CHUNK_TICKS as usize, "ticks between events:")? as u32;
        if !ticks.contains(&tick) {
            return Err(format!("an event on tick {tick}, outside its chunk"));
        }
        let kind = rows.at_most(u8::MAX.into(), "event kind")?;
        let kind = *EventKind::ALL
            .get(kind)
            .ok_or_else(|| format!("an event of an unknown kind, {kind}"))?;
        let mut robot = || {
            rows.at_most(robots, "robot")
                .map(|number| RobotId::numbered(number as u16))
        };
        let (robot, by) = (robot()?, if kind.has_by() { robot()? } else { None });
        let value = if kind.has_value() { bounded(rows.signed()?)? } else { 0 };
        let mut event = LoggedEvent {
            tick,
            kind,
            robot,
            by,
            value: Thousandths(value),
            change: Thousandths::ZERO,
            energy: Thousandths::ZERO,
        };
        if let Some(robot) = robot.filter(|_| kind.changes_energy()) {
            event.change = Thousandths(bounded(rows.signed()?)?);
            event.energy = Thousandths(bounded(energies[robot.index()] + event.change.0)?);
            energies[robot.index()] = event.energy.0;
        }
        events.push(event);
    }
    rows.expect_end()?;
    Ok(EventList {
        events,
        starting_energies,
    })
}
