//! This module builds and installs the seccomp filter, which decides what becomes of each system call. See seccomp(2).
//!
//! A call is allowed, or passed to the supervisor (see `calls`), or answered on the spot. Any call that is not listed
//! fails with `ENOSYS`, as on a kernel that lacks it, so programs fall back on older ones.

use nix::errno::Errno;
use nix::libc::{self, c_long};

use super::Terms;
use super::calls::{CLOCK_TRAPS, TRAPS};
use super::harmless::HARMLESS_CALLS;
use super::image::Stopped;
use crate::hosting::Clock;
use crate::process::PipeMode;

const AUDIT_ARCH_X86_64: u32 = 0xc000_003e;
// These are offsets in `seccomp_data`.
const NUMBER_OFFSET: u32 = 0;
const ARCHITECTURE_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
const TRAP: u32 = libc::SECCOMP_RET_USER_NOTIF;
/// The call does nothing, and returns 0.
const PRETEND: u32 = libc::SECCOMP_RET_ERRNO;

const fn fail(errno: Errno) -> u32 {
    libc::SECCOMP_RET_ERRNO | errno as u32
}

/// An exception applies to a call if one of its arguments has one of these values. The kernel reads only the low half
/// of each of these arguments, and so does the filter.
struct Exception {
    number: c_long,
    argument: u32,
    values: &'static [u32],
    action: u32,
}

const fn when(number: c_long, argument: u32, values: &'static [u32], action: u32) -> Exception {
    Exception {
        number,
        argument,
        values,
        action,
    }
}

const F_SETOWN_EX: u32 = 15;
const HARMLESS_IOCTLS: [u32; 7] = [
    libc::FIONBIO as u32,
    libc::FIOASYNC as u32,
    libc::FIOCLEX as u32,
    libc::FIONCLEX as u32,
    libc::TCGETS as u32,
    libc::TCGETS2 as u32,
    libc::TIOCGWINSZ as u32,
];
/// These would send signals to, or hold up, other processes.
const HARMFUL_FCNTLS: [u32; 3] = [F_SETOWN_EX, libc::F_SETLEASE as u32, libc::F_NOTIFY as u32];
const HARMLESS_PRCTLS: [u32; 3] = [
    libc::PR_SET_NAME as u32,
    libc::PR_GET_NAME as u32,
    libc::PR_SET_PTRACER as u32,
];

const EXCEPTIONS: [Exception; 11] = [
    // The host keeps its own descriptor of standard input.
    when(libc::SYS_close, 0, &[0], TRAP),
    when(libc::SYS_close_range, 0, &[0], TRAP),
    when(libc::SYS_dup2, 1, &[0], TRAP),
    when(libc::SYS_dup3, 1, &[0], TRAP),
    when(libc::SYS_ioctl, 1, &HARMLESS_IOCTLS, ALLOW),
    when(libc::SYS_fcntl, 1, &[libc::F_SETOWN as u32], TRAP),
    when(libc::SYS_fcntl, 1, &HARMFUL_FCNTLS, fail(Errno::EINVAL)),
    when(libc::SYS_prctl, 0, &HARMLESS_PRCTLS, ALLOW),
    // A process may read and lower its own limits, and no other's.
    when(libc::SYS_prlimit64, 0, &[0], ALLOW),
    // With this flag, these two are `fstat`, and name no path.
    when(libc::SYS_newfstatat, 3, &[libc::AT_EMPTY_PATH as u32], ALLOW),
    when(libc::SYS_statx, 2, &[libc::AT_EMPTY_PATH as u32], ALLOW),
];

/// These could reach other processes, or hide this one from the host. Programs give up if they fail, and lose nothing
/// if they have no effect.
const PRETENDED_CALLS: [c_long; 7] = [
    libc::SYS_prctl,
    libc::SYS_setpriority,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
    libc::SYS_sync,
    libc::SYS_syncfs,
];

/// Landlock does not guard extended attributes. Programs expect that a file system may lack them.
const ATTRIBUTE_CALLS: [c_long; 12] = [
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_getxattr,
    libc::SYS_lgetxattr,
    libc::SYS_fgetxattr,
    libc::SYS_listxattr,
    libc::SYS_llistxattr,
    libc::SYS_flistxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
];

