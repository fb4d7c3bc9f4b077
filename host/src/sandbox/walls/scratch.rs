//! This module keeps a robot's scratch folder.
//!
//! A robot expects to start in the user's working folder, to read its files there by relative paths, and to write
//! `log.txt` there too. So it starts in a *mirror* of that folder, inside the scratch folder. The mirror has a link to
//! each real entry that the robot may use. New files land in the mirror, and a link that the robot opens for writing
//! is first replaced by a copy.

use std::env;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::{
    AtFlags, CWD, Mode, OFlags, StatVfsMountFlags, mkdirat, openat, readlinkat, statvfs, symlinkat, unlinkat,
};

use super::super::stand_in;
use super::access::Access;
use crate::limits;
use crate::temporary::ScratchFolder;

const HOME: &str = "home";
const LIBRARY: &str = "librebattle.so";
/// `st_blocks` counts in this unit.
const BLOCK_BYTES: u64 = 512;
/// Even an empty file takes room, so each counts for at least this.
const SMALLEST_FILE_BYTES: u64 = 4096;

/// This is the only folder that a robot may write to by default. Dropping it removes the folder.
pub(in crate::sandbox) struct Scratch {
    _folder: ScratchFolder,
    root: PathBuf,
    /// This stands for `/`.
    mirror: PathBuf,
    working_folder: PathBuf,
    /// This stays the folder that the host made, whatever the robot renames.
    home_handle: OwnedFd,
}

impl Scratch {
    /// Makes the folder, and mirrors the working folder and those above it.
    pub fn new(access: &Access) -> io::Result<Scratch> {
        let folder = ScratchFolder::new()?;
        let root = fs::canonicalize(folder.path())?;
        fs::create_dir(root.join(HOME))?;
        let mut scratch = Scratch {
            _folder: folder,
            mirror: root.join("mirror"),
            working_folder: PathBuf::new(),
            home_handle: open_folder(CWD, root.join(HOME).as_os_str())?,
            root,
        };
        let real_working_folder = env::current_dir()?;
        scratch.working_folder = scratch.mirrored(&real_working_folder);
        fs::write(scratch.root.join(LIBRARY), stand_in::preloaded_library())?;
        fs::create_dir_all(&scratch.working_folder)?;
        for real_folder in real_working_folder.ancestors() {
            let mirrored = open_folder(CWD, scratch.mirrored(real_folder).as_os_str())?;
            link_entries(real_folder, &mirrored, access)?;
        }
        Ok(scratch)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the folder that stands for the user's working folder.
    pub fn working_folder(&self) -> &Path {
        &self.working_folder
    }

    /// Returns the robot's home and temporary folder.
    pub fn home(&self) -> PathBuf {
        self.root.join(HOME)
    }

    /// Returns the library to preload, unless no code can be run from the scratch folder, or its path can't be listed.
    pub fn preloaded_library(&self) -> Option<PathBuf> {
        let can_run = statvfs(&self.root).is_ok_and(|system| !system.f_flag.contains(StatVfsMountFlags::NOEXEC));
        let has_separator = self.root.to_string_lossy().contains([' ', ':']);
        (can_run && !has_separator).then(|| self.root.join(LIBRARY))
    }

    /// Returns the robot's home and temporary folder, open.
    pub fn home_handle(&self) -> &OwnedFd {
        &self.home_handle
    }

    /// Copies a file into the robot's home folder, under a name that is not yet taken.
    pub fn copy_to_home(&self, original: &Path, name: &OsStr) -> io::Result<()> {
        make_copy(&self.home_handle, name, Mode::RUSR | Mode::WUSR, Some(original))
    }

    /// Returns the real path for which a path in the mirror stands.
    pub fn real_path(&self, mirrored: &Path) -> Option<PathBuf> {
        let relative = mirrored.strip_prefix(&self.mirror).ok()?;
        Some(Path::new("/").join(relative))
    }

    /// Replaces the links on the way to a path in the mirror, so that the robot can write there.
    ///
    /// Each step is taken from an open folder, and follows no link. A robot that swaps a folder for a link meanwhile
    /// can therefore never make the host write outside.
    pub fn make_writable(&self, mirrored: &Path, access: &Access) -> io::Result<()> {
        let Ok(relative) = mirrored.strip_prefix(&self.mirror) else {
            return Ok(());
        };
        let mut folder = open_folder(CWD, self.mirror.as_os_str())?;
        let mut real = PathBuf::from("/");
        let mut names = relative.iter().peekable();
        while let Some(name) = names.next() {
            real.push(name);
            let is_last = names.peek().is_none();
            if is_link_to(&folder, name, &real) {
                let target = fs::canonicalize(&real)?;
                if access.may_write(&target) || (is_last && !target.is_file()) {
                    return Ok(());
                }
                replace_link(&folder, name, &target, access)?;
            }
            if !is_last {
                folder = open_folder(&folder, name)?;
            }
        }
        Ok(())
    }

    /// Says whether the robot's files take more room than they may.
    pub fn is_overfull(&self) -> bool {
        let mut bytes = 0;
        let mut unvisited = vec![self.root.clone()];
        while let Some(folder) = unvisited.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let Ok(file) = entry.metadata() else { continue };
                if file.is_dir() {
                    unvisited.push(entry.path());
                }
                if !file.is_symlink() {
                    bytes += (file.blocks() * BLOCK_BYTES).max(SMALLEST_FILE_BYTES);
                }
            }
        }
        bytes > limits::SCRATCH_MEBIBYTES << 20
    }

    fn mirrored(&self, real: &Path) -> PathBuf {
        self.mirror.join(real.strip_prefix("/").unwrap_or(real))
    }
}

