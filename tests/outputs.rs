//! No output costs the user a file.

use crate::test_dir::TestDir;

/// Makes one input of each kind.
fn desk_with_inputs() -> TestDir {
    let desk = TestDir::new();
    desk.write("own.arena", "boundary -9 -9 9 9\ninner_circle 1 1 0 0 9\n");
    desk.write(
        "own.starts.toml",
        "points = [[-4, 0], [4, 0], [0, 4]]\n[layouts]\n2 = [[1, 2]]\n",
    );
    desk.write("points.toml", "points = [[-4, 0], [4, 0], [0, 4]]\n");
    desk.write("rules.toml", "timeout = 1\n");
    desk.write("duel.toml", "arena = 'own.arena'\nticks = 5\n[[robots]]\n[[robots]]\n");
    desk.write("cup.txt", "Robots: ./bot idle\nArenas: own.arena\n");
    desk.write(".rtbrc", "Timeout [s]: 1\n");
    desk.write_script("bot", "exec rebattle robot hunter");
    desk.write_script("fails", "exit 1");
    desk.run("rebattle run hunter idle --set timeout=1 --seed 1 -o a.rbl && cp a.rbl b.rbl && rebattle convert a.rbl -o a.log");
    desk.run("rebattle tournament hunter idle --set timeout=1 --seed 1 -o folder");
    desk
}

/// A subcommand that writes.
struct Writer {
    /// `OUT` stands for the output's name.
    line: &'static str,
    /// The output would usually have this name.
    output: &'static str,
    inputs: &'static [&'static str],
}

const fn writer(line: &'static str, output: &'static str, inputs: &'static [&'static str]) -> Writer {
    Writer { line, output, inputs }
}

const OF_A_TOURNAMENT: &[&str] = &["cup.txt", "bot", "own.arena", "own.starts.toml", ".rtbrc"];

const WRITERS: [Writer; 24] = [
    writer(
        "run ./bot idle --arena own.arena --rules rules.toml --force -o OUT",
        "x.rbl",
        &["bot", "own.arena", "own.starts.toml", "rules.toml"],
    ),
    writer(
        "run idle idle --starts points.toml --like a.rbl --force -o OUT",
        "x.rbl",
        &["points.toml", "a.rbl"],
    ),
    writer(
        "run --scenario duel.toml --rules rules.toml --force -o OUT",
        "x.rbl",
        &["duel.toml", "own.arena", "rules.toml"],
    ),
    writer("clip a.rbl --ticks 1..2 --force -o OUT", "x.rbl", &["a.rbl"]),
    writer(
        "shrink a.rbl --force -o OUT -- ./fails {}",
        "x.rbl",
        &["a.rbl", "fails"],
    ),
    writer("convert a.rbl --force -o OUT", "x.rbl", &["a.rbl"]),
    writer("convert a.rbl --force -o OUT", "x.toml", &["a.rbl"]),
    writer("convert a.rbl --force -o OUT", "x.log", &["a.rbl"]),
    writer("convert a.log --force -o OUT", "x.log", &["a.log"]),
    writer("convert duel.toml --force -o OUT", "x.rbl", &["duel.toml", "own.arena"]),
    writer(
        "convert duel.toml --force -o OUT",
        "x.toml",
        &["duel.toml", "own.arena"],
    ),
    writer("convert folder --force -o OUT", "x.log", &["folder/sequence-001.rbl"]),
    writer("view a.rbl -o OUT", "x.html", &["a.rbl"]),
    writer("view a.log -o OUT", "x.html", &["a.log"]),
    writer(
        "plot a.log folder -o OUT",
        "x.svg",
        &["a.log", "folder/sequence-001.rbl"],
    ),
    writer("diff a.rbl b.rbl --plot OUT", "x.svg", &["a.rbl", "b.rbl"]),
    writer(
        "verify a.rbl folder --plot OUT",
        "x.svg",
        &["a.rbl", "folder/sequence-001.rbl"],
    ),
    writer(
        "layouts own.arena --rules rules.toml --force -o OUT",
        "x.toml",
        &["own.arena", "own.starts.toml", "rules.toml"],
    ),
    writer("layouts points.toml --force -o OUT", "x.toml", &["points.toml"]),
    writer(
        "layouts own.arena --players 2 --trials 2 --robot ./bot --set timeout=1 --plot OUT",
        "x.svg",
        &["own.arena", "own.starts.toml", "bot"],
    ),
    writer("rtb -t cup.txt -l OUT", "x.log", OF_A_TOURNAMENT),
    writer("rtb -t cup.txt -s OUT", "x.stat", OF_A_TOURNAMENT),
    writer("rtb -t cup.txt -m OUT", "x.messages", OF_A_TOURNAMENT),
    writer("rtb -t cup.txt -o rules.toml -m OUT", "x.messages", &["rules.toml"]),
];

