//! Outputs that meet an awkward file or name: a crash log, a link, a redirection, or another run.

use std::os::unix::fs::PermissionsExt;

use crate::outputs::{dir_with_inputs, run_without_loss};
use crate::test_dir::{TestDir, kill_and_wait, wait_until};

#[test]
fn an_input_that_is_the_outputs_part_file_is_kept() {
    struct Case {
        arguments: &'static str,
        status: i32,
    }
    let cases = [
        Case {
            arguments: "convert x.rbl.part -o x.rbl",
            status: 3,
        },
        Case {
            arguments: "convert x.rbl.part --force -o x.rbl",
            status: 3,
        },
        Case {
            arguments: "convert x.rbl.part --detail full --game 1 --force -o x.rbl",
            status: 0,
        },
        Case {
            arguments: "clip x.rbl.part --game 1 --force -o x.rbl",
            status: 0,
        },
        Case {
            arguments: "run hunter sniper --like x.rbl.part --force -o x.rbl",
            status: 2,
        },
        Case {
            arguments: "shrink x.rbl.part --force -o x.rbl -- ./fails {}",
            status: 0,
        },
    ];
    let dir = dir_with_inputs();
    dir.run("rebattle run hunter sniper --games 40 --seed 1 -o long.rbl && head -c 50000 long.rbl > x.rbl.part");
    for Case { arguments, status } in cases {
        let line = format!("rebattle {arguments}");
        assert_eq!(run_without_loss(&dir, &line), Some(status), "{line}");
    }
}

#[test]
fn a_crash_log_is_recovered_whole_under_its_own_name() {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper --games 100 --seed 1 -o long.rbl && head -c 200000 long.rbl > x.rbl.part");
    dir.run_expecting(3, "rebattle convert x.rbl.part -o x.rbl");
    let crashed = dir.run_expecting(3, "rebattle verify x.rbl.part --json").json();
    let recovered = dir.run_expecting(3, "rebattle verify x.rbl --json").json();
    assert_eq!(recovered["ticks"], crashed["ticks"]);
    assert!(recovered["ticks"].as_u64().unwrap() > 20_000);
}

#[test]
fn a_refused_run_leaves_a_crash_log_even_with_force() {
    let dir = dir_with_inputs();
    dir.run("head -c 900 a.rbl > crash.rbl.part && echo 'exit 0' > unrunnable");
    let before = dir.read_all_files();
    dir.run_expecting(2, "rebattle run ./unrunnable idle -o crash.rbl --force")
        .assert_printed("error: ./unrunnable");
    dir.run_expecting(2, "rebattle run idle idle --games 0 -o crash.rbl --force");
    assert!(dir.read_all_files() == before);
}

#[test]
fn forcing_a_log_spares_what_its_names_are_linked_to() {
    let line = "ln -s a.rbl x.rbl && ln b.rbl x.rbl.part && rebattle run idle idle --set timeout=1 -o x.rbl --force";
    assert_eq!(run_without_loss(&dir_with_inputs(), line), Some(0));
}

#[test]
fn two_outputs_are_never_one_file() {
    let dir = dir_with_inputs();
    let lines = [
        "rebattle rtb -t cup.txt -l same -s same",
        "rebattle rtb -t cup.txt -m same -s folder/../same",
        "ln -s same link && rebattle rtb -t cup.txt -l same -s link",
        "touch same && ln same link && rebattle rtb -t cup.txt -l same -m link",
        "ln -s x.toml x.svg && rebattle layouts points.toml -o x.toml --plot x.svg",
        "ln -s x.svg x.png && rebattle plot a.rbl -o x.svg -o x.png",
    ];
    for line in lines {
        dir.run_expecting(2, line).assert_printed("are one file");
        dir.run("rm -f same link x.*");
    }
}

#[test]
fn a_file_that_the_shell_has_opened_is_added_to() {
    let dir = dir_with_inputs();
    let outputs = [
        "/dev/stdout >> all.txt",
        "/dev/stderr 2>> all.txt",
        "/dev/fd/3 3>> all.txt",
        "all.txt >> all.txt",
    ];
    for output in outputs {
        dir.write("all.txt", "before\n");
        dir.run(&format!("rebattle rtb -t cup.txt --seed 1 -s {output}"));
        let text = dir.read_text("all.txt");
        assert!(text.starts_with("before\n"), "{output}");
        assert!(text.contains("Seq: 1  Game: 1"), "{output}");
    }
}

