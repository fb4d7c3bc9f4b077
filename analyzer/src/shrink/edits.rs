//! The ways of making a scenario smaller, and the measure of how small it is.

use std::ops::Range;

use rebattle_engine::{Life, RobotId};
use rebattle_log::Header;
use rebattle_recorder::Scenario;

/// This counts what a shrink tries to take away from a scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScenarioSize {
    /// It plays this many ticks, not counting tick 0.
    pub ticks: u32,
    /// It has this many robots.
    pub robots: usize,
    /// Its script has this many commands.
    pub commands: usize,
    /// It starts with this many shots, cookies and mines.
    pub objects: usize,
}

impl ScenarioSize {
    /// Measures a scenario that was made from a log, and so names its last tick.
    pub fn of(scenario: &Scenario) -> ScenarioSize {
        let start = &scenario.start;
        ScenarioSize {
            ticks: scenario.last_tick.unwrap_or(0).saturating_sub(start.game.tick),
            robots: start.robots.len(),
            commands: scenario.script.len(),
            objects: start.shots.len() + start.cookies.len() + start.mines.len(),
        }
    }
}

/// This says from which end of a scenario ticks are taken.
#[derive(Clone, Copy)]
pub(super) enum Trim {
    Start,
    End,
}

impl Trim {
    /// Returns the scenario with this many ticks fewer, if it can be played so.
    pub fn apply(self, scenario: &Scenario, ticks: u32) -> Option<Scenario> {
        match self {
            Trim::Start => start_later(scenario, ticks),
            Trim::End => Some(Scenario {
                last_tick: Some(scenario.last_tick? - ticks),
                ..scenario.clone()
            }),
        }
    }
}

/// Returns the same game, taken up so many ticks later, unless it is over by then.
fn start_later(scenario: &Scenario, ticks: u32) -> Option<Scenario> {
    let mut candidate = scenario.clone();
    candidate.last_tick = Some(scenario.start.game.tick + ticks);
    let mut live = candidate.live_game().ok()?;
    while candidate.goes_on(live.game()) {
        live.step().ok()?;
    }
    if live.is_over() {
        return None;
    }
    candidate.start = live.game().state().clone();
    candidate.script.retain(|line| line.tick > candidate.start.game.tick);
    candidate.last_tick = scenario.last_tick;
    Some(candidate)
}

/// This names one of a scenario's lists, from which items can be dropped.
#[derive(Clone, Copy)]
pub(super) enum ScenarioList {
    Robots,
    Commands,
    Shots,
    Cookies,
    Mines,
}

impl ScenarioList {
    /// The lists are tried in this order.
    pub const ALL: [ScenarioList; 5] = [
        ScenarioList::Robots,
        ScenarioList::Commands,
        ScenarioList::Shots,
        ScenarioList::Cookies,
        ScenarioList::Mines,
    ];

    pub fn count_in(self, scenario: &Scenario) -> usize {
        match self {
            ScenarioList::Robots => scenario.start.robots.len(),
            ScenarioList::Commands => scenario.script.len(),
            ScenarioList::Shots => scenario.start.shots.len(),
            ScenarioList::Cookies => scenario.start.cookies.len(),
            ScenarioList::Mines => scenario.start.mines.len(),
        }
    }

    /// Returns a copy of the scenario that lacks these items of the list.
    pub fn without(self, scenario: &Scenario, dropped: Range<usize>) -> Scenario {
        let mut candidate = scenario.clone();
        match self {
            ScenarioList::Robots => drop_robots(&mut candidate, &dropped),
            ScenarioList::Commands => drop(candidate.script.drain(dropped)),
            ScenarioList::Shots => drop(candidate.start.shots.drain(dropped)),
            ScenarioList::Cookies => drop(candidate.start.cookies.drain(dropped)),
            ScenarioList::Mines => drop(candidate.start.mines.drain(dropped)),
        }
        candidate
    }
}

/// Drops some robots with their commands, and renumbers the others wherever they are named.
fn drop_robots(scenario: &mut Scenario, dropped: &Range<usize>) {
    let state = &mut scenario.start;
    state.robots.drain(dropped.clone());
    scenario.header.robots.drain(dropped.clone());

    let teams = Header::team_numbers(&scenario.header.robots);
    for (robot, team) in state.robots.iter_mut().zip(teams) {
        robot.team = team;
    }
    for robot in &mut state.robots {
        robot.killer = robot.killer.and_then(|killer| renumbered(killer, dropped));
    }
    for shot in &mut state.shots {
        shot.owner = shot.owner.and_then(|owner| renumbered(owner, dropped));
    }
    let seat_shift = index_after_dropping(state.game.seat_shift as usize, dropped);
    state.game.seat_shift = (seat_shift % state.robots.len().max(1)) as u32;

    scenario.script.retain(|line| !dropped.contains(&line.robot.index()));
    for line in &mut scenario.script {
        line.robot = RobotId::at(index_after_dropping(line.robot.index(), dropped));
    }

    // If only robots that have left the game remain, it counts as a game with no robots, which is never tried.
    if state.robots.iter().all(|robot| robot.life == Life::Gone) {
        state.robots.clear();
    }
}

/// Returns a robot's new id, unless it is one of those that are dropped.
fn renumbered(robot: RobotId, dropped: &Range<usize>) -> Option<RobotId> {
    if dropped.contains(&robot.index()) {
        return None;
    }
    Some(RobotId::at(index_after_dropping(robot.index(), dropped)))
}

/// Returns the new index of an item. For one that is dropped, it is that of the next item that is kept.
fn index_after_dropping(index: usize, dropped: &Range<usize>) -> usize {
    if index < dropped.start {
        index
    } else if index < dropped.end {
        dropped.start
    } else {
        index - dropped.len()
    }
}
