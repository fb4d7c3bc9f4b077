//! These tests check which line of a faulty text log is blamed, and for what.

use std::path::Path;

use rebattle_log::Log;

use super::from_reader;
use crate::text_log::{RecordError, TextLogError};
use crate::{Error, Result};

/// These seven lines begin a game between two robots of one name.
const START: &str = "\
L0 ff0000 Bot
L1 00ff00 Bot
G1 1
Aboundary -9 -9 9 9
T0
R0 1 1 0 0 0 100
R1 5 5 0 0 0 100
";

fn read_start_and(more: &str) -> Result<Vec<Log>> {
    from_reader(Path::new("test.log"), format!("{START}{more}").as_bytes())
}

/// Returns what is wrong with a record that comes straight after the start.
fn error_in(record: &str) -> RecordError {
    match read_start_and(&format!("{record}\n")).err() {
        Some(Error::TextLog(TextLogError::BadRecord { line: 8, cause, .. })) => cause,
        other => panic!("expected line 8 to be blamed, found {other:?}"),
    }
}

#[test]
fn a_second_robot_of_one_name_is_labelled_with_its_id() {
    let logs = read_start_and("").unwrap();
    let labels: Vec<&str> = logs[0].header.robots.iter().map(|robot| &*robot.label).collect();
    assert_eq!(labels, ["Bot", "Bot(1)"]);
}

#[test]
fn a_short_record_is_refused() {
    assert!(matches!(error_in("S1 2"), RecordError::TooFewNumbers { expected: 5 }));
}

#[test]
fn a_half_written_last_line_is_passed_over() {
    assert!(read_start_and("S1 2").is_ok());
}

#[test]
fn a_game_that_comes_twice_is_refused() {
    let error = error_in("G1 1");
    assert!(matches!(error, RecordError::GameOutOfOrder { sequence: 1, game: 1 }));
}

#[test]
fn a_long_step_in_time_is_refused() {
    assert!(read_start_and("T100\n").is_ok());
    assert!(matches!(error_in("T100.001"), RecordError::BadTime { .. }));
}

#[test]
fn a_text_log_without_a_game_is_refused() {
    let error = from_reader(Path::new("test.log"), "H1 2 1 2\n".as_bytes()).err();
    assert!(matches!(error, Some(Error::TextLog(TextLogError::NoGame { .. }))));
}

#[test]
fn a_repeated_result_does_not_finish_a_game() {
    let logs = read_start_and("T1\nDR1 1 2\nDR1 1 2\n").unwrap();
    let game = logs[0].games().next().unwrap().unwrap();
    assert!(!game.is_over);
}

#[test]
fn a_repeated_result_adds_no_event() {
    let events_of = |records: &str| {
        let logs = read_start_and(records).unwrap();
        Vec::from_iter(logs[0].events().map(Result::unwrap))
    };
    let once = events_of("T1\nDR1 1 2\nDR0 2 1\n");
    assert_eq!(events_of("T1\nDR1 1 2\nDR1 1 2\nDR0 2 1\nDR0 2 1\n"), once);
}
