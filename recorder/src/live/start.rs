//! Starting and recording a live game that is no part of a sequence or a scenario.

use std::sync::Arc;

use rebattle_engine::{Command, Game, Input, Phase, RobotId, State};
use rebattle_host::Hosting;
use rebattle_log::{GameLabel, Header, Provenance, RobotEntry, Writer};
use rebattle_robots::{Applicant, Introduction, settle_identities};

use super::game::LiveGame;
use super::lineup::Lineup;
use super::referee::KillPolicy;
use super::seat::Seat;
use crate::{Error, Output, Result, Setup, Venue};

impl LiveGame {
    /// Starts a robot in each seat, in lockstep. The game may be at its start or under way. The robots' seeds derive
    /// from the game's.
    pub fn start(game: Game, seats: Vec<Seat>) -> Result<LiveGame> {
        LiveGame::start_with(game, seats, Hosting::default())
    }

    /// Does as [`LiveGame::start`], with another clock or other limits for programs.
    pub fn start_with(game: Game, seats: Vec<Seat>, hosting: Hosting) -> Result<LiveGame> {
        let mut state = game.state().clone();
        if seats.len() != state.robots.len() {
            return Err(Error::SeatCount {
                seats: seats.len(),
                robots: state.robots.len(),
            });
        }
        let world = game.world().clone();
        world.rules().check()?;
        let seed_of = |robot| Setup::robot_seed(state.game.seed, 1, robot);
        let mut lineup = Lineup::new(seats, seed_of, world.rules(), hosting, KillPolicy::Forfeit);
        let introductions = lineup.start_up(1, |_| None, &mut || Ok(()))?;

        let roster = roster_of(&state, introductions);
        for (robot, team) in state.robots.iter_mut().zip(Header::team_numbers(&roster)) {
            robot.team = team;
        }
        let is_under_way = state.game.phase == Phase::Playing;
        if is_under_way {
            apply_start_up_options(&lineup, &mut state);
        }
        let game = Game::new(world, state)?;
        if is_under_way {
            lineup.join(&game, &mut || Ok(()))?;
        }
        Ok(LiveGame::new(game, lineup, roster))
    }

    /// Records the game from its next tick on. `venue` must be the one whose world it is played in.
    ///
    /// The log's origin is "scenario", because the caller laid down its start, and no seed did.
    pub fn record(&mut self, venue: &Venue, output: Output) -> Result<()> {
        let world = self.game().world();
        if !Arc::ptr_eq(world, venue.world()) {
            return Err(Error::OtherArena {
                arena: venue.name.clone(),
            });
        }
        if self.is_over() {
            return Err(Error::GameIsOver);
        }
        let seed = self.game().state().game.seed;
        let mut header = Header::new(world.rules(), vec![venue.entry(0)], self.roster().to_vec(), seed);
        header.origin = Provenance::Scenario.into();
        self.record_with(Writer::new(output, &header)?, 1, GameLabel::default())
    }
}

/// Settles who the robots are. The state's teams stand, and a robot may name a team only before the game has begun.
fn roster_of(state: &State, introductions: Vec<Introduction>) -> Vec<RobotEntry> {
    let default_names = Vec::from_iter((1..=state.robots.len()).map(|number| format!("robot{number}")));
    let mut applicants = Vec::new();
    for (index, mut introduction) in introductions.into_iter().enumerate() {
        let team = state.robots[index].team;
        if team != 0 {
            introduction.team = Some(format!("team {team}"));
        } else if state.game.phase != Phase::Ready {
            introduction.team = None;
        }
        applicants.push(Applicant {
            introduction,
            label: None,
            default_name: &default_names[index],
        });
    }
    settle_identities(applicants)
        .into_iter()
        .map(RobotEntry::from)
        .collect()
}

/// Does for robots that join a game under way what tick 0 would have done with their start-up commands.
fn apply_start_up_options(lineup: &Lineup, state: &mut State) {
    for (index, (robot, batch)) in state.robots.iter_mut().zip(lineup.batches()).enumerate() {
        if lineup.is_hosted(RobotId::at(index)) {
            robot.rotation_reports = rotation_reports_asked_for(batch);
        }
    }
}

/// Returns which `RotationReached` messages a robot's start-up commands ask for.
pub(super) fn rotation_reports_asked_for(start_up: &[Input]) -> u32 {
    const ROTATION_REPORTS_OPTION: i32 = 1;

    let mut reports = 0;
    for command in start_up.iter().filter_map(Input::command) {
        if let Command::RobotOption {
            option: ROTATION_REPORTS_OPTION,
            value,
        } = *command
        {
            reports = value.clamp(0, 2) as u32;
        }
    }
    reports
}
