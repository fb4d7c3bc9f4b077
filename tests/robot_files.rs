//! A confined robot keeps files in the ways that programs usually do, and none but an allowed one is really changed.

use std::fs;

use crate::test_dir::{Printed, TestDir};

/// Plays a script that lies in the folder `bots`.
fn play(dir: &TestDir, script: &str, extra: &str) -> Printed {
    dir.run("mkdir -p bots");
    dir.write_script("bots/robot", script);
    dir.run(&format!("rebattle run bots/robot idle --force -o game.rbl {extra}"))
}

#[test]
fn a_file_beside_the_robots_resolved_path_is_its_own() {
    let dir = TestDir::new();
    dir.write("bots/weights", "real\n");
    let script = r#"cd "$(dirname "$(readlink -f "$0")")"
        echo new > log.txt; echo more >> weights; echo Print $(cat log.txt weights)"#;
    play(&dir, script, "");
    assert_eq!(dir.prints()[0].text, "new real more");
    assert!(!dir.exists("bots/log.txt"));
    assert_eq!(dir.read_text("bots/weights"), "real\n");
}

#[test]
fn a_private_file_can_be_renamed_and_linked() {
    for folder in ["/tmp", "/dev/shm"] {
        let dir = TestDir::new();
        let stem = format!("{folder}/rebattle-test-{}", std::process::id());
        let script = format!(
            "s={stem}; echo kept > $s.a && chmod 600 $s.a && mv $s.a $s.b && link $s.b $s.c && echo Print $(cat $s.c)"
        );
        play(&dir, &script, "");
        assert_eq!(dir.prints()[0].text, "kept");
        assert!(!fs::exists(format!("{stem}.c")).unwrap());
    }
}

#[test]
fn a_rotated_log_moves_only_for_the_robot() {
    let dir = TestDir::new();
    dir.write("bots/log.txt", "old\n");
    play(&dir, "mv bots/log.txt bots/log.1 && echo Print $(cat bots/log.1)", "");
    assert_eq!(dir.prints()[0].text, "old");
    assert!(dir.exists("bots/log.txt") && !dir.exists("bots/log.1"));
}

#[test]
fn an_allowed_file_can_be_saved_by_a_rename() {
    let dir = TestDir::new();
    play(
        &dir,
        "echo learnt > weights.new && mv weights.new weights",
        "--allow weights",
    );
    assert_eq!(dir.read_text("weights"), "learnt\n");
}

#[test]
fn a_folder_that_is_allowed_but_missing_is_named() {
    let dir = TestDir::new();
    let folder = dir.path("cache").display().to_string();
    play(&dir, &format!("mkdir {folder}"), "--allow cache").assert_printed("make it first");
}

#[test]
fn a_wrapper_can_use_a_venv_in_the_working_folder() {
    let dir = TestDir::new();
    dir.run("mkdir -p .venv/bin && touch .venv/pyvenv.cfg && cp /bin/sh .venv/bin/python");
    play(&dir, "exec .venv/bin/python -c 'echo Print started'", "");
    assert_eq!(dir.prints()[0].text, "started");
}
