//! Charts and the viewer's page, as files. `viewer/page/test.js` drives the page itself.

use crate::test_dir::TestDir;

const HUNTERS_COLOUR: &str = "#D9382F";

/// Makes a directory with a log of three games between `hunter` and `sniper`, `a.rbl`.
fn dir_with_log() -> TestDir {
    let dir = TestDir::new();
    dir.run("rebattle run hunter sniper --games 3 --seed 1 -o a.rbl");
    dir
}

fn plot_svg(dir: &TestDir, options: &str) -> String {
    dir.run(&format!("rebattle plot a.rbl {options} -o a.svg"));
    dir.read_text("a.svg")
}

#[test]
fn every_chart_is_drawn_in_the_robots_own_colours() {
    struct Case {
        options: &'static str,
        title: &'static str,
    }
    let cases = [
        Case {
            options: "--game 2 --chart energy",
            title: "Energy",
        },
        Case {
            options: "--game 2 --chart damage",
            title: "Damage taken",
        },
        Case {
            options: "--game 2 --chart score",
            title: "Score",
        },
        Case {
            options: "--game 2 --chart arena",
            title: "Paths and hits",
        },
        Case {
            options: "--chart energy",
            title: "Mean energy",
        },
        Case {
            options: "--chart score",
            title: "Score race",
        },
        Case {
            options: "--chart causes",
            title: "by cause",
        },
        Case {
            options: "--chart hurt",
            title: "Who hurt whom",
        },
        Case {
            options: "--chart standings",
            title: "Points a game",
        },
    ];
    let dir = dir_with_log();
    for Case { options, title } in cases {
        let svg = plot_svg(&dir, options);
        for text in [title, HUNTERS_COLOUR, "sniper"] {
            assert!(svg.contains(text), "{options}: no {text}");
        }
    }
}

#[test]
fn a_chart_of_one_robot_takes_the_colour_from_the_others() {
    let svg = plot_svg(&dir_with_log(), "--robot sniper");
    assert!(svg.contains("1 other"));
    assert!(!svg.contains(HUNTERS_COLOUR));
}

#[test]
fn the_chart_of_the_arena_needs_one_game() {
    dir_with_log()
        .run_expecting(2, "rebattle plot a.rbl --chart arena -o a.svg")
        .assert_printed("--game");
}

#[test]
fn a_chart_needs_the_name_of_a_picture() {
    dir_with_log()
        .run_expecting(2, "rebattle plot a.rbl -o b.rbl")
        .assert_printed(".svg or .png");
}

#[test]
fn a_page_cannot_have_the_name_of_a_picture() {
    dir_with_log()
        .run_expecting(2, "rebattle view a.rbl -o a.svg")
        .assert_printed(".html");
}

#[test]
fn a_long_games_page_is_small() {
    let dir = TestDir::new();
    let rules = "--set start_energy=5000 --set max_energy=5000";
    dir.run(&format!(
        "rebattle run hunter sniper spinner rammer {rules} --seed 1 -o a.rbl"
    ))
    .assert_printed("2,400 ticks");
    dir.run("rebattle view a.rbl");
    let size = dir.read("a.html").len();
    assert!(size < 500_000, "{size}");
}

#[test]
fn a_range_of_ticks_is_held_to_the_limits_of_a_page() {
    let dir = TestDir::new();
    let robots = "idle ".repeat(100);
    let rules = "--set mine_frequency=0 --set cookie_frequency=0 --set arena_scale=3 --set timeout=1600";
    dir.run(&format!("rebattle run {robots} {rules} --seed 1 -o a.rbl"));
    for ticks in ["1..", "..1550s"] {
        dir.run_expecting(2, &format!("rebattle view a.rbl --ticks {ticks}"))
            .assert_printed("3000000 robot-ticks in a game");
    }
    dir.run("rebattle view a.rbl --ticks 1599s..");
}

#[test]
fn a_robot_that_is_named_twice_is_drawn_as_if_named_once() {
    let dir = dir_with_log();
    let once = plot_svg(&dir, "--game 1 --robot 1");
    let twice = plot_svg(&dir, "--game 1 --robot 1 --robot hunter");
    assert!(once == twice);
}

#[test]
fn verify_charts_the_first_log_that_it_can_read() {
    let dir = dir_with_log();
    dir.write("junk.rbl", "junk");
    dir.run("rebattle verify a.rbl --plot alone.svg");
    let printed = dir.run_expecting(2, "rebattle verify junk.rbl a.rbl --plot both.svg");
    printed.assert_printed("checked 1 log, 3 games");
    assert_eq!(printed.stderr.matches("not a Rebattle log").count(), 1);
    assert!(dir.read("both.svg") == dir.read("alone.svg"));
}
