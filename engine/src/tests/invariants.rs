//! These tests check that random games keep the invariants, and that each invariant can be seen to break.

use super::checked_play::play;
use crate::invariants::{self, Invariant, Violation};
use crate::math::vec2;
use crate::{Game, Robot, Rules, State, World};

#[test]
fn numbers_stay_finite_and_energy_and_points_add_up() {
    for seed in 0..150 {
        let mut ledger: Vec<f64> = Vec::new();
        play(seed, 10, 200, |before, game| {
            if let Err(violation) = invariants::check(before, game) {
                // Walls without end caps, strewn at random, do let robots in.
                assert_eq!(violation.invariant, Invariant::Walls, "seed {seed}: {violation}");
            }
            ledger.resize(before.robots.len(), game.world().rules().start_energy);
            for event in game.events() {
                if event.kind.changes_energy() {
                    ledger[event.robot.unwrap().index()] += event.change;
                }
            }
            for (robot, sum) in game.state().robots.iter().zip(&ledger) {
                assert!((robot.energy - sum).abs() <= 1e-9 * (1e4 + sum.abs()), "seed {seed}");
            }
        });
    }
}

/// Checks a made-up tick in which only robot 2 changes. It starts at (-2, 0), and a wall runs along the y axis.
fn check_change(change: impl FnOnce(&mut Robot)) -> Result<(), Violation> {
    let arena = "boundary -9 -9 9 9\ninner_circle 1 1 0 0 9\nline 1 1 0.2 0 -3 0 3";
    let world = World::new(Rules::default(), arena).unwrap();
    let before = State {
        robots: vec![Robot::new(vec2(-2.0, 0.0), 0.0, 100.0); 2],
        ..State::default()
    };
    let mut after = before.clone();
    change(&mut after.robots[1]);
    invariants::check(&before, &Game::unchecked(world, after))
}

#[test]
fn a_tick_that_changes_nothing_breaks_no_invariant() {
    assert_eq!(check_change(|_| {}), Ok(()));
}

#[test]
fn a_nan_is_a_violation() {
    let violation = check_change(|robot| robot.vy = f64::NAN).unwrap_err();
    assert_eq!(violation.invariant, Invariant::Finite);
    assert_eq!(violation.detail, "robot 2 has vy = NaN");
}

#[test]
fn a_robot_inside_a_wall_is_a_violation() {
    let violation = check_change(|robot| robot.x = 0.0).unwrap_err();
    assert_eq!(violation.invariant, Invariant::Walls);
    assert_eq!(violation.detail, "robot 2 is inside a wall, at (0.000, 0.000)");
}

#[test]
fn passing_through_a_wall_is_a_violation() {
    let violation = check_change(|robot| robot.x = 2.0).unwrap_err();
    assert_eq!(violation.invariant, Invariant::Walls);
    assert_eq!(violation.detail, "robot 2 went through a wall, at (2.000, 0.000)");
}

#[test]
fn losing_energy_without_an_event_is_a_violation() {
    let violation = check_change(|robot| robot.energy = 99.0).unwrap_err();
    assert_eq!(violation.invariant, Invariant::Ledger);
    assert_eq!(violation.detail, "robot 2 has energy 99, but its events add up to 100");
}

#[test]
fn gaining_a_point_without_a_death_is_a_violation() {
    let violation = check_change(|robot| robot.points = 2.0).unwrap_err();
    assert_eq!(violation.invariant, Invariant::Points);
    assert_eq!(violation.detail, "the points add up to 3, not 2");
}
