//! A log says where it comes from, and honest logs of every origin verify.

use rebattle_engine::Rules;
use rebattle_recorder::{Entrant, Error, Output, Scenario, Sequence, Setup, Venue};
use serde_json::json;

use crate::test_dir::TestDir;

#[test]
fn every_way_of_making_a_log_is_on_record() {
    let desk = TestDir::new();
    desk.write_script("fails", "exit 1");
    let steps = [
        (
            "run hunter sniper --games 2 --set timeout=2 --seed 1",
            "played",
            "played",
        ),
        ("convert played.rbl --detail full", "full", "played"),
        ("clip played.rbl --game 2 --ticks 5..9", "clip", "played, then clipped"),
        ("convert played.rbl --game 2", "game", "played, then clipped"),
        (
            "convert played.rbl --game 2 -o a.toml && rebattle run --scenario a.toml",
            "scenario",
            "scenario",
        ),
        ("convert scenario.rbl --detail full", "scenario-full", "scenario"),
        (
            "clip scenario.rbl --ticks 1..",
            "scenario-clip",
            "scenario, then clipped",
        ),
        (
            "run hunter sniper --like scenario.rbl --games 3",
            "like",
            "played from a scenario's start",
        ),
        (
            "clip like.rbl --game 2",
            "like-first",
            "played from a scenario's start, then clipped",
        ),
        ("clip like.rbl --game 3", "like-later", "played, then clipped"),
        (
            "clip $ROOT/tests/logs-of-0.1.0/played.rbl --game 2",
            "old",
            "not recorded, then clipped",
        ),
    ];
    for (line, name, origin) in steps {
        desk.run(&format!("rebattle {line} -o {name}.rbl"));
        desk.run(&format!("rebattle info {name}.rbl"))
            .assert_printed(&format!("origin: {origin}\n"));
        desk.run(&format!("rebattle verify {name}.rbl"))
            .assert_printed(&format!("origin: {origin}"))
            .assert_printed("all exact");
    }
    desk.run("rebattle shrink played.rbl -o shrunk.rbl -- ./fails {}");
    let origin = json!({ "kind": "shrunk", "clip": false, "recovered": false });
    assert_eq!(desk.run("rebattle info shrunk.rbl --json").json()["origin"], origin);
    assert_eq!(
        desk.run("rebattle verify shrunk.rbl --json").json()["reports"][0]["origin"],
        origin
    );
    desk.run("rebattle verify played.rbl full.rbl shrunk.rbl")
        .assert_printed("origin: played (2 logs); shrunk (1 log)\n");
}

#[test]
fn a_recovered_log_says_so() {
    let desk = TestDir::new();
    desk.run("rebattle run hunter sniper --games 9 --seed 1 -o a.rbl && head -c 9000 a.rbl > cut.rbl");
    for detail in ["compact", "full"] {
        desk.run_expecting(
            3,
            &format!("rebattle convert cut.rbl --detail {detail} -o kept.rbl --force"),
        );
        desk.run_expecting(3, "rebattle verify kept.rbl")
            .assert_printed("origin: played, then recovered");
    }
}

#[test]
fn every_honest_log_of_the_first_release_verifies_and_so_does_its_copy() {
    let desk = TestDir::new();
    desk.run("rebattle verify $ROOT/tests/logs-of-0.1.0 $ROOT/replays/format-1")
        .assert_printed("16 logs")
        .assert_printed("all exact");
    for options in ["", "--detail full"] {
        let each = format!("rebattle convert $log {options} -o $(basename $log) --force");
        desk.run(&format!(
            "for log in $ROOT/tests/logs-of-0.1.0/*; do {each} || exit; done; rebattle verify ."
        ))
        .assert_printed("checked 13 logs, 22 games");
    }
}

#[test]
fn the_summary_says_what_an_old_log_does_not_prove() {
    let desk = TestDir::new();
    let origin = |name: &str| {
        let printed = desk.run(&format!("rebattle verify $ROOT/tests/logs-of-0.1.0/{name}.rbl"));
        printed.stdout.lines().next().unwrap().to_owned()
    };
    assert_eq!(origin("played"), "origin: not recorded");
    assert_eq!(
        origin("like-a-scenario"),
        "origin: not recorded; 1 game with a start that the seed did not deal"
    );
    assert_eq!(
        origin("stopped"),
        "origin: not recorded; stopped early; 1 game only in part"
    );
}

#[test]
fn a_seed_too_large_for_a_double_is_a_string_in_json() {
    let desk = TestDir::new();
    let seed_in_json = |seed: u64| {
        desk.run(&format!(
            "rebattle run idle idle --set timeout=1 --seed {seed} -o a.rbl --force"
        ));
        desk.run("rebattle info a.rbl --json").json()["seed"].clone()
    };
    assert_eq!(seed_in_json(1 << 53), json!(9_007_199_254_740_992_u64));
    assert_eq!(seed_in_json((1 << 53) + 1), json!("9007199254740993"));
}

fn play_under(venue_rules: &Rules, setup_rules: Rules) -> rebattle_recorder::Result<()> {
    let setup = Setup::new(
        vec![Venue::find("ring", &[], venue_rules, &Default::default())?],
        setup_rules,
        1,
    );
    let entrants = [Entrant::find("idle", &[])?, Entrant::find("idle", &[])?];
    Sequence::new(&setup, &entrants)
        .play(Output::memory(), &mut || true)
        .map(drop)
}

#[test]
fn a_caller_cannot_record_other_rules_than_are_played() {
    let heavy = Rules {
        gravity: 20.0,
        ..Rules::default()
    };
    assert!(matches!(
        play_under(&Rules::default(), heavy),
        Err(Error::OtherRules { .. })
    ));

    let mut scenario = Scenario::parse("a".as_ref(), "[[robots]]\n[[robots]]", |_| Ok(())).unwrap();
    scenario.header.rules[0].value = 20.0;
    assert!(matches!(
        scenario.record(Output::memory(), |_| true),
        Err(Error::OtherRules { .. })
    ));
}

#[test]
fn a_caller_cannot_record_rules_that_no_reader_accepts() {
    let too_heavy = Rules {
        gravity: 21.0,
        ..Rules::default()
    };
    assert_eq!(
        play_under(&too_heavy, too_heavy.clone()).unwrap_err().to_string(),
        "gravity is 21, expected 0.2 to 20"
    );
}
