//! The events of a chunk, with their numbers rounded to a thousandth.

use std::ops::Range;

use rebattle_engine::math::rint;
use rebattle_engine::{Event, EventKind, RobotId, State};

use super::bytes::{ByteReader, put_bytes, put_signed, put_whole};
use super::error::{DecodeError, Decoded, SectionNumber};
use super::limits;
use crate::Thousandths;

/// This is an [`Event`] as a log keeps it. Its numbers are in thousandths, so that they add up exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoggedEvent {
    /// It happened on this tick.
    pub tick: u32,
    /// This says what happened.
    pub kind: EventKind,
    /// It happened to this robot.
    pub robot: Option<RobotId>,
    /// This robot caused it.
    pub by: Option<RobotId>,
    /// This is a number of points, or the energy of a shot, a cookie or a mine.
    pub value: Thousandths,
    /// The robot's energy changed by this much.
    pub change: Thousandths,
    /// The robot had this much energy afterwards.
    pub energy: Thousandths,
}

impl LoggedEvent {
    /// Rounds a number to the thousandth that a log keeps. A NaN or a huge one stays what it is, for reports to show.
    pub fn rounded(number: f64) -> f64 {
        rint(number * 1000.0) / 1000.0
    }

    /// Whether this is how `event` would be logged.
    #[inline]
    pub fn matches(&self, event: &Event) -> bool {
        self.kind == event.kind
            && self.robot == event.robot
            && self.by == event.by
            && rounds_to(event.value, self.value)
            && rounds_to(event.energy, self.energy)
    }

    /// Returns the event with its numbers as reals again.
    pub fn event(&self) -> Event {
        Event {
            kind: self.kind,
            robot: self.robot,
            by: self.by,
            value: self.value.to_f64(),
            change: self.change.to_f64(),
            energy: self.energy.to_f64(),
        }
    }
}

#[inline]
fn rounds_to(real: f64, logged: Thousandths) -> bool {
    // The first test is quicker, and leaves only halves and huge numbers to the second.
    (real * 1000.0 - logged.0 as f64).abs() < 0.5 || Thousandths::nearest(real) == logged
}

/// Gives each robot's energy as a log keeps it.
fn logged_energies(state: &State) -> impl Iterator<Item = Thousandths> {
    state.robots.iter().map(|robot| Thousandths::nearest(robot.energy))
}

/// This gathers the events of a chunk while it is being recorded.
#[derive(Default)]
pub(super) struct EventsBuilder {
    /// For each event, this holds the number of ticks since the one before.
    gaps: Vec<u8>,
    /// This holds the energies at the keyframe, and then each event without its tick.
    rows: Vec<u8>,
    /// Each robot's next change is counted from its energy here.
    energies: Vec<Thousandths>,
    last_tick: usize,
}

impl EventsBuilder {
    /// Begins the events of a chunk, keeping the buffers of the last.
    pub fn restart(&mut self, keyframe: &State) {
        self.gaps.clear();
        self.rows.clear();
        self.energies.clear();
        self.last_tick = 0;
        for energy in logged_energies(keyframe) {
            self.energies.push(energy);
            put_signed(energy.0, &mut self.rows);
        }
    }

    /// Returns how many bytes it has gathered.
    pub fn size(&self) -> usize {
        self.gaps.len() + self.rows.len()
    }

    /// Adds an event of a tick counted from the chunk's first.
    pub fn push(&mut self, tick: usize, event: &Event) {
        put_whole((tick - self.last_tick) as u64, &mut self.gaps);
        self.last_tick = tick;

        self.rows.push(event.kind as u8);
        put_whole(RobotId::number_of(event.robot).into(), &mut self.rows);
        if event.kind.has_by() {
            put_whole(RobotId::number_of(event.by).into(), &mut self.rows);
        }
        if event.kind.has_value() {
            put_signed(Thousandths::nearest(event.value).0, &mut self.rows);
        }
        if let Some(robot) = event.robot
            && event.kind.changes_energy()
        {
            let before = self.energies[robot.index()];
            let after = Thousandths::nearest(event.energy);
            put_signed(after.0 - before.0, &mut self.rows);
            self.energies[robot.index()] = after;
        }
    }

