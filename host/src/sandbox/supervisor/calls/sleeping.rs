//! This module answers the calls that sleep, and those by which threads wait for each other.

use std::time::Duration;

use nix::errno::Errno;
use nix::libc;

use super::super::clock::ClockKind;
use super::super::family::Activity;
use super::super::memory::TimeFormat;
use super::super::status::SignalSet;
use super::super::wait::{Wake, Word};
use super::{Answer, Answered, Awaited, Call, PROCEED, Supervisor, Wait};

pub(super) fn nanosleep(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let length = call.memory().read_time(call.arguments[0], TimeFormat::Timespec)?;
    sleep(supervisor, call, length, call.arguments[1])
}

pub(super) fn clock_nanosleep(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let kind = ClockKind::of(call.int(0))?;
    let time = call.memory().read_time(call.arguments[2], TimeFormat::Timespec)?;
    if call.int(1) & libc::TIMER_ABSTIME == 0 {
        return sleep(supervisor, call, time, call.arguments[3]);
    }
    let length = supervisor.clock.until_it_shows(kind, time);
    sleep(supervisor, call, length, 0)
}

fn sleep(supervisor: &mut Supervisor, call: &Call, length: Duration, remainder_address: u64) -> Answered {
    let deadline = supervisor.clock.after(length);
    Ok(Answer::Hold(Wait::new(
        call,
        Awaited::Nothing { remainder_address },
        Some(deadline),
    )))
}

pub(super) fn give_way(supervisor: &mut Supervisor, call: &Call) -> Answered {
    supervisor.give_way(call)
}

/// Answers `pause` and `rt_sigsuspend`.
pub(super) fn pause(_: &mut Supervisor, call: &Call) -> Answered {
    let mut wait = Wait::new(call, Awaited::Nothing { remainder_address: 0 }, None);
    if call.number == libc::SYS_rt_sigsuspend {
        wait.signal_mask = Some(SignalSet(call.memory().read_word(call.arguments[0])?));
    }
    Ok(Answer::Hold(wait))
}

/// See futex(2).
pub(super) fn futex(supervisor: &mut Supervisor, call: &Call) -> Answered {
    match call.int(1) & libc::FUTEX_CMD_MASK {
        libc::FUTEX_WAIT | libc::FUTEX_WAIT_BITSET => wait_on_word(supervisor, call),
        libc::FUTEX_WAKE | libc::FUTEX_WAKE_BITSET | libc::FUTEX_REQUEUE | libc::FUTEX_CMP_REQUEUE => {
            wake_waiters(supervisor, call)
        }
        _ => {
            supervisor.suspect_all_words();
            PROCEED
        }
    }
}

fn wait_on_word(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let word = Word {
        address: call.arguments[0],
        value: call.arguments[2] as u32,
        may_have_changed: false,
    };
    if call.memory().read_int(word.address)? != word.value {
        return Err(Errno::EAGAIN);
    }
    let mut timeout = call.memory().read_timeout(call.arguments[3], TimeFormat::Timespec)?;
    // This command takes the time at which to give up, and the other takes a length.
    if call.int(1) & libc::FUTEX_CMD_MASK == libc::FUTEX_WAIT_BITSET {
        let is_date = call.int(1) & libc::FUTEX_CLOCK_REALTIME != 0;
        let kind = if is_date { ClockKind::DATE } else { ClockKind::UPTIME };
        timeout = timeout.map(|time| supervisor.clock.until_it_shows(kind, time));
    }
    let deadline = timeout.map(|timeout| supervisor.clock.after(timeout));
    Ok(Answer::Hold(Wait::new(call, Awaited::Word(word), deadline)))
}

/// Wakes every thread that waits on a word, however few were asked for: a futex wait may always end for no reason.
///
/// The woken threads run first. A runtime's compiler thread, say, then does its work when it is asked to, and not only
/// once the thread that asked has finished its turn.
fn wake_waiters(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let process = supervisor.family.caller(call)?.process;
    let mut has_woken = false;
    for thread in supervisor.family.threads_of(process) {
        if let Activity::Waiting(wait) = &mut thread.activity
            && let Awaited::Word(word) = &wait.awaited
            && word.address == call.arguments[0]
        {
            wait.wake = Some(Wake::Ready);
            has_woken = true;
        }
    }
    // Another process may know a shared word by another address.
    if call.int(1) & libc::FUTEX_PRIVATE_FLAG == 0 {
        supervisor.suspect_all_words();
    }
    if !has_woken {
        return PROCEED;
    }
    Ok(Answer::Hold(Wait::new(
        call,
        Awaited::ItsTurn,
        Some(supervisor.clock.now()),
    )))
}
