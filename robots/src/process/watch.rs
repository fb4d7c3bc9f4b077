//! What a robot's processes and threads are doing, as Linux shows it under `/proc`. See proc(5).

use std::cell::Cell;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use super::is_shortage;
use super::system::cpu_time;

/// The most threads that are watched. A robot with more always looks busy.
const MOST_THREADS: usize = 512;

/// What a thread is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Doing {
    Running,
    /// Waiting in read, select, poll or epoll.
    Reading,
    /// In a plain sleep.
    Sleeping,
    AwaitingSignal,
    /// Waiting for a lock, a child or the like, or stopped.
    Parked,
    Dead,
    /// The system refuses to tell.
    Hidden,
}

/// One look at a robot.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Survey {
    pub has_exited: bool,
    pub is_blind: bool,
    /// Every thread was waiting, all at the same moment.
    pub is_asleep: bool,
    /// It is asleep, and new input would wake it.
    pub is_listening: bool,
    /// It handles its signal, and is not inside the handler.
    pub is_outside_handler: bool,
    pub running_threads: usize,
}

/// The fields of `stat` that matter here.
#[derive(Clone, Copy, Debug, Default)]
struct Stat {
    state: u8,
    /// Clock ticks used by children that have been waited for.
    reaped_ticks: u64,
    threads: usize,
    started: u64,
    blocked: u64,
    caught: u64,
}

struct Thread {
    process: i32,
    id: i32,
    stat_file: File,
    syscall_file: File,
    children_file: File,
    stat: Stat,
    doing: Doing,
    children: Vec<i32>,
}

/// The threads of a robot and of all its descendants, each process's first thread before its others.
pub(super) struct Watch {
    root: i32,
    threads: Vec<Thread>,
    files: ProcFiles,
}

/// Opens what is under `/proc`. A file that won't open usually means that its thread has gone, but if the cause is a
/// shortage then the robot is being misjudged, so that cause is kept.
#[derive(Default)]
struct ProcFiles {
    shortage: Cell<Option<io::Error>>,
}

impl ProcFiles {
    fn keep_shortage<T>(&self, outcome: io::Result<T>) -> Option<T> {
        match outcome {
            Ok(opened) => return Some(opened),
            Err(error) if is_shortage(&error) => self.shortage.set(Some(error)),
            Err(_) => {}
        }
        None
    }

    fn open(&self, path: String) -> Option<File> {
        self.keep_shortage(File::open(path))
    }

    fn check(&self) -> io::Result<()> {
        self.shortage.take().map_or(Ok(()), Err)
    }
}

fn read<T>(file: &File, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let mut buffer = [0; 4096];
    let length = file.read_at(&mut buffer, 0).ok()?;
    // In `stat`, the program's name comes first, in brackets, and may be any bytes.
    let start = buffer[..length].iter().rposition(|byte| *byte == b')').map_or(0, |bracket| bracket + 1);
    parse(str::from_utf8(&buffer[start..length]).ok()?)
}

fn parse_stat(text: &str) -> Option<Stat> {
    let mut fields = text.split_ascii_whitespace();
    let state = *fields.next()?.as_bytes().first()?;
    let mut after = |skipped: usize| fields.nth(skipped)?.parse::<u64>().ok();
    // Fields 16, 17, 20, 22, 32 and 34.
    let (reaped_ticks, threads) = (after(12)? + after(0)?, after(2)? as usize);
    Some(Stat { state, reaped_ticks, threads, started: after(1)?, blocked: after(9)?, caught: after(1)? })
}

fn parse_children(text: &str) -> impl Iterator<Item = i32> {
    text.split_ascii_whitespace().filter_map(|child| child.parse().ok())
}

