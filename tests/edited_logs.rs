//! Logs that were edited and given good checksums again. `verify` must fail, unless no reader shows any difference.

use std::ops::Range;

use rebattle_analyzer::verify::{Checks, Flaw, Report, Verdict, verify_log};
use rebattle_engine::fields::Snapshot;
use rebattle_engine::random::{Purpose, Stream};
use rebattle_engine::{Game, State};
use rebattle_log::{
    Closing, Header, Log, LoggedEvent, Moment, Provenance, Replay, Selection, Span, StateSource, Writer,
};
use rebattle_recorder::Output;

use crate::pieces::{CHUNK_PIECES, FIRST_CHUNK, Pieces, pack, unpack};
use crate::test_dir::{ROOT, TestDir};

/// What readers show of one tick.
#[derive(PartialEq)]
struct ShownTick {
    game: u32,
    tick: u32,
    dt_us: u32,
    time_us: u64,
    state: Snapshot,
    events: Vec<LoggedEvent>,
    received: Vec<Vec<String>>,
}

/// Every state, event, time and result that readers show of a log.
#[derive(PartialEq)]
struct Shown {
    ticks: Vec<ShownTick>,
    /// Seeking takes another way through the records than reading from the start does.
    sought_ticks: Vec<ShownTick>,
    results: Vec<String>,
    teams: Vec<u32>,
}

fn shown_ticks(log: &Log, selection: Selection) -> Vec<ShownTick> {
    let mut replay = Replay::new(log, selection, StateSource::Truth);
    let mut ticks = Vec::new();
    while let Some(frame) = replay.next_frame().unwrap() {
        ticks.push(ShownTick {
            game: frame.chunk.game(),
            tick: frame.tick,
            dt_us: frame.dt_us,
            time_us: frame.time_us,
            state: frame.state.snapshot(),
            events: frame.events.to_vec(),
            received: (0..frame.state.robots.len())
                .map(|robot| frame.received(rebattle_engine::RobotId::at(robot)))
                .collect(),
        });
    }
    ticks
}

fn shown(log: &Log) -> Shown {
    let ticks = shown_ticks(log, Selection::default());
    let last = ticks.last().unwrap();
    let span = Span {
        first: Moment::Tick(last.tick),
        last: Moment::Tick(last.tick),
    };
    let sought_ticks = shown_ticks(
        log,
        Selection {
            game: Some(last.game),
            span,
        },
    );
    let results = log.games().map(|game| format!("{:?}", game.unwrap())).collect();
    Shown {
        ticks,
        sought_ticks,
        results,
        teams: Header::team_numbers(&log.header.robots).collect(),
    }
}

fn open(pieces: &Pieces) -> rebattle_log::Result<Log> {
    Log::from_bytes("edited", pack(pieces))
}

fn report_of(pieces: &Pieces) -> Report {
    verify_log(&open(pieces).unwrap(), &Checks::default()).unwrap()
}

/// Returns the log if `verify` calls it exact.
fn if_exact(pieces: &Pieces) -> Option<Log> {
    let log = open(pieces).ok()?;
    let report = verify_log(&log, &Checks::default()).ok()?;
    (report.verdict() == Verdict::Exact).then_some(log)
}

/// Returns the places of a chunk's pieces.
fn chunk(place: usize) -> Range<usize> {
    FIRST_CHUNK + place * CHUNK_PIECES..FIRST_CHUNK + (place + 1) * CHUNK_PIECES
}

