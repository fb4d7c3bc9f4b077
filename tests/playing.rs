//! Playing and recording with built-in robots and scenarios.

use std::path::Path;

use proptest::prelude::*;
use rebattle_analyzer::cut::{Detail, clip, scenario_of};
use rebattle_analyzer::verify::{Checks, Verdict, verify_log};
use rebattle_engine::fields::Snapshot;
use rebattle_engine::{BUILTIN_ARENAS, HostAct, RobotId};
use rebattle_log::{ArenaEntry, Header, Log, Moment, Replay, RobotEntry, Selection, Span, StateSource};
use rebattle_recorder::{Output, Scenario, ScriptedInput, TickLength};

use crate::chaos::Chaos;
use crate::test_dir::TestDir;

#[test]
fn the_demo_does_the_whole_job_and_never_overwrites_itself() {
    let desk = TestDir::new();
    desk.run("rebattle demo")
        .assert_printed("all exact")
        .assert_printed("$ rebattle verify rebattle-demo/match.rbl");
    assert!(
        desk.read("rebattle-demo/game.png").starts_with(b"\x89PNG")
            && desk.read_text("rebattle-demo/match.html").contains("<canvas")
    );
    desk.run_expecting(2, "rebattle demo -o rebattle-demo")
        .assert_printed("--force");
}

#[test]
fn a_seed_decides_every_byte() {
    let desk = TestDir::new();
    let drawn = desk
        .run("rebattle run hunter forager --games 3")
        .assert_printed("recorded battle.rbl")
        .stdout
        .rsplit(' ')
        .next()
        .unwrap()
        .trim()
        .to_owned();
    desk.run(&format!("rebattle run hunter forager --games 3 --seed {drawn}"))
        .assert_printed("battle-2.rbl");
    desk.run("rebattle run hunter forager --like battle.rbl -o like.rbl");
    desk.run(&format!(
        "rebattle run hunter forager --games 3 --seed 1{drawn} -o other.rbl"
    ));
    assert!(desk.read("battle.rbl") == desk.read("battle-2.rbl") && desk.read("battle.rbl") == desk.read("like.rbl"));
    desk.run_expecting(1, "rebattle diff battle.rbl other.rbl")
        .assert_printed("first departs in game 1 at tick 0");
}

#[test]
fn built_in_robots_fight_it_out_and_keep_off_the_walls() {
    let desk = TestDir::new();
    for (arena, coordinates) in BUILTIN_ARENAS.iter().map(|arena| (arena.name, 2)).chain([("ring", 0)]) {
        desk.run(&format!("rebattle run hunter sniper spinner rammer forager --arena {arena} --set send_coordinates={coordinates} --games 40 --seed 1 -o a.rbl --force"));
        desk.run("rebattle verify --invariants a.rbl");
        let rows = desk.run("rebattle stats a.rbl --format json").json();
        let sum = |key: &str| {
            rows.as_array()
                .unwrap()
                .iter()
                .map(|row| row[key].as_f64().unwrap())
                .sum::<f64>()
        };
        assert!(
            sum("wins") >= 24.0 && sum("taken_walls_mean") < 0.02 * sum("taken_mean"),
            "{arena}: {} wins",
            sum("wins")
        );
        assert!(
            rows.as_array()
                .unwrap()
                .iter()
                .all(|row| row["hits"].as_u64().unwrap() > 40),
            "{arena}"
        );
    }
}

#[test]
fn four_copies_of_a_robot_score_the_same() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter hunter hunter hunter --games 2000 --seed 1 -o a.rbl");
    for row in desk
        .run("rebattle stats a.rbl --format json")
        .json()
        .as_array()
        .unwrap()
    {
        // Four intervals at once, so each is widened from 95% to 99%.
        assert!(
            (row["points_mean"].as_f64().unwrap() - 2.5).abs() < 1.31 * row["points_ci95"].as_f64().unwrap(),
            "{row}"
        );
    }
}

fn random_scenario(seed: u64, ticks: u32) -> Scenario {
    let mut chaos = Chaos::new(seed);
    let (world, text, mut start) = chaos.game(6);
    start
        .robots
        .iter_mut()
        .for_each(|robot| (robot.team, robot.energy) = (0, 50.0 * robot.energy));
    let robots = (1..=start.robots.len()).map(|number| RobotEntry {
        label: format!("r{number}"),
        name: format!("r{number}"),
        ..RobotEntry::default()
    });
    let header = Header::new(
        world.rules(),
        vec![ArenaEntry {
            name: "random".into(),
            text,
            ..ArenaEntry::default()
        }],
        robots.collect(),
        seed,
    );
    let mut orders = Vec::new();
    for tick in 0..=ticks {
        for (robot, batch) in chaos.batches(start.robots.len()).into_iter().enumerate() {
            let lasting = batch
                .into_iter()
                .filter(|command| !matches!(command.act(), Some(HostAct::Exited(_) | HostAct::Disqualified)));
            orders.extend(lasting.map(|input| ScriptedInput {
                tick,
                robot: RobotId::at(robot),
                input,
            }));
        }
    }
    let steps = (1..ticks)
        .step_by(97)
        .map(|tick| TickLength {
            from_tick: tick,
            micros: 1000 + chaos.0.below(60_000) as u32,
        })
        .collect();
    Scenario {
        header: Header {
            full_detail: seed.is_multiple_of(3),
            ..header
        },
        world,
        start,
        script: orders,
        tick_lengths: steps,
        last_tick: Some(ticks),
        expect: Vec::new(),
        files: Vec::new(),
    }
}

fn states(log: &Log, selection: Selection) -> Vec<(u32, Snapshot)> {
    let (mut replay, mut states) = (Replay::new(log, selection, StateSource::Truth), Vec::new());
    while let Some(frame) = replay.next_frame().unwrap() {
        states.push((frame.tick, frame.state.snapshot()));
    }
    states
}

fn verified(bytes: Vec<u8>) -> Log {
    let log = Log::from_bytes("test", bytes).unwrap();
    let report = verify_log(&log, &Checks::default()).unwrap();
    assert_eq!(report.verdict(), Verdict::Exact, "{report}");
    log
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn seeking_clips_and_scenarios_all_equal_straight_play(seed in 0..1_000_000_u64, from in 0.0..1.0_f64, length in 0..1200_usize) {
        let (scenario, mut straight) = (random_scenario(seed, 2200), Vec::new());
        let log = verified(scenario.record(Output::memory(), |game| {
            straight.push((game.state().game.tick, game.state().snapshot()));
            true
        }).unwrap());
        let first = (from * from * straight.len() as f64) as usize;
        let wanted = &straight[first..straight.len().min(first + length + 1)];
        let span = Span { first: Moment::Tick(first as u32), last: Moment::Tick((first + length) as u32) };
        let part = Selection { game: Some(1), span };
        prop_assert!(states(&log, part) == wanted);

        let clipped = verified(clip(&log, part, if seed % 2 == 0 { Detail::Full } else { Detail::Compact }, Output::memory()).unwrap().bytes);
        prop_assert!(states(&clipped, Selection::default()) == wanted);

        let text = scenario_of(&log, part).unwrap().0.to_toml();
        let replayed = Scenario::parse(Path::new("test.toml"), &text, |_| Ok(())).unwrap().record(Output::memory(), |_| true).unwrap();
        prop_assert!(states(&verified(replayed), Selection::default()) == wanted);
    }
}
