//! Which version of a robot plays, and noticing when its files change.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rebattle_host::paths::is_executable;
use rebattle_host::{Confinement, HostError, Player, Program, StartFailure};
use rebattle_log::{NamedFile, PlayerEntry, ProgramEntry};
use xxhash_rust::xxh3::Xxh3;

use crate::output::if_present;
use crate::{Entrant, Error, Result};

/// An entrant as it was when play began.
#[derive(Clone, Debug)]
pub(crate) struct Version {
    /// This is what a log records of it.
    pub entry: PlayerEntry,
    /// These files of a program must not change during play.
    files: Vec<HashedFile>,
}

/// This is a file as it was when it was hashed.
#[derive(Clone, Debug)]
struct HashedFile {
    path: PathBuf,
    stamp: Stamp,
    hash: Option<u64>,
}

/// What the file system changes whenever a file is written to or replaced. It is much quicker to read than a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Stamp {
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
    pub fn of(entrant: &Entrant, confinement: &Confinement) -> Result<Version> {
        let entry = match &entrant.player {
            Player::Program(program) => return Version::of_program(program, confinement),
            Player::External => PlayerEntry::Recorded,
            Player::Rust(_) => PlayerEntry::BuiltIn {
                name: entrant.stem.clone(),
            },
        };
        Ok(Version {
            entry,
            files: Vec::new(),
        })
    }

    fn of_program(program: &Program, confinement: &Confinement) -> Result<Version> {
        let path = program.executable().unwrap_or_else(|| program.path.clone());
        // This comes before the file is opened, which would wait for ever on a named pipe.
        if path.exists() && !is_executable(&path) {
            return Err(HostError::CannotStart {
                program: path,
                cause: StartFailure::NotExecutable,
            }
            .into());
        }
        let executable = HashedFile::read(path)?;
        let named_files = program.named_files().into_iter().map(HashedFile::read);
        let mut files = named_files.collect::<Result<Vec<_>>>()?;
        let entry = PlayerEntry::Program(ProgramEntry {
            executable: executable.entry(),
            arguments: program.redacted_arguments(),
            files: files.iter().map(HashedFile::entry).collect(),
            is_confined: !program.is_trusted,
        });
        // A robot that learns may write to a file that it is given.
        let script = program.main_file();
        files.retain(|file| script.as_ref() == Some(&file.path) || !may_write(program, confinement, &file.path));
        files.push(executable);
        Ok(Version { entry, files })
    }

    /// Returns it as its files stand now, or an error if the contents of one are no longer this version's.
    pub fn confirm(&self) -> Result<Version> {
        Ok(Version {
            entry: self.entry.clone(),
            files: self.files.iter().map(HashedFile::confirm).collect::<Result<_>>()?,
        })
    }

    /// Returns the first file that has been written to since it was confirmed, though its contents are the same. If
    /// any file's contents have changed, that is an error.
    pub fn find_touched(&self) -> Result<Option<PathBuf>> {
        let present = self.confirm()?;
        let mut pairs = self.files.iter().zip(present.files);
        Ok(pairs.find(|(old, new)| old.stamp != new.stamp).map(|(_, new)| new.path))
    }
}

/// Returns what a log would record of an entrant.
pub fn player_entry(entrant: &Entrant) -> Result<PlayerEntry> {
    Ok(Version::of(entrant, &Confinement::default())?.entry)
}

fn may_write(program: &Program, confinement: &Confinement, file: &Path) -> bool {
    let Ok(file) = file.canonicalize() else { return false };
    let holds_the_file = |allowed: &PathBuf| allowed.canonicalize().is_ok_and(|allowed| file.starts_with(allowed));
    program.is_trusted || confinement.allowed.iter().any(holds_the_file)
}

impl HashedFile {
    fn read(path: PathBuf) -> Result<HashedFile> {
        let stamp = Stamp::of(&path.metadata().map_err(Error::io(&path))?);
        let hash = hash_file(&path, stamp.length)?;
        Ok(HashedFile { path, stamp, hash })
    }

    fn entry(&self) -> NamedFile {
        NamedFile {
            name: self.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            hash: self.hash,
        }
    }

    /// Returns it with its present stamp, or an error if its contents have changed.
    fn confirm(&self) -> Result<HashedFile> {
        let path = self.path.clone();
        let Some(file) = if_present(path.metadata()).map_err(Error::io(&path))? else {
            return Err(Error::RobotChanged { path });
        };
        let stamp = Stamp::of(&file);
        let is_unchanged = stamp == self.stamp || (self.hash.is_some() && hash_file(&path, stamp.length)? == self.hash);
        if !is_unchanged {
            return Err(Error::RobotChanged { path });
        }
        Ok(HashedFile { path, stamp, ..*self })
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
