//! This module keeps the memory that the host shares with all of a robot's processes: the library, and its two dials.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::mm::{MapFlags, ProtFlags, mmap, munmap};

use super::code::{DIAL_BYTES, DIALS_OFFSET};
use super::elf::{Loading, library};

/// The library takes one page, and the dials another.
const SHARED_BYTES: usize = 2 * DIALS_OFFSET;

/// A robot can read two clocks by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::sandbox) enum Dial {
    Date,
    Uptime,
}

/// The robot can write anything to this memory, so nothing that is read from it can be trusted.
pub(in crate::sandbox) struct SharedClock {
    file: OwnedFd,
    memory: NonNull<u8>,
}

// SAFETY: the mapping belongs to this value alone, and is only accessed atomically.
unsafe impl Send for SharedClock {}

impl SharedClock {
    pub const BYTES: u64 = SHARED_BYTES as u64;

    pub fn new() -> io::Result<SharedClock> {
        let mut file = File::from(memfd_create("clock", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
        file.write_all(&library("linux-vdso.so.1", Loading::ByTheHost))?;
        file.set_len(SharedClock::BYTES)?;
        // If the file could shrink, the host would die of reading its mapping.
        fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW | SealFlags::SEAL)?;
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: this makes a new mapping, and replaces none.
        let memory = unsafe { mmap(ptr::null_mut(), SHARED_BYTES, access, MapFlags::SHARED, &file, 0)? };
        Ok(SharedClock {
            file: file.into(),
            memory: NonNull::new(memory.cast()).ok_or(io::ErrorKind::OutOfMemory)?,
        })
    }

    /// Returns the file that each of the robot's programs is to map.
    pub fn file(&self) -> &OwnedFd {
        &self.file
    }

    /// Returns what a dial last showed.
    pub fn shown(&self, dial: Dial) -> Duration {
        Duration::from_nanos(self.words(dial)[0].load(Ordering::Relaxed))
    }

    /// Sets a dial, the time up to which the robot's readings may move it on, and how far each of them does.
    pub fn set(&self, dial: Dial, shown: Duration, limit: Duration, reading_time: Duration) {
        let words = self.words(dial);
        words[0].store(shown.as_nanos() as u64, Ordering::Relaxed);
        words[1].store(limit.as_nanos() as u64, Ordering::Relaxed);
        words[2].store(reading_time.as_nanos() as u64, Ordering::Relaxed);
    }

    fn words(&self, dial: Dial) -> &[AtomicU64; 3] {
        // SAFETY: the offset is aligned and within the mapping, which lives as long as `self`. Any bits are a number.
        unsafe {
            self.memory
                .add(DIALS_OFFSET + dial as usize * DIAL_BYTES)
                .cast()
                .as_ref()
        }
    }
}

impl Drop for SharedClock {
    fn drop(&mut self) {
        // SAFETY: nothing refers to the mapping any more.
        _ = unsafe { munmap(self.memory.as_ptr().cast(), SHARED_BYTES) };
    }
}
