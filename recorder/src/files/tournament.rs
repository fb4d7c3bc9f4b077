//! The original's tournament files.

use std::path::{Path, PathBuf};

use rebattle_engine::text::{TextError, has_decimal_comma, quote, unknown};

use super::{Entrant, Options, StartsChoice, Venue, is_executable, list_folder, read_text};
use crate::{Error, Result, limits};

/// The most robots in a tournament.
const ENTRANTS: usize = 10_000;
/// The most words that are tried together as one path with spaces.
const PATH_WORDS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keyword {
    Robots,
    Arenas,
    Games,
    PerSequence,
    Sequences,
}

const KEYWORDS: [(&str, Keyword); 12] = [
    ("Robots:", Keyword::Robots),
    ("Arenas:", Keyword::Arenas),
    ("Games/Sequence:", Keyword::Games),
    ("Robots/Sequence:", Keyword::PerSequence),
    ("Sequences:", Keyword::Sequences),
    ("Robot:", Keyword::Robots),
    ("Arena:", Keyword::Arenas),
    ("r:", Keyword::Robots),
    ("a:", Keyword::Arenas),
    ("g/s:", Keyword::Games),
    ("r/s:", Keyword::PerSequence),
    ("seq:", Keyword::Sequences),
];

/// The keyword that begins `text`, and what follows it.
fn keyword(text: &str) -> Option<(Keyword, &str)> {
    let begins = |name: &str| {
        text.get(..name.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(name))
    };
    KEYWORDS
        .iter()
        .find(|(name, _)| begins(name))
        .map(|(name, keyword)| (*keyword, &text[name.len()..]))
}

/// What a tournament file asks for. `None` stands for its `*`.
pub struct TournamentFile {
    /// The robots.
    pub entrants: Vec<Entrant>,
    /// The arenas.
    pub venues: Vec<Venue>,
    /// Games in a sequence; `None` is one for each arena.
    pub games: Option<u32>,
    /// Robots in a sequence; `None` is all.
    pub per_sequence: Option<u32>,
    /// Sequences; `None` is every combination once.
    pub sequences: Option<u32>,
}

struct Reader<'a> {
    file: TournamentFile,
    options: &'a Options,
    starts: &'a StartsChoice,
    beside: PathBuf,
}

impl TournamentFile {
    /// Reads the file. Robots and arenas are looked for as named, then on the search path, then beside the file.
    pub fn read(path: &Path, options: &Options, starts: &StartsChoice) -> Result<TournamentFile> {
        TournamentFile::parse(path, &read_text(path)?, options, starts)
    }

    /// The same, from the file's text.
    pub fn parse(path: &Path, text: &str, options: &Options, starts: &StartsChoice) -> Result<TournamentFile> {
        let file = TournamentFile {
            entrants: Vec::new(),
            venues: Vec::new(),
            games: Some(1),
            per_sequence: Some(2),
            sequences: Some(1),
        };
        let mut reader = Reader {
            file,
            options,
            starts,
            beside: Path::new(".").join(path.parent().unwrap_or(path)),
        };
        // The keyword in force, with its line.
        let mut heading: Option<(Keyword, usize)> = None;
        let check_answered = |heading| match heading {
            Some((Keyword::Robots | Keyword::Arenas, _)) | None => Ok(()),
            Some((_, line)) => Err(Error::text(path)(TextError {
                line,
                problem: "expected a number or * after the keyword".into(),
            })),
        };
        for (line, mut rest) in (1..).zip(text.lines().map(str::trim)) {
            while !rest.is_empty() {
                if let Some((next, after)) = keyword(rest) {
                    check_answered(heading.replace((next, line)))?;
                    rest = after.trim_start();
                    continue;
                }
                let used = reader.take(rest, &mut heading).map_err(|error| match error {
                    Error::Request(problem) => Error::text(path)(TextError { line, problem }),
                    in_another_file => in_another_file,
                })?;
                rest = rest[used..].trim_start();
            }
        }
        check_answered(heading)?;
        match (reader.file.entrants.len(), reader.file.venues.len()) {
            (0, _) => Err(Error::file(path, "expected \"Robots:\" and some robots")),
            (_, 0) => Err(Error::file(path, "expected \"Arenas:\" and some arenas")),
            (1, _) if reader.file.per_sequence > Some(1) => Err(Error::file(
                path,
                "it asks for several robots a sequence, but only one robot was found",
            )),
            (field, _) => {
                // The original clamps this too, so one file serves a field of any size.
                let per_sequence = reader.file.per_sequence.map(|count| count.min(field as u32));
                Ok(TournamentFile {
                    per_sequence,
                    ..reader.file
                })
            }
        }
    }
}

