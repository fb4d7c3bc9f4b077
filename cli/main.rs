//! The `rebattle` command: arguments, output and exit statuses. Each subcommand has a file in `commands/`.

mod arguments;
mod commands;
mod error;
mod hints;
mod signals;
mod status;
mod table;
mod terminal;
mod writing;

use std::io::{BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

use status::Status;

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
    command: commands::Command,
}

fn main() -> ExitCode {
    let command = Rebattle::parse().command;
    let mut out = BufWriter::with_capacity(64 * 1024, std::io::stdout());
    let outcome = signals::survive_file_size_limit().and_then(|()| command.run(&mut out));
    let flushed = out.flush().or_else(|cause| {
        if cause.kind() == ErrorKind::BrokenPipe {
            Ok(())
        } else {
            Err(cause)
        }
    });
    outcome
        .and_then(|status| Ok(flushed.map(|()| status)?))
        .unwrap_or_else(Status::of_error)
        .into()
}
