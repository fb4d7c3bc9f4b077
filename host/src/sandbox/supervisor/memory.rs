//! This module reads and writes the memory of a robot's thread.

use std::ffi::OsString;
use std::io::{IoSlice, IoSliceMut};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::time::Duration;

use nix::errno::Errno;
use nix::libc;
use nix::sys::uio::{RemoteIoVec, process_vm_readv, process_vm_writev};
use nix::unistd::Pid;

pub(super) const PAGE_BYTES: u64 = 4096;
pub(super) const WORD_BYTES: u64 = 8;

/// C has two structures for a time. Both are whole seconds, and then a fraction.
#[derive(Clone, Copy, Debug)]
pub(super) enum TimeFormat {
    /// The fraction is in nanoseconds.
    Timespec,
    /// The fraction is in microseconds.
    Timeval,
}

impl TimeFormat {
    pub const BYTES: u64 = 2 * WORD_BYTES;

    fn nanos_per_unit(self) -> u64 {
        match self {
            TimeFormat::Timespec => 1,
            TimeFormat::Timeval => 1000,
        }
    }

    pub fn words(self, time: Duration) -> [u64; 2] {
        [time.as_secs(), u64::from(time.subsec_nanos()) / self.nanos_per_unit()]
    }
}

/// This is the memory of one thread. A bad address gives `EFAULT`, as it would in the kernel.
#[derive(Clone, Copy)]
pub(super) struct Memory(Pid);

impl Memory {
    pub fn of(thread: i32) -> Memory {
        Memory(Pid::from_raw(thread))
    }

    pub fn read(self, address: u64, buffer: &mut [u8]) -> Result<(), Errno> {
        let remote = remote(address, buffer.len());
        expect_whole(
            process_vm_readv(self.0, &mut [IoSliceMut::new(buffer)], &[remote]),
            remote,
        )
    }

    pub fn write(self, address: u64, bytes: &[u8]) -> Result<(), Errno> {
        let remote = remote(address, bytes.len());
        expect_whole(process_vm_writev(self.0, &[IoSlice::new(bytes)], &[remote]), remote)
    }

    pub fn read_int(self, address: u64) -> Result<u32, Errno> {
        let mut bytes = [0; 4];
        self.read(address, &mut bytes)?;
        Ok(u32::from_ne_bytes(bytes))
    }

    pub fn read_words(self, address: u64, count: usize) -> Result<Vec<u64>, Errno> {
        let mut bytes = vec![[0; WORD_BYTES as usize]; count];
        self.read(address, bytes.as_flattened_mut())?;
        Ok(bytes.into_iter().map(u64::from_ne_bytes).collect())
    }

    pub fn read_word(self, address: u64) -> Result<u64, Errno> {
        Ok(self.read_words(address, 1)?[0])
    }

    /// Writes words. A null address means that the caller doesn't want them.
    pub fn write_words(self, address: u64, words: &[u64]) -> Result<(), Errno> {
        if address == 0 {
            return Ok(());
        }
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
        self.write(address, &bytes)
    }

    pub fn read_time(self, address: u64, format: TimeFormat) -> Result<Duration, Errno> {
        let words = self.read_words(address, 2)?;
        let nanos = words[1].saturating_mul(format.nanos_per_unit());
        if (words[0] as i64) < 0 || nanos >= 1_000_000_000 {
            return Err(Errno::EINVAL);
        }
        Ok(Duration::new(words[0], nanos as u32))
    }

    /// Reads a time, of which a null address means that there is none.
    pub fn read_timeout(self, address: u64, format: TimeFormat) -> Result<Option<Duration>, Errno> {
        if address == 0 {
            return Ok(None);
        }
        self.read_time(address, format).map(Some)
    }

    pub fn write_time(self, address: u64, time: Duration, format: TimeFormat) -> Result<(), Errno> {
        self.write_words(address, &format.words(time))
    }

    /// Reads a C string. It may end just before a page that isn't mapped, so no read crosses into the next page.
    pub fn read_path(self, address: u64) -> Result<PathBuf, Errno> {
        let mut bytes = Vec::new();
        while bytes.len() < libc::PATH_MAX as usize {
            let start = bytes.len();
            let next = address.wrapping_add(start as u64);
            bytes.resize(start + (PAGE_BYTES - next % PAGE_BYTES) as usize, 0);
            self.read(next, &mut bytes[start..])?;
            if let Some(end) = bytes.iter().position(|byte| *byte == 0) {
                bytes.truncate(end);
                return Ok(OsString::from_vec(bytes).into());
            }
        }
        Err(Errno::ENAMETOOLONG)
    }
}

fn remote(address: u64, length: usize) -> RemoteIoVec {
    RemoteIoVec {
        base: address as usize,
        len: length,
    }
}

fn expect_whole(outcome: Result<usize, Errno>, remote: RemoteIoVec) -> Result<(), Errno> {
    if outcome == Ok(remote.len) {
        Ok(())
    } else {
        Err(Errno::EFAULT)
    }
}
