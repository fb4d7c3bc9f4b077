//! This module gives each entrant the seat that it had in a log, whatever the order in which the entrants come.

use rebattle_log::{PlayerEntry, RobotEntry};

use super::roll_call::roll_call;
use super::setup::Setup;
use crate::{Entrant, Result};

/// Puts entrants in the order of a log's roster. If they are not as many as its robots, they stay as they are.
///
/// An entrant takes the seat that has its label. Failing that, it takes one that the same program or built-in robot
/// played, and then one that has the name which it gives itself. Those that are left take the free seats in order.
/// Programs are started once to hear their names, if there is no other way to tell.
pub fn take_seats(
    roster: &[RobotEntry],
    entrants: Vec<Entrant>,
    setup: &Setup,
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<Vec<Entrant>> {
    if entrants.len() != roster.len() {
        return Ok(entrants);
    }
    let mut seating = Seating {
        roster,
        entrant_in_seat: vec![None; roster.len()],
        waiting: (0..entrants.len()).collect(),
    };
    seating.seat_those(|entrant, seat| known_label(&entrants[entrant]) == Some(&seat.label));
    seating.seat_those(|entrant, seat| has_played(&entrants[entrant], seat));

    let is_program = |&entrant: &usize| entrants[entrant].as_program().is_some();
    let nameless = Vec::from_iter(seating.waiting.iter().copied().filter(is_program));
    if seating.waiting.len() > 1 && !nameless.is_empty() {
        let programs = Vec::from_iter(nameless.iter().map(|&entrant| entrants[entrant].clone()));
        let mut names = vec![None; entrants.len()];
        for (entrant, identity) in nameless.into_iter().zip(roll_call(&programs, setup, keep_going)?) {
            names[entrant] = Some(identity.name);
        }
        let has_name = |entrant: usize, name: &str| names[entrant].as_deref().map(unnumbered) == Some(unnumbered(name));
        seating.seat_those(|entrant, seat| has_name(entrant, &seat.label));
        seating.seat_those(|entrant, seat| has_name(entrant, &seat.name));
    }

    let mut waiting = seating.waiting.into_iter();
    let order = seating
        .entrant_in_seat
        .into_iter()
        .filter_map(|seated| seated.or_else(|| waiting.next()));
    Ok(order.map(|entrant| entrants[entrant].clone()).collect())
}

/// This is a seating under way. Entrants and seats are both known by their indexes.
struct Seating<'a> {
    roster: &'a [RobotEntry],
    entrant_in_seat: Vec<Option<usize>>,
    /// These entrants have no seat yet. They are in order.
    waiting: Vec<usize>,
}

impl Seating<'_> {
    /// Gives each waiting entrant a free seat that fits it, if there is one. Where several do, its own place comes first.
    fn seat_those(&mut self, fits: impl Fn(usize, &RobotEntry) -> bool) {
        for stays_in_place in [true, false] {
            self.waiting.retain(|&entrant| {
                let mut seats = if stays_in_place {
                    entrant..entrant + 1
                } else {
                    0..self.roster.len()
                };
                let found =
                    seats.find(|&seat| self.entrant_in_seat[seat].is_none() && fits(entrant, &self.roster[seat]));
                if let Some(seat) = found {
                    self.entrant_in_seat[seat] = Some(entrant);
                }
                found.is_none()
            });
        }
    }
}

/// Returns the label that an entrant will have, if that can be told without starting a program.
fn known_label(entrant: &Entrant) -> Option<&String> {
    match &entrant.label {
        Some(label) => Some(label),
        None if entrant.is_built_in() => Some(&entrant.stem),
        None => None,
    }
}

/// Whether a seat was played by the entrant's built-in robot, or by its command line. The files may have changed since.
fn has_played(entrant: &Entrant, seat: &RobotEntry) -> bool {
    match (entrant.as_program(), &seat.player) {
        (Some(program), Some(PlayerEntry::Program(recorded))) => {
            program.path.file_name() == Some(recorded.executable.name.as_ref())
                && program.redacted_arguments() == recorded.arguments
        }
        (None, Some(PlayerEntry::BuiltIn { name })) => *name == entrant.stem,
        // A log of format 1 doesn't say what played, but a built-in robot gives its own name.
        (None, None) => unnumbered(&seat.name) == entrant.stem,
        _ => false,
    }
}

/// Returns a name without the `(2)` that tells it from an equal one.
fn unnumbered(name: &str) -> &str {
    match name.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((stem, number)) if number.parse::<u32>().is_ok() => stem,
        _ => name,
    }
}
