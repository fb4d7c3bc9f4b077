//! An entry point for each of our readers, which takes any bytes and must neither panic nor hang.
//!
//! The fuzzer in `fuzz/` and the tests in `mangled_input.rs` both use these. A reader may refuse its input, so results
//! are dropped unread.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use rebattle_analyzer::dump::{Wanted, dump};
use rebattle_analyzer::stats::Stats;
use rebattle_analyzer::verify::{Checks, verify_log};
use rebattle_analyzer::{cut, text_log};
use rebattle_engine::{BUILTIN_ARENAS, Command, Game, HostAct, Input, Rules, State, World};
use rebattle_log::{Log, Selection};
use rebattle_recorder::files::{Options, TournamentFile, parse_starts};
use rebattle_recorder::{Output, Scenario, StartsChoice};
use rebattle_robots::protocol::parse_commands;
use rebattle_robots::{Applicant, Introduction, settle_identities};

use crate::log_pieces::{Pieces, pack, unpack};

pub struct FuzzTarget {
    pub name: &'static str,
    /// Reads the bytes, and puts whatever they give to use.
    pub read: fn(&[u8]),
    /// Makes sound inputs for a fuzzer to start from.
    pub samples: fn() -> Vec<Vec<u8>>,
}

pub static FUZZ_TARGETS: [FuzzTarget; 7] = [
    FuzzTarget {
        name: "log",
        read: read_log,
        samples: log_samples,
    },
    FuzzTarget {
        name: "arena",
        read: read_arena,
        samples: arena_samples,
    },
    FuzzTarget {
        name: "options",
        read: read_options,
        samples: options_samples,
    },
    FuzzTarget {
        name: "tournament",
        read: read_tournament,
        samples: tournament_samples,
    },
    FuzzTarget {
        name: "scenario",
        read: read_scenario,
        samples: scenario_samples,
    },
    FuzzTarget {
        name: "text_log",
        read: read_text_log,
        samples: text_log_samples,
    },
    FuzzTarget {
        name: "robot_output",
        read: read_robot_output,
        samples: robot_output_samples,
    },
];

/// A log is fed as its pieces, to reach behind its checksums and its compression. They are joined by this separator and
/// not by lengths, so that a fuzzer can add a byte to one without spoiling the rest.
const PIECE_SEPARATOR: &[u8] = b"\xfe|\xfd|";

/// These commands make a robot move, turn and shoot as hard as it can.
const EXTREME_COMMANDS: [Input; 3] = [
    Input::Command(Command::Accelerate(9.0)),
    Input::Command(Command::Rotate { parts: 7, speed: 9.0 }),
    Input::Command(Command::Shoot(1e9)),
];

const SAMPLE_SCENARIOS: [&str; 4] = [
    include_str!("../replays/talk.toml"),
    include_str!("../replays/point-blank.toml"),
    include_str!("../replays/bumpers.toml"),
    include_str!("../replays/thick-air.toml"),
];

fn read_log(bytes: &[u8]) {
    if let Ok(log) = Log::from_bytes("fuzzed", pack(&split_pieces(bytes))) {
        analyse(&log);
    }
}

fn read_arena(bytes: &[u8]) {
    if let Ok(world) = World::new(Rules::default(), &String::from_utf8_lossy(bytes)) {
        play_a_few_ticks(world, &EXTREME_COMMANDS);
    }
}

/// Reads the bytes both as a file of starts and as a file of options.
fn read_options(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    drop(parse_starts(&text, None));

    let mut options = Options::default();
    if options.parse(&text).is_ok() && options.rules != Rules::default() {
        let world = World::new(options.rules, "boundary -30 -30 30 30").unwrap();
        play_a_few_ticks(world, &EXTREME_COMMANDS);
    }
}

fn read_tournament(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if names_a_path(&text) {
        return;
    }
    let path = Path::new("nowhere/fuzzed");
    drop(TournamentFile::parse(
        path,
        &text,
        &Options::default(),
        &StartsChoice::Random,
    ));
}

/// Reads a scenario, checks that its start survives being written and read again, and records its first ticks.
fn read_scenario(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if names_a_path(&text) {
        return;
    }
    let Ok(scenario) = parse_scenario(&text) else {
        return;
    };
    let reread = parse_scenario(&scenario.to_toml()).unwrap();
    assert_eq!(reread.start.snapshot(), scenario.start.snapshot());

    let first_tick = scenario.start.game.tick;
    drop(scenario.record(Output::memory(), |game| game.state().game.tick - first_tick < 20));
}

fn read_text_log(bytes: &[u8]) {
    if let Ok(logs) = text_log::from_reader(Path::new("fuzzed"), bytes) {
        for log in logs {
            analyse(&log);
        }
    }
}

/// Parses the bytes in two parts, as they might come through a pipe, and plays the commands in them.
fn read_robot_output(bytes: &[u8]) {
    static SMALL_WORLD: LazyLock<Arc<World>> =
        LazyLock::new(|| World::new(Rules::default(), "boundary -2 -2 2 2").unwrap());

    let mut commands = Vec::new();
    let used = parse_commands(&bytes[..bytes.len() / 2], false, &mut commands);
    parse_commands(&bytes[used..], true, &mut commands);

    let mut batch = vec![Input::from(HostAct::Started)];
    batch.extend(commands.into_iter().map(Input::from));
    settle_identities([Applicant {
        introduction: Introduction::of(&batch),
        label: None,
        default_name: "robot",
    }]);
    play_a_few_ticks(SMALL_WORLD.clone(), &batch);
}

