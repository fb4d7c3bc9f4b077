//! These tests read arena files and rules as people type them.

use crate::{Arena, BUILTIN_ARENAS, Rule, RuleError, Rules};

#[test]
fn a_broken_arena_names_its_line_and_cause() {
    let cases = [
        ("", 1, "expected \"boundary"),
        ("circle 1 1 0 0 1", 1, "before any wall"),
        ("boundary 0 0 9 9\n\nscale 2", 3, "first in the file"),
        ("boundary 0 0 9 9\ncirle 1 1 0 0 1", 2, "did you mean circle?"),
        ("boundary 0 0 9 9\ncircle 1 1 0 0 1,5", 2, "decimal point"),
        (
            "boundary 0 0 9 9\ncircle 1 1 0 0\nline 1 1 1 0 0 1 1",
            2,
            "expected the radius before the next command",
        ),
        ("boundary 0 0 9 9\ncircle 1 1 0 0 1 7", 2, "one number too many"),
        ("boundary 0 0 9 9\ncircle 1 1 0 0 nan", 2, "expected a number"),
        ("boundary 0 0 1e300 9", 1, "past its limits"),
        ("boundary 9 0 0 9", 1, "x0 < x1"),
        ("boundary 0 0 9 9\narc 1 1 0 0 3 2 0 1", 2, "r_in to be at most r_out"),
        ("boundary 0 0 9 9\npolygon 1 1 1 2.5 0 0 1 1", 2, "a whole number"),
        ("boundary 0 0 9 9\npoly_curve 1 1 1 0 0 1 0\nL 2", 3, "the file ends"),
        ("! Arenafile version 2 !", 1, "never released"),
    ];
    for (text, line, cause) in cases {
        let error = Arena::parse(text, 1.0).unwrap_err();
        assert_eq!(error.line, line, "{text:?}: {error}");
        assert!(error.problem.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn the_builtin_arenas_use_every_command_and_pen_step() {
    let words: Vec<&str> = BUILTIN_ARENAS
        .iter()
        .flat_map(|arena| arena.text.split_whitespace())
        .collect();
    let expected = "scale angle_unit boundary inner_circle circle line arc polygon closed_polygon poly_curve \
                    exclusion_point L A T C Q";
    for word in expected.split(' ') {
        assert!(words.contains(&word), "no built-in arena uses {word}");
    }
}

fn set_rule(key: &str, text: &str) -> Result<(), RuleError> {
    Rule::named(key)?.set_text(&mut Rules::default(), text)
}

#[test]
fn a_rule_out_of_range_gives_its_range() {
    let error = set_rule("gravity", "99").unwrap_err();
    assert_eq!(
        error,
        RuleError::OutOfRange {
            key: "gravity",
            value: 99.0,
            low: 0.2,
            high: 20.0
        }
    );
    assert_eq!(error.to_string(), "gravity is 99, expected 0.2 to 20");
}

#[test]
fn a_misspelt_rule_suggests_the_nearest() {
    let error = set_rule("gravty", "9").unwrap_err();
    assert_eq!(error.to_string(), "unknown rule \"gravty\"; did you mean gravity?");
}

#[test]
fn a_whole_rule_refuses_a_fraction() {
    let error = set_rule("energy_levels", "2.5").unwrap_err();
    assert_eq!(
        error,
        RuleError::NotWhole {
            key: "energy_levels",
            value: 2.5
        }
    );
    assert_eq!(error.to_string(), "energy_levels is 2.5, expected a whole number");
}

#[test]
fn an_unknown_choice_lists_the_choices() {
    let error = set_rule("scoring", "most").unwrap_err();
    assert!(error.to_string().contains("survival, kills"));
}

#[test]
fn keys_and_choices_are_read_in_any_letter_case() {
    assert_eq!(set_rule("FRONT_SIZE", "1"), Ok(()));
    assert_eq!(set_rule("scoring", "Kills"), Ok(()));
}

#[test]
fn a_value_may_pass_its_limit_only_by_rounding_to_six_digits() {
    assert_eq!(set_rule("FRONT_SIZE", "6.28319"), Ok(()));
    assert!(matches!(
        set_rule("front_size", "6.284"),
        Err(RuleError::OutOfRange { .. })
    ));
}
