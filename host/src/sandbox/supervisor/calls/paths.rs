//! This module answers the calls that open, make, remove or look up a path.
//!
//! Landlock decides whether such a call succeeds. The supervisor only readies the scratch folder for a write, remembers
//! what will be refused, and itself opens the few files that Landlock has no rule for.

use std::fs;
use std::os::fd::OwnedFd;
use std::path::{Component, Path, PathBuf};

use nix::errno::Errno;
use nix::libc;
use rustix::fs::{Mode, OFlags};

use super::super::family::to_errno;
use super::{Answer, Answered, Call, PROCEED, Reply, SUCCEED, Supervisor, input, private_files, proc_files};
use crate::paths::resolve_folders;
use crate::remark::Refusal;

/// Runtimes try these as they start, and do without them. Naming one would send the user the wrong way.
const ROUTINE_PREFIXES: [&str; 6] = ["/proc/", "/sys/", "/dev/tty", "/etc/", "/run/nscd", "/tmp/hsperfdata"];
/// The same goes for a path that has one of these anywhere in it.
const ROUTINE_NAMES: [&str; 2] = ["__pycache__", "/.pyenv/"];

/// This says what a call does with a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    LookingUp,
    Reading,
    Writing,
}

/// This says which of a call's arguments name a path.
pub(super) struct PathArgument {
    /// A relative path starts at this descriptor's folder, or at the working folder.
    folder: i32,
    /// The path is the argument with this index.
    index: usize,
}

impl PathArgument {
    pub fn of(call: &Call) -> PathArgument {
        match call.number {
            libc::SYS_openat
            | libc::SYS_mkdirat
            | libc::SYS_unlinkat
            | libc::SYS_renameat
            | libc::SYS_renameat2
            | libc::SYS_linkat
            | libc::SYS_newfstatat
            | libc::SYS_statx
            | libc::SYS_faccessat
            | libc::SYS_faccessat2
            | libc::SYS_fchmodat
            | libc::SYS_fchownat
            | libc::SYS_utimensat
            | libc::SYS_execveat => PathArgument {
                folder: call.int(0),
                index: 1,
            },
            _ => PathArgument {
                folder: libc::AT_FDCWD,
                index: 0,
            },
        }
    }

    /// Returns the second path of a call that renames or links.
    pub fn new_name_in(call: &Call) -> PathArgument {
        match call.number {
            libc::SYS_rename | libc::SYS_link => PathArgument {
                folder: libc::AT_FDCWD,
                index: 1,
            },
            _ => PathArgument {
                folder: call.int(2),
                index: 3,
            },
        }
    }

    /// Returns the argument that comes this many places after the path.
    pub fn following(&self, call: &Call, places: usize) -> i32 {
        call.int(self.index + places)
    }

    /// Reads the path, and makes it absolute. A null path stands for the folder itself.
    pub fn read(&self, call: &Call) -> Result<PathBuf, Errno> {
        let path = match call.arguments[self.index] {
            0 => PathBuf::new(),
            address => call.memory().read_path(address)?,
        };
        make_absolute(call, self.folder, &path)
    }
}

pub(super) fn make_absolute(call: &Call, folder: i32, path: &Path) -> Result<PathBuf, Errno> {
    if path.is_absolute() {
        return Ok(path.to_owned());
    }
    let link = match folder {
        libc::AT_FDCWD => format!("/proc/{}/cwd", call.thread),
        descriptor => format!("/proc/{}/fd/{descriptor}", call.thread),
    };
    let mut absolute = fs::read_link(link).map_err(|_| Errno::EBADF)?;
    // The link has no links among its folders, so a leading `..` can be resolved by name.
    let mut components = path.components().peekable();
    while let Some(step) = components.next_if(|step| matches!(step, Component::CurDir | Component::ParentDir)) {
        if step == Component::ParentDir {
            absolute.pop();
        }
    }
    absolute.extend(components);
    Ok(absolute)
}

/// Answers `open`, `openat` and `creat`.
pub(super) fn open(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let argument = PathArgument::of(call);
    let flags = match call.number {
        libc::SYS_creat => OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC,
        _ => OFlags::from_bits_retain(argument.following(call, 1) as u32),
    };
    let writes = flags.intersects(OFlags::WRONLY | OFlags::RDWR);
    // Before Linux 6.2, Landlock lets a file that may only be read be truncated in this way.
    if flags.contains(OFlags::TRUNC) && (!writes || flags.contains(OFlags::WRONLY | OFlags::RDWR)) {
        return Err(Errno::EACCES);
    }
    let Ok(path) = argument.read(call) else { return PROCEED };
    // In the host, these would lead to the host's own files.
    if ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd"]
        .iter()
        .any(|own| path.starts_with(own))
    {
        return PROCEED;
    }
    let purpose = if writes || flags.contains(OFlags::CREATE) {
        Use::Writing
    } else {
        Use::Reading
    };
    if let Some(file) = open_in_its_place(supervisor, call, &path, flags, purpose)? {
        let closes_on_exec = flags.contains(OFlags::CLOEXEC);
        return Ok(Answer::Reply(Reply::File { file, closes_on_exec }));
    }
    supervisor.note_use(&path, purpose);
    PROCEED
}

