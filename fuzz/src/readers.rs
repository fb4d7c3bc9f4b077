//! This fuzzes the reader that the environment variable `READER` names. See `docs/testing.md`.
#![no_main]

#[allow(dead_code, reason = "only the tests use some of it")]
#[path = "../../tests/pieces.rs"]
mod pieces;
#[path = "../../tests/readers.rs"]
mod readers;

use std::path::Path;
use std::sync::LazyLock;

static READER_NAME: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER names a reader"));

/// Writes the reader's samples into its corpus folder, for the fuzzer to start from.
fn write_samples() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(&*READER_NAME);
    for (number, sample) in readers::samples(&READER_NAME).into_iter().enumerate() {
        std::fs::write(folder.join(format!("sample-{number}")), sample).expect("the corpus folder exists");
    }
}

fn feed_reader(bytes: &[u8]) {
    let chosen = readers::READERS.iter().find(|(name, _)| *name == *READER_NAME);
    let (_, read) = chosen.expect("READER names a reader");
    read(bytes);
}

libfuzzer_sys::fuzz_target!(init: write_samples(), |bytes: &[u8]| {
    feed_reader(bytes);
});
