//! This module chooses which of a robot's threads runs next.

use std::io;

use nix::errno::Errno;
use nix::libc;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::wait::{Id, WaitPidFlag, waitid};

use super::calls::{self, Answer};
use super::family::Activity;
use super::listener::{Call, Reply};
use super::status::Status;
use super::wait::{Awaited, Wait, Wake};
use super::{Progress, Supervisor};

/// After this many calls in a row, a thread that never waits makes way for the others.
const MOST_CALLS_IN_A_ROW: u32 = 256;

impl Supervisor {
    /// Serves calls until a thread is running, or none can.
    pub(super) fn schedule(&mut self) -> io::Result<Progress> {
        loop {
            if self.is_lockstep() && self.must_wait_for_a_thread() {
                return Ok(Progress::Busy);
            }
            if self.check_blocked_threads()? {
                continue;
            }
            if !self.has_announced_first_read && self.is_any_thread(is_reading_input) {
                self.has_announced_first_read = true;
                return Ok(Progress::AboutToRead);
            }
            self.clock.catch_up();
            self.fire_due_timers();
            if self.is_lockstep() && self.must_wait_for_a_thread() {
                return Ok(Progress::Busy);
            }
            if !self.step_next_thread()? {
                let has_stray = self.is_any_thread(|activity| matches!(activity, Activity::Stray));
                return Ok(if has_stray { Progress::Busy } else { Progress::Idle });
            }
        }
    }

    /// Takes in one call, and leaves its thread stopped until it is chosen.
    pub(super) fn receive_call(&mut self) -> io::Result<()> {
        let Some(call) = self.listener.receive() else {
            return Ok(());
        };
        let index = match self.family.thread_index(call.thread) {
            Some(index) => Some(index),
            None => self.family.adopt(call.thread)?,
        };
        if let Some(index) = index {
            self.cpu_at_first_look = None;
            self.note_call_of_spinner(index)?;
            let before = std::mem::replace(&mut self.family.threads[index].activity, Activity::Calling(call));
            if !matches!(before, Activity::Running) {
                self.changes += 1;
            }
        }
        Ok(())
    }

    /// Takes in every call that has been made so far.
    pub(super) fn receive_all_calls(&mut self) -> io::Result<()> {
        loop {
            let mut entry = [PollFd::new(self.listener.as_fd(), PollFlags::POLLIN)];
            match poll(&mut entry, PollTimeout::ZERO) {
                Err(Errno::EINTR) => {}
                _ if entry[0].revents() == Some(PollFlags::POLLIN) => self.receive_call()?,
                _ => return Ok(()),
            }
        }
    }

    /// Takes note that the process with this index has ended.
    pub(super) fn end_process(&mut self, index: usize) {
        let process = self.family.bury(index);
        // The kernel wakes a pidfd just before it signals the parent, under a lock that any wait also takes.
        let flags = WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
        _ = waitid(Id::Pid(nix::unistd::Pid::from_raw(process.id)), flags);
        self.timers.retain(|timer| timer.process != process.id);
        self.notice_child_signal(process.parent);
        self.suspect_all_words();
        self.changes += 1;
    }

    /// Makes each thread that waits on a futex look at its word again.
    pub(super) fn suspect_all_words(&mut self) {
        for thread in &mut self.family.threads {
            if let Activity::Waiting(wait) = &mut thread.activity
                && let Awaited::Word(word) = &mut wait.awaited
            {
                word.may_have_changed = true;
            }
        }
    }

    fn must_wait_for_a_thread(&self) -> bool {
        let family = &self.family;
        // A process whose last thread has gone is about to be reported as ended.
        let is_ending = |id: i32| !family.threads.iter().any(|thread| thread.process == id);
        family.birth.is_some()
            || self.is_any_thread(|activity| matches!(activity, Activity::Running | Activity::Exiting))
            || family.processes.iter().any(|process| is_ending(process.id))
    }

