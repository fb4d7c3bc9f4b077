//! Helpers for tests that record a log, edit it, and see what `verify` makes of it.

use rebattle_analyzer::verify::{Checks, Report, Verdict, verify_log};
use rebattle_log::{Header, Log};
use rebattle_recorder::Output;

use crate::log_pieces::{Pieces, pack, unpack};
use crate::test_dir::{ROOT, TestDir};

/// Runs a line of shell that writes `a.rbl`, and takes that log apart.
pub fn record_pieces(line: &str) -> Pieces {
    let dir = TestDir::new();
    dir.run(line);
    unpack(&dir.read("a.rbl"))
}

/// Takes apart one of the logs that release 0.1.0 wrote.
pub fn pieces_of_old_log(name: &str) -> Pieces {
    unpack(&std::fs::read(format!("{ROOT}/tests/logs-of-0.1.0/{name}.rbl")).unwrap())
}

pub fn open_pieces(pieces: &Pieces) -> rebattle_log::Result<Log> {
    Log::from_bytes("edited", pack(pieces))
}

pub fn verify_pieces(pieces: &Pieces) -> Report {
    verify_log(&open_pieces(pieces).unwrap(), &Checks::default()).unwrap()
}

/// Returns the log if it opens and `verify` calls it exact.
pub fn open_if_exact(pieces: &Pieces) -> Option<Log> {
    let log = open_pieces(pieces).ok()?;
    let report = verify_log(&log, &Checks::default()).ok()?;
    if report.verdict() == Verdict::Exact {
        Some(log)
    } else {
        None
    }
}

/// Changes a log's header and keeps its chunks, so that it looks as if another engine had written it.
pub fn rewrite_header(dir: &TestDir, name: &str, edit: impl FnOnce(&mut Header)) {
    let mut log = dir.open_log(name);
    edit(&mut log.header);
    log.recover(Output::file(&dir.path(name), true).unwrap()).unwrap();
}

/// Multiplies the value that a header gives for a rule.
pub fn scale_rule(header: &mut Header, key: &str, factor: f64) {
    let rule = header.rules.iter_mut().find(|rule| rule.key == key).unwrap();
    rule.value *= factor;
}
