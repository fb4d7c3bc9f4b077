//! A recorder that is killed, can't write, or panics leaves a log of everything up to that moment.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Child;
use std::sync::Arc;
use std::time::Duration;

use rebattle_engine::{Command, Game, Input, Message, Rules};
use rebattle_log::Writer;
use rebattle_recorder::{Entrant, Output, Scenario, Sequence, Setup, Venue};
use rebattle_robots::Robot;

use crate::test_dir::{TestDir, kill_and_wait, wait_until};

/// Starts a run that would go on for hours, and waits until `game.rbl.part` holds some games.
fn start_long_run(dir: &TestDir) -> Child {
    let recorder = dir.spawn("rebattle run hunter sniper rammer --games 1000000 -o game.rbl");
    wait_until("something is written", || dir.file_size("game.rbl.part") > 5000);
    recorder
}

#[test]
fn a_log_that_is_being_recorded_reads_as_unfinished() {
    let dir = TestDir::new();
    let recorder = start_long_run(&dir);
    let status = dir.run_for_status("rebattle info game.rbl.part");
    kill_and_wait(recorder);
    assert_eq!(status, Some(3));
}

#[test]
fn a_killed_recorder_leaves_a_log_that_verifies() {
    for delay_ms in (0..50).step_by(7) {
        let dir = TestDir::new();
        let recorder = start_long_run(&dir);
        std::thread::sleep(Duration::from_millis(delay_ms));
        kill_and_wait(recorder);
        dir.run_expecting(3, "rebattle verify game.rbl.part")
            .assert_printed("what is left verifies");
    }
}

#[test]
fn the_next_run_does_not_replace_what_a_killed_recorder_left() {
    let dir = TestDir::new();
    kill_and_wait(start_long_run(&dir));
    dir.run_expecting(2, "rebattle run hunter sniper -o game.rbl")
        .assert_printed("game.rbl.part exists");
}

/// Records to `game.rbl` under a limit on the size of files that the run soon reaches.
fn run_until_a_write_fails(dir: &TestDir) {
    dir.run_expecting(
        2,
        "ulimit -f 200; rebattle run hunter sniper --games 1000 -o game.rbl --force",
    )
    .assert_printed("game.rbl.part: File too large");
}

#[test]
fn a_failed_write_keeps_the_old_log() {
    let dir = TestDir::new();
    dir.run("rebattle run idle idle --set timeout=1 -o game.rbl");
    let before = dir.read("game.rbl");
    run_until_a_write_fails(&dir);
    assert!(dir.read("game.rbl") == before);
}

#[test]
fn a_failed_write_leaves_a_log_that_verifies() {
    let dir = TestDir::new();
    run_until_a_write_fails(&dir);
    let report = dir
        .run_expecting(3, "rebattle verify game.rbl.part --json")
        .first_report();
    assert_eq!(report["verdict"], "damaged");
}

struct PanicsAtTwoSeconds;

impl Robot for PanicsAtTwoSeconds {
    fn receive(&mut self, message: &Message, _: &mut Vec<Command>) {
        if matches!(message, Message::Info { time: 2.0, .. }) {
            panic!("a bug in a robot inside the process");
        }
    }
}

#[test]
fn a_panic_in_a_robot_leaves_every_tick_up_to_it() {
    let dir = TestDir::new();
    let rules = Rules::default();
    let ring = Venue::find("ring", &[], &rules, &Default::default()).unwrap();
    let setup = Setup::new(vec![ring], rules, 1);
    let entrants = [
        Entrant::rust("faulty", Arc::new(|_| Box::new(PanicsAtTwoSeconds))),
        Entrant::find("hunter", &[]).unwrap(),
    ];
    let output = Output::file(&dir.path("game.rbl"), false).unwrap();

    let play = || Sequence::new(&setup, &entrants).play(output, &mut || true);
    assert!(catch_unwind(AssertUnwindSafe(play)).is_err());

    let report = dir
        .run_expecting(3, "rebattle verify game.rbl.part --json")
        .first_report();
    assert_eq!(report["ticks"], 40);
}

/// Records tick 0 of a game of two robots, and panics inside the engine's tick 1, in which both send `Shoot 7`.
fn record_until_the_engine_panics(output: Output) {
    let scenario = Scenario::parse("a".as_ref(), "[[robots]]\n[[robots]]", |_| Ok(())).unwrap();
    let mut game = Game::new(scenario.world.clone(), scenario.start.clone()).unwrap();
    let mut writer = Writer::new(output, &scenario.header).unwrap();
    writer.begin_game(1, Default::default()).unwrap();
    writer.step(&mut game, 0, |_| &[]).unwrap();

    // The writer asks for each robot's batch, and then the engine does. So the third request is inside the tick.
    let batch = [Input::from(Command::Shoot(7.0))];
    let requests = Cell::new(0);
    drop(writer.step(&mut game, 50_000, |_| {
        requests.set(requests.get() + 1);
        if requests.get() > 2 {
            panic!("in the engine");
        }
        &batch
    }));
}

#[test]
fn the_input_of_a_tick_that_panics_is_on_record() {
    let dir = TestDir::new();
    let output = Output::file(&dir.path("game.rbl"), false).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| record_until_the_engine_panics(output))).is_err());

    dir.run_expecting(3, "rebattle convert game.rbl.part -o case.toml");
    let scenario = dir.read_text("case.toml");
    assert!(scenario.contains("ticks = 1\n"), "{scenario}");
    assert!(scenario.contains("1 Shoot 7"), "{scenario}");
}