/// Opens a file for the robot, if it is one of those that the host opens.
fn open_in_its_place(
    supervisor: &mut Supervisor,
    call: &Call,
    path: &Path,
    flags: OFlags,
    purpose: Use,
) -> Result<Option<OwnedFd>, Errno> {
    if path.starts_with("/proc") && purpose == Use::Reading {
        return proc_files::open(supervisor, call, path);
    }
    if path == Path::new("/dev/urandom") || path == Path::new("/dev/random") {
        return input::open_random_device(supervisor).map(Some);
    }
    // The host must never wait for a FIFO, so one that exists is left to Landlock.
    let is_plain_or_new = || path.metadata().map_or(true, |file| file.is_file());
    let kept_flags = flags & (OFlags::RWMODE | OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC | OFlags::APPEND);
    let host_flags = kept_flags | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;

    if let Some(file) = supervisor.single_file(path)
        && is_plain_or_new()
    {
        return rustix::fs::open(file, host_flags, Mode::from_raw_mode(0o666))
            .map(Some)
            .map_err(to_errno);
    }
    if let Some(name) = private_files::name_of(supervisor, path)
        && is_plain_or_new()
        && path.parent().is_some_and(Path::is_dir)
    {
        if purpose == Use::Writing {
            supervisor.has_written_files = true;
            private_files::copy_real_file(supervisor, path, &name).map_err(to_errno)?;
        }
        return private_files::open(supervisor, &name, host_flags);
    }
    Ok(None)
}

/// Answers `mkdir` and `mkdirat`.
pub(super) fn make_folder(supervisor: &mut Supervisor, call: &Call) -> Answered {
    if let Ok(path) = PathArgument::of(call).read(call)
        && !path.exists()
    {
        supervisor.note_use(&path, Use::Writing);
        // Landlock has no rule for an allowed folder that did not exist, so the user must make it.
        if let Some(allowed) = supervisor.single_file(&path) {
            supervisor.refuse_path(allowed);
        }
    }
    PROCEED
}

/// Answers `unlink` and `unlinkat`.
pub(super) fn unlink(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let Ok(path) = PathArgument::of(call).read(call) else {
        return PROCEED;
    };
    if let Some(name) = private_files::existing_name_of(supervisor, &path) {
        return private_files::unlink(supervisor, &name);
    }
    match supervisor.single_file(&path) {
        Some(file) => fs::remove_file(file).map_err(to_errno).and(SUCCEED),
        None => PROCEED,
    }
}

/// Answers `stat`, `access` and the like.
pub(super) fn look_up(supervisor: &mut Supervisor, call: &Call) -> Answered {
    if let Ok(path) = PathArgument::of(call).read(call) {
        if let Some(name) = private_files::existing_name_of(supervisor, &path) {
            return private_files::look_up(supervisor, call, &name);
        }
        supervisor.note_use(&path, Use::LookingUp);
    }
    PROCEED
}

impl Supervisor {
    /// Returns the allowed file that a path names, if it is one that the host makes and removes.
    pub(super) fn single_file(&self, path: &Path) -> Option<PathBuf> {
        let files = &self.walls.access.single_files;
        if files.is_empty() {
            return None;
        }
        let real = self.walls.scratch.real_path(path).unwrap_or_else(|| path.to_owned());
        files.get(&resolve_folders(&real).ok()?).cloned()
    }

    /// Readies the scratch folder for a call, and remembers the path if the call is going to be refused.
    pub(super) fn note_use(&mut self, path: &Path, purpose: Use) {
        // Programs open hundreds of the system's files as they start.
        if purpose != Use::Writing
            && ["/usr/", "/lib/", "/etc/"]
                .iter()
                .any(|system| path.starts_with(system))
        {
            return;
        }
        if purpose == Use::Writing {
            self.has_written_files = true;
            // If this fails, the robot's own call does too.
            _ = self.walls.scratch.make_writable(path, &self.walls.access);
        }
        if let Some(refused) = self.refused_path(path, purpose) {
            self.refuse_path(refused);
        }
    }

    pub(super) fn refuse_path(&mut self, path: PathBuf) {
        let text = path.to_string_lossy();
        let is_routine = ROUTINE_PREFIXES.iter().any(|prefix| text.starts_with(prefix))
            || ROUTINE_NAMES.iter().any(|name| text.contains(name));
        if !is_routine {
            self.refuse(Refusal::Path(path));
        }
    }

    /// Returns the real path that the user would have to allow for a call to succeed, if there is one.
    fn refused_path(&self, path: &Path, purpose: Use) -> Option<PathBuf> {
        let access = &self.walls.access;
        if let Some(real) = self.walls.scratch.real_path(path) {
            // The mirror lacks what the robot may not use.
            let needed = if purpose == Use::Writing { path.parent()? } else { path };
            if !needed.exists() {
                let is_really_there = self.walls.scratch.real_path(needed)?.exists();
                return is_really_there.then_some(real);
            }
        } else if purpose == Use::Reading && access.may_read(path) {
            return None;
        }
        match purpose {
            Use::LookingUp => None,
            Use::Reading => {
                let target = fs::canonicalize(path).ok()?;
                let is_allowed = if target.is_dir() {
                    access.may_list(&target)
                } else {
                    access.may_read(&target)
                };
                (!is_allowed).then_some(target)
            }
            Use::Writing => {
                let target = fs::canonicalize(path).or_else(|_| resolve_folders(path)).ok()?;
                (!access.may_write(&target)).then_some(target)
            }
        }
    }
}
