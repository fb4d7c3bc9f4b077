//! Charts and the page, and strangers' text in every output. `viewer/page/test.js` drives the page itself.

use crate::test_dir::TestDir;

#[test]
fn every_chart_is_drawn_in_the_robots_own_colours() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter sniper --games 3 --seed 1 -o a.rbl");
    let of_a_game = [
        ("energy", "Energy"),
        ("damage", "Damage taken"),
        ("score", "Score"),
        ("arena", "Paths and hits"),
    ]
    .map(|(chart, title)| (chart, "--game 2", title));
    let of_all = [
        ("energy", "Mean energy"),
        ("score", "Score race"),
        ("causes", "by cause"),
        ("hurt", "Who hurt whom"),
        ("standings", "Points a game"),
    ];
    for (chart, game, title) in of_a_game
        .into_iter()
        .chain(of_all.map(|(chart, title)| (chart, "", title)))
    {
        desk.run(&format!(
            "rebattle plot a.rbl {game} --chart {chart} -o a.svg && cat a.svg"
        ))
        .assert_printed(title)
        .assert_printed("#D9382F")
        .assert_printed("sniper");
    }
    assert!(
        !desk
            .run("rebattle plot a.rbl --robot sniper -o a.svg && cat a.svg")
            .assert_printed("1 other")
            .stdout
            .contains("#D9382F")
    );
    desk.run_expecting(2, "rebattle plot a.rbl --chart arena -o a.svg")
        .assert_printed("--game");
    desk.run_expecting(2, "rebattle plot a.rbl -o b.rbl")
        .assert_printed(".svg or .png");
    desk.run_expecting(2, "rebattle view a.rbl -o a.svg")
        .assert_printed(".html");
}

#[test]
fn a_long_games_page_is_small() {
    let desk = TestDir::new();
    desk.run(
        "rebattle run hunter sniper spinner rammer --set start_energy=5000 --set max_energy=5000 --seed 1 -o a.rbl",
    )
    .assert_printed("2,400 ticks");
    desk.run("rebattle view a.rbl");
    assert!(desk.read("a.html").len() < 500_000, "{}", desk.read("a.html").len());
}

#[test]
fn a_range_of_ticks_is_held_to_the_limits_of_a_page() {
    let desk = TestDir::new();
    let quiet = "--set mine_frequency=0 --set cookie_frequency=0 --set arena_scale=3 --set timeout=1600";
    desk.run(&format!(
        "rebattle run {} {quiet} --seed 1 -o a.rbl",
        "idle ".repeat(100)
    ));
    for ticks in ["1..", "..1550s"] {
        desk.run_expecting(2, &format!("rebattle view a.rbl --ticks {ticks}"))
            .assert_printed("3000000 robot-ticks in a game");
    }
    desk.run("rebattle view a.rbl --ticks 1599s..");
}

#[test]
fn strangers_text_stays_text() {
    let desk = TestDir::new();
    let name = r#"=1+1</script><img src=x>&\u001b[2J\u009b\u202e"#;
    desk.write(
        "a.toml",
        format!("[rules]\ntimeout = 1\n[[robots]]\nscript = \"0 Name {name} Team: @x\\n2 Print {name}\"\n[[robots]]"),
    );
    desk.run("rebattle convert a.toml -o a.rbl && rebattle view a.rbl && rebattle plot a.rbl -o a.svg -o a.png && rebattle convert a.rbl -o a.log");
    let commands = [
        "info",
        "info --json",
        "stats",
        "stats --format csv",
        "stats --format json",
        "dump",
        "dump --messages",
        "verify --set shot_speed=5",
    ];
    for text in commands
        .map(|command| desk.run(&format!("rebattle {command} a.rbl; true")).stdout)
        .into_iter()
        .chain(["a.html", "a.svg", "a.log"].map(|it| desk.read_text(it)))
    {
        assert!(
            text.contains("=1+1") && !text.contains(['\x1b', '\u{9b}', '\u{202e}']),
            "{text:.300}"
        );
    }
    assert!(!desk.read_text("a.html").contains("<img") && !desk.read_text("a.svg").contains("<img"));
    desk.run("rebattle stats a.rbl --by game --format csv")
        .assert_printed(",'=1+1")
        .assert_printed(",'@x,");
}
