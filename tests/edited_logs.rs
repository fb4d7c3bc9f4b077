//! After any random edit of a log, with good checksums, either `verify` fails or no reader shows any difference.

use std::ops::Range;

use rebattle_engine::RobotId;
use rebattle_engine::fields::Snapshot;
use rebattle_engine::random::{Purpose, Stream};
use rebattle_log::{Header, Log, LoggedEvent, Moment, Replay, Selection, Span, StateSource};

use crate::log_editing::{open_if_exact, pieces_of_old_log, record_pieces};
use crate::log_pieces::{FIRST_CHUNK, HEADER, PIECES_PER_CHUNK, Pieces, chunk_range, unpack};
use crate::test_dir::TestDir;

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
struct ShownLog {
    ticks: Vec<ShownTick>,
    /// The last tick as seeking finds it, which takes another way through the records than reading from the start does.
    sought_ticks: Vec<ShownTick>,
    results: Vec<String>,
    teams: Vec<u32>,
}

impl ShownLog {
    fn of(log: &Log) -> ShownLog {
        let ticks = shown_ticks(log, Selection::default());
        let last = ticks.last().unwrap();
        let last_tick_only = Selection {
            game: Some(last.game),
            span: Span {
                first: Moment::Tick(last.tick),
                last: Moment::Tick(last.tick),
            },
        };
        ShownLog {
            ticks,
            sought_ticks: shown_ticks(log, last_tick_only),
            results: log.games().map(|game| format!("{:?}", game.unwrap())).collect(),
            teams: Header::team_numbers(&log.header.robots).collect(),
        }
    }
}

fn shown_ticks(log: &Log, selection: Selection) -> Vec<ShownTick> {
    let mut replay = Replay::new(log, selection, StateSource::Truth);
    let mut ticks = Vec::new();
    while let Some(frame) = replay.next_frame().unwrap() {
        let robots = (0..frame.state.robots.len()).map(RobotId::at);
        ticks.push(ShownTick {
            game: frame.chunk.game(),
            tick: frame.tick,
            dt_us: frame.dt_us,
            time_us: frame.time_us,
            state: frame.state.snapshot(),
            events: frame.events.to_vec(),
            received: robots.map(|robot| frame.received(robot)).collect(),
        });
    }
    ticks
}

#[derive(Clone, Copy, Debug)]
enum EditKind {
    DropChunk,
    RepeatChunk,
    SwapChunks,
    CopyPieceFromOtherChunk,
    InsertByte,
    TruncatePiece,
    RemoveByte,
    ReplaceByte,
    IncreaseByte,
    DecreaseByte,
    FlipBit,
}

/// The smallest edits are listed twice, so that they are drawn twice as often.
const EDIT_KINDS: [EditKind; 14] = [
    EditKind::DropChunk,
    EditKind::RepeatChunk,
    EditKind::SwapChunks,
    EditKind::CopyPieceFromOtherChunk,
    EditKind::InsertByte,
    EditKind::TruncatePiece,
    EditKind::RemoveByte,
    EditKind::ReplaceByte,
    EditKind::IncreaseByte,
    EditKind::IncreaseByte,
    EditKind::DecreaseByte,
    EditKind::DecreaseByte,
    EditKind::FlipBit,
    EditKind::FlipBit,
];

/// One edit of a log. Every field of a record is some bytes of one piece, so an edit can reach any field.
#[derive(Debug)]
struct Edit {
    kind: EditKind,
    /// An edit of whole chunks acts on these pieces.
    chunk: Range<usize>,
    other_chunk: Range<usize>,
    /// An edit of bytes acts on the piece with this index.
    piece: usize,
    byte: usize,
}

impl Edit {
    fn choose(pieces: &Pieces, random: &mut Stream) -> Edit {
        let chunks = (pieces.len() - FIRST_CHUNK) / PIECES_PER_CHUNK;
        let chunk = chunk_range(random.below(chunks));
        let other_chunk = chunk_range(random.below(chunks));
        let piece = match random.below(5) {
            0 => HEADER,
            _ => random.below(pieces.len()),
        };
        let length = pieces[piece].len();
        // Counts, flags and a keyframe's energies are near a piece's start, and the origin is at the header's end.
        let byte = match random.below(3) {
            0 => random.below(length.clamp(1, 24)),
            1 => length.saturating_sub(1 + random.below(120)),
            _ => random.below(length.max(1)),
        };
        let kind = EDIT_KINDS[random.below(EDIT_KINDS.len())];
        Edit {
            kind,
            chunk,
            other_chunk,
            piece,
            byte,
        }
    }

