//! This module keeps the list of a robot's processes and threads.

use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Duration;

use nix::errno::Errno;
use nix::libc;
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

use super::clock::BusyLoop;
use super::entropy::Entropy;
use super::listener::Call;
use super::status::{SignalSet, Status};
use super::wait::Wait;
use crate::process::cpu_time;
use crate::shortage::is_shortage;

/// No real id reaches this, so an alias that the host fails to translate names nobody.
const FIRST_ALIAS: i32 = 1 << 22;
const ALIAS_RANGE: u64 = 100_000_000;

/// This is what a thread is doing, as far as the host knows.
pub(super) enum Activity {
    /// It has been let go, and no other thread is until it makes a call.
    Running,
    /// It has run for so long without a call that others are let go beside it. It may be spinning on one of them.
    Stray,
    /// It spins outside its signal handler, and so counts as waiting.
    Spinning,
    /// It has made a call that the host has yet to look at.
    Calling(Call),
    /// The host is holding its call until something happens.
    Waiting(Box<Wait>),
    /// It is asleep in a call that the host does not see, such as a write to a full pipe. The number is the
    /// supervisor's count of changes when that was last confirmed.
    Blocked { as_of: u64 },
    /// The kernel holds it until the child of its `vfork` has run a program or ended.
    InVfork,
    /// It has been let go into its `exit`.
    Exiting,
}

/// This is known of a thread that has been found spinning outside its signal handler.
#[derive(Clone, Copy)]
pub(super) struct Spin {
    /// It blocks these signals while it spins, and more inside its handler.
    pub blocked: SignalSet,
    /// Whether it has made a call from inside its handler since its last signal.
    pub has_called_from_handler: bool,
}

pub(super) struct Thread {
    pub id: i32,
    /// The robot is told that this is the thread's id.
    pub alias: i32,
    pub process: i32,
    pub activity: Activity,
    /// Whether a signal has been sent that the thread may have to be woken for.
    pub may_have_signal: bool,
    pub busy_loop: BusyLoop,
    pub spin: Option<Spin>,
    /// A debugger has made the thread repeat a call that was to time out then.
    pub resumed_deadline: Option<Duration>,
}

/// This stands in for a `signalfd`, whose readiness only its own process could see.
pub(super) struct SignalPipe {
    /// The robot knows the pipe by this descriptor.
    pub descriptor: i32,
    pub signals: SignalSet,
    pub writer: io::PipeWriter,
}

pub(super) struct Process {
    pub id: i32,
    /// The robot is told that this is the process's id.
    pub alias: i32,
    pub parent: i32,
    /// The robot is told that this is its process group. In truth all are in one, so that they die together.
    pub group: i32,
    /// This is a pidfd. It becomes readable when the process ends.
    pub handle: OwnedFd,
    pub status_file: File,
    /// This thread is in `vfork` until the process has run a program or ended.
    pub vfork_parent: Option<i32>,
    /// The process has asked for these signals with `sigwait` or the like.
    pub awaited_signals: SignalSet,
    pub signal_pipes: Vec<SignalPipe>,
    /// This is the host's descriptor of its standard input, which is asked about on every turn.
    pub standard_input: Option<Arc<OwnedFd>>,
}

/// A birth is a thread or a process that a thread has asked for, and that the host has not yet seen.
#[derive(Clone, Copy)]
pub(super) struct Birth {
    pub parent_thread: i32,
    pub is_vfork: bool,
}

/// This is a process that has ended, and that its parent may not have waited for.
#[derive(Clone, Copy)]
pub(super) struct Corpse {
    pub id: i32,
    pub parent: i32,
}

pub(super) struct Family {
    /// The host started this process.
    pub root: i32,
    /// The root has this alias.
    pub first_alias: i32,
    next_alias: i32,
    /// These are in the order of their births, as are the threads.
    pub processes: Vec<Process>,
    pub threads: Vec<Thread>,
    pub birth: Option<Birth>,
    corpses: Vec<Corpse>,
    cpu_of_the_dead: Duration,
}

