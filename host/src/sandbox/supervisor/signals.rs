//! This module delivers signals to a robot. Every signal goes through here, so the host knows which threads to wake.
#![allow(unsafe_code)]

use std::io::Write;
use std::os::fd::AsFd;

use nix::libc;

use super::Supervisor;
use super::family::{Activity, SignalPipe};
use super::status::Status;
use super::wait::{Awaited, Wake};
use crate::process::{bytes_waiting, send_signal};

/// Both `siginfo_t` and `signalfd_siginfo` are this long.
const SIGNAL_INFO_BYTES: usize = 128;
/// Signals from this one on are queued. Of each earlier one, at most one is pending.
const FIRST_QUEUED_SIGNAL: i32 = 32;

/// This is a signal on its way to one of a robot's processes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Delivery {
    pub process: i32,
    /// The signal is for this thread alone.
    pub thread: Option<i32>,
    pub signal: i32,
    /// A timer or `sigqueue` sends these details with it.
    pub details: Option<Details>,
}

/// These are the fields `si_code`, `si_timerid` or `si_pid`, and `si_value`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Details {
    pub code: i32,
    pub sender: i32,
    pub value: u64,
}

impl Delivery {
    pub fn to_process(process: i32, signal: i32) -> Delivery {
        Delivery {
            process,
            thread: None,
            signal,
            details: None,
        }
    }
}

impl Supervisor {
    pub(super) fn deliver(&mut self, delivery: Delivery) {
        if self.write_to_signal_pipe(delivery) {
            return;
        }
        match (delivery.details, delivery.thread) {
            (Some(details), _) => send_with_details(delivery, details),
            (None, Some(thread)) => send_to_thread(delivery.process, thread, delivery.signal),
            (None, None) => send_signal(delivery.process, delivery.signal),
        }
        self.alert_threads(delivery.process);
    }

    /// Takes note that the kernel has sent a process `SIGCHLD`.
    pub(super) fn notice_child_signal(&mut self, parent: i32) {
        self.write_to_signal_pipe(Delivery::to_process(parent, libc::SIGCHLD));
        self.alert_threads(parent);
    }

    /// Signals each process that handles or awaits the signal. A wrapper script would die of it.
    pub(super) fn signal_takers(&mut self, signal: i32) -> bool {
        if self.signal_as_last_time(signal) {
            return true;
        }
        self.call_that_took_signal = None;
        let mut has_taker = false;
        for index in 0..self.family.processes.len() {
            let process = &self.family.processes[index];
            let Some(status) = Status::read(&process.status_file) else {
                continue;
            };
            let id = process.id;
            let has_pipe = process.signal_pipes.iter().any(|pipe| pipe.signals.has(signal));
            if has_pipe || process.awaited_signals.has(signal) {
                self.deliver(Delivery::to_process(id, signal));
            } else if status.caught.has(signal) {
                self.deliver(Delivery::to_process(id, signal));
                self.interrupt_first_thread(id, signal, &status);
            } else {
                continue;
            }
            has_taker = true;
        }
        has_taker
    }

    /// The kernel gives a signal to a process's first thread if that can take it. Knowing so spares a look at `/proc`.
    fn interrupt_first_thread(&mut self, process: i32, signal: i32, status_before: &Status) {
        if let Some(index) = self.family.thread_index(process)
            && let Activity::Waiting(wait) = &mut self.family.threads[index].activity
            && !matches!(wait.awaited, Awaited::Signals(_))
            && !wait.signal_mask.unwrap_or(status_before.blocked).has(signal)
        {
            wait.wake.get_or_insert(Wake::Interrupted);
            self.call_that_took_signal = Some(wait.call);
        }
    }

    /// A robot of one thread that is back in the very call in which it last took its signal will take it again. That is
    /// the usual case, and looking at `/proc` would be a tenth of its turn. Returns whether it has been signalled.
    fn signal_as_last_time(&mut self, signal: i32) -> bool {
        if let [thread] = &mut self.family.threads[..]
            && let Activity::Waiting(wait) = &mut thread.activity
            && self
                .call_that_took_signal
                .is_some_and(|last| last.is_same_as(&wait.call))
        {
            send_signal(thread.process, signal);
            wait.wake.get_or_insert(Wake::Interrupted);
            return true;
        }
        false
    }

    fn alert_threads(&mut self, process: i32) {
        self.changes += 1;
        self.cpu_at_first_look = None;
        for thread in self.family.threads_of(process) {
            thread.may_have_signal = true;
            if let Some(spin) = &mut thread.spin
                && matches!(thread.activity, Activity::Spinning)
            {
                spin.has_called_from_handler = false;
                thread.activity = Activity::Running;
            }
        }
    }

    /// Puts a signal into the pipe that stands in for the process's `signalfd`. Returns false if it has none for it.
    fn write_to_signal_pipe(&mut self, delivery: Delivery) -> bool {
        let Some(process) = self.family.process_mut(delivery.process) else {
            return false;
        };
        let Some(pipe) = process
            .signal_pipes
            .iter_mut()
            .find(|pipe| pipe.signals.has(delivery.signal))
        else {
            return false;
        };
        self.changes += 1;
        is_still_pending(pipe, delivery.signal) || pipe.writer.write_all(&signalfd_record(delivery)).is_ok()
    }
}

/// Says whether a signal that does not queue is in the pipe already. That is known only if no other can be.
fn is_still_pending(pipe: &SignalPipe, signal: i32) -> bool {
    signal < FIRST_QUEUED_SIGNAL && pipe.signals.0.count_ones() == 1 && bytes_waiting(pipe.writer.as_fd()) > 0
}

/// Lays out a `signalfd_siginfo`.
fn signalfd_record(delivery: Delivery) -> [u8; SIGNAL_INFO_BYTES] {
    let mut record = [0; SIGNAL_INFO_BYTES];
    record[..4].copy_from_slice(&delivery.signal.to_ne_bytes());
    if let Some(details) = delivery.details {
        record[8..12].copy_from_slice(&details.code.to_ne_bytes());
        record[44..48].copy_from_slice(&(details.value as u32).to_ne_bytes());
        record[48..56].copy_from_slice(&details.value.to_ne_bytes());
    }
    record
}

/// Lays out a `siginfo_t`, and sends it.
fn send_with_details(delivery: Delivery, details: Details) {
    let mut info = [0_u8; SIGNAL_INFO_BYTES];
    info[..4].copy_from_slice(&delivery.signal.to_ne_bytes());
    info[8..12].copy_from_slice(&details.code.to_ne_bytes());
    info[16..20].copy_from_slice(&details.sender.to_ne_bytes());
    info[24..32].copy_from_slice(&details.value.to_ne_bytes());
    let Delivery { process, signal, .. } = delivery;
    // SAFETY: the kernel only reads the structure, which has the right length.
    unsafe {
        match delivery.thread {
            Some(thread) => libc::syscall(libc::SYS_rt_tgsigqueueinfo, process, thread, signal, info.as_ptr()),
            None => libc::syscall(libc::SYS_rt_sigqueueinfo, process, signal, info.as_ptr()),
        }
    };
}

pub(super) fn send_to_thread(process: i32, thread: i32, signal: i32) {
    // SAFETY: the call takes plain numbers.
    unsafe { libc::syscall(libc::SYS_tgkill, process, thread, signal) };
}
