//! This module finds the system's files and the user's interpreters, which every robot may read.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, iter};

use crate::paths::is_shared_folder;
use crate::program::Program;

const SYSTEM_PATHS: [&str; 17] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/etc",
    "/nix/store",
    "/gnu/store",
    "/snap",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/filesystems",
    "/proc/sys/vm",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm",
    "/var/lib/ghc",
    "/var/lib/gems",
];

/// These folders hold thousands of programs, whose links all stay within the system.
const SYSTEM_PROGRAM_FOLDERS: [&str; 2] = ["/usr/bin", "/usr/sbin"];

/// A folder that has one of these holds an interpreter and nothing private: a venv, conda, pyenv or rbenv, asdf or
/// mise, a Python of uv's, a JDK, Node, Go, .NET or Homebrew.
const INSTALLATION_MARKERS: [&str; 9] = [
    "pyvenv.cfg",
    "conda-meta",
    "shims",
    "lib/pkgconfig/python3.pc",
    "lib/modules",
    "include/node",
    "pkg/tool",
    "host/fxr",
    "Cellar",
];

/// Any other folder of programs, such as `~/.local/bin`, has private files for neighbours. Only these are opened.
const LIBRARY_FOLDERS: [&str; 3] = ["lib", "lib64", "libexec"];

/// These variables list folders from which an interpreter loads code.
const SEARCH_VARIABLES: [&str; 5] = ["JAVA_HOME", "CLASSPATH", "PYTHONPATH", "PERL5LIB", "LD_LIBRARY_PATH"];

/// pyenv and asdf choose an interpreter by these files, in the working folder or above it.
const VERSION_FILES: [&str; 2] = [".python-version", ".tool-versions"];

/// The kernel reads no more than this of a `#!` line.
const SHEBANG_BYTES: u64 = 256;

/// Lists what a program needs besides its own files: the system, and the interpreters that may start it.
pub(super) fn needed_by(program: &Program) -> BTreeSet<PathBuf> {
    static FOR_EVERY_ROBOT: LazyLock<BTreeSet<PathBuf>> = LazyLock::new(needed_by_all);

    let mut paths = FOR_EVERY_ROBOT.clone();
    for executable in iter::once(program.path.clone()).chain(shebang_interpreter(&program.path)) {
        if executable.components().count() > 1 {
            add_executable(&executable, &mut paths);
        }
    }
    // A wrapper script may start a venv that lies beside it, or in the working folder.
    let working_folder = env::current_dir().unwrap_or_default();
    for folder in program.folders().iter().chain([&working_folder]) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) && entry.path().join("pyvenv.cfg").exists() {
                add_installations_behind(&entry.path().join("bin/python"), &mut paths);
            }
        }
    }
    for folder in working_folder.ancestors() {
        paths.extend(
            VERSION_FILES
                .map(|name| folder.join(name))
                .into_iter()
                .filter(|file| file.is_file()),
        );
    }
    paths
}

/// Lists what lies in `/etc` and is not for everyone, such as `shadow`. Root owns those, with or without capabilities.
pub(super) fn system_secrets() -> &'static [PathBuf] {
    static SECRETS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let mut secrets = Vec::new();
        find_secrets(Path::new("/etc"), &mut secrets);
        secrets
    });
    &SECRETS
}

fn find_secrets(folder: &Path, secrets: &mut Vec<PathBuf>) {
    const READABLE_BY_ALL: u32 = 0o004;

    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_symlink()) {
            continue;
        }
        match entry.metadata() {
            Ok(file) if file.permissions().mode() & READABLE_BY_ALL == 0 => secrets.push(entry.path()),
            Ok(file) if file.is_dir() => find_secrets(&entry.path(), secrets),
            _ => {}
        }
    }
}

fn needed_by_all() -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    for path in SYSTEM_PATHS {
        add(Path::new(path), &mut paths);
    }
    for folder in absolute_paths_in("PATH") {
        add_program_folder(&folder, &mut paths);
    }
    for variable in SEARCH_VARIABLES {
        for path in absolute_paths_in(variable) {
            add(&path, &mut paths);
        }
    }
    // `pip install --user` puts packages here.
    if let Some(home) = env::home_dir() {
        add(&home.join(".local/lib"), &mut paths);
    }
    paths
}

fn absolute_paths_in(variable: &str) -> Vec<PathBuf> {
    let value = env::var_os(variable).unwrap_or_default();
    env::split_paths(&value).filter(|path| path.is_absolute()).collect()
}

/// Adds a folder of `PATH`, with all that its programs need.
fn add_program_folder(folder: &Path, paths: &mut BTreeSet<PathBuf>) {
    let Ok(folder) = fs::canonicalize(folder) else {
        return;
    };
    if SYSTEM_PROGRAM_FOLDERS.iter().any(|system| folder == Path::new(system)) {
        return;
    }
    add(&folder, paths);
    if !add_installation_around(&folder, paths) && folder.ends_with("bin") {
        for name in LIBRARY_FOLDERS {
            add(&folder.with_file_name(name), paths);
        }
    }
    for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_symlink()) {
            add_executable(&entry.path(), paths);
        }
    }
}

fn add_executable(executable: &Path, paths: &mut BTreeSet<PathBuf>) {
    if crate::paths::is_executable(executable) {
        add(executable, paths);
        add_installations_behind(executable, paths);
    }
}

/// Adds the installation that holds an executable and, if that is a link as in a venv, the one that it leads to.
fn add_installations_behind(executable: &Path, paths: &mut BTreeSet<PathBuf>) {
    for file in iter::once(executable.to_owned()).chain(fs::canonicalize(executable)) {
        if let Some(folder) = file.parent() {
            add_installation_around(folder, paths);
        }
    }
}

/// Adds the installation to which a folder of programs belongs. Returns whether there is one.
fn add_installation_around(folder: &Path, paths: &mut BTreeSet<PathBuf>) -> bool {
    let root = if folder.ends_with("bin") || folder.ends_with("shims") {
        folder.parent().unwrap_or(folder)
    } else {
        folder
    };
    // Python can be installed into `~/.local`, where keys and histories lie too.
    let is_installation =
        !root.ends_with(".local") && INSTALLATION_MARKERS.iter().any(|marker| root.join(marker).exists());
    if is_installation {
        add(root, paths);
    }
    is_installation
}

fn add(path: &Path, paths: &mut BTreeSet<PathBuf>) {
    if let Ok(resolved) = fs::canonicalize(path)
        && !is_shared_folder(&resolved)
    {
        paths.insert(resolved);
    }
}

/// Returns the program that a script's `#!` line names.
fn shebang_interpreter(script: &Path) -> Option<PathBuf> {
    let mut line = String::new();
    let start = File::open(script).ok()?.take(SHEBANG_BYTES);
    BufReader::new(start).read_line(&mut line).ok()?;
    line.strip_prefix("#!")?.split_whitespace().next().map(PathBuf::from)
}