/// These subcommands choose their outputs' names themselves.
const NAMING_WRITERS: [Writer; 4] = [
    writer("view a.rbl", "a.html", &["a.rbl"]),
    writer("rtb -r a.log", "a.log.html", &["a.log"]),
    writer(
        "tournament cup.txt --rules .rtbrc --seed 1 -o new",
        "new/sequence-001.rbl",
        OF_A_TOURNAMENT,
    ),
    writer("verify --bless duel.toml", "duel.rbl", &["duel.toml", "own.arena"]),
];

/// Runs a line of shell, after which every file that was there must be as it was. Then removes what is new.
#[track_caller]
fn assert_nothing_is_lost(desk: &TestDir, line: &str) -> Option<i32> {
    let before = desk.read_all_files();
    let status = desk.run_for_status(line);
    let after = desk.read_all_files();
    for (name, contents) in &before {
        assert!(after.get(name) == Some(contents), "{name} is lost by: {line}");
    }
    for name in after.keys().filter(|name| !before.contains_key(*name)) {
        assert!(!name.contains(".rebattle-"), "{name} is left by: {line}");
        std::fs::remove_file(desk.path(name)).unwrap();
    }
    status
}

#[test]
fn no_output_replaces_an_input_by_name_by_link_or_by_part() {
    let desk = desk_with_inputs();
    std::fs::create_dir(desk.path("new")).unwrap();
    for Writer { line, output, inputs } in WRITERS.iter().chain(&NAMING_WRITERS) {
        let aimed_at = |name: &str| format!("rebattle {}", line.replace("OUT", name));
        assert_eq!(assert_nothing_is_lost(&desk, &aimed_at(output)), Some(0), "{line}");
        for input in *inputs {
            if line.contains("OUT") {
                assert_eq!(
                    assert_nothing_is_lost(&desk, &aimed_at(input)),
                    Some(2),
                    "{line}: {input}"
                );
            }
            for link in ["ln -s", "ln"] {
                let linked = format!("{link} \"$PWD/{input}\" {output}");
                let status = assert_nothing_is_lost(&desk, &format!("{linked} && {}", aimed_at(output)));
                assert_eq!(status, Some(2), "{line}: {linked}");
                assert_nothing_is_lost(&desk, &format!("{linked}.part && {}", aimed_at(output)));
            }
        }
    }
}

#[test]
fn an_input_that_is_the_outputs_part_file_is_kept() {
    let desk = desk_with_inputs();
    desk.run("rebattle run hunter sniper --games 40 --seed 1 -o long.rbl && head -c 100000 long.rbl > x.rbl.part");
    let lines = [
        ("convert x.rbl.part", 3),
        ("convert x.rbl.part --force", 3),
        ("convert x.rbl.part --detail full --game 1 --force", 0),
        ("clip x.rbl.part --game 1 --force", 0),
        ("run hunter sniper --like x.rbl.part --force", 2),
    ];
    for (line, status) in lines {
        assert_eq!(
            assert_nothing_is_lost(&desk, &format!("rebattle {line} -o x.rbl")),
            Some(status),
            "{line}"
        );
    }
    assert_eq!(
        assert_nothing_is_lost(&desk, "rebattle shrink x.rbl.part --force -o x.rbl -- ./fails {}"),
        Some(0)
    );
}

