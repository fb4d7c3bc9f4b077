//! This module tells whether two names, or a name and an open file, are one file.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// This is what every name of a file, and every link to it, has in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    pub fn of(metadata: &Metadata) -> FileId {
        FileId {
            device: metadata.dev(),
            inode: metadata.ino(),
        }
    }

    /// Identifies the file that is open as `stream`, unless the stream is closed.
    pub fn of_open(stream: impl AsFd) -> Option<FileId> {
        let file = File::from(stream.as_fd().try_clone_to_owned().ok()?);
        Some(FileId::of(&file.metadata().ok()?))
    }
}

/// Turns "there is no such file" into `None`, and leaves every other failure an error.
pub(crate) fn if_present<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(cause),
    }
}

/// Returns the folder that holds `path`, which is `.` for a bare name.
pub(super) fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if folder != Path::new("") => folder,
        _ => Path::new("."),
    }
}

/// Follows symbolic links to the name at their end, which need not exist.
///
/// Returns `None` if the way leads through one of a process's open files, as `/dev/fd/3` does. Whoever opened that
/// file wants it written to, and not replaced.
pub(super) fn end_of_links(path: &Path) -> io::Result<Option<PathBuf>> {
    // This is the kernel's own limit. See path_resolution(7).
    const MOST_LINKS: usize = 40;
    let mut name = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !name.is_symlink() {
            return Ok(Some(name));
        }
        let folder = folder_of(&name).canonicalize()?;
        if folder.starts_with("/proc") {
            return Ok(None);
        }
        name = folder.join(fs::read_link(&name)?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
