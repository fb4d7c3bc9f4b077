//! This module answers the calls that send or await signals. A robot can signal only its own processes.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

use nix::errno::Errno;
use nix::libc;

use super::super::family::{SignalPipe, to_errno};
use super::super::memory::TimeFormat;
use super::super::signals::{Delivery, Details};
use super::super::status::SignalSet;
use super::{Answer, Answered, Awaited, Call, SUCCEED, Supervisor, Wait, give};
use crate::process::{ALL_SIGNALS, set_non_blocking};

/// A process may have this many `signalfd`s. If it makes more, the oldest stops working.
const SIGNAL_PIPES: usize = 4;

pub(super) fn kill(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let own_group = supervisor.family.calling_process(call)?.group;
    let family = &supervisor.family;
    let target = call.int(0);
    let named = family.process_named(target.wrapping_abs());
    let mut deliveries = Vec::new();
    for process in &family.processes {
        let is_target = match target {
            1.. => named.is_some_and(|named| named.id == process.id),
            0 => process.group == own_group,
            -1 => false,
            _ => process.group == named.map_or(target.wrapping_abs(), |leader| leader.alias),
        };
        if is_target {
            deliveries.push(Delivery::to_process(process.id, call.int(1)));
        }
    }
    if deliveries.is_empty() {
        let is_corpse = supervisor.family.corpses().iter().any(|corpse| corpse.id == target);
        return if is_corpse { SUCCEED } else { Err(Errno::ESRCH) };
    }
    send(supervisor, &deliveries)
}

/// Answers `tkill` and `tgkill`.
pub(super) fn kill_thread(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let first = usize::from(call.number == libc::SYS_tgkill);
    let thread = supervisor.family.thread_named(call.int(first)).ok_or(Errno::ESRCH)?;
    let delivery = Delivery {
        thread: Some(thread.id),
        ..Delivery::to_process(thread.process, call.int(first + 1))
    };
    send(supervisor, &[delivery])
}

pub(super) fn queue_signal(supervisor: &mut Supervisor, call: &Call) -> Answered {
    const VALUE_WORD: usize = 3;

    let details = Details {
        code: libc::SI_QUEUE,
        sender: supervisor.family.calling_process(call)?.alias,
        value: call.memory().read_words(call.arguments[2], VALUE_WORD + 1)?[VALUE_WORD],
    };
    let process = supervisor.family.process_named(call.int(0)).ok_or(Errno::ESRCH)?;
    let delivery = Delivery {
        details: Some(details),
        ..Delivery::to_process(process.id, call.int(1))
    };
    send(supervisor, &[delivery])
}

fn send(supervisor: &mut Supervisor, deliveries: &[Delivery]) -> Answered {
    for &delivery in deliveries {
        // Signal 0 only asks whether the target exists.
        if delivery.signal == 0 || stops(delivery.signal) {
            continue;
        }
        if !ALL_SIGNALS.contains(&delivery.signal) {
            return Err(Errno::EINVAL);
        }
        supervisor.deliver(delivery);
    }
    SUCCEED
}

/// Says whether a signal stops a process. The host waits for one that is stopped, so a robot may not stop itself.
pub(super) fn stops(signal: i32) -> bool {
    [libc::SIGSTOP, libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU].contains(&signal)
}

/// Answers `fcntl(F_SETOWN)`, by which a process asks for `SIGIO`.
pub(super) fn set_owner(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let owner = supervisor.family.process_named(call.int(2)).ok_or(Errno::ESRCH)?.id;
    let file = supervisor.family.borrow_file(call, call.int(0))?;
    // SAFETY: the call takes plain numbers.
    Errno::result(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETOWN, owner) })?;
    supervisor.uses_signal_driven_input = true;
    SUCCEED
}

/// Answers `rt_sigtimedwait`, which is also behind `sigwait`.
pub(super) fn await_signal(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let signals = SignalSet(call.memory().read_word(call.arguments[0])?);
    let process = supervisor.family.calling_process(call)?;
    process.awaited_signals = process.awaited_signals.with(signals);
    let timeout = call.memory().read_timeout(call.arguments[2], TimeFormat::Timespec)?;
    let deadline = timeout.map(|timeout| supervisor.clock.after(timeout));
    Ok(Answer::Hold(Wait::new(call, Awaited::Signals(signals), deadline)))
}

/// Answers `signalfd` and `signalfd4` with a pipe, into which the host writes the signals.
pub(super) fn signalfd(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let signals = SignalSet(call.memory().read_word(call.arguments[1])?);
    if call.int(0) != -1 {
        let pipes = &mut supervisor.family.calling_process(call)?.signal_pipes;
        let pipe = pipes.iter_mut().find(|pipe| pipe.descriptor == call.int(0));
        pipe.ok_or(Errno::EINVAL)?.signals = signals;
        return give(call.int(0));
    }
    let flags = if call.number == libc::SYS_signalfd4 {
        call.int(3)
    } else {
        0
    };
    let (reader, writer) = io::pipe().map_err(to_errno)?;
    set_non_blocking(&writer).map_err(to_errno)?;
    if flags & libc::SFD_NONBLOCK != 0 {
        set_non_blocking(&reader).map_err(to_errno)?;
    }
    let descriptor = supervisor
        .listener
        .give_file(call, &OwnedFd::from(reader), flags & libc::SFD_CLOEXEC != 0)?;

    let pipes = &mut supervisor.family.calling_process(call)?.signal_pipes;
    pipes.retain(|pipe| pipe.descriptor != descriptor);
    pipes.truncate(SIGNAL_PIPES - 1);
    pipes.insert(
        0,
        SignalPipe {
            descriptor,
            signals,
            writer,
        },
    );
    give(descriptor)
}
