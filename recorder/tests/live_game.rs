//! These tests step live games as a library's caller does.

use rebattle_engine::{Command, Game, RobotId, Rules, State, StateError};
use rebattle_host::Program;
use rebattle_log::{GameTick, Log, Replay, Selection, StateSource};
use rebattle_recorder::{Error, LiveGame, Output, Script, Seat, StartsChoice, Venue};
use rebattle_robots::builtin_robot;

fn ring() -> Venue {
    let rules = Rules {
        timeout: 10.0,
        ..Rules::default()
    };
    Venue::find("ring", &[], &rules, &StartsChoice::default()).unwrap()
}

fn builtin(name: &str) -> Seat {
    Seat::Rust(builtin_robot(name).unwrap())
}

fn start(venue: &Venue, seats: Vec<Seat>) -> LiveGame {
    let game = venue.place(seats.len(), 7).unwrap();
    LiveGame::start(game, seats).unwrap()
}

fn play_to_the_end(live: &mut LiveGame) -> State {
    while !live.is_over() {
        live.step().unwrap();
    }
    live.game().state().clone()
}

fn record(venue: &Venue, mut live: LiveGame) -> Log {
    live.record(venue, Output::memory()).unwrap();
    play_to_the_end(&mut live);
    Log::from_bytes("recorded", live.finish().unwrap().bytes).unwrap()
}

/// Replays a log, which fails if the engine departs from it, and returns its states from a tick on.
fn states_from(log: &Log, tick: u32) -> Vec<State> {
    let mut replay = Replay::new(log, Selection::default(), StateSource::Engine);
    replay.seek(GameTick { game: 1, tick });
    let mut states = Vec::new();
    while let Some(frame) = replay.next_frame().unwrap() {
        states.push(frame.state.clone());
    }
    states
}

#[test]
fn a_callers_command_takes_effect_on_the_next_tick() {
    let mut live = start(&ring(), vec![Seat::Caller, builtin("idle")]);
    live.step().unwrap();
    live.command(RobotId::at(0), Command::Accelerate(1.5)).unwrap();
    assert_eq!(live.game().state().robots[0].acceleration, 0.0);
    live.step().unwrap();
    assert_eq!(live.game().state().robots[0].acceleration, 1.5);
}

#[test]
fn the_caller_may_command_only_its_own_seats() {
    let mut live = start(&ring(), vec![Seat::Caller, builtin("idle")]);
    let refusal = live.command(RobotId::at(1), Command::Shoot(1.0));
    assert!(matches!(refusal, Err(Error::NotCallersSeat { robot }) if robot == RobotId::at(1)));
}

#[test]
fn every_robot_needs_a_seat() {
    let game = ring().place(3, 7).unwrap();
    let refusal = LiveGame::start(game, vec![Seat::Caller]);
    assert!(matches!(refusal, Err(Error::SeatCount { seats: 1, robots: 3 })));
}

#[test]
fn a_game_that_is_over_takes_no_step() {
    let mut live = start(&ring(), vec![builtin("idle"), builtin("idle")]);
    play_to_the_end(&mut live);
    assert!(matches!(live.step(), Err(Error::GameIsOver)));
}

#[test]
fn recording_does_not_change_a_game() {
    let venue = ring();
    let seats = vec![builtin("hunter"), builtin("sniper")];
    let unrecorded_end = play_to_the_end(&mut start(&venue, seats.clone()));
    let log = record(&venue, start(&venue, seats));
    assert_eq!(states_from(&log, 0).last(), Some(&unrecorded_end));
}

#[test]
fn a_recorded_seat_plays_as_its_robot_did() {
    let venue = ring();
    let log = record(&venue, start(&venue, vec![builtin("hunter"), builtin("sniper")]));
    let script = Script::from_log(&log, 1, RobotId::at(0)).unwrap();
    let end = play_to_the_end(&mut start(&venue, vec![Seat::Recorded(script), builtin("sniper")]));
    assert_eq!(states_from(&log, 0).last(), Some(&end));
}

#[test]
fn robots_can_join_a_game_under_way() {
    let venue = ring();
    let log = record(&venue, start(&venue, vec![builtin("idle"), builtin("idle")]));
    let midway = states_from(&log, 50).remove(0);
    let game = Game::new(venue.world().clone(), midway.clone()).unwrap();
    let live = LiveGame::start(game, vec![builtin("hunter"), builtin("idle")]).unwrap();
    let states = states_from(&record(&venue, live), 0);
    assert_eq!(states[0].game.tick, 51);
    assert_ne!(states.last().unwrap().robots[0].x, midway.robots[0].x);
}

#[test]
fn a_game_with_a_program_goes_on_in_another_thread() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../robots/examples/turret.sh");
    let turret = Seat::Program(Program::new(script, Vec::new()));
    let seats = vec![turret, builtin("idle")];
    let expected = play_to_the_end(&mut start(&ring(), seats.clone()));

    // The thread that started the program ends before the game does.
    let mut live = std::thread::spawn(|| start(&ring(), seats)).join().unwrap();
    assert_eq!(live.roster()[0].name, "Mine");
    assert_eq!(play_to_the_end(&mut live), expected);
}

#[test]
fn a_game_refuses_a_state_that_the_engine_cannot_play() {
    let game = ring().place(2, 7).unwrap();
    let mut state = game.state().clone();
    state.robots[1].killer = Some(RobotId::at(5));
    let refusal = Game::new(game.world().clone(), state);
    assert!(matches!(refusal, Err(StateError::NoSuchRobot { robots: 2, .. })));
}
