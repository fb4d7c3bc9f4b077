use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish};
use rebattle_analyzer::shrink::{Failure, length, shrink};
use rebattle_analyzer::sources;
use rebattle_analyzer::words::counted;
use rebattle_recorder::{FileFormat, Scenario};

use super::Out;
use crate::arguments::OutputArguments;
use crate::error::Result;
use crate::signals::Interrupt;
use crate::status::Status;
use crate::terminal::shown;

/// Make a failing game as small as it can be while it still fails in the same way
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rebattle shrink match.rbl -o small.rbl -- sh -c '! rebattle dump {} --events | grep -q death'"
)]
pub struct Shrink {
    /// The log that fails
    log: PathBuf,
    /// Which game [default: the first that fails on its own]
    #[arg(long, value_name = "G")]
    game: Option<u32>,
    /// Stop after so many seconds, and keep the best so far
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    time_limit: u32,
    #[command(flatten)]
    output: OutputArguments,
    /// The command that fails, with {} for the log [default: the same invariant must break]
    #[arg(last = true)]
    command: Vec<OsString>,
}

fn size(scenario: &Scenario) -> String {
    let counts = [
        (scenario.start.robots.len(), "robot"),
        (length(scenario) as usize, "tick"),
        (scenario.script.len(), "command"),
    ];
    counts.map(|(count, noun)| counted(count as u64, noun)).join(", ")
}

impl Shrink {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        // Any word of the command may name a file that the command reads.
        let inputs = Vec::from_iter(self.command.iter().map(PathBuf::from).chain([self.log.clone()]));
        let destination = self.output.claim(FileFormat::Log, &inputs)?;
        let (log, interrupt) = (sources::open_one(&self.log, None)?, Interrupt::catch()?);
        let deadline = Instant::now() + Duration::from_secs(self.time_limit.into());
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let mut keep_going = |best: Option<&Scenario>| {
            best.into_iter()
                .for_each(|best| spinner.set_message(format!("down to {}", size(best))));
            interrupt.keep_going() && Instant::now() < deadline
        };
        // Candidates on which the engine panics are expected.
        let usual_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(|_| {}));
        let shrunk = shrink(&log, self.game, &self.command, &mut keep_going);
        std::panic::set_hook(usual_hook);
        let (shrunk, is_complete) = (shrunk?, keep_going(None));
        drop(spinner);

        destination.write_bytes(&shrunk.bytes)?;
        let failure = match shrunk.failure {
            Failure::Status(status) => format!("the command still ends with {status}"),
            Failure::Invariant(invariant) => format!("it still breaks the invariant {invariant:?}"),
            Failure::Panic => "the engine still panics on it".into(),
        };
        let (game, ticks) = (
            shrunk.scenario.header.first_game,
            (
                shrunk.scenario.start.game.next_tick(),
                shrunk.scenario.last_tick.unwrap_or(0),
            ),
        );
        writeln!(
            out,
            "wrote {}: {} (game {game}, ticks {}..{})",
            shown(&self.output.output),
            size(&shrunk.scenario),
            ticks.0,
            ticks.1
        )?;
        writeln!(
            out,
            "{failure}; {} tried{}",
            counted(shrunk.tries, "candidate"),
            if is_complete { "" } else { ", and then it was stopped" }
        )?;
        Ok(interrupt.status())
    }
}
