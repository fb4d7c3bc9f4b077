//! This module keeps one list of the files and folders that must not outlive the program, so that a signal can remove
//! them all.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use tempfile::TempPath;

static TEMPORARIES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn temporaries() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removal is tidying up, after success or after an error of its own, so there is nowhere to report that it failed.
fn remove(path: &Path) {
    // Another thread may add a file to a folder while the folder is being emptied.
    const ATTEMPTS: usize = 10;
    for _ in 0..ATTEMPTS {
        let removed = if path.is_dir() {
            fs::remove_dir_all(path)
        } else {
            fs::remove_file(path)
        };
        if !removed.is_err_and(|cause| cause.kind() == io::ErrorKind::DirectoryNotEmpty) {
            return;
        }
    }
}

/// Removes every temporary file and folder. From then on, any thread that makes or renames one waits for ever, so
/// call this only to end the program.
pub fn remove_temporaries_before_exit() {
    let paths = temporaries();
    for path in paths.iter() {
        remove(path);
    }
    std::mem::forget(paths);
}

/// This is the list, locked. Take it before making a file and add the file to it afterwards, so that no signal can come
/// between the two.
pub struct TemporaryList(MutexGuard<'static, BTreeSet<PathBuf>>);

impl TemporaryList {
    /// Locks the list.
    pub fn lock() -> TemporaryList {
        TemporaryList(temporaries())
    }

    /// Lists a file or a folder that has just been made, and unlocks the list.
    pub fn register(mut self, path: PathBuf) -> Temporary {
        self.0.insert(path.clone());
        Temporary { path, is_listed: true }
    }
}

/// This is a file or a folder that is removed on being dropped, unless it has been kept or renamed.
pub struct Temporary {
    path: PathBuf,
    is_listed: bool,
}

impl Temporary {
    /// Leaves the file where it is, for good.
    pub fn keep(&mut self) {
        if self.is_listed {
            temporaries().remove(&self.path);
            self.is_listed = false;
        }
    }

    /// Gives the file its real name. If that fails, a file that has been kept stays, and any other is removed.
    pub fn rename(mut self, name: &Path, may_replace: bool) -> io::Result<()> {
        let mut paths = temporaries();
        let mut old_name = TempPath::try_from_path(&self.path)?;
        old_name.disable_cleanup(true);
        if may_replace {
            old_name.persist(name)?;
        } else {
            old_name.persist_noclobber(name)?;
        }
        paths.remove(&self.path);
        self.is_listed = false;
        Ok(())
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if self.is_listed {
            let mut paths = temporaries();
            remove(&self.path);
            paths.remove(&self.path);
        }
    }
}

/// This is a new, private folder among the system's temporary files. It is removed on being dropped.
pub struct ScratchFolder(Temporary);

impl ScratchFolder {
    /// Makes the folder.
    pub fn new() -> io::Result<ScratchFolder> {
        let list = TemporaryList::lock();
        let folder = tempfile::Builder::new()
            .prefix("rebattle-")
            .permissions(fs::Permissions::from_mode(0o700))
            .tempdir()?;
        Ok(ScratchFolder(list.register(folder.keep())))
    }

    /// Returns its path.
    pub fn path(&self) -> &Path {
        &self.0.path
    }
}
