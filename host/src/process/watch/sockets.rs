//! This module finds out whether a robot is connected to something that is no part of it.

/// Says whether any of these processes has a socket that leads to none of them. Runtimes have pairs of their own.
#[cfg(target_os = "linux")]
pub(super) fn has_outside_socket(processes: &[i32]) -> bool {
    use std::fs;

    use nix::sys::socket::{getsockopt, sockopt::PeerCredentials};
    use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

    let peer_of = |process: i32, descriptor: &std::ffi::OsStr| {
        let handle = pidfd_open(Pid::from_raw(process)?, PidfdFlags::empty()).ok()?;
        let socket = pidfd_getfd(handle, descriptor.to_str()?.parse().ok()?, PidfdGetfdFlags::empty()).ok()?;
        // Any but a Unix socket gives 0.
        Some(getsockopt(&socket, PeerCredentials).ok()?.pid())
    };
    for &process in processes {
        for entry in fs::read_dir(format!("/proc/{process}/fd"))
            .into_iter()
            .flatten()
            .flatten()
        {
            let is_socket = fs::read_link(entry.path()).is_ok_and(|link| link.to_string_lossy().starts_with("socket:"));
            if is_socket && !peer_of(process, &entry.file_name()).is_some_and(|peer| processes.contains(&peer)) {
                return true;
            }
        }
    }
    false
}

#[cfg(not(target_os = "linux"))]
pub(super) fn has_outside_socket(_processes: &[i32]) -> bool {
    false
}
