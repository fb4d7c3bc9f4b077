//! This module makes a scenario's start state from what its file gives, with the usual values where it is silent.

use rebattle_engine::math::vec2;
use rebattle_engine::{GameProgress, Item, Life, Phase, Robot, RobotId, Rules, Shot, State};
use rebattle_log::{Header, RobotEntry};

use super::error::ScenarioError;
use super::reader::ScenarioFile;
use super::rows::{GivenState, StateTable};

/// Returns the start state. `placed` is the state that the seed gives, or an empty one if the file places the robots.
pub(super) fn start_state(file: &ScenarioFile, placed: State, roster: &[RobotEntry]) -> Result<State, ScenarioError> {
    let given = &file.state;
    let rules = &file.options.rules;
    let mut usual = placed;
    usual.game.seed = file.seed;
    if let Some(tick) = given.word(StateTable::Game, 0, "tick") {
        usual.game.phase = Phase::Playing;
        usual.game.time_us = tick * u64::from(rules.tick_micros());
    }
    set_usual_robots(&mut usual, given, roster, rules);
    set_usual_objects(&mut usual, given);

    let mut snapshot = usual.snapshot();
    given.apply_to(&mut snapshot);
    let state = State::from_snapshot(&snapshot)?;
    check_playable(&state)?;
    Ok(state)
}

/// Makes each robot a new one at its position and heading, since other fields' usual values follow from those.
fn set_usual_robots(state: &mut State, given: &GivenState, roster: &[RobotEntry], rules: &Rules) {
    state.robots.resize(roster.len(), Robot::default());
    for (index, team) in Header::team_numbers(roster).enumerate() {
        let given_real = |field| given.word(StateTable::Robots, index, field).map(f64::from_bits);
        let robot = &mut state.robots[index];
        let x = given_real("x").unwrap_or(robot.x);
        let y = given_real("y").unwrap_or(robot.y);
        let heading = given_real("heading").unwrap_or(robot.heading);
        *robot = Robot::new(vec2(x, y), heading, rules.start_energy);
        robot.team = team;
    }
}

/// Makes a blank shot, cookie or mine for each of the file's, and gives them ids in that order.
fn set_usual_objects(state: &mut State, given: &GivenState) {
    state.shots = vec![Shot::default(); given.row_count(StateTable::Shots)];
    state.cookies = vec![Item::default(); given.row_count(StateTable::Cookies)];
    state.mines = vec![Item::default(); given.row_count(StateTable::Mines)];
    for shot in &mut state.shots {
        shot.id = take_id(&mut state.game);
    }
    for item in state.cookies.iter_mut().chain(&mut state.mines) {
        item.id = take_id(&mut state.game);
    }
}

fn take_id(game: &mut GameProgress) -> u32 {
    let id = game.next_id;
    game.next_id += 1;
    id
}

fn check_playable(state: &State) -> Result<(), ScenarioError> {
    for (index, robot) in state.robots.iter().enumerate() {
        if robot.life == Life::Alive && robot.energy <= 0.0 {
            let robot = RobotId::at(index);
            return Err(ScenarioError::AliveWithoutEnergy { robot });
        }
    }
    if state.game.phase == Phase::Over {
        return Err(ScenarioError::OverAtStart);
    }
    Ok(())
}
