use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use rebattle_analyzer::dump::{Wanted, dump};
use rebattle_analyzer::sources;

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
        let robot = self
            .robot
            .map(|robot| sources::find_robot(&log.header, &robot))
            .transpose()?;
        let wanted = Wanted {
            selection: self.part.selection(),
            robot,
            messages: self.messages,
            events: self.events,
        };
        match dump(&log, &wanted, out)
            .map_err(Error::from)
            .and_then(|damage| Ok(out.flush().map(|()| damage)?))
        {
            // The reader, such as `head`, has had all that it wanted.
            Err(Error::Output(cause)) if cause.kind() == ErrorKind::BrokenPipe => Ok(Status::Fine),
            outcome => Ok(Status::of_damage(&self.log, &outcome?)),
        }
    }
}