/// Makes one edit, and says what it was. Every field of a record is some bytes of one piece, so this can reach any.
fn edit_at_random(pieces: &mut Pieces, random: &mut Stream) -> String {
    let chunks = (pieces.len() - FIRST_CHUNK) / CHUNK_PIECES;
    let first = chunk(random.below(chunks));
    let second = chunk(random.below(chunks));
    let place = match random.below(5) {
        0 => 1,
        _ => random.below(pieces.len()),
    };
    let length = pieces[place].len();
    // Counts, flags and the energies at a keyframe are near a piece's start, and the origin is at the header's end.
    let at = match random.below(3) {
        0 => random.below(length.clamp(1, 24)),
        1 => length.saturating_sub(1 + random.below(120)),
        _ => random.below(length.max(1)),
    };
    let way = random.below(14);
    match way {
        0 => _ = pieces.drain(first.clone()),
        1 => _ = pieces.splice(second.start..second.start, pieces[first.clone()].to_vec()),
        2 => first.clone().zip(second.clone()).for_each(|(a, b)| pieces.swap(a, b)),
        3 => pieces[first.start + place % CHUNK_PIECES] = pieces[second.start + place % CHUNK_PIECES].clone(),
        4 => pieces[place].insert(at, random.below(256) as u8),
        5 => pieces[place].truncate(at),
        _ if length == 0 => pieces[place].push(random.below(4) as u8),
        6 => _ = pieces[place].remove(at),
        7 => pieces[place][at] = random.below(256) as u8,
        8 | 9 => pieces[place][at] = pieces[place][at].wrapping_add(1 + random.below(2) as u8),
        10 | 11 => pieces[place][at] = pieces[place][at].wrapping_sub(1 + random.below(2) as u8),
        _ => pieces[place][at] ^= 1 << random.below(8),
    }
    format!("way {way}, piece {place}, byte {at}, chunks at {first:?} and {second:?}")
}

/// Checks the property on one log. Both of its cases must come up, or the test would prove little.
fn assert_edits_fail_or_change_nothing(bytes: &[u8], edits: u64) {
    let honest = unpack(bytes);
    let truth = shown(&if_exact(&honest).expect("the log verifies before it is edited"));
    let mut passed = 0;
    for seed in 0..edits {
        let mut edited = honest.clone();
        let edit = edit_at_random(&mut edited, &mut Stream::new(seed, Purpose::Search));
        if let Some(log) = if_exact(&edited) {
            assert!(
                shown(&log) == truth,
                "seed {seed} passes, and changes what is shown: {edit}"
            );
            passed += u64::from(edited != honest);
        }
    }
    assert!(0 < passed && passed < edits / 3, "{passed} of {edits} edits pass");
}

const BRAWL: &str = "rebattle run hunter rammer spinner --arena ring --arena yard --seed 1 --set mine_frequency=1";

fn recorded(line: &str) -> Vec<u8> {
    let desk = TestDir::new();
    desk.write_script("mate", "echo RobotOption 3 0; echo RobotOption 1 1; echo Name Mate Team: x; echo Colour 1 2; echo oh >&2; cat >/dev/null");
    desk.run(line);
    desk.read("a.rbl")
}

#[test]
fn any_edit_of_a_run_fails_or_changes_nothing() {
    assert_edits_fail_or_change_nothing(
        &recorded(&format!("{BRAWL} ./mate ./mate --games 3 --set timeout=3 -o a.rbl")),
        3000,
    );
}

#[test]
fn any_edit_of_a_game_of_several_chunks_fails_or_changes_nothing() {
    let line = "rebattle run spinner idle --games 2 --seed 1 --set update_interval=0.01 --set timeout=10.5 -o a.rbl";
    assert_edits_fail_or_change_nothing(&recorded(line), 600);
}

#[test]
fn any_edit_of_a_full_detail_sequence_fails_or_changes_nothing() {
    let line = "rebattle tournament hunter rammer --games 2 --set timeout=2 --detail full --seed 1 -o cup && mv cup/*.rbl a.rbl";
    assert_edits_fail_or_change_nothing(&recorded(line), 2000);
}

#[test]
fn any_edit_of_a_clip_fails_or_changes_nothing() {
    let line = format!("{BRAWL} --games 2 -o whole.rbl && rebattle clip whole.rbl --game 2 --ticks 150..190 -o a.rbl");
    assert_edits_fail_or_change_nothing(&recorded(&line), 3000);
}

#[test]
fn any_edit_of_a_scenarios_log_fails_or_changes_nothing() {
    assert_edits_fail_or_change_nothing(&recorded("rebattle convert $ROOT/replays/kills.toml -o a.rbl"), 3000);
}

