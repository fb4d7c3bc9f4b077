//! A robot's mistake gives one line of warning, which names the cause and says what to do.

use crate::test_dir::TestDir;

/// Plays a robot, and returns the one warning that it must give rise to.
#[track_caller]
fn only_warning(dir: &TestDir, robot: &str) -> String {
    let printed = dir.run(&format!(
        "rebattle run bot={robot} idle --set timeout=30 --seed 1 -o game.rbl"
    ));
    assert_eq!(printed.stderr.lines().count(), 1, "{}", printed.stderr);
    printed.stderr
}

/// Builds a robot in C that runs `on_info` on each tick, and flushes its output only once.
fn build_unflushed_robot(dir: &TestDir, on_info: &str) {
    let source = format!(
        r#"#include <stdio.h>
        #include <string.h>
        int main(void) {{
            char line[256];
            puts("RobotOption 3 0");
            fflush(stdout);
            while (fgets(line, sizeof line, stdin) && strncmp(line, "ExitRobot", 9) != 0) {{
                if (strncmp(line, "Initialize", 10) == 0) puts("Name Forgetful Colour 1 2");
                if (strncmp(line, "Info 1 ", 7) == 0) puts("Shoot 1");
                if (strncmp(line, "Info", 4) == 0) {{ {on_info} }}
            }}
        }}"#
    );
    dir.write("robot.c", source);
    dir.run("cc -o robot robot.c");
}

#[test]
fn a_forgotten_flush_is_named_when_the_buffer_fills() {
    let dir = TestDir::new();
    build_unflushed_robot(&dir, r#"puts("Accelerate 1");"#);
    let warning = only_warning(&dir, "robot");
    assert!(
        warning.contains("bot does not flush its output") && warning.contains("fflush"),
        "{warning}"
    );
}

#[test]
fn a_forgotten_flush_is_named_when_the_buffer_never_fills() {
    let dir = TestDir::new();
    build_unflushed_robot(&dir, "");
    assert!(only_warning(&dir, "robot").contains("bot does not flush its output"));
}

#[test]
fn a_slow_start_is_named_and_the_rule_mends_it() {
    let dir = TestDir::new();
    dir.write_script("robot", "echo RobotOption 3 0; sleep 3; exec rebattle robot idle");
    let warning = only_warning(&dir, "robot");
    assert!(
        warning.contains("bot was slow to start") && warning.contains("--set startup_time=10"),
        "{warning}"
    );
    assert_eq!(
        dir.run("rebattle run robot idle --set startup_time=10 -o other.rbl")
            .stderr,
        ""
    );
}

#[test]
fn an_unreadable_number_is_warned_of_and_kept_in_the_log() {
    let dir = TestDir::new();
    dir.run("sed 's/Shoot 30/Shoot lots/' $ROOT/robots/examples/turret.sh > robot && chmod +x robot");
    assert!(
        only_warning(&dir, "robot")
            .contains(r#"bot sent a number that can't be read, which counts as 0 ("Shoot lots")"#)
    );
    dir.run("rebattle dump game.rbl --messages")
        .assert_printed(r#""kind":"sent","text":"Shoot lots""#);
}

#[test]
fn a_robot_that_computes_for_ever_gives_one_line() {
    let dir = TestDir::new();
    let warning = only_warning(&dir, &dir.write_subject_robot("computes-for-ever"));
    assert!(
        warning.contains("bot computed past its turn's CPU allowance, and was late: "),
        "{warning}"
    );
}

#[test]
fn a_robot_without_a_name_gives_one_line() {
    let dir = TestDir::new();
    assert!(only_warning(&dir, &dir.write_subject_robot("nameless")).contains("bot gave no Name at start-up"));
}

#[test]
fn a_rerun_says_at_which_tick_a_program_is_stuck() {
    let dir = TestDir::new();
    let recorded = dir.write_subject_robot("blocking");
    let stuck = dir.write_subject_robot("computes-for-ever");
    dir.run(&format!("rebattle run {recorded} idle --set timeout=1 -o game.rbl"));
    let printed = dir.run_expecting(1, &format!("rebattle rerun game.rbl --robot 1 -- ./{stuck}"));
    assert_eq!(
        printed.stdout,
        "the program is stuck in game 1 at tick 6; to look, add --game 1 --pause-at 6\n"
    );
}
