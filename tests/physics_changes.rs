//! The corpus, the frozen logs, and the reports of what a change did.

use rebattle_engine::PHYSICS_VERSION;
use rebattle_log::Header;
use rebattle_recorder::Output;

use crate::test_dir::{ROOT, TestDir};

#[test]
fn the_corpus_is_unchanged() {
    rebattle_analyzer::corpus::assert_unchanged(format!("{ROOT}/replays"));
    let sizes = std::fs::read_dir(format!("{ROOT}/replays"))
        .unwrap()
        .map(|entry| entry.unwrap().metadata().unwrap().len());
    assert!(sizes.sum::<u64>() < 2_000_000);
}

#[test]
fn logs_of_format_1_open_whole() {
    let desk = TestDir::new();
    for (name, robots, ticks) in include!("../replays/format-1/contents.in") {
        let log = rebattle_log::Log::open(format!("{ROOT}/replays/format-1/{name}").as_ref()).unwrap();
        let (mut chunks, mut found) = (log.chunks(), 0);
        for chunk in chunks.by_ref().map(Result::unwrap) {
            assert_eq!(chunk.keyframe().unwrap().robots.len(), robots);
            chunk
                .inputs()
                .and(chunk.events())
                .and(chunk.notes())
                .and(chunk.last_state())
                .unwrap();
            let keyframe = chunk.keyframe().unwrap();
            let mut replay =
                rebattle_log::ChunkReplay::new(chunk, keyframe, rebattle_log::StateSource::Approximate).unwrap();
            while replay.next_frame().unwrap().is_some() {
                found += 1;
            }
        }
        assert!(found == ticks && chunks.damage().is_none(), "{name}: {found}");
        desk.run(&format!("rebattle stats $ROOT/replays/format-1/{name} --format csv | cut -d, -f1-4,6 | diff - $ROOT/replays/format-1/{name}.csv"));
    }
}

/// Makes a log look as if another engine had written it, by changing its header under its chunks.
fn disguise(desk: &TestDir, name: &str, change: impl FnOnce(&mut Header)) {
    let mut log = desk.open_log(name);
    change(&mut log.header);
    log.recover(Output::file(&desk.path(name), true).unwrap()).unwrap();
}

fn scale_rule(header: &mut Header, key: &str, factor: f64) {
    header.rules.iter_mut().find(|rule| rule.key == key).unwrap().value *= factor;
}

fn record(desk: &TestDir, scenario: &str, detail: &str) {
    desk.run(&format!(
        "rebattle run --scenario $ROOT/replays/{scenario}.toml --detail {detail} -o {scenario}.rbl --force"
    ));
}

#[test]
fn a_departure_is_told_to_the_tick_the_field_and_the_event() {
    let desk = TestDir::new();
    record(&desk, "walls", "full");
    let events = desk.run("rebattle dump walls.rbl --events").json_lines();
    disguise(&desk, "walls.rbl", |header| scale_rule(header, "robot_bounce", 1.001));
    let report = desk
        .run_expecting(1, "rebattle verify walls.rbl --json --plot error.svg")
        .json()["reports"][0]
        .clone();
    let (departure, fields) = (
        &report["comparison"]["departure"],
        report["comparison"]["one_step"]["fields"].as_array().unwrap(),
    );
    assert_eq!(
        (&report["cause"], &departure["differences"][0]["table"]),
        (&"same-physics".into(), &"robot".into())
    );
    assert!(
        events
            .iter()
            .any(|event| event["event"] == "wall-collision" && event["tick"] == departure["tick"])
    );
    assert!(
        fields
            .iter()
            .any(|it| it["worst"]["field"] == "vx" && it["only_with"][0] == "wall-collision")
    );
    assert!(desk.read_text("error.svg").contains("Largest error in position"));
    desk.run_expecting(1, "rebattle verify walls.rbl --tolerance 1e-9")
        .assert_printed("unannounced or the engine is not deterministic")
        .assert_printed("only on ticks with a wall-collision");

    record(&desk, "walls", "compact");
    disguise(&desk, "walls.rbl", |header| scale_rule(header, "robot_bounce", 1.001));
    let printed = desk.run_expecting(1, "rebattle verify walls.rbl --tolerance 1");
    printed
        .assert_printed(&format!("at tick {} ", departure["tick"]))
        .assert_printed("at the next keyframe, tick 70")
        .assert_printed("convert LOG --detail full");
    desk.run_expecting(1, "rebattle dump walls.rbl --messages")
        .assert_printed("does not reproduce game 1");
    desk.run_expecting(1, "rebattle convert walls.rbl --detail full -o full.rbl");
    assert!(!desk.path("full.rbl").exists() && !desk.path("full.rbl.part").exists());
}

