//! This module finds the arenas that the user names, and gives them their start layouts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rebattle_engine::{BuiltinArena, Game, NoRoom, Rules, Starts, World, builtin_arena};
use rebattle_log::{ArenaEntry, Log};

use super::disk::read_text;
use super::names::{AmbiguousName, NameError, NameKind, find_file, stem, without_builtin_prefix};
use super::starts::{parse_starts, read_starts, retain_usable_layouts};
use crate::{Error, Result};

/// This says where robots start.
#[derive(Clone, Debug, Default)]
pub enum StartsChoice {
    /// They start on the arena's own layouts, if it has any for their number.
    #[default]
    Own,
    /// They start at random.
    Random,
    /// They start on the layouts in this file.
    File(PathBuf),
}

/// A venue is an arena that is ready to be played on.
#[derive(Clone, Debug)]
pub struct Venue {
    /// This is its built-in name, or its file's name without the folder and the extension.
    pub name: String,
    /// This is private so that it always is the arena of `text`, which is what a log records.
    world: Arc<World>,
    /// These are its start layouts. With none for the number of robots, they start at random.
    pub starts: Starts,
    /// Errors call the arena by this path.
    path: PathBuf,
    /// These are its words, laid out one way, so that the same arena gives the same log however it was typed or saved.
    text: String,
    files: Vec<PathBuf>,
}

impl Venue {
    /// Finds an arena by its built-in name, its path, or its file's name in one of the `folders`.
    pub fn find(name: &str, folders: &[PathBuf], rules: &Rules, choice: &StartsChoice) -> Result<Venue> {
        match (builtin_arena(without_builtin_prefix(name)), find_file(name, folders)) {
            (Some(_), Some(file)) if is_arena_file(&file, rules) => {
                Err(AmbiguousName::new(NameKind::Arena, name, &file).into())
            }
            (Some(builtin), _) => Venue::builtin(builtin, rules, choice),
            (None, Some(file)) => Venue::read(&file, rules, choice),
            (None, None) => Err(NameError::UnknownArena { name: name.to_owned() }.into()),
        }
    }

    fn builtin(arena: &BuiltinArena, rules: &Rules, choice: &StartsChoice) -> Result<Venue> {
        let mut venue = Venue::parse(Path::new(arena.name), arena.text, rules)?;
        if matches!(choice, StartsChoice::Own) {
            venue.starts = parse_starts(arena.starts, None).map_err(Error::text(&venue.path))?;
            // Rules such as a small `arena_scale` may leave no room for some layouts. That is not the user's mistake.
            retain_usable_layouts(&mut venue.starts, &venue.world);
        }
        venue.with_starts(choice)
    }

    /// Reads an arena file. Its own layouts are in the `.starts.toml` beside it.
    pub fn read(path: &Path, rules: &Rules, choice: &StartsChoice) -> Result<Venue> {
        let mut venue = Venue::parse(path, &read_text(path)?, rules)?;
        venue.files.push(path.to_owned());
        let own_starts = path.with_extension("starts.toml");
        match choice {
            StartsChoice::Own if own_starts.exists() => venue.with_starts(&StartsChoice::File(own_starts)),
            _ => venue.with_starts(choice),
        }
    }

    /// Reads an arena's text. Robots start at random on it.
    pub fn parse(path: &Path, text: &str, rules: &Rules) -> Result<Venue> {
        let world = World::new(rules.clone(), text).map_err(Error::text(path))?;
        Ok(Venue {
            name: stem(path),
            world,
            starts: Starts::default(),
            path: path.to_owned(),
            text: canonical_text(text),
            files: Vec::new(),
        })
    }

    /// Returns a log's arenas with their layouts, under these rules.
    pub(crate) fn all_of(log: &Log, rules: &Rules) -> Result<Vec<Venue>> {
        let mut venues = Vec::new();
        for (index, arena) in (0..).zip(&log.header.arenas) {
            venues.push(Venue {
                name: arena.name.clone(),
                world: log.world_under(rules, index)?,
                starts: arena.starts(),
                path: log.path().to_owned(),
                text: arena.text.clone(),
                files: Vec::new(),
            });
        }
        Ok(venues)
    }

    /// Returns the same arena with the chosen starts. Choosing its own leaves it as it is.
    pub fn with_starts(mut self, choice: &StartsChoice) -> Result<Venue> {
        match choice {
            StartsChoice::Own => {}
            StartsChoice::Random => self.starts = Starts::default(),
            StartsChoice::File(path) => {
                self.starts = read_starts(path, Some(&self.world))?;
                self.files.push(path.clone());
            }
        }
        Ok(self)
    }

    /// Returns the arena under the rules.
    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    /// Lists the files that it was read from.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Returns a game before its tick 0, with this many robots placed by the seed.
    pub fn place(&self, robots: usize, seed: u64) -> Result<Game> {
        match Game::place(self.world.clone(), robots, seed, Some(&self.starts)) {
            Ok((game, _deal)) => Ok(game),
            Err(no_room) => Err(self.blame(no_room)),
        }
    }

    /// Names the arena that has no room.
    pub(crate) fn blame(&self, no_room: NoRoom) -> Error {
        Error::NoRoom {
            arena: self.path.clone(),
            cause: no_room,
        }
    }

    /// Returns the arena as a header has it, with only the layouts for this many robots.
    pub fn entry(&self, robots: usize) -> ArenaEntry {
        let mut entry = ArenaEntry {
            name: self.name.clone(),
            text: self.text.clone(),
            points: Vec::new(),
            layouts: Vec::new(),
        };
        if let Some(layouts) = self.starts.layouts.get(&robots)
            && !layouts.is_empty()
        {
            entry.points = self.starts.points.iter().map(|point| [point.x, point.y]).collect();
            for layout in layouts {
                entry.layouts.push(layout.iter().map(|&point| point as u16).collect());
            }
        }
        entry
    }
}

fn is_arena_file(path: &Path, rules: &Rules) -> bool {
    path.is_file() && Venue::read(path, rules, &StartsChoice::Random).is_ok()
}

/// Lays an arena's words out with a command a line, single spaces, and the letter case that the original reads.
fn canonical_text(typed: &str) -> String {
    let mut text = String::with_capacity(typed.len());
    for word in typed.split_whitespace() {
        let begins_with_a_letter = word.starts_with(|first: char| first.is_ascii_alphabetic());
        let is_single_letter = begins_with_a_letter && word.len() == 1;
        let word = if is_single_letter {
            word.to_ascii_uppercase()
        } else {
            word.to_ascii_lowercase()
        };
        let is_angle_unit = word == "degrees" || word == "radians";
        let begins_a_command = begins_with_a_letter && !is_single_letter && !is_angle_unit;
        if !text.is_empty() {
            text.push(if begins_a_command { '\n' } else { ' ' });
        }
        text += &word;
    }
    text + "\n"
}
