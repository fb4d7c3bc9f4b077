//! `rerun` feeds a program what a robot in a log was sent, so that its bug comes again.

use std::fs;
use std::io::{BufRead, BufReader};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use crate::test_dir::{TestDir, wait_until};

/// Makes `match.rbl`, in whose third game the first robot, `crashes-in-game-3.robot`, crashes. The second is `hunter`.
fn dir_with_crash() -> TestDir {
    let dir = TestDir::new();
    let robot = dir.write_subject_robot("crashes-in-game-3");
    dir.run(&format!(
        "rebattle run {robot} hunter --games 4 --set timeout=3 -o match.rbl"
    ))
    .assert_printed("game 3, tick 6");
    dir
}

#[test]
fn a_crash_in_game_3_comes_again_from_the_log_alone() {
    dir_with_crash()
        .run_expecting(
            1,
            "rebattle rerun match.rbl --robot Subject -- ./crashes-in-game-3.robot",
        )
        .assert_printed("was killed by SIGSEGV in game 3 at tick 6, as in the log")
        .assert_printed("the end is near");
}

#[test]
fn a_mended_robot_first_differs_where_the_old_one_crashed() {
    let dir = dir_with_crash();
    let mended = dir.write_subject_robot("blocking");
    dir.run_expecting(1, &format!("rebattle rerun match.rbl --robot 1 -- ./{mended}"))
        .assert_printed("first differ in game 3 at tick 6")
        .assert_printed("now:      Print 0.25");
}

#[test]
fn a_built_in_robot_answers_the_same_as_a_program() {
    dir_with_crash()
        .run("rebattle rerun match.rbl --robot hunter -- rebattle robot hunter")
        .assert_printed("no difference in 186 ticks");
}

#[test]
fn a_program_that_does_not_exist_is_refused() {
    dir_with_crash()
        .run_expecting(2, "rebattle rerun match.rbl --robot 1 -- ./nothing")
        .assert_printed("could not be started");
}

#[test]
fn a_program_in_the_working_directory_needs_its_path() {
    dir_with_crash()
        .run_expecting(2, "rebattle rerun match.rbl --robot 1 -- crashes-in-game-3.robot")
        .assert_printed("needs ./ before its name");
}

#[test]
fn a_clip_without_the_robots_start_up_is_refused() {
    let dir = dir_with_crash();
    dir.run("rebattle clip match.rbl --game 3 -o clip.rbl");
    dir.run_expecting(2, "rebattle rerun clip.rbl --robot 2 -- true")
        .assert_printed("use the whole log");
}

#[test]
fn a_rerun_is_fed_the_very_same_bytes() {
    let dir = TestDir::new();
    let robot = dir.write_subject_robot("sends-nonsense");
    dir.write_script("copies-input", &format!("echo RobotOption 3 0; tee copy | ./{robot}"));
    dir.run("rebattle run copies-input hunter --games 2 --set timeout=3 --allow copy -o match.rbl && mv copy played");
    dir.run("rebattle rerun match.rbl --robot 1 --allow copy -- ./copies-input && mv copy rerun");

    let played = dir.read_text("played");
    assert!(played.starts_with("Initialize 1 \nGameStarts \n"));
    assert!(played.contains("Warning 0"));
    assert_eq!(dir.read_text("rerun"), played);
}

fn is_stopped(process: Pid) -> bool {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    stat.contains(") T ")
}

#[test]
fn a_rerun_pauses_for_a_debugger() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper --seed 1 -o game.rbl");
    let mut rerun = dir.spawn("rebattle rerun game.rbl --robot 1 --pause-at 2s -- rebattle robot hunter");

    let mut stderr = BufReader::new(rerun.stderr.take().unwrap());
    let mut notice = String::new();
    stderr.read_line(&mut notice).unwrap();
    let process_id = notice
        .trim()
        .strip_prefix("paused before game 1, tick 40: process ")
        .unwrap();
    let robot = Pid::from_raw(process_id.parse().unwrap());

    wait_until("the robot stops", || is_stopped(robot));
    assert!(rerun.try_wait().unwrap().is_none());
    killpg(robot, Signal::SIGCONT).unwrap();
    assert!(rerun.wait().unwrap().success());
}
