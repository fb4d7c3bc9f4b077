//! This module works out what the original would call each robot.
//!
//! There the team is part of the name, and equal names are numbered after that. So two robots labelled `Bot(1)` and
//! `Bot(2)` may be `Bot Team: x` and `Bot Team: y`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::escape;

/// This holds each robot's name in the original's files.
pub struct OriginalNames {
    by_label: BTreeMap<String, String>,
}

/// This is a label such as `Bot(2)`, taken apart. Labels sort by their number first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct NumberedLabel<'a> {
    number: u32,
    whole: &'a str,
    stem: &'a str,
}

impl OriginalNames {
    /// Names the robots, given each one's team by its label.
    pub fn new(teams: &BTreeMap<String, Option<String>>) -> OriginalNames {
        let mut by_label = BTreeMap::new();
        for (name, mut namesakes) in group_by_name(teams) {
            if let [only] = namesakes[..] {
                by_label.insert(only.whole.to_owned(), name);
                continue;
            }
            namesakes.sort();
            for (number, label) in (1..).zip(namesakes) {
                by_label.insert(label.whole.to_owned(), format!("{name}({number})"));
            }
        }
        OriginalNames { by_label }
    }

    /// Returns a robot's name, escaped for one line of a file. An unknown robot is called by its label.
    pub fn of<'a>(&'a self, label: &'a str) -> Cow<'a, str> {
        escape::line(self.by_label.get(label).map_or(label, String::as_str))
    }
}

/// Groups the robots by the names that the original would give them before numbering.
fn group_by_name(teams: &BTreeMap<String, Option<String>>) -> BTreeMap<String, Vec<NumberedLabel<'_>>> {
    let mut uses_of_stem: BTreeMap<&str, usize> = BTreeMap::new();
    for label in teams.keys().filter_map(|label| NumberedLabel::parse(label)) {
        *uses_of_stem.entry(label.stem).or_default() += 1;
    }

    let mut groups: BTreeMap<String, Vec<NumberedLabel>> = BTreeMap::new();
    for (whole, team) in teams {
        let label = match NumberedLabel::parse(whole) {
            Some(label) if uses_of_stem[label.stem] > 1 => label,
            // A number that tells no two robots apart is part of the robot's own name.
            _ => NumberedLabel::without_number(whole),
        };
        let name = match team {
            Some(team) => format!("{} Team: {team}", label.stem),
            None => whole.clone(),
        };
        groups.entry(name).or_default().push(label);
    }
    groups
}

impl NumberedLabel<'_> {
    fn parse(whole: &str) -> Option<NumberedLabel<'_>> {
        let (stem, digits) = whole.strip_suffix(')')?.rsplit_once('(')?;
        let number = digits.parse().ok()?;
        Some(NumberedLabel { number, whole, stem })
    }

    fn without_number(whole: &str) -> NumberedLabel<'_> {
        NumberedLabel {
            number: 0,
            whole,
            stem: whole,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_namesakes_of_one_team_are_numbered() {
        let teams = BTreeMap::from([
            ("Bot(1)".to_owned(), Some("x".to_owned())),
            ("Bot(2)".to_owned(), Some("y".to_owned())),
            ("Bot(10)".to_owned(), Some("y".to_owned())),
        ]);
        let names = OriginalNames::new(&teams);
        assert_eq!(names.of("Bot(1)"), "Bot Team: x");
        assert_eq!(names.of("Bot(2)"), "Bot Team: y(1)");
        assert_eq!(names.of("Bot(10)"), "Bot Team: y(2)");
    }
}