#[test]
fn a_crash_log_is_recovered_whole_under_its_own_name() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter sniper --games 100 --seed 1 -o long.rbl && head -c 200000 long.rbl > x.rbl.part");
    desk.run_expecting(3, "rebattle convert x.rbl.part -o x.rbl");
    let ticks = |log: &str| {
        desk.run_expecting(3, &format!("rebattle verify {log} --json")).json()["ticks"]
            .as_u64()
            .unwrap()
    };
    assert!(ticks("x.rbl") == ticks("x.rbl.part") && ticks("x.rbl") > 20_000);
}

#[test]
fn no_output_replaces_a_log_unless_it_is_forced() {
    let desk = desk_with_inputs();
    desk.run("cp a.rbl kept.dat && cp a.log kept-text.dat");
    for Writer { line, output, .. } in &WRITERS {
        // A text log of the original's flags replaces an earlier one, as old scripts expect.
        let logs = if line.ends_with("-l OUT") {
            &["kept.dat"][..]
        } else {
            &["kept.dat", "kept-text.dat"]
        };
        let command = format!("rebattle {}", line.replace(" --force", "").replace("OUT", output));
        for log in logs {
            for link in ["ln -s", "ln"] {
                assert_eq!(
                    assert_nothing_is_lost(&desk, &format!("{link} {log} {output} && {command}")),
                    Some(2),
                    "{line}"
                );
            }
        }
    }
    desk.run("rebattle rtb -t cup.txt -l games.log --seed 1 && rebattle rtb -t cup.txt -l games.log --seed 2");
}

#[test]
fn forcing_a_log_spares_what_its_names_are_linked_to() {
    let desk = desk_with_inputs();
    let line = "ln -s a.rbl x.rbl && ln b.rbl x.rbl.part && rebattle run idle idle --set timeout=1 -o x.rbl --force";
    assert_eq!(assert_nothing_is_lost(&desk, line), Some(0));
}

#[test]
fn two_outputs_are_never_one_file() {
    let desk = desk_with_inputs();
    let lines = [
        "rebattle rtb -t cup.txt -l same -s same",
        "rebattle rtb -t cup.txt -m same -s folder/../same",
        "ln -s same link && rebattle rtb -t cup.txt -l same -s link",
        "touch same && ln same link && rebattle rtb -t cup.txt -l same -m link",
        "ln -s x.toml x.svg && rebattle layouts points.toml -o x.toml --plot x.svg",
        "ln -s x.svg x.png && rebattle plot a.rbl -o x.svg -o x.png",
    ];
    for line in lines {
        desk.run_expecting(2, &format!("rm -f same link x.*; {line}"))
            .assert_printed("are one file");
    }
}

