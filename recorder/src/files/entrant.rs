//! This module finds the robots that the user names.

use std::path::{Path, PathBuf};

use rebattle_host::paths::is_executable;
use rebattle_host::{Player, Program};
use rebattle_robots::{MakeRobot, builtin_robot};

use super::disk::is_script;
use super::names::{AmbiguousName, NameError, NameKind, find_file, stem, without_builtin_prefix};
use crate::{Result, limits};

/// An entrant is a robot that is to play.
#[derive(Clone)]
pub struct Entrant {
    /// If there is a label, tables and charts use it in place of the robot's own name.
    pub label: Option<String>,
    /// The robot is called this if it gives no name. It is its built-in name, or its file's.
    pub stem: String,
    /// This is the code or the program that plays.
    pub player: Player,
}

impl Entrant {
    /// Enters a robot of your own that runs inside this process.
    pub fn rust(name: &str, make: MakeRobot) -> Entrant {
        Entrant {
            label: None,
            stem: name.to_owned(),
            player: Player::Rust(make),
        }
    }

    /// Finds a robot by its built-in name, its path, or its file's name in one of the `folders`. With `LABEL=` before
    /// the name, it gets that label.
    pub fn find(words: &str, folders: &[PathBuf]) -> Result<Entrant> {
        let Some((label, name)) = words.split_once('=') else {
            return Entrant::find_unlabelled(words, folders);
        };
        // The equals sign may be part of a file's name.
        if find_file(words, folders).is_some() {
            return Entrant::find_unlabelled(words, folders);
        }
        let label = label.to_owned();
        if !(1..=limits::LABEL_CHARACTERS).contains(&label.chars().count()) {
            return Err(NameError::LabelLength { label }.into());
        }
        let mut entrant = Entrant::find_unlabelled(name, folders)?;
        entrant.label = Some(label);
        Ok(entrant)
    }

    fn find_unlabelled(name: &str, folders: &[PathBuf]) -> Result<Entrant> {
        let builtin_name = without_builtin_prefix(name).to_ascii_lowercase();
        match (builtin_robot(&builtin_name), find_file(name, folders)) {
            (Some(_), Some(file)) if is_executable(&file) || is_script(&file) => {
                Err(AmbiguousName::new(NameKind::Robot, name, &file).into())
            }
            (Some(make), _) => Ok(Entrant::rust(&builtin_name, make)),
            (None, Some(file)) => Ok(Entrant::program(&file)),
            (None, None) => Err(NameError::UnknownRobot { name: name.to_owned() }.into()),
        }
    }

    /// Enters the program in this file.
    pub(super) fn program(path: &Path) -> Entrant {
        // The leading dot keeps a bare name from being looked for on `PATH`.
        let relative = path.strip_prefix(".").unwrap_or(path);
        Entrant::of_program(Program::new(Path::new(".").join(relative), Vec::new()))
    }

    /// Enters a program.
    pub fn of_program(program: Program) -> Entrant {
        Entrant {
            label: None,
            stem: stem(&program.path),
            player: Player::Program(program),
        }
    }

    /// Returns its file, if it is a program.
    pub fn file(&self) -> Option<&Path> {
        Some(&self.as_program()?.path)
    }

    /// Returns its program, if it is one.
    pub fn as_program(&self) -> Option<&Program> {
        match &self.player {
            Player::Program(program) => Some(program),
            Player::Rust(_) | Player::External => None,
        }
    }

    /// Lets it run unconfined, on the real clock. A robot inside this process always does.
    pub fn trust(&mut self) {
        if let Player::Program(program) = &mut self.player {
            program.is_trusted = true;
        }
    }

    /// Whether the user could mean it by this word: its label, or its file's path or name. What a robot calls itself
    /// doesn't count, since any robot could claim that.
    pub fn answers_to(&self, word: &str) -> bool {
        if self.label.as_deref() == Some(word) || self.stem == word {
            return true;
        }
        let Some(file) = self.file() else { return false };
        file.file_name() == Some(word.as_ref()) || file == Path::new(".").join(word)
    }
}
