//! `convert` writes logs in the original's text format, and the readers take them.

use serde_json::Value;

use crate::test_dir::TestDir;

/// Returns the lines of a file that begin with `letter`. In a text log, that letter is the kind of the record.
pub fn lines_starting_with(dir: &TestDir, name: &str, letter: char) -> Vec<String> {
    let text = dir.read_text(name);
    text.lines()
        .filter(|line| line.starts_with(letter))
        .map(str::to_owned)
        .collect()
}

/// Makes a game, `a.rbl`, and the same game as a text log, `a.log`.
fn dir_with_game_in_both_formats() -> TestDir {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper spinner --seed 2 --set cookie_frequency=1 -o a.rbl");
    dir.run("rebattle convert a.rbl -o a.log");
    dir
}

/// Adds up the x of everything in one of a dumped tick's lists, but for dead robots.
fn sum_of_x(list: &Value) -> f64 {
    let present = list
        .as_array()
        .unwrap()
        .iter()
        .filter(|object| object["alive"] != false);
    present.map(|object| object["x"].as_f64().unwrap()).sum()
}

#[test]
fn a_text_log_keeps_the_positions_of_robots_shots_and_cookies() {
    let dir = dir_with_game_in_both_formats();
    let binary_ticks = dir.run("rebattle dump a.rbl --ticks 1..150").json_lines();
    let text_ticks = dir.run("rebattle dump a.log --ticks 1..150").json_lines();
    assert_eq!(text_ticks.len(), 150);
    for (binary, text) in binary_ticks.iter().zip(&text_ticks) {
        for list in ["robots", "shots", "cookies"] {
            let error = sum_of_x(&binary[list]) - sum_of_x(&text[list]);
            assert!(error.abs() < 0.1, "{list}\n{binary}\n{text}");
        }
    }
}

#[test]
fn a_text_log_keeps_the_results() {
    let dir = dir_with_game_in_both_formats();
    let binary = dir.run("rebattle info a.rbl --json").json();
    let text = dir.run("rebattle info a.log --json").json();
    assert_eq!(binary["games"][0]["results"], text["games"][0]["results"]);
}

#[test]
fn a_text_logs_head_has_room_for_the_numbers_of_its_games() {
    let dir = TestDir::new();
    dir.run("rebattle tournament hunter sniper spinner rammer --games 3 --set timeout=1 --seed 1 -o cup");
    dir.run("rebattle convert cup/sequence-005.rbl --game 2 -o a.log");
    assert_eq!(lines_starting_with(&dir, "a.log", 'H'), ["H3 2 5 2 "]);
    assert_eq!(lines_starting_with(&dir, "a.log", 'G'), ["G5 2 "]);
}

/// Makes `a.log`, in which a robot has `text` as its name, its team and its one message.
fn dir_with_text_log_of(text: &str) -> TestDir {
    let dir = TestDir::new();
    let script = format!("0 Name {text} Team: {text}\n1 Print {text}");
    dir.write(
        "a.toml",
        format!("ticks = 2\n[[robots]]\nscript = '''\n{script}'''\n[[robots]]"),
    );
    dir.run("rebattle convert a.toml -o a.log");
    dir
}

#[test]
fn long_messages_and_names_fit_the_originals_buffers() {
    let dir = dir_with_text_log_of(&"é".repeat(400));
    for kind in ['P', 'L'] {
        for record in lines_starting_with(&dir, "a.log", kind) {
            assert!(record.len() <= 159, "{record}");
        }
    }
}

#[test]
fn a_long_message_is_split_without_loss() {
    let message = "é".repeat(400);
    let records = lines_starting_with(&dir_with_text_log_of(&message), "a.log", 'P');
    assert_eq!(records.concat().replace("P0 ", ""), message);
}

#[test]
fn a_game_without_its_start_is_not_written_as_a_text_log() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper spinner rammer --seed 1 -o a.rbl");
    dir.run("rebattle clip a.rbl --ticks 520.. -o clip.rbl");
    dir.write(
        "dead.toml",
        "ticks = 2\n[[robots]]\nlife = 'gone'\n[[robots]]\n[[robots]]",
    );
    for input in ["clip.rbl", "a.rbl --ticks 5..", "dead.toml"] {
        dir.run_expecting(2, &format!("rebattle convert {input} -o a.log"))
            .assert_printed("from tick 0 with every robot alive");
        assert!(!dir.exists("a.log"), "{input}");
    }
}

#[test]
fn a_game_without_its_end_is_written_as_a_text_log() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper spinner rammer --seed 1 -o a.rbl");
    dir.run("rebattle convert a.rbl --ticks ..20 -o a.log");
    assert_eq!(lines_starting_with(&dir, "a.log", 'T').last().unwrap(), "T1.000");
}