#[cfg(target_os = "linux")]
fn parse_syscall(text: &str) -> Option<Doing> {
    use nix::libc::*;
    let mut fields = text.split_ascii_whitespace();
    // "running" and -1 both mean that it is in no call.
    let Some(call) = fields.next()?.parse::<c_long>().ok().filter(|call| *call >= 0) else {
        return Some(Doing::Running);
    };
    // select and poll with no descriptors are how Perl and others sleep.
    let sleeps_if_zero = |count: Option<&str>| if count == Some("0x0") { Doing::Sleeping } else { Doing::Reading };
    #[allow(non_upper_case_globals)]
    Some(match call {
        SYS_read | SYS_readv | SYS_epoll_pwait | SYS_epoll_pwait2 | SYS_io_uring_enter | SYS_splice => Doing::Reading,
        SYS_pselect6 => sleeps_if_zero(fields.next()),
        SYS_ppoll => sleeps_if_zero(fields.nth(1)),
        #[cfg(target_arch = "x86_64")]
        SYS_select => sleeps_if_zero(fields.next()),
        #[cfg(target_arch = "x86_64")]
        SYS_poll => sleeps_if_zero(fields.nth(1)),
        #[cfg(target_arch = "x86_64")]
        SYS_epoll_wait => Doing::Reading,
        SYS_nanosleep | SYS_clock_nanosleep => Doing::Sleeping,
        SYS_rt_sigtimedwait => Doing::AwaitingSignal,
        // It has more to say as soon as the host has made room.
        SYS_write | SYS_writev => Doing::Running,
        _ => Doing::Parked,
    })
}

#[cfg(not(target_os = "linux"))]
fn parse_syscall(_: &str) -> Option<Doing> {
    None
}

impl Thread {
    fn open(files: &ProcFiles, process: i32, id: i32) -> Option<Thread> {
        let open = |name: &str| files.open(format!("/proc/{process}/task/{id}/{name}"));
        let (stat_file, children_file) = (open("stat")?, open("children")?);
        let stat = read(&stat_file, parse_stat)?;
        // A process that has ended belongs to root, and its `syscall` no longer opens.
        let syscall_file = open("syscall").or_else(|| open("stat").filter(|_| stat.state == b'Z'))?;
        let children = read(&children_file, |text| Some(parse_children(text).collect()))?;
        Some(Thread { process, id, stat_file, syscall_file, children_file, stat, doing: Doing::Running, children })
    }

    /// Looks again. Returns false if the thread has gone, or its children are not those on record.
    fn refresh(&mut self, debugged: bool) -> bool {
        let Some(stat) = read(&self.stat_file, parse_stat) else { return false };
        self.stat = stat;
        self.doing = match stat.state {
            b'S' => read(&self.syscall_file, parse_syscall).unwrap_or(Doing::Hidden),
            b'T' | b't' if !debugged => Doing::Parked,
            b'Z' | b'X' => Doing::Dead,
            _ => {
                self.doing = Doing::Running;
                return true;
            }
        };
        read(&self.children_file, |text| Some(parse_children(text).eq(self.children.iter().copied()))) == Some(true)
    }

    fn handles(&self, signal: i32) -> bool {
        // `stat` shows the first 31 signals only.
        self.doing != Doing::Dead
            && (signal > 31 || self.stat.caught >> (signal - 1) & 1 == 1 || self.doing == Doing::AwaitingSignal)
    }
}

impl Watch {
    /// `None` if the system doesn't show these things.
    pub fn new(root: i32) -> io::Result<Option<Watch>> {
        let files = ProcFiles::default();
        let thread = Thread::open(&files, root, root);
        files.check()?;
        Ok(thread.map(|thread| Watch { root, threads: vec![thread], files }))
    }

    /// Fails if a shortage has spoilt any look at the robot since the last call.
    pub fn check(&self) -> io::Result<()> {
        self.files.check()
    }

    fn list_again(&mut self) {
        let (mut threads, mut processes) = (Vec::new(), vec![self.root]);
        while let Some(process) = processes.pop() {
            let listing = self.files.keep_shortage(std::fs::read_dir(format!("/proc/{process}/task")));
            let entries = listing.into_iter().flatten().flatten();
            let others =
                entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(|id| *id != process);
            for id in std::iter::once(process).chain(others).take(MOST_THREADS - threads.len()) {
                if let Some(thread) = Thread::open(&self.files, process, id) {
                    processes.extend(&thread.children);
                    threads.push(thread);
                }
            }
        }
        // The children of a robot that has just died are no longer below it, but must still be found and killed.
        if threads.first().is_some_and(|root| root.stat.state != b'Z' || root.stat.threads > 1) {
            self.threads = threads;
        }
    }

    fn leaders(&self) -> impl Iterator<Item = &Thread> {
        self.threads.iter().filter(|thread| thread.id == thread.process)
    }

