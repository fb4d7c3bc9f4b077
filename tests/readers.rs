//! Feeds any bytes to each reader that we wrote. None may panic or hang. The fuzzers in `fuzz/` use this too.
//!
//! A log is fed as its pieces, to reach behind its checksums and its compression.

use std::path::Path;

use rebattle_analyzer::dump::{Wanted, dump};
use rebattle_analyzer::stats::Stats;
use rebattle_analyzer::verify::{Checks, verify_log};
use rebattle_analyzer::{cut, text_log};
use rebattle_engine::{Command, Game, HostAct, Input, Rules, World};
use rebattle_log::Log;
use rebattle_recorder::files::{Options, TournamentFile, parse_starts};
use rebattle_recorder::{Output, Scenario, StartsChoice};
use rebattle_robots::protocol::parse_commands;

use crate::pieces::{Pieces, pack, unpack};

type Reader = fn(&[u8]);

/// Each reader, by name.
pub const READERS: [(&str, Reader); 7] = [
    ("log", |bytes| log(&pack(&unflatten(bytes)))),
    ("arena", arena),
    ("options", options),
    ("tournament", tournament),
    ("scenario", scenario),
    ("text_log", text_log),
    ("robot_output", robot_output),
];

/// Pieces are joined by a mark and not by lengths, so that a fuzzer can add a byte to one without spoiling the rest.
pub const MARK: &[u8] = b"\xfe|\xfd|";

fn unflatten(mut bytes: &[u8]) -> Pieces {
    let mut pieces = Vec::new();
    while let Some(end) = bytes.windows(MARK.len()).position(|window| window == MARK) {
        pieces.push(bytes[..end].to_vec());
        bytes = &bytes[end + MARK.len()..];
    }
    pieces.push(bytes.to_vec());
    pieces
}

fn log(bytes: &[u8]) {
    if let Ok(log) = Log::from_bytes("fuzzed", bytes.to_vec()) {
        analyse(&log);
    }
}

fn analyse(log: &Log) {
    _ = verify_log(
        log,
        &Checks {
            invariants: true,
            ..Checks::default()
        },
    )
    .map(|report| report.to_string());
    _ = dump(log, &Wanted::default(), &mut std::io::sink());
    _ = cut::scenario_of(log, Default::default()).map(|(scenario, _)| scenario.to_toml());
    let mut stats = Stats::default();
    for game in log.games().map_while(Result::ok) {
        stats.add(log, &game);
    }
    stats.rows();
}

fn play(world: std::sync::Arc<World>, commands: &[Input]) {
    if let Ok((mut game, _)) = Game::place(world.clone(), 2, 1, None) {
        (0..8).for_each(|_| _ = game.step_with_acts(world.rules().tick_micros(), |_| commands));
        assert!(
            rebattle_engine::State::from_snapshot(&game.state().snapshot()).is_ok(),
            "{:?}",
            game.state()
        );
    }
}

const LIVELY: [Input; 3] = [
    Input::Command(Command::Accelerate(9.0)),
    Input::Command(Command::Rotate { parts: 7, speed: 9.0 }),
    Input::Command(Command::Shoot(1e9)),
];

fn arena(bytes: &[u8]) {
    if let Ok(world) = World::new(Rules::default(), &String::from_utf8_lossy(bytes)) {
        play(world, &LIVELY);
    }
}

fn options(bytes: &[u8]) {
    let (text, mut options) = (String::from_utf8_lossy(bytes), Options::default());
    _ = parse_starts(&text, None);
    if options.parse(&text).is_ok() && options.rules != Rules::default() {
        play(World::new(options.rules, "boundary -30 -30 30 30").unwrap(), &LIVELY);
    }
}

/// Only built-in names can be found: the fuzzer is not to go reading this machine's files.
fn names_a_path(text: &str) -> bool {
    text.to_lowercase()
        .replace("s/s", "")
        .replace("g/s", "")
        .replace("r/s", "")
        .contains(['/', '\\'])
}

fn tournament(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if !names_a_path(&text) {
        _ = TournamentFile::parse(
            Path::new("nowhere/fuzzed"),
            &text,
            &Options::default(),
            &StartsChoice::Random,
        );
    }
}

