//! Only a robot's own act is a forfeit, and a tournament keeps nothing that anything else decided.

use nix::sys::signal::Signal;

use crate::test_dir::{TestDir, send_signal, wait_until};

/// Makes a robot that runs `at_start` whenever a game starts.
fn robot(dir: &TestDir, name: &str, at_start: &str) {
    let introduction = "echo Name Bot; echo Colour 1 2";
    let cases = format!("Initialize) {introduction} ;;\nGameStarts) {at_start} ;;\nExitRobot) exit ;;");
    dir.write_script(
        name,
        &format!("echo RobotOption 3 0\nwhile read -r message _; do case $message in\n{cases}\nesac; done"),
    );
}

/// Returns shell that runs `act` in the robot's nth game of all, as counted in a file.
fn in_game(nth: u32, act: &str) -> String {
    format!("echo >> count; if [ $(wc -l < count) = {nth} ]; then {act}; fi")
}

const CUP: &str = "rebattle tournament ./bot idle --sequences 4 --games 2 --set timeout=1 --seed 1 --jobs 1";
/// The robots that play the part of the world outside must be able to reach it.
const TRUSTED_CUP: &str =
    "rebattle tournament ./bot idle --sequences 4 --games 2 --set timeout=1 --seed 1 --jobs 1 --trust all";

/// Counts the forfeits in a folder's logs, finished or not.
fn forfeits(dir: &TestDir, folder: &str) -> usize {
    let events = dir.run(&format!(
        "for log in {folder}/*; do rebattle dump $log --events; done; true"
    ));
    events.stdout.matches("\"forfeit\"").count()
}

#[test]
fn too_few_open_files_never_change_a_result() {
    let dir = TestDir::new();
    robot(&dir, "bot", "echo Accelerate 1");
    let cup = "rebattle tournament a=./bot b=./bot c=./bot --set timeout=1 --seed 1";
    dir.run(&format!("{cup} -o plain"));
    let mut statuses = std::collections::BTreeSet::new();
    for limit in (8..60).chain((60..120).step_by(5)) {
        let status = dir.run_for_status(&format!("rm -rf short; ulimit -n {limit}; {cup} --jobs 2 -o short"));
        dir.run(&format!("{cup} -o short && diff -r plain short"));
        statuses.insert(status);
    }
    assert_eq!(statuses, [Some(0), Some(2)].into());
}

#[test]
fn a_robot_that_dies_when_memory_is_short_does_not_forfeit() {
    let dir = TestDir::new();
    robot(&dir, "bot", "exit 1");
    dir.run_expecting(2, &format!("ulimit -v 250000; {CUP} -o cup"))
        .assert_printed("the system is short of");
    assert_eq!(forfeits(&dir, "cup"), 0);
}

#[test]
fn a_robot_that_cannot_start_under_a_memory_limit_does_not_forfeit() {
    let dir = TestDir::new();
    dir.write_script(
        "bot",
        "[ $(ulimit -v) = unlimited ] || exit 1\nexec rebattle robot hunter",
    );
    dir.run_expecting(2, &format!("ulimit -v 4000000; {CUP} -o cup"))
        .assert_printed("under a limit of 3906 MiB");
    dir.run(&format!("{CUP} -o cup"));
    assert_eq!(forfeits(&dir, "cup"), 0);
}

#[test]
fn a_log_that_another_tournament_writes_meanwhile_is_not_kept() {
    let dir = TestDir::new();
    dir.run("rebattle tournament hunter sniper --seed 2 -o other");
    dir.write_script("bot", "cp other/* cup\nexec rebattle robot hunter");
    dir.run_expecting(2, "rebattle tournament ./bot idle --trust all --seed 1 -o cup")
        .assert_printed("is of a different tournament");
}

#[test]
fn too_few_processes_never_change_a_result() {
    let dir = TestDir::new();
    // The limit binds only a user who is not root, and counts all of that user's processes. So root borrows an unused one.
    let is_root = dir.run("id -u").stdout == "0\n";
    let (as_user, limits) = if is_root {
        ("setpriv --reuid 54321 --regid 54321 --clear-groups", 1..9)
    } else {
        ("", 1..2)
    };
    robot(&dir, "bot", "sleep 0 | sleep 0 | sleep 0");
    dir.run(&format!("{CUP} -o plain && cp $(command -v rebattle) . && chmod 777 ."));
    for limit in limits {
        let status = dir.run_for_status(&format!(
            "rm -rf short; {as_user} prlimit --nproc={limit} ./{CUP} -o short"
        ));
        assert!(
            status == Some(2) || (status == Some(0) && limit > 3),
            "{limit}: {status:?}"
        );
        dir.run(&format!("{CUP} -o short && diff -r plain short"));
    }
}

#[test]
fn a_host_that_runs_out_of_memory_says_so() {
    let dir = TestDir::new();
    dir.run(&format!(
        "rebattle run {} --set arena_scale=3 --set timeout=100 --seed 1 -o a.rbl",
        "idle ".repeat(100)
    ));
    dir.run_expecting(2, "ulimit -d 20000; RAYON_NUM_THREADS=1 rebattle view a.rbl")
        .assert_printed("out of memory");
}