impl Family {
    pub fn new(root: i32, entropy: &mut Entropy) -> io::Result<Family> {
        let first_alias = FIRST_ALIAS + 1 + entropy.below(ALIAS_RANGE) as i32;
        let mut family = Family {
            root,
            first_alias,
            next_alias: first_alias,
            processes: Vec::new(),
            threads: Vec::new(),
            birth: None,
            corpses: Vec::new(),
            cpu_of_the_dead: Duration::ZERO,
        };
        family.adopt(root)?;
        Ok(family)
    }

    pub fn thread_index(&self, id: i32) -> Option<usize> {
        self.threads.iter().position(|thread| thread.id == id)
    }

    /// Finds a thread by an id that the robot gave, which may be real or an alias.
    pub fn thread_named(&self, id: i32) -> Option<&Thread> {
        self.threads.iter().find(|thread| thread.id == id || thread.alias == id)
    }

    /// Finds a process by an id that the robot gave, which may be real or an alias.
    pub fn process_named(&self, id: i32) -> Option<&Process> {
        self.processes
            .iter()
            .find(|process| process.id == id || process.alias == id)
    }

    pub fn process_mut(&mut self, id: i32) -> Option<&mut Process> {
        self.processes.iter_mut().find(|process| process.id == id)
    }

    /// Returns the thread that made a call.
    pub fn caller(&mut self, call: &Call) -> Result<&mut Thread, Errno> {
        let index = self.thread_index(call.thread).ok_or(Errno::ESRCH)?;
        Ok(&mut self.threads[index])
    }

    /// Returns the process whose thread made a call.
    pub fn calling_process(&mut self, call: &Call) -> Result<&mut Process, Errno> {
        let id = self.caller(call)?.process;
        self.process_mut(id).ok_or(Errno::ESRCH)
    }

    pub fn threads_of(&mut self, process: i32) -> impl Iterator<Item = &mut Thread> {
        self.threads.iter_mut().filter(move |thread| thread.process == process)
    }

    /// Returns the host's own descriptor of a file that the calling process has open.
    pub fn borrow_file(&mut self, call: &Call, descriptor: i32) -> Result<Arc<OwnedFd>, Errno> {
        let process = self.calling_process(call)?;
        if descriptor == 0
            && let Some(file) = &process.standard_input
        {
            return Ok(file.clone());
        }
        let mut file = process.file(descriptor);
        // A process's pidfd stands for its first thread, which may have ended before the others.
        if file.as_ref().is_err_and(|errno| *errno == Errno::ESRCH) {
            let thread = open_handle(call.thread, PidfdFlags::from_bits_retain(libc::O_EXCL as u32))?;
            file = pidfd_getfd(thread, descriptor, PidfdGetfdFlags::empty()).map_err(to_errno);
        }
        let file = Arc::new(file?);
        if descriptor == 0 {
            process.standard_input = Some(file.clone());
        }
        Ok(file)
    }

    /// Adds a thread that the host has not seen before, with its process. Returns its index, unless it has gone.
    pub fn adopt(&mut self, id: i32) -> io::Result<Option<usize>> {
        let birth = self.birth.take();
        let Some(status_file) = Status::open(id)? else {
            return Ok(None);
        };
        let Some(status) = Status::read(&status_file) else {
            return Ok(None);
        };
        let alias = self.next_alias;
        self.next_alias = self.next_alias.checked_add(1).unwrap_or(FIRST_ALIAS);
        if status.process == id {
            let handle = match open_handle(id, PidfdFlags::empty()) {
                Ok(handle) => handle,
                Err(Errno::ESRCH) => return Ok(None),
                Err(errno) => return Err(errno.into()),
            };
            self.processes.push(Process {
                id,
                alias,
                parent: status.parent,
                group: self
                    .process_named(status.parent)
                    .map_or(self.first_alias, |parent| parent.group),
                handle,
                status_file,
                vfork_parent: birth.filter(|birth| birth.is_vfork).map(|birth| birth.parent_thread),
                awaited_signals: SignalSet::default(),
                signal_pipes: Vec::new(),
                standard_input: None,
            });
        }
        self.threads.push(Thread {
            id,
            alias,
            process: status.process,
            activity: Activity::Running,
            may_have_signal: false,
            busy_loop: BusyLoop::default(),
            spin: None,
            resumed_deadline: None,
        });
        Ok(Some(self.threads.len() - 1))
    }