    /// Serves one thread: the last one again if it has made another call, and otherwise the next that can go on.
    /// Returns false if there is none.
    fn step_next_thread(&mut self) -> io::Result<bool> {
        let current = self.family.thread_index(self.current_thread);
        if let Some(index) = current
            && let Activity::Calling(call) = self.family.threads[index].activity
            && self.calls_in_a_row < MOST_CALLS_IN_A_ROW
        {
            self.calls_in_a_row += 1;
            self.serve(index, &call)?;
            return Ok(true);
        }
        self.calls_in_a_row = 0;
        let count = self.family.threads.len();
        let first = current.map_or(0, |index| index + 1);
        for index in (first..count).chain(0..first) {
            if let Activity::Calling(call) = self.family.threads[index].activity {
                self.serve(index, &call)?;
                return Ok(true);
            }
            if let Some(wake) = self.reason_to_wake(index)? {
                self.end_wait(index, wake);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn serve(&mut self, index: usize, call: &Call) -> io::Result<()> {
        self.current_thread = call.thread;
        self.calls += 1;
        // An answer may set another activity.
        self.family.threads[index].activity = Activity::Running;
        match calls::answer(self, call) {
            Ok(Answer::Hold(wait)) => self.hold(index, wait),
            Ok(Answer::Reply(reply)) => self.release(index, call, reply),
            Ok(Answer::Given) => self.changes += 1,
            // These are the host's own shortages, and must not become the robot's.
            Err(errno @ (Errno::EMFILE | Errno::ENFILE | Errno::ENOMEM)) => return Err(errno.into()),
            Err(errno) => self.release(index, call, Reply::Fail(errno)),
        }
        Ok(())
    }

    fn hold(&mut self, index: usize, mut wait: Box<Wait>) {
        let thread = &mut self.family.threads[index];
        wait.deadline = thread.resumed_deadline.take().or(wait.deadline);
        if wait.is_voluntary() {
            thread.busy_loop.end();
            // A thread that waits outside its handler does not spin after all.
            thread.spin.take_if(|spin| !spin.has_called_from_handler);
        }
        // Such a call may take a signal that has been pending, and blocked, for a long time.
        thread.may_have_signal |= wait.signal_mask.is_some() || matches!(wait.awaited, Awaited::Signals(_));
        thread.activity = Activity::Waiting(wait);
    }

    fn end_wait(&mut self, index: usize, wake: Wake) {
        let thread = &mut self.family.threads[index];
        let Activity::Waiting(wait) = std::mem::replace(&mut thread.activity, Activity::Running) else {
            return;
        };
        if wake == Wake::Ready && matches!(wait.awaited, Awaited::Files(_)) {
            thread.busy_loop.end();
        }
        let reply = wait.reply(wake, &self.clock).unwrap_or_else(Reply::Fail);
        let call = wait.call;
        // The host's descriptors must be closed before the robot can close its own, and expect an end of file.
        drop(wait);
        self.current_thread = call.thread;
        self.release(index, &call, reply);
    }

    fn release(&mut self, index: usize, call: &Call, reply: Reply) {
        // On its way out of the call, the thread takes any signal that it can.
        let thread = &mut self.family.threads[index];
        thread.may_have_signal = false;
        thread.resumed_deadline = None;
        self.changes += 1;
        self.listener.reply(call, reply);
    }

    /// Says why a thread's wait is over, if it is waiting and its wait is over.
    fn reason_to_wake(&mut self, index: usize) -> io::Result<Option<Wake>> {
        if self.is_awaited_thing_there(index) {
            return Ok(Some(Wake::Ready));
        }
        let thread = &mut self.family.threads[index];
        let Activity::Waiting(wait) = &mut thread.activity else {
            return Ok(None);
        };
        if wait.wake.is_some() {
            return Ok(wait.wake);
        }
        if std::mem::take(&mut thread.may_have_signal)
            && let Some(wake) = wake_by_signal(wait, Status::of(thread.id)?)
        {
            return Ok(Some(wake));
        }
        let is_due = wait.deadline.is_some_and(|deadline| deadline <= self.clock.now());
        Ok(is_due.then_some(Wake::TimedOut))
    }

    fn is_awaited_thing_there(&mut self, index: usize) -> bool {
        let thread = &mut self.family.threads[index];
        let Activity::Waiting(wait) = &mut thread.activity else {
            return false;
        };
        match &mut wait.awaited {
            Awaited::Word(word) => {
                std::mem::take(&mut word.may_have_changed)
                    && wait.call.memory().read_int(word.address) != Ok(word.value)
            }
            Awaited::Files(files) => {
                let is_stale = std::mem::replace(&mut files.as_of, self.changes) != self.changes;
                is_stale && files.is_any_ready()
            }
            &mut Awaited::Child(child) => {
                let parent = thread.process;
                !self.has_only_living_children(parent, child)
            }
            Awaited::Nothing { .. } | Awaited::ItsTurn | Awaited::Clock | Awaited::Signals(_) => false,
        }
    }

    /// Says whether a wait for this child of a process, or for any, would block.
    pub(super) fn has_only_living_children(&mut self, parent: i32, child: Option<i32>) -> bool {
        let is_wanted = |id: i32, its_parent: i32| its_parent == parent && child.is_none_or(|child| child == id);
        let has_living = self
            .family
            .processes
            .iter()
            .any(|process| is_wanted(process.id, process.parent));
        has_living
            && !self
                .family
                .corpses()
                .iter()
                .any(|corpse| is_wanted(corpse.id, corpse.parent))
    }
}

/// Says whether a thread has called for more than one byte of its standard input.
fn is_reading_input(activity: &Activity) -> bool {
    matches!(activity, Activity::Calling(call) if call.number == libc::SYS_read && call.int(0) == 0 && call.arguments[2] > 1)
}

/// Says whether a pending signal ends a wait. A thread that has been killed is woken too, so that its end is noticed.
fn wake_by_signal(wait: &Wait, status: Option<Status>) -> Option<Wake> {
    let Some(status) = status.filter(|status| !status.has_ended) else {
        return Some(Wake::Interrupted);
    };
    if let Awaited::Signals(awaited) = wait.awaited
        && status.pending().meets(awaited)
    {
        return Some(Wake::Ready);
    }
    let blocked = wait.signal_mask.unwrap_or(status.blocked);
    let is_deliverable = !status.pending().without(blocked).is_empty();
    is_deliverable.then_some(Wake::Interrupted)
}
