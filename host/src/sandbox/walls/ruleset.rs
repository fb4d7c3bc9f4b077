//! This module turns a robot's [`Access`] into a Landlock ruleset. See landlock(7).
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use landlock::{ABI, Access as _, AccessFs, AccessNet, BitFlags, PathBeneath, Scope};
use landlock::{Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr};
use nix::libc;

use super::access::Access;
use crate::error::{HostError, KernelLack};
use crate::shortage::is_shortage;

/// From this version on, Landlock checks the path of each Unix socket that is sent to.
pub(super) const VERSION_WITH_SOCKET_PATHS: i64 = 9;

/// Rights that an older kernel lacks are left out. The seccomp filter and the supervisor cover those on any kernel.
const NEWEST_VERSION: ABI = ABI::V9;

/// Asks the kernel which version of Landlock it has.
pub(super) fn landlock_version() -> Result<i64, KernelLack> {
    const LANDLOCK_CREATE_RULESET_VERSION: u32 = 1;

    // SAFETY: with this flag the call reads no memory.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0, 0, LANDLOCK_CREATE_RULESET_VERSION) };
    if version < 0 {
        return Err(KernelLack::Landlock(io::Error::last_os_error()));
    }
    Ok(version)
}

/// Builds a ruleset that forbids all that `access` does not list.
pub(super) fn build(access: &Access) -> Result<OwnedFd, HostError> {
    try_to_build(access).map_err(|error| {
        if is_shortage(&error) {
            HostError::Shortage(error)
        } else {
            KernelLack::Landlock(error).into()
        }
    })
}

fn try_to_build(access: &Access) -> io::Result<OwnedFd> {
    let everything = AccessFs::from_all(NEWEST_VERSION);
    let mut ruleset = Ruleset::default()
        .handle_access(everything)
        .and_then(|ruleset| ruleset.handle_access(AccessNet::from_all(NEWEST_VERSION)))
        .and_then(|ruleset| ruleset.scope(Scope::from_all(NEWEST_VERSION)))
        .and_then(Ruleset::create)
        .map_err(system_error)?;

    let reading = AccessFs::Execute | AccessFs::ReadFile | AccessFs::ReadDir;
    for path in &access.readable {
        allow(&mut ruleset, path, reading)?;
    }
    for folder in &access.listable {
        allow(&mut ruleset, folder, AccessFs::ReadDir.into())?;
    }
    for path in &access.writable {
        allow(
            &mut ruleset,
            path,
            everything & !(AccessFs::MakeChar | AccessFs::MakeBlock),
        )?;
    }
    Option::<OwnedFd>::from(ruleset).ok_or_else(|| io::ErrorKind::Unsupported.into())
}

/// Adds a rule. A link gets none, so that a link in a robot's folder opens nothing outside it.
fn allow(ruleset: &mut RulesetCreated, path: &Path, rights: BitFlags<AccessFs>) -> io::Result<()> {
    let mut options = File::options();
    options.read(true).custom_flags(libc::O_PATH | libc::O_NOFOLLOW);
    let file = match options.open(path) {
        Ok(file) => file,
        Err(error) if is_shortage(&error) => return Err(error),
        Err(_) => return Ok(()),
    };
    let kind = file.metadata()?.file_type();
    let rights = if kind.is_dir() {
        rights
    } else {
        rights & AccessFs::from_file(NEWEST_VERSION)
    };
    if !kind.is_symlink() && !rights.is_empty() {
        ruleset.add_rule(PathBeneath::new(file, rights)).map_err(system_error)?;
    }
    Ok(())
}

fn system_error(error: landlock::RulesetError) -> io::Error {
    io::Error::from_raw_os_error(*landlock::Errno::from(error))
}
