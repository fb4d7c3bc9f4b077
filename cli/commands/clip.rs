//! `rebattle clip` cuts a part of a log into a log of its own.

use std::path::PathBuf;
use std::slice;

use rebattle_analyzer::{cut, sources};
use rebattle_recorder::FileFormat;

use super::Out;
use crate::arguments::{OutputArguments, PartArguments};
use crate::error::Result;
use crate::status::Status;
use crate::writing::announce;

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
        let destination = self.output.claim(FileFormat::Log, slice::from_ref(&self.log))?;
        let log = sources::open_one(&self.log, None)?;
        let selection = self.part.selection().of_one_game(&log)?;
        let clipped = cut::clip(&log, selection, cut::Detail::of(&log), destination.open_log()?)?;
        announce(&destination, out)?;
        Ok(Status::of_damage(&self.log, &clipped.damage))
    }
}
