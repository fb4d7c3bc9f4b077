//! `verify` finds a forgery that was written with the library, so that all its checksums and digests are right.

use std::ops::Range;

use rebattle_analyzer::verify::{Flaw, Verdict};
use rebattle_engine::{Game, State};
use rebattle_log::{Closing, Header, Log, Provenance, Writer};
use rebattle_recorder::Output;

use crate::log_editing::verify_pieces;
use crate::log_pieces::unpack;
use crate::test_dir::TestDir;

/// A log of two games between idle robots, whose second game is to be recorded afresh. A test changes the fields first.
struct Forgery {
    honest: Log,
    header: Header,
    /// The second game starts from this state.
    start: State,
    /// Ticks before these are played but not recorded, and those after them are not played.
    recorded_ticks: Range<u32>,
    dt_us: u32,
}

impl Forgery {
    /// Makes a forgery that changes nothing yet.
    fn new() -> Forgery {
        let dir = TestDir::new();
        dir.run("rebattle run idle idle --games 2 --seed 1 --set timeout=1 -o a.rbl");
        let honest = Log::from_bytes("honest", dir.read("a.rbl")).unwrap();
        let start = honest.chunks().nth(1).unwrap().unwrap().keyframe().unwrap();
        Forgery {
            header: honest.header.clone(),
            honest,
            start,
            recorded_ticks: 0..u32::MAX,
            dt_us: 50_000,
        }
    }

    fn record(&self) -> Vec<u8> {
        let chunks: Vec<_> = self.honest.chunks().map(Result::unwrap).collect();
        let mut writer = Writer::new(Output::memory(), &self.header).unwrap();
        writer.copy(&chunks[0]).unwrap();

        writer.begin_game(2, chunks[1].label().clone()).unwrap();
        let mut game = Game::new(self.honest.world(0).unwrap(), self.start.clone()).unwrap();
        while !game.is_over() && game.state().game.next_tick() < self.recorded_ticks.end {
            let tick = game.state().game.next_tick();
            let dt_us = if tick == 0 { 0 } else { self.dt_us };
            if self.recorded_ticks.contains(&tick) {
                writer.step(&mut game, dt_us, |_| &[]).unwrap();
            } else {
                game.step(dt_us, |_| &[]);
            }
        }
        writer.end_game(game.state());
        writer.finish(Closing::Complete).unwrap()
    }

    #[track_caller]
    fn assert_fails_with(&self, flaw: Flaw) {
        let report = verify_pieces(&unpack(&self.record()));
        assert_eq!(report.verdict(), Verdict::Differs);
        assert_eq!(report.flaw, Some(flaw));
    }
}

#[test]
fn a_game_that_is_recorded_afresh_without_a_change_has_no_flaw() {
    let report = verify_pieces(&unpack(&Forgery::new().record()));
    assert_eq!(report.verdict(), Verdict::Exact);
    assert_eq!(report.flaw, None);
}

#[test]
fn a_game_that_is_cut_short_is_found() {
    let mut forgery = Forgery::new();
    forgery.recorded_ticks.end = 10;
    forgery.assert_fails_with(Flaw::CutShort { game: 2, tick: 9 });
}

#[test]
fn a_game_without_its_start_is_found() {
    let mut forgery = Forgery::new();
    forgery.recorded_ticks.start = 5;
    forgery.assert_fails_with(Flaw::MissingStart { game: 2, tick: 5 });
}

#[test]
fn a_changed_start_is_found() {
    let mut forgery = Forgery::new();
    forgery.start.robots[1].energy = 120.0;
    forgery.assert_fails_with(Flaw::Start {
        game: 2,
        difference: "robot 2 (idle(2)) energy is 120.0, not 100.0".into(),
    });
}

#[test]
fn ticks_of_another_length_are_found() {
    let mut forgery = Forgery::new();
    forgery.dt_us = 40_000;
    forgery.assert_fails_with(Flaw::TickLength {
        game: 2,
        tick: 1,
        micros: 40_000,
    });
}

#[test]
fn a_header_that_gives_two_robots_one_label_is_found() {
    let mut forgery = Forgery::new();
    forgery.header.robots[1].label = "idle(1)".into();
    forgery.assert_fails_with(Flaw::RepeatedLabel {
        label: "idle(1)".into(),
    });
}

#[test]
fn a_header_that_makes_opponents_a_team_is_found() {
    let mut forgery = Forgery::new();
    for robot in &mut forgery.header.robots {
        robot.team = Some("x".into());
    }
    forgery.assert_fails_with(Flaw::Teams { game: 1 });
}

#[test]
fn a_run_cannot_pass_for_a_scenario_to_escape_the_seed() {
    let mut forgery = Forgery::new();
    forgery.header.origin = Provenance::Scenario.into();
    forgery.assert_fails_with(Flaw::Origin);
}

/// Copies a log under an edited header. Only the games that the new header claims are kept.
fn copy_with_header(log: &Log, edit: impl FnOnce(&mut Header)) -> Vec<u8> {
    let mut header = log.header.clone();
    edit(&mut header);
    let mut writer = Writer::new(Output::memory(), &header).unwrap();
    for chunk in log.chunks() {
        let chunk = chunk.unwrap();
        if (header.first_game..=header.last_game).contains(&chunk.game()) {
            writer.copy(&chunk).unwrap();
        }
    }
    writer.finish(Closing::Complete).unwrap()
}

fn flaw_of_three_games_with_header(edit: impl FnOnce(&mut Header)) -> Option<Flaw> {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper --games 3 --seed 1 -o a.rbl");
    let forged = copy_with_header(&dir.open_log("a.rbl"), edit);
    verify_pieces(&unpack(&forged)).flaw
}

#[test]
fn a_run_without_its_first_games_contradicts_itself() {
    let flaw = flaw_of_three_games_with_header(|header| header.first_game = 3);
    assert_eq!(flaw, Some(Flaw::MissingStartUp { game: 3 }));
}

#[test]
fn a_clip_of_several_games_contradicts_itself() {
    let flaw = flaw_of_three_games_with_header(|header| header.origin.clip = true);
    assert_eq!(flaw, Some(Flaw::Origin));
}

#[test]
fn a_sequence_with_fewer_games_than_the_others_fails_its_tournament() {
    let dir = TestDir::new();
    dir.run("rebattle tournament hunter sniper rammer --games 3 --seed 1 -o cup");
    let forged = copy_with_header(&dir.open_log("cup/sequence-002.rbl"), |header| header.last_game = 1);
    dir.write("cup/sequence-002.rbl", forged);
    dir.run_expecting(1, "rebattle verify cup")
        .assert_printed("in sequence 1 than in sequence 2");
    dir.run_expecting(3, "rebattle stats cup");
}
