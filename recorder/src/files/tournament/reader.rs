//! This module goes through a tournament file word by word, and finds the robots and arenas that it names.

use std::path::{Path, PathBuf};

use super::error::{TournamentFileError, TournamentProblem};
use super::keyword::{CountKind, TournamentKeyword};
use rebattle_host::paths::is_executable;

use crate::files::disk::{list_folder, read_text};
use crate::files::document::error_on_line;
use crate::files::entrant::Entrant;
use crate::files::names::NameKind;
use crate::files::options::Options;
use crate::files::venue::{StartsChoice, Venue};
use crate::{Error, Result, limits};

/// At most this many words are tried together as one path with spaces.
const MAX_PATH_WORDS: usize = 8;

/// This is what a tournament file asks for. `None` stands for its `*`.
#[non_exhaustive]
pub struct TournamentFile {
    /// These robots take part.
    pub entrants: Vec<Entrant>,
    /// Each sequence cycles through these arenas.
    pub venues: Vec<Venue>,
    /// A sequence has this many games. `None` means one for each arena.
    pub games: Option<u32>,
    /// A sequence has this many robots. `None` means all.
    pub per_sequence: Option<u32>,
    /// There are this many sequences. `None` means every combination once.
    pub sequences: Option<u32>,
}

impl TournamentFile {
    /// Asks for every pair of these robots to meet once, with a game on each arena. It has no arenas yet.
    pub fn round_robin(entrants: Vec<Entrant>) -> TournamentFile {
        TournamentFile {
            entrants,
            venues: Vec::new(),
            games: None,
            per_sequence: Some(2),
            sequences: None,
        }
    }

    /// Reads the file. Robots and arenas are looked for as named, then on the search path, then beside the file.
    pub fn read(path: &Path, options: &Options, starts: &StartsChoice) -> Result<TournamentFile> {
        TournamentFile::parse(path, &read_text(path)?, options, starts)
    }

    /// Does as [`TournamentFile::read`], from the file's text.
    pub fn parse(path: &Path, text: &str, options: &Options, starts: &StartsChoice) -> Result<TournamentFile> {
        let mut reader = TournamentReader::new(path, options, starts);
        for (line, typed) in (1..).zip(text.lines()) {
            let mut rest = typed.trim();
            while !rest.is_empty() {
                rest = reader.read_next(rest, line)?.trim_start();
            }
        }
        reader.finish()
    }
}

/// This is the keyword that the next words belong to.
#[derive(Clone, Copy)]
struct OpenKeyword {
    keyword: TournamentKeyword,
    line: usize,
}

/// This says whose fault it is that some words can't be used.
enum Fault {
    /// The words themselves are wrong.
    OnThisLine(TournamentProblem),
    /// They lead to a file or a folder that can't be used, which the error names.
    Elsewhere(Error),
}

impl From<TournamentProblem> for Fault {
    fn from(problem: TournamentProblem) -> Fault {
        Fault::OnThisLine(problem)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        match error {
            Error::Name(cause) => Fault::OnThisLine(TournamentProblem::Name(cause)),
            other => Fault::Elsewhere(other),
        }
    }
}

struct TournamentReader<'a> {
    path: &'a Path,
    /// This is the folder that holds the file.
    own_folder: PathBuf,
    options: &'a Options,
    starts: &'a StartsChoice,
    /// A list stays open until the next keyword, and a count until its number has been read.
    open: Option<OpenKeyword>,
    file: TournamentFile,
}

