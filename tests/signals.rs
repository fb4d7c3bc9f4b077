//! Signals leave no temporary file, and lose no finished work.

use std::os::unix::process::ExitStatusExt;

use nix::sys::signal::Signal;

use crate::test_dir::{TestDir, send_signal, wait_until};

const STOPS: [Signal; 3] = [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP];

/// Lists a folder's entries without reading them, since they may be changing.
fn entries(desk: &TestDir, folder: &str) -> Vec<std::fs::DirEntry> {
    std::fs::read_dir(desk.path(folder))
        .unwrap()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn a_half_written_file_is_removed() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter sniper spinner rammer --games 1000 --seed 1 -o a.rbl && mkdir out");
    for stop in STOPS {
        for output in ["out/x.log", "out/x.rbl --detail full"] {
            let mut convert = desk.spawn(&format!("rebattle convert a.rbl -o {output}"));
            wait_until("writing begins", || {
                entries(&desk, "out")
                    .iter()
                    .any(|it| it.metadata().is_ok_and(|it| it.len() > 0))
            });
            send_signal(&convert, stop);
            assert_eq!(convert.wait().unwrap().signal(), Some(stop as i32));
            assert_eq!(desk.file_names(), ["a.rbl"]);
        }
    }
}

#[test]
fn a_file_size_limit_is_an_error_and_leaves_nothing() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter sniper --games 3 --seed 1 -o a.rbl");
    for line in [
        "view a.rbl",
        "plot a.rbl -o x.png",
        "convert a.rbl -o x.log",
        "clip a.rbl --game 1 -o x.rbl",
    ] {
        desk.run_expecting(2, &format!("ulimit -f 1; rebattle {line}"))
            .assert_printed("File too large");
        assert_eq!(desk.file_names(), ["a.rbl"]);
    }
}

#[test]
fn scratch_folders_are_removed() {
    let desk = TestDir::new();
    desk.write("cup.txt", "Robots: hunter sniper\nArenas: ring\nSequences: 1000000\n");
    desk.run("rebattle run hunter sniper --seed 1 -o a.rbl && mkdir scratch");
    for stop in STOPS {
        for line in [
            "rtb -t cup.txt -s x.stat",
            "shrink a.rbl -o x.rbl -- sh -c 'sleep 100 # {}'",
        ] {
            let mut job = desk.spawn(&format!("env TMPDIR=scratch rebattle {line}"));
            wait_until("there is a scratch folder", || !entries(&desk, "scratch").is_empty());
            send_signal(&job, stop);
            assert!(!job.wait().unwrap().success());
            assert!(entries(&desk, "scratch").is_empty(), "{line}");
        }
    }
}

#[test]
fn a_signal_that_comes_twice_still_closes_the_log() {
    let desk = TestDir::new();
    desk.write_subject_robot("ignores-exit");
    let mut run = desk.spawn("rebattle run ignores-exit.robot idle --clock realtime -o x.rbl");
    wait_until("the first ticks are saved", || {
        desk.path("x.rbl.part").metadata().is_ok_and(|it| it.len() > 0)
    });
    // The robot's grace keeps the host busy for long enough to get many signals.
    wait_until("it ends", || {
        send_signal(&run, Signal::SIGHUP);
        run.try_wait().unwrap().is_some()
    });
    assert_eq!(
        desk.run("rebattle verify x.rbl --json").json()["reports"][0]["stopped_early"],
        true
    );
}

#[test]
fn a_hang_up_changes_nothing_under_nohup() {
    let desk = TestDir::new();
    let mut run = desk.spawn("nohup rebattle run idle idle --clock realtime --set timeout=1 -o x.rbl");
    wait_until("the name is reserved", || {
        desk.path("x.rbl.part").exists() || desk.path("x.rbl").exists()
    });
    send_signal(&run, Signal::SIGHUP);
    assert!(run.wait().unwrap().success());
    assert_eq!(
        desk.run("rebattle info x.rbl --json").json()["games"][0]["finished"],
        true
    );
}

#[test]
fn a_stop_while_robots_start_leaves_no_log() {
    let desk = TestDir::new();
    desk.write_script("slow", "touch started; sleep 100");
    let mut run = desk.spawn("rebattle run ./slow idle --set startup_time=100 -o x.rbl");
    wait_until("the robot starts", || desk.path("started").exists());
    send_signal(&run, Signal::SIGTERM);
    assert_eq!(run.wait().unwrap().code(), Some(143));
    assert!(!desk.path("x.rbl").exists() && !desk.path("x.rbl.part").exists());
}
