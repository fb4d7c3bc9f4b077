//! `rebattle dump` prints what a log holds as JSON Lines.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use rebattle_analyzer::dump::{Wanted, dump};
use rebattle_analyzer::sources;
use rebattle_log::{Damage, Log};

use super::Out;
use crate::arguments::PartArguments;
use crate::error::{Error, Result};
use crate::status::Status;

/// Print a log's ticks, messages or events as JSON Lines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle dump match.rbl --game 1 --robot hunter --messages --ticks 5s..5.2s")]
pub struct Dump {
    /// A log, ours or the original's
    log: PathBuf,
    #[command(flatten)]
    part: PartArguments,
    /// Only this robot, by its label, name or number
    #[arg(long, value_name = "R")]
    robot: Option<String>,
    /// A line for each message in either direction, and for standard error
    #[arg(long)]
    messages: bool,
    /// A line for each event
    #[arg(long)]
    events: bool,
    /// Which sequence, of a text log that has several
    #[arg(long, value_name = "N")]
    sequence: Option<u32>,
}

impl Dump {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let log = sources::open_one(&self.log, self.sequence)?;
        let wanted = self.wanted(&log)?;
        match dump_and_flush(&log, &wanted, out) {
            Ok(damage) => Ok(Status::of_damage(&self.log, &damage)),
            // The reader, such as `head`, has had all that it wanted.
            Err(Error::Output(cause)) if cause.kind() == ErrorKind::BrokenPipe => Ok(Status::Fine),
            Err(error) => Err(error),
        }
    }

    fn wanted(&self, log: &Log) -> Result<Wanted> {
        let robot = match &self.robot {
            Some(name) => Some(sources::find_robot(&log.header, name)?),
            None => None,
        };
        Ok(Wanted {
            selection: self.part.selection(),
            robot,
            messages: self.messages,
            events: self.events,
        })
    }
}

/// Prints every line, so that any warning of damage comes after the last of them.
fn dump_and_flush(log: &Log, wanted: &Wanted, out: &mut Out) -> Result<Damage> {
    let damage = dump(log, wanted, out)?;
    out.flush()?;
    Ok(damage)
}
