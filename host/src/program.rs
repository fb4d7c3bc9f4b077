//! This module describes a robot's program: what to run, and which files are its own.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::paths::{is_shared_folder, resolve_folders};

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
}

impl Program {
    /// Describes a program that is to be confined.
    pub fn new(path: impl Into<PathBuf>, arguments: Vec<OsString>) -> Program {
        Program {
            path: path.into(),
            arguments,
            is_trusted: false,
        }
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
    fn main_file(&self) -> Option<PathBuf> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let script = self.named_paths().into_iter().find(|path| path.is_file());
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
