//! Logs that are cut short, spoilt, or not logs at all.

use std::sync::Arc;

use rebattle_analyzer::verify::{Checks, Verdict, verify_log};
use rebattle_engine::{Command, Message, Rules};
use rebattle_log::Log;
use rebattle_recorder::{Entrant, Output, Sequence, Setup, Venue};
use rebattle_robots::Robot;

use crate::test_dir::{TestDir, wait_until};

/// A log of two games of two chunks each, and the byte at which each record after the header starts.
fn sample(desk: &TestDir) -> (Vec<u8>, Vec<usize>) {
    desk.run("rebattle run idle idle --set timeout=52 --starts random --games 2 --seed 1 -o whole.rbl");
    let bytes = desk.read("whole.rbl");
    let next =
        |at: &usize| Some(at + 28 + u32::from_le_bytes(bytes.get(at + 16..at + 20)?.try_into().unwrap()) as usize);
    let starts: Vec<usize> = std::iter::successors(Some(14), next).skip(1).collect();
    assert_eq!(starts.len(), 6);
    (bytes, starts)
}

/// Checks a spoilt log, of which the bytes from `spoilt.start` to `spoilt.end` are not as they were.
fn check(bytes: Vec<u8>, starts: &[usize], spoilt: std::ops::Range<usize>) {
    let log = match Log::from_bytes("spoilt", bytes) {
        Ok(log) => log,
        Err(error) => {
            return assert!(
                spoilt.start < starts[0] && error.to_string().contains("header"),
                "{spoilt:?}: {error}"
            );
        }
    };
    let report = verify_log(&log, &Checks::default()).unwrap();
    let intact = starts
        .windows(2)
        .zip([1023, 17, 1023, 17])
        .filter(|(chunk, _)| chunk[1] <= spoilt.start || spoilt.end <= chunk[0]);
    assert_eq!(
        (report.verdict(), report.ticks),
        (Verdict::Damaged, intact.map(|(_, ticks)| ticks).sum()),
        "{spoilt:?}"
    );
}

#[test]
fn a_cut_at_any_byte_loses_only_what_is_after_it() {
    let (bytes, starts) = sample(&TestDir::new());
    (0..bytes.len()).for_each(|cut| check(bytes[..cut].to_vec(), &starts, cut..bytes.len()));
}

#[test]
fn a_flipped_bit_in_any_byte_loses_only_its_chunk() {
    let (bytes, starts) = sample(&TestDir::new());
    for at in 0..bytes.len() {
        let mut spoilt = bytes.clone();
        spoilt[at] ^= 1 << (at % 8);
        check(spoilt, &starts, at..at + 1);
    }
}

