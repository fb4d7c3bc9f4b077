//! This module works out from a header how a log's games came to be.
//!
//! Format 1 doesn't record a log's origin, but much of it follows from the rest of the header.

use rebattle_log::{Header, Provenance};

/// This says whether a game's start must be the one that the seed deals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seeding {
    /// The seed must have dealt it.
    Required,
    /// The log doesn't say where it comes from, and could be a scenario's.
    Possible,
    /// A scenario laid the start down.
    FromScenario,
}

impl Seeding {
    pub fn of(header: &Header, game: u32) -> Seeding {
        // Of a run that is like a scenario, only the first game starts as the scenario did.
        let is_first = game == header.first_game;
        match header.origin.kind {
            Provenance::Scenario | Provenance::Shrunk => Seeding::FromScenario,
            Provenance::PlayedFromScenario if is_first => Seeding::FromScenario,
            Provenance::Unrecorded if is_first && resembles_a_scenario(header) => Seeding::Possible,
            _ => Seeding::Required,
        }
    }
}

/// A scenario's log has one arena, no layouts and no tournament. So has a run that is like one.
fn resembles_a_scenario(header: &Header) -> bool {
    let has_one_bare_arena = matches!(&header.arenas[..], [arena] if arena.layouts.is_empty());
    has_one_bare_arena && header.tournament.is_none()
}

/// Whether the log is known to be a run's, or to be cut from one.
fn is_from_a_run(header: &Header) -> bool {
    match header.origin.kind {
        Provenance::Played | Provenance::PlayedFromScenario => true,
        Provenance::Scenario | Provenance::Shrunk => false,
        // Only a run has several games, or is part of a tournament.
        Provenance::Unrecorded => header.first_game < header.last_game || header.tournament.is_some(),
    }
}

/// Whether every game must run from tick 0 to its end, short of a stop.
pub(super) fn has_whole_games(header: &Header) -> bool {
    is_from_a_run(header) && !header.origin.clip
}

/// Whether the log's first game must be the one that its robots were started for.
pub(super) fn opens_a_run(header: &Header) -> bool {
    has_whole_games(header) && header.origin.taken_over.is_none()
}

/// Whether robots played the games, so that the host's clock gave the ticks their lengths.
pub(super) fn was_played(header: &Header) -> bool {
    is_from_a_run(header) || Seeding::of(header, header.first_game) == Seeding::Required
}
