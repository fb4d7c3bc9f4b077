//! `rebattle completions` prints a script that lets a shell complete the command line.

use std::io::Write;

use clap::CommandFactory;

use super::Out;
use crate::error::Result;
use crate::status::Status;

/// Print a shell's completions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle completions bash > rebattle.bash")]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Rebattle::command(), "rebattle", &mut script);
        out.write_all(&script)?;
        Ok(Status::Fine)
    }
}