    /// Looks under `/proc` for a thread or a child of this thread's that the host doesn't know.
    pub fn find_newborn(&self, parent: &Thread) -> io::Result<Option<i32>> {
        let folder = format!("/proc/{}/task", parent.process);
        let children = unless_gone(fs::read_to_string(format!("{folder}/{}/children", parent.id)))?.unwrap_or_default();
        let mut names: Vec<String> = children.split_ascii_whitespace().map(str::to_owned).collect();
        for entry in unless_gone(fs::read_dir(folder))?.into_iter().flatten().flatten() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
        let is_known = |id: i32| {
            self.thread_named(id).is_some()
                || self.process_named(id).is_some()
                || self.corpses.iter().any(|corpse| corpse.id == id)
        };
        Ok(names
            .iter()
            .filter_map(|name| name.parse().ok())
            .find(|id| !is_known(*id)))
    }

    /// Lets the thread go on that waits in `vfork` for this process, if one does.
    pub fn end_vfork(&mut self, process: i32) {
        let parent = self
            .process_mut(process)
            .and_then(|process| process.vfork_parent.take());
        if let Some(index) = parent.and_then(|parent| self.thread_index(parent))
            && matches!(self.threads[index].activity, Activity::InVfork)
        {
            self.threads[index].activity = Activity::Running;
        }
    }

    /// Takes a process that has ended off the list, and returns it.
    pub fn bury(&mut self, index: usize) -> Process {
        self.end_vfork(self.processes[index].id);
        let process = self.processes.remove(index);
        self.threads.retain(|thread| thread.process != process.id);
        self.cpu_of_the_dead += cpu_time(process.id);
        // The root is a subreaper, so orphans become its children.
        for orphan in self.processes.iter_mut().filter(|other| other.parent == process.id) {
            orphan.parent = self.root;
        }
        for orphan in self.corpses.iter_mut().filter(|other| other.parent == process.id) {
            orphan.parent = self.root;
        }
        self.corpses.push(Corpse {
            id: process.id,
            parent: process.parent,
        });
        process
    }

    /// Lists the processes that have ended, and have yet to be waited for.
    pub fn corpses(&mut self) -> &[Corpse] {
        self.corpses
            .retain(|corpse| nix::sys::signal::kill(nix::unistd::Pid::from_raw(corpse.id), None).is_ok());
        &self.corpses
    }

    pub fn cpu_used(&self) -> Duration {
        self.cpu_of_the_dead
            + self
                .processes
                .iter()
                .map(|process| cpu_time(process.id))
                .sum::<Duration>()
    }
}

impl Process {
    /// Returns the host's own descriptor of a file that the process has open.
    pub fn file(&self, descriptor: i32) -> Result<OwnedFd, Errno> {
        if descriptor < 0 {
            return Err(Errno::EBADF);
        }
        pidfd_getfd(&self.handle, descriptor, PidfdGetfdFlags::empty()).map_err(to_errno)
    }
}

fn open_handle(id: i32, flags: PidfdFlags) -> Result<OwnedFd, Errno> {
    pidfd_open(Pid::from_raw(id).ok_or(Errno::ESRCH)?, flags).map_err(to_errno)
}

pub(super) fn to_errno(error: impl Into<io::Error>) -> Errno {
    error.into().raw_os_error().map_or(Errno::EIO, Errno::from_raw)
}

/// A file under `/proc` that can't be read means that its thread has gone, unless the host is short of something.
fn unless_gone<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if is_shortage(&error) => Err(error),
        outcome => Ok(outcome.ok()),
    }
}
