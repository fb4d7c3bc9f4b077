//! This module has the questions about paths that several parts of the host ask.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, io};

/// Says whether a path is a plain file that somebody may execute. The original's test is the same.
pub fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Makes a path absolute, and resolves the links among its folders. Its last name need not exist, and may be a link.
pub fn resolve_folders(path: &Path) -> io::Result<PathBuf> {
    let absolute = std::path::absolute(path)?;
    match (absolute.parent(), absolute.file_name()) {
        (Some(folder), Some(name)) => Ok(fs::canonicalize(folder)?.join(name)),
        _ => fs::canonicalize(absolute),
    }
}

/// Says whether a resolved path holds too much to count as any robot's own folder: it is a home folder, lies above the
/// user's, or is open to all users as `/tmp` is.
pub(crate) fn is_shared_folder(path: &Path) -> bool {
    const STICKY: u32 = 0o1000;

    let is_a_home = path == Path::new("/root") || path.parent() == Some(Path::new("/home"));
    let is_above_home =
        home_folder().is_some_and(|home| home.starts_with(path)) || Path::new("/home").starts_with(path);
    let is_sticky = |file: fs::Metadata| file.is_dir() && file.permissions().mode() & STICKY != 0;
    is_a_home || is_above_home || path.symlink_metadata().is_ok_and(is_sticky)
}

/// Returns the user's home folder, resolved.
pub(crate) fn home_folder() -> Option<&'static Path> {
    static HOME: LazyLock<Option<PathBuf>> = LazyLock::new(|| fs::canonicalize(env::home_dir()?).ok());
    HOME.as_deref()
}
