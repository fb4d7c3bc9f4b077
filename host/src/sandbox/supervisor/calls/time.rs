//! This module answers the calls that read a clock.

use nix::errno::Errno;
use nix::libc;

use super::super::clock::{ClockKind, GameClock};
use super::super::memory::TimeFormat;
use super::{Answer, Answered, Awaited, Call, Reply, Supervisor, Wait};

/// `times` counts in hundredths of a second.
const MILLIS_PER_CLOCK_TICK: u64 = 10;
/// A `rusage` has this many words, of which the first two are the user time.
const RUSAGE_WORDS: usize = 18;

pub(super) fn read_clock(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let kind = clock_of(call)?;
    let cost = supervisor.family.caller(call)?.busy_loop.count_reading();
    if supervisor.clock.spend_on_reading(kind, cost) {
        return show_clock(call, &supervisor.clock).map(Answer::Reply);
    }
    Ok(Answer::Hold(Wait::new(
        call,
        Awaited::Clock,
        Some(supervisor.clock.end_of_turn()),
    )))
}

/// Gives a call that reads a clock what the clock shows now.
pub(in super::super) fn show_clock(call: &Call, clock: &GameClock) -> Result<Reply, Errno> {
    let [first, second, ..] = call.arguments;
    let memory = call.memory();
    let time = clock.read(clock_of(call)?);
    match call.number {
        libc::SYS_clock_gettime => memory.write_time(second, time, TimeFormat::Timespec)?,
        libc::SYS_gettimeofday => {
            memory.write_time(first, time, TimeFormat::Timeval)?;
            // The second argument takes a time zone, which is UTC.
            memory.write_words(second, &[0])?;
        }
        libc::SYS_time => {
            memory.write_words(first, &[time.as_secs()])?;
            return Ok(Reply::Value(time.as_secs() as i64));
        }
        libc::SYS_times => {
            let cpu_ticks = clock.read(ClockKind::Cpu).as_millis() as u64 / MILLIS_PER_CLOCK_TICK;
            memory.write_words(first, &[cpu_ticks, 0, 0, 0])?;
            return Ok(Reply::Value((time.as_millis() as u64 / MILLIS_PER_CLOCK_TICK) as i64));
        }
        _ => {
            let mut usage = [0; RUSAGE_WORDS];
            usage[..2].copy_from_slice(&TimeFormat::Timeval.words(time));
            memory.write_words(second, &usage)?;
        }
    }
    Ok(Reply::SUCCESS)
}

fn clock_of(call: &Call) -> Result<ClockKind, Errno> {
    match call.number {
        libc::SYS_clock_gettime => ClockKind::of(call.int(0)),
        libc::SYS_times => Ok(ClockKind::UPTIME),
        libc::SYS_getrusage => Ok(ClockKind::Cpu),
        _ => Ok(ClockKind::DATE),
    }
}
