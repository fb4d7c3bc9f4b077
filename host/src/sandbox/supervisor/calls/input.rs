//! This module answers the calls that read from one file, and those that ask for random bytes.

use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::libc;
use nix::poll::PollFlags;
use rustix::fs::{SealFlags, fcntl_add_seals, fcntl_get_seals};
use rustix::net::sockopt::{Timeout, socket_timeout};

use super::super::family::to_errno;
use super::super::wait::{AwaitedFile, FileCall, Files, is_ready};
use super::proc_files::file_holding;
use super::{Answer, Answered, Awaited, Call, PROCEED, Supervisor, Wait, give};

/// One call gets at most this many random bytes. The kernel too may give fewer than were asked for.
const MOST_RANDOM_BYTES: u64 = 1 << 20;
const STORED_RANDOM_BYTES: usize = 16 * 1024;
/// No other file that a robot can have is sealed like this.
const RANDOM_DEVICE_SEALS: SealFlags = SealFlags::WRITE.union(SealFlags::GROW).union(SealFlags::SHRINK);

/// Answers `read` and `readv`.
pub(super) fn read(supervisor: &mut Supervisor, call: &Call) -> Answered {
    if !supervisor.is_lockstep() && !supervisor.has_opened_random_device {
        return PROCEED;
    }
    let file = supervisor.family.borrow_file(call, call.int(0))?;
    if supervisor.has_opened_random_device && is_random_device(&file) {
        return read_random_device(supervisor, call);
    }
    if !supervisor.is_lockstep() || call.arguments[2] == 0 {
        return PROCEED;
    }
    await_input(supervisor, call, file, Waiting::AsTheFileSays(None))
}

/// Answers the calls that receive from a socket, or accept a connection.
pub(super) fn receive(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let flags = match call.number {
        libc::SYS_recvfrom => call.int(3),
        libc::SYS_recvmsg => call.int(2),
        _ => 0,
    };
    let socket = supervisor.family.borrow_file(call, call.int(0))?;
    let Ok(timeout) = socket_timeout(&socket, Timeout::Recv) else {
        return PROCEED;
    };
    let waiting = if flags & libc::MSG_DONTWAIT == 0 {
        Waiting::AsTheFileSays(timeout)
    } else {
        Waiting::Never
    };
    await_input(supervisor, call, socket, waiting)
}

/// Answers the `ioctl`s that the filter doesn't know to be harmless. Java polls its input with `FIONREAD`.
pub(super) fn ioctl(supervisor: &mut Supervisor, call: &Call) -> Answered {
    if call.int(1) != libc::FIONREAD as i32 {
        return Err(Errno::ENOTTY);
    }
    if !supervisor.is_lockstep() {
        return PROCEED;
    }
    let file = supervisor.family.borrow_file(call, call.int(0))?;
    await_input(supervisor, call, file, Waiting::Never)
}

pub(super) fn getrandom(supervisor: &mut Supervisor, call: &Call) -> Answered {
    give_random_bytes(supervisor, call, call.arguments[0], call.arguments[1])
}

/// This says whether a call waits when there is nothing to read.
#[derive(Clone, Copy)]
enum Waiting {
    Never,
    /// It waits unless the file is non-blocking, and for no longer than any timeout that is given here.
    AsTheFileSays(Option<Duration>),
}

fn await_input(supervisor: &mut Supervisor, call: &Call, file: Arc<OwnedFd>, waiting: Waiting) -> Answered {
    if is_ready(&file, PollFlags::POLLIN) {
        supervisor.family.caller(call)?.busy_loop.end();
        return PROCEED;
    }
    let flags = OFlag::from_bits_retain(fcntl(&file, FcntlArg::F_GETFL)?);
    let is_blocking = !flags.contains(OFlag::O_NONBLOCK) && !flags.contains(OFlag::O_WRONLY);
    let mut files = Files {
        files: vec![AwaitedFile {
            file,
            descriptor: call.int(0),
            events: PollFlags::POLLIN,
        }],
        as_of: supervisor.changes,
        style: FileCall::Read,
    };
    if let Waiting::AsTheFileSays(timeout) = waiting
        && is_blocking
    {
        let deadline = timeout.map(|timeout| supervisor.clock.after(timeout));
        return Ok(Answer::Hold(Wait::new(call, Awaited::Files(files), deadline)));
    }
    files.style = FileCall::Probe;
    match supervisor.delay_empty_poll(call)? {
        Some(deadline) => Ok(Answer::Hold(Wait::new(call, Awaited::Files(files), Some(deadline)))),
        None => PROCEED,
    }
}

/// Returns a file that stands in for `/dev/urandom`. It holds some bytes, for the reads that the host does not see.
pub(super) fn open_random_device(supervisor: &mut Supervisor) -> Result<OwnedFd, Errno> {
    supervisor.has_opened_random_device = true;
    let file = file_holding(&supervisor.entropy.bytes(STORED_RANDOM_BYTES))?;
    fcntl_add_seals(&file, RANDOM_DEVICE_SEALS).map_err(to_errno)?;
    Ok(file)
}

fn is_random_device(file: &OwnedFd) -> bool {
    fcntl_get_seals(file).is_ok_and(|seals| seals.contains(RANDOM_DEVICE_SEALS))
}

/// Answers the calls that close or replace descriptor 0.
pub(super) fn replace_standard_input(supervisor: &mut Supervisor, _: &Call) -> Answered {
    // Processes may share their descriptors.
    for process in &mut supervisor.family.processes {
        process.standard_input = None;
    }
    PROCEED
}

fn read_random_device(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let [_, address, count, ..] = call.arguments;
    if call.number == libc::SYS_read {
        return give_random_bytes(supervisor, call, address, count);
    }
    // `readv` may stop after its first buffer that has room.
    let buffers = call
        .memory()
        .read_words(address, 2 * count.min(libc::UIO_MAXIOV as u64) as usize)?;
    match buffers.chunks_exact(2).find(|buffer| buffer[1] > 0) {
        Some(buffer) => give_random_bytes(supervisor, call, buffer[0], buffer[1]),
        None => give(0),
    }
}

fn give_random_bytes(supervisor: &mut Supervisor, call: &Call, address: u64, count: u64) -> Answered {
    let bytes = supervisor.entropy.bytes(count.min(MOST_RANDOM_BYTES) as usize);
    call.memory().write(address, &bytes)?;
    give(bytes.len() as i64)
}
