//! This module answers the calls that make, set and read timers.

use std::time::Duration;

use nix::errno::Errno;
use nix::libc;
use nix::poll::PollFlags;
use rustix::event::{EventfdFlags, eventfd};

use super::super::clock::ClockKind;
use super::super::family::to_errno;
use super::super::memory::TimeFormat;
use super::super::signals::{Delivery, Details};
use super::super::timers::{Alarm, Timer, TimerName, event_id};
use super::super::wait::is_ready;
use super::{Answered, Call, SUCCEED, Supervisor, give};
use crate::limits;
use crate::process::ALL_SIGNALS;

/// This is how `itimerspec` and `itimerval` describe a timer.
#[derive(Clone, Copy, Default)]
struct Setting {
    interval: Duration,
    /// The timer next fires after this long. Zero means that it is not running.
    delay: Duration,
}

impl Setting {
    fn read(call: &Call, address: u64, format: TimeFormat) -> Result<Setting, Errno> {
        Ok(Setting {
            interval: call.memory().read_time(address, format)?,
            delay: call
                .memory()
                .read_time(address.wrapping_add(TimeFormat::BYTES), format)?,
        })
    }

    fn write(self, call: &Call, address: u64, format: TimeFormat) -> Result<(), Errno> {
        call.memory().write_words(
            address,
            [format.words(self.interval), format.words(self.delay)].as_flattened(),
        )
    }
}

pub(super) fn alarm(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let index = find_interval_timer(supervisor, call, libc::ITIMER_REAL)?;
    let seconds_left = setting_of(supervisor, index).delay.as_nanos().div_ceil(1_000_000_000);
    let setting = Setting {
        interval: Duration::ZERO,
        delay: Duration::from_secs((call.arguments[0] as u32).into()),
    };
    set(supervisor, index, setting);
    give(seconds_left as i64)
}

pub(super) fn set_interval_timer(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let index = find_interval_timer(supervisor, call, call.int(0))?;
    let setting = Setting::read(call, call.arguments[1], TimeFormat::Timeval)?;
    setting_of(supervisor, index).write(call, call.arguments[2], TimeFormat::Timeval)?;
    set(supervisor, index, setting);
    SUCCEED
}

pub(super) fn get_interval_timer(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let index = find_interval_timer(supervisor, call, call.int(0))?;
    setting_of(supervisor, index).write(call, call.arguments[1], TimeFormat::Timeval)?;
    SUCCEED
}

pub(super) fn create_posix_timer(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let process = supervisor.family.caller(call)?.process;
    let mut id = 0;
    while find(supervisor, process, TimerName::Posix(id)).is_some() {
        id += 1;
    }
    let clock = ClockKind::of(call.int(0))?;
    let alarm = read_signal_event(supervisor, call, process, id)?;
    call.memory().write(call.arguments[2], &id.to_ne_bytes())?;
    add(supervisor, process, TimerName::Posix(id), clock, alarm)?;
    SUCCEED
}

pub(super) fn delete_posix_timer(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let index = find_named_timer(supervisor, call)?;
    supervisor.timers.remove(index);
    SUCCEED
}

/// A timer is never late on the game's clock.
pub(super) fn count_overruns(_: &mut Supervisor, _: &Call) -> Answered {
    give(0)
}

pub(super) fn create_timer_file(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let process = supervisor.family.caller(call)?.process;
    let clock = ClockKind::of(call.int(0))?;
    let mut flags = EventfdFlags::CLOEXEC;
    flags.set(EventfdFlags::NONBLOCK, call.int(1) & libc::TFD_NONBLOCK != 0);
    let file = eventfd(0, flags).map_err(to_errno)?;
    let event_id = event_id(&file).ok_or(Errno::EMFILE)?;
    let descriptor = supervisor
        .listener
        .give_file(call, &file, call.int(1) & libc::TFD_CLOEXEC != 0)?;

    // An earlier timer by this descriptor must have been closed.
    let name = TimerName::File(descriptor);
    supervisor
        .timers
        .retain(|timer| timer.process != process || timer.name != name);
    add(supervisor, process, name, clock, Alarm::Count { descriptor, event_id })?;
    give(descriptor)
}

