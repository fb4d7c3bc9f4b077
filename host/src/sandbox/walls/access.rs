//! This module works out which paths a robot may use.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::installations;
use crate::error::HostError;
use crate::hosting::Confinement;
use crate::paths::{is_shared_folder, resolve_folders};
use crate::program::Program;

/// A robot may write to these, and nothing comes of it.
const HARMLESS_DEVICES: [&str; 2] = ["/dev/null", "/dev/zero"];

/// This lists the paths that a robot may use. All are absolute, and have no links among their folders.
pub(in crate::sandbox) struct Access {
    /// It may read and run these, and all below them.
    pub readable: BTreeSet<PathBuf>,
    /// It may list these folders, but read only part of what they hold.
    pub listable: BTreeSet<PathBuf>,
    /// It may do anything with these, and with all below them.
    pub writable: BTreeSet<PathBuf>,
    /// These are writable, and no folders. Landlock knows only files that exist, so the host makes and removes them.
    pub single_files: BTreeSet<PathBuf>,
    own_folders: BTreeSet<PathBuf>,
}

impl Access {
    /// Works out what a program may use. Fails if an allowed path's folder does not exist.
    pub fn of(program: &Program, confinement: &Confinement) -> Result<Access, HostError> {
        let mut access = Access {
            readable: BTreeSet::new(),
            listable: BTreeSet::new(),
            writable: HARMLESS_DEVICES.iter().map(PathBuf::from).collect(),
            single_files: BTreeSet::new(),
            own_folders: program.folders(),
        };
        let belongings = program.belongings();
        let mut hidden: BTreeSet<PathBuf> = confinement.hidden.iter().cloned().collect();
        let needed = installations::needed_by(program);
        // A rival may lie in a folder of programs that every robot needs, such as `/usr/bin`.
        let is_common = |path: &Path| path.ends_with("bin") && is_within(&needed, path);
        hidden.retain(|path| !belongings.contains(path) && !is_common(path));
        hidden.extend(installations::system_secrets().iter().cloned());

        for path in needed.iter().chain(&belongings) {
            access.add_readable(path, &hidden);
        }
        if let Some(folder) = &program.pdb_folder {
            access.readable.insert(folder.clone());
            access.writable.insert(crate::pdb::output_file(folder));
        }
        access.add_allowed(&confinement.allowed)?;
        Ok(access)
    }

    pub fn add_scratch(&mut self, folder: &Path) {
        self.writable.insert(folder.to_owned());
    }

    pub fn may_read(&self, path: &Path) -> bool {
        is_within(&self.readable, path) || self.may_write(path)
    }

    pub fn may_list(&self, folder: &Path) -> bool {
        is_within(&self.listable, folder) || self.may_read(folder)
    }

    pub fn may_write(&self, path: &Path) -> bool {
        is_within(&self.writable, path)
    }

    /// Returns the rest of a path that starts with the robot's own folder.
    pub fn within_own_folder<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        self.own_folders
            .iter()
            .find_map(|folder| path.strip_prefix(folder).ok())
    }

    /// Says whether the robot may use a path, or anything below it.
    pub fn leads_to_something(&self, path: &Path) -> bool {
        self.may_read(path) || has_any_below(&self.readable, path) || has_any_below(&self.writable, path)
    }

    /// Landlock can only allow, so a folder that holds something hidden is allowed entry by entry.
    fn add_readable(&mut self, path: &Path, hidden: &BTreeSet<PathBuf>) {
        if !has_any_below(hidden, path) {
            self.readable.insert(path.to_owned());
            return;
        }
        self.listable.insert(path.to_owned());
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            let entry_path = entry.path();
            if !hidden.contains(&entry_path) && !is_unfinished_log(&entry_path) && !is_shared_folder(&entry_path) {
                self.add_readable(&entry_path, hidden);
            }
        }
    }

    fn add_allowed(&mut self, allowed: &[PathBuf]) -> Result<(), HostError> {
        let mut files = Vec::new();
        for path in allowed {
            let as_named = resolve_folders(path).map_err(|cause| HostError::CannotAllow {
                path: path.clone(),
                cause,
            })?;
            let target = fs::canonicalize(path).unwrap_or_else(|_| as_named.clone());
            // If it is a link, the robot needs to find that too.
            self.readable.insert(as_named);
            if target.is_dir() {
                self.writable.insert(target);
            } else {
                files.push(target);
            }
        }
        files.retain(|file| !self.may_write(file));
        self.writable.extend(files.iter().cloned());
        self.single_files.extend(files);
        Ok(())
    }
}

/// Other runs may be recording in the same folder.
fn is_unfinished_log(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b".rbl.part")
}

fn is_within(roots: &BTreeSet<PathBuf>, path: &Path) -> bool {
    path.ancestors().any(|ancestor| roots.contains(ancestor))
}

/// Paths sort by their components, so those below a folder come straight after it.
fn has_any_below(paths: &BTreeSet<PathBuf>, folder: &Path) -> bool {
    let mut later = paths.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
    later.next().is_some_and(|path| path.starts_with(folder))
}
