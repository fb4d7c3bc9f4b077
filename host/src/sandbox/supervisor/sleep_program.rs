//! This module stands in for the system's `sleep` program, which a shell robot runs on nearly every tick.
//!
//! Loading its libraries takes two milliseconds, far longer than the rest of a turn. So the process is made as usual,
//! but then runs a few instructions that do what the program would.

use std::path::Path;
use std::time::Duration;

use super::listener::Call;

const PATHS: [&str; 2] = ["/usr/bin/sleep", "/bin/sleep"];

/// This sleeps for the `timespec` to which `rdi` and `rsi` both point, and then exits with 0.
pub(super) const MACHINE_CODE: [u8; 24] = [
    0xb8, 35, 0, 0, 0, // mov eax, SYS_nanosleep
    0x0f, 0x05, // syscall
    0x85, 0xc0, // test eax, eax
    0x75, 0xf5, // jnz to the start
    0x31, 0xff, // xor edi, edi
    0xb8, 231, 0, 0, 0, // mov eax, SYS_exit_group
    0x0f, 0x05, // syscall
    0, 0, 0, 0,
];

/// Returns how long an `execve` of this path would sleep, if it is `sleep` with one plain number of seconds.
pub(super) fn length_of(call: &Call, path: &Path) -> Option<Duration> {
    if call.number != nix::libc::SYS_execve || !PATHS.iter().any(|known| path == Path::new(known)) {
        return None;
    }
    let [_name, argument, 0] = call.memory().read_words(call.arguments[1], 3).ok()?[..] else {
        return None;
    };
    parse_seconds(call.memory().read_path(argument).ok()?.to_str()?)
}

/// Units, signs and exponents are left to the real program, as are lengths that a `timespec` may not hold.
fn parse_seconds(text: &str) -> Option<Duration> {
    const LONGEST: f64 = 1e9;

    if !text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        return None;
    }
    let seconds: f64 = text.parse().ok()?;
    (seconds <= LONGEST).then(|| Duration::from_secs_f64(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_number_is_taken() {
        assert_eq!(parse_seconds("2"), Some(Duration::from_secs(2)));
        assert_eq!(parse_seconds(".05"), Some(Duration::from_millis(50)));
        for text in [
            "",
            ".",
            "1m",
            "-1",
            "1e3",
            "inf",
            "--help",
            "1.2.3",
            "99999999999999999999999",
        ] {
            assert_eq!(parse_seconds(text), None, "{text}");
        }
    }
}