fn scenario(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let read = |text: &str| Scenario::parse(Path::new("nowhere/fuzzed"), text, |_| Ok(()));
    if let Some(scenario) = Some(&text)
        .filter(|text| !names_a_path(text))
        .and_then(|text| read(text).ok())
    {
        assert_eq!(
            read(&scenario.to_toml()).map(|again| again.start.snapshot()).ok(),
            Some(scenario.start.snapshot())
        );
        let first = scenario.start.game.tick;
        _ = scenario.record(Output::memory(), |game| game.state().game.tick - first < 20);
    }
}

fn text_log(bytes: &[u8]) {
    text_log::from_reader(Path::new("fuzzed"), bytes)
        .into_iter()
        .flatten()
        .for_each(|log| analyse(&log));
}

fn robot_output(bytes: &[u8]) {
    let (mut commands, half) = (Vec::new(), bytes.len() / 2);
    let used = parse_commands(&bytes[..half], false, &mut commands);
    parse_commands(&bytes[used..], true, &mut commands);
    let mut batch = vec![Input::from(HostAct::Started)];
    batch.extend(commands.into_iter().map(Input::from));
    let introduction = rebattle_robots::Introduction::of(&batch);
    rebattle_robots::settle_identities([rebattle_robots::Applicant {
        introduction,
        label: None,
        default_name: "robot",
    }]);
    static WORLD: std::sync::OnceLock<std::sync::Arc<World>> = std::sync::OnceLock::new();
    play(
        WORLD
            .get_or_init(|| World::new(Rules::default(), "boundary -2 -2 2 2").unwrap())
            .clone(),
        &batch,
    );
}

/// Sound inputs for a reader to start from.
pub fn samples(reader: &str) -> Vec<Vec<u8>> {
    let scenarios = [
        include_str!("../replays/talk.toml"),
        include_str!("../replays/point-blank.toml"),
        include_str!("../replays/bumpers.toml"),
        include_str!("../replays/thick-air.toml"),
    ];
    let logs = scenarios
        .iter()
        .zip([false, true, false, true])
        .map(|(text, full_detail)| {
            let mut scenario = Scenario::parse(Path::new("sample"), text, |_| Ok(())).unwrap();
            (scenario.header.full_detail, scenario.last_tick) = (full_detail, Some(4));
            scenario.record(Output::memory(), |_| true).unwrap()
        });
    let as_text = |bytes| {
        let (log, mut text) = (Log::from_bytes("sample", bytes).unwrap(), Vec::new());
        let mut contents = text_log::Contents::default();
        contents.add(&log).unwrap();
        text_log::TextLog::begin(&mut text, &contents)
            .unwrap()
            .add(&log, Default::default())
            .unwrap();
        text
    };
    let texts = match reader {
        "log" => return logs.map(|log| unpack(&log).join(MARK)).collect(),
        "text_log" => return logs.map(as_text).collect(),
        "arena" => rebattle_engine::BUILTIN_ARENAS.iter().map(|arena| arena.text).collect(),
        "scenario" => scenarios.to_vec(),
        "options" => vec![
            "Robot radius: 0.7\nMine colour: ff\nArena search path: a:b\nUpdate interval [s]: 1\n",
            "[rules]\nscoring = 'kills'\nshot_speed = 1e2\nshot_min_energy = 0\n",
            "points = [[0, 1.5], [2, 3], [4, 4]]\nexclude = [3]\nneighbours = [[1, 2]]\n[layouts]\n2 = [[1, 2]]\n",
        ],
        "tournament" => vec!["Robots: hunter a=idle \"sniper\"\nA: ring yard\ng/s: * Robots/Sequence: 2\nseq:3\n"],
        _ => vec![
            "Name A Team: b\nColour ff 0xaa\nRobotOption 1 2\nRotate 6 1.5Sweep 4 1 -1e9 2 RotateTo 2 1 1e308\nShoot .5\nDebugLine 1 2 3 nan\nBye",
        ],
    };
    texts.into_iter().map(Vec::from).collect()
}