#[test]
fn a_page_on_standard_output_has_nothing_mixed_in() {
    let dir = dir_with_inputs();
    assert_eq!(dir.run("rebattle view a.rbl").stderr, "");
    assert_eq!(dir.run("rebattle view a.rbl -o /dev/stdout > b.html").stderr, "");
    assert!(dir.read("a.html") == dir.read("b.html"));
}

#[test]
fn a_dash_for_standard_output_is_checked_like_any_name() {
    let dir = dir_with_inputs();
    dir.write("duel.txt", "Robots: idle idle\nArenas: ring\n");
    let before = dir.read_all_files();
    dir.run_expecting(2, "rebattle rtb -t duel.txt -l - >> a.rbl");
    dir.run_expecting(2, "rebattle rtb -t duel.txt -s STDOUT >> duel.txt");
    assert!(dir.read_all_files() == before);
}

#[test]
fn a_full_disk_under_standard_output_is_an_error() {
    dir_with_inputs()
        .run_expecting(2, "rebattle info a.rbl > /dev/full")
        .assert_printed("No space left");
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_any_robot_starts() {
    let dir = dir_with_inputs();
    // If the robot starts, this file changes, which counts as a loss.
    dir.write("starts.txt", "");
    dir.write_script("bot", "echo started >> starts.txt");
    for output in ["nowhere/x", "folder", "a.log/x", "/proc/x", "new/"] {
        for arguments in ["rtb -t cup.txt -l", "rtb -t cup.txt -m m.txt -s", "run ./bot idle -o"] {
            let line = format!("rebattle {arguments} {output}");
            assert_eq!(run_without_loss(&dir, &line), Some(2), "{line}");
        }
    }
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let dir = dir_with_inputs();
    let subcommands = [
        "view a.rbl -o x.gif",
        "view a.rbl -o x.RBL",
        "run idle idle -o x.log",
        "run idle idle -o x.rbl.part",
        "clip a.rbl -o x.toml",
        "shrink a.rbl -o x.toml -- ./fails {}",
        "layouts points.toml -o x.png",
        "rtb -t cup.txt -l x.rbl",
        "rtb -t cup.txt -s x.csv",
        "tournament idle idle -o x.rbl",
    ];
    let before = dir.file_names();
    for subcommand in subcommands {
        dir.run_expecting(2, &format!("rebattle {subcommand}"))
            .assert_printed(": expected ");
    }
    assert_eq!(dir.file_names(), before);
}

#[test]
fn a_name_that_promises_no_format_is_accepted() {
    let dir = TestDir::new();
    dir.run("rebattle run idle idle --set timeout=1 -o match.1");
    dir.run("rebattle view match.1 -o page");
    assert_eq!(dir.file_names(), ["match.1", "page"]);
}

#[test]
fn simultaneous_runs_each_find_a_name() {
    let dir = TestDir::new();
    dir.run("for seed in $(seq 12); do rebattle run hunter idle --games 5 --seed $seed & done; wait");
    let mut seeds: Vec<u64> = dir
        .file_names()
        .iter()
        .map(|name| dir.open_log(name).header.seed)
        .collect();
    seeds.sort();
    assert_eq!(seeds, Vec::from_iter(1..=12));
}

#[test]
fn a_log_that_is_being_recorded_is_not_taken_over() {
    let dir = TestDir::new();
    let first_run = dir.spawn("rebattle run idle idle --clock realtime -o x.rbl");
    wait_until("the name is reserved", || dir.file_size("x.rbl.part") > 0);
    dir.run_expecting(2, "rebattle run idle idle -o x.rbl --force")
        .assert_printed("another program is recording to it");
    kill_and_wait(first_run);
}

fn permission_bits(dir: &TestDir, name: &str) -> u32 {
    dir.path(name).metadata().unwrap().permissions().mode() & 0o7777
}

#[test]
fn a_replaced_file_stays_private() {
    let dir = dir_with_inputs();
    dir.run("rebattle view a.rbl && chmod 600 a.html b.rbl");
    dir.run("rebattle view a.rbl");
    dir.run("rebattle run idle idle -o b.rbl --force");
    assert_eq!(permission_bits(&dir, "a.html"), 0o600);
    assert_eq!(permission_bits(&dir, "b.rbl"), 0o600);
}

#[test]
fn a_replaced_file_stays_shared() {
    let dir = dir_with_inputs();
    dir.run("rebattle view a.rbl && chmod 664 a.html");
    dir.run("umask 022 && rebattle view a.rbl");
    assert_eq!(permission_bits(&dir, "a.html"), 0o664);
}
