//! This module answers the calls that wait for any of several files: `poll`, `select` and `epoll_wait`.

use std::time::Duration;

use nix::errno::Errno;
use nix::libc;
use nix::poll::PollFlags;

use super::super::family::Activity;
use super::super::memory::{TimeFormat, WORD_BYTES};
use super::super::status::SignalSet;
use super::super::wait::{AwaitedFile, FileCall, Files, Wake};
use super::{Answer, Answered, Awaited, Call, PROCEED, Reply, Supervisor, Wait};
use crate::limits;

/// `select` has a set of files for each of these events.
const SELECT_EVENTS: [PollFlags; 3] = [PollFlags::POLLIN, PollFlags::POLLOUT, PollFlags::POLLPRI];
const BITS_PER_WORD: usize = 8 * WORD_BYTES as usize;

/// This is what one of the three calls asks for.
struct Request {
    interests: Vec<Interest>,
    timeout: Option<Duration>,
    /// The address of the signals to block meanwhile, or 0.
    mask_address: u64,
    style: FileCall,
}

struct Interest {
    descriptor: i32,
    events: PollFlags,
}

/// Answers `poll` and `ppoll`.
pub(super) fn poll(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let mut request = Request {
        interests: Vec::new(),
        timeout: millis(call.int(2)),
        mask_address: 0,
        style: FileCall::Poll,
    };
    // A `pollfd` is one word: the descriptor, then the events that are wanted, and then those that happened.
    for entry in read_poll_entries(call)? {
        let descriptor = entry as i32;
        if descriptor >= 0 {
            let events = PollFlags::from_bits_truncate((entry >> 32) as i16);
            request.interests.push(Interest { descriptor, events });
        }
    }
    if call.number == libc::SYS_ppoll {
        request.timeout = call.memory().read_timeout(call.arguments[2], TimeFormat::Timespec)?;
        request.mask_address = call.arguments[3];
    }
    await_files(supervisor, call, request)
}

/// Tells a `poll` that nothing has happened to any of its files.
pub(in super::super) fn clear_poll_results(call: &Call) -> Result<Reply, Errno> {
    const ALL_BUT_RESULTS: u64 = (1 << 48) - 1;

    let entries = Vec::from_iter(read_poll_entries(call)?.iter().map(|entry| entry & ALL_BUT_RESULTS));
    call.memory().write_words(call.arguments[0], &entries)?;
    Ok(Reply::SUCCESS)
}

fn read_poll_entries(call: &Call) -> Result<Vec<u64>, Errno> {
    let count = call.arguments[1] as u32;
    if u64::from(count) > limits::OPEN_FILES {
        return Err(Errno::EINVAL);
    }
    call.memory().read_words(call.arguments[0], count as usize)
}

/// Answers the three forms of `epoll_wait`. An epoll file is itself readable while it has events.
pub(super) fn epoll(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let timeout = match call.number {
        libc::SYS_epoll_pwait2 => call.memory().read_timeout(call.arguments[3], TimeFormat::Timespec)?,
        _ => millis(call.int(3)),
    };
    let request = Request {
        interests: vec![Interest {
            descriptor: call.int(0),
            events: PollFlags::POLLIN,
        }],
        timeout,
        mask_address: if call.number == libc::SYS_epoll_wait {
            0
        } else {
            call.arguments[4]
        },
        style: FileCall::Epoll,
    };
    await_files(supervisor, call, request)
}

/// Answers `select` and `pselect6`.
pub(super) fn select(supervisor: &mut Supervisor, call: &Call) -> Answered {
    let count = u64::try_from(call.int(0)).map_err(|_| Errno::EINVAL)?;
    let sets = SelectSets {
        descriptors: count.min(limits::OPEN_FILES) as usize,
    };
    // The last argument of `pselect6` points to a pointer to the mask.
    let has_mask = call.number == libc::SYS_pselect6 && call.arguments[5] != 0;
    let request = Request {
        interests: sets.read_interests(call)?,
        timeout: call
            .memory()
            .read_timeout(call.arguments[4], SelectSets::time_format(call))?,
        mask_address: if has_mask {
            call.memory().read_word(call.arguments[5])?
        } else {
            0
        },
        style: FileCall::Select(sets),
    };
    await_files(supervisor, call, request)
}

/// These are the three sets of bits that `select` takes, and in which it answers.
pub(in super::super) struct SelectSets {
    /// Each set has a bit for this many descriptors.
    descriptors: usize,
}

impl SelectSets {
    pub fn is_any_ready(files: &[AwaitedFile], outcomes: &[PollFlags]) -> bool {
        files
            .iter()
            .zip(outcomes)
            .any(|(file, outcome)| counts_as_ready(file.events, *outcome))
    }

