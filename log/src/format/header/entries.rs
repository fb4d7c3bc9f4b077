//! The entries of a header's lists: its rules, fields, arenas and robots, and its tournament.
//!
//! The order of each struct's members is part of the format.

use compact_str::CompactString;
use rebattle_engine::Starts;
use rebattle_engine::fields::{Field, Kind};
use rebattle_engine::math::vec2;
use rebattle_robots::Identity;
use serde::{Deserialize, Serialize};

/// This is a rule in a header.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleEntry {
    /// This is the rule's key. Keys and field names are kept inline, because allocating them all would take as long as
    /// twenty ticks.
    pub key: CompactString,
    /// This is the rule's value, or the index of its choice.
    pub value: f64,
}

/// This is a field of the state in a header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldEntry {
    /// Readers match fields by this name.
    pub name: CompactString,
    /// Whether its words are the bits of a real.
    pub is_real: bool,
}

impl FieldEntry {
    pub(crate) fn of(field: &Field) -> FieldEntry {
        FieldEntry {
            name: field.name.as_str().into(),
            is_real: field.kind == Kind::Real,
        }
    }

    /// Whether this has the name and the type of one of this program's fields.
    pub(crate) fn describes(&self, field: &Field) -> bool {
        self.name == field.name && self.is_real == (field.kind == Kind::Real)
    }
}

/// This is an arena in a header.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ArenaEntry {
    /// This is its built-in name, or its file's name without the folder and `.arena`.
    pub name: String,
    /// These are the words of its file.
    pub text: String,
    /// These are its start points, if it has layouts for the roster.
    pub points: Vec<[f64; 2]>,
    /// These are those layouts, with points counted from 0.
    pub layouts: Vec<Vec<u16>>,
}

impl ArenaEntry {
    /// Returns its start points and layouts as the engine takes them.
    pub fn starts(&self) -> Starts {
        let mut starts = Starts {
            points: self.points.iter().map(|&[x, y]| vec2(x, y)).collect(),
            ..Starts::default()
        };
        if let Some(first_layout) = self.layouts.first() {
            let robots = first_layout.len();
            let layouts = starts.layouts.entry(robots).or_default();
            for layout in &self.layouts {
                layouts.push(layout.iter().copied().map(usize::from).collect());
            }
        }
        starts
    }
}

/// This is a robot in a header.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RobotEntry {
    /// Tables and charts call it this.
    pub label: String,
    /// It calls itself this.
    pub name: String,
    /// This is its team, if it has one.
    pub team: Option<String>,
    /// This is its colour, as `0xRRGGBB`.
    pub colour: u32,
    /// This says what played it, if the log says. It is stored after the members that format 1 had.
    #[serde(skip)]
    pub player: Option<PlayerEntry>,
}

impl From<Identity> for RobotEntry {
    fn from(identity: Identity) -> RobotEntry {
        RobotEntry {
            label: identity.label,
            name: identity.name,
            team: identity.team,
            colour: identity.colour,
            player: None,
        }
    }
}

/// This says what played a robot. It only describes: nothing is ever run because a log names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PlayerEntry {
    /// Rust code inside the host played it.
    BuiltIn {
        /// It was entered by this name.
        name: String,
    },
    /// A program played it.
    Program(ProgramEntry),
    /// It kept the commands that it had in the game that was taken over.
    Recorded,
}

/// This is a robot's program in a header.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramEntry {
    /// This is the executable.
    pub executable: NamedFile,
    /// It was given these, less the folders of any absolute paths.
    pub arguments: Vec<String>,
    /// Its arguments named these files.
    pub files: Vec<NamedFile>,
    /// Whether it was confined. If not, the user trusted it, and it ran on the real clock.
    pub is_confined: bool,
}

impl ProgramEntry {
    /// Gives the executable, and then the files that its arguments named.
    pub fn all_files(&self) -> impl Iterator<Item = &NamedFile> {
        std::iter::once(&self.executable).chain(&self.files)
    }

    /// Whether the two have the same file's name and the same arguments, whatever their files hold.
    pub fn has_same_command(&self, other: &ProgramEntry) -> bool {
        self.executable.name == other.executable.name && self.arguments == other.arguments
    }

    /// Returns the file's name and the arguments, quoted as a shell would need them.
    pub fn command_line(&self) -> String {
        let words = std::iter::once(&self.executable.name).chain(&self.arguments);
        Vec::from_iter(words.map(|word| quoted_for_a_shell(word))).join(" ")
    }
}

/// Quotes a word if it needs that. `shlex` would also quote such plain words as `--power=5`.
fn quoted_for_a_shell(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "+,-./:=@_%".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// This is a file that a robot's command line named.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedFile {
    /// This is its name, without the folder.
    pub name: String,
    /// This is the XXH3 hash of its contents, unless those could not be read.
    pub hash: Option<u64>,
}

/// This is a tournament in a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TournamentEntry {
    /// This is a hash of all that decides its games.
    pub id: u64,
    /// It has this many sequences.
    pub sequences: u32,
}
