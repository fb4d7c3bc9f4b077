//! This module finds the robots that the user names.

use std::path::{Path, PathBuf};

use rebattle_host::paths::is_executable;
use rebattle_host::{Player, Program};
use rebattle_robots::{MakeRobot, builtin_robot};

use super::command_line;
use super::disk::is_script;
use super::names::{AmbiguousName, NameError, NameKind, find_file, stem, without_builtin_prefix};
use crate::{Result, limits};

/// The robot of this name keeps a seat's recorded commands, in a game that is taken over.
pub const RECORDED: &str = "recorded";

/// An entrant is a robot that is to play.
#[derive(Clone)]
pub struct Entrant {
    /// If there is a label, tables and charts use it in place of the robot's own name.
    pub label: Option<String>,
    /// The robot is called this if it gives no name. It is its built-in name, or its file's.
    pub stem: String,
    /// This is the code or the program that plays.
    pub player: Player,
    /// Whether it is a built-in robot, which carries nothing from one game to the next.
    is_built_in: bool,
}

impl Entrant {
    /// Enters a robot of your own that runs inside this process.
    pub fn rust(name: &str, make: MakeRobot) -> Entrant {
        Entrant {
            label: None,
            stem: name.to_owned(),
            player: Player::Rust(make),
            is_built_in: false,
        }
    }

    /// Enters the robot that keeps a seat's recorded commands. Only a [`Takeover`](crate::Takeover) can play it.
    pub fn recorded() -> Entrant {
        Entrant {
            label: None,
            stem: RECORDED.to_owned(),
            player: Player::External,
            is_built_in: false,
        }
    }

    /// Finds a robot by its built-in name, its path, or its file's name in one of the `folders`. Anything else of
    /// several words is a command line. With `LABEL=` before it, the robot gets that label.
    pub fn find(words: &str, folders: &[PathBuf]) -> Result<Entrant> {
        let Some((label, rest)) = words.split_once('=') else {
            return Entrant::find_unlabelled(words, folders);
        };
        let labelled = Entrant::find_unlabelled(rest, folders);
        // The equals sign may be part of a file's name, or of an argument.
        if find_file(words, folders).is_some() || command_line::begins_command_line(label, labelled.is_ok(), folders) {
            return Entrant::find_unlabelled(words, folders);
        }
        let label = label.to_owned();
        if !(1..=limits::LABEL_CHARACTERS).contains(&label.chars().count()) {
            return Err(NameError::LabelLength { label }.into());
        }
        Ok(Entrant {
            label: Some(label),
            ..labelled?
        })
    }

    fn find_unlabelled(text: &str, folders: &[PathBuf]) -> Result<Entrant> {
        if let Some(entrant) = Entrant::named(text, folders)? {
            return Ok(entrant);
        }
        let unknown = || NameError::UnknownRobot { name: text.to_owned() }.into();
        match &command_line::split(text)?[..] {
            [] => Err(unknown()),
            // One word is never looked for on `PATH`, where a mistyped robot could be any program.
            [name] => Entrant::named(name, folders)?.ok_or_else(unknown),
            [name, arguments @ ..] => Ok(Entrant::of_program(command_line::program(name, arguments, folders)?)),
        }
    }

    /// Returns the built-in robot or the file of this name, if there is one.
    fn named(name: &str, folders: &[PathBuf]) -> Result<Option<Entrant>> {
        match (Entrant::built_in(name), find_file(name, folders)) {
            (Some(_), Some(file)) if is_executable(&file) || is_script(&file) => {
                Err(AmbiguousName::new(NameKind::Robot, name, &file).into())
            }
            (Some(entrant), _) => Ok(Some(entrant)),
            (None, file) => Ok(file.as_deref().map(Entrant::program)),
        }
    }

    fn built_in(name: &str) -> Option<Entrant> {
        let name = without_builtin_prefix(name).to_ascii_lowercase();
        if name == RECORDED {
            return Some(Entrant::recorded());
        }
        Some(Entrant {
            is_built_in: true,
            ..Entrant::rust(&name, builtin_robot(&name)?)
        })
    }

    /// Enters the program in this file.
    pub(super) fn program(path: &Path) -> Entrant {
        Entrant::of_program(Program::new(command_line::not_on_path(path), Vec::new()))
    }

    /// Enters a program.
    pub fn of_program(program: Program) -> Entrant {
        Entrant {
            label: None,
            stem: stem(&program.main_file().unwrap_or_else(|| program.path.clone())),
            player: Player::Program(program),
            is_built_in: false,
        }
    }

    /// Whether it is a built-in robot, whose play depends only on the seed, the sequence and the game's number.
    pub fn is_built_in(&self) -> bool {
        self.is_built_in
    }

    /// Whether it keeps a seat's recorded commands.
    pub fn is_recorded(&self) -> bool {
        matches!(self.player, Player::External)
    }

    /// Lists its executable and the files that its arguments name, if it is a program.
    pub fn files(&self) -> Vec<PathBuf> {
        let Some(program) = self.as_program() else {
            return Vec::new();
        };
        program.executable().into_iter().chain(program.named_files()).collect()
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
        let Some(program) = self.as_program() else { return false };
        // An interpreter's name would stand for all the scripts that it runs.
        let file = program.main_file().unwrap_or_else(|| program.path.clone());
        file.file_name() == Some(word.as_ref()) || command_line::not_on_path(&file) == Path::new(".").join(word)
    }
}
