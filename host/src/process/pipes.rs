//! This module has a robot's three pipes. The host never blocks on them, and keeps a bounded amount of what they bring.

use std::borrow::Cow;
use std::io::{self, PipeReader, PipeWriter, Read, Write, pipe};
use std::os::fd::{AsFd, BorrowedFd};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::system::bytes_waiting;

/// This much standard error is kept from one turn: the end of it, where a crash shows.
const ERROR_BYTES_PER_TURN: usize = 4096;
/// One read asks for at most this much.
const READ_BYTES: usize = 16 * 1024;
/// This many reads empty a full pipe.
const READS_PER_PIPEFUL: usize = 4;

/// This says whether a robot's own ends of its standard input and output block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PipeMode {
    Blocking,
    NonBlocking,
    /// They don't block, and the robot is known to sleep until its signal comes. Its reads of its input then tell the
    /// host nothing, and would be two thirds of its calls, so they go unwatched.
    ReadOnSignal,
}

/// These are the robot's ends of the pipes.
pub(super) struct StandardStreams {
    pub input: PipeReader,
    pub output: PipeWriter,
    pub error: PipeWriter,
}

/// This is what a robot has written to its standard error in a turn.
#[derive(Default)]
pub(crate) struct ErrorOutput {
    /// This is the end of it, which is all that is kept.
    pub tail: Vec<u8>,
    /// This counts the bytes that came before the tail.
    pub dropped_bytes: usize,
}

impl ErrorOutput {
    /// Returns what is kept. Its first word is dropped if that may be the end of a path, which could not be cut.
    pub fn text(&self) -> Cow<'_, str> {
        let first_space = self.tail.iter().position(u8::is_ascii_whitespace);
        let start = if self.dropped_bytes > 0 {
            first_space.unwrap_or(0)
        } else {
            0
        };
        String::from_utf8_lossy(&self.tail[start..])
    }

    fn total_bytes(&self) -> usize {
        self.dropped_bytes + self.tail.len()
    }

    fn append(&mut self, bytes: &[u8]) {
        self.tail.extend(bytes);
        let excess = self.tail.len().saturating_sub(ERROR_BYTES_PER_TURN);
        self.tail.drain(..excess);
        self.dropped_bytes += excess;
    }
}

/// These are the host's ends of the pipes, with what is on its way through them.
pub(super) struct Pipes {
    input_pipe: PipeWriter,
    /// This is the robot's end of its input. Holding it lets the host count what is unread, and spares it `SIGPIPE`.
    robots_input: PipeReader,
    /// This is the robot's end of its output. It is held for as long as the pipes may yet be made blocking.
    robots_output: Option<PipeWriter>,
    /// This is `None` once the robot has closed it.
    output_pipe: Option<PipeReader>,
    /// This is `None` once the robot has closed it.
    error_pipe: Option<PipeReader>,
    /// This is input that the pipe has had no room for.
    unsent: Vec<u8>,
    output: Vec<u8>,
    /// This much of `output` is an unfinished command from an earlier turn.
    carried_bytes: usize,
    errors: ErrorOutput,
    read_buffer: Box<[u8; READ_BYTES]>,
}

impl Pipes {
    /// Makes the pipes, and returns the host's ends and the robot's.
    pub fn new(mode: PipeMode) -> io::Result<(Pipes, StandardStreams)> {
        let (robots_input, input_pipe) = pipe()?;
        let (output_pipe, robots_output) = pipe()?;
        let (error_pipe, robots_error) = pipe()?;
        set_non_blocking(&input_pipe)?;
        set_non_blocking(&output_pipe)?;
        set_non_blocking(&error_pipe)?;
        if mode != PipeMode::Blocking {
            set_non_blocking(&robots_input)?;
            set_non_blocking(&robots_output)?;
        }
        let streams = StandardStreams {
            input: robots_input.try_clone()?,
            output: robots_output.try_clone()?,
            error: robots_error,
        };
        let pipes = Pipes {
            input_pipe,
            robots_input,
            robots_output: (mode != PipeMode::Blocking).then_some(robots_output),
            output_pipe: Some(output_pipe),
            error_pipe: Some(error_pipe),
            unsent: Vec::new(),
            output: Vec::new(),
            carried_bytes: 0,
            errors: ErrorOutput::default(),
            read_buffer: Box::new([0; READ_BYTES]),
        };
        Ok((pipes, streams))
    }

    /// Writes a turn's messages. A robot whose pipe is still full from an earlier turn misses them all, so that it
    /// never gets half a line. Returns whether it gets them.
    pub fn send(&mut self, messages: &[u8]) -> bool {
        self.flush_input();
        let has_room = self.unsent.is_empty();
        if has_room {
            self.unsent.extend(messages);
            self.flush_input();
        }
        has_room
    }

