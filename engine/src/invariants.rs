//! This module checks what must hold after every tick, whatever the rules and the commands.

use crate::event::EventKind;
use crate::fields::{Kind, TABLES};
use crate::game::Game;
use crate::math::{Vec2, max};
use crate::rules::Scoring;
use crate::state::{Life, Robot, RobotId, State};

/// A sum may be off by this fraction through rounding alone.
const TOLERANCE: f64 = 1e-9;

/// An invariant is a promise that the engine makes about every tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

/// A violation is a broken invariant.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
#[non_exhaustive]
pub struct Violation {
    /// This is the invariant that was broken.
    pub invariant: Invariant,
    /// This says how it was broken, with the values that show it.
    pub kind: ViolationKind,
    /// This is `kind` as a sentence.
    pub detail: String,
}

/// Violations are compared by their text, so that one with a NaN equals itself.
impl PartialEq for Violation {
    fn eq(&self, other: &Violation) -> bool {
        self.invariant == other.invariant && self.detail == other.detail
    }
}

impl Eq for Violation {}

/// This says how an invariant was broken.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum ViolationKind {
    /// A field of the state is infinite or NaN. Rows are counted from 1.
    #[error("{table} {row} has {field} = {value:?}")]
    NotFinite {
        table: &'static str,
        row: usize,
        field: &'static str,
        value: f64,
    },
    /// A robot's centre is inside a wall.
    #[error("robot {robot} is inside a wall, at ({:.3}, {:.3})", position.x, position.y)]
    InsideWall { robot: RobotId, position: Vec2 },
    /// A robot's centre is outside the arena.
    #[error("robot {robot} is outside the arena, at ({:.3}, {:.3})", position.x, position.y)]
    OutsideArena { robot: RobotId, position: Vec2 },
    /// A robot crossed a wall without a bounce.
    #[error("robot {robot} went through a wall, at ({:.3}, {:.3})", position.x, position.y)]
    ThroughWall { robot: RobotId, position: Vec2 },
    /// A robot's events don't account for its energy.
    #[error("robot {robot} has energy {energy}, but its events add up to {expected}")]
    WrongEnergy { robot: RobotId, energy: f64, expected: f64 },
    /// The robots' points have the wrong total.
    #[error("the points add up to {total}, not {expected}")]
    WrongPoints { total: f64, expected: f64 },
}

impl ViolationKind {
    fn invariant(&self) -> Invariant {
        match self {
            Self::NotFinite { .. } => Invariant::Finite,
            Self::InsideWall { .. } | Self::OutsideArena { .. } | Self::ThroughWall { .. } => Invariant::Walls,
            Self::WrongEnergy { .. } => Invariant::Ledger,
            Self::WrongPoints { .. } => Invariant::Points,
        }
    }
}

impl From<ViolationKind> for Violation {
    fn from(kind: ViolationKind) -> Violation {
        Violation {
            invariant: kind.invariant(),
            detail: kind.to_string(),
            kind,
        }
    }
}

/// Checks the tick that took `game` from the state `before` to its present one.
pub fn check(before: &State, game: &Game) -> Result<(), Violation> {
    check_finite(game.state())?;
    check_walls(before, game)?;
    check_ledger(before, game)?;
    check_points(before, game)?;
    Ok(())
}

fn check_finite(state: &State) -> Result<(), ViolationKind> {
    for (table, words) in TABLES.iter().zip(state.snapshot()) {
        for (row, row_words) in (1..).zip(words.chunks(table.fields.len())) {
            for (field, &word) in table.fields.iter().zip(row_words) {
                if field.kind == Kind::Real && !field.number(word).is_finite() {
                    let value = field.number(word);
                    return Err(ViolationKind::NotFinite {
                        table: table.name,
                        row,
                        field: &field.name,
                        value,
                    });
                }
            }
        }
    }
    Ok(())
}

