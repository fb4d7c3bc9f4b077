//! This module reads a thread's `status` under `/proc`. See proc_pid_status(5).

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;

use crate::shortage::is_shortage;

/// The file is about 1,500 bytes long, and all that is wanted comes before its lists of CPUs.
const READ_BYTES: usize = 4096;

/// This is a set of signals, with bit 0 for signal 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SignalSet(pub u64);

impl SignalSet {
    pub fn has(self, signal: i32) -> bool {
        self.0 & (1 << (signal - 1)) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn with(self, other: SignalSet) -> SignalSet {
        SignalSet(self.0 | other.0)
    }

    pub fn without(self, other: SignalSet) -> SignalSet {
        SignalSet(self.0 & !other.0)
    }

    pub fn meets(self, other: SignalSet) -> bool {
        self.0 & other.0 != 0
    }
}

/// This is what the kernel tells of a thread.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Status {
    /// Whether it waits for something that a signal would end, or is about to. See [`is_sound_asleep`].
    pub is_asleep: bool,
    /// Whether it has ended, and has yet to be waited for.
    pub has_ended: bool,
    pub process: i32,
    pub parent: i32,
    /// These signals are pending for this very thread.
    pub own_pending: SignalSet,
    /// These are pending for any thread of its process.
    pub shared_pending: SignalSet,
    pub blocked: SignalSet,
    /// Its process has a handler for these.
    pub caught: SignalSet,
    /// Its process holds this much memory that no file backs. Some may be shared with other processes.
    pub resident_kibibytes: u64,
}

impl Status {
    /// Returns `None` if the thread has gone. Fails only if the host is short of files or memory.
    pub fn of(thread: i32) -> io::Result<Option<Status>> {
        Ok(Status::open(thread)?.and_then(|file| Status::read(&file)))
    }

    /// Opens the file, so that it can be read many times.
    pub fn open(thread: i32) -> io::Result<Option<File>> {
        match File::open(format!("/proc/{thread}/status")) {
            Ok(file) => Ok(Some(file)),
            Err(error) if is_shortage(&error) => Err(error),
            Err(_) => Ok(None),
        }
    }

    pub fn read(file: &File) -> Option<Status> {
        let mut buffer = [0; READ_BYTES];
        let length = file.read_at(&mut buffer, 0).ok()?;
        // The first line has the program's name, which may be any bytes.
        let second_line = buffer.iter().position(|byte| *byte == b'\n')?;
        Status::parse(str::from_utf8(buffer.get(second_line..length)?).ok()?)
    }

    pub fn pending(&self) -> SignalSet {
        self.own_pending.with(self.shared_pending)
    }

    fn parse(text: &str) -> Option<Status> {
        let mut status = Status::default();
        for (key, value) in text.lines().filter_map(|line| line.split_once(':')) {
            let word = || value.split_ascii_whitespace().next();
            let signals = || Some(SignalSet(u64::from_str_radix(word()?, 16).ok()?));
            match key {
                "State" => {
                    status.is_asleep = word()? == "S";
                    status.has_ended = matches!(word()?, "Z" | "X");
                }
                "Tgid" => status.process = word()?.parse().ok()?,
                "PPid" => status.parent = word()?.parse().ok()?,
                "RssAnon" | "RssShmem" => status.resident_kibibytes += word()?.parse::<u64>().ok()?,
                "SigPnd" => status.own_pending = signals()?,
                "ShdPnd" => status.shared_pending = signals()?,
                "SigBlk" => status.blocked = signals()?,
                "SigCgt" => {
                    status.caught = signals()?;
                    return Some(status);
                }
                _ => {}
            }
        }
        None
    }
}

/// Says whether a thread is asleep, and will stay so until something wakes it.
///
/// Its state alone does not show that. Calls such as `wait4` mark a thread as asleep before they look for what it
/// wants, and it may lose its core just then. `syscall` says "running" of a thread that is still in a core's queue.
pub(super) fn is_sound_asleep(thread: i32) -> io::Result<bool> {
    let mut start = [0; b"running".len()];
    let outcome = File::open(format!("/proc/{thread}/syscall")).and_then(|mut file| file.read_exact(&mut start));
    let is_queued = match outcome {
        Ok(()) => &start == b"running",
        Err(error) if is_shortage(&error) => return Err(error),
        Err(_) => false,
    };
    Ok(!is_queued && Status::of(thread)?.is_some_and(|status| status.is_asleep))
}
