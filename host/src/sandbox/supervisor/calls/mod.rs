//! This module lists the system calls that the supervisor answers, each with the function that does.
//!
//! A function that has read a call's arguments from memory may only let it proceed if the kernel will check them again.
//! Another thread could change that memory meanwhile.

mod identity;
mod input;
mod lifecycle;
mod metadata;
mod paths;
mod private_files;
mod proc_files;
mod readiness;
mod renaming;
mod signalling;
mod sleeping;
mod sockets;
mod time;
mod timer_calls;

use std::time::Duration;

use nix::errno::Errno;
use nix::libc::{self, c_long};

pub(super) use readiness::{SelectSets, clear_poll_results};
pub(super) use time::show_clock;

use super::Supervisor;
use super::listener::{Call, Reply};
use super::wait::{Awaited, Wait};
use crate::remark::Refusal;

/// The host remembers this many refusals.
const KEPT_REFUSALS: usize = 16;

/// This is what the supervisor does with a call.
pub(super) enum Answer {
    Reply(Reply),
    Hold(Box<Wait>),
    /// The function has replied itself.
    Given,
}

/// An error is what the robot's call fails with.
type Answered = Result<Answer, Errno>;

const PROCEED: Answered = Ok(Answer::Reply(Reply::Proceed));
const SUCCEED: Answered = Ok(Answer::Reply(Reply::SUCCESS));

fn give(value: impl Into<i64>) -> Answered {
    Ok(Answer::Reply(Reply::Value(value.into())))
}

pub(super) struct Trap {
    pub number: c_long,
    answer: fn(&mut Supervisor, &Call) -> Answered,
}

const fn trap(number: c_long, answer: fn(&mut Supervisor, &Call) -> Answered) -> Trap {
    Trap { number, answer }
}

/// The filter passes these calls on under either clock.
pub(super) const TRAPS: &[Trap] = &[
    trap(libc::SYS_read, input::read),
    trap(libc::SYS_readv, input::read),
    trap(libc::SYS_ioctl, input::ioctl),
    trap(libc::SYS_getrandom, input::getrandom),
    trap(libc::SYS_open, paths::open),
    trap(libc::SYS_openat, paths::open),
    trap(libc::SYS_creat, paths::open),
    trap(libc::SYS_mkdir, paths::make_folder),
    trap(libc::SYS_mkdirat, paths::make_folder),
    trap(libc::SYS_unlink, paths::unlink),
    trap(libc::SYS_unlinkat, paths::unlink),
    trap(libc::SYS_rename, renaming::rename),
    trap(libc::SYS_renameat, renaming::rename),
    trap(libc::SYS_renameat2, renaming::rename),
    trap(libc::SYS_link, renaming::link),
    trap(libc::SYS_linkat, renaming::link),
    trap(libc::SYS_stat, paths::look_up),
    trap(libc::SYS_lstat, paths::look_up),
    trap(libc::SYS_newfstatat, paths::look_up),
    trap(libc::SYS_statx, paths::look_up),
    trap(libc::SYS_access, paths::look_up),
    trap(libc::SYS_faccessat, paths::look_up),
    trap(libc::SYS_faccessat2, paths::look_up),
    trap(libc::SYS_chmod, metadata::change_mode),
    trap(libc::SYS_fchmod, metadata::change_mode),
    trap(libc::SYS_fchmodat, metadata::change_mode),
    trap(libc::SYS_chown, metadata::pretend_change),
    trap(libc::SYS_lchown, metadata::pretend_change),
    trap(libc::SYS_fchown, metadata::pretend_change),
    trap(libc::SYS_fchownat, metadata::pretend_change),
    trap(libc::SYS_utime, metadata::pretend_change),
    trap(libc::SYS_utimes, metadata::pretend_change),
    trap(libc::SYS_utimensat, metadata::pretend_change),
    trap(libc::SYS_socket, sockets::socket),
    trap(libc::SYS_socketpair, sockets::socket),
    trap(libc::SYS_bind, sockets::bind),
    trap(libc::SYS_connect, sockets::connect),
    trap(libc::SYS_clone, lifecycle::clone),
    trap(libc::SYS_fork, lifecycle::clone),
    trap(libc::SYS_vfork, lifecycle::clone),
    trap(libc::SYS_set_robust_list, lifecycle::start_thread),
    trap(libc::SYS_execve, lifecycle::exec),
    trap(libc::SYS_execveat, lifecycle::exec),
    trap(libc::SYS_exit, lifecycle::exit_thread),
    trap(libc::SYS_getpid, identity::process_id),
    trap(libc::SYS_gettid, identity::thread_id),
    trap(libc::SYS_getppid, identity::parent_id),
    trap(libc::SYS_getpgrp, identity::group_id),
    trap(libc::SYS_getpgid, identity::group_id),
    trap(libc::SYS_getsid, identity::group_id),
    trap(libc::SYS_setpgid, identity::set_group),
    trap(libc::SYS_setsid, identity::set_group),
    trap(libc::SYS_sched_getaffinity, identity::cores),
    trap(libc::SYS_sysinfo, identity::system_information),
    trap(libc::SYS_kill, signalling::kill),
    trap(libc::SYS_tkill, signalling::kill_thread),
    trap(libc::SYS_tgkill, signalling::kill_thread),
    trap(libc::SYS_rt_sigqueueinfo, signalling::queue_signal),
];

