//! Fuzzes the reader that the variable `READER` names. See `docs/testing.md`.
#![no_main]

#[allow(dead_code)]
#[path = "../../tests/pieces.rs"]
mod pieces;
#[path = "../../tests/readers.rs"]
mod readers;

use std::sync::LazyLock;

static NAME: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER names a reader"));

/// Puts the reader's samples where the fuzzer starts from.
fn sow() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("corpus")
        .join(&*NAME);
    for (number, sample) in readers::samples(&NAME).into_iter().enumerate() {
        std::fs::write(folder.join(format!("sample-{number}")), sample).expect("the corpus folder exists");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |bytes: &[u8]| {
    let (_, read) = readers::READERS.iter().find(|(name, _)| *name == *NAME).expect("READER names a reader");
    read(bytes);
});
