//! This module opens what a robot may see of `/proc`. The rest would show other processes, or the real time.

use std::fs::File;
use std::io::{Seek, Write};
use std::os::fd::OwnedFd;
use std::path::Path;

use nix::errno::Errno;
use rustix::fs::{MemfdFlags, memfd_create};

use super::super::clock::ClockKind;
use super::super::family::to_errno;
use super::{Call, Supervisor};

/// A robot may read these of its own processes. None is a link, so the host's rights open nothing else.
const OWN_FILES: [&str; 10] = [
    "cmdline", "comm", "environ", "fd", "limits", "maps", "stat", "statm", "status", "task",
];

/// Opens a file under `/proc` for reading. Returns `None` if that is left to Landlock.
pub(super) fn open(supervisor: &mut Supervisor, call: &Call, path: &Path) -> Result<Option<OwnedFd>, Errno> {
    let names: Vec<&str> = path
        .iter()
        .skip(2)
        .map(|name| name.to_str().unwrap_or_default())
        .collect();
    match names[..] {
        ["uptime"] if supervisor.is_lockstep() => {
            let seconds = supervisor.clock.read(ClockKind::UPTIME).as_secs_f64();
            file_holding(format!("{seconds:.2} 0.00\n").as_bytes()).map(Some)
        }
        ["uptime"] => Ok(Some(File::open("/proc/uptime").map_err(to_errno)?.into())),
        ["sys", "kernel", "random", "uuid"] => file_holding(uuid(&supervisor.entropy.bytes(16)).as_bytes()).map(Some),
        [process, name] if OWN_FILES.contains(&name) => {
            let named = match process {
                "self" | "thread-self" => supervisor.family.caller(call)?.process,
                number => number.parse().unwrap_or(0),
            };
            let Some(process) = supervisor.family.process_named(named) else {
                return Ok(None);
            };
            let file = File::open(format!("/proc/{}/{name}", process.id)).map_err(to_errno)?;
            Ok(Some(file.into()))
        }
        _ => Ok(None),
    }
}

/// Makes a file in memory.
pub(super) fn file_holding(bytes: &[u8]) -> Result<OwnedFd, Errno> {
    let mut file =
        File::from(memfd_create("rebattle", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING).map_err(to_errno)?);
    file.write_all(bytes).and_then(|()| file.rewind()).map_err(to_errno)?;
    Ok(file.into())
}

fn uuid(bytes: &[u8]) -> String {
    let digits: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    format!(
        "{}-{}-4{}-8{}-{}\n",
        &digits[..8],
        &digits[8..12],
        &digits[13..16],
        &digits[17..20],
        &digits[20..]
    )
}
