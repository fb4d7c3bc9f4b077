//! This module receives the system calls that a robot's filter passes to the host, and replies to them. See
//! seccomp_unotify(2).
#![allow(unsafe_code)]

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use nix::errno::Errno;
use nix::libc;

use super::memory::Memory;

/// This flag makes the host and the robot wake each other on the waker's core.
const SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP: u64 = 1;
/// The kernel takes this error to mean that a call is to be made again, once a pending signal has been dealt with.
const ERESTARTNOINTR: i32 = 513;

/// A call is a system call in which a thread is stopped until the host replies.
#[derive(Clone, Copy, Debug)]
pub(super) struct Call {
    id: u64,
    pub thread: i32,
    pub number: libc::c_long,
    pub arguments: [u64; 6],
}

impl Call {
    /// Returns an argument that the kernel takes as a C `int`.
    pub fn int(&self, index: usize) -> i32 {
        self.arguments[index] as i32
    }

    /// Says whether two calls were made by the same thread, with the same arguments. Those of a sleep are addresses on
    /// the stack, and so differ inside a signal handler. The last two registers hold leftovers in most calls.
    pub fn is_same_as(&self, other: &Call) -> bool {
        self.thread == other.thread && self.number == other.number && self.arguments[..4] == other.arguments[..4]
    }

    pub fn memory(&self) -> Memory {
        Memory::of(self.thread)
    }
}

/// A reply lets a thread go on.
#[derive(Debug)]
pub(super) enum Reply {
    /// The kernel carries out the call.
    Proceed,
    /// The call returns this.
    Value(i64),
    /// The call fails with this.
    Fail(Errno),
    /// The call returns a new descriptor of this file.
    File { file: OwnedFd, closes_on_exec: bool },
    /// The thread makes the call again. It must have a signal pending.
    Repeat,
}

impl Reply {
    pub const SUCCESS: Reply = Reply::Value(0);
}

/// This is the host's end of a robot's seccomp filter.
pub(super) struct Listener(OwnedFd);

impl Listener {
    pub fn new(file: OwnedFd) -> Listener {
        Listener(file)
    }

    pub fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }

    /// Takes the next call. This blocks unless a poll has just shown that there is one, which may have been withdrawn.
    pub fn receive(&self) -> Option<Call> {
        // SAFETY: all zeroes is a valid `seccomp_notif`, and the call only fills it in.
        let notification = unsafe {
            let mut notification: libc::seccomp_notif = std::mem::zeroed();
            let outcome = libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notification);
            Errno::result(outcome).ok()?;
            notification
        };
        Some(Call {
            id: notification.id,
            thread: notification.pid as i32,
            number: notification.data.nr.into(),
            arguments: notification.data.args,
        })
    }

    /// Lets a thread go on. If it has been killed meanwhile, nothing happens.
    pub fn reply(&self, call: &Call, reply: Reply) {
        let mut response = libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: 0,
            flags: 0,
        };
        match reply {
            Reply::Proceed => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Reply::Value(value) => response.val = value,
            Reply::Fail(errno) => response.error = -(errno as i32),
            Reply::Repeat => response.error = -ERESTARTNOINTR,
            Reply::File { file, closes_on_exec } => match self.give_file(call, &file, closes_on_exec) {
                Ok(descriptor) => response.val = descriptor.into(),
                Err(errno) => response.error = -(errno as i32),
            },
        }
        self.retry_if_interrupted(libc::SECCOMP_IOCTL_NOTIF_SEND, &response)
            .ok();
    }

    /// Adds a file to the calling process, and returns its descriptor there.
    pub fn give_file(&self, call: &Call, file: &OwnedFd, closes_on_exec: bool) -> Result<i32, Errno> {
        let request = libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        self.retry_if_interrupted(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &request)
    }

    /// Chooses whether each side wakes the other on its own core. Kernels before 6.6 lack this, and are only slower.
    pub fn share_core(&self, is_shared: bool) {
        let flags = if is_shared {
            SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP
        } else {
            0
        };
        // SAFETY: this request takes a plain number.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, flags) };
    }

    fn retry_if_interrupted<T>(&self, request: libc::Ioctl, argument: &T) -> Result<i32, Errno> {
        loop {
            // SAFETY: both callers pass the structure that their request takes, and the kernel only reads it.
            match Errno::result(unsafe { libc::ioctl(self.0.as_raw_fd(), request, std::ptr::from_ref(argument)) }) {
                Err(Errno::EINTR) => {}
                outcome => return outcome,
            }
        }
    }
}
