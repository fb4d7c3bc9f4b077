//! Arenas as the user names them, with their start layouts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rebattle_engine::text::unknown;
use rebattle_engine::{BUILTIN_ARENAS, Deal, Game, NoRoom, Rules, Starts, World, builtin_arena};
use rebattle_log::{ArenaEntry, Log};

use super::{BUILTIN_PREFIX, ambiguous, find_file, parse_starts, read_starts, read_text, stem};
use crate::{Error, Result};

/// Where robots start.
#[derive(Clone, Debug, Default)]
pub enum StartsChoice {
    /// On the arena's own layouts, if it has any for their number.
    #[default]
    Own,
    /// At random.
    Random,
    /// On the layouts in this file.
    File(PathBuf),
}

/// An arena that is ready to be played on.
#[derive(Clone, Debug)]
pub struct Venue {
    /// Its built-in name, or its file's name without the folder and the extension.
    pub name: String,
    /// This is private so that it always is the arena of `text`, which is what a log records.
    world: Arc<World>,
    /// Its start layouts. With none for the number of robots, they start at random.
    pub starts: Starts,
    /// What to call it in an error.
    path: PathBuf,
    /// Its words, laid out one way, so that the same arena gives the same log however it was typed or saved.
    text: String,
    files: Vec<PathBuf>,
}

impl Venue {
    /// A built-in name, a path, or a file in one of the `folders`.
    pub fn find(name: &str, folders: &[PathBuf], rules: &Rules, choice: &StartsChoice) -> Result<Venue> {
        let file = find_file(name, folders);
        if let Some(builtin) = builtin_arena(name.strip_prefix(BUILTIN_PREFIX).unwrap_or(name)) {
            if let Some(file) = file
                && file.is_file()
                && Venue::read(&file, rules, &StartsChoice::Random).is_ok()
            {
                return Err(ambiguous("arena", name, &file));
            }
            let venue = Venue::parse(Path::new(builtin.name), builtin.text, rules)?;
            let StartsChoice::Own = choice else {
                return venue.with_starts(choice);
            };
            // Rules such as a small `arena_scale` may leave no room for some layouts. Those are not the user's mistake.
            let mut starts = parse_starts(builtin.starts, None).map_err(Error::text(&venue.path))?;
            let fits: Vec<bool> = starts
                .points
                .iter()
                .map(|point| venue.world.check_start_point(*point).is_ok())
                .collect();
            let is_usable = |layout: &Vec<usize>| {
                layout.iter().all(|&point| fits[point])
                    && starts_overlap(&starts.points, layout, &venue.world).is_none()
            };
            starts
                .layouts
                .values_mut()
                .for_each(|layouts| layouts.retain(is_usable));
            return Ok(Venue { starts, ..venue });
        }
        let Some(file) = file else {
            let unknown = unknown("arena", name, BUILTIN_ARENAS.iter().map(|it| it.name));
            let missing = format!("{unknown}, or the path of a file, or its name in a folder of arena_path");
            return Err(Error::Request(missing.replace("?, or", "? Or give")));
        };
        Venue::read(&file, rules, choice)
    }

    /// An arena file. Its own layouts are in the `.starts.toml` beside it.
    pub fn read(path: &Path, rules: &Rules, choice: &StartsChoice) -> Result<Venue> {
        let mut venue = Venue::parse(path, &read_text(path)?, rules)?;
        venue.files.push(path.to_owned());
        let beside = path.with_extension("starts.toml");
        match choice {
            StartsChoice::Own if beside.exists() => venue.with_starts(&StartsChoice::File(beside)),
            _ => venue.with_starts(choice),
        }
    }

    /// An arena's text, with random starts.
    pub fn parse(path: &Path, text: &str, rules: &Rules) -> Result<Venue> {
        let world = World::new(rules.clone(), text).map_err(Error::text(path))?;
        Ok(Venue {
            name: stem(path),
            world,
            starts: Starts::default(),
            path: path.to_owned(),
            text: tidy(text),
            files: Vec::new(),
        })
    }

    /// A log's arenas and layouts, under these rules.
    pub fn all_of(log: &Log, rules: &Rules) -> Result<Vec<Venue>> {
        let venue = |(place, arena): (u32, &ArenaEntry)| {
            let (name, text, world) = (arena.name.clone(), arena.text.clone(), log.world_under(rules, place)?);
            Ok(Venue {
                name,
                world,
                starts: arena.starts(),
                path: log.path().to_owned(),
                text,
                files: Vec::new(),
            })
        };
        (0..).zip(&log.header.arenas).map(venue).collect()
    }

    /// The same arena with other starts, unless its own are chosen.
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

    pub(super) fn named(self, name: &str) -> Venue {
        Venue {
            name: name.to_owned(),
            ..self
        }
    }

    /// A game before its tick 0, placed by the seed.
    pub fn place(&self, robots: usize, seed: u64) -> Result<(Game, Option<Deal>)> {
        Game::place(self.world.clone(), robots, seed, Some(&self.starts)).map_err(|error| self.blame(error))
    }

    /// Names the arena that has no room.
    pub(crate) fn blame(&self, no_room: NoRoom) -> Error {
        Error::NoRoom {
            arena: self.path.clone(),
            cause: no_room,
        }
    }

    /// The arena as a header has it, with the layouts for this many robots.
    pub fn entry(&self, robots: usize) -> ArenaEntry {
        let layouts = self.starts.layouts.get(&robots).map_or(&[][..], Vec::as_slice);
        ArenaEntry {
            name: self.name.clone(),
            text: self.text.clone(),
            points: self
                .starts
                .points
                .iter()
                .filter(|_| !layouts.is_empty())
                .map(|point| [point.x, point.y])
                .collect(),
            layouts: layouts
                .iter()
                .map(|layout| layout.iter().map(|&point| point as u16).collect())
                .collect(),
        }
    }
}

/// Two points of a layout that are too near for robots to start on both.
pub(super) fn starts_overlap(
    points: &[rebattle_engine::math::Vec2],
    layout: &[usize],
    world: &World,
) -> Option<[usize; 2]> {
    let least = (world.start_size() + world.rules().robot_radius) / world.arena().scale;
    let pairs = layout
        .iter()
        .enumerate()
        .flat_map(|(place, &a)| layout[..place].iter().map(move |&b| [b, a]));
    pairs
        .into_iter()
        .find(|&[a, b]| (points[a] - points[b]).length() < least * (1.0 + 1e-9))
}

/// A command a line, single spaces, and the letter case that the original reads.
fn tidy(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        let is_word = word.starts_with(|first: char| first.is_ascii_alphabetic());
        let word = if is_word && word.len() == 1 {
            word.to_ascii_uppercase()
        } else {
            word.to_ascii_lowercase()
        };
        if !tidy.is_empty() {
            tidy.push(
                if is_word && word.len() > 1 && !["degrees", "radians"].contains(&&*word) {
                    '\n'
                } else {
                    ' '
                },
            );
        }
        tidy += &word;
    }
    tidy + "\n"
}