    pub fn write_time_left(&self, call: &Call, time_left: Duration) -> Result<(), Errno> {
        call.memory()
            .write_time(call.arguments[4], time_left, SelectSets::time_format(call))
    }

    pub fn write_results(&self, call: &Call, files: &[AwaitedFile], outcomes: &[PollFlags]) -> Result<Reply, Errno> {
        let mut ready = 0;
        for (address, events) in call.arguments[1..].iter().zip(SELECT_EVENTS) {
            let mut set = vec![0; self.words()];
            for (file, outcome) in files.iter().zip(outcomes) {
                if file.events == events && counts_as_ready(events, *outcome) {
                    let descriptor = file.descriptor as usize;
                    set[descriptor / BITS_PER_WORD] |= 1 << (descriptor % BITS_PER_WORD);
                    ready += 1;
                }
            }
            call.memory().write_words(*address, &set)?;
        }
        Ok(Reply::Value(ready))
    }

    fn read_interests(&self, call: &Call) -> Result<Vec<Interest>, Errno> {
        let mut interests = Vec::new();
        for (&address, events) in call.arguments[1..].iter().zip(SELECT_EVENTS) {
            if address == 0 {
                continue;
            }
            for (index, mut bits) in call.memory().read_words(address, self.words())?.into_iter().enumerate() {
                while bits != 0 {
                    let descriptor = index * BITS_PER_WORD + bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    if descriptor < self.descriptors {
                        interests.push(Interest {
                            descriptor: descriptor as i32,
                            events,
                        });
                    }
                }
            }
        }
        Ok(interests)
    }

    fn words(&self) -> usize {
        self.descriptors.div_ceil(BITS_PER_WORD)
    }

    fn time_format(call: &Call) -> TimeFormat {
        if call.number == libc::SYS_select {
            TimeFormat::Timeval
        } else {
            TimeFormat::Timespec
        }
    }
}

/// `select` counts an error as ready for reading and writing, and a hang-up for reading. See select(2).
fn counts_as_ready(wanted: PollFlags, outcome: PollFlags) -> bool {
    let also = match wanted {
        PollFlags::POLLIN => PollFlags::POLLHUP | PollFlags::POLLERR,
        PollFlags::POLLOUT => PollFlags::POLLERR,
        _ => PollFlags::empty(),
    };
    outcome.intersects(wanted | also)
}

/// A negative timeout means that there is none.
fn millis(timeout: i32) -> Option<Duration> {
    u64::try_from(timeout).ok().map(Duration::from_millis)
}

fn await_files(supervisor: &mut Supervisor, call: &Call, request: Request) -> Answered {
    if count_awaited_files(supervisor) + request.interests.len() > limits::AWAITED_FILES {
        return Err(Errno::EINVAL);
    }
    let mut files = Files {
        files: Vec::new(),
        as_of: supervisor.changes,
        style: request.style,
    };
    for Interest { descriptor, events } in request.interests {
        match supervisor.family.borrow_file(call, descriptor) {
            Ok(file) => files.files.push(AwaitedFile {
                file,
                descriptor,
                events,
            }),
            // The kernel reports a closed descriptor at once, in each call's own way.
            Err(Errno::EBADF) => return PROCEED,
            Err(errno) => return Err(errno),
        }
    }
    let is_ready = files.is_any_ready();
    let mut deadline = request.timeout.map(|timeout| supervisor.clock.after(timeout));
    if is_ready {
        supervisor.family.caller(call)?.busy_loop.end();
    }
    if request.timeout == Some(Duration::ZERO) {
        files.style = FileCall::Probe;
        deadline = supervisor.delay_empty_poll(call)?;
        if deadline.is_none() {
            return PROCEED;
        }
    }
    let mut wait = Wait::new(call, Awaited::Files(files), deadline);
    if is_ready {
        return wait.reply(Wake::Ready, &supervisor.clock).map(Answer::Reply);
    }
    if request.mask_address != 0 {
        wait.signal_mask = Some(SignalSet(call.memory().read_word(request.mask_address)?));
    }
    Ok(Answer::Hold(wait))
}

/// Each file that a thread waits for takes one of the host's descriptors.
fn count_awaited_files(supervisor: &Supervisor) -> usize {
    let mut count = 0;
    for thread in &supervisor.family.threads {
        if let Activity::Waiting(wait) = &thread.activity
            && let Awaited::Files(files) = &wait.awaited
        {
            count += files.files.len();
        }
    }
    count
}
