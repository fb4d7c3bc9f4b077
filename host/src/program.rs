//! This module describes a robot's program: what to run, and which files are its own.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::paths::{is_executable, is_shared_folder, resolve_folders};
use crate::redaction::without_folders;

/// A program is an executable that plays a robot, with its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Program {
    /// The executable is looked for on `PATH` if this has no slash.
    pub path: PathBuf,
    /// These are passed to the executable.
    pub arguments: Vec<OsString>,
    /// A trusted program runs with the user's rights and environment, on the real clock.
    pub is_trusted: bool,
    /// Through this folder, pdb talks to the user.
    pub(crate) pdb_folder: Option<PathBuf>,
}

impl Program {
    /// Describes a program that is to be confined.
    pub fn new(path: impl Into<PathBuf>, arguments: Vec<OsString>) -> Program {
        Program {
            path: path.into(),
            arguments,
            is_trusted: false,
            pdb_folder: None,
        }
    }

    /// Returns the executable's path, unless it is to be found on `PATH` and is not there.
    pub fn executable(&self) -> Option<PathBuf> {
        if self.path.parent() != Some(Path::new("")) {
            return Some(self.path.clone());
        }
        let folders = env::var_os("PATH")?;
        let mut candidates = env::split_paths(&folders).map(|folder| folder.join(&self.path));
        candidates.find(|candidate| is_executable(candidate))
    }

    /// Lists the plain files that its arguments name.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let mut paths = self.named_paths();
        paths.retain(|path| path.is_file());
        paths
    }

    /// Returns its arguments as a log may hold them, which is without the user's folders.
    pub fn redacted_arguments(&self) -> Vec<String> {
        let texts = self.arguments.iter().map(|argument| argument.to_string_lossy());
        texts.map(|text| without_folders(&text)).collect()
    }

    /// Lists the resolved paths that are this robot's: its file, its folder, and what its arguments name.
    pub fn belongings(&self) -> BTreeSet<PathBuf> {
        let mut paths = self.folders();
        for path in self.main_file().into_iter().chain(self.named_paths()) {
            paths.extend(both_names(&path).filter(|name| !is_shared_folder(name)));
        }
        paths
    }

    /// Lists the robot's own folders. It has two if its file is a link, and none if that lies in a home folder.
    pub(crate) fn folders(&self) -> BTreeSet<PathBuf> {
        let mut folders = BTreeSet::new();
        for name in self.main_file().iter().flat_map(|file| both_names(file)) {
            folders.extend(
                name.parent()
                    .filter(|folder| !is_shared_folder(folder))
                    .map(Path::to_owned),
            );
        }
        folders
    }

    /// Returns the file that is the robot: the executable or, if that is an interpreter, the script.
    pub fn main_file(&self) -> Option<PathBuf> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let script = self.named_files().into_iter().next();
        let is_interpreter = folder.as_os_str().is_empty() || (folder.ends_with("bin") && script.is_some());
        if is_interpreter {
            script
        } else {
            Some(self.path.clone())
        }
    }

    /// Lists what exists of the paths in its arguments, as in `bot.py`, `--weights=w.bin` or `-cp a.jar:b.jar`.
    fn named_paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for argument in &self.arguments {
            if Path::new(argument).exists() {
                paths.push(argument.into());
            } else if let Some(text) = argument.to_str() {
                let value = text.split_once('=').map_or(text, |(_, value)| value);
                paths.extend(value.split(':').map(PathBuf::from).filter(|path| path.exists()));
            }
        }
        paths
    }
}

/// Gives a path as it is named and, if it is a link, as what it leads to.
fn both_names(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    resolve_folders(path).into_iter().chain(fs::canonicalize(path))
}
