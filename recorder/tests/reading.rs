//! These tests read a recorded sequence through each of the log crate's interfaces.

use std::io::Cursor;

use rebattle_engine::{Rules, State};
use rebattle_log::{GameTick, Log, Replay, Seekable, Selection, StateSource};
use rebattle_recorder::{Entrant, Output, Sequence, Setup, StartsChoice, Venue};

/// Records three games that each last long enough for two chunks.
fn three_games() -> Vec<u8> {
    let rules = Rules {
        timeout: 60.0,
        ..Rules::default()
    };
    let venue = Venue::find("ring", &[], &rules, &StartsChoice::default()).unwrap();
    let mut setup = Setup::new(vec![venue], rules, 3);
    setup.games = 3;
    let entrants = ["forager", "idle", "idle", "idle", "idle", "idle"].map(|name| Entrant::find(name, &[]).unwrap());
    let sequence = Sequence::new(&setup, &entrants);
    sequence.play(Output::memory(), &mut || true).unwrap().bytes
}

fn replay_of(log: &Log) -> Replay<'_> {
    Replay::new(log, Selection::default(), StateSource::Engine)
}

/// Steps from the log's start to a tick, with no seek.
fn state_by_stepping(log: &Log, wanted: GameTick) -> State {
    let mut replay = replay_of(log);
    loop {
        let frame = replay.next_frame().unwrap().expect("the log should have that tick");
        if frame.at() == wanted {
            return frame.state.clone();
        }
    }
}

#[test]
fn seeking_either_way_gives_the_state_that_stepping_does() {
    let log = Log::from_bytes("three", three_games()).unwrap();
    let mut replay = replay_of(&log);
    for (game, tick) in [(3, 1100), (1, 0), (2, 1024), (2, 1023), (1, 700)] {
        let wanted = GameTick { game, tick };
        replay.seek(wanted);
        let frame = replay.next_frame().unwrap().unwrap();
        assert_eq!(frame.at(), wanted);
        assert_eq!(*frame.state, state_by_stepping(&log, wanted));
    }
}

#[test]
fn seeking_past_a_games_end_leads_to_the_next_game() {
    let log = Log::from_bytes("three", three_games()).unwrap();
    let mut replay = replay_of(&log);
    replay.seek(GameTick { game: 1, tick: 99_999 });
    let frame = replay.next_frame().unwrap().unwrap();
    assert_eq!(frame.at(), GameTick { game: 2, tick: 0 });
}

#[test]
fn the_events_iterator_gives_the_events_of_the_frames() {
    let log = Log::from_bytes("three", three_games()).unwrap();
    let mut of_frames = Vec::new();
    let mut replay = replay_of(&log);
    while let Some(frame) = replay.next_frame().unwrap() {
        of_frames.extend_from_slice(frame.events);
    }
    let iterated = Vec::from_iter(log.events().map(|timed| timed.unwrap().event));
    assert!(!iterated.is_empty());
    assert_eq!(iterated, of_frames);
}

#[test]
fn a_log_can_be_read_from_anything_that_seeks() {
    let log = Log::from_source("three", Seekable::new(Cursor::new(three_games()))).unwrap();
    let numbers = Vec::from_iter(log.games().map(|game| game.unwrap().number));
    assert_eq!(numbers, [1, 2, 3]);
}