/// Links each entry of a real folder that the robot may use into a folder of the mirror.
fn link_entries(real_folder: &Path, mirrored: &OwnedFd, access: &Access) -> io::Result<()> {
    let mut usable = Vec::new();
    for entry in fs::read_dir(real_folder).into_iter().flatten().flatten() {
        let path = entry.path();
        let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
        let is_usable_link = is_link && fs::canonicalize(&path).is_ok_and(|target| access.leads_to_something(&target));
        if is_usable_link || access.leads_to_something(&path) {
            usable.push(path);
        }
    }
    // These may not exist yet.
    let single_files = access.single_files.iter();
    usable.extend(single_files.filter(|file| file.parent() == Some(real_folder)).cloned());

    for path in usable {
        match symlinkat(&path, mirrored, path.file_name().unwrap_or_default()) {
            Ok(()) | Err(rustix::io::Errno::EXIST) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

/// Replaces a link by a folder of links, or by a copy of as much of its file as the robot may read and write.
fn replace_link(folder: &OwnedFd, name: &OsStr, target: &Path, access: &Access) -> io::Result<()> {
    unlinkat(folder, name, AtFlags::empty())?;
    if target.is_dir() {
        mkdirat(folder, name, Mode::RWXU)?;
        return link_entries(target, &open_folder(folder, name)?, access);
    }
    let original = Some(target).filter(|target| access.may_read(target));
    make_copy(folder, name, Mode::RWXU, original)
}

/// Makes a new file that holds as much of the original, if there is one, as a robot's file may.
fn make_copy(folder: &OwnedFd, name: &OsStr, mode: Mode, original: Option<&Path>) -> io::Result<()> {
    let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
    let mut copy = File::from(openat(folder, name, flags, mode)?);
    if let Some(original) = original {
        io::copy(&mut File::open(original)?.take(limits::FILE_MEBIBYTES << 20), &mut copy)?;
    }
    Ok(())
}

fn is_link_to(folder: &OwnedFd, name: &OsStr, real: &Path) -> bool {
    readlinkat(folder, name, Vec::new()).is_ok_and(|target| target.as_bytes() == real.as_os_str().as_encoded_bytes())
}

fn open_folder(parent: impl AsFd, name: &OsStr) -> io::Result<OwnedFd> {
    let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(openat(parent, name, flags, Mode::empty())?)
}
