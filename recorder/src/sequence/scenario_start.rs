//! This module takes the start that a scenario laid down from its log, and fits it to another seed and other rules.

use rebattle_engine::{RobotId, State, World};
use rebattle_log::{Dealer, Log};

use super::setup::Setup;
use crate::{Error, Result};

/// Returns the start of a log's game as it is under `setup`, if its robots stand elsewhere than the seed puts them.
/// The setup must have the log's arenas.
pub(super) fn scenario_start(log: &Log, game: u32, setup: &Setup) -> Result<Option<State>> {
    let Some(recorded) = unseeded_start(log, game)? else {
        return Ok(None);
    };
    let arena = Dealer::of(&log.header).arena(game);
    let old_world = log.world(arena)?;
    let new_world = setup.venues[arena as usize].world();

    let mut start = recorded.clone();
    if setup.seed != log.header.seed {
        start.game.seed = setup.seed;
    }
    // A scenario may give a robot another energy than the rule's, and that stands.
    for robot in &mut start.robots {
        if robot.energy == log.rules.start_energy {
            robot.energy = setup.rules.start_energy;
        }
    }
    scale_positions(&mut start, new_world.arena().scale / old_world.arena().scale);

    for index in 0..start.robots.len() {
        // A scenario may well start a robot in a wall, to show what comes of that.
        if has_room(&recorded, index, &old_world) && !has_room(&start, index, new_world) {
            return Err(Error::NoRoomAtScenarioStart {
                log: log.path().to_owned(),
                robot: RobotId::at(index),
            });
        }
    }
    Ok(Some(start))
}

/// Moves everything with the arena, as start points move with it.
fn scale_positions(state: &mut State, factor: f64) {
    for robot in &mut state.robots {
        robot.x *= factor;
        robot.y *= factor;
        robot.start_x *= factor;
        robot.start_y *= factor;
    }
    for shot in &mut state.shots {
        shot.x *= factor;
        shot.y *= factor;
    }
    for item in state.cookies.iter_mut().chain(&mut state.mines) {
        item.x *= factor;
        item.y *= factor;
    }
}

/// Whether a robot is inside the arena, and clear of the walls and of the robots before it.
fn has_room(state: &State, index: usize, world: &World) -> bool {
    let radius = world.rules().robot_radius;
    let centre = state.robots[index].centre();
    let mut earlier = state.robots[..index].iter();
    world.has_room(centre, radius) && earlier.all(|other| (other.centre() - centre).length() >= 2.0 * radius)
}

/// Returns the start of a log's game, if it has one whose robots stand elsewhere than the seed puts them.
fn unseeded_start(log: &Log, game: u32) -> Result<Option<State>> {
    let Some(chunk) = log.chunks().of(game, 0..=0).next().transpose()? else {
        return Ok(None);
    };
    let recorded = chunk.keyframe()?;
    let dealer = Dealer::of(&log.header);
    let arena = dealer.arena(game);
    let seeded = dealer.deal(game, log.world(arena)?, &log.header.arenas[arena as usize].starts());
    let positions = |state: &State| Vec::from_iter(state.robots.iter().map(|robot| robot.centre()));
    let is_seeded = seeded.is_ok_and(|seeded| positions(&seeded.state) == positions(&recorded));
    Ok(if is_seeded { None } else { Some(recorded) })
}
