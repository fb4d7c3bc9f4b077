use std::io::Write;
use std::path::PathBuf;

use rebattle_analyzer::{Result, cut, sources};

use super::Out;
use crate::arguments::{OutputArguments, PartArguments};
use crate::status::Status;
use crate::terminal::shown;

/// Cut a game, or some of its ticks, into a log that stands alone and keeps their numbers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle clip match.rbl --game 2 --ticks 5s..8s -o moment.rbl")]
pub struct Clip {
    /// The log to cut from
    log: PathBuf,
    #[command(flatten)]
    part: PartArguments,
    #[command(flatten)]
    output: OutputArguments,
}

impl Clip {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let log = sources::open_one(&self.log, None)?;
        let (damage, _) =
            cut::clip(&log, self.part.selection().of_one_game(&log)?, log.header.full_detail, self.output.log()?)?;
        writeln!(out, "wrote {}", shown(&self.output.output))?;
        Ok(Status::of_damage(&self.log, &damage))
    }
}
