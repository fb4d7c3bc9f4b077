//! A mistake in a file or an argument is refused with its place and its cause, and leaves no log.

use crate::test_dir::TestDir;

/// The text of a file or of a command line, and what the refusal must say about it.
struct Mistake<'a> {
    text: &'a str,
    cause: &'a str,
}

/// A sound scenario of six lines. A key that is added after it belongs to the second robot.
const TWO_ROBOTS: &str = "[[robots]]\nx = 0\ny = 0\n[[robots]]\nx = 3\ny = 0\n";

#[track_caller]
fn assert_run_is_refused(dir: &TestDir, arguments: &str, cause: &str) {
    dir.run_expecting(2, &format!("rebattle run {arguments} -o a.rbl"))
        .assert_printed(cause);
    assert!(!dir.exists("a.rbl"));
    assert!(!dir.exists("a.rbl.part"));
}

/// Writes each mistake to `file`, and gives that to `run` after the arguments.
#[track_caller]
fn assert_files_are_refused(arguments: &str, file: &str, mistakes: &[Mistake]) {
    let dir = TestDir::new();
    for mistake in mistakes {
        dir.write(file, mistake.text);
        assert_run_is_refused(&dir, &format!("{arguments} {file}"), mistake.cause);
    }
}

#[test]
fn a_mistake_in_a_rules_file_is_named() {
    let mistakes = [
        Mistake {
            text: "timeout = 60\ngravty = 5",
            cause: "a.toml, line 2: unknown rule \"gravty\"; did you mean gravity?",
        },
        Mistake {
            text: "gravity = 9,5",
            cause: "decimal point",
        },
        Mistake {
            text: "timeout = 9\ngravity\u{a0}= 5",
            cause: "line 2: \"gravity\\u{a0}= 5\": it has a no-break space",
        },
        Mistake {
            text: "gravity = 5\u{a0}",
            cause: "it has a no-break space (U+00A0)",
        },
    ];
    assert_files_are_refused("idle idle --rules", "a.toml", &mistakes);
}

#[test]
fn a_mistake_in_the_originals_options_file_is_named() {
    let mistakes = [
        Mistake {
            text: "\nRobot radius: 50",
            cause: "a.rtbrc, line 2: Robot radius: robot_radius is 50, expected 0.1 to 10",
        },
        Mistake {
            text: "Robot radius: 0,5",
            cause: "line 1: Robot radius: robot_radius: \"0,5\" has a comma",
        },
        Mistake {
            text: "Timeout [s]: 5\nTimeout [s]: 6",
            cause: "another value on line 1",
        },
    ];
    assert_files_are_refused("idle idle --rules", "a.rtbrc", &mistakes);
}

#[test]
fn a_mistake_in_an_arena_is_named() {
    let mistake = Mistake {
        text: "boundary 0 0 9 9\ncircle 1 1 x",
        cause: "a.arena, line 2: circle: x: expected a number",
    };
    assert_files_are_refused("idle idle --arena", "a.arena", &[mistake]);
}

#[test]
fn an_arena_without_room_is_refused_even_if_it_is_not_the_first() {
    let mistake = Mistake {
        text: "boundary 0 0 0.5 0.5",
        cause: "a.arena: no room for robot 2 of 2",
    };
    assert_files_are_refused("idle idle --arena ring --arena", "a.arena", &[mistake]);
}

#[test]
fn an_arena_past_a_limit_is_refused() {
    let mistakes = [
        Mistake {
            text: &format!("boundary 0 0 9 9\n{}", "circle 1 1 0 0 1\n".repeat(10_001)),
            cause: "line 10002: circle: past the limit of 10000 walls",
        },
        Mistake {
            text: &" ".repeat(17 << 20),
            cause: "past the limit of 16777216 bytes",
        },
    ];
    assert_files_are_refused("idle idle --arena", "a.arena", &mistakes);
}

#[test]
fn a_mistake_in_the_start_points_is_named() {
    let mistakes = [
        Mistake {
            text: "points = [[0,\u{202f}0]]",
            cause: "it has a no-break space (U+202F)",
        },
        Mistake {
            text: "points = [[0, 0],\n[11.9, 0]]",
            cause: "line 2: point 2, (11.9, 0), is in a wall",
        },
        Mistake {
            text: "points = [[0, 0], [40, 0]]",
            cause: "is outside the arena",
        },
        Mistake {
            text: &format!("points = [{}]", "0,".repeat(1 << 20)),
            cause: "past the limit of 2000000 words",
        },
    ];
    assert_files_are_refused("idle idle --starts", "a.toml", &mistakes);
}

