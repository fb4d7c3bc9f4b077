//! This module finds out, from `/proc`, what has become of threads that make no call. Most turns never need it.

use std::fs;
use std::io;
use std::time::Duration;

use nix::libc;

use super::Supervisor;
use super::family::{Activity, Process, Spin};
use super::listener::Reply;
use super::signals::send_to_thread;
use super::status::{Status, is_sound_asleep};
use crate::remark::Excess;

/// After this much CPU time without a call, a thread may be spinning on another, so the others are let go beside it.
const STRAY_CPU: Duration = Duration::from_millis(200);
/// A spinner whose handler makes no call does its work outside it, and gets this much CPU time after its last call.
const SPINNERS_GRACE: Duration = Duration::from_millis(2);

impl Supervisor {
    pub(super) fn look_at_running_threads(&mut self) -> io::Result<()> {
        if self.is_debugged {
            self.let_held_threads_stop()?;
        }
        // A call that has come says more than `/proc` would, and is quicker to take.
        self.receive_all_calls()?;
        let cpu = self.family.cpu_used();
        let cpu_without_a_call = cpu.saturating_sub(*self.cpu_at_first_look.get_or_insert(cpu));
        for index in (0..self.family.threads.len()).rev() {
            self.look_at_thread(index, cpu_without_a_call)?;
        }
        // A thread that was found asleep may only have been waiting for the host to take its call.
        self.receive_all_calls()?;
        self.has_ever_blocked |= self.is_any_thread(|activity| matches!(activity, Activity::Blocked { .. }));
        self.look_for_newborn()
    }

    fn look_at_thread(&mut self, index: usize, cpu_without_a_call: Duration) -> io::Result<()> {
        let is_lockstep = self.is_lockstep();
        let thread = &mut self.family.threads[index];
        if !matches!(thread.activity, Activity::Running | Activity::Stray | Activity::Exiting) {
            return Ok(());
        }
        let Some(status) = Status::of(thread.id)?.filter(|status| !status.has_ended) else {
            self.family.threads.remove(index);
            // The kernel has cleared and woken the futex on which the thread is joined.
            self.suspect_all_words();
            return Ok(());
        };
        if matches!(thread.activity, Activity::Exiting) || !is_lockstep {
            return Ok(());
        }
        if status.is_asleep && is_sound_asleep(thread.id)? {
            self.changes += 1;
            thread.activity = Activity::Blocked { as_of: self.changes };
        } else if thread
            .spin
            .is_some_and(|spin| is_back_at_its_spin(spin, &status, cpu_without_a_call))
        {
            thread.activity = Activity::Spinning;
        } else if cpu_without_a_call > STRAY_CPU {
            thread.activity = Activity::Stray;
            self.changes += 1;
        }
        Ok(())
    }

    /// Settles a birth whose thread has made no call: it may be computing, or the kernel may have refused it.
    pub(super) fn look_for_newborn(&mut self) -> io::Result<()> {
        let Some(birth) = self.family.birth else { return Ok(()) };
        let Some(parent) = self.family.thread_named(birth.parent_thread) else {
            self.family.birth = None;
            return Ok(());
        };
        let has_returned = !matches!(parent.activity, Activity::Running | Activity::InVfork);
        if let Some(newborn) = self.family.find_newborn(parent)? {
            self.family.adopt(newborn)?;
        } else if has_returned {
            self.family.birth = None;
        }
        Ok(())
    }

    /// Looks again at blocked threads, if anything has happened that could wake them. Returns whether it did.
    pub(super) fn check_blocked_threads(&mut self) -> io::Result<bool> {
        let mut has_looked = false;
        for thread in &mut self.family.threads {
            if let Activity::Blocked { as_of } = &mut thread.activity
                && *as_of != self.changes
            {
                has_looked = true;
                *as_of = self.changes;
                if !is_sound_asleep(thread.id)? {
                    thread.activity = Activity::Running;
                    self.changes += 1;
                }
            }
        }
        if has_looked {
            self.receive_all_calls()?;
        }
        Ok(has_looked)
    }

