//! These are the limits of a confined robot. `docs/limits.md` lists them.

/// A robot may use this much memory, unless [`Confinement`](crate::Confinement) says otherwise.
pub const DEFAULT_MEMORY_MEBIBYTES: u64 = 2048;
/// A robot may have this many processes at once, counting those that it has yet to wait for.
pub const PROCESSES: usize = 64;
/// A robot may have this many threads at once, over all its processes.
pub const THREADS: usize = 256;
/// Each process may have this many files open.
pub const OPEN_FILES: u64 = 1024;
/// All of a robot's threads together may wait on this many files.
pub const AWAITED_FILES: usize = 256;
/// A robot may have this many timers.
pub const TIMERS: usize = 256;
/// A robot can't write past this point of a file.
pub const FILE_MEBIBYTES: u64 = 64;
/// A robot's scratch folder may hold this much.
pub const SCRATCH_MEBIBYTES: u64 = 256;
