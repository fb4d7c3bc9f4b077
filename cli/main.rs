//! The `rebattle` command parses arguments, prints, and sets the exit status. The libraries do the work.
//!
//! Each subcommand has a file in `commands/`, whose `mod.rs` says how to add one.

mod arguments;
mod commands;
mod confinement;
mod console;
mod error;
mod hints;
mod signals;
mod status;
mod table;
mod terminal;
mod writing;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

use commands::{Command, Out};
use error::Result;
use status::Status;

const OUTPUT_BUFFER_BYTES: usize = 64 * 1024;

#[global_allocator]
static ALLOCATOR: rebattle_host::ExitWhenOutOfMemory = rebattle_host::ExitWhenOutOfMemory;

/// Records, verifies and charts robot battles: RealTimeBattle's game, on a deterministic engine.
#[derive(Parser)]
#[command(
    name = "rebattle",
    version,
    after_help = "Start with: rebattle demo\n\n\
    Exit status: 0 fine; 1 differs; 2 wrong usage or unreadable input; 3 damaged or unfinished."
)]
struct Rebattle {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let command = Rebattle::parse().command;
    let status = run(command).unwrap_or_else(Status::of_error);
    ExitCode::from(status)
}

fn run(command: Command) -> Result<Status> {
    signals::survive_file_size_limit()?;
    let mut out = BufWriter::with_capacity(OUTPUT_BUFFER_BYTES, io::stdout());
    let outcome = command.run(&mut out);
    // What a subcommand printed before it failed is still shown, and its error counts before one in flushing.
    let flushed = flush_if_still_read(&mut out);
    let status = outcome?;
    flushed?;
    Ok(status)
}

/// Flushes standard output. The work is done by now, so a reader that has gone away doesn't change the status.
fn flush_if_still_read(out: &mut Out) -> io::Result<()> {
    match out.flush() {
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}
