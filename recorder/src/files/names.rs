//! This module has what robots' and arenas' names share: either may mean a built-in, or a file on a search path.

use std::fmt;
use std::path::{Path, PathBuf};

use rebattle_engine::BUILTIN_ARENAS;
use rebattle_engine::text::{quote, unknown};
use rebattle_robots::BUILTIN_ROBOTS;

use crate::limits::{COMMAND_LINE_BYTES, LABEL_CHARACTERS};

/// Before a name, this asks for the built-in robot or arena even if a file has that name too.
pub const BUILTIN_PREFIX: &str = "builtin:";

/// This says why a name gives no robot or arena. The fault is in the name itself, and not in a file that it leads to.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum NameError {
    /// A robot's label is empty or too long.
    #[error(
        "the label {} is past the limits of 1 to {LABEL_CHARACTERS} characters",
        quote(label)
    )]
    LabelLength { label: String },
    /// No built-in robot and no file has this name.
    #[error("{}", unknown_robot(name))]
    UnknownRobot { name: String },
    /// A command line's first word names no program.
    #[error(
        "unknown program {}; expected the path of a file, or the name of a program on PATH",
        quote(name)
    )]
    UnknownProgram { name: String },
    /// A command line's first word names a built-in robot.
    #[error("the built-in robot {} takes no arguments", quote(name))]
    BuiltInWithArguments { name: String },
    /// A command line can't be split into words.
    #[error("the robot {} has a quote that is not closed, or ends in a backslash", quote(line))]
    OpenQuote { line: String },
    /// A command line is too long.
    #[error("a robot's command line has {bytes} bytes, past the limit of {COMMAND_LINE_BYTES}")]
    CommandLineLength { bytes: usize },
    /// No built-in arena and no file has this name.
    #[error("{}", unknown_arena(name))]
    UnknownArena { name: String },
}

fn unknown_robot(name: &str) -> String {
    let hint = unknown("robot", name, BUILTIN_ROBOTS.iter().map(|robot| robot.name));
    with_alternative(&hint, "the path of a program, or its name in a folder of robot_path")
}

fn unknown_arena(name: &str) -> String {
    let hint = unknown("arena", name, BUILTIN_ARENAS.iter().map(|arena| arena.name));
    with_alternative(&hint, "the path of a file, or its name in a folder of arena_path")
}

/// Adds what else the user could give. After a hint that is a question, that needs a sentence of its own.
fn with_alternative(hint: &str, alternative: &str) -> String {
    if hint.ends_with('?') {
        format!("{hint} Or give {alternative}")
    } else {
        format!("{hint}, or {alternative}")
    }
}

/// This says what a name is to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// The name is a robot's.
    Robot,
    /// The name is an arena's.
    Arena,
}

impl fmt::Display for NameKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            NameKind::Robot => "robot",
            NameKind::Arena => "arena",
        })
    }
}

/// This is a name that could mean either a built-in or a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[error(
    "{path}: {name} is both this file and a built-in {kind}; write {path} for the file, or {BUILTIN_PREFIX}{name}",
    path = file.display()
)]
pub struct AmbiguousName {
    /// The name was to give this kind of thing.
    pub kind: NameKind,
    /// This is the name as the user gave it.
    pub name: String,
    /// This path leads to the file, and can't be taken for the built-in.
    pub file: PathBuf,
}

impl AmbiguousName {
    pub(super) fn new(kind: NameKind, name: &str, file: &Path) -> AmbiguousName {
        let file = if file == Path::new(name) {
            Path::new(".").join(file)
        } else {
            file.to_owned()
        };
        AmbiguousName {
            kind,
            name: name.to_owned(),
            file,
        }
    }
}

/// Returns the name under which a built-in would be listed.
pub(super) fn without_builtin_prefix(name: &str) -> &str {
    name.strip_prefix(BUILTIN_PREFIX).unwrap_or(name)
}

/// Returns the first file of this name. It is looked for as given, and then in each of the folders.
pub(super) fn find_file(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let in_folders = folders.iter().map(|folder| folder.join(name));
    let mut candidates = std::iter::once(PathBuf::from(name)).chain(in_folders);
    candidates.find(|path| path.exists() && !path.is_dir())
}

/// Returns a file's name without its folder or its last extension.
pub(super) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_name_is_quoted_as_it_was_typed() {
        let message = unknown_robot("a?, or b");
        assert!(message.starts_with("unknown robot \"a?, or b\"; "), "{message}");
        assert!(message.contains("idle, or the path"), "{message}");
    }

    #[test]
    fn the_alternative_to_a_question_is_a_new_sentence() {
        let message = unknown_robot("huntr");
        assert!(message.contains("did you mean hunter? Or give the path"), "{message}");
    }
}