#[test]
fn every_reader_uses_what_is_left_and_names_the_rest() {
    let desk = TestDir::new();
    let (mut bytes, starts) = sample(&desk);
    bytes.drain(starts[2] + 100..starts[2] + 200);
    desk.write("bad.rbl", &bytes);
    let readers = [
        "verify",
        "info",
        "dump",
        "stats",
        "plot -o a.svg",
        "plot --game 2 -o a.svg",
        "view",
        "diff whole.rbl",
        "clip --game 2 -o clip.rbl",
    ];
    for reader in readers.into_iter().chain([
        "convert -o text.log",
        "convert -o clean.rbl",
        "convert --detail full -o full.rbl",
    ]) {
        desk.run_expecting(3, &format!("rebattle {reader} bad.rbl"))
            .assert_printed("lost: game 2, ticks 0..1023");
    }
    for clean in ["clean.rbl", "full.rbl"] {
        let printed = desk.run_expecting(3, &format!("rebattle verify {clean}"));
        assert!(
            !printed
                .assert_printed("lost: game 2, ticks 0..1023")
                .assert_printed("1,057 ticks")
                .stdout
                .contains("unreadable")
        );
    }
    desk.run_expecting(3, "rebattle dump bad.rbl --game 2 --ticks 5");
    desk.run("rebattle dump bad.rbl --game 1 --ticks 5")
        .assert_printed(r#""tick":5"#);

    desk.write("short.rbl", &bytes[..starts[1] + 5]);
    desk.run_expecting(3, "rebattle convert short.rbl -o kept.rbl");
    desk.run_expecting(3, "rebattle verify kept.rbl")
        .assert_printed("all from game 1, tick 1024 on");
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let desk = TestDir::new();
    let (mut bytes, _) = sample(&desk);
    desk.write("picture.rbl", b"\x89PNG\r\n\x1a\nand so on, and so on");
    desk.run_expecting(2, "rebattle info picture.rbl")
        .assert_printed("not a Rebattle log");
    desk.run_expecting(2, "mkfifo pipe.rbl; rebattle info pipe.rbl")
        .assert_printed("not a Rebattle log");
    bytes[8] = 3;
    let checksum = crc32fast::hash(&bytes[..10]);
    bytes[10..14].copy_from_slice(&checksum.to_le_bytes());
    desk.write("future.rbl", bytes);
    desk.run_expecting(2, "rebattle verify future.rbl")
        .assert_printed("from a newer format, 3");
    desk.run_expecting(2, "mkdir empty; rebattle verify empty")
        .assert_printed("holds no .rbl log");
}

#[test]
fn a_killed_recorder_leaves_a_log_that_verifies() {
    for moment in 0..8 {
        let desk = TestDir::new();
        let mut host = desk.spawn("rebattle run hunter sniper rammer --games 1000000 -o game.rbl");
        wait_until("something is written", || {
            desk.path("game.rbl.part").metadata().is_ok_and(|it| it.len() > 5000)
        });
        desk.run_expecting(3, "rebattle info game.rbl.part");
        std::thread::sleep(std::time::Duration::from_millis(7 * moment));
        host.kill().and_then(|()| host.wait()).unwrap();
        desk.run_expecting(3, "rebattle verify game.rbl.part")
            .assert_printed("what is left verifies");
        desk.run_expecting(2, "rebattle run hunter sniper -o game.rbl")
            .assert_printed("game.rbl.part exists");
    }
}

#[test]
fn a_failed_write_is_an_error_and_keeps_the_old_log() {
    let desk = TestDir::new();
    let (before, _) = sample(&desk);
    desk.run_expecting(
        2,
        "ulimit -f 200; rebattle run hunter sniper --games 1000 -o whole.rbl --force",
    )
    .assert_printed("whole.rbl.part: File too large");
    assert!(desk.read("whole.rbl") == before);
    desk.run_expecting(3, "rebattle verify whole.rbl.part")
        .assert_printed("what is left verifies");
    desk.run_expecting(2, "rebattle info whole.rbl > /dev/full")
        .assert_printed("No space left");
}

struct Faulty;

impl Robot for Faulty {
    fn receive(&mut self, message: &Message, _: &mut Vec<Command>) {
        assert!(
            !matches!(message, Message::Info { time: 2.0, .. }),
            "a bug in a robot inside the process"
        );
    }
}

#[test]
fn a_panic_leaves_every_tick_up_to_it() {
    let (desk, rules) = (TestDir::new(), Rules::default());
    let setup = Setup::new(
        vec![Venue::find("ring", &[], &rules, &Default::default()).unwrap()],
        rules,
        1,
    );
    let entrants = [
        Entrant::rust("faulty", Arc::new(|_| Box::new(Faulty))),
        Entrant::find("hunter", &[]).unwrap(),
    ];
    let play = || Sequence::new(&setup, &entrants).play(Output::file(&desk.path("game.rbl"), false)?, &mut || true);
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(play)).is_err());
    desk.run_expecting(3, "rebattle verify game.rbl.part")
        .assert_printed("40 ticks");
}

#[test]
fn the_input_of_a_tick_that_panics_is_on_record() {
    let desk = TestDir::new();
    let scenario = rebattle_recorder::Scenario::parse("a".as_ref(), "[[robots]]\n[[robots]]", |_| Ok(())).unwrap();
    let play = || {
        let mut writer =
            rebattle_log::Writer::new(Output::file(&desk.path("game.rbl"), false).unwrap(), &scenario.header).unwrap();
        let (mut game, asked, fatal) = (
            rebattle_engine::Game::new(scenario.world.clone(), scenario.start.clone()).unwrap(),
            std::cell::Cell::new(0),
            [rebattle_engine::Input::from(Command::Shoot(7.0))],
        );
        writer.begin_game(1, Default::default()).unwrap();
        writer.step(&mut game, 0, |_| &[]).unwrap();
        // The writer asks for each robot's batch, and then the engine does: that is inside its tick.
        _ = writer.step(&mut game, 50_000, |_| {
            if asked.replace(asked.get() + 1) < 2 {
                &fatal
            } else {
                panic!("in the engine")
            }
        });
    };
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(play)).is_err());
    desk.run_expecting(3, "rebattle convert game.rbl.part -o case.toml");
    assert!(desk.read_text("case.toml").contains("ticks = 1\n") && desk.read_text("case.toml").contains("1 Shoot 7"));
}
