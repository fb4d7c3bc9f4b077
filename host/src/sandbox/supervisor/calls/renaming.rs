//! This module answers the calls that give a file another name: those that rename, and those that make a hard link.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use nix::errno::Errno;
use nix::libc;
use rustix::fs::{AtFlags, Mode, OFlags, linkat, renameat};

use super::super::family::to_errno;
use super::paths::{PathArgument, Use};
use super::{Answered, Call, PROCEED, SUCCEED, Supervisor, private_files};
use crate::limits;

/// Answers the three forms of `rename`.
pub(super) fn rename(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let old_path = PathArgument::of(call).read(call)?;
    let new_path = PathArgument::new_name_in(call).read(call)?;
    let replaces = call.number != libc::SYS_renameat2 || call.int(4) == 0;
    if let Some(old_name) = private_files::existing_name_of(supervisor, &old_path) {
        // Programs fall back on a copy, or on a plain rename, when they get these errors.
        let new_name = private_files::name_of(supervisor, &new_path).ok_or(Errno::EXDEV)?;
        if !replaces {
            return Err(Errno::EINVAL);
        }
        let folder = supervisor.walls.scratch.home_handle();
        return renameat(folder, old_name, folder, new_name)
            .map_err(to_errno)
            .and(SUCCEED);
    }
    supervisor.note_use(&old_path, Use::Writing);
    supervisor.note_use(&new_path, Use::Writing);
    if let Some(allowed) = supervisor.single_file(&new_path) {
        if !replaces {
            return Err(Errno::EINVAL);
        }
        save_to_allowed_file(supervisor, &old_path, &allowed)?;
    }
    PROCEED
}

/// Answers `link` and `linkat`. The C library makes a named semaphore by a link in `/dev/shm`.
pub(super) fn link(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let old_path = PathArgument::of(call).read(call)?;
    let Some(old_name) = private_files::existing_name_of(supervisor, &old_path) else {
        return PROCEED;
    };
    let new_path = PathArgument::new_name_in(call).read(call)?;
    let new_name = private_files::name_of(supervisor, &new_path).ok_or(Errno::EXDEV)?;
    let folder = supervisor.walls.scratch.home_handle();
    linkat(folder, old_name, folder, new_name, AtFlags::empty()).map_err(to_errno)?;
    SUCCEED
}

/// Programs save a file by renaming a new one over it. That replaces only the mirror's link, so the contents are copied.
fn save_to_allowed_file(supervisor: &mut Supervisor, source: &Path, allowed: &Path) -> Result<(), Errno> {
    let source = supervisor.open_writable(source)?;
    // The host must never wait for a FIFO.
    if !source.path().is_file() {
        return Err(Errno::EXDEV);
    }
    // The source may be a link to the allowed file itself, so it is read before that is emptied.
    let mut contents = Vec::new();
    let file = File::open(source.path()).map_err(to_errno)?;
    let mut file = file.take(limits::FILE_MEBIBYTES << 20);
    file.read_to_end(&mut contents).map_err(to_errno)?;

    let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let target = rustix::fs::open(allowed, flags, Mode::from_raw_mode(0o666)).map_err(to_errno)?;
    File::from(target).write_all(&contents).map_err(to_errno)
}
