//! Logs that an earlier release wrote open whole, and verify.

use std::path::Path;

use rebattle_log::{Chunk, ChunkReplay, Log, StateSource};
use serde_json::json;

use crate::test_dir::{ROOT, TestDir, assert_fields};

/// A log in `replays/format-1`, and what it is known to hold.
struct FrozenLog {
    name: &'static str,
    robots: usize,
    /// Each game's tick 0 is counted.
    ticks: usize,
}

fn frozen_logs() -> [FrozenLog; 3] {
    include!("../replays/format-1/contents.in").map(|(name, robots, ticks)| FrozenLog { name, robots, ticks })
}

/// Decodes every section of a chunk, and returns how many ticks it plays.
fn decode_and_count_ticks(chunk: Chunk) -> usize {
    chunk.inputs().unwrap();
    chunk.events().unwrap();
    chunk.notes().unwrap();
    chunk.last_state().unwrap();
    let keyframe = chunk.keyframe().unwrap();
    let mut replay = ChunkReplay::new(chunk, keyframe, StateSource::Approximate).unwrap();
    let mut ticks = 0;
    while replay.next_frame().unwrap().is_some() {
        ticks += 1;
    }
    ticks
}

#[test]
fn logs_of_format_1_open_whole() {
    for frozen in frozen_logs() {
        let log = Log::open(&Path::new(ROOT).join("replays/format-1").join(frozen.name)).unwrap();
        let mut chunks = log.chunks();
        let mut ticks = 0;
        for chunk in &mut chunks {
            let chunk = chunk.unwrap();
            assert_eq!(chunk.keyframe().unwrap().robots.len(), frozen.robots);
            ticks += decode_and_count_ticks(chunk);
        }
        assert_eq!(ticks, frozen.ticks, "{}", frozen.name);
        assert!(chunks.damage().is_none(), "{}", frozen.name);
    }
}

#[test]
fn logs_of_format_1_keep_their_statistics() {
    let dir = TestDir::new();
    for frozen in frozen_logs() {
        let log = format!("$ROOT/replays/format-1/{}", frozen.name);
        dir.run(&format!(
            "rebattle stats {log} --format csv | cut -d, -f1-4,6 | diff - {log}.csv"
        ));
    }
}

#[test]
fn every_honest_log_of_the_first_release_verifies() {
    let dir = TestDir::new();
    let summary = dir
        .run("rebattle verify $ROOT/tests/logs-of-0.1.0 $ROOT/replays/format-1 --json")
        .json();
    assert_eq!(summary["logs"], 16);
    for report in summary["reports"].as_array().unwrap() {
        assert_eq!(report["verdict"], "exact", "{report}");
    }
}

#[test]
fn a_copy_of_every_log_of_the_first_release_verifies() {
    for options in ["", "--detail full"] {
        let dir = TestDir::new();
        let copy = format!("rebattle convert $log {options} -o $(basename $log)");
        dir.run(&format!(
            "for log in $ROOT/tests/logs-of-0.1.0/*; do {copy} || exit; done"
        ));
        let summary = dir.run("rebattle verify . --json").json();
        assert_fields(&summary, json!({ "logs": 13, "games": 22 }));
    }
}

#[test]
fn the_summary_says_what_an_old_log_does_not_prove() {
    struct Case {
        log: &'static str,
        first_line: &'static str,
    }
    let cases = [
        Case {
            log: "played",
            first_line: "origin: not recorded",
        },
        Case {
            log: "like-a-scenario",
            first_line: "origin: not recorded; 1 game with a start that the seed did not deal",
        },
        Case {
            log: "stopped",
            first_line: "origin: not recorded; stopped early; 1 game only in part",
        },
    ];
    let dir = TestDir::new();
    for Case { log, first_line } in cases {
        let printed = dir.run(&format!("rebattle verify $ROOT/tests/logs-of-0.1.0/{log}.rbl"));
        assert_eq!(printed.stdout.lines().next(), Some(first_line));
    }
}