fn check_walls(before: &State, game: &Game) -> Result<(), ViolationKind> {
    let world = game.world();
    let has_bounced = wall_bounces(game);
    for (index, (old, new)) in before.robots.iter().zip(&game.state().robots).enumerate() {
        let start = old.centre();
        let position = new.centre();
        if start == position {
            continue;
        }
        let robot = RobotId::at(index);
        let violation = if world.touches_wall(position, 0.0) {
            ViolationKind::InsideWall { robot, position }
        } else if world.is_outside(position) {
            ViolationKind::OutsideArena { robot, position }
        } else if !has_bounced[index] && !world.is_clear(start, position, 0.0) {
            ViolationKind::ThroughWall { robot, position }
        } else {
            continue;
        };
        // A scenario may start a robot in a wall or outside the arena, and that is not this tick's fault.
        if world.has_room(start, 0.0) {
            return Err(violation);
        }
    }
    Ok(())
}

/// Returns, for each robot, whether it bounced off a wall in the last tick.
fn wall_bounces(game: &Game) -> Vec<bool> {
    let mut has_bounced = vec![false; game.state().robots.len()];
    for event in game.events() {
        if event.kind == EventKind::WallCollision
            && let Some(robot) = event.robot
        {
            has_bounced[robot.index()] = true;
        }
    }
    has_bounced
}

/// An account adds up one robot's energy.
struct Account {
    sum: f64,
    /// The rounding of the sum depends on the size of its largest term.
    largest_term: f64,
}

impl Account {
    fn open(robot: &Robot) -> Account {
        Account {
            sum: robot.energy,
            largest_term: robot.energy.abs(),
        }
    }

    fn add(&mut self, change: f64) {
        self.sum += change;
        self.largest_term = max(self.largest_term, change.abs());
    }
}

fn check_ledger(before: &State, game: &Game) -> Result<(), ViolationKind> {
    let mut accounts: Vec<Account> = before.robots.iter().map(Account::open).collect();
    for event in game.events() {
        if let Some(robot) = event.robot {
            accounts[robot.index()].add(event.change);
        }
    }
    for (index, (robot, account)) in game.state().robots.iter().zip(accounts).enumerate() {
        let energy = robot.energy;
        if (energy - account.sum).abs() > TOLERANCE * account.largest_term {
            return Err(ViolationKind::WrongEnergy {
                robot: RobotId::at(index),
                energy,
                expected: account.sum,
            });
        }
    }
    Ok(())
}

fn check_points(before: &State, game: &Game) -> Result<(), ViolationKind> {
    let after = game.state();
    let expected = match game.world().rules().scoring {
        Scoring::Survival => {
            // A scenario may start with any points, and then nothing follows about their total.
            if total_points(before) != survival_points(before) {
                return Ok(());
            }
            survival_points(after)
        }
        Scoring::Kills => {
            let kills = game
                .events()
                .iter()
                .filter(|event| event.kind == EventKind::Death && event.by.is_some());
            let deaths = count_gone(after) - count_gone(before);
            total_points(before) + kills.count() as f64 + deaths * (deaths - 1.0) / 2.0
        }
    };
    let total = total_points(after);
    if (total - expected).abs() <= TOLERANCE * expected.abs() {
        Ok(())
    } else {
        Err(ViolationKind::WrongPoints { total, expected })
    }
}

/// Returns the total that survival scoring gives. The dead share out 1 + 2 + … + their number, and each of the living
/// stands at one more than that number.
fn survival_points(state: &State) -> f64 {
    let gone = count_gone(state);
    gone * (gone + 1.0) / 2.0 + (state.robots.len() as f64 - gone) * (gone + 1.0)
}

fn total_points(state: &State) -> f64 {
    state.robots.iter().map(|robot| robot.points).sum()
}

fn count_gone(state: &State) -> f64 {
    state.robots.iter().filter(|robot| robot.life == Life::Gone).count() as f64
}