#[test]
fn any_edit_of_a_log_of_format_1_fails_or_changes_nothing() {
    for name in ["played", "like-a-scenario", "realtime"] {
        assert_edits_fail_or_change_nothing(
            &std::fs::read(format!("{ROOT}/tests/logs-of-0.1.0/{name}.rbl")).unwrap(),
            1500,
        );
    }
}

/// Returns three games of one chunk each: as this program records them, and as 0.1.0 did.
fn three_games() -> [Pieces; 2] {
    let new = recorded(
        "rebattle run hunter sniper spinner --arena ring --arena yard --games 3 --seed 1 --set timeout=4 -o a.rbl",
    );
    let old = std::fs::read(format!("{ROOT}/tests/logs-of-0.1.0/played.rbl")).unwrap();
    [unpack(&new), unpack(&old)]
}

/// Puts a chunk in the place of another, under that one's game number.
fn replace_game(pieces: &mut Pieces, place: usize, other: &[Vec<u8>]) {
    let game = pieces[chunk(place).start][4..8].to_vec();
    pieces.splice(chunk(place), other.to_vec());
    pieces[chunk(place).start][4..8].copy_from_slice(&game);
}

#[test]
fn a_repeated_game_is_found() {
    for mut pieces in three_games() {
        let first_game = pieces[chunk(0)].to_vec();
        replace_game(&mut pieces, 2, &first_game);
        assert!(matches!(report_of(&pieces).flaw, Some(Flaw::Start { game: 3, .. })));
    }
}

#[test]
fn swapped_games_are_found() {
    for mut pieces in three_games() {
        let honest = pieces.clone();
        replace_game(&mut pieces, 0, &honest[chunk(2)]);
        replace_game(&mut pieces, 2, &honest[chunk(0)]);
        assert!(matches!(report_of(&pieces).flaw, Some(Flaw::Start { game: 1, .. })));
    }
}

#[test]
fn a_game_of_another_seed_is_found() {
    let other = unpack(&recorded(
        "rebattle run hunter sniper spinner --seed 2 --set timeout=4 -o a.rbl",
    ));
    for mut pieces in three_games() {
        replace_game(&mut pieces, 0, &other[chunk(0)]);
        assert!(matches!(report_of(&pieces).flaw, Some(Flaw::Start { game: 1, .. })));
    }
}

#[test]
fn dropped_last_games_are_named_as_lost() {
    for mut pieces in three_games() {
        pieces.drain(chunk(1).start..chunk(2).end);
        // The end record is made to agree with what is left.
        let end = pieces.len() - 2;
        pieces[end][4..8].copy_from_slice(&1_u32.to_le_bytes());
        assert_eq!(
            report_of(&pieces).damage.unwrap(),
            "damaged; lost: from game 2, tick 0 to the end of game 3"
        );
    }
}

/// A forger's changes to a game that is recorded afresh, so that all its digests are right.
#[derive(Default)]
struct Forgery {
    start: Option<fn(&mut State)>,
    header: Option<fn(&mut Header)>,
    ticks: Option<Range<u32>>,
    dt_us: Option<u32>,
}

/// Records again the second of two games between idle robots, and returns the flaw that `verify` finds.
fn flaw_after(forgery: Forgery) -> Option<Flaw> {
    let honest = Log::from_bytes(
        "honest",
        recorded("rebattle run idle idle --games 2 --seed 1 --set timeout=1 -o a.rbl"),
    )
    .unwrap();
    let chunks = Vec::from_iter(honest.chunks().map(Result::unwrap));
    let mut header = honest.header.clone();
    let mut start = chunks[1].keyframe().unwrap();
    forgery.header.unwrap_or(|_| {})(&mut header);
    forgery.start.unwrap_or(|_| {})(&mut start);
    let recorded_ticks = forgery.ticks.unwrap_or(0..u32::MAX);

    let mut writer = Writer::new(Output::memory(), &header).unwrap();
    writer.copy(&chunks[0]).unwrap();
    writer.begin_game(2, chunks[1].label().clone()).unwrap();
    let mut game = Game::new(honest.world(0).unwrap(), start).unwrap();
    while !game.is_over() && game.state().game.next_tick() < recorded_ticks.end {
        let tick = game.state().game.next_tick();
        let dt_us = if tick == 0 { 0 } else { forgery.dt_us.unwrap_or(50_000) };
        if recorded_ticks.contains(&tick) {
            writer.step(&mut game, dt_us, |_| &[]).unwrap();
        } else {
            game.step(dt_us, |_| &[]);
        }
    }
    writer.end_game(game.state());
    let report = report_of(&unpack(&writer.finish(Closing::Complete).unwrap()));
    assert_eq!(
        report.verdict(),
        if report.flaw.is_some() {
            Verdict::Differs
        } else {
            Verdict::Exact
        }
    );
    report.flaw
}

