//! This module answers the calls that change a file's mode, owner or times, which Landlock does not guard.

use std::fs::{self, Permissions};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nix::errno::Errno;
use nix::libc;
use rustix::fs::{Mode, OFlags};

use super::super::family::to_errno;
use super::paths::{PathArgument, Use};
use super::{Answered, Call, SUCCEED, Supervisor, private_files};

/// This is a file that the robot may write to. The host holds it open, so the robot can't swap it for another.
pub(super) struct WritableFile(Arc<OwnedFd>);

impl WritableFile {
    /// Returns a path by which the host can reach this very file.
    pub fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.0.as_raw_fd()).into()
    }
}

pub(super) fn change_mode(supervisor: &mut Supervisor, call: &Call) -> Answered {
    const PERMISSION_BITS: u32 = 0o777;
    const OWNERS_BITS: u32 = 0o700;

    let file = target_of(supervisor, call)?;
    let mut mode = PathArgument::of(call).following(call, 1) as u32 & PERMISSION_BITS;
    // The host must still be able to measure and remove a folder.
    if file.path().is_dir() {
        mode |= OWNERS_BITS;
    }
    fs::set_permissions(file.path(), Permissions::from_mode(mode)).map_err(to_errno)?;
    SUCCEED
}

/// Answers the calls that change an owner or a time. Tools such as `touch` need them to succeed, but not to work.
pub(super) fn pretend_change(supervisor: &mut Supervisor, call: &Call) -> Answered {
    target_of(supervisor, call)?;
    SUCCEED
}

fn target_of(supervisor: &mut Supervisor, call: &Call) -> Result<WritableFile, Errno> {
    let names_a_descriptor = matches!(call.number, libc::SYS_fchmod | libc::SYS_fchown);
    let file = if names_a_descriptor {
        let file = supervisor.family.borrow_file(call, call.int(0))?;
        supervisor.check_writable(file)?
    } else {
        let mut path = PathArgument::of(call).read(call)?;
        if let Some(name) = private_files::existing_name_of(supervisor, &path) {
            path = supervisor.walls.scratch.home().join(name);
        }
        supervisor.note_use(&path, Use::Writing);
        supervisor.open_writable(&path)?
    };
    // Everyone may write to `/dev/null`, but its mode is not the robot's to change.
    let is_device = file
        .path()
        .metadata()
        .is_ok_and(|file| file.file_type().is_char_device());
    if is_device { Err(Errno::EPERM) } else { Ok(file) }
}

impl Supervisor {
    /// Finds a file, and fails unless the robot may write to it.
    pub(super) fn open_writable(&mut self, path: &Path) -> Result<WritableFile, Errno> {
        let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).map_err(to_errno)?;
        self.check_writable(Arc::new(file))
    }

    fn check_writable(&mut self, file: Arc<OwnedFd>) -> Result<WritableFile, Errno> {
        let file = WritableFile(file);
        let real_path = fs::read_link(file.path()).map_err(to_errno)?;
        // The scratch folder's own mode keeps other users out.
        if self.walls.access.may_write(&real_path) && real_path != self.walls.scratch.root() {
            return Ok(file);
        }
        self.refuse_path(real_path);
        Err(Errno::EACCES)
    }
}