    /// Whether every thread and every child that those on the list know of is on it too.
    fn is_complete(&self) -> bool {
        self.leaders().map(|leader| leader.stat.threads).sum::<usize>() == self.threads.len()
            && self.threads.iter().map(|thread| thread.children.len()).sum::<usize>() + 1 == self.leaders().count()
    }

    /// Looks at every thread. A `debugged` robot that is stopped counts as running.
    pub fn survey(&mut self, signal: Option<i32>, debugged: bool) -> Survey {
        // Threads are looked at one by one, and one may wake another meanwhile. It can't without using CPU time.
        let cpu_before = (self.threads.len() > 1).then(|| self.cpu());
        let is_intact = self.threads.iter_mut().all(|thread| thread.refresh(debugged));
        let root = &self.threads[0];
        if root.doing == Doing::Dead && root.stat.threads == 1 {
            return Survey { has_exited: true, ..Survey::default() };
        }
        if !is_intact || !self.is_complete() {
            self.list_again();
            return Survey::default();
        }
        let count = |doing| self.threads.iter().filter(|thread| thread.doing == doing).count();
        let running_threads = count(Doing::Running);
        let is_asleep = running_threads == 0 && cpu_before.is_none_or(|before| before == self.cpu());
        let is_outside_handler = signal.is_some_and(|signal| {
            let mut handlers = self.leaders().filter(|leader| leader.handles(signal)).peekable();
            handlers.peek().is_some()
                && handlers.all(|leader| signal > 31 || leader.stat.blocked >> (signal - 1) & 1 == 0)
        });
        let is_listening =
            is_asleep && (is_outside_handler || (count(Doing::Reading) > 0 && count(Doing::Sleeping) == 0));
        Survey {
            has_exited: false,
            is_blind: count(Doing::Hidden) > 0,
            is_asleep,
            is_listening,
            is_outside_handler,
            running_threads,
        }
    }

    /// Lists the processes that, at the last survey, would take `signal` rather than die of it.
    pub fn handlers(&self, signal: i32, processes: &mut Vec<i32>) {
        processes.clear();
        processes.extend(self.leaders().filter(|leader| leader.handles(signal)).map(|leader| leader.process));
    }

    /// The CPU time of the living processes.
    pub fn cpu(&self) -> Duration {
        self.leaders().map(|leader| cpu_time(leader.process)).sum()
    }

    /// The same, with that of the children that have come and gone. `stat` counts in hundredths of a second.
    pub fn cpu_with_the_dead(&mut self) -> Duration {
        self.list_again();
        self.cpu() + Duration::from_millis(10 * self.leaders().map(|leader| leader.stat.reaped_ticks).sum::<u64>())
    }

    /// How long the threads have run, or waited for a CPU to run on.
    pub fn time_awake(&self) -> Duration {
        let awake = |thread: &Thread| {
            let file = self.files.open(format!("/proc/{}/task/{}/schedstat", thread.process, thread.id))?;
            read(&file, |text| {
                text.split_ascii_whitespace().take(2).map(|ns| ns.parse::<u64>().ok()).sum::<Option<u64>>()
            })
        };
        Duration::from_nanos(self.threads.iter().filter_map(awake).sum())
    }

    /// How many bytes the processes have read and written, and in how many calls they read.
    pub fn traffic(&self) -> (u64, u64) {
        let of = |leader: &Thread| {
            read(&self.files.open(format!("/proc/{}/io", leader.process))?, |text| {
                let mut counts = text.split_ascii_whitespace().filter_map(|word| word.parse::<u64>().ok());
                Some((counts.next()? + counts.next()?, counts.next()?))
            })
        };
        self.leaders().filter_map(of).fold((0, 0), |sum, (bytes, reads)| (sum.0 + bytes, sum.1 + reads))
    }

    /// The descendants that still exist. An open `stat` file stops working when its process goes, so a number that
    /// has passed to another process is never among them.
    pub fn survivors(&mut self) -> Vec<i32> {
        self.list_again();
        let exists = |leader: &&Thread| {
            read(&leader.stat_file, parse_stat).is_some_and(|stat| stat.started == leader.stat.started)
        };
        self.leaders().skip(1).filter(exists).map(|leader| leader.process).collect()
    }
}