/// The filter passes these calls on in lockstep. Under the real-time clock the kernel carries them out.
pub(super) const CLOCK_TRAPS: &[Trap] = &[
    trap(libc::SYS_clock_gettime, time::read_clock),
    trap(libc::SYS_gettimeofday, time::read_clock),
    trap(libc::SYS_time, time::read_clock),
    trap(libc::SYS_times, time::read_clock),
    trap(libc::SYS_getrusage, time::read_clock),
    trap(libc::SYS_futex, sleeping::futex),
    trap(libc::SYS_nanosleep, sleeping::nanosleep),
    trap(libc::SYS_clock_nanosleep, sleeping::clock_nanosleep),
    trap(libc::SYS_sched_yield, sleeping::give_way),
    trap(libc::SYS_pause, sleeping::pause),
    trap(libc::SYS_rt_sigsuspend, sleeping::pause),
    trap(libc::SYS_rt_sigtimedwait, signalling::await_signal),
    trap(libc::SYS_signalfd, signalling::signalfd),
    trap(libc::SYS_signalfd4, signalling::signalfd),
    trap(libc::SYS_wait4, lifecycle::await_child),
    trap(libc::SYS_waitid, lifecycle::await_child),
    trap(libc::SYS_recvfrom, input::receive),
    trap(libc::SYS_recvmsg, input::receive),
    trap(libc::SYS_accept, input::receive),
    trap(libc::SYS_accept4, input::receive),
    trap(libc::SYS_poll, readiness::poll),
    trap(libc::SYS_ppoll, readiness::poll),
    trap(libc::SYS_select, readiness::select),
    trap(libc::SYS_pselect6, readiness::select),
    trap(libc::SYS_epoll_wait, readiness::epoll),
    trap(libc::SYS_epoll_pwait, readiness::epoll),
    trap(libc::SYS_epoll_pwait2, readiness::epoll),
    trap(libc::SYS_alarm, timer_calls::alarm),
    trap(libc::SYS_setitimer, timer_calls::set_interval_timer),
    trap(libc::SYS_getitimer, timer_calls::get_interval_timer),
    trap(libc::SYS_timer_create, timer_calls::create_posix_timer),
    trap(libc::SYS_timer_delete, timer_calls::delete_posix_timer),
    trap(libc::SYS_timer_settime, timer_calls::set_timer),
    trap(libc::SYS_timer_gettime, timer_calls::get_timer),
    trap(libc::SYS_timer_getoverrun, timer_calls::count_overruns),
    trap(libc::SYS_timerfd_create, timer_calls::create_timer_file),
    trap(libc::SYS_timerfd_settime, timer_calls::set_timer),
    trap(libc::SYS_timerfd_gettime, timer_calls::get_timer),
];

/// Decides what becomes of a call.
pub(super) fn answer(supervisor: &mut Supervisor, call: &Call) -> Answered {
    // The filter passes these on only for some of their arguments.
    match call.number {
        libc::SYS_fcntl => return signalling::set_owner(supervisor, call),
        libc::SYS_close | libc::SYS_close_range | libc::SYS_dup2 | libc::SYS_dup3 => {
            return input::replace_standard_input(supervisor, call);
        }
        _ => {}
    }
    let mut traps = TRAPS.iter().chain(CLOCK_TRAPS);
    let trap = traps.find(|trap| trap.number == call.number).ok_or(Errno::ENOSYS)?;
    (trap.answer)(supervisor, call)
}

impl Supervisor {
    /// Remembers something that the robot has been refused, in case it goes on to fail.
    fn refuse(&mut self, refusal: Refusal) {
        self.refusals.retain(|earlier| *earlier != refusal);
        if self.refusals.len() == KEPT_REFUSALS {
            self.refusals.remove(0);
        }
        self.refusals.push(refusal);
    }

    /// Counts a call that has found nothing and will not wait. Returns when it may return, unless that is at once.
    fn delay_empty_poll(&mut self, call: &Call) -> Result<Option<Duration>, Errno> {
        let cost = self.family.caller(call)?.busy_loop.count_empty_poll();
        Ok((!cost.is_zero()).then(|| self.clock.after(cost)))
    }

    /// Lets a call proceed that will find nothing, but first lets the robot's other threads run.
    fn give_way(&mut self, call: &Call) -> Answered {
        let deadline = self.delay_empty_poll(call)?.unwrap_or(self.clock.now());
        Ok(Answer::Hold(Wait::new(call, Awaited::ItsTurn, Some(deadline))))
    }
}
