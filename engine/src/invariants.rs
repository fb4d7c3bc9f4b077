//! What must hold after every tick, whatever the rules and the commands.

use crate::event::EventKind;
use crate::fields::{Kind, TABLES};
use crate::game::Game;
use crate::math::max;
use crate::rules::Scoring;
use crate::state::{Life, Robot, State};

/// A promise of the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invariant {
    /// Every number is finite.
    Finite,
    /// No robot is inside a wall, passes through one, or is outside the arena.
    Walls,
    /// Each robot's energy is what it was, plus its events.
    Ledger,
    /// The points add up.
    Points,
}

/// A broken promise.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{detail}")]
pub struct Violation {
    /// Which.
    pub invariant: Invariant,
    /// How.
    pub detail: String,
}

/// Checks the tick that took `game` from the state `before` to its present one.
pub fn check(before: &State, game: &Game) -> Result<(), Violation> {
    let broken = |invariant| move |detail| Violation { invariant, detail };
    finite(game.state()).map_err(broken(Invariant::Finite))?;
    walls(before, game).map_err(broken(Invariant::Walls))?;
    ledger(before, game).map_err(broken(Invariant::Ledger))?;
    points(before, game).map_err(broken(Invariant::Points))
}

fn finite(state: &State) -> Result<(), String> {
    for (table, words) in TABLES.iter().zip(state.snapshot()) {
        for (place, (field, word)) in table.fields.iter().cycle().zip(words).enumerate() {
            if field.kind == Kind::Real && !field.number(word).is_finite() {
                let row = place / table.fields.len() + 1;
                return Err(format!("{} {row} has {} = {}", table.name, field.name, field.show(word)));
            }
        }
    }
    Ok(())
}

/// A robot that was already astray, as a scenario may place it, is not this tick's fault.
fn walls(before: &State, game: &Game) -> Result<(), String> {
    let world = game.world();
    let mut bounced = vec![false; before.robots.len()];
    let bounces = game.events().iter().filter(|event| event.kind == EventKind::WallCollision);
    bounces.filter_map(|event| event.robot).for_each(|robot| bounced[robot.index()] = true);
    for (index, (was, robot)) in before.robots.iter().zip(&game.state().robots).enumerate() {
        let (from, to) = (was.centre(), robot.centre());
        let problem = if from == to {
            continue;
        } else if world.touches_wall(to, 0.0) {
            "is inside a wall"
        } else if world.is_outside(to) {
            "is outside the arena"
        } else if !bounced[index] && !world.is_clear(from, to, 0.0) {
            "went through a wall"
        } else {
            continue;
        };
        if world.has_room(from, 0.0) {
            return Err(format!("robot {} {problem}, at ({:.3}, {:.3})", index + 1, to.x, to.y));
        }
    }
    Ok(())
}

fn ledger(before: &State, game: &Game) -> Result<(), String> {
    // Each sum comes with the size of its largest term, on which its rounding depends.
    let mut sums: Vec<(f64, f64)> = before.robots.iter().map(|robot| (robot.energy, robot.energy.abs())).collect();
    for event in game.events() {
        if let Some(robot) = event.robot {
            let (sum, size) = &mut sums[robot.index()];
            (*sum, *size) = (*sum + event.change, max(*size, event.change.abs()));
        }
    }
    for (number, (robot, (sum, size))) in (1..).zip(game.state().robots.iter().zip(sums)) {
        if (robot.energy - sum).abs() > 1e-9 * size {
            return Err(format!("robot {number} has energy {}, but its events add up to {sum}", robot.energy));
        }
    }
    Ok(())
}

fn points(before: &State, game: &Game) -> Result<(), String> {
    let (was, now) = (&before.robots, &game.state().robots);
    let total = |robots: &[Robot]| robots.iter().map(|robot| robot.points).sum::<f64>();
    let gone = |robots: &[Robot]| robots.iter().filter(|robot| robot.life == Life::Gone).count() as f64;
    let expected = match game.world().rules().scoring {
        Scoring::Survival => {
            // The dead share out 1 + 2 + … + their number, and the living stand at one more than that number.
            let due = |gone: f64| gone * (gone + 1.0) / 2.0 + (now.len() as f64 - gone) * (gone + 1.0);
            if total(was) != due(gone(was)) {
                return Ok(());
            }
            due(gone(now))
        }
        Scoring::Kills => {
            let kills = game.events().iter().filter(|event| event.kind == EventKind::Death && event.by.is_some());
            let dead = gone(now) - gone(was);
            total(was) + kills.count() as f64 + dead * (dead - 1.0) / 2.0
        }
    };
    match (total(now) - expected).abs() <= 1e-9 * expected.abs() {
        true => Ok(()),
        false => Err(format!("the points add up to {}, not {expected}", total(now))),
    }
}
