//! The sum of a one-step comparison. Once a game has departed, everything after differs and says nothing; so each
//! tick is played afresh from the recorded state before it, and only what that one step gets wrong is counted.

use std::collections::BTreeMap;

use rebattle_engine::math::max;
use rebattle_engine::{Event, EventKind};
use serde::Serialize;

use super::Difference;

/// Errors up to this are taken for rounding.
pub const ROUNDING: f64 = 1e-9;

/// How one field fared.
#[derive(Clone, Debug, Serialize)]
pub struct FieldErrors {
    /// On how many ticks it differs.
    pub ticks: u64,
    /// Its largest difference.
    pub worst: Difference,
    /// The game in which that is.
    pub game: u32,
    /// The tick.
    pub tick: u32,
    /// On how many of its ticks each kind of event happened.
    pub events: BTreeMap<&'static str, u64>,
    /// A few kinds of event of which one happened on every one of its ticks, if there are such.
    pub only_with: Vec<&'static str>,
    /// How many of its ticks had each set of kinds.
    #[serde(skip)]
    sets: BTreeMap<u32, u64>,
}

/// How every field fared.
#[derive(Clone, Debug, Default, Serialize)]
pub struct OneStep {
    /// How many ticks were compared.
    pub ticks: u64,
    /// On how many something differs.
    pub ticks_differing: u64,
    /// In how many games something differs.
    pub games_differing: u64,
    /// The fields that differ, in the order in which they were first seen to.
    pub fields: Vec<FieldErrors>,
    #[serde(skip)]
    last_game_differing: Option<u32>,
}

fn bit(kind: EventKind) -> u32 {
    1 << kind as u32
}

impl OneStep {
    pub(crate) fn add<'a>(
        &mut self,
        game: u32,
        tick: u32,
        differences: Vec<Difference>,
        events: impl Iterator<Item = &'a Event>,
    ) {
        self.ticks += 1;
        if !differences.is_empty() {
            self.ticks_differing += 1;
            self.games_differing += u64::from(self.last_game_differing.replace(game) != Some(game));
        }
        let (set, mut counted) = (events.fold(0, |set, event| set | bit(event.kind)), Vec::new());
        for difference in differences {
            let known = self
                .fields
                .iter()
                .position(|it| (it.worst.table, it.worst.field) == (difference.table, difference.field));
            let place = known.unwrap_or_else(|| {
                let (events, only_with, sets) = Default::default();
                self.fields.push(FieldErrors {
                    ticks: 0,
                    worst: difference.clone(),
                    game,
                    tick,
                    events,
                    only_with,
                    sets,
                });
                self.fields.len() - 1
            });
            let field = &mut self.fields[place];
            if difference.error > field.worst.error {
                (field.worst, field.game, field.tick) = (difference, game, tick);
            }
            if !counted.contains(&place) {
                counted.push(place);
                field.ticks += 1;
                *field.sets.entry(set).or_default() += 1;
            }
        }
    }

    pub(crate) fn conclude(mut self) -> OneStep {
        for field in &mut self.fields {
            let mut left: Vec<(u32, u64)> = std::mem::take(&mut field.sets).into_iter().collect();
            let count = |sets: &[(u32, u64)], kind| {
                sets.iter()
                    .filter(|(set, _)| set & bit(kind) != 0)
                    .map(|(_, ticks)| ticks)
                    .sum::<u64>()
            };
            field.events = EventKind::ALL
                .iter()
                .map(|&kind| (kind.name(), count(&left, kind)))
                .filter(|(_, ticks)| *ticks > 0)
                .collect();
            while !left.is_empty() && field.only_with.len() < 3 {
                let commonest = EventKind::ALL
                    .iter()
                    .rev()
                    .copied()
                    .max_by_key(|&kind| count(&left, kind))
                    .unwrap_or(EventKind::Death);
                field.only_with.push(commonest.name());
                left.retain(|(set, _)| set & bit(commonest) == 0);
            }
            if !left.is_empty() {
                field.only_with.clear();
            }
        }
        self
    }

    /// The largest error of any field.
    pub fn largest_error(&self) -> f64 {
        self.fields.iter().map(|field| field.worst.error).fold(0.0, max)
    }
}
