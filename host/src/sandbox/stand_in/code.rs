//! This module has the library's machine code. The host only copies it, and never runs it.
#![allow(unsafe_code)]

use nix::libc;

/// The code lies this far into the library, after its tables.
pub(super) const CODE_OFFSET: usize = 2048;
/// The dials lie this far into the library. Writing near code is slow, so they have a page of their own.
pub(super) const DIALS_OFFSET: usize = 4096;
/// A dial is three words, in nanoseconds: what it last showed, what it may not reach without the host, and how far a
/// reading moves it on.
pub(super) const DIAL_BYTES: usize = 24;

const DATE_CLOCKS: u32 = 1 << libc::CLOCK_REALTIME | 1 << libc::CLOCK_REALTIME_COARSE | 1 << libc::CLOCK_TAI;
const UPTIME_CLOCKS: u32 = 1 << libc::CLOCK_MONOTONIC
    | 1 << libc::CLOCK_MONOTONIC_RAW
    | 1 << libc::CLOCK_MONOTONIC_COARSE
    | 1 << libc::CLOCK_BOOTTIME;

/// Each function starts this far after the one before.
const FUNCTION_BYTES: usize = 128;
const CODE_BYTES: usize = 5 * FUNCTION_BYTES;

/// This is a function that the library offers.
pub(super) struct Export {
    pub name: &'static str,
    /// Whether it has the version that programs expect of the kernel's functions.
    pub is_kernels: bool,
}

/// These are in the order of their code.
pub(super) const EXPORTS: [Export; 4] = [
    Export {
        name: "__vdso_clock_gettime",
        is_kernels: true,
    },
    Export {
        name: "__vdso_gettimeofday",
        is_kernels: true,
    },
    Export {
        name: "__vdso_time",
        is_kernels: true,
    },
    // This is `std::random_device::_M_getval()`.
    Export {
        name: "_ZNSt13random_device9_M_getvalEv",
        is_kernels: false,
    },
];

pub(super) fn offset_of_export(index: usize) -> usize {
    CODE_OFFSET + index * FUNCTION_BYTES
}

pub(super) fn machine_code() -> &'static [u8] {
    unsafe extern "C" {
        safe static rebattle_stand_in_code: [u8; CODE_BYTES];
    }
    &rebattle_stand_in_code
}

// Each function makes the system call of its name for whatever it can't answer alone.
std::arch::global_asm!(
    r#"
    .pushsection .rodata
    .balign {function_bytes}
    .globl rebattle_stand_in_code
    .hidden rebattle_stand_in_code
rebattle_stand_in_code:
.Lstand_in_start:

    # clock_gettime(edi: clock, rsi: timespec)
    cmp edi, 31
    ja 3f
    xor ecx, ecx
    mov eax, {date_clocks}
    bt eax, edi
    jc 2f
    mov ecx, {dial_bytes}
    mov eax, {uptime_clocks}
    bt eax, edi
    jnc 3f
2:  call .Lstand_in_read_dial
    jnc 3f
    mov [rsi], rax
    mov [rsi + 8], rdx
    xor eax, eax
    ret
3:  mov eax, {clock_gettime}
    syscall
    ret
    .balign {function_bytes}

    # gettimeofday(rdi: timeval, rsi: time zone)
    test rdi, rdi
    jz 3f
    test rsi, rsi
    jnz 3f
    xor ecx, ecx
    call .Lstand_in_read_dial
    jnc 3f
    mov [rdi], rax
    mov eax, edx
    xor edx, edx
    mov ecx, 1000
    div ecx
    mov [rdi + 8], rax
    xor eax, eax
    ret
3:  mov eax, {gettimeofday}
    syscall
    ret
    .balign {function_bytes}

    # time(rdi: where to put it too)
    xor ecx, ecx
    call .Lstand_in_read_dial
    jnc 3f
    test rdi, rdi
    jz 2f
    mov [rdi], rax
2:  ret
3:  mov eax, {time}
    syscall
    ret
    .balign {function_bytes}

    # random_device::_M_getval() returns four bytes from getrandom.
    push 0
    mov rdi, rsp
    mov esi, 4
    xor edx, edx
    mov eax, {getrandom}
    syscall
    pop rax
    ret
    .balign {function_bytes}

    # This reads the dial at the offset in rcx. It sets the carry, with seconds in rax and nanoseconds in rdx, unless
    # the dial has reached its limit.
.Lstand_in_read_dial:
    lea r8, [rip + .Lstand_in_start + {dials_from_code}]
    mov rax, [r8 + rcx]
    add rax, [r8 + rcx + 16]
    cmp rax, [r8 + rcx + 8]
    jnc 2f
    mov [r8 + rcx], rax
    xor edx, edx
    mov ecx, 1000000000
    div rcx
    stc
2:  ret
    .balign {function_bytes}
    .popsection
    "#,
    function_bytes = const FUNCTION_BYTES,
    date_clocks = const DATE_CLOCKS,
    uptime_clocks = const UPTIME_CLOCKS,
    dial_bytes = const DIAL_BYTES,
    dials_from_code = const DIALS_OFFSET - CODE_OFFSET,
    clock_gettime = const libc::SYS_clock_gettime,
    gettimeofday = const libc::SYS_gettimeofday,
    time = const libc::SYS_time,
    getrandom = const libc::SYS_getrandom,
);
