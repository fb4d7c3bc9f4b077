//! Text that a robot chose stays text in every output. It can't drive a terminal, a browser or a spreadsheet.

use crate::test_dir::TestDir;

/// Makes `a.rbl`, in which a robot's name and message hold a formula, markup and control characters.
fn dir_with_hostile_log() -> TestDir {
    let dir = TestDir::new();
    let text = r#"=1+1</script><img src=x>&\u001b[2J\u009b\u202e"#;
    let script = format!("0 Name {text} Team: @x\\n2 Print {text}");
    dir.write(
        "a.toml",
        format!("[rules]\ntimeout = 1\n[[robots]]\nscript = \"{script}\"\n[[robots]]"),
    );
    dir.run("rebattle convert a.toml -o a.rbl");
    dir
}

#[track_caller]
fn assert_shown_without_control_characters(output: &str) {
    assert!(output.contains("=1+1"), "{output:.300}");
    assert!(!output.contains(['\x1b', '\u{9b}', '\u{202e}']), "{output:.300}");
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let dir = dir_with_hostile_log();
    let subcommands = [
        "info",
        "info --json",
        "stats",
        "stats --format csv",
        "stats --format json",
        "dump",
        "dump --messages",
        "verify --set shot_speed=5",
    ];
    for subcommand in subcommands {
        let printed = dir.run(&format!("rebattle {subcommand} a.rbl; true"));
        assert_shown_without_control_characters(&printed.stdout);
    }
}

#[test]
fn no_control_character_reaches_a_file() {
    let dir = dir_with_hostile_log();
    dir.run("rebattle view a.rbl");
    dir.run("rebattle plot a.rbl -o a.svg -o a.png");
    dir.run("rebattle convert a.rbl -o a.log");
    for file in ["a.html", "a.svg", "a.log"] {
        assert_shown_without_control_characters(&dir.read_text(file));
    }
}

#[test]
fn markup_is_escaped_in_pages_and_charts() {
    let dir = dir_with_hostile_log();
    dir.run("rebattle view a.rbl");
    dir.run("rebattle plot a.rbl -o a.svg");
    for file in ["a.html", "a.svg"] {
        assert!(!dir.read_text(file).contains("<img"), "{file}");
    }
}

#[test]
fn a_csv_field_that_looks_like_a_formula_gets_an_apostrophe() {
    dir_with_hostile_log()
        .run("rebattle stats a.rbl --by game --format csv")
        .assert_printed(",'=1+1")
        .assert_printed(",'@x,");
}
