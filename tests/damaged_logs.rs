//! Readers use what is left of a log that is cut short or spoilt, and refuse a file that is no log at all.

use std::ops::Range;

use rebattle_analyzer::verify::{Checks, Verdict, verify_log};
use rebattle_log::Log;
use serde_json::json;

use crate::log_pieces::{HEAD_BYTES, PREAMBLE_BYTES, pack, payload_length, unpack};
use crate::test_dir::{TestDir, assert_fields};

/// A log of two games of two chunks each.
struct SampleLog {
    bytes: Vec<u8>,
    chunks: Vec<SampleChunk>,
}

struct SampleChunk {
    /// Where its record is in the log.
    bytes: Range<usize>,
    /// How many ticks it holds, not counting a tick 0.
    ticks: u64,
}

impl SampleLog {
    /// Records the log as `whole.rbl`.
    fn record(dir: &TestDir) -> SampleLog {
        dir.run("rebattle run idle idle --set timeout=52 --starts random --games 2 --seed 1 -o whole.rbl");
        let bytes = dir.read("whole.rbl");
        let end_of_record = |start: usize| start + HEAD_BYTES + payload_length(&bytes[start..]);

        let mut chunks = Vec::new();
        let mut start = end_of_record(PREAMBLE_BYTES);
        for ticks in [1023, 17, 1023, 17] {
            let end = end_of_record(start);
            chunks.push(SampleChunk {
                bytes: start..end,
                ticks,
            });
            start = end;
        }
        assert_eq!(
            end_of_record(start),
            bytes.len(),
            "only the end record follows the chunks"
        );
        SampleLog { bytes, chunks }
    }

    /// Checks a copy of the log in which the bytes in `spoilt` are changed or missing.
    fn assert_only_spoilt_chunks_are_lost(&self, copy: Vec<u8>, spoilt: Range<usize>) {
        let log = match Log::from_bytes("spoilt", copy) {
            Ok(log) => log,
            Err(error) => {
                let is_header_spoilt = spoilt.start < self.chunks[0].bytes.start;
                assert!(is_header_spoilt, "{spoilt:?}: {error}");
                assert!(error.to_string().contains("header"), "{spoilt:?}: {error}");
                return;
            }
        };
        let is_intact = |chunk: &&SampleChunk| chunk.bytes.end <= spoilt.start || spoilt.end <= chunk.bytes.start;
        let intact_ticks: u64 = self.chunks.iter().filter(is_intact).map(|chunk| chunk.ticks).sum();
        let report = verify_log(&log, &Checks::default()).unwrap();
        assert_eq!(report.verdict(), Verdict::Damaged, "{spoilt:?}");
        assert_eq!(report.ticks, intact_ticks, "{spoilt:?}");
    }
}

#[test]
fn a_cut_at_any_byte_loses_only_what_is_after_it() {
    let sample = SampleLog::record(&TestDir::new());
    let length = sample.bytes.len();
    for cut in 0..length {
        sample.assert_only_spoilt_chunks_are_lost(sample.bytes[..cut].to_vec(), cut..length);
    }
}

#[test]
fn a_flipped_bit_in_any_byte_loses_only_its_chunk() {
    let sample = SampleLog::record(&TestDir::new());
    for at in 0..sample.bytes.len() {
        let mut copy = sample.bytes.clone();
        copy[at] ^= 1 << (at % 8);
        sample.assert_only_spoilt_chunks_are_lost(copy, at..at + 1);
    }
}

/// How readers name what `bad.rbl` lacks.
const LOST_TICKS: &str = "lost: game 2, ticks 0..1023";

/// Makes `whole.rbl`, and a copy `bad.rbl` that lacks 100 bytes from the first chunk of its second game.
fn dir_with_damaged_log() -> TestDir {
    let dir = TestDir::new();
    let mut sample = SampleLog::record(&dir);
    let start = sample.chunks[2].bytes.start;
    sample.bytes.drain(start + 100..start + 200);
    dir.write("bad.rbl", sample.bytes);
    dir
}

#[test]
fn every_reader_uses_what_is_left_and_names_the_rest() {
    let dir = dir_with_damaged_log();
    let subcommands = [
        "verify",
        "info",
        "dump",
        "stats",
        "plot -o a.svg",
        "plot --game 2 -o a.svg",
        "view",
        "diff whole.rbl",
        "clip --game 2 -o clip.rbl",
        "convert -o text.log",
        "convert -o clean.rbl",
        "convert --detail full -o full.rbl",
    ];
    for subcommand in subcommands {
        dir.run_expecting(3, &format!("rebattle {subcommand} bad.rbl"))
            .assert_printed(LOST_TICKS);
    }
}

#[test]
fn a_recovered_copy_names_the_lost_ticks_and_has_no_unreadable_bytes() {
    let dir = dir_with_damaged_log();
    for options in ["", "--detail full"] {
        dir.run_expecting(3, &format!("rebattle convert bad.rbl {options} -o copy.rbl --force"));
        let printed = dir.run_expecting(3, "rebattle verify copy.rbl");
        printed.assert_printed(LOST_TICKS).assert_printed("1,057 ticks");
        assert!(!printed.stdout.contains("unreadable"), "{options}");
    }
}

#[test]
fn a_dump_of_a_lost_tick_reports_damage() {
    dir_with_damaged_log().run_expecting(3, "rebattle dump bad.rbl --game 2 --ticks 5");
}

#[test]
fn a_dump_of_an_intact_tick_succeeds() {
    let tick = dir_with_damaged_log()
        .run("rebattle dump bad.rbl --game 1 --ticks 5")
        .json();
    assert_fields(&tick, json!({ "game": 1, "tick": 5 }));
}

#[test]
fn a_copy_of_a_cut_log_still_says_that_its_end_is_lost() {
    let dir = TestDir::new();
    let sample = SampleLog::record(&dir);
    dir.write("short.rbl", &sample.bytes[..sample.chunks[1].bytes.start + 5]);
    dir.run_expecting(3, "rebattle convert short.rbl -o kept.rbl");
    dir.run_expecting(3, "rebattle verify kept.rbl")
        .assert_printed("all from game 1, tick 1024 on");
}

#[test]
fn a_file_of_another_format_is_refused() {
    let dir = TestDir::new();
    dir.write("picture.rbl", b"\x89PNG\r\n\x1a\nand so on, and so on");
    dir.run_expecting(2, "rebattle info picture.rbl")
        .assert_printed("not a Rebattle log");
}

#[test]
fn a_named_pipe_is_refused_without_waiting_for_a_writer() {
    let dir = TestDir::new();
    dir.run("mkfifo pipe.rbl");
    dir.run_expecting(2, "rebattle info pipe.rbl")
        .assert_printed("not a Rebattle log");
}

#[test]
fn a_log_of_a_newer_format_is_refused() {
    let dir = TestDir::new();
    let mut pieces = unpack(&SampleLog::record(&dir).bytes);
    pieces[0] = 3_u16.to_le_bytes().to_vec();
    dir.write("future.rbl", pack(&pieces));
    dir.run_expecting(2, "rebattle verify future.rbl")
        .assert_printed("from a newer format, 3");
}

#[test]
fn a_folder_without_logs_is_refused() {
    let dir = TestDir::new();
    dir.run("mkdir empty");
    dir.run_expecting(2, "rebattle verify empty")
        .assert_printed("holds no .rbl log");
}