impl<'a> TournamentReader<'a> {
    fn new(path: &'a Path, options: &'a Options, starts: &'a StartsChoice) -> TournamentReader<'a> {
        let defaults = TournamentFile {
            entrants: Vec::new(),
            venues: Vec::new(),
            games: Some(1),
            per_sequence: Some(2),
            sequences: Some(1),
        };
        TournamentReader {
            path,
            own_folder: Path::new(".").join(path.parent().unwrap_or(path)),
            options,
            starts,
            open: None,
            file: defaults,
        }
    }

    /// Reads the keyword or the value with which `text` begins, and returns the rest.
    fn read_next<'t>(&mut self, text: &'t str, line: usize) -> Result<&'t str> {
        for keyword in TournamentKeyword::ALL {
            if let Some(rest) = keyword.strip_from(text) {
                self.check_no_count_is_missing()?;
                self.open = Some(OpenKeyword { keyword, line });
                return Ok(rest);
            }
        }
        self.read_value(text).map_err(|fault| match fault {
            Fault::OnThisLine(problem) => self.error_on_line(line, problem),
            Fault::Elsewhere(error) => error,
        })
    }

    fn finish(mut self) -> Result<TournamentFile> {
        self.check_no_count_is_missing()?;
        let robots = self.file.entrants.len() as u32;
        if robots == 0 {
            return Err(self.error(TournamentFileError::NoRobots));
        }
        if self.file.venues.is_empty() {
            return Err(self.error(TournamentFileError::NoArenas));
        }
        if robots == 1 && self.file.per_sequence.is_some_and(|count| count > 1) {
            return Err(self.error(TournamentFileError::OnlyOneRobot));
        }
        // The original clamps this too, so one file serves a field of any size.
        self.file.per_sequence = self.file.per_sequence.map(|count| count.min(robots));
        Ok(self.file)
    }

    fn check_no_count_is_missing(&self) -> Result<()> {
        if let Some(open) = self.open
            && matches!(open.keyword, TournamentKeyword::Count(_))
        {
            return Err(self.error_on_line(open.line, TournamentProblem::MissingCount));
        }
        Ok(())
    }

    fn error(&self, cause: TournamentFileError) -> Error {
        Error::TournamentFile {
            path: self.path.to_owned(),
            cause,
        }
    }

    fn error_on_line(&self, line: usize, problem: TournamentProblem) -> Error {
        Error::text(self.path)(error_on_line(line, problem))
    }

    /// Reads one value for the open keyword from the start of `text`, and returns the rest.
    fn read_value<'t>(&mut self, text: &'t str) -> Result<&'t str, Fault> {
        let word = text.split_whitespace().next().unwrap_or(text);
        // A word that ends in a colon was meant as a keyword, even in the middle of a list.
        let keyword = match self.open {
            Some(open) if !word.ends_with(':') => open.keyword,
            _ => return Err(TournamentProblem::UnknownKeyword { word: word.to_owned() }.into()),
        };
        match keyword {
            TournamentKeyword::List(kind) => self.read_name(text, kind),
            TournamentKeyword::Count(kind) => {
                let count = parse_count(word)?;
                match kind {
                    CountKind::Games => self.file.games = count,
                    CountKind::PerSequence => self.file.per_sequence = count,
                    CountKind::Sequences => self.file.sequences = count,
                }
                self.open = None;
                Ok(&text[word.len()..])
            }
        }
    }

    /// Reads one name from the start of `text`, and returns the rest. A path with spaces may be in quotes. Otherwise
    /// the fewest words that name something are taken.
    fn read_name<'t>(&mut self, text: &'t str, kind: NameKind) -> Result<&'t str, Fault> {
        if let Some(quoted) = text.strip_prefix('"')
            && let Some((name, rest)) = quoted.split_once('"')
        {
            self.add(name, kind)?;
            return Ok(rest);
        }
        let spaces = text.match_indices(char::is_whitespace).map(|(offset, _)| offset);
        let mut first_problem = None;
        for end in spaces.chain([text.len()]).take(MAX_PATH_WORDS) {
            let (name, rest) = text.split_at(end);
            match self.add(name, kind) {
                Ok(()) => return Ok(rest),
                Err(Fault::OnThisLine(problem)) => first_problem = first_problem.or(Some(problem)),
                Err(elsewhere) => return Err(elsewhere),
            }
        }
        Err(first_problem.expect("at least one name has been tried").into())
    }

    /// Adds the robot or the arena that has this name, or all those that `*` or `FOLDER/*` stands for.
    fn add(&mut self, name: &str, kind: NameKind) -> Result<(), Fault> {
        let is_pattern = name == "*" || name.ends_with("/*");
        match kind {
            NameKind::Robot if is_pattern => self.add_matching_robots(name)?,
            NameKind::Arena if is_pattern => self.add_matching_arenas(name)?,
            NameKind::Robot => {
                let folders = self.with_own_folder(&self.options.robot_path);
                self.file.entrants.push(Entrant::find(name, &folders)?);
            }
            NameKind::Arena => {
                let folders = self.with_own_folder(&self.options.arena_path);
                let venue = Venue::find(name, &folders, &self.options.rules, self.starts)?;
                self.file.venues.push(venue);
            }
        }
        if self.file.entrants.len() > limits::ENTRANTS || self.file.venues.len() > limits::ARENAS {
            return Err(TournamentProblem::ListTooLong.into());
        }
        Ok(())
    }

    fn with_own_folder(&self, search_path: &[PathBuf]) -> Vec<PathBuf> {
        let mut folders = search_path.to_vec();
        folders.push(self.own_folder.clone());
        folders
    }

    fn add_matching_robots(&mut self, pattern: &str) -> Result<(), Fault> {
        let mut paths = self.matching_files(pattern, &self.options.robot_path, "robot")?;
        paths.retain(|path| is_executable(path));
        if paths.is_empty() {
            let pattern = pattern.to_owned();
            return Err(TournamentProblem::NoMatchingRobot { pattern }.into());
        }
        for path in paths {
            self.file.entrants.push(Entrant::program(&path));
        }
        Ok(())
    }

    fn add_matching_arenas(&mut self, pattern: &str) -> Result<(), Fault> {
        let paths = self.matching_files(pattern, &self.options.arena_path, "arena")?;
        if paths.is_empty() {
            let pattern = pattern.to_owned();
            return Err(TournamentProblem::NoMatchingArena { pattern }.into());
        }
        for path in paths {
            let venue = Venue::read(&path, &self.options.rules, self.starts)?;
            self.file.venues.push(venue);
        }
        Ok(())
    }

    /// Lists the files with this extension that a pattern stands for.
    fn matching_files(&self, pattern: &str, search_path: &[PathBuf], extension: &str) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for folder in self.folders_of(pattern, search_path) {
            paths.extend(list_folder(&folder)?);
        }
        paths.retain(|path| path.extension().is_some_and(|found| found == extension) && path.is_file());
        Ok(paths)
    }

    /// Returns the folders that a pattern covers. A bare `*` covers the search path, or else the file's own folder.
    fn folders_of(&self, pattern: &str, search_path: &[PathBuf]) -> Vec<PathBuf> {
        match pattern.trim_end_matches('*') {
            "" if search_path.is_empty() => vec![self.own_folder.clone()],
            "" => search_path.to_vec(),
            named => {
                let candidates = [PathBuf::from(named), self.own_folder.join(named)];
                Vec::from_iter(candidates.into_iter().find(|folder| folder.is_dir()))
            }
        }
    }
}

/// Reads a count, or gives `None` for `*`.
fn parse_count(word: &str) -> Result<Option<u32>, TournamentProblem> {
    if word == "*" {
        return Ok(None);
    }
    match word.parse() {
        Ok(count @ 1..=limits::GAMES) => Ok(Some(count)),
        _ => Err(TournamentProblem::BadCount { word: word.to_owned() }),
    }
}
