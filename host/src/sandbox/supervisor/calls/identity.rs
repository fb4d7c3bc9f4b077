//! This module answers the calls by which a robot asks who it is, and what machine it is on.

use nix::errno::Errno;
use nix::libc;

use super::super::clock::ClockKind;
use super::super::memory::WORD_BYTES;
use super::{Answered, Call, SUCCEED, Supervisor, give};

pub(super) fn process_id(supervisor: &mut Supervisor, call: &Call) -> Answered {
    give(supervisor.family.calling_process(call)?.alias)
}

pub(super) fn thread_id(supervisor: &mut Supervisor, call: &Call) -> Answered {
    give(supervisor.family.caller(call)?.alias)
}

pub(super) fn parent_id(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let family = &mut supervisor.family;
    let parent = family.calling_process(call)?.parent;
    // The host's alias names no process.
    give(
        family
            .process_named(parent)
            .map_or(family.first_alias - 1, |parent| parent.alias),
    )
}

/// Answers `getpgrp`, `getpgid` and `getsid`.
pub(super) fn group_id(supervisor: &mut Supervisor, call: &Call) -> Answered {
    if call.number == libc::SYS_getpgrp || call.int(0) == 0 {
        return give(supervisor.family.calling_process(call)?.group);
    }
    give(supervisor.family.process_named(call.int(0)).ok_or(Errno::ESRCH)?.group)
}

/// Answers `setpgid` and `setsid`. The process only seems to leave its group, so it still dies with the rest.
pub(super) fn set_group(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let family = &mut supervisor.family;
    if call.number == libc::SYS_setsid {
        let process = family.calling_process(call)?;
        process.group = process.alias;
        return give(process.group);
    }
    let named = match call.int(0) {
        0 => family.caller(call)?.process,
        id => id,
    };
    let process = family.process_named(named).ok_or(Errno::ESRCH)?;
    let id = process.id;
    let group = match call.int(1) {
        0 => process.alias,
        leader => family.process_named(leader).map_or(leader, |leader| leader.alias),
    };
    family.process_mut(id).ok_or(Errno::ESRCH)?.group = group;
    SUCCEED
}

/// Tells the robot that it has one core, which is true of it. Runtimes size their pools of threads by this.
pub(super) fn cores(_: &mut Supervisor, call: &Call) -> Answered {
    if call.arguments[1] < WORD_BYTES {
        return Err(Errno::EINVAL);
    }
    call.memory().write_words(call.arguments[2], &[1])?;
    give(WORD_BYTES as i64)
}

/// Tells the robot that the machine has as much memory as the robot may use. Java sizes its heap by this.
pub(super) fn system_information(supervisor: &mut Supervisor, call: &Call) -> Answered {
    // These are places among the words of the structure. See sysinfo(2).
    const UPTIME: usize = 0;
    const TOTAL_MEMORY: usize = 4;
    const FREE_MEMORY: usize = 5;
    const MEMORY_UNIT: usize = 13;

    let mut words = [0; MEMORY_UNIT + 1];
    words[UPTIME] = supervisor.clock.read(ClockKind::UPTIME).as_secs();
    words[TOTAL_MEMORY] = supervisor.terms.memory_bytes;
    words[FREE_MEMORY] = supervisor.terms.memory_bytes;
    words[MEMORY_UNIT] = 1;
    call.memory().write_words(call.arguments[0], &words)?;
    SUCCEED
}
