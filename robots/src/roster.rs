//! Names, teams and colours: what robots ask for, and what they get.

use std::collections::{BTreeMap, BTreeSet};

use rebattle_engine::Command;

/// The longest name or team, in characters.
const NAME_LENGTH: usize = 100;
/// Colours nearer than this, summed over red, green and blue, are too close.
const COLOUR_GAP: u32 = 48;

/// What a robot said of itself at start-up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Introduction {
    /// Its name.
    pub name: Option<String>,
    /// Its team.
    pub team: Option<String>,
    /// Its home and away colours.
    pub colours: Option<[u32; 2]>,
}

/// Who a robot is in a game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// What tables and charts call it: the label that the user gave, or else its name. No two are the same.
    pub label: String,
    /// The name that it gave, numbered if others gave the same.
    pub name: String,
    /// Its team, if any.
    pub team: Option<String>,
    /// Its colour, as `0xRRGGBB`.
    pub colour: u32,
}

impl Introduction {
    /// Picks the name, team and colours out of a robot's start-up commands.
    pub fn of(commands: &[Command]) -> Introduction {
        let tidy =
            |text: &str| Some(text.trim().chars().take(NAME_LENGTH).collect()).filter(|text: &String| !text.is_empty());
        let mut introduction = Introduction::default();
        for command in commands {
            match command {
                Command::Name(text) => {
                    let (name, team) = text.rsplit_once("Team:").unwrap_or((text, ""));
                    (introduction.name, introduction.team) = (tidy(name), tidy(team));
                }
                Command::Colour { home, away } => {
                    introduction.colours = Some([home, away].map(|it| *it as u32 & 0xff_ffff))
                }
                _ => {}
            }
        }
        introduction
    }
}

/// Gives every robot a name, a label and a colour of its own. Each comes with the user's label, if any, and a name
/// to fall back on.
pub fn settle_identities<'a>(
    robots: impl IntoIterator<Item = (Introduction, Option<&'a str>, &'a str)>,
) -> Vec<Identity> {
    let robots: Vec<_> = robots.into_iter().collect();
    let asked = || robots.iter().map(|(introduction, _, fallback)| introduction.name.as_deref().unwrap_or(fallback));
    let names = numbered(asked().collect());
    let labels = numbered(robots.iter().zip(asked()).map(|((_, label, _), name)| label.unwrap_or(name)).collect());
    let (mut palette, mut team_colours) = (Palette::default(), BTreeMap::new());
    let identities = robots.iter().zip(names).zip(labels).map(|(((introduction, ..), name), label)| {
        let mut pick = || palette.pick(introduction.colours);
        let colour = match &introduction.team {
            Some(team) => *team_colours.entry(team).or_insert_with(pick),
            None => pick(),
        };
        Identity { label, name, team: introduction.team.clone(), colour }
    });
    identities.collect()
}

/// Equal names get `(1)`, `(2)` and so on, passing over any that a robot already has.
fn numbered(names: Vec<&str>) -> Vec<String> {
    let mut uses: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    names.iter().for_each(|name| uses.entry(name).or_default().0 += 1);
    let mut taken: BTreeSet<String> = names.iter().map(|name| name.to_string()).collect();
    let mut number = |name: &str| match uses.get_mut(name) {
        Some((2.., last)) => loop {
            *last += 1;
            if taken.insert(format!("{name}({last})")) {
                break format!("{name}({last})");
            }
        },
        _ => name.to_owned(),
    };
    names.iter().map(|name| number(name)).collect()
}

#[derive(Default)]
struct Palette {
    taken: Vec<u32>,
    spares_tried: u32,
}

impl Palette {
    fn pick(&mut self, wishes: Option<[u32; 2]>) -> u32 {
        let distance = |a: u32, b: u32| {
            a.to_le_bytes().iter().zip(b.to_le_bytes()).map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>()
        };
        let is_free = |colour: &u32| self.taken.iter().all(|other| distance(*colour, *other) >= COLOUR_GAP);
        // Steps that never line up spread the spare colours evenly, short of white and black.
        let spare = |n: u32| {
            [0xd1b5_4a33_u32, 0xabc9_8389, 0x8cb9_2ba7]
                .iter()
                .fold(0, |rgb, step| rgb << 8 | (20 + (n.wrapping_mul(*step) >> 24) * 200 / 256))
        };
        let spares = (0..32).map(|_| {
            self.spares_tried += 1;
            spare(self.spares_tried)
        });
        let colour = wishes.into_iter().flatten().chain(spares).find(is_free).unwrap_or(spare(self.spares_tried));
        self.taken.push(colour);
        colour
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settle(robots: &[(&str, i32, i32, Option<&str>)]) -> Vec<Identity> {
        settle_identities(robots.iter().map(|&(name, home, away, label)| {
            (Introduction::of(&[Command::Name(name.into()), Command::Colour { home, away }]), label, "file")
        }))
    }

    #[test]
    fn equal_names_are_numbered_and_labels_win() {
        let all = settle(&[("A", 0, 0, None), ("A(1)", 0, 0, None), ("A", 0, 0, Some("new")), ("", 0, 0, None)]);
        assert_eq!(all.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["A(2)", "A(1)", "A(3)", "file"]);
        assert_eq!(all.iter().map(|it| &*it.label).collect::<Vec<_>>(), ["A", "A(1)", "new", "file"]);
    }

    #[test]
    fn a_close_colour_gives_way_and_a_team_shares_one() {
        let (red, green) = (0xff0000, 0x00ff00);
        let all = settle(&[
            ("A Team: x", red, 0, None),
            ("B", red + 1, green, None),
            ("C", red, green, None),
            ("D Team: x", 9, 9, None),
        ]);
        assert_eq!([all[0].colour, all[1].colour, all[3].colour], [0xff0000, 0x00ff00, 0xff0000]);
        assert!(![0xff0000, 0x00ff00].contains(&all[2].colour));
        assert_eq!((&*all[3].name, all[3].team.as_deref()), ("D", Some("x")));
    }
}