    fn apply(&self, pieces: &mut Pieces, random: &mut Stream) {
        let bytes = &mut pieces[self.piece];
        let at = self.byte;
        match self.kind {
            EditKind::DropChunk => {
                pieces.drain(self.chunk.clone());
            }
            EditKind::RepeatChunk => {
                let copy = pieces[self.chunk.clone()].to_vec();
                pieces.splice(self.other_chunk.start..self.other_chunk.start, copy);
            }
            EditKind::SwapChunks => {
                for offset in 0..PIECES_PER_CHUNK {
                    pieces.swap(self.chunk.start + offset, self.other_chunk.start + offset);
                }
            }
            EditKind::CopyPieceFromOtherChunk => {
                let offset = self.piece % PIECES_PER_CHUNK;
                pieces[self.chunk.start + offset] = pieces[self.other_chunk.start + offset].clone();
            }
            EditKind::InsertByte => bytes.insert(at, random.below(256) as u8),
            EditKind::TruncatePiece => bytes.truncate(at),
            // The other kinds need a byte to work on. An empty piece gets one instead.
            _ if bytes.is_empty() => bytes.push(random.below(4) as u8),
            EditKind::RemoveByte => {
                bytes.remove(at);
            }
            EditKind::ReplaceByte => bytes[at] = random.below(256) as u8,
            EditKind::IncreaseByte => bytes[at] = bytes[at].wrapping_add(1 + random.below(2) as u8),
            EditKind::DecreaseByte => bytes[at] = bytes[at].wrapping_sub(1 + random.below(2) as u8),
            EditKind::FlipBit => bytes[at] ^= 1 << random.below(8),
        }
    }
}

/// Tries `edits` random edits of one log, each on a fresh copy.
fn assert_edits_fail_or_change_nothing(honest: &Pieces, edits: u64) {
    let honest_log = open_if_exact(honest).expect("the log verifies before it is edited");
    let truth = ShownLog::of(&honest_log);
    let mut harmless_edits = 0;
    for seed in 0..edits {
        let mut random = Stream::new(seed, Purpose::Search);
        let edit = Edit::choose(honest, &mut random);
        let mut edited = honest.clone();
        edit.apply(&mut edited, &mut random);
        let Some(log) = open_if_exact(&edited) else {
            continue;
        };
        assert!(
            ShownLog::of(&log) == truth,
            "seed {seed} passes, and changes what is shown: {edit:?}"
        );
        if edited != *honest {
            harmless_edits += 1;
        }
    }
    // Some edits must pass and most must fail, or the test would prove little.
    assert!(
        (1..edits / 3).contains(&harmless_edits),
        "{harmless_edits} of {edits} edits pass"
    );
}

const EVENTFUL_RUN: &str =
    "rebattle run hunter rammer spinner --arena ring --arena yard --seed 1 --set mine_frequency=1";

#[test]
fn any_edit_of_a_run_fails_or_changes_nothing() {
    // Two copies of this program give the log a team, and notes of standard error.
    let teammate = "echo RobotOption 3 0; echo RobotOption 1 1; echo Name Mate Team: x; echo Colour 1 2; \
        echo oh >&2; cat >/dev/null";
    let dir = TestDir::new();
    dir.write_script("mate", teammate);
    dir.run(&format!(
        "{EVENTFUL_RUN} ./mate ./mate --games 3 --set timeout=3 -o a.rbl"
    ));
    assert_edits_fail_or_change_nothing(&unpack(&dir.read("a.rbl")), 3000);
}

#[test]
fn any_edit_of_a_game_of_several_chunks_fails_or_changes_nothing() {
    let line = "rebattle run spinner idle --games 2 --seed 1 --set update_interval=0.01 --set timeout=10.5 -o a.rbl";
    assert_edits_fail_or_change_nothing(&record_pieces(line), 600);
}

#[test]
fn any_edit_of_a_full_detail_sequence_fails_or_changes_nothing() {
    let tournament = "rebattle tournament hunter rammer --games 2 --set timeout=2 --detail full --seed 1 -o cup";
    let pieces = record_pieces(&format!("{tournament} && mv cup/*.rbl a.rbl"));
    assert_edits_fail_or_change_nothing(&pieces, 2000);
}

#[test]
fn any_edit_of_a_clip_fails_or_changes_nothing() {
    let clip = "rebattle clip whole.rbl --game 2 --ticks 150..190 -o a.rbl";
    let pieces = record_pieces(&format!("{EVENTFUL_RUN} --games 2 -o whole.rbl && {clip}"));
    assert_edits_fail_or_change_nothing(&pieces, 3000);
}

#[test]
fn any_edit_of_a_scenarios_log_fails_or_changes_nothing() {
    let pieces = record_pieces("rebattle convert $ROOT/replays/kills.toml -o a.rbl");
    assert_edits_fail_or_change_nothing(&pieces, 3000);
}

#[test]
fn any_edit_of_a_log_of_format_1_fails_or_changes_nothing() {
    for name in ["played", "like-a-scenario", "realtime"] {
        assert_edits_fail_or_change_nothing(&pieces_of_old_log(name), 1500);
    }
}
