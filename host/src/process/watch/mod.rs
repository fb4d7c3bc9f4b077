//! This module sees what a robot's processes and threads are doing, as Linux shows it under `/proc`. See proc(5).

mod formats;
mod proc_files;
mod sockets;
mod thread;

use std::io;
use std::time::Duration;

pub(super) use thread::StoppedMeans;

use super::system::cpu_time;
use formats::{Activity, SchedulerState};
use proc_files::ProcFiles;
use thread::Thread;

/// At most this many threads are watched. A robot with more always looks busy.
const MOST_THREADS: usize = 512;
/// `stat` counts CPU time in hundredths of a second.
const MILLIS_PER_CLOCK_TICK: u64 = 10;

/// A glimpse is one look at a robot. The default one shows a robot that may be busy.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Glimpse {
    pub has_exited: bool,
    /// The system refuses to tell what one of its threads is doing.
    pub is_blind: bool,
    /// Every thread was waiting, all at the same moment.
    pub is_asleep: bool,
    /// It is asleep, and new input would wake it.
    pub is_listening: bool,
}

/// A watch follows the threads of a robot and of all its descendants.
pub(super) struct Watch {
    /// This is the process that the host started.
    root: i32,
    /// The root's leader comes first, and each process's leader comes before its other threads.
    threads: Vec<Thread>,
    files: ProcFiles,
}

impl Watch {
    /// Starts to watch a process. Returns `None` if the system doesn't show these things.
    pub fn new(root: i32) -> io::Result<Option<Watch>> {
        let files = ProcFiles::default();
        let leader = Thread::open(&files, root, root);
        files.check()?;
        Ok(leader.map(|leader| Watch {
            root,
            threads: vec![leader],
            files,
        }))
    }

    /// Fails if a shortage has spoilt any look at the robot since the last call.
    pub fn check(&self) -> io::Result<()> {
        self.files.check()
    }

    /// Looks at every thread. `signal` is the one that the robot has asked for, if any.
    pub fn glimpse(&mut self, signal: Option<i32>, stopped_means: StoppedMeans) -> Glimpse {
        // Threads are looked at one by one, and one may wake another meanwhile. It can't without using CPU time.
        let cpu_before = if self.threads.len() > 1 { Some(self.cpu()) } else { None };
        let is_intact = self.refresh_threads(stopped_means);
        let root = &self.threads[0];
        if root.activity == Activity::Dead && root.stat.thread_count == 1 {
            return Glimpse {
                has_exited: true,
                ..Glimpse::default()
            };
        }
        if !is_intact || !self.is_complete() {
            self.list_again();
            return Glimpse::default();
        }
        let is_asleep = self.count(Activity::Running) == 0 && cpu_before.is_none_or(|before| before == self.cpu());
        let is_outside_handler = signal.is_some_and(|signal| self.is_outside_handler(signal));
        let readers = self.count(Activity::Reading) + self.count(Activity::AwaitingSignal);
        let only_awaits_input = readers > 0 && self.count(Activity::Sleeping) == 0;
        Glimpse {
            has_exited: false,
            is_blind: self.count(Activity::Hidden) > 0,
            is_asleep,
            is_listening: is_asleep && (is_outside_handler || only_awaits_input),
        }
    }

    /// Lists the processes that, at the last glimpse, would take `signal` rather than die of it.
    pub fn handlers_of(&self, signal: i32) -> Vec<i32> {
        let mut processes = Vec::from_iter(
            self.threads
                .iter()
                .filter(|thread| thread.takes(signal))
                .map(|thread| thread.process),
        );
        processes.dedup();
        processes
    }

    /// Says whether any of the processes has a socket that leads to none of them.
    pub fn has_outside_socket(&self) -> bool {
        let processes = Vec::from_iter(self.leaders().map(|leader| leader.process));
        sockets::has_outside_socket(&processes)
    }

    /// Returns the CPU time of the living processes.
    pub fn cpu(&self) -> Duration {
        self.leaders().map(|leader| cpu_time(leader.process)).sum()
    }

    /// Returns the CPU time of the living processes, and of the children that have come and gone.
    pub fn cpu_including_reaped(&mut self) -> Duration {
        self.list_again();
        let reaped_clock_ticks: u64 = self.leaders().map(|leader| leader.stat.reaped_clock_ticks).sum();
        self.cpu() + Duration::from_millis(MILLIS_PER_CLOCK_TICK * reaped_clock_ticks)
    }

    /// Lists the descendants that still exist. An id that has passed to another process is never among them.
    pub fn living_descendants(&mut self) -> Vec<i32> {
        self.list_again();
        let descendants = self.leaders().skip(1);
        descendants
            .filter(|leader| leader.still_exists())
            .map(|leader| leader.process)
            .collect()
    }

    /// Looks again at each thread. Stops and returns false at the first that shows the list to be out of date.
    fn refresh_threads(&mut self, stopped_means: StoppedMeans) -> bool {
        for thread in &mut self.threads {
            if !thread.refresh(stopped_means) {
                return false;
            }
        }
        true
    }

    fn list_again(&mut self) {
        let threads = self.open_threads();
        let Some(root) = threads.first() else {
            return;
        };
        // The children of a robot that has just died are no longer below it, but must still be found and killed.
        let is_alive = root.stat.state != SchedulerState::Zombie || root.stat.thread_count > 1;
        if is_alive {
            self.threads = threads;
        }
    }

    /// Opens the threads of the root and of all that are below it now.
    fn open_threads(&self) -> Vec<Thread> {
        let mut threads = Vec::new();
        let mut unvisited = vec![self.root];
        while let Some(process) = unvisited.pop() {
            let room = MOST_THREADS - threads.len();
            for id in self.files.thread_ids(process).take(room) {
                if let Some(thread) = Thread::open(&self.files, process, id) {
                    unvisited.extend(&thread.children);
                    threads.push(thread);
                }
            }
        }
        threads
    }

    /// Says whether every thread and every child that those on the list know of is on it too.
    fn is_complete(&self) -> bool {
        let known_threads: usize = self.leaders().map(|leader| leader.stat.thread_count).sum();
        let known_children: usize = self.threads.iter().map(|thread| thread.children.len()).sum();
        // Every process but the root is a child.
        known_threads == self.threads.len() && known_children + 1 == self.leaders().count()
    }

    /// Says whether some process handles `signal`, and none is inside its handler.
    fn is_outside_handler(&self, signal: i32) -> bool {
        let has_handler = self.leaders_that_handle(signal).next().is_some();
        has_handler
            && !self
                .leaders_that_handle(signal)
                .any(|leader| leader.stat.blocks(signal))
    }

    fn count(&self, activity: Activity) -> usize {
        self.threads.iter().filter(|thread| thread.activity == activity).count()
    }

    fn leaders(&self) -> impl Iterator<Item = &Thread> {
        self.threads.iter().filter(|thread| thread.is_leader())
    }

    fn leaders_that_handle(&self, signal: i32) -> impl Iterator<Item = &Thread> {
        self.leaders().filter(move |leader| leader.may_catch(signal))
    }
}
