//! This module prepares each program that a robot runs, between its exec and its first instruction.
//!
//! The host traces the process only for that moment, so a debugger can still attach later. See ptrace(2).

use std::thread::sleep;
use std::time::Duration;

use nix::errno::Errno;
use nix::libc::{self, user_regs_struct};
use nix::sys::ptrace::{self, AddressType, Options};
use nix::sys::signal::Signal;
use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid, waitpid};
use nix::unistd::Pid;

use super::super::stand_in::SharedClock;
use super::entropy::Entropy;
use super::memory::{Memory, PAGE_BYTES, TimeFormat, WORD_BYTES};
use super::sleep_program;
use crate::hosting::Clock;

/// A 64-bit program runs with this code segment.
const CODE_SEGMENT_OF_64_BITS: u64 = 0x33;
/// This is the instruction `syscall`, as the low bytes of a word.
const SYSCALL_INSTRUCTION: libc::c_long = 0x050f;
/// The kernel puts this many random bytes where `AT_RANDOM` points.
const RANDOM_BYTES: usize = 16;
/// The stack begins at least this far below its top, which leaves room for any usual environment. The kernel has
/// mapped 128 KiB more than the environment takes.
const LEAST_STACK_DEPTH: u64 = 64 * 1024;
const STACK_SHIFTS: u64 = 3000;
const STACK_ALIGNMENT: u64 = 16;
const HEAP_SHIFTS: u64 = 256;
const MAPPING_SHIFTS: u64 = 4096;
/// This is the pause between looks at a thread whose id may change under the host.
const POLL_PAUSE: Duration = Duration::from_micros(50);

/// This is a process that the host is tracing, and that has stopped. Dropping it kills the process, which may be
/// only half prepared.
pub(super) struct Stopped {
    id: Pid,
    /// It gets these back when it goes on.
    registers: user_regs_struct,
    /// This signal arrived while it was being traced, and is delivered when it goes on.
    deferred_signal: Option<Signal>,
    is_released: bool,
}

/// Makes a thread that is held in an exec stop as soon as that call is over.
pub(super) fn stop_after_exec(thread: i32) -> Result<(), Errno> {
    let thread = Pid::from_raw(thread);
    ptrace::seize(thread, Options::PTRACE_O_EXITKILL)?;
    ptrace::interrupt(thread)
}

impl Stopped {
    /// Waits for a traced thread to stop after an exec, in which it takes on its process's id. Fails if it has died.
    pub fn after_exec(thread: i32, process: i32) -> Result<Stopped, Errno> {
        let status = if thread == process {
            wait_for_stop(Pid::from_raw(thread), WaitPidFlag::empty())?
        } else {
            wait_for_either([thread, process].map(Pid::from_raw))?
        };
        let id = status.pid().ok_or(Errno::ESRCH)?;
        Ok(Stopped {
            id,
            registers: ptrace::getregs(id)?,
            deferred_signal: intercepted_signal(status),
            is_released: false,
        })
    }

    /// Says whether the exec succeeded.
    pub fn has_new_program(&self) -> bool {
        self.registers.rax == 0
    }

    pub fn is_64_bit(&self) -> bool {
        self.registers.cs == CODE_SEGMENT_OF_64_BITS
    }

