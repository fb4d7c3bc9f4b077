//! What RealTimeBattle 1.0.9 computes for the scenarios in `tests/conformance`.

use serde_json::Value;

use crate::test_dir::{ROOT, TestDir};

/// Whether `got` has all that `want` has: numbers to 1e-6, and messages to their six digits.
fn agrees(got: &Value, want: &Value) -> bool {
    let same_word = |(a, b): (&str, &str)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => (a - b).abs() <= 1e-6 || (a - b).abs() <= 2e-5 * b.abs(),
        _ => a == b,
    };
    match (got, want) {
        (Value::Object(_), Value::Object(want)) => want.iter().all(|(key, want)| agrees(&got[key], want)),
        (Value::Array(got), Value::Array(want)) => {
            got.len() == want.len() && got.iter().zip(want).all(|(a, b)| agrees(a, b))
        }
        (Value::String(a), Value::String(b)) => {
            a.split(' ').count() == b.split(' ').count() && a.split(' ').zip(b.split(' ')).all(same_word)
        }
        (Value::Number(a), Value::Number(b)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= 1e-6,
        _ => got == want,
    }
}

#[test]
fn every_scenario_follows_the_original() {
    let (desk, mut scenarios) = (TestDir::new(), 0);
    let paths = std::fs::read_dir(format!("{ROOT}/tests/conformance"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().unwrap() == "toml") {
        desk.run(&format!(
            "rebattle run --scenario '{}' -o game.rbl --force",
            path.display()
        ));
        let frames = desk.run("rebattle dump game.rbl").json_lines();
        for line in std::fs::read_to_string(path.with_extension("jsonl")).unwrap().lines() {
            let want: Value = serde_json::from_str(line).unwrap();
            let got = &frames[want["tick"].as_u64().unwrap() as usize];
            assert!(agrees(got, &want), "{}:\n got {got}\nwant {want}", path.display());
        }
        scenarios += 1;
    }
    assert_eq!(scenarios, 17);
}
