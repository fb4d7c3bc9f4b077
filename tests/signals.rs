//! Signals leave no temporary file, and lose no finished work.

use std::os::unix::process::ExitStatusExt;

use nix::sys::signal::Signal;

use crate::test_dir::{TestDir, paths_in, send_signal, wait_until};

const STOP_SIGNALS: [Signal; 3] = [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP];

/// Whether a folder has a file with something in it. The files are not read, since they may be changing.
fn has_written_file(dir: &TestDir, folder: &str) -> bool {
    let files = paths_in(dir.path(folder));
    files
        .iter()
        .any(|file| file.metadata().is_ok_and(|metadata| metadata.len() > 0))
}

fn is_empty(dir: &TestDir, folder: &str) -> bool {
    paths_in(dir.path(folder)).is_empty()
}

#[test]
fn a_half_written_file_is_removed() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper spinner rammer --games 1000 --seed 1 -o a.rbl && mkdir out");
    for signal in STOP_SIGNALS {
        for output in ["out/x.log", "out/x.rbl --detail full"] {
            let mut convert = dir.spawn(&format!("rebattle convert a.rbl -o {output}"));
            wait_until("writing begins", || has_written_file(&dir, "out"));
            send_signal(&convert, signal);
            assert_eq!(convert.wait().unwrap().signal(), Some(signal as i32));
            assert_eq!(dir.file_names(), ["a.rbl"]);
        }
    }
}

#[test]
fn a_file_size_limit_is_an_error_and_leaves_nothing() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper --games 3 --seed 1 -o a.rbl");
    let subcommands = [
        "view a.rbl",
        "plot a.rbl -o x.png",
        "convert a.rbl -o x.log",
        "clip a.rbl --game 1 -o x.rbl",
    ];
    for subcommand in subcommands {
        dir.run_expecting(2, &format!("ulimit -f 1; rebattle {subcommand}"))
            .assert_printed("File too large");
        assert_eq!(dir.file_names(), ["a.rbl"]);
    }
}

#[test]
fn scratch_folders_are_removed() {
    let dir = TestDir::new();
    dir.write("cup.txt", "Robots: hunter sniper\nArenas: ring\nSequences: 1000000\n");
    dir.run("rebattle run hunter sniper --seed 1 -o a.rbl && mkdir scratch");
    let subcommands = [
        "rtb -t cup.txt -s x.stat",
        "shrink a.rbl -o x.rbl -- sh -c 'sleep 100 # {}'",
    ];
    for signal in STOP_SIGNALS {
        for subcommand in subcommands {
            let mut job = dir.spawn(&format!("env TMPDIR=scratch rebattle {subcommand}"));
            wait_until("there is a scratch folder", || !is_empty(&dir, "scratch"));
            send_signal(&job, signal);
            assert!(!job.wait().unwrap().success());
            assert!(is_empty(&dir, "scratch"), "{subcommand}");
        }
    }
}

#[test]
fn a_signal_that_comes_twice_still_closes_the_log() {
    let dir = TestDir::new();
    let robot = dir.write_subject_robot("ignores-exit");
    let mut run = dir.spawn(&format!("rebattle run {robot} idle --clock realtime -o x.rbl"));
    wait_until("the first ticks are saved", || dir.file_size("x.rbl.part") > 0);
    // The host waits a while for the robot to exit, which is long enough for it to get many signals.
    wait_until("the run ends", || {
        send_signal(&run, Signal::SIGHUP);
        run.try_wait().unwrap().is_some()
    });
    let report = dir.run("rebattle verify x.rbl --json").first_report();
    assert_eq!(report["stopped_early"], true);
}

#[test]
fn a_hang_up_changes_nothing_under_nohup() {
    let dir = TestDir::new();
    let mut run = dir.spawn("nohup rebattle run idle idle --clock realtime --set timeout=1 -o x.rbl");
    wait_until("the name is reserved", || {
        dir.exists("x.rbl.part") || dir.exists("x.rbl")
    });
    send_signal(&run, Signal::SIGHUP);
    assert!(run.wait().unwrap().success());
    let info = dir.run("rebattle info x.rbl --json").json();
    assert_eq!(info["games"][0]["finished"], true);
}

#[test]
fn a_stop_while_robots_start_leaves_no_log() {
    let dir = TestDir::new();
    dir.write_script("slow", "touch started; sleep 100");
    let mut run = dir.spawn("rebattle run ./slow idle --trust all --set startup_time=100 -o x.rbl");
    wait_until("the robot starts", || dir.exists("started"));
    send_signal(&run, Signal::SIGTERM);
    assert_eq!(run.wait().unwrap().code(), Some(143));
    assert!(!dir.exists("x.rbl"));
    assert!(!dir.exists("x.rbl.part"));
}