    /// Makes the new program's random bytes and addresses come from the seed, and maps the shared clock, which the
    /// process has open by this descriptor. In lockstep that takes the place of the kernel's vDSO.
    pub fn seed(&mut self, entropy: &mut Entropy, clock_descriptor: i32, clock: Clock) -> Result<(), Errno> {
        let heap = self.make_call(libc::SYS_brk, &[0])?;
        self.make_call(libc::SYS_brk, &[heap + PAGE_BYTES * entropy.below(HEAP_SHIFTS)])?;
        // The mapping is longer than its file, so that it shifts all that is mapped later.
        let length = SharedClock::BYTES + PAGE_BYTES * entropy.below(MAPPING_SHIFTS);
        let access = (libc::PROT_READ | libc::PROT_WRITE | libc::PROT_EXEC) as u64;
        let vdso = self.make_call(
            libc::SYS_mmap,
            &[0, length, access, libc::MAP_SHARED as u64, clock_descriptor as u64],
        )?;

        let memory = Memory::of(self.id.as_raw());
        let mut start = StartOfStack::read(memory, self.registers.rsp)?;
        let mut stack_top = None;
        for entry in start.auxiliary_vector() {
            match entry[0] {
                libc::AT_SYSINFO_EHDR if clock == Clock::Lockstep => entry[1] = vdso,
                libc::AT_RANDOM => memory.write(entry[1], &entropy.bytes(RANDOM_BYTES))?,
                // The program's name is the topmost thing on the stack.
                libc::AT_EXECFN => stack_top = Some(entry[1].next_multiple_of(PAGE_BYTES)),
                _ => {}
            }
        }
        // Where the stack begins would otherwise depend on the length of the environment.
        let depth = LEAST_STACK_DEPTH + STACK_ALIGNMENT * entropy.below(STACK_SHIFTS);
        if let Some(top) = stack_top
            && top - depth + start.bytes() <= self.registers.rsp
        {
            self.registers.rsp = top - depth;
        }
        memory.write_words(self.registers.rsp, &start.words)
    }

    /// Makes the process sleep for this long and exit, instead of running its new program.
    pub fn replace_by_sleep(&mut self, length: Duration) -> Result<(), Errno> {
        let (words, _) = sleep_program::MACHINE_CODE.as_chunks();
        for (index, word) in words.iter().enumerate() {
            let address = self.registers.rip + WORD_BYTES * index as u64;
            ptrace::write(self.id, address as AddressType, libc::c_long::from_le_bytes(*word))?;
        }
        let time = TimeFormat::Timespec.words(length);
        self.registers.rdi = self.put_on_stack(time.len(), &time)?;
        self.registers.rsi = self.registers.rdi;
        Ok(())
    }

    /// Closes a descriptor in the process. The filter passes a `close` of 0 to the host, and would never return, so 0 stays open.
    pub fn close(&mut self, descriptor: i32) -> Result<(), Errno> {
        if descriptor == 0 {
            return Ok(());
        }
        self.make_call(libc::SYS_close, &[descriptor as u64]).map(drop)
    }

    /// Copies words to the unused part of the stack, this many words below its start, and returns their address.
    pub fn put_on_stack(&self, depth_in_words: usize, words: &[u64]) -> Result<u64, Errno> {
        let address = self.registers.rsp - WORD_BYTES * depth_in_words as u64;
        Memory::of(self.id.as_raw()).write_words(address, words)?;
        Ok(address)
    }

    /// Makes the process carry out one system call, which must be one that its filter allows.
    pub fn make_call(&mut self, number: libc::c_long, arguments: &[u64]) -> Result<u64, Errno> {
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(0);
        let registers = user_regs_struct {
            rax: number as u64,
            orig_rax: u64::MAX,
            rdi: argument(0),
            rsi: argument(1),
            rdx: argument(2),
            r10: argument(3),
            r8: argument(4),
            r9: argument(5),
            ..self.registers
        };
        let code = self.registers.rip as AddressType;
        let original_code = ptrace::read(self.id, code)?;
        ptrace::write(self.id, code, SYSCALL_INSTRUCTION)?;
        ptrace::setregs(self.id, registers)?;
        let result = self.step_over_call();
        ptrace::write(self.id, code, original_code)?;
        match result? as i64 {
            error @ -4095..0 => Err(Errno::from_raw(-error as i32)),
            value => Ok(value as u64),
        }
    }

    /// Lets the process go on, untraced.
    pub fn release(mut self) {
        // These fail only if the process has been killed.
        _ = ptrace::setregs(self.id, self.registers);
        _ = ptrace::detach(self.id, self.deferred_signal);
        self.is_released = true;
    }