/// Installs the filter in a process. Returns the descriptor, in that process, from which calls can be received.
pub(super) fn install(process: &mut Stopped, terms: &Terms) -> Result<i32, Errno> {
    let code = compile(terms);
    let code_address = process.put_on_stack(code.len(), &code)?;
    let program_address = process.put_on_stack(code.len() + 2, &[code.len() as u64, code_address])?;
    // Once the host has received a call, only a fatal signal ends it. The host decides what any other signal does.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
    let arguments = [libc::SECCOMP_SET_MODE_FILTER.into(), flags, program_address];
    Ok(process.make_call(libc::SYS_seccomp, &arguments)? as i32)
}

/// Returns the filter in classic BPF, a word for each instruction. The first rule that matches decides.
fn compile(terms: &Terms) -> Vec<u64> {
    // A 32-bit call has other numbers, and would slip past every rule.
    let mut code = vec![
        load(ARCHITECTURE_OFFSET),
        compare_and_skip(AUDIT_ARCH_X86_64, 1, 0),
        give(libc::SECCOMP_RET_KILL_PROCESS),
        load(NUMBER_OFFSET),
    ];
    // A robot that could talk to others must not wake before it is let, so all its reads are watched.
    if !terms.has_company {
        code.extend(allow_unwatched_reads(terms.pipe_mode));
    }
    for exception in &EXCEPTIONS {
        let mut body = vec![load(ARGUMENTS_OFFSET + 8 * exception.argument)];
        for &value in exception.values {
            body.extend([compare_and_skip(value, 0, 1), give(exception.action)]);
        }
        body.push(load(NUMBER_OFFSET));
        code.push(compare_and_skip(exception.number as u32, 0, body.len() as u8));
        code.extend(body);
    }
    let clock_action = if terms.clock == Clock::Lockstep { TRAP } else { ALLOW };
    add_rules(&mut code, TRAPS.iter().map(|trap| trap.number), TRAP);
    add_rules(&mut code, CLOCK_TRAPS.iter().map(|trap| trap.number), clock_action);
    add_rules(&mut code, HARMLESS_CALLS.iter().copied(), ALLOW);
    add_rules(&mut code, PRETENDED_CALLS, PRETEND);
    add_rules(&mut code, ATTRIBUTE_CALLS, fail(Errno::EOPNOTSUPP));
    code.push(give(fail(Errno::ENOSYS)));
    code
}

/// Returns the rule for those reads of standard input that would be slow to watch. If one blocks, a look shows that.
fn allow_unwatched_reads(pipe_mode: PipeMode) -> Vec<u64> {
    let verdict = match pipe_mode {
        PipeMode::NonBlocking => return Vec::new(),
        PipeMode::ReadOnSignal => vec![give(ALLOW)],
        // A shell reads a byte at a time, which makes a hundred calls a turn.
        PipeMode::Blocking => vec![load(ARGUMENTS_OFFSET + 16), compare_and_skip(1, 0, 1), give(ALLOW)],
    };
    let verdict_length = verdict.len() as u8;
    let mut code = vec![
        compare_and_skip(libc::SYS_read as u32, 0, verdict_length + 3),
        load(ARGUMENTS_OFFSET),
        compare_and_skip(0, 0, verdict_length),
    ];
    code.extend(verdict);
    code.push(load(NUMBER_OFFSET));
    code
}

fn add_rules(code: &mut Vec<u64>, numbers: impl IntoIterator<Item = c_long>, action: u32) {
    for number in numbers {
        code.extend([compare_and_skip(number as u32, 0, 1), give(action)]);
    }
}

fn load(offset: u32) -> u64 {
    instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0, offset)
}

/// Compares what was loaded with a value, and skips as many instructions as the outcome says.
fn compare_and_skip(value: u32, if_equal: u8, if_not: u8) -> u64 {
    instruction(libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K, if_equal, if_not, value)
}

fn give(action: u32) -> u64 {
    instruction(libc::BPF_RET | libc::BPF_K, 0, 0, action)
}

/// Lays out a `sock_filter`.
fn instruction(operation: u32, if_true: u8, if_false: u8, operand: u32) -> u64 {
    u64::from(operation) | u64::from(if_true) << 16 | u64::from(if_false) << 24 | u64::from(operand) << 32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_call_is_listed_twice() {
        let mut numbers = Vec::from_iter(TRAPS.iter().chain(CLOCK_TRAPS).map(|trap| trap.number));
        numbers.extend(HARMLESS_CALLS.iter().chain(&PRETENDED_CALLS).chain(&ATTRIBUTE_CALLS));
        numbers.sort();
        let repeated = numbers.windows(2).find(|pair| pair[0] == pair[1]);
        assert_eq!(repeated, None);
    }
}
