//! Fuzzes the reader that the variable `READER` names. See `docs/testing.md`.
#![no_main]

#[path = "../../tests/fuzz_targets.rs"]
mod fuzz_targets;
#[allow(dead_code)]
#[path = "../../tests/log_pieces.rs"]
mod log_pieces;

use std::sync::LazyLock;

static NAME: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER names a reader"));

fn target() -> &'static fuzz_targets::FuzzTarget {
    let target = fuzz_targets::FUZZ_TARGETS.iter().find(|target| target.name == *NAME);
    target.expect("READER names a reader")
}

/// Puts the reader's samples where the fuzzer starts from.
fn sow() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("corpus")
        .join(&*NAME);
    for (number, sample) in (target().samples)().into_iter().enumerate() {
        std::fs::write(folder.join(format!("sample-{number}")), sample).expect("the corpus folder exists");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |bytes: &[u8]| {
    (target().read)(bytes);
});
