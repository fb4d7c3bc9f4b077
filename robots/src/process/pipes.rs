//! A robot's three pipes. The host never blocks on them, and keeps a bounded amount of what comes through.

use std::io::{self, PipeReader, PipeWriter, Read, Write, pipe};
use std::os::fd::{AsFd, BorrowedFd};

use nix::fcntl::{FcntlArg, OFlag, fcntl};

use super::system::{self, Streams};

/// How much standard error is kept from one turn: the end of it, where a crash shows.
const ERROR_BYTES: usize = 4096;
const READ_BYTES: usize = 16 * 1024;

pub(super) struct Pipes {
    input: PipeWriter,
    /// The robot's end of its input. Holding it lets the host count what is unread, and spares it `SIGPIPE`.
    input_end: PipeReader,
    /// `None` once the robot has closed it.
    output: Option<PipeReader>,
    error: Option<PipeReader>,
    unsent: Vec<u8>,
    said: Vec<u8>,
    /// How much of `said` is an unfinished command from an earlier turn.
    carried: usize,
    errors: Vec<u8>,
    errors_dropped: usize,
    buffer: Box<[u8; READ_BYTES]>,
}

fn never_block(pipe: &impl AsFd) -> io::Result<()> {
    Ok(fcntl(pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK)).map(drop)?)
}

/// Reads what is there, if anything, and closes the pipe at its end.
fn read_some<'a>(pipe: &mut Option<PipeReader>, buffer: &'a mut [u8]) -> &'a [u8] {
    match pipe.as_mut().filter(|_| !buffer.is_empty()).map(|pipe| pipe.read(buffer)) {
        Some(Ok(0)) => *pipe = None,
        Some(Ok(count)) => return &buffer[..count],
        Some(Err(_)) | None => {}
    }
    &[]
}

impl Pipes {
    /// The host's ends, and the robot's.
    pub fn new(blocking: bool) -> io::Result<(Pipes, Streams)> {
        let ((input_end, input), (output, output_end), (error, error_end)) = (pipe()?, pipe()?, pipe()?);
        never_block(&input).and(never_block(&output)).and(never_block(&error))?;
        if !blocking {
            never_block(&input_end).and(never_block(&output_end))?;
        }
        let streams = (input_end.try_clone()?, output_end, error_end);
        let (output, error, buffer) = (Some(output), Some(error), Box::new([0; READ_BYTES]));
        let (unsent, said, errors) = Default::default();
        Ok((
            Pipes { input, input_end, output, error, unsent, said, carried: 0, errors, errors_dropped: 0, buffer },
            streams,
        ))
    }

    /// Writes a batch. A robot whose pipe is still full from an earlier one misses it whole, never half a line.
    pub fn send(&mut self, batch: &[u8]) {
        self.flush();
        if self.unsent.is_empty() {
            self.unsent.extend(batch);
            self.flush();
        }
    }

    fn flush(&mut self) {
        if !self.unsent.is_empty() {
            let written = self.input.write(&self.unsent).unwrap_or(0);
            self.unsent.drain(..written);
        }
    }

    /// How many bytes the robot has yet to read.
    pub fn unread(&self) -> usize {
        system::bytes_waiting(self.input_end.as_fd()) + self.unsent.len()
    }

    /// Moves what can be moved without waiting, taking at most `allowance` bytes of output in a turn.
    pub fn pump(&mut self, allowance: usize) {
        self.flush();
        loop {
            let room = (self.carried + allowance).saturating_sub(self.said.len()).min(READ_BYTES);
            let read = read_some(&mut self.output, &mut self.buffer[..room]);
            self.said.extend(read);
            if read.len() < READ_BYTES {
                break;
            }
        }
        // One pipeful at a time, so that a flood of errors can't hold the host here.
        for _ in 0..4 {
            let read = read_some(&mut self.error, &mut self.buffer[..]);
            self.errors.extend(read);
            let excess = self.errors.len().saturating_sub(ERROR_BYTES);
            self.errors.drain(..excess);
            self.errors_dropped += excess;
            if read.len() < READ_BYTES {
                break;
            }
        }
    }

    pub fn is_flooded(&self, allowance: usize) -> bool {
        self.said.len() >= self.carried + allowance
    }

    /// What the robot has written and the host has not yet taken as commands.
    pub fn output(&self) -> &[u8] {
        &self.said
    }

    pub fn consume(&mut self, bytes: usize) {
        self.said.drain(..bytes);
        self.carried = self.said.len();
    }

    pub fn take_errors(&mut self) -> (Vec<u8>, usize) {
        (std::mem::take(&mut self.errors), std::mem::take(&mut self.errors_dropped))
    }

    /// The pipes that are worth waiting on.
    pub fn outputs(&self, allowance: usize) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.output.iter().filter(move |_| !self.is_flooded(allowance)).chain(&self.error).map(AsFd::as_fd)
    }
}