fn split_pieces(mut bytes: &[u8]) -> Pieces {
    let mut pieces = Vec::new();
    while let Some(end) = bytes
        .windows(PIECE_SEPARATOR.len())
        .position(|window| window == PIECE_SEPARATOR)
    {
        pieces.push(bytes[..end].to_vec());
        bytes = &bytes[end + PIECE_SEPARATOR.len()..];
    }
    pieces.push(bytes.to_vec());
    pieces
}

/// Verifies a log, dumps it, turns it into a scenario, and takes its statistics.
fn analyse(log: &Log) {
    let checks = Checks {
        invariants: true,
        ..Checks::default()
    };
    if let Ok(report) = verify_log(log, &checks) {
        drop(report.to_string());
    }
    drop(dump(log, &Wanted::default(), &mut std::io::sink()));
    if let Ok((scenario, _)) = cut::scenario_of(log, Selection::default()) {
        drop(scenario.to_toml());
    }
    let mut stats = Stats::default();
    for game in log.games().map_while(Result::ok) {
        stats.add(log, &game);
    }
    stats.rows();
}

/// Plays two robots that send `batch` on every tick. The state that they reach must be one that a log can hold.
fn play_a_few_ticks(world: Arc<World>, batch: &[Input]) {
    let Ok((mut game, _)) = Game::place(world.clone(), 2, 1, None) else {
        return;
    };
    for _ in 0..8 {
        game.step_with_acts(world.rules().tick_micros(), |_| batch);
    }
    assert!(
        State::from_snapshot(&game.state().snapshot()).is_ok(),
        "{:?}",
        game.state()
    );
}

/// Whether the text has a slash outside a tournament's keywords. Such text is passed over, so that only built-in names
/// can be found and the fuzzer reads no files.
fn names_a_path(text: &str) -> bool {
    text.to_lowercase()
        .replace("s/s", "")
        .replace("g/s", "")
        .replace("r/s", "")
        .contains(['/', '\\'])
}

fn parse_scenario(text: &str) -> rebattle_recorder::Result<Scenario> {
    Scenario::parse(Path::new("nowhere/fuzzed"), text, |_| Ok(()))
}

/// Records the first ticks of each sample scenario, with every second one at full detail.
fn record_sample_scenarios() -> Vec<Vec<u8>> {
    let mut logs = Vec::new();
    for (index, text) in SAMPLE_SCENARIOS.iter().enumerate() {
        let mut scenario = parse_scenario(text).unwrap();
        scenario.header.full_detail = index % 2 == 1;
        scenario.last_tick = Some(4);
        logs.push(scenario.record(Output::memory(), |_| true).unwrap());
    }
    logs
}

fn log_samples() -> Vec<Vec<u8>> {
    let logs = record_sample_scenarios();
    logs.iter().map(|log| unpack(log).join(PIECE_SEPARATOR)).collect()
}

fn text_log_samples() -> Vec<Vec<u8>> {
    record_sample_scenarios().into_iter().map(to_text_log).collect()
}

fn to_text_log(bytes: Vec<u8>) -> Vec<u8> {
    let log = Log::from_bytes("sample", bytes).unwrap();
    let mut contents = text_log::Contents::default();
    contents.add(&log).unwrap();
    let mut text = Vec::new();
    text_log::TextLog::begin(&mut text, &contents)
        .unwrap()
        .add(&log, Selection::default())
        .unwrap();
    text
}

fn arena_samples() -> Vec<Vec<u8>> {
    BUILTIN_ARENAS.iter().map(|arena| arena.text.into()).collect()
}

fn scenario_samples() -> Vec<Vec<u8>> {
    SAMPLE_SCENARIOS.into_iter().map(Vec::from).collect()
}

fn options_samples() -> Vec<Vec<u8>> {
    vec![
        "Robot radius: 0.7\nMine colour: ff\nArena search path: a:b\nUpdate interval [s]: 1\n".into(),
        "[rules]\nscoring = 'kills'\nshot_speed = 1e2\nshot_min_energy = 0\n".into(),
        "points = [[0, 1.5], [2, 3], [4, 4]]\nexclude = [3]\nneighbours = [[1, 2]]\n[layouts]\n2 = [[1, 2]]\n".into(),
    ]
}

fn tournament_samples() -> Vec<Vec<u8>> {
    vec!["Robots: hunter a=idle \"sniper\"\nA: ring yard\ng/s: * Robots/Sequence: 2\nseq:3\n".into()]
}

fn robot_output_samples() -> Vec<Vec<u8>> {
    let output = "Name A Team: b\nColour ff 0xaa\nRobotOption 1 2\n\
        Rotate 6 1.5Sweep 4 1 -1e9 2 RotateTo 2 1 1e308\nShoot .5\nDebugLine 1 2 3 nan\nBye";
    vec![output.into()]
}