    /// Returns the events section as it stands.
    pub fn section(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        put_bytes(&self.gaps, &mut bytes);
        bytes.extend(&self.rows);
        bytes
    }
}

/// This holds a chunk's events, with the energies that their changes are counted from.
#[derive(Clone, Debug)]
pub struct EventList {
    /// The events are in the order in which they happened.
    pub events: Vec<LoggedEvent>,
    starting_energies: Vec<Thousandths>,
}

impl EventList {
    /// Whether the changes are counted from the energies in this state.
    pub fn starts_from(&self, keyframe: &State) -> bool {
        logged_energies(keyframe).eq(self.starting_energies.iter().copied())
    }

    /// Reads the events section of a chunk in which these ticks have an outcome.
    pub(crate) fn read(section: &[u8], robots: usize, ticks: Range<u32>) -> Decoded<EventList> {
        let mut rows = ByteReader::new(section);
        let mut gaps = ByteReader::new(rows.bytes()?);
        // Each gap takes at least one byte.
        let most_events = gaps.remaining();
        if most_events > limits::CHUNK_ITEMS {
            return Err(DecodeError::TooManyEvents.into());
        }
        let mut starting_energies = Vec::with_capacity(robots);
        for _ in 0..robots {
            starting_energies.push(checked_amount(rows.signed()?)?);
        }

        let mut energies = starting_energies.clone();
        let mut events = Vec::with_capacity(most_events);
        let mut tick = ticks.start;
        while !gaps.is_at_end() {
            tick += gaps.at_most(limits::CHUNK_TICKS as usize, SectionNumber::EventGap)? as u32;
            if !ticks.contains(&tick) {
                return Err(DecodeError::EventOutsideChunk { tick }.into());
            }
            events.push(read_event(&mut rows, tick, &mut energies)?);
        }
        rows.expect_end()?;
        Ok(EventList {
            events,
            starting_energies,
        })
    }
}

/// Reads one event, and applies its change to `energies`, which has an entry for each robot.
#[inline(always)]
fn read_event(rows: &mut ByteReader, tick: u32, energies: &mut [Thousandths]) -> Decoded<LoggedEvent> {
    let kind = read_event_kind(rows)?;
    let mut event = LoggedEvent {
        tick,
        kind,
        robot: read_robot(rows, energies.len())?,
        by: None,
        value: Thousandths::ZERO,
        change: Thousandths::ZERO,
        energy: Thousandths::ZERO,
    };
    if kind.has_by() {
        event.by = read_robot(rows, energies.len())?;
    }
    if kind.has_value() {
        event.value = checked_amount(rows.signed()?)?;
    }
    if let Some(robot) = event.robot
        && kind.changes_energy()
    {
        let energy = &mut energies[robot.index()];
        event.change = checked_amount(rows.signed()?)?;
        event.energy = checked_amount(energy.0 + event.change.0)?;
        *energy = event.energy;
    }
    Ok(event)
}

#[inline(always)]
fn read_event_kind(rows: &mut ByteReader) -> Decoded<EventKind> {
    let number = rows.at_most(u8::MAX.into(), SectionNumber::EventKind)?;
    match EventKind::ALL.get(number) {
        Some(&kind) => Ok(kind),
        None => Err(DecodeError::UnknownEventKind { kind: number }.into()),
    }
}

/// Reads a robot's number, which is counted from 1, and is 0 for no robot.
#[inline(always)]
fn read_robot(rows: &mut ByteReader, robots: usize) -> Decoded<Option<RobotId>> {
    let number = rows.at_most(robots, SectionNumber::EventRobot)?;
    Ok(RobotId::numbered(number as u16))
}

/// Refuses an amount that no writer gives.
#[inline(always)]
fn checked_amount(thousandths: i64) -> Decoded<Thousandths> {
    let amount = Thousandths(thousandths);
    if thousandths.unsigned_abs() > limits::EVENT_THOUSANDTHS {
        return Err(DecodeError::AmountTooLarge { amount }.into());
    }
    Ok(amount)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_refused_with_the_limit_that_it_is_past() {
        let limit = 1 << 51;
        assert!(checked_amount(limit).is_ok());
        let message = checked_amount(limit + 1).unwrap_err().to_string();
        assert!(message.ends_with(&format!("past the limit of {limit}")), "{message}");
    }
}
