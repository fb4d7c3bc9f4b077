//! This module reads a robot that is given as a command line, such as `fast=./bot.py --power 5`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rebattle_host::Program;
use rebattle_host::paths::is_executable;
use rebattle_robots::builtin_robot;

use super::disk::is_script;
use super::names::{NameError, find_file, without_builtin_prefix};
use crate::limits;

/// Splits a command line into words as a shell would, but expands nothing.
pub(super) fn split(line: &str) -> Result<Vec<String>, NameError> {
    if line.len() > limits::COMMAND_LINE_BYTES {
        return Err(NameError::CommandLineLength { bytes: line.len() });
    }
    shlex::split(line).ok_or_else(|| NameError::OpenQuote { line: line.to_owned() })
}

/// Returns the program that a command line's first word names, with the other words as its arguments.
pub(super) fn program(name: &str, arguments: &[String], folders: &[PathBuf]) -> Result<Program, NameError> {
    let arguments = arguments.iter().map(OsString::from).collect();
    match find_executable(name, folders) {
        Some(path) => Ok(Program::new(path, arguments)),
        None if builtin_robot(&without_builtin_prefix(name).to_ascii_lowercase()).is_some() => {
            Err(NameError::BuiltInWithArguments { name: name.to_owned() })
        }
        None => Err(NameError::UnknownProgram { name: name.to_owned() }),
    }
}

/// Whether the text before the first `=` is the start of a command line, as in `./bot.py --power=5`, and no label.
///
/// A label may have spaces too, and its first word may happen to be a program's name, as in `test run=hunter`. So if a
/// robot's name follows the sign, it takes a file or an option before the sign to make it a command line.
pub(super) fn begins_command_line(before_sign: &str, is_followed_by_a_robot: bool, folders: &[PathBuf]) -> bool {
    let Some((first, others)) = before_sign.trim_start().split_once(char::is_whitespace) else {
        return false;
    };
    let is_file = |word: &str| find_file(word, folders).is_some();
    let has_file_or_option = first.contains('/')
        || is_file(first)
        || others
            .split_whitespace()
            .any(|word| word.starts_with('-') || is_file(word));
    has_file_or_option || (!is_followed_by_a_robot && find_executable(first, folders).is_some())
}

/// Returns the path to run. A file that the name finds as a robot comes before a program on `PATH`.
fn find_executable(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let is_on_path = !name.contains('/') && Program::new(name, Vec::new()).executable().is_some();
    match find_file(name, folders) {
        Some(file) if !is_on_path || is_executable(&file) || is_script(&file) => Some(not_on_path(&file)),
        _ if is_on_path => Some(name.into()),
        _ => None,
    }
}

/// Puts `./` before a relative path, which keeps a bare name from being looked for on `PATH`.
pub(super) fn not_on_path(file: &Path) -> PathBuf {
    Path::new(".").join(file.strip_prefix(".").unwrap_or(file))
}
