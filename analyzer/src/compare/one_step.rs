//! This module adds up a one-step comparison.
//!
//! Once a game has departed, everything after differs and says nothing. So each tick is played afresh from the
//! recorded state before it, and only what that one step gets wrong is counted.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rebattle_engine::math::max;
use rebattle_engine::{Event, EventKind};
use rebattle_log::GameTick;
use serde::Serialize;

use super::difference::Difference;
use super::game_counter::GameCounter;

/// Errors up to this are taken for rounding.
pub const ROUNDING: f64 = 1e-9;

/// A field's errors are put down to at most this many kinds of event.
const MOST_KINDS_BLAMED: usize = 3;

/// This says how every field fared in a one-step comparison.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct OneStep {
    /// This many ticks were compared.
    pub ticks: u64,
    /// Something differs on this many of them.
    pub ticks_differing: u64,
    /// Something differs in this many games.
    pub games_differing: u64,
    /// These fields differ. They are in the order in which they were first seen to.
    pub fields: Vec<FieldErrors>,
}

impl OneStep {
    /// Returns the largest error of any field.
    pub fn largest_error(&self) -> f64 {
        self.fields.iter().map(|field| field.worst.error).fold(0.0, max)
    }

    /// Whether something differs, but by no more than [`ROUNDING`].
    pub fn is_only_rounding(&self) -> bool {
        let exceeds_rounding = self.largest_error() > ROUNDING;
        self.ticks_differing > 0 && !exceeds_rounding
    }
}

/// This says how one field fared.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FieldErrors {
    /// The field differs on this many ticks.
    pub ticks: u64,
    /// This is its largest difference.
    pub worst: Difference,
    /// The largest difference is in this game.
    pub game: u32,
    /// The largest difference is on this tick.
    pub tick: u32,
    /// This says on how many of the field's ticks each kind of event happened.
    pub events: BTreeMap<&'static str, u64>,
    /// One of these few kinds of event happened on every one of the field's ticks. It is empty if no few kinds did.
    pub only_with: Vec<&'static str>,
}

/// This collects the ticks of a one-step comparison.
#[derive(Default)]
pub(super) struct OneStepTally {
    ticks: u64,
    ticks_differing: u64,
    games_differing: GameCounter,
    fields: Vec<FieldTally>,
}

impl OneStepTally {
    /// Counts a tick, given what differs on it and the events of both sides.
    pub fn add<'a>(&mut self, at: GameTick, differences: Vec<Difference>, events: impl Iterator<Item = &'a Event>) {
        self.ticks += 1;
        if differences.is_empty() {
            return;
        }
        self.ticks_differing += 1;
        self.games_differing.add(at.game);

        // A field may differ in several things, and yet the tick counts once for it.
        let mut differing_fields = BTreeSet::new();
        for difference in differences {
            differing_fields.insert(self.keep_if_worst(at, difference));
        }
        let kinds = EventKindSet::of(events);
        for index in differing_fields {
            *self.fields[index].ticks_by_kinds.entry(kinds).or_default() += 1;
        }
    }

    /// Keeps a difference if it is the largest so far in its field. Returns the index of that field.
    fn keep_if_worst(&mut self, at: GameTick, difference: Difference) -> usize {
        for (index, field) in self.fields.iter_mut().enumerate() {
            if field.worst.is_in_same_field(&difference) {
                if difference.error > field.worst.error {
                    field.worst = difference;
                    field.worst_at = at;
                }
                return index;
            }
        }
        self.fields.push(FieldTally {
            worst: difference,
            worst_at: at,
            ticks_by_kinds: TicksByKinds::new(),
        });
        self.fields.len() - 1
    }

    pub fn finish(self) -> OneStep {
        OneStep {
            ticks: self.ticks,
            ticks_differing: self.ticks_differing,
            games_differing: self.games_differing.count(),
            fields: self.fields.into_iter().map(FieldTally::finish).collect(),
        }
    }
}

/// This collects the ticks on which one field differs.
struct FieldTally {
    worst: Difference,
    worst_at: GameTick,
    ticks_by_kinds: TicksByKinds,
}

impl FieldTally {
    fn finish(self) -> FieldErrors {
        let mut events = BTreeMap::new();
        for &kind in EventKind::ALL {
            let ticks = ticks_with(&self.ticks_by_kinds, kind);
            if ticks > 0 {
                events.insert(kind.name(), ticks);
            }
        }
        FieldErrors {
            ticks: self.ticks_by_kinds.values().sum(),
            worst: self.worst,
            game: self.worst_at.game,
            tick: self.worst_at.tick,
            events,
            only_with: kinds_covering(self.ticks_by_kinds),
        }
    }
}

/// This is the set of the kinds of event that happened on one tick, with a bit for each kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EventKindSet(u32);

impl EventKindSet {
    fn of<'a>(events: impl Iterator<Item = &'a Event>) -> EventKindSet {
        let mut bits = 0;
        for event in events {
            bits |= EventKindSet::bit(event.kind);
        }
        EventKindSet(bits)
    }

    fn contains(self, kind: EventKind) -> bool {
        self.0 & EventKindSet::bit(kind) != 0
    }

    fn bit(kind: EventKind) -> u32 {
        1 << kind as u32
    }
}

/// This says how many ticks had each set of kinds.
type TicksByKinds = BTreeMap<EventKindSet, u64>;

/// Counts the ticks that had an event of this kind.
fn ticks_with(ticks: &TicksByKinds, kind: EventKind) -> u64 {
    ticks
        .iter()
        .filter(|(kinds, _)| kinds.contains(kind))
        .map(|(_, count)| count)
        .sum()
}

/// Names a few kinds of event such that every tick had one of them, or none if that fails. Each kind that is chosen
/// is the commonest on the ticks that are not yet covered, and a tie goes to the kind that is listed first.
fn kinds_covering(mut uncovered: TicksByKinds) -> Vec<&'static str> {
    let mut names = Vec::new();
    while !uncovered.is_empty() {
        if names.len() == MOST_KINDS_BLAMED {
            return Vec::new();
        }
        let commonest = *EventKind::ALL
            .iter()
            .min_by_key(|&&kind| Reverse(ticks_with(&uncovered, kind)))
            .expect("there are kinds of event");
        names.push(commonest.name());
        uncovered.retain(|kinds, _| !kinds.contains(commonest));
    }
    names
}
