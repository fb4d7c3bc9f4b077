//! This module has an allocator that reports running out of memory as an error, not as a crash.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

use nix::libc;

const OUT_OF_MEMORY_STATUS: i32 = 2;

/// This is the system's allocator, except that running out of memory ends the program with a message and exit
/// status 2. Rust's own answer is to abort, which looks like a crash.
pub struct ExitWhenOutOfMemory;

#[inline]
fn exit_if_null(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        let message = b"error: the system is out of memory\n";
        // SAFETY: the message outlives the call. Neither call allocates.
        unsafe {
            libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
            libc::_exit(OUT_OF_MEMORY_STATUS);
        }
    }
    memory
}

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for ExitWhenOutOfMemory {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        exit_if_null(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        exit_if_null(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        exit_if_null(unsafe { System.realloc(memory, layout, size) })
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}
