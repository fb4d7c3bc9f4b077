//! This module finds where two logs depart from each other. The logs are called A and B.

mod headers;
mod report;
mod ticks;
mod wording;

use rebattle_log::{Log, Moment, Selection};

pub use headers::HeaderDifference;
pub use report::Diff;

use crate::Result;
use crate::compare::Comparison;

/// Compares two logs: their headers, and then their ticks up to the end of the first game that departs.
///
/// If one of them is a game that was taken over, and the other has that game, only that game is compared.
pub fn diff(log_a: &Log, log_b: &Log) -> Result<Diff> {
    let selection = part_taken_over(log_a, log_b)?.or(part_taken_over(log_b, log_a)?);
    diff_of(log_a, log_b, selection.unwrap_or_default())
}

/// Compares one game, which both logs must have.
pub fn diff_game(log_a: &Log, log_b: &Log, game: u32) -> Result<Diff> {
    match [log_a, log_b].into_iter().find(|log| !has_game(log, game)) {
        Some(log) => Err(Selection::game(game).nothing_in(log, &Default::default()).into()),
        None => diff_of(log_a, log_b, Selection::game(game)),
    }
}

/// Returns the part of a game that `log` has, if it was taken over and the other log has that game too.
fn part_taken_over(log: &Log, other: &Log) -> Result<Option<Selection>> {
    let branch = log.header.origin.taken_over.as_ref();
    let Some(branch) = branch.filter(|branch| has_game(other, branch.game)) else {
        return Ok(None);
    };
    let mut selection = Selection::game(branch.game);
    if let Some(chunk) = log.chunks().next().transpose()? {
        selection.span.first = Moment::Tick(chunk.ticks().start);
    }
    Ok(Some(selection))
}

fn has_game(log: &Log, game: u32) -> bool {
    (log.header.first_game..=log.header.last_game).contains(&game)
}

fn diff_of(log_a: &Log, log_b: &Log, selection: Selection) -> Result<Diff> {
    let game = selection.game;
    let mut diff = Diff {
        header: headers::differences_in_games(&log_a.header, &log_b.header, game),
        game,
        recording: headers::differences_in_recording(&log_a.header, &log_b.header),
        comparison: Comparison {
            sides: ["A", "B"],
            ..Comparison::default()
        },
        approximate: false,
        damage: Vec::new(),
    };
    for log in [log_a, log_b] {
        let damage = match game {
            Some(_) => selection.chunks(log).into_damage(),
            None => log.chunks().into_damage(),
        }?;
        if !damage.is_none() {
            diff.damage.push(format!("{}: {damage}", log.path().display()));
        }
    }
    // Ticks are compared robot by robot.
    if log_a.header.robots.len() == log_b.header.robots.len() {
        ticks::compare_ticks(log_a, log_b, selection, &mut diff)?;
    }
    Ok(diff)
}