#[test]
fn a_game_that_is_recorded_afresh_without_a_change_has_no_flaw() {
    assert_eq!(flaw_after(Forgery::default()), None);
}

#[test]
fn a_game_that_is_cut_short_is_found() {
    assert_eq!(
        flaw_after(Forgery {
            ticks: Some(0..10),
            ..Forgery::default()
        }),
        Some(Flaw::CutShort { game: 2, tick: 9 })
    );
}

#[test]
fn a_game_without_its_start_is_found() {
    let flaw = flaw_after(Forgery {
        ticks: Some(5..u32::MAX),
        ..Forgery::default()
    });
    assert_eq!(flaw, Some(Flaw::MissingStart { game: 2, tick: 5 }));
}

#[test]
fn a_doctored_start_is_found() {
    let flaw = flaw_after(Forgery {
        start: Some(|start| start.robots[1].energy = 120.0),
        ..Forgery::default()
    });
    assert_eq!(
        flaw,
        Some(Flaw::Start {
            game: 2,
            difference: "robot 2 (idle(2)) energy is 120.0, not 100.0".into()
        })
    );
}

#[test]
fn ticks_of_another_length_are_found() {
    let flaw = flaw_after(Forgery {
        dt_us: Some(40_000),
        ..Forgery::default()
    });
    assert_eq!(
        flaw,
        Some(Flaw::TickLength {
            game: 2,
            tick: 1,
            micros: 40_000
        })
    );
}

#[test]
fn a_header_that_merges_robots_is_found() {
    let one_label = |header: &mut Header| header.robots[1].label = "idle(1)".into();
    let one_team = |header: &mut Header| header.robots.iter_mut().for_each(|robot| robot.team = Some("x".into()));
    let flaw = |header| {
        flaw_after(Forgery {
            header: Some(header),
            ..Forgery::default()
        })
    };
    assert_eq!(
        flaw(one_label),
        Some(Flaw::RepeatedLabel {
            label: "idle(1)".into()
        })
    );
    assert_eq!(flaw(one_team), Some(Flaw::Teams { game: 1 }));
}

#[test]
fn a_run_cannot_pass_for_a_scenario_to_escape_the_seed() {
    let header = |header: &mut Header| header.origin = Provenance::Scenario.into();
    assert_eq!(
        flaw_after(Forgery {
            header: Some(header),
            ..Forgery::default()
        }),
        Some(Flaw::Origin)
    );
}

const SUMMARY: usize = 1;
const EVENTS: usize = 5;
const NOTES: usize = 6;

#[test]
fn a_jump_in_game_time_is_found() {
    let mut pieces = unpack(&recorded(
        "rebattle run idle idle --starts random --set timeout=60 --seed 1 -o a.rbl",
    ));
    // The summary has the arena, no layout, and then the time as a mark and four bytes.
    let time = &mut pieces[chunk(1).start + SUMMARY][3..7];
    assert_eq!(*time, 51_150_000_u32.to_le_bytes());
    time.copy_from_slice(&951_150_000_u32.to_le_bytes());
    assert_eq!(report_of(&pieces).flaw, Some(Flaw::Clock { game: 1, tick: 1024 }));
}