    /// Makes the robot's ends blocking, unless they are so already, or it is too late.
    pub fn make_blocking(&mut self) -> io::Result<()> {
        if let Some(robots_output) = self.robots_output.take() {
            fcntl(&self.robots_input, FcntlArg::F_SETFL(OFlag::empty()))?;
            fcntl(&robots_output, FcntlArg::F_SETFL(OFlag::empty()))?;
        }
        Ok(())
    }

    /// Leaves the robot's ends as they are from now on.
    pub fn keep_mode(&mut self) {
        self.robots_output = None;
    }

    /// Counts the bytes that the robot has yet to read.
    pub fn unread_bytes(&self) -> usize {
        bytes_waiting(self.robots_input.as_fd()) + self.unsent.len()
    }

    /// Moves what can be moved without waiting, taking at most `byte_allowance` bytes of output in a turn. Returns
    /// whether anything moved.
    pub fn pump(&mut self, byte_allowance: usize) -> bool {
        let amounts = |pipes: &Pipes| [pipes.unsent.len(), pipes.output.len(), pipes.errors.total_bytes()];
        let before = amounts(self);
        self.flush_input();
        // Most turns bring nothing, and one poll is quicker than two reads.
        let [has_output, has_errors] = self.poll_output_and_errors();
        if has_output {
            self.read_output(byte_allowance);
        }
        if has_errors {
            self.read_errors();
        }
        amounts(self) != before
    }

    /// Says whether this turn's output has used up the allowance.
    pub fn is_flooded(&self, byte_allowance: usize) -> bool {
        self.output.len() >= self.carried_bytes + byte_allowance
    }

    /// Returns what the robot has written and the host has not yet taken as commands.
    pub fn output(&self) -> &[u8] {
        &self.output
    }

    /// Forgets the first `bytes` of the output, and carries the rest over to the next turn.
    pub fn consume_output(&mut self, bytes: usize) {
        self.output.drain(..bytes);
        self.carried_bytes = self.output.len();
    }

    pub fn take_errors(&mut self) -> ErrorOutput {
        std::mem::take(&mut self.errors)
    }

    /// Lists the pipes that are worth waiting on.
    pub fn output_pipes(&self, byte_allowance: usize) -> impl Iterator<Item = BorrowedFd<'_>> {
        let output_pipe = if self.is_flooded(byte_allowance) {
            None
        } else {
            self.output_pipe.as_ref()
        };
        output_pipe.into_iter().chain(&self.error_pipe).map(AsFd::as_fd)
    }

    fn poll_output_and_errors(&self) -> [bool; 2] {
        let (Some(output), Some(errors)) = (&self.output_pipe, &self.error_pipe) else {
            return [true; 2];
        };
        let mut entries = [output, errors].map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLIN));
        let has_failed = poll(&mut entries, PollTimeout::ZERO).is_err();
        entries.map(|entry| has_failed || entry.any() != Some(false))
    }

    fn flush_input(&mut self) {
        if !self.unsent.is_empty() {
            let written = self.input_pipe.write(&self.unsent).unwrap_or(0);
            self.unsent.drain(..written);
        }
    }

    fn read_output(&mut self, byte_allowance: usize) {
        loop {
            let room = (self.carried_bytes + byte_allowance).saturating_sub(self.output.len());
            let bytes = read_available(&mut self.output_pipe, &mut self.read_buffer[..room.min(READ_BYTES)]);
            self.output.extend(bytes);
            if bytes.len() < READ_BYTES {
                break;
            }
        }
    }

    /// Reads at most one pipeful, so that a flood of errors can't hold the host here.
    fn read_errors(&mut self) {
        for _ in 0..READS_PER_PIPEFUL {
            let bytes = read_available(&mut self.error_pipe, &mut self.read_buffer[..]);
            self.errors.append(bytes);
            if bytes.len() < READ_BYTES {
                break;
            }
        }
    }
}

pub(crate) fn set_non_blocking(pipe: &impl AsFd) -> io::Result<()> {
    fcntl(pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    Ok(())
}

/// Reads what is there, if anything, and closes the pipe at its end.
fn read_available<'a>(pipe: &mut Option<PipeReader>, buffer: &'a mut [u8]) -> &'a [u8] {
    let Some(reader) = pipe else {
        return &[];
    };
    // A read of no bytes would look like the end of the pipe.
    if buffer.is_empty() {
        return &[];
    }
    match reader.read(buffer) {
        Ok(0) => {
            *pipe = None;
            &[]
        }
        Ok(count) => &buffer[..count],
        Err(_) => &[],
    }
}
