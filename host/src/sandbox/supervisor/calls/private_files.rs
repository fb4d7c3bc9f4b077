//! This module gives each robot files of its own under the names in `/tmp`, in `/dev/shm`, and in its real folder.
//!
//! Robots keep their logs and semaphores there, and give up if they can't. The files really lie in the scratch folder.
#![allow(unsafe_code)]

use std::ffi::{CString, OsStr, OsString};
use std::fs;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use nix::errno::Errno;
use nix::libc;
use rustix::fs::{AtFlags, Mode, OFlags, openat, statat, unlinkat};

use super::super::family::to_errno;
use super::{Answered, Call, SUCCEED, Supervisor};

/// This is Linux's `NAME_MAX`.
const LONGEST_NAME: usize = 255;

/// Returns the name in the scratch folder that stands for a path, unless the user has allowed the real one.
pub(super) fn name_of(supervisor: &Supervisor, path: &Path) -> Option<OsString> {
    let access = &supervisor.walls.access;
    let folder = path.parent()?;
    let name = if folder == Path::new("/tmp") || folder == Path::new("/dev/shm") {
        path.file_name()?.to_owned()
    } else {
        let mut name = OsString::from("own");
        for part in access.within_own_folder(path)? {
            name.push("%");
            name.push(part);
        }
        name
    };
    let is_real = access.may_write(path) || name.len() > LONGEST_NAME;
    (!is_real).then_some(name)
}

/// Does as [`name_of`], but only if the robot has made a file of that name.
pub(super) fn existing_name_of(supervisor: &Supervisor, path: &Path) -> Option<OsString> {
    let folder = supervisor.walls.scratch.home_handle();
    name_of(supervisor, path).filter(|name| statat(folder, name, AtFlags::SYMLINK_NOFOLLOW).is_ok())
}

/// Starts the robot's file as a copy of the real one, if it may read that and has no file of its own yet.
pub(super) fn copy_real_file(supervisor: &Supervisor, path: &Path, name: &OsStr) -> io::Result<()> {
    let access = &supervisor.walls.access;
    let Ok(real) = fs::canonicalize(path) else {
        return Ok(());
    };
    // Where the robot may write, it could swap the file for a link before the host opens it.
    let may_copy = access.may_read(&real) && !access.may_write(&real) && real.is_file();
    if !may_copy || existing_name_of(supervisor, path).is_some() {
        return Ok(());
    }
    supervisor.walls.scratch.copy_to_home(&real, name)
}

/// Opens the robot's file. Returns `None` if it has none, so that a real one may still be read.
pub(super) fn open(supervisor: &Supervisor, name: &OsStr, flags: OFlags) -> Result<Option<OwnedFd>, Errno> {
    let folder = supervisor.walls.scratch.home_handle();
    match openat(folder, name, flags | OFlags::NOFOLLOW, Mode::RUSR | Mode::WUSR) {
        Err(rustix::io::Errno::NOENT) => Ok(None),
        outcome => outcome.map(Some).map_err(to_errno),
    }
}

pub(super) fn unlink(supervisor: &Supervisor, name: &OsStr) -> Answered {
    unlinkat(supervisor.walls.scratch.home_handle(), name, AtFlags::empty()).map_err(to_errno)?;
    SUCCEED
}

/// Answers `stat`, `access` and the like, for a file that the robot has.
pub(super) fn look_up(supervisor: &Supervisor, call: &Call, name: &OsStr) -> Answered {
    let folder = supervisor.walls.scratch.home_handle().as_raw_fd();
    let name = CString::new(name.as_bytes()).map_err(|_| Errno::EINVAL)?;
    let flags = libc::AT_SYMLINK_NOFOLLOW;
    if call.number == libc::SYS_statx {
        let mut facts = [0_u8; size_of::<libc::statx>()];
        // SAFETY: the name is a C string, and the buffer has the size of the structure.
        let outcome = unsafe {
            libc::syscall(
                libc::SYS_statx,
                folder,
                name.as_ptr(),
                flags,
                call.int(3),
                facts.as_mut_ptr(),
            )
        };
        Errno::result(outcome)?;
        return call.memory().write(call.arguments[4], &facts).and(SUCCEED);
    }
    let address = match call.number {
        libc::SYS_stat | libc::SYS_lstat => call.arguments[1],
        libc::SYS_newfstatat => call.arguments[2],
        _ => return SUCCEED,
    };
    let mut facts = [0_u8; size_of::<libc::stat>()];
    // SAFETY: the name is a C string, and the buffer has the size of the structure.
    Errno::result(unsafe { libc::syscall(libc::SYS_newfstatat, folder, name.as_ptr(), facts.as_mut_ptr(), flags) })?;
    call.memory().write(address, &facts).and(SUCCEED)
}
