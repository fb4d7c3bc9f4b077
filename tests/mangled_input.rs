//! No reader panics, whatever bytes it is given.

use std::fs;
use std::path::Path;

use rebattle_engine::random::{Purpose, Stream};

use crate::fuzz_targets::FUZZ_TARGETS;
use crate::test_dir::{ROOT, paths_in};

/// These turn a number, in text or in binary, into one of another size or sign.
const INSERTIONS: [&[u8]; 4] = [b"9e99", b"-", b"0", b"\xff\xff\xff\xff\x0f"];

/// Makes up to three random edits.
fn mangle(bytes: &mut Vec<u8>, random: &mut Stream) {
    for _ in 0..random.below(4) {
        let at = random.below(bytes.len());
        let source = random.below(bytes.len());
        match random.below(4) {
            0 => bytes[at] = random.below(256) as u8,
            1 => bytes[at] = bytes[source],
            2 => {
                let insertion = INSERTIONS[source % INSERTIONS.len()];
                bytes.splice(at..at, insertion.iter().copied());
            }
            _ => {
                bytes.remove(at);
            }
        }
    }
}

#[test]
fn no_reader_panics_on_mangled_samples() {
    let mut random = Stream::new(1, Purpose::Search);
    for target in &FUZZ_TARGETS {
        for sample in (target.samples)().iter().cycle().take(400) {
            let mut bytes = sample.clone();
            mangle(&mut bytes, &mut random);
            (target.read)(&bytes);
        }
    }
}

#[test]
fn no_reader_panics_on_what_the_fuzzer_found() {
    for target in &FUZZ_TARGETS {
        let folder = Path::new(ROOT).join("tests/fuzzed").join(target.name);
        if !folder.exists() {
            continue;
        }
        for case in paths_in(folder) {
            (target.read)(&fs::read(case).unwrap());
        }
    }
}
