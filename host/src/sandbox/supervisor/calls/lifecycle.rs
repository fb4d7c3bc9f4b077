//! This module answers the calls that start, replace, end and await threads and processes.

use std::fs;
use std::time::Duration;

use nix::errno::Errno;
use nix::libc;

use super::super::family::{Activity, Birth, to_errno};
use super::super::image::{self, Stopped};
use super::super::sleep_program;
use super::super::timers::TimerName;
use super::paths::{PathArgument, Use};
use super::{Answer, Answered, Awaited, Call, PROCEED, Reply, Supervisor, Wait};
use crate::limits;
use crate::remark::Refusal;

/// These would make a namespace, or a child of the host's.
const FORBIDDEN_CLONE_FLAGS: i32 = libc::CLONE_NEWCGROUP
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWUSER
    | libc::CLONE_NEWUTS
    | libc::CLONE_PARENT;

/// Answers `clone`, `fork` and `vfork`. `clone3` is not offered, since its flags are in memory that could change.
pub(super) fn clone(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let flags = match call.number {
        libc::SYS_clone => call.int(0),
        libc::SYS_vfork => libc::CLONE_VFORK,
        _ => 0,
    };
    if flags & FORBIDDEN_CLONE_FLAGS != 0 {
        return Err(Errno::EPERM);
    }
    // Under the real-time clock the last birth has not been waited for, and must be counted.
    supervisor.look_for_newborn().map_err(to_errno)?;
    let family = &mut supervisor.family;
    let is_process = flags & libc::CLONE_THREAD == 0;
    let has_too_many_processes = is_process && family.processes.len() + family.corpses().len() >= limits::PROCESSES;
    if has_too_many_processes || family.threads.len() >= limits::THREADS {
        supervisor.refuse(Refusal::Tasks);
        return Err(Errno::EAGAIN);
    }
    let is_vfork = flags & libc::CLONE_VFORK != 0;
    family.birth = Some(Birth {
        parent_thread: call.thread,
        is_vfork,
    });
    if is_vfork {
        family.caller(call)?.activity = Activity::InVfork;
    }
    PROCEED
}

/// The C library makes this call first in each new thread and process, so that is where they wait for their turn.
pub(super) fn start_thread(_: &mut Supervisor, _: &Call) -> Answered {
    PROCEED
}

pub(super) fn exit_thread(supervisor: &mut Supervisor, call: &Call) -> Answered {
    supervisor.family.caller(call)?.activity = Activity::Exiting;
    PROCEED
}

/// Answers `execve` and `execveat`, and prepares the new program before it starts.
pub(super) fn exec(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let process = supervisor.family.caller(call)?.process;
    let mut sleep_length = None;
    if let Ok(path) = PathArgument::of(call).read(call) {
        supervisor.note_use(&path, Use::Reading);
        sleep_length = sleep_program::length_of(call, &path);
    }
    if image::stop_after_exec(call.thread).is_err() {
        // A debugger is tracing it already. Otherwise an exec would bring back the real clock.
        return if supervisor.is_debugged {
            PROCEED
        } else {
            Err(Errno::EPERM)
        };
    }
    let clock_descriptor = supervisor
        .listener
        .give_file(call, supervisor.clock.shared.file(), false);
    supervisor
        .listener
        .reply(call, clock_descriptor.map_or_else(Reply::Fail, |_| Reply::Proceed));
    // The host itself waits for the root.
    if prepare_program(supervisor, call.thread, process, clock_descriptor.ok(), sleep_length).is_err()
        && process != supervisor.family.root
    {
        image::release_corpse(process);
    }
    Ok(Answer::Given)
}

/// Fails if the process has died, or has been killed because it can't be prepared.
fn prepare_program(
    supervisor: &mut Supervisor,
    thread: i32,
    process: i32,
    clock_descriptor: Option<i32>,
    sleep_length: Option<Duration>,
) -> Result<(), Errno> {
    let mut stopped = Stopped::after_exec(thread, process)?;
    let Some(clock_descriptor) = clock_descriptor else {
        stopped.release();
        return Ok(());
    };
    if stopped.has_new_program() {
        forget_old_program(supervisor, thread, process);
        if !stopped.is_64_bit() {
            supervisor.foreign_program = fs::read_link(format!("/proc/{process}/exe")).ok();
            return Err(Errno::ENOEXEC);
        }
        if let Some(length) = sleep_length {
            stopped.replace_by_sleep(length)?;
            stopped.release();
            return Ok(());
        }
        stopped.seed(&mut supervisor.entropy, clock_descriptor, supervisor.terms.clock)?;
    }
    stopped.close(clock_descriptor)?;
    stopped.release();
    Ok(())
}

/// An exec ends a process's other threads and its POSIX timers, and leaves its thread with the process's id.
fn forget_old_program(supervisor: &mut Supervisor, thread: i32, process: i32) {
    supervisor
        .timers
        .retain(|timer| timer.process != process || !matches!(timer.name, TimerName::Posix(_)));
    supervisor.current_thread = process;
    let family = &mut supervisor.family;
    family.end_vfork(process);
    family
        .threads
        .retain(|other| other.process != process || other.id == thread);
    let Some(renewed) = family.process_mut(process) else {
        return;
    };
    renewed.awaited_signals = Default::default();
    renewed.signal_pipes.clear();
    renewed.standard_input = None;
    let alias = renewed.alias;
    for survivor in family.threads_of(process) {
        survivor.id = process;
        survivor.alias = alias;
        survivor.spin = None;
    }
}

/// Answers `wait4` and `waitid`.
pub(super) fn await_child(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let is_wait4 = call.number == libc::SYS_wait4;
    let options = if is_wait4 { call.int(2) } else { call.int(3) };
    let child = if is_wait4 {
        Some(call.int(0)).filter(|id| *id > 0)
    } else {
        (call.arguments[0] as u32 == libc::P_PID).then_some(call.int(1))
    };
    let parent = supervisor.family.caller(call)?.process;
    if !supervisor.has_only_living_children(parent, child) {
        return PROCEED;
    }
    if options & libc::WNOHANG != 0 {
        return supervisor.give_way(call);
    }
    Ok(Answer::Hold(Wait::new(call, Awaited::Child(child), None)))
}
