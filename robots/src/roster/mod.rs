//! This module gives robots their names, teams and colours, starting from what they ask for.

mod introduction;
mod palette;

use std::collections::{BTreeMap, BTreeSet};

pub use introduction::Introduction;
use palette::Palette;

/// An identity says who a robot is in a game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// Tables and charts call it this: the label that the user gave, or else its name. No two are the same.
    pub label: String,
    /// This is the name that it gave, numbered if others gave the same.
    pub name: String,
    /// This is its team, if it has one.
    pub team: Option<String>,
    /// This is its colour, as `0xRRGGBB`.
    pub colour: u32,
}

/// An applicant is a robot that has yet to be given its identity.
#[derive(Clone, Debug)]
pub struct Applicant<'a> {
    /// This is what it said of itself.
    pub introduction: Introduction,
    /// The user may have given it a label.
    pub label: Option<&'a str>,
    /// It is called this if it gave no name.
    pub default_name: &'a str,
}

impl Applicant<'_> {
    fn wanted_name(&self) -> &str {
        self.introduction.name.as_deref().unwrap_or(self.default_name)
    }

    fn wanted_label(&self) -> &str {
        self.label.unwrap_or(self.wanted_name())
    }
}

/// Gives every robot a name, a label and a colour of its own. The robots of a team share one colour.
pub fn settle_identities<'a>(robots: impl IntoIterator<Item = Applicant<'a>>) -> Vec<Identity> {
    let robots: Vec<Applicant> = robots.into_iter().collect();
    let names = make_unique(robots.iter().map(Applicant::wanted_name).collect());
    let labels = make_unique(robots.iter().map(Applicant::wanted_label).collect());

    let mut palette = Palette::default();
    let mut team_colours = BTreeMap::new();
    let mut identities = Vec::with_capacity(robots.len());
    for (robot, (name, label)) in robots.iter().zip(names.into_iter().zip(labels)) {
        let Introduction { team, colours, .. } = &robot.introduction;
        let colour = match team {
            Some(team) => *team_colours.entry(team).or_insert_with(|| palette.pick(*colours)),
            None => palette.pick(*colours),
        };
        identities.push(Identity {
            label,
            name,
            team: team.clone(),
            colour,
        });
    }
    identities
}

#[derive(Default)]
struct NameUse {
    /// This many robots want the name.
    count: usize,
    /// This is the last number that was tried after it.
    last_number: usize,
}

/// Adds `(1)`, `(2)` and so on to equal names, passing over any numbered name that a robot already has.
fn make_unique(names: Vec<&str>) -> Vec<String> {
    let mut uses: BTreeMap<&str, NameUse> = BTreeMap::new();
    for name in &names {
        uses.entry(name).or_default().count += 1;
    }
    let mut taken: BTreeSet<String> = names.iter().map(|name| name.to_string()).collect();
    let mut unique = Vec::with_capacity(names.len());
    for name in names {
        let name_use = uses.entry(name).or_default();
        if name_use.count == 1 {
            unique.push(name.to_owned());
        } else {
            unique.push(take_numbered(name, &mut name_use.last_number, &mut taken));
        }
    }
    unique
}

/// Takes `name` with the next number that makes it a new one.
fn take_numbered(name: &str, last_number: &mut usize, taken: &mut BTreeSet<String>) -> String {
    loop {
        *last_number += 1;
        let numbered = format!("{name}({last_number})");
        if taken.insert(numbered.clone()) {
            return numbered;
        }
    }
}

#[cfg(test)]
mod tests {
    use rebattle_engine::Command;

    use super::*;

    const RED: u32 = 0xff0000;
    const GREEN: u32 = 0x00ff00;

    fn applicant(name: &str, home: u32, away: u32) -> Applicant<'static> {
        let colours = Command::Colour {
            home: home as i32,
            away: away as i32,
        };
        let introduction = Introduction::of(&[Command::Name(name.into()).into(), colours.into()]);
        Applicant {
            introduction,
            label: None,
            default_name: "file",
        }
    }

    fn namesakes() -> Vec<Identity> {
        let labelled = Applicant {
            label: Some("new"),
            ..applicant("A", 0, 0)
        };
        settle_identities([
            applicant("A", 0, 0),
            applicant("A(1)", 0, 0),
            labelled,
            applicant("", 0, 0),
        ])
    }

    fn rivals_for_red() -> Vec<Identity> {
        settle_identities([
            applicant("A Team: x", RED, 0),
            applicant("B", RED + 1, GREEN),
            applicant("C", RED, GREEN),
            applicant("D Team: x", 9, 9),
        ])
    }

    #[test]
    fn equal_names_are_numbered() {
        let names: Vec<String> = namesakes().into_iter().map(|identity| identity.name).collect();
        assert_eq!(names, ["A(2)", "A(1)", "A(3)", "file"]);
    }

    #[test]
    fn a_label_takes_the_place_of_a_name() {
        let labels: Vec<String> = namesakes().into_iter().map(|identity| identity.label).collect();
        assert_eq!(labels, ["A", "A(1)", "new", "file"]);
    }

    #[test]
    fn a_close_colour_gives_way() {
        let identities = rivals_for_red();
        assert_eq!(identities[0].colour, RED);
        assert_eq!(identities[1].colour, GREEN);
        assert!(![RED, GREEN].contains(&identities[2].colour));
    }

    #[test]
    fn a_team_shares_one_colour() {
        assert_eq!(rivals_for_red()[3].colour, RED);
    }

    #[test]
    fn a_team_is_split_off_the_name() {
        let identity = &rivals_for_red()[3];
        assert_eq!(identity.name, "D");
        assert_eq!(identity.team.as_deref(), Some("x"));
    }
}