#[test]
fn a_file_that_the_shell_has_opened_is_added_to() {
    let desk = desk_with_inputs();
    for redirection in [
        "/dev/stdout >> all.txt",
        "/dev/stderr 2>> all.txt",
        "/dev/fd/3 3>> all.txt",
        "all.txt >> all.txt",
    ] {
        desk.run(&format!(
            "echo before > all.txt && rebattle rtb -t cup.txt --seed 1 -s {redirection}"
        ));
        assert!(
            desk.read_text("all.txt").starts_with("before\n") && desk.read_text("all.txt").contains("Seq: 1  Game: 1")
        );
    }
    assert_eq!(
        desk.run("rebattle view a.rbl && rebattle view a.rbl -o /dev/stdout > b.html && cmp a.html b.html")
            .stderr,
        ""
    );
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_any_robot_starts() {
    let desk = desk_with_inputs();
    desk.write_script("bot", "touch started");
    for output in ["nowhere/x", "folder", "a.log/x", "/proc/x", "new/"] {
        for line in ["rtb -t cup.txt -l", "rtb -t cup.txt -m m.txt -s", "run ./bot idle -o"] {
            assert_eq!(
                assert_nothing_is_lost(
                    &desk,
                    &format!("rebattle {line} {output}; s=$?; test -e started || exit $s")
                ),
                Some(2)
            );
        }
    }
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let desk = desk_with_inputs();
    let lines = [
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
    let before = desk.file_names();
    for line in lines {
        desk.run_expecting(2, &format!("rebattle {line}"))
            .assert_printed(": expected ");
    }
    assert_eq!(desk.file_names(), before);
    desk.run("rebattle run idle idle --set timeout=1 -o match.1 && rebattle view match.1 -o page");
}

#[test]
fn the_demo_replaces_no_file_that_it_finds() {
    let desk = TestDir::new();
    desk.write("own/match.html", "my page");
    desk.run_expecting(2, "rebattle demo -o own")
        .assert_printed("own/match.html exists");
    assert_eq!(
        desk.read_all_files(),
        [("own/match.html".to_owned(), b"my page".to_vec())].into()
    );
}

#[test]
fn simultaneous_runs_each_find_a_name() {
    let desk = TestDir::new();
    desk.run("for seed in $(seq 12); do rebattle run hunter idle --games 5 --seed $seed & done; wait");
    let mut seeds = Vec::from_iter(desk.file_names().iter().map(|name| desk.open_log(name).header.seed));
    seeds.sort();
    assert_eq!(seeds, Vec::from_iter(1..=12));
}

#[test]
fn a_log_that_is_being_recorded_is_not_taken_over() {
    let desk = TestDir::new();
    let mut first = desk.spawn("rebattle run idle idle --clock realtime -o x.rbl");
    crate::test_dir::wait_until("the name is reserved", || {
        desk.path("x.rbl.part").metadata().is_ok_and(|it| it.len() > 0)
    });
    desk.run_expecting(2, "rebattle run idle idle -o x.rbl --force")
        .assert_printed("another program is recording to it");
    first.kill().and_then(|()| first.wait()).unwrap();
}

#[test]
fn a_replaced_file_stays_private() {
    let desk = desk_with_inputs();
    desk.run("rebattle view a.rbl && chmod 600 a.html b.rbl && rebattle view a.rbl && rebattle run idle idle -o b.rbl --force");
    assert_eq!(desk.run("stat -c %a a.html b.rbl").stdout, "600\n600\n");
}

#[test]
fn a_replaced_file_stays_shared() {
    let desk = desk_with_inputs();
    desk.run("umask 022 && rebattle view a.rbl && chmod 664 a.html && rebattle view a.rbl");
    assert_eq!(desk.run("stat -c %a a.html").stdout, "664\n");
}

#[test]
fn a_refused_run_leaves_a_crash_log_even_with_force() {
    let desk = desk_with_inputs();
    desk.run("head -c 900 a.rbl > crash.rbl.part && echo 'exit 0' > unrunnable");
    let before = desk.read_all_files();
    desk.run_expecting(2, "rebattle run ./unrunnable idle -o crash.rbl --force")
        .assert_printed("error: ./unrunnable");
    desk.run_expecting(2, "rebattle run idle idle --games 0 -o crash.rbl --force");
    assert!(desk.read_all_files() == before);
}

#[test]
fn a_dash_for_standard_output_is_checked_like_any_name() {
    let desk = desk_with_inputs();
    desk.write("duel.txt", "Robots: idle idle\nArenas: ring\n");
    let before = desk.read_all_files();
    desk.run_expecting(2, "rebattle rtb -t duel.txt -l - >> a.rbl");
    desk.run_expecting(2, "rebattle rtb -t duel.txt -s STDOUT >> duel.txt");
    assert!(desk.read_all_files() == before);
}
