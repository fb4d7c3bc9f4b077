//! Any part of a random game has the states of straight play, whether it is sought, clipped or made a scenario.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rebattle_analyzer::cut::{Detail, clip, scenario_of};
use rebattle_analyzer::verify::{Checks, Verdict, verify_log};
use rebattle_engine::fields::Snapshot;
use rebattle_engine::{HostAct, RobotId, State};
use rebattle_log::{ArenaEntry, Header, Log, Moment, Replay, RobotEntry, Selection, Span, StateSource};
use rebattle_recorder::{Output, Scenario, ScriptedInput, TickLength};

use crate::chaos::Chaos;

/// A game of this length has three chunks.
const LAST_TICK: u32 = 2200;

fn random_scenario(seed: u64) -> Scenario {
    let mut chaos = Chaos::new(seed);
    let (world, arena_text, mut start) = chaos.game(6);
    // With no teams and plenty of energy, the game lasts.
    for robot in &mut start.robots {
        robot.team = 0;
        robot.energy *= 50.0;
    }
    let arena = ArenaEntry {
        name: "random".into(),
        text: arena_text,
        ..ArenaEntry::default()
    };
    let robots = (1..=start.robots.len()).map(numbered_robot).collect();
    let mut header = Header::new(world.rules(), vec![arena], robots, seed);
    header.full_detail = seed.is_multiple_of(3);

    let script = random_script(&mut chaos, start.robots.len());
    let tick_lengths = random_tick_lengths(&mut chaos);
    Scenario {
        header,
        world,
        start,
        script,
        tick_lengths,
        last_tick: Some(LAST_TICK),
        expect: Vec::new(),
        files: Vec::new(),
    }
}

fn numbered_robot(number: usize) -> RobotEntry {
    RobotEntry {
        label: format!("r{number}"),
        name: format!("r{number}"),
        ..RobotEntry::default()
    }
}

/// Draws every robot's input for every tick. What would take a robot out of the game is left out.
fn random_script(chaos: &mut Chaos, robots: usize) -> Vec<ScriptedInput> {
    let mut script = Vec::new();
    for tick in 0..=LAST_TICK {
        for (index, batch) in chaos.batches(robots).into_iter().enumerate() {
            let robot = RobotId::at(index);
            for input in batch {
                let forfeits = matches!(input.act(), Some(HostAct::Exited(_) | HostAct::Disqualified));
                if !forfeits {
                    script.push(ScriptedInput { tick, robot, input });
                }
            }
        }
    }
    script
}

fn random_tick_lengths(chaos: &mut Chaos) -> Vec<TickLength> {
    let mut lengths = Vec::new();
    for from_tick in (1..LAST_TICK).step_by(97) {
        let micros = 1000 + chaos.0.below(60_000) as u32;
        lengths.push(TickLength { from_tick, micros });
    }
    lengths
}

#[derive(PartialEq)]
struct StateAtTick {
    tick: u32,
    snapshot: Snapshot,
}

impl StateAtTick {
    fn new(tick: u32, state: &State) -> StateAtTick {
        StateAtTick {
            tick,
            snapshot: state.snapshot(),
        }
    }
}

fn replayed_states(log: &Log, selection: Selection) -> Vec<StateAtTick> {
    let mut replay = Replay::new(log, selection, StateSource::Truth);
    let mut states = Vec::new();
    while let Some(frame) = replay.next_frame().unwrap() {
        states.push(StateAtTick::new(frame.tick, frame.state));
    }
    states
}

/// Opens a log, which must verify.
fn open_verified(bytes: Vec<u8>) -> Log {
    let log = Log::from_bytes("test", bytes).unwrap();
    let report = verify_log(&log, &Checks::default()).unwrap();
    assert_eq!(report.verdict(), Verdict::Exact, "{report}");
    log
}

struct RecordedGame {
    log: Log,
    /// The game went through these states while it was recorded.
    states: Vec<StateAtTick>,
}

fn record(scenario: &Scenario) -> RecordedGame {
    let mut states = Vec::new();
    let bytes = scenario.record(Output::memory(), |game| {
        states.push(StateAtTick::new(game.state().game.tick, game.state()));
        true
    });
    RecordedGame {
        log: open_verified(bytes.unwrap()),
        states,
    }
}

/// Writes a part of a log as the text of a scenario, reads that, and records it.
fn record_again_as_scenario(log: &Log, part: Selection) -> Log {
    let (scenario, _) = scenario_of(log, part).unwrap();
    let reread = Scenario::parse(Path::new("test.toml"), &scenario.to_toml(), |_| Ok(())).unwrap();
    open_verified(reread.record(Output::memory(), |_| true).unwrap())
}

/// Checks `length` ticks, from a place in the game that `position` gives between 0 and 1. The three ways to a part
/// share one test, because recording the game takes most of the time.
fn assert_part_equals_straight_play(seed: u64, position: f64, length: usize) {
    let game = record(&random_scenario(seed));
    // Squaring favours the start of the game.
    let first = (position * position * game.states.len() as f64) as usize;
    let last = first + length;
    let expected = &game.states[first..game.states.len().min(last + 1)];
    let part = Selection {
        game: Some(1),
        span: Span {
            first: Moment::Tick(first as u32),
            last: Moment::Tick(last as u32),
        },
    };

    assert!(replayed_states(&game.log, part) == expected, "seeking differs");

    let detail = if seed.is_multiple_of(2) {
        Detail::Full
    } else {
        Detail::Compact
    };
    let clipped = open_verified(clip(&game.log, part, detail, Output::memory()).unwrap().bytes);
    assert!(
        replayed_states(&clipped, Selection::default()) == expected,
        "the clip differs"
    );

    let recorded_again = record_again_as_scenario(&game.log, part);
    assert!(
        replayed_states(&recorded_again, Selection::default()) == expected,
        "the scenario differs"
    );
}

fn forty_fixed_cases() -> ProptestConfig {
    ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(forty_fixed_cases())]

    #[test]
    fn any_part_of_a_game_equals_straight_play(
        seed in 0..1_000_000_u64,
        position in 0.0..1.0_f64,
        length in 0..1200_usize,
    ) {
        assert_part_equals_straight_play(seed, position, length);
    }
}