#[test]
fn damage_that_is_hidden_in_a_starting_energy_is_found() {
    let desk = TestDir::new();
    desk.write(
        "a.toml",
        "ticks = 1\n[[robots]]\nshot_energy = 10\nscript = '1 Shoot 10'\n[[robots]]",
    );
    desk.run("rebattle convert a.toml -o a.rbl");
    let mut pieces = unpack(&desk.read("a.rbl"));
    // The first robot starts with a thousandth more and pays a thousandth more, so its energy comes out the same.
    let events = &mut pieces[chunk(0).start + EVENTS];
    let change = events.len() - 2;
    events[2] += 2;
    events[change] += 2;
    let report = report_of(&pieces);
    assert_eq!(
        (report.flaw, report.cause),
        (Some(Flaw::Energies { game: 1, tick: 0 }), None)
    );
}

#[test]
fn junk_in_any_section_is_refused() {
    for pieces in three_games() {
        for place in chunk(1).skip(SUMMARY) {
            let mut edited = pieces.clone();
            edited[place].extend(b"\xffjunk");
            assert!(if_exact(&edited).is_none(), "piece {place}");
        }
        let mut edited = pieces.clone();
        edited[chunk(0).start + NOTES] = b"junk".to_vec();
        assert!(verify_log(&open(&edited).unwrap(), &Checks::default()).is_err());
    }
}

#[test]
fn a_replaced_provisional_chunk_is_not_shown_by_seeking() {
    let [honest, _] = three_games();
    let longer = unpack(&recorded(
        "rebattle run idle idle idle --seed 1 --set timeout=9 -o a.rbl",
    ));
    let mut pieces = honest.clone();
    pieces.splice(FIRST_CHUNK..FIRST_CHUNK, longer[chunk(0)].to_vec());
    pieces[FIRST_CHUNK][0] = 2;
    let log = if_exact(&pieces).expect("the record after a provisional chunk replaces it");
    assert_eq!(log.chunks().of(1, 150..=150).count(), 0);
}

#[test]
fn no_tolerance_excuses_a_forged_last_state() {
    let mut pieces = unpack(&recorded(
        "rebattle run hunter idle --set timeout=1 --detail full --seed 1 -o a.rbl",
    ));
    let last_state = &mut pieces[chunk(0).end - 1];
    // This is in the middle of the first robot's x.
    last_state[24] ^= 1;
    let checks = Checks {
        tolerance: Some(1e9),
        ..Checks::default()
    };
    let report = verify_log(&open(&pieces).unwrap(), &checks).unwrap();
    assert_eq!(
        (report.verdict(), report.flaw),
        (Verdict::Differs, Some(Flaw::Keyframe { game: 1, tick: 20 }))
    );
}

/// Writes some of a log's games, unchanged, under an edited header.
fn with_header(log: &Log, edit: impl FnOnce(&mut Header)) -> Vec<u8> {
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

#[test]
fn a_run_without_its_first_games_contradicts_itself() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter sniper --games 3 --seed 1 -o a.rbl");
    let edited = with_header(&desk.open_log("a.rbl"), |header| header.first_game = 3);
    assert_eq!(report_of(&unpack(&edited)).flaw, Some(Flaw::MissingStartUp { game: 3 }));
}

#[test]
fn a_clip_of_several_games_contradicts_itself() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter sniper --games 3 --seed 1 -o a.rbl");
    let edited = with_header(&desk.open_log("a.rbl"), |header| header.origin.clip = true);
    assert_eq!(report_of(&unpack(&edited)).flaw, Some(Flaw::Origin));
}

#[test]
fn a_sequence_with_fewer_games_than_the_others_fails_its_tournament() {
    let desk = TestDir::new();
    desk.run("rebattle tournament hunter sniper rammer --games 3 --seed 1 -o cup");
    let edited = with_header(&desk.open_log("cup/sequence-002.rbl"), |header| header.last_game = 1);
    desk.write("cup/sequence-002.rbl", edited);
    desk.run_expecting(1, "rebattle verify cup")
        .assert_printed("in sequence 1 than in sequence 2");
    desk.run_expecting(3, "rebattle stats cup");
}
