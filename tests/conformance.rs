//! The scenarios in `tests/conformance` give what RealTimeBattle 1.0.9 computes for them.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::test_dir::{ROOT, TestDir, paths_in};

const ABSOLUTE_TOLERANCE: f64 = 1e-6;
/// Numbers in messages have six digits.
const RELATIVE_TOLERANCE_IN_MESSAGES: f64 = 2e-5;

/// Whether `ours` has all that `original` has, within the tolerances. Its objects may have more fields.
fn values_agree(ours: &Value, original: &Value) -> bool {
    match (ours, original) {
        (Value::Object(_), Value::Object(original)) => {
            original.iter().all(|(key, value)| values_agree(&ours[key], value))
        }
        (Value::Array(ours), Value::Array(original)) => {
            let mut pairs = ours.iter().zip(original);
            ours.len() == original.len() && pairs.all(|(ours, original)| values_agree(ours, original))
        }
        (Value::String(ours), Value::String(original)) => messages_agree(ours, original),
        (Value::Number(ours), Value::Number(original)) => {
            (ours.as_f64().unwrap() - original.as_f64().unwrap()).abs() <= ABSOLUTE_TOLERANCE
        }
        _ => ours == original,
    }
}

fn messages_agree(ours: &str, original: &str) -> bool {
    if ours.split(' ').count() != original.split(' ').count() {
        return false;
    }
    let mut pairs = ours.split(' ').zip(original.split(' '));
    pairs.all(|(ours, original)| words_agree(ours, original))
}

fn words_agree(ours: &str, original: &str) -> bool {
    match (ours.parse::<f64>(), original.parse::<f64>()) {
        (Ok(ours), Ok(original)) => {
            let error = (ours - original).abs();
            error <= ABSOLUTE_TOLERANCE || error <= RELATIVE_TOLERANCE_IN_MESSAGES * original.abs()
        }
        _ => ours == original,
    }
}

/// Plays a scenario, and compares it with each tick of the trace that lies beside it.
fn assert_follows_trace(scenario: &Path) {
    let dir = TestDir::new();
    dir.run(&format!("rebattle run --scenario '{}' -o game.rbl", scenario.display()));
    let ticks = dir.run("rebattle dump game.rbl").json_lines();

    let trace = fs::read_to_string(scenario.with_extension("jsonl")).unwrap();
    for line in trace.lines() {
        let original: Value = serde_json::from_str(line).unwrap();
        let ours = &ticks[original["tick"].as_u64().unwrap() as usize];
        assert!(
            values_agree(ours, &original),
            "{}:\n got {ours}\nwant {original}",
            scenario.display()
        );
    }
}

#[test]
fn every_scenario_follows_the_original() {
    let mut scenarios = paths_in(format!("{ROOT}/tests/conformance"));
    scenarios.retain(|path| path.extension().unwrap() == "toml");
    assert_eq!(scenarios.len(), 17);
    for scenario in scenarios {
        assert_follows_trace(&scenario);
    }
}