    /// Takes each running thread that is outside its handler for `signal` to be spinning. Returns whether all were.
    pub(super) fn mark_spinners(&mut self, signal: i32) -> io::Result<bool> {
        let mut spinners = 0;
        for thread in &mut self.family.threads {
            if !matches!(thread.activity, Activity::Running | Activity::Stray) {
                continue;
            }
            match Status::of(thread.id)? {
                Some(status) if status.caught.has(signal) && !status.blocked.has(signal) => {
                    spinners += 1;
                    thread.activity = Activity::Spinning;
                    thread.spin = Some(Spin {
                        blocked: status.blocked,
                        has_called_from_handler: false,
                    });
                }
                _ => return Ok(false),
            }
        }
        Ok(spinners > 0)
    }

    /// Notes whether a known spinner, which has just made a call, is inside its handler.
    pub(super) fn note_call_of_spinner(&mut self, index: usize) -> io::Result<()> {
        let thread = &mut self.family.threads[index];
        if let Some(spin) = &mut thread.spin {
            spin.has_called_from_handler = Status::of(thread.id)?.is_some_and(|status| status.blocked != spin.blocked);
        }
        Ok(())
    }

    pub(super) fn stop_for_debugger(&mut self) -> io::Result<()> {
        self.is_debugged = true;
        for process in &self.family.processes {
            send_to_thread(process.id, process.id, libc::SIGSTOP);
        }
        self.let_held_threads_stop()
    }

    /// A held thread can't stop, and a debugger waits until every thread has. So one that has been told to stop is let
    /// out of its call, and makes it again when it goes on.
    fn let_held_threads_stop(&mut self) -> io::Result<()> {
        for thread in &mut self.family.threads {
            let call = match &thread.activity {
                Activity::Calling(call) => *call,
                Activity::Waiting(wait) => wait.call,
                _ => continue,
            };
            if Status::of(thread.id)?.is_some_and(|status| status.own_pending.has(libc::SIGSTOP)) {
                if let Activity::Waiting(wait) = &thread.activity {
                    thread.resumed_deadline = wait.deadline;
                }
                thread.activity = Activity::Running;
                self.listener.reply(&call, Reply::Repeat);
            }
        }
        Ok(())
    }

    /// The kernel limits each process and each file. This finds what gets round that by having many.
    pub(super) fn find_excess(&self) -> Option<Excess> {
        // The child of a `vfork` has no memory of its own.
        let processes = || {
            self.family
                .processes
                .iter()
                .filter(|process| process.vfork_parent.is_none())
        };
        let is_over = |kibibytes: u64| kibibytes * 1024 > self.terms.memory_bytes;
        // The first sum is quick, but counts a page once for each process that shares it.
        if is_over(processes().map(resident_kibibytes).sum()) && is_over(processes().map(proportional_kibibytes).sum())
        {
            return Some(Excess::Memory);
        }
        if self.has_written_files && self.walls.scratch.is_overfull() {
            return Some(Excess::Files);
        }
        None
    }
}

fn is_back_at_its_spin(spin: Spin, status: &Status, cpu_without_a_call: Duration) -> bool {
    let is_outside_handler = status.blocked == spin.blocked && status.pending().without(status.blocked).is_empty();
    is_outside_handler && (spin.has_called_from_handler || cpu_without_a_call > SPINNERS_GRACE)
}

fn resident_kibibytes(process: &Process) -> u64 {
    Status::read(&process.status_file).map_or(0, |status| status.resident_kibibytes)
}

/// Returns a process's share of the memory that no file backs.
fn proportional_kibibytes(process: &Process) -> u64 {
    let text = fs::read_to_string(format!("/proc/{}/smaps_rollup", process.id)).unwrap_or_default();
    let mut total = 0;
    for line in text.lines() {
        if let Some(value) = line
            .strip_prefix("Pss_Anon:")
            .or_else(|| line.strip_prefix("Pss_Shmem:"))
        {
            total += value.trim_end_matches("kB").trim().parse::<u64>().unwrap_or(0);
        }
    }
    total
}
