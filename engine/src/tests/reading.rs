//! Arena files and rules as people type them.

use crate::*;

#[test]
fn a_broken_arena_names_its_line_and_cause() {
    let cases = [
        ("", 1, "expected \"boundary"),
        ("circle 1 1 0 0 1", 1, "before any wall"),
        ("boundary 0 0 9 9\n\nscale 2", 3, "first in the file"),
        ("boundary 0 0 9 9\ncirle 1 1 0 0 1", 2, "did you mean circle?"),
        ("boundary 0 0 9 9\ncircle 1 1 0 0 1,5", 2, "decimal point"),
        ("boundary 0 0 9 9\ncircle 1 1 0 0\nline 1 1 1 0 0 1 1", 2, "expected the radius before the next command"),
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
        assert!(error.line == line && error.problem.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn the_builtin_arenas_use_every_command_and_pen_step() {
    let words: Vec<&str> = BUILTIN_ARENAS.iter().flat_map(|arena| arena.text.split_whitespace()).collect();
    let all = "scale angle_unit boundary inner_circle circle line arc polygon closed_polygon poly_curve exclusion_point L A T C Q";
    assert_eq!(all.split(' ').find(|word| !words.contains(word)), None);
}

#[test]
fn a_rule_says_what_it_may_be() {
    let set = |key, value| Rule::named(key).and_then(|rule| rule.set_text(&mut Rules::default(), value));
    assert_eq!(set("gravity", "99").unwrap_err(), "gravity is 99, expected 0.2 to 20");
    assert_eq!(set("gravty", "9").unwrap_err(), "unknown rule \"gravty\"; did you mean gravity?");
    assert_eq!(set("energy_levels", "2.5").unwrap_err(), "energy_levels is 2.5, expected a whole number");
    assert!(set("scoring", "most").unwrap_err().contains("survival, kills"));
    assert_eq!((set("FRONT_SIZE", "6.28319"), set("scoring", "Kills")), (Ok(()), Ok(())));
    assert!(set("front_size", "6.284").is_err());
}
