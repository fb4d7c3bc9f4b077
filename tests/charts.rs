//! Charts and the page, and strangers' text in every output. `viewer/page/test.js` drives the page itself.

use crate::desk::Desk;

#[test]
fn every_chart_is_drawn_in_the_robots_own_colours() {
    let desk = Desk::new();
    desk.ok("rebattle run hunter sniper --games 3 --seed 1 -o a.rbl");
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
        desk.ok(&format!(
            "rebattle plot a.rbl {game} --chart {chart} -o a.svg && cat a.svg"
        ))
        .says(title)
        .says("#D9382F")
        .says("sniper");
    }
    assert!(
        !desk
            .ok("rebattle plot a.rbl --robot sniper -o a.svg && cat a.svg")
            .says("1 other")
            .out
            .contains("#D9382F")
    );
    desk.exits(2, "rebattle plot a.rbl --chart arena -o a.svg")
        .says("--game");
    desk.exits(2, "rebattle plot a.rbl -o b.rbl").says(".svg or .png");
    desk.exits(2, "rebattle view a.rbl -o a.svg").says(".html");
}

#[test]
fn a_long_games_page_is_small() {
    let desk = Desk::new();
    desk.ok(
        "rebattle run hunter sniper spinner rammer --set start_energy=5000 --set max_energy=5000 --seed 1 -o a.rbl",
    )
    .says("2,400 ticks");
    desk.ok("rebattle view a.rbl");
    assert!(desk.read("a.html").len() < 500_000, "{}", desk.read("a.html").len());
}

#[test]
fn a_range_of_ticks_is_held_to_the_limits_of_a_page() {
    let desk = Desk::new();
    let quiet = "--set mine_frequency=0 --set cookie_frequency=0 --set arena_scale=3 --set timeout=1600";
    desk.ok(&format!(
        "rebattle run {} {quiet} --seed 1 -o a.rbl",
        "idle ".repeat(100)
    ));
    for ticks in ["1..", "..1550s"] {
        desk.exits(2, &format!("rebattle view a.rbl --ticks {ticks}"))
            .says("3000000 robot-ticks in a game");
    }
    desk.ok("rebattle view a.rbl --ticks 1599s..");
}

#[test]
fn strangers_text_stays_text() {
    let desk = Desk::new();
    let name = r#"=1+1</script><img src=x>&\u001b[2J\u009b\u202e"#;
    desk.write(
        "a.toml",
        format!("[rules]\ntimeout = 1\n[[robots]]\nscript = \"0 Name {name} Team: @x\\n2 Print {name}\"\n[[robots]]"),
    );
    desk.ok("rebattle convert a.toml -o a.rbl && rebattle view a.rbl && rebattle plot a.rbl -o a.svg -o a.png && rebattle convert a.rbl -o a.log");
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
        .map(|command| desk.ok(&format!("rebattle {command} a.rbl; true")).out)
        .into_iter()
        .chain(["a.html", "a.svg", "a.log"].map(|it| desk.text(it)))
    {
        assert!(
            text.contains("=1+1") && !text.contains(['\x1b', '\u{9b}', '\u{202e}']),
            "{text:.300}"
        );
    }
    assert!(!desk.text("a.html").contains("<img") && !desk.text("a.svg").contains("<img"));
    desk.ok("rebattle stats a.rbl --by game --format csv")
        .says(",'=1+1")
        .says(",'@x,");
}
