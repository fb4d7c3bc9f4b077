//! A robot may be a command line. The log describes it, and `rerun` notices another.

use serde_json::{Value, json};

use crate::test_dir::{TestDir, assert_fields};

/// Makes `echo.sh`, which prints each of its arguments in brackets, and a file `weights`.
fn dir_with_echo() -> TestDir {
    let dir = TestDir::new();
    let robot =
        "echo RobotOption 3 0\necho Name Echo\necho Colour 1 2\necho \"Print $(printf '[%s]' \"$@\")\"\ncat >/dev/null";
    dir.write_script("echo.sh", robot);
    dir.write("weights", "1 2 3");
    dir
}

/// Plays a robot into `game.rbl`, and returns what `info` says of it.
fn play(dir: &TestDir, robot: &str) -> Value {
    dir.run(&format!(
        "rebattle run {robot} idle --set timeout=1 --seed 1 --force -o game.rbl"
    ));
    dir.run("rebattle info game.rbl --json").json()["robots"][0].take()
}

#[test]
fn a_command_line_is_split_as_a_shell_would_and_nothing_is_expanded() {
    let dir = dir_with_echo();
    let cases = [
        ("'fast=./echo.sh --power 5'", "fast", "[--power][5]"),
        ("'echo.sh  --power=5 '", "Echo", "[--power=5]"),
        ("'echo.sh foe=idle'", "Echo", "[foe=idle]"),
        ("'./echo.sh target=hunter'", "Echo", "[target=hunter]"),
        ("'sh echo.sh --weights=weights'", "Echo", "[--weights=weights]"),
        ("'my own=sh echo.sh a=b'", "my own", "[a=b]"),
        (r#"'./echo.sh "two words" a\ b ""'"#, "Echo", "[two words][a b][]"),
        ("'./echo.sh $HOME * ; ls'", "Echo", "[$HOME][*][;][ls]"),
    ];
    for (robot, label, arguments) in cases {
        assert_eq!(play(&dir, robot)["label"], label, "{robot}");
        assert_eq!(dir.prints()[0].text, arguments, "{robot}");
    }
}

#[test]
fn a_file_or_a_label_with_spaces_is_no_command_line() {
    let dir = dir_with_echo();
    dir.run(r#"cp echo.sh "ann's echo.sh -x""#);
    assert_fields(
        &play(&dir, r#""ann's echo.sh -x""#),
        json!({ "file": "ann's echo.sh -x", "arguments": [] }),
    );
    assert_eq!(play(&dir, "'test run=hunter'")["label"], "test run");
    assert_eq!(play(&dir, "'test run=echo.sh'")["label"], "test run");
}

#[test]
fn the_log_has_the_arguments_and_the_hashes_but_no_folder() {
    let dir = dir_with_echo();
    let script = play(&dir, "echo.sh");
    let robot = play(&dir, r#""sh $PWD/echo.sh --from=$PWD/weights 'a b'""#);
    assert_fields(
        &robot,
        json!({ "file": "sh", "arguments": ["./echo.sh", "--from=./weights", "a b"] }),
    );
    assert_eq!(robot["files"][0], json!({ "file": "echo.sh", "hash": script["hash"] }));
    assert_eq!(robot["files"][1]["file"], "weights");
    dir.run("rebattle info game.rbl")
        .assert_printed("sh ./echo.sh --from=./weights 'a b'")
        .assert_printed(script["hash"].as_str().unwrap());
}

#[test]
fn rerun_says_when_it_is_given_another_program() {
    let dir = dir_with_echo();
    play(&dir, "'./echo.sh weights'");
    let rerun = "rebattle rerun game.rbl --robot 1 -- ./echo.sh";
    assert_eq!(dir.run(&format!("{rerun} weights")).stderr, "");
    dir.run_expecting(1, &format!("{rerun} other"))
        .assert_printed("this is not the program that played: that was echo.sh weights");
    dir.write("weights", "4 5 6");
    dir.run(&format!("{rerun} weights"))
        .assert_printed("not the program that played: weights has changed");
    dir.run(&format!("echo >>echo.sh && {rerun} weights"))
        .assert_printed("echo.sh has changed");

    let rerun_idle = "rebattle rerun game.rbl --robot idle -- rebattle robot";
    assert_eq!(dir.run(&format!("{rerun_idle} idle")).stderr, "");
    dir.run_expecting(1, &format!("{rerun_idle} hunter"))
        .assert_printed("that was built-in idle");
}

#[test]
fn a_tournament_is_another_with_other_arguments_or_other_files() {
    let dir = dir_with_echo();
    let cup =
        |arguments: &str| format!("rebattle tournament './echo.sh {arguments}' idle --set timeout=1 --seed 1 -o cup");
    dir.run(&cup("weights 5"));
    dir.run(&cup("weights 5"));
    dir.run_expecting(2, &cup("weights 6"))
        .assert_printed("echo.sh weights 5");
    dir.write("weights", "4 5 6");
    dir.run_expecting(2, &cup("weights 5"))
        .assert_printed("different tournament");
}

#[test]
fn layout_trials_take_a_command_line() {
    let dir = TestDir::new();
    let trials = "rebattle layouts ring --players 2 --trials 2 --seed 1 --set timeout=20 --robot";
    let through_pipes = dir.run(&format!("{trials} 'rebattle robot rammer'")).stdout;
    let in_the_process = dir.run(&format!("{trials} rammer")).stdout;
    assert_eq!(through_pipes.replace("rebattle robot ", ""), in_the_process);
}

#[test]
fn a_robot_may_write_to_an_allowed_file_that_it_is_given() {
    let dir = dir_with_echo();
    dir.write_script(
        "learner",
        "echo RobotOption 3 0\necho Name Learner\necho Colour 1 2\necho more >>$1\ncat >/dev/null",
    );
    dir.run(
        "rebattle run './learner weights' idle --allow weights --games 3 --restart-every 1 --set timeout=1 -o a.rbl",
    );
    assert!(dir.read_text("weights").matches("more").count() >= 3);
}

#[test]
fn a_file_that_an_argument_names_is_never_replaced_by_the_log() {
    let dir = dir_with_echo();
    dir.run_expecting(2, "rebattle run './echo.sh weights' idle --force -o weights")
        .assert_printed("destroy the input");
}

#[test]
fn a_command_line_that_cannot_be_run_is_refused() {
    let dir = dir_with_echo();
    let too_long = format!("'./echo.sh {}'", "x".repeat(5000));
    let refusals = [
        ("'nothing at all'", "unknown program \"nothing\""),
        ("'./nothing --power=5'", "unknown program \"./nothing\""),
        ("'hunter --power 5'", "the built-in robot \"hunter\" takes no arguments"),
        (r#"'./echo.sh "open'"#, "has a quote that is not closed"),
        ("'./weights 1'", "not an executable file"),
        ("true", "unknown robot \"true\""),
        (&too_long, "5010 bytes, past the limit of 4096"),
    ];
    for (robot, message) in refusals {
        dir.run_expecting(2, &format!("rebattle run {robot} idle"))
            .assert_printed(message);
    }
}
