//! Files and names are read as people really type and save them.

use serde_json::json;

use crate::test_dir::TestDir;

const ARENA: &str = "\
scale 1.5
angle_unit degrees
boundary -9 -9 9 9
inner_circle 1 1 0 0 9
poly_curve 1 1 0.2 0 0 1 0 L 2 A 90 1 Q
";

const OPTIONS: &str = "\
Robot radius: 0.6
Mine colour: ff0000
Timeout [s]: 8
";

const TOURNAMENT: &str = "\
Robots: hunter sniper rammer
Arenas: own.arena ring
Games/Sequence: *
Robots/Sequence: 3
Sequences: 1
";

const SCENARIO: &str = "\
arena = \"own.arena\"
ticks = 30
[rules]
gravity = 5
[[robots]]
x = 4
y = 4
script = '''
1 Accelerate 1
9 Shoot 2
'''
[[robots]]
x = -4
y = 4
";

/// A way in which an editor or a person may save a text.
struct WayOfSaving {
    /// The files go in a folder of this name, so some of the names have spaces and letters beyond ASCII.
    name: &'static str,
    save: fn(&str) -> Vec<u8>,
}

const CLEAN: WayOfSaving = WayOfSaving {
    name: "clean",
    save: |text| text.into(),
};

const WAYS_OF_SAVING: [WayOfSaving; 10] = [
    WayOfSaving {
        name: "cr",
        save: |text| text.replace('\n', "\r").into(),
    },
    WayOfSaving {
        name: "crlf",
        save: |text| text.replace('\n', "\r\n").into(),
    },
    WayOfSaving {
        name: "bom",
        save: |text| format!("\u{feff}{text}").into(),
    },
    WayOfSaving {
        name: "utf-16",
        save: utf_16_with_bom,
    },
    WayOfSaving {
        name: "tabs",
        save: |text| text.replace(' ', "\t").into(),
    },
    WayOfSaving {
        name: "blank lines",
        save: |text| format!("\n{}", text.replace('\n', "\n\n")).into(),
    },
    WayOfSaving {
        name: "trailing spaces",
        save: |text| text.replace('\n', "  \n").into(),
    },
    WayOfSaving {
        name: "no final newline",
        save: |text| text.trim_end().into(),
    },
    WayOfSaving {
        name: "capitals",
        save: |text| text.to_uppercase().replace("OWN.ARENA", "own.arena").into(),
    },
    WayOfSaving {
        name: "små bokstäver",
        save: |text| text.to_lowercase().into(),
    },
];