impl Reader<'_> {
    /// Reads one value from the start of `rest`, and returns its length.
    fn take(&mut self, rest: &str, heading: &mut Option<(Keyword, usize)>) -> Result<usize> {
        let word = rest.split_whitespace().next().unwrap_or(rest);
        let setting = match heading.filter(|_| !word.ends_with(':')) {
            None => {
                return Err(Error::Request(unknown(
                    "keyword",
                    word,
                    KEYWORDS[..5].iter().map(|(name, _)| *name),
                )));
            }
            Some((list @ (Keyword::Robots | Keyword::Arenas), _)) => return self.take_file(rest, list),
            Some((Keyword::Games, _)) => &mut self.file.games,
            Some((Keyword::PerSequence, _)) => &mut self.file.per_sequence,
            Some((Keyword::Sequences, _)) => &mut self.file.sequences,
        };
        *setting = match word.parse() {
            Ok(count @ 1..=limits::GAMES) => Some(count),
            _ if word == "*" => None,
            _ => {
                let hint = if has_decimal_comma(word) { ", with no comma" } else { "" };
                let problem = format!(
                    "expected * or a whole number within the limits of 1 to {}{hint}, found {}",
                    limits::GAMES,
                    quote(word)
                );
                return Err(Error::Request(problem));
            }
        };
        *heading = None;
        Ok(word.len())
    }

    /// A path with spaces may be in quotes. Otherwise the fewest words that name something are taken.
    fn take_file(&mut self, rest: &str, list: Keyword) -> Result<usize> {
        if let Some((name, _)) = rest.strip_prefix('"').and_then(|quoted| quoted.split_once('"')) {
            return self.add(name, list).map(|()| name.len() + 2);
        }
        let ends = rest
            .match_indices(char::is_whitespace)
            .map(|(end, _)| end)
            .chain([rest.len()]);
        let mut first_error = None;
        for end in ends.take(PATH_WORDS) {
            match self.add(&rest[..end], list) {
                Err(error @ Error::Request(_)) => _ = first_error.get_or_insert(error),
                done => return done.map(|()| end),
            }
        }
        Err(first_error.expect("there is at least one end"))
    }

    fn add(&mut self, name: &str, list: Keyword) -> Result<()> {
        let (is_robot, rules) = (list == Keyword::Robots, &self.options.rules);
        let (search_path, extension) = if is_robot {
            (&self.options.robot_path, "robot")
        } else {
            (&self.options.arena_path, "arena")
        };
        let folders = [search_path, std::slice::from_ref(&self.beside)].concat();
        match name
            .strip_suffix('*')
            .filter(|folder| folder.is_empty() || folder.ends_with('/'))
        {
            None if is_robot => self.file.entrants.push(Entrant::find(name, &folders)?),
            None => self.file.venues.push(Venue::find(name, &folders, rules, self.starts)?),
            Some(folder) => {
                let places = match folder {
                    "" if search_path.is_empty() => folders,
                    "" => search_path.clone(),
                    _ => [folder.into(), self.beside.join(folder)]
                        .into_iter()
                        .filter(|it: &PathBuf| it.is_dir())
                        .take(1)
                        .collect(),
                };
                let mut paths = Vec::new();
                for place in &places {
                    paths.extend(files_in(place, extension)?);
                }
                if is_robot {
                    paths.retain(|path| is_executable(path));
                }
                if paths.is_empty() {
                    let kind = if is_robot { "executable .robot" } else { ".arena" };
                    let name = quote(name);
                    return Err(Error::Request(format!(
                        "{name} matches no {kind} file; set {extension}_path, or name a folder"
                    )));
                }
                for path in paths {
                    match is_robot {
                        true => self.file.entrants.push(Entrant::program(&path)),
                        false => self.file.venues.push(Venue::read(&path, rules, self.starts)?),
                    }
                }
            }
        }
        if self.file.entrants.len() > ENTRANTS || self.file.venues.len() > limits::ARENAS {
            return Err(Error::Request(format!(
                "past the limit of {ENTRANTS} robots or {} arenas",
                limits::ARENAS
            )));
        }
        Ok(())
    }
}

/// Lists a folder's files that have this extension.
fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths = list_folder(folder)?;
    paths.retain(|path| path.extension().is_some_and(|it| it == extension) && path.is_file());
    Ok(paths)
}