#[test]
fn rounding_is_called_rounding_and_passes_with_a_tolerance() {
    let desk = TestDir::new();
    record(&desk, "melee", "full");
    disguise(&desk, "melee.rbl", |header| scale_rule(header, "gravity", 1.0 + 1e-14));
    desk.run_expecting(1, "rebattle verify melee.rbl")
        .assert_printed("this is only rounding");
    desk.run("rebattle verify melee.rbl --tolerance 1e-9")
        .assert_printed("within the tolerance");
}

#[test]
fn a_changed_rule_is_compared_with_both_sides_simulated() {
    let desk = TestDir::new();
    record(&desk, "food", "compact");
    desk.run_expecting(1, "rebattle verify food.rbl --set max_energy=115")
        .assert_printed("GameOption 6 115")
        .assert_printed("energy and events differ, only on ticks with a cookie-eaten");
    desk.run_expecting(1, "rebattle verify food.rbl --set start_energy=90")
        .assert_printed("robot 1 (robot1) energy: before 100.0, after 90.0");
    desk.run("rebattle verify food.rbl --set front_bounce=0.1")
        .assert_printed("all exact");
    desk.run_expecting(2, "rebattle verify food.rbl --set bounce=1")
        .assert_printed("unknown rule");
}

#[test]
fn a_changed_rule_counts_the_games_that_depart() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter sniper --games 3 --set timeout=2 --seed 1 -o a.rbl");
    assert_eq!(
        desk.run_expecting(1, "rebattle verify a.rbl --set gravity=20 --json")
            .json()["reports"][0]["games_departing"],
        3
    );
}

#[test]
fn a_changed_rule_is_tried_on_a_log_that_is_only_within_the_tolerance() {
    let desk = TestDir::new();
    let verify = "rebattle verify $ROOT/tests/physics-1-full.rbl --json";
    let report =
        |status, options| desk.run_expecting(status, &format!("{verify} {options}")).json()["reports"][0].clone();
    assert_eq!(report(0, "--tolerance 1e-6")["verdict"], "within-tolerance");
    assert_eq!(
        report(1, "--tolerance 1e-6 --set shooting_penalty=0.01")["cause"],
        "changed-rules"
    );
    assert_eq!(report(1, "--set shooting_penalty=0.01")["changed_rules"], "not-tried");
    // Gravity acts only through friction, and no robot in this log ever moves.
    assert_eq!(
        report(0, "--tolerance 1e-6 --set gravity=20")["changed_rules"],
        "no-effect"
    );
}

#[test]
fn a_log_of_other_physics_keeps_its_statistics_charts_and_page() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter sniper --games 2 --seed 1 -o old.rbl");
    let figures =
        "rebattle stats old.rbl --format csv; rebattle plot old.rbl --game 1 --chart energy -o a.svg; cat a.svg";
    let before = desk.run(figures).stdout;
    disguise(&desk, "old.rbl", |header| {
        header.physics_version += 1;
        scale_rule(header, "slide_friction", 2.0);
        header.rules.retain(|rule| rule.key != "mine_radius");
        header.rules.push(rebattle_log::RuleEntry {
            key: "wind".into(),
            value: 3.0,
        });
        header.fields[1]
            .iter_mut()
            .find(|field| field.name == "start_x")
            .unwrap()
            .name = "heat".into();
    });
    assert_eq!(desk.run(figures).stdout, before);
    let printed = desk.run_expecting(1, "rebattle verify old.rbl");
    printed
        .assert_printed("another physics version")
        .assert_printed("only the log has the rule wind")
        .assert_printed("only this program has the robot field start_x");
    desk.run("rebattle view old.rbl && rebattle plot old.rbl --game 1 -o a.svg && cat a.svg")
        .assert_printed("Paths and hits (approximate)");
}

#[test]
fn a_change_to_the_digest_alone_is_called_that() {
    TestDir::new()
        .run_expecting(1, "rebattle verify $ROOT/tests/physics-1-full.rbl")
        .assert_printed("only the digests do");
}