/// Answers `timer_settime` and `timerfd_settime`.
pub(super) fn set_timer(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let index = find_named_timer(supervisor, call)?;
    let mut setting = Setting::read(call, call.arguments[2], TimeFormat::Timespec)?;
    if call.int(1) & libc::TIMER_ABSTIME != 0 && !setting.delay.is_zero() {
        let delay = supervisor
            .clock
            .until_it_shows(supervisor.timers[index].clock, setting.delay);
        setting.delay = delay.max(Duration::from_nanos(1));
    }
    setting_of(supervisor, index).write(call, call.arguments[3], TimeFormat::Timespec)?;
    // Setting a `timerfd` clears its count.
    if let Alarm::Count {
        descriptor,
        event_id: id,
    } = supervisor.timers[index].alarm
    {
        let file = supervisor.family.borrow_file(call, descriptor)?;
        if event_id(&file) == Some(id) && is_ready(&file, PollFlags::POLLIN) {
            nix::unistd::read(&file, &mut [0; 8])?;
        }
    }
    set(supervisor, index, setting);
    SUCCEED
}

/// Answers `timer_gettime` and `timerfd_gettime`.
pub(super) fn get_timer(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let index = find_named_timer(supervisor, call)?;
    setting_of(supervisor, index).write(call, call.arguments[1], TimeFormat::Timespec)?;
    SUCCEED
}

/// Reads the `sigevent` that says what a POSIX timer does. See sigevent(3type).
fn read_signal_event(supervisor: &Supervisor, call: &Call, process: i32, id: i32) -> Result<Alarm, Errno> {
    let mut details = Details {
        code: libc::SI_TIMER,
        sender: id,
        value: id as u64,
    };
    let mut delivery = Delivery::to_process(process, libc::SIGALRM);
    if call.arguments[1] != 0 {
        // Its words are the value; the signal and the kind of notice; and the thread.
        let words = call.memory().read_words(call.arguments[1], 3)?;
        details.value = words[0];
        delivery.signal = words[1] as i32;
        match (words[1] >> 32) as i32 {
            libc::SIGEV_NONE => return Ok(Alarm::Silent),
            libc::SIGEV_THREAD_ID => {
                let thread = supervisor.family.thread_named(words[2] as i32).ok_or(Errno::EINVAL)?;
                delivery.thread = Some(thread.id);
            }
            _ => {}
        }
    }
    if !ALL_SIGNALS.contains(&delivery.signal) || super::signalling::stops(delivery.signal) {
        return Err(Errno::EINVAL);
    }
    delivery.details = Some(details);
    Ok(Alarm::Signal(delivery))
}

/// Returns the index of one of the three timers that every process has. Those that count CPU time count game time.
fn find_interval_timer(supervisor: &mut Supervisor, call: &Call, which: i32) -> Result<usize, Errno> {
    let signal = match which {
        libc::ITIMER_REAL => libc::SIGALRM,
        libc::ITIMER_VIRTUAL => libc::SIGVTALRM,
        libc::ITIMER_PROF => libc::SIGPROF,
        _ => return Err(Errno::EINVAL),
    };
    let process = supervisor.family.caller(call)?.process;
    let name = TimerName::Interval(which);
    match find(supervisor, process, name) {
        Some(index) => Ok(index),
        None => {
            let alarm = Alarm::Signal(Delivery::to_process(process, signal));
            add(supervisor, process, name, ClockKind::UPTIME, alarm)
        }
    }
}

/// Returns the index of the timer that a call's first argument names.
fn find_named_timer(supervisor: &mut Supervisor, call: &Call) -> Result<usize, Errno> {
    let name = match call.number {
        libc::SYS_timerfd_settime | libc::SYS_timerfd_gettime => TimerName::File(call.int(0)),
        _ => TimerName::Posix(call.int(0)),
    };
    let process = supervisor.family.caller(call)?.process;
    find(supervisor, process, name).ok_or(Errno::EINVAL)
}

fn find(supervisor: &Supervisor, process: i32, name: TimerName) -> Option<usize> {
    supervisor
        .timers
        .iter()
        .position(|timer| timer.process == process && timer.name == name)
}

fn add(
    supervisor: &mut Supervisor,
    process: i32,
    name: TimerName,
    clock: ClockKind,
    alarm: Alarm,
) -> Result<usize, Errno> {
    if supervisor.timers.len() >= limits::TIMERS {
        return Err(Errno::EAGAIN);
    }
    supervisor.timers.push(Timer {
        process,
        name,
        clock,
        alarm,
        due: None,
        interval: Duration::ZERO,
    });
    Ok(supervisor.timers.len() - 1)
}

fn setting_of(supervisor: &Supervisor, index: usize) -> Setting {
    let timer = &supervisor.timers[index];
    Setting {
        interval: timer.interval,
        delay: timer.due.map_or(Duration::ZERO, |due| supervisor.clock.until(due)),
    }
}

fn set(supervisor: &mut Supervisor, index: usize, setting: Setting) {
    let due = (!setting.delay.is_zero()).then(|| supervisor.clock.after(setting.delay));
    let timer = &mut supervisor.timers[index];
    timer.due = due;
    timer.interval = setting.interval;
}
