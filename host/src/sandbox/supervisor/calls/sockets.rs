//! This module answers the calls that make sockets and give them addresses. A robot may have only Unix sockets, at
//! paths that it may write to.

use std::ffi::OsStr;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::libc;
use nix::sys::socket::{getsockopt, sockopt::PeerCredentials};
use nix::unistd::{Pid, getpgid};
use rustix::net::SocketAddrUnix;

use super::super::family::to_errno;
use super::super::status::Status;
use super::paths::{Use, make_absolute};
use super::{Answered, Call, PROCEED, SUCCEED, Supervisor};
use crate::remark::Refusal;

/// The other bits of a socket's type are flags.
const SOCKET_TYPE_MASK: i32 = 0xf;
/// An address starts with its family, in this many bytes.
const FAMILY_BYTES: usize = 2;

/// Answers `socket` and `socketpair`.
pub(super) fn socket(supervisor: &mut Supervisor, call: &Call) -> Answered {
    if call.int(0) != libc::AF_UNIX {
        supervisor.refuse(Refusal::Network);
        return Err(Errno::EACCES);
    }
    // A datagram can be sent to any address without a `connect`.
    let needs_connect = matches!(call.int(1) & SOCKET_TYPE_MASK, libc::SOCK_STREAM | libc::SOCK_SEQPACKET);
    if needs_connect || supervisor.walls.guards_socket_paths {
        PROCEED
    } else {
        Err(Errno::EACCES)
    }
}

pub(super) fn bind(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let path = read_socket_path(supervisor, call)?;
    let Some(file) = supervisor.single_file(&path) else {
        supervisor.note_use(&path, Use::Writing);
        return PROCEED;
    };
    let socket = supervisor.family.borrow_file(call, call.int(0))?;
    rustix::net::bind(socket, &SocketAddrUnix::new(file).map_err(to_errno)?).map_err(to_errno)?;
    SUCCEED
}

/// The host connects the socket itself, because only the newest Landlock can check where it leads.
pub(super) fn connect(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let path = read_socket_path(supervisor, call)?;
    if !path.exists() {
        supervisor.note_use(&path, Use::LookingUp);
    }
    let peer = supervisor.open_writable(&path)?;
    let address = SocketAddrUnix::new(peer.path()).map_err(to_errno)?;
    let socket = supervisor.family.borrow_file(call, call.int(0))?;

    // A listener whose queue is full would make the host wait.
    let flags = OFlag::from_bits_retain(fcntl(&socket, FcntlArg::F_GETFL)?);
    fcntl(&socket, FcntlArg::F_SETFL(flags | OFlag::O_NONBLOCK))?;
    let outcome = rustix::net::connect(&socket, &address);
    fcntl(&socket, FcntlArg::F_SETFL(flags))?;
    outcome.map_err(to_errno)?;

    supervisor.has_called_outside |= leads_to_a_stranger(&socket);
    SUCCEED
}

/// Reads a call's address. An abstract one has no path by which it could be allowed.
fn read_socket_path(supervisor: &mut Supervisor, call: &Call) -> Result<PathBuf, Errno> {
    let mut address = vec![0; (call.arguments[2] as u32 as usize).min(size_of::<libc::sockaddr_un>())];
    call.memory().read(call.arguments[1], &mut address)?;
    let mut parts = address.get(FAMILY_BYTES..).unwrap_or_default().split(|byte| *byte == 0);
    let name = parts.next().unwrap_or_default();
    if name.is_empty() {
        supervisor.refuse(Refusal::Network);
        return Err(Errno::EACCES);
    }
    make_absolute(call, libc::AT_FDCWD, Path::new(OsStr::from_bytes(name)))
}

/// Every robot's process group is led by a child of the host's.
fn leads_to_a_stranger(socket: &OwnedFd) -> bool {
    let Ok(peer) = getsockopt(socket, PeerCredentials) else {
        return false;
    };
    let Ok(leader) = getpgid(Some(Pid::from_raw(peer.pid()))) else {
        return true;
    };
    let leaders_parent = Status::of(leader.as_raw()).ok().flatten().map(|status| status.parent);
    leaders_parent != Some(std::process::id() as i32)
}