#[test]
fn a_stop_that_reaches_the_robot_first_is_no_forfeit() {
    // The robot dies as a service manager would have it die, and the host hears of the stop only a little later.
    for death in ["kill -TERM $$", "exit 143", "exit 0"] {
        let dir = TestDir::new();
        robot(&dir, "bot", &in_game(3, &format!("touch stopping; {death}")));
        let cup = TRUSTED_CUP.replace("--sequences 4", "--sequences 100000");
        let mut host = dir.spawn(&format!("{cup} -o cup"));
        wait_until("the next sequence is under way", || {
            dir.path("cup/sequence-000003.rbl").exists()
        });
        send_signal(&host, Signal::SIGTERM);
        assert_eq!(host.wait().unwrap().code(), Some(143));
        assert!(dir.path("stopping").exists() && dir.path("cup/sequence-000001.rbl").exists());
        assert_eq!(forfeits(&dir, "cup"), 0, "{death}");
    }
}

#[test]
fn a_stop_that_reaches_both_leaves_no_forfeit_in_a_run() {
    for order in ["kill -TERM $PPID $$", "kill -TERM $PPID; exit"] {
        let dir = TestDir::new();
        robot(&dir, "bot", &in_game(2, order));
        dir.run_expecting(
            143,
            "mkdir out; rebattle run ./bot idle --trust all --games 2 --set timeout=1 --seed 1 -o out/a.rbl",
        );
        dir.run("rebattle verify out").assert_printed("stopped early");
        assert_eq!(forfeits(&dir, "out"), 0);
    }
}

#[test]
fn a_robot_that_is_killed_once_plays_its_sequence_again() {
    let dir = TestDir::new();
    robot(&dir, "bot", &in_game(4, "kill -KILL $$"));
    dir.run(&format!(
        "{TRUSTED_CUP} -o cup && {TRUSTED_CUP} -o plain && diff -r plain cup"
    ));
    assert_eq!(forfeits(&dir, "cup"), 0);
}

#[test]
fn a_robot_that_always_kills_itself_forfeits() {
    let dir = TestDir::new();
    robot(&dir, "bot", "kill -KILL $$");
    dir.run(&format!("{CUP} -o cup"))
        .assert_printed("was killed by SIGKILL: 8 times");
    assert_eq!(forfeits(&dir, "cup"), 8);
}

#[test]
fn a_robot_that_cannot_be_started_is_refused_before_anything_is_played() {
    let dir = TestDir::new();
    dir.write("plain", "#!/bin/sh\n");
    dir.write_script("wrapper", "exec ./gone");
    dir.run("printf '#!/nowhere/python\\n' > orphan && chmod +x orphan && mkfifo pipe");
    let cases = [
        ("plain", "chmod +x"),
        ("pipe", "not an executable file"),
        ("orphan", "#! line"),
        ("wrapper", "./gone"),
    ];
    for (name, cause) in cases {
        dir.run_expecting(2, &format!("rebattle tournament hunter idle ./{name} -o out"))
            .assert_printed(cause);
        dir.run_expecting(2, &format!("rebattle run ./{name} idle -o out.rbl"))
            .assert_printed(cause);
    }
    dir.run("test -z \"$(find . -name '*.rbl*')\"");
}

#[test]
fn a_robot_that_changes_midway_is_not_mixed_in() {
    let dir = TestDir::new();
    robot(
        &dir,
        "bot",
        &format!("echo Print first; {}", in_game(3, "cp bot old; mv new bot; exit")),
    );
    robot(&dir, "new", "echo Print second");
    dir.run_expecting(2, &format!("{TRUSTED_CUP} -o cup"))
        .assert_printed("./bot: the robot's file has changed");
    assert_eq!(dir.run("ls cup").stdout, "sequence-001.rbl\n");
    dir.run_expecting(2, &format!("{TRUSTED_CUP} -o cup"))
        .assert_printed("the robot bot has changed");
    dir.run(&format!("mv old bot && {TRUSTED_CUP} -o cup"))
        .assert_printed("kept 1 finished sequence");
}

#[test]
fn a_robot_that_is_changed_and_changed_back_plays_its_sequence_again() {
    let dir = TestDir::new();
    robot(&dir, "bot", &in_game(3, "cp bot same; mv same bot; echo Print spoilt"));
    dir.run(&format!(
        "{TRUSTED_CUP} -o cup && {TRUSTED_CUP} -o plain && diff -r plain cup"
    ));
}

#[test]
fn a_run_stops_before_it_would_start_a_changed_robot() {
    let dir = TestDir::new();
    robot(&dir, "bot", "mv new bot; exit");
    robot(&dir, "new", "true");
    dir.run_expecting(2, "rebattle run ./bot idle --trust all --games 3 -o a.rbl")
        .assert_printed("has changed");
    dir.run("rebattle verify a.rbl")
        .assert_printed("stopped early")
        .assert_printed("1 game");
}
