//! Noticing that the system is short of open files, processes or memory.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::{io, ptr};

use nix::libc;
use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};

/// A robot's death is its own only if the system has this many processes to spare, and this much memory.
const SPARE_PROCESSES: usize = 16;
const SPARE_BYTES: usize = 256 << 20;

/// Whether the system refused because it, or this process's share of it, has run out.
pub(crate) fn is_shortage(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::ENOMEM | libc::EAGAIN))
}

/// Fails if the system has few processes or little memory to spare.
///
/// Robots share the host's limits, and one that is refused a thread or memory just exits. The host can't see that
/// refusal, so it asks for some of each itself.
pub(crate) fn check_headroom() -> io::Result<()> {
    reserve_memory()?;
    let mut children = Vec::new();
    let outcome = (0..SPARE_PROCESSES).try_for_each(|_| start_idle_child().map(|child| children.push(child)));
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
        let (limit, _) = getrlimit(resource)?;
        if limit != RLIM_INFINITY {
            let mebibytes = limit >> 20;
            return Err(io::Error::other(format!("a robot failed as it started, under a limit of {mebibytes} MiB")));
        }
    }
    Ok(())
}

/// The memory is never touched, so it costs only address space.
fn reserve_memory() -> io::Result<()> {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    // SAFETY: the mapping is new and private, and is removed before anything can use it.
    unsafe {
        let start = libc::mmap(ptr::null_mut(), SPARE_BYTES, access, libc::MAP_PRIVATE | libc::MAP_ANON, -1, 0);
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        libc::munmap(start, SPARE_BYTES);
    }
    Ok(())
}

/// The child exits at once, but it counts against the limits until it is waited for.
fn start_idle_child() -> io::Result<libc::pid_t> {
    // SAFETY: the child calls only `_exit`, which is safe after a fork.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => unsafe { libc::_exit(0) },
        child => Ok(child),
    }
}

/// The system's allocator, except that running out of memory ends the program with a message and exit status 2.
/// Rust's own answer is to abort, which looks like a crash.
pub struct ExitWhenOutOfMemory;

#[inline]
fn or_exit(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        let message = b"error: the system is out of memory\n";
        // SAFETY: the message outlives the call. Neither call allocates.
        unsafe {
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(2);
        }
    }
    memory
}

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for ExitWhenOutOfMemory {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_exit(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