fn utf_16_with_bom(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[derive(PartialEq)]
struct RecordedLogs {
    tournament: Vec<u8>,
    scenario: Vec<u8>,
}

/// Saves the four files in one way, and records the tournament and the scenario from them.
fn record_from_files(way: &WayOfSaving) -> RecordedLogs {
    let dir = TestDir::new();
    let folder = way.name;
    dir.write(&format!("{folder}/own.arena"), (way.save)(ARENA));
    dir.write(&format!("{folder}/options"), (way.save)(OPTIONS));
    dir.write(&format!("{folder}/cup"), (way.save)(TOURNAMENT));
    dir.write(&format!("{folder}/duel.toml"), (way.save)(SCENARIO));
    dir.run(&format!(
        "rebattle tournament '{folder}/cup' --rules '{folder}/options' --seed 1 -o out"
    ));
    dir.run(&format!("rebattle run --scenario '{folder}/duel.toml' -o duel.rbl"));
    RecordedLogs {
        tournament: dir.read("out/sequence-001.rbl"),
        scenario: dir.read("duel.rbl"),
    }
}

#[test]
fn every_way_of_saving_gives_the_same_logs() {
    let clean = record_from_files(&CLEAN);
    for way in &WAYS_OF_SAVING {
        assert!(record_from_files(way) == clean, "{}", way.name);
    }
}

#[test]
fn options_are_accepted_in_the_originals_own_ranges() {
    struct Case {
        label: &'static str,
        rule: &'static str,
        values: &'static [f64],
    }
    let cases = [
        Case {
            label: "Max robots allowed simultaneously",
            rule: "max_robots",
            values: &[1.0, 200.0, 10_000.0],
        },
        Case {
            label: "Robot startup time [s]",
            rule: "startup_time",
            values: &[0.05, 2000.0, 1e6],
        },
        Case {
            label: "Cookie min energy",
            rule: "cookie_min_energy",
            values: &[0.0, 1e8],
        },
        Case {
            label: "Mine max energy",
            rule: "mine_max_energy",
            values: &[0.0, 1e8],
        },
    ];
    let dir = TestDir::new();
    for Case { label, rule, values } in cases {
        for value in values {
            dir.write("options", format!("{label}: {value}\nTimeout [s]: 1\n"));
            dir.run("rebattle run idle idle --rules options -o a.rbl --force");
            dir.run("rebattle verify a.rbl");
            assert_eq!(dir.run("rebattle info a.rbl --json").json()["rules"][rule], *value);
        }
    }
}

fn robot_labels(dir: &TestDir, log: &str) -> Vec<String> {
    let log = dir.open_log(log);
    log.header.robots.iter().map(|robot| robot.label.clone()).collect()
}

#[test]
fn a_tournament_file_finds_paths_with_spaces_stars_and_the_search_path() {
    let dir = TestDir::new();
    dir.write("mes arènes/a b.arena", ARENA);
    dir.write("bots/notes.txt", "");
    for name in ["hunter", "sniper"] {
        dir.write_script(&format!("bots/{name}.robot"), &format!("exec rebattle robot {name}"));
    }
    dir.write("options", "Robot search path: nowhere:bots\nTimeout [s]: 1");
    dir.write(
        "cup",
        "r: * hunter.robot bots/* a: mes arènes/a b.arena \"mes arènes/*\" ring g/s:* r/s: *",
    );
    dir.run("rebattle tournament cup --rules options -o out");

    let info = dir.run("rebattle info out/sequence-001.rbl --json").json();
    assert_eq!(info["arenas"], json!(["a b", "a b", "ring"]));
    let robots = info["robots"].as_array().unwrap();
    let labels: Vec<&str> = robots.iter().map(|robot| robot["label"].as_str().unwrap()).collect();
    assert_eq!(
        labels,
        ["hunter(1)", "sniper(1)", "hunter(2)", "hunter(3)", "sniper(2)"]
    );
}

#[test]
fn a_star_passes_over_files_that_are_not_executable() {
    let dir = TestDir::new();
    dir.write("bots/draft.robot", "#!/bin/sh\n");
    dir.write_script("bots/ready.robot", "exec rebattle robot hunter");
    dir.write("cup.txt", "Robots: bots/* idle\nArenas: ring\nRobots/Sequence: *");
    dir.run("rebattle tournament cup.txt --set timeout=1 -o cup");
    assert_eq!(robot_labels(&dir, "cup/sequence-001.rbl").len(), 2);
}

#[test]
fn more_robots_a_sequence_than_there_are_means_all() {
    let dir = TestDir::new();
    dir.write("cup.txt", "Robots: idle idle idle\nArenas: ring\nRobots/Sequence: 8");
    dir.run("rebattle tournament cup.txt --set timeout=1 -o cup");
    assert_eq!(robot_labels(&dir, "cup/sequence-001.rbl").len(), 3);
}

/// Makes files with the names of built-ins: a robot `hunter` that plays as `sniper`, an arena `ring`, and a text
/// file `idle`.
fn dir_with_built_in_names() -> TestDir {
    let dir = TestDir::new();
    dir.write_script("hunter", "exec rebattle robot sniper");
    dir.write("ring", "boundary -9 -9 9 9");
    dir.write("idle", "notes on the idle robot");
    dir
}

#[test]
fn a_name_that_is_both_a_file_and_a_built_in_is_refused() {
    let dir = dir_with_built_in_names();
    dir.run_expecting(2, "rebattle run hunter idle")
        .assert_printed("write ./hunter for the file, or builtin:hunter");
    dir.run_expecting(2, "rebattle run idle idle --arena ring")
        .assert_printed("write ./ring for the file, or builtin:ring");
}

#[test]
fn a_prefix_chooses_between_a_file_and_a_built_in() {
    let dir = dir_with_built_in_names();
    dir.run("rebattle run ./hunter builtin:hunter idle --set timeout=1 -o a.rbl");
    assert_eq!(robot_labels(&dir, "a.rbl"), ["sniper", "hunter", "idle"]);
}

#[test]
fn the_demo_is_not_confused_by_files_with_built_in_names() {
    dir_with_built_in_names().run("rebattle demo");
}
