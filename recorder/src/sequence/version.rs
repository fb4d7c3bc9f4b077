//! Which version of a robot plays, and noticing when its file changes.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rebattle_host::paths::is_executable;
use rebattle_host::{HostError, StartFailure};
use rebattle_log::PlayerEntry;
use xxhash_rust::xxh3::Xxh3;

use crate::output::if_present;
use crate::{Entrant, Error, Result};

/// An entrant as it was when play began.
#[derive(Clone, Debug)]
pub(crate) struct Version {
    /// This is what a log records of it.
    pub entry: PlayerEntry,
    /// A program has a file, which had this stamp when it was hashed.
    file: Option<(PathBuf, Stamp)>,
}

/// What the file system changes whenever a file is written to or replaced. It is much quicker to read than a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    inode: u64,
    length: u64,
    changed_seconds: i64,
    changed_nanoseconds: i64,
}

impl Stamp {
    fn of(file: &Metadata) -> Stamp {
        Stamp {
            inode: file.ino(),
            length: file.len(),
            changed_seconds: file.ctime(),
            changed_nanoseconds: file.ctime_nsec(),
        }
    }
}

impl Version {
    /// Looks at an entrant, and refuses a program that is missing or not executable.
    pub fn of(entrant: &Entrant) -> Result<Version> {
        let Some(path) = entrant.file() else {
            return Ok(Version {
                entry: PlayerEntry::BuiltIn {
                    name: entrant.stem.clone(),
                },
                file: None,
            });
        };
        let stamp = Stamp::of(&path.metadata().map_err(Error::io(path))?);
        if !is_executable(path) {
            let cause = StartFailure::NotExecutable;
            return Err(HostError::CannotStart {
                program: path.to_owned(),
                cause,
            }
            .into());
        }
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let entry = PlayerEntry::Program {
            is_confined: !entrant.as_program().is_some_and(|program| program.is_trusted),
            file,
            hash: hash_file(path, stamp.length)?,
        };
        Ok(Version {
            entry,
            file: Some((path.to_owned(), stamp)),
        })
    }

    /// Returns the hash of its file, if it has one.
    pub fn hash(&self) -> Option<u64> {
        match self.entry {
            PlayerEntry::Program { hash, .. } => hash,
            PlayerEntry::BuiltIn { .. } => None,
        }
    }

    /// Returns its file's present stamp, or an error if the file's contents are no longer this version.
    pub fn confirm(&self) -> Result<Option<Stamp>> {
        let Some((path, first_stamp)) = &self.file else {
            return Ok(None);
        };
        let Some(file) = if_present(path.metadata()).map_err(Error::io(path))? else {
            return Err(self.has_changed());
        };
        let stamp = Stamp::of(&file);
        let is_unchanged =
            stamp == *first_stamp || (self.hash().is_some() && hash_file(path, stamp.length)? == self.hash());
        if is_unchanged {
            Ok(Some(stamp))
        } else {
            Err(self.has_changed())
        }
    }

    /// Returns the error that says its file has changed.
    pub fn has_changed(&self) -> Error {
        Error::RobotChanged {
            path: self.file.as_ref().map(|(path, _)| path.clone()).unwrap_or_default(),
        }
    }
}

/// A program may be executable without being readable, and then it has no hash.
fn hash_file(path: &Path, length: u64) -> Result<Option<u64>> {
    let file = match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => return Ok(None),
        opened => opened.map_err(Error::io(path))?,
    };
    let mut hash = Xxh3::new();
    io::copy(&mut file.take(length), &mut hash).map_err(Error::io(path))?;
    Ok(Some(hash.digest()))
}