    /// Steps until the instruction has been carried out, since a signal may stop the process before it.
    fn step_over_call(&mut self) -> Result<u64, Errno> {
        loop {
            ptrace::step(self.id, None)?;
            let status = wait_for_stop(self.id, WaitPidFlag::empty())?;
            if let Some(signal) = intercepted_signal(status) {
                self.deferred_signal = Some(signal);
            } else if let registers = ptrace::getregs(self.id)?
                && registers.rip != self.registers.rip
            {
                return Ok(registers.rax);
            }
        }
    }
}

impl Drop for Stopped {
    fn drop(&mut self) {
        if !self.is_released {
            _ = nix::sys::signal::kill(self.id, Signal::SIGKILL);
        }
    }
}

/// Passes a process that died while it was traced on to its real parent, which can't wait for it until then.
pub(super) fn release_corpse(process: i32) {
    while waitpid(Pid::from_raw(process), Some(WaitPidFlag::__WALL)) == Err(Errno::EINTR) {}
}

/// This is what the kernel puts at the start of a stack: a count, the arguments, the environment, and then the
/// auxiliary vector, which is pairs of a key and a value. See getauxval(3).
struct StartOfStack {
    words: Vec<u64>,
    vector_start: usize,
}

impl StartOfStack {
    fn read(memory: Memory, address: u64) -> Result<StartOfStack, Errno> {
        let mut words = Vec::new();
        loop {
            let next = address + WORD_BYTES * words.len() as u64;
            words.extend(memory.read_words(next, ((PAGE_BYTES - next % PAGE_BYTES) / WORD_BYTES) as usize)?);
            if let Some(start) = StartOfStack::parse(&words) {
                return Ok(start);
            }
        }
    }

    /// Returns `None` if the words end before the auxiliary vector does.
    fn parse(words: &[u64]) -> Option<StartOfStack> {
        // Both lists of pointers end with a null.
        let environment_start = 1 + words[0] as usize + 1;
        let variables = words.get(environment_start..)?.iter().position(|word| *word == 0)?;
        let vector_start = environment_start + variables + 1;
        let mut entries = words.get(vector_start..)?.chunks_exact(2);
        let last_entry = entries.position(|entry| entry[0] == libc::AT_NULL)?;
        Some(StartOfStack {
            words: words[..vector_start + 2 * (last_entry + 1)].to_vec(),
            vector_start,
        })
    }

    fn auxiliary_vector(&mut self) -> impl Iterator<Item = &mut [u64]> {
        self.words[self.vector_start..].chunks_exact_mut(2)
    }

    fn bytes(&self) -> u64 {
        WORD_BYTES * self.words.len() as u64
    }
}

/// Waits for a stop. A death gives `ECHILD`, and leaves the process to be waited for.
fn wait_for_stop(id: Pid, flags: WaitPidFlag) -> Result<WaitStatus, Errno> {
    loop {
        match waitid(Id::Pid(id), WaitPidFlag::WSTOPPED | WaitPidFlag::__WALL | flags) {
            Err(Errno::EINTR) => {}
            outcome => return outcome,
        }
    }
}

fn wait_for_either(ids: [Pid; 2]) -> Result<WaitStatus, Errno> {
    loop {
        match ids.map(|id| wait_for_stop(id, WaitPidFlag::WNOHANG)) {
            [Ok(status), _] | [_, Ok(status)] if status != WaitStatus::StillAlive => return Ok(status),
            [Err(errno), Err(_)] => return Err(errno),
            _ => sleep(POLL_PAUSE),
        }
    }
}

/// Returns the signal that a process was about to get, unless its stop is the host's own doing.
fn intercepted_signal(status: WaitStatus) -> Option<Signal> {
    match status {
        WaitStatus::PtraceEvent(_, signal, 0) | WaitStatus::Stopped(_, signal) if signal != Signal::SIGTRAP => {
            Some(signal)
        }
        _ => None,
    }
}
