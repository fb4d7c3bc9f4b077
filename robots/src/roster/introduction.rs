//! This module reads what a robot says of itself at start-up.

use rebattle_engine::{Command, Input};

/// A name or a team is cut to this many characters.
const NAME_LENGTH: usize = 100;
const RGB_MASK: u32 = 0xff_ffff;

/// An introduction is what a robot said of itself at start-up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Introduction {
    /// It gave this name.
    pub name: Option<String>,
    /// It named this team.
    pub team: Option<String>,
    /// It asked for these colours, in order of preference: home, and then away.
    pub colours: Option<[u32; 2]>,
}

impl Introduction {
    /// Picks the name, team and colours out of a robot's start-up commands.
    pub fn of(batch: &[Input]) -> Introduction {
        let mut introduction = Introduction::default();
        for command in batch.iter().filter_map(Input::command) {
            match command {
                Command::Name(text) => {
                    let (name, team) = text.rsplit_once("Team:").unwrap_or((text, ""));
                    introduction.name = tidy_name(name);
                    introduction.team = tidy_name(team);
                }
                Command::Colour { home, away } => {
                    introduction.colours = Some([*home as u32 & RGB_MASK, *away as u32 & RGB_MASK]);
                }
                _ => {}
            }
        }
        introduction
    }
}

/// Trims a name and cuts it to length. An empty name counts as none.
fn tidy_name(text: &str) -> Option<String> {
    let name: String = text.trim().chars().take(NAME_LENGTH).collect();
    if name.is_empty() { None } else { Some(name) }
}
