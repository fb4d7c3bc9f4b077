//! This module notices that the system is short of open files, processes or memory.
#![allow(unsafe_code)]

use std::{io, ptr};

use nix::libc;
use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};

/// A robot's death is its own only if the system has this many processes to spare.
const SPARE_PROCESSES: usize = 16;
/// A robot's death is its own only if the system has this much memory to spare.
const SPARE_BYTES: usize = 256 << 20;

/// A robot has failed during start-up, under a limit on its memory that may be the cause.
#[derive(Debug, thiserror::Error)]
#[error("a robot failed as it started, under a limit of {mebibytes} MiB")]
struct FailedUnderMemoryLimit {
    mebibytes: libc::rlim_t,
}

/// Says whether the system refused because it, or this process's share of it, has run out.
pub(crate) fn is_shortage(error: &io::Error) -> bool {
    matches!(
        error.raw_os_error(),
        Some(libc::EMFILE | libc::ENFILE | libc::ENOMEM | libc::EAGAIN)
    )
}

/// Fails if the system has few processes or little memory to spare.
///
/// Robots share the host's limits, and one that is refused a thread or memory just exits. The host can't see that
/// refusal, so it asks for some of each itself.
pub(crate) fn check_headroom() -> io::Result<()> {
    check_spare_memory()?;
    let mut children = Vec::new();
    let outcome = start_idle_children(&mut children);
    for child in children {
        // SAFETY: waitpid accepts a null status.
        unsafe { libc::waitpid(child, ptr::null_mut(), 0) };
    }
    outcome
}

/// Fails if robots inherit a limit on their memory. Java and Node reserve gigabytes as they start, and just exit if
/// they can't, so no amount to spare shows that the limit was not the cause.
pub(crate) fn check_memory_is_unlimited() -> io::Result<()> {
    for resource in [Resource::RLIMIT_AS, Resource::RLIMIT_DATA] {
        let (soft_limit, _hard_limit) = getrlimit(resource)?;
        if soft_limit != RLIM_INFINITY {
            return Err(io::Error::other(FailedUnderMemoryLimit {
                mebibytes: soft_limit >> 20,
            }));
        }
    }
    Ok(())
}

/// Maps the spare memory and gives it back. It is never touched, so it costs only address space.
fn check_spare_memory() -> io::Result<()> {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    // SAFETY: the mapping is new and private, and is removed before anything can use it.
    unsafe {
        let start = libc::mmap(
            ptr::null_mut(),
            SPARE_BYTES,
            access,
            libc::MAP_PRIVATE | libc::MAP_ANON,
            -1,
            0,
        );
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        libc::munmap(start, SPARE_BYTES);
    }
    Ok(())
}

/// Starts the spare processes. The caller must wait for those in `children`, even after a failure.
fn start_idle_children(children: &mut Vec<libc::pid_t>) -> io::Result<()> {
    for _ in 0..SPARE_PROCESSES {
        children.push(start_idle_child()?);
    }
    Ok(())
}

/// Starts a child that exits at once. It counts against the limits until it is waited for.
fn start_idle_child() -> io::Result<libc::pid_t> {
    // SAFETY: the child calls only `_exit`, which is safe after a fork.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => unsafe { libc::_exit(0) },
        child => Ok(child),
    }
}
