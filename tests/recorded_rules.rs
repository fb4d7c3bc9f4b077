//! A program that calls the libraries can't record a log whose header has the wrong rules.

use rebattle_engine::Rules;
use rebattle_recorder::{Entrant, Error, Output, Result, Scenario, Sequence, Setup, Venue};

fn with_gravity(gravity: f64) -> Rules {
    Rules {
        gravity,
        ..Rules::default()
    }
}

/// Records a game whose arena is built under one set of rules, and whose header claims another.
fn record_game(played_rules: &Rules, claimed_rules: Rules) -> Result<()> {
    let ring = Venue::find("ring", &[], played_rules, &Default::default())?;
    let setup = Setup::new(vec![ring], claimed_rules, 1);
    let entrants = [Entrant::find("idle", &[])?, Entrant::find("idle", &[])?];
    Sequence::new(&setup, &entrants).play(Output::memory(), &mut || true)?;
    Ok(())
}

#[test]
fn a_sequence_cannot_record_other_rules_than_are_played() {
    let result = record_game(&Rules::default(), with_gravity(20.0));
    assert!(matches!(result, Err(Error::OtherRules { .. })));
}

#[test]
fn a_scenario_cannot_record_other_rules_than_are_played() {
    let mut scenario = Scenario::parse("a".as_ref(), "[[robots]]\n[[robots]]", |_| Ok(())).unwrap();
    let gravity = &mut scenario.header.rules[0];
    gravity.value = 20.0;
    let result = scenario.record(Output::memory(), |_| true);
    assert!(matches!(result, Err(Error::OtherRules { .. })));
}

#[test]
fn rules_that_no_reader_accepts_are_not_recorded() {
    let error = record_game(&with_gravity(21.0), with_gravity(21.0)).unwrap_err();
    assert_eq!(error.to_string(), "gravity is 21, expected 0.2 to 20");
}