#[test]
fn a_mistake_in_a_layout_is_named() {
    let mistakes = [
        Mistake {
            text: "points = [[0, 0], [4, 0]]\n[layouts]\n2 = [[1, 3]]",
            cause: "line 3: point 3 does not exist",
        },
        Mistake {
            text: "points = [[0, 0], [4, 0]]\n[layouts]\n2 = [[1]]",
            cause: "a list of 1 point, expected 2",
        },
        Mistake {
            text: "points = [[0, 0], [4, 0]]\n[layouts]\n2 = [[1, 1]]",
            cause: "point 1 is repeated",
        },
    ];
    assert_files_are_refused("idle idle --starts", "a.toml", &mistakes);
}

#[test]
fn a_mistake_in_a_scenario_is_named() {
    let mistakes = [
        Mistake {
            text: &format!("{TWO_ROBOTS}headng = 1"),
            cause: "line 7: unknown key \"headng\"; did you mean heading?",
        },
        Mistake {
            text: &format!("{TWO_ROBOTS}vx = nan"),
            cause: "line 7: vx: expected a finite number",
        },
        Mistake {
            text: &format!("\narena = 'rnig'\n{TWO_ROBOTS}"),
            cause: "line 2: unknown arena \"rnig\"",
        },
        Mistake {
            text: &format!("{TWO_ROBOTS}[[shots]]\nx = 1\ny = 1\nenergy = 1\nowner = 3"),
            cause: "robot 3 does not exist",
        },
    ];
    assert_files_are_refused("--scenario", "a.toml", &mistakes);
}

#[test]
fn a_mistake_in_a_scenarios_script_is_named() {
    let mistakes = [
        Mistake {
            text: &format!("{TWO_ROBOTS}script = '1 Rotate 1\u{a0}2'"),
            cause: "it has a no-break space",
        },
        Mistake {
            text: &format!("{TWO_ROBOTS}script = '''\n1 Shoot 1\n\nShoot 2\n'''"),
            cause: "line 10: expected a tick and a command",
        },
        Mistake {
            text: &format!("{TWO_ROBOTS}script = '1 Accelerate 1,5'"),
            cause: "line 7: \"Accelerate 1,5\" has a comma",
        },
    ];
    assert_files_are_refused("--scenario", "a.toml", &mistakes);
}

#[test]
fn a_mistake_in_the_arguments_is_named() {
    let dir = TestDir::new();
    let mistakes = [
        Mistake {
            text: "idle huntr",
            cause: "unknown robot \"huntr\"; did you mean hunter?",
        },
        Mistake {
            text: "idle idle --set timeout=0",
            cause: "timeout is 0, expected 1 to 100000000",
        },
        Mistake {
            text: "idle idle --games 0",
            cause: "0 games",
        },
        Mistake {
            text: &"idle ".repeat(4097),
            cause: "4097 robots in a game, past the limits",
        },
    ];
    for mistake in mistakes {
        assert_run_is_refused(&dir, mistake.text, mistake.cause);
    }
}

#[test]
fn a_log_is_recorded_only_to_a_plain_file() {
    let dir = TestDir::new();
    dir.run_expecting(2, "rebattle run idle idle -o /dev/zero --force")
        .assert_printed("a plain file");
}

#[test]
fn a_robot_that_is_not_found_names_its_search_path() {
    let dir = TestDir::new();
    dir.run_expecting(2, "rebattle run idle thomas.robot")
        .assert_printed("robot_path");
}

#[test]
fn an_arena_that_is_not_found_names_its_search_path() {
    let dir = TestDir::new();
    dir.write("cup.txt", "Robots: idle idle\nArenas: Circle.arena");
    dir.run_expecting(2, "rebattle rtb -t cup.txt")
        .assert_printed("arena_path");
}

#[test]
fn a_mistake_in_a_tournament_file_is_named() {
    let mistakes = [
        Mistake {
            text: "r: idle idle\na: ring\nseq: 1,5",
            cause: "cup, line 3: expected * or a whole number",
        },
        Mistake {
            text: "r: idle\n  nobody",
            cause: "line 2: unknown robot",
        },
        Mistake {
            text: "Robot's: idle",
            cause: "unknown keyword",
        },
    ];
    let dir = TestDir::new();
    for mistake in mistakes {
        dir.write("cup", mistake.text);
        dir.run_expecting(2, "rebattle tournament cup -o out")
            .assert_printed(mistake.cause);
    }
}
