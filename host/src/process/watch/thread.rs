//! This module watches one thread of a robot.

use std::fs::File;

use super::formats::{Activity, SchedulerState, Stat};
use super::formats::{parse_children, parse_stat, parse_syscall};
use super::proc_files::{ProcFiles, read_and_parse};

/// This says what a stopped thread counts as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StoppedMeans {
    /// It counts as waiting.
    Parked,
    /// It counts as running, because a debugger may have stopped it in the middle of its work.
    Running,
}

/// This is a thread as it was at the last look. Its files stay open, so that another look is cheap.
pub(super) struct Thread {
    pub process: i32,
    id: i32,
    stat_file: File,
    syscall_file: File,
    children_file: File,
    pub stat: Stat,
    pub activity: Activity,
    /// These are the processes that were its children when it was opened.
    pub children: Vec<i32>,
}

impl Thread {
    /// Returns `None` if the thread has gone, or the system doesn't show it.
    pub fn open(files: &ProcFiles, process: i32, id: i32) -> Option<Thread> {
        let open = |name: &str| files.open(&format!("/proc/{process}/task/{id}/{name}"));
        let stat_file = open("stat")?;
        let children_file = open("children")?;
        let stat = read_and_parse(&stat_file, parse_stat)?;
        let syscall_file = match open("syscall") {
            Some(file) => file,
            None => {
                // A process that has ended belongs to root, and its `syscall` no longer opens. It would never be
                // read, so any file can stand in for it.
                let stand_in = open("stat")?;
                if stat.state != SchedulerState::Zombie {
                    return None;
                }
                stand_in
            }
        };
        let children = read_and_parse(&children_file, |text| Some(parse_children(text).collect()))?;
        let activity = Activity::Running;
        Some(Thread {
            process,
            id,
            stat_file,
            syscall_file,
            children_file,
            stat,
            activity,
            children,
        })
    }

    /// Says whether this is its process's first thread, which stands for the process.
    pub fn is_leader(&self) -> bool {
        self.id == self.process
    }

    /// Looks again. Returns false if the thread has gone, or its children are not those on record.
    pub fn refresh(&mut self, stopped_means: StoppedMeans) -> bool {
        let Some(stat) = read_and_parse(&self.stat_file, parse_stat) else {
            return false;
        };
        self.stat = stat;
        self.activity = match stat.state {
            SchedulerState::Asleep => read_and_parse(&self.syscall_file, parse_syscall).unwrap_or(Activity::Hidden),
            SchedulerState::Stopped if stopped_means == StoppedMeans::Parked => Activity::Parked,
            SchedulerState::Zombie | SchedulerState::Dead => Activity::Dead,
            SchedulerState::Stopped | SchedulerState::Busy => {
                // The robot is not asleep whatever its children do, so they can be checked later.
                self.activity = Activity::Running;
                return true;
            }
        };
        self.has_same_children()
    }

    pub fn may_catch(&self, signal: i32) -> bool {
        self.activity != Activity::Dead && self.stat.may_catch(signal)
    }

    /// Says whether the thread would take `signal` rather than die of it: by a handler, `sigwait` or a `signalfd`.
    pub fn takes(&self, signal: i32) -> bool {
        let may_read_it = self.activity == Activity::Reading && self.stat.blocks(signal);
        self.may_catch(signal) || may_read_it || self.activity == Activity::AwaitingSignal
    }

    /// Says whether the thread is still there. An open `stat` file stops working when its process goes, so an id that
    /// has passed to another process is never mistaken for it.
    pub fn still_exists(&self) -> bool {
        read_and_parse(&self.stat_file, parse_stat).is_some_and(|stat| stat.start_time == self.stat.start_time)
    }

    fn has_same_children(&self) -> bool {
        let on_record = self.children.iter().copied();
        read_and_parse(&self.children_file, |text| Some(parse_children(text).eq(on_record))).unwrap_or(false)
    }
}
