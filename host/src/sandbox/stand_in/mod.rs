//! This module makes the one small library that the host puts into a robot's programs.
//!
//! It serves as the vDSO, through which programs read the clock without a system call: see vdso(7). Passing each reading
//! to the host would be too slow, since Python takes one for every line that it prints.
//!
//! It is also preloaded, to replace C++'s `std::random_device`. That asks the CPU for its numbers, and not the kernel.

mod code;
mod elf;
mod shared_clock;

pub(super) use shared_clock::{Dial, SharedClock};

/// Returns the library as a file for `LD_PRELOAD`.
pub(super) fn preloaded_library() -> Vec<u8> {
    elf::library("librebattle.so", elf::Loading::ByTheLinker)
}