#[test]
fn diff_names_the_header_and_then_the_first_input_or_state() {
    let desk = TestDir::new();
    desk.run("sed 's/20 Shoot 1$/20 Shoot 2/' $ROOT/replays/shots.toml > other.toml && rebattle convert other.toml -o other.rbl");
    desk.run_expecting(1, "rebattle diff $ROOT/replays/shots.rbl other.rbl --plot a.png")
        .assert_printed("at tick 20")
        .assert_printed(r#"robot 2 (robot2) commands: A "Shoot 1", B "Shoot 2""#);
    record(&desk, "shots", "compact");
    desk.run("rebattle diff $ROOT/replays/shots.rbl shots.rbl")
        .assert_printed("the same games")
        .assert_printed("detail: A full, B compact");
    desk.run("rebattle run --scenario $ROOT/replays/shots.toml --set gravity=5 -o light.rbl");
    let found = desk.run_expecting(1, "rebattle diff shots.rbl light.rbl --json").json();
    assert_eq!(
        (&found["header"][0], &found["comparison"]["departure"]["tick"]),
        (&"rule gravity: A 9.82, B 5".into(), &1.into())
    );
}

#[test]
fn blessing_needs_a_reason() {
    let desk = TestDir::new();
    desk.run("cp $ROOT/replays/walls.* $ROOT/replays/food.* . && cp walls.rbl orphan.rbl && rebattle verify --bless .")
        .assert_printed("blessed 0 logs; 2 unchanged");
    disguise(&desk, "orphan.rbl", |header| header.physics_version += 1);
    disguise(&desk, "walls.rbl", |header| scale_rule(header, "robot_bounce", 1.001));
    let (changed, orphan) = (desk.read("walls.rbl"), desk.read("orphan.rbl"));
    desk.run_expecting(1, "rebattle verify --bless .")
        .assert_printed("raise PHYSICS_VERSION");
    assert!(desk.read("walls.rbl") == changed);

    disguise(&desk, "walls.rbl", |header| {
        header.physics_version = PHYSICS_VERSION + 1
    });
    desk.run_expecting(
        1,
        "sed 's/\"mine-hit\"/\"shot-merge\"/' $ROOT/replays/food.toml > food.toml; rebattle verify --bless .",
    )
    .assert_printed("the expected shot-merge no longer happens");
    desk.run_expecting(2, "cp $ROOT/replays/food.toml .; CI=true rebattle verify --bless .");
    desk.run("rebattle verify --bless . && rebattle diff walls.rbl $ROOT/replays/walls.rbl")
        .assert_printed("results changed")
        .assert_printed("blessed 1 log; 1 unchanged");
    assert!(desk.read("orphan.rbl") == orphan);
    desk.run_expecting(2, "rebattle verify --bless orphan.rbl")
        .assert_printed("never rewritten");
}

#[test]
fn a_game_that_breaks_an_invariant_is_not_blessed() {
    // A line has no end caps, so a robot can drive into its end.
    let desk = TestDir::new();
    let robots = "[[robots]]\nx = -2\ny = 0.1\nvx = 2\n[[robots]]\nx = -8\ny = 5";
    desk.write(
        "gap.toml",
        format!("arena_text = 'boundary -9 -9 9 9 line 1 1 1 0 0 5 0'\nticks = 60\n{robots}"),
    );
    desk.run_expecting(1, "rebattle verify --bless .")
        .assert_printed("robot 1 is inside a wall");
    assert_eq!(desk.file_names(), ["gap.toml"]);
}

#[test]
fn blessing_never_replaces_a_log_that_robots_played() {
    let desk = TestDir::new();
    desk.run(
        "rebattle run hunter sniper --games 2 --seed 1 -o new.rbl && cp $ROOT/tests/logs-of-0.1.0/played.rbl old.rbl",
    );
    desk.run("rebattle convert new.rbl --game 1 -o new.toml && rebattle convert old.rbl --game 1 -o old.toml");
    let before = desk.read_all_files();
    for log in ["new.rbl", "old.rbl"] {
        desk.run_expecting(1, &format!("rebattle verify --bless {log}"))
            .assert_printed("robots played this log");
    }
    assert!(desk.read_all_files() == before);
}
