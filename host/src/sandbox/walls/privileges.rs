//! This module has what a robot's process gives up between its fork and its exec.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::errno::Errno;
use nix::libc;
use nix::sys::personality::{self, Persona};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::{prctl, ptrace};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use crate::limits;

/// The kernel lays out memory by the limit on the stack, so that must not come from the user's shell.
const STACK_BYTES: u64 = 8 << 20;
/// Linux has fewer capabilities than this.
const CAPABILITIES: libc::c_ulong = 64;

/// Makes `command` confine itself, and stop for the calling thread before its program's first instruction.
pub(super) fn drop_before_exec(command: &mut Command, ruleset: OwnedFd, inherited: RawFd, memory_bytes: u64) {
    let confine = move || {
        set_limits(memory_bytes)?;
        close_inherited_files_on_exec()?;
        // SAFETY: the call takes plain numbers.
        Errno::result(unsafe { libc::fcntl(inherited, libc::F_SETFD, 0) })?;
        drop_capabilities()?;
        // Docker refuses this by default. Then addresses don't repeat, but all else does.
        _ = personality::set(Persona::ADDR_NO_RANDOMIZE);
        ptrace::traceme().map_err(|_| Errno::EPERM)?;
        prctl::set_no_new_privs()?;
        // SAFETY: the call takes plain numbers.
        Errno::result(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })?;
        Ok(())
    };
    // SAFETY: the closure makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(confine) };
}

fn set_limits(memory_bytes: u64) -> io::Result<()> {
    // Runtimes reserve far more address space than they use, so the limit is on what they may write to.
    lower_limit(Resource::RLIMIT_DATA, memory_bytes)?;
    lower_limit(Resource::RLIMIT_FSIZE, limits::FILE_MEBIBYTES << 20)?;
    lower_limit(Resource::RLIMIT_NOFILE, limits::OPEN_FILES)?;
    // A robot that recurses deeply may raise this one again.
    let (_soft_limit, hard_limit) = getrlimit(Resource::RLIMIT_STACK)?;
    setrlimit(Resource::RLIMIT_STACK, STACK_BYTES.min(hard_limit), hard_limit)?;
    lower_limit(Resource::RLIMIT_CORE, 0)
}

fn lower_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let (_soft_limit, hard_limit) = getrlimit(resource)?;
    let limit = wanted.min(hard_limit);
    Ok(setrlimit(resource, limit, limit)?)
}

/// Landlock doesn't check files that are already open, such as those that the user's shell left to the host.
fn close_inherited_files_on_exec() -> io::Result<()> {
    const FIRST_INHERITED: u32 = 3;

    // SAFETY: the call takes plain numbers, and closes nothing yet.
    let outcome = unsafe {
        libc::syscall(
            libc::SYS_close_range,
            FIRST_INHERITED,
            u32::MAX,
            libc::CLOSE_RANGE_CLOEXEC,
        )
    };
    Errno::result(outcome)?;
    Ok(())
}

fn drop_capabilities() -> io::Result<()> {
    // Root regains its bounding set at each exec. Other users may not change that set, and gain nothing from it.
    for capability in 0..CAPABILITIES {
        // SAFETY: the call takes plain numbers.
        unsafe { libc::prctl(libc::PR_CAPBSET_DROP, capability, 0, 0, 0) };
    }
    let none = CapabilitySets {
        effective: CapabilitySet::empty(),
        permitted: CapabilitySet::empty(),
        inheritable: CapabilitySet::empty(),
    };
    Ok(set_capabilities(None, none)?)
}
