//! `rebattle shrink` makes a failing game smaller, and shows its progress meanwhile.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish};
use rebattle_analyzer::shrink::{Criterion, Failure, ScenarioSize, ShrinkObserver, shrink};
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

impl Shrink {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let destination = self.output.claim(FileFormat::Log, &self.inputs())?;
        let log = sources::open_one(&self.log, None)?;
        let interrupt = Interrupt::catch()?;
        let mut progress = ShrinkProgress {
            interrupt: &interrupt,
            deadline: Instant::now() + Duration::from_secs(self.time_limit.into()),
            spinner: ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear),
        };
        // Candidates on which the engine panics are expected.
        let shrunk = without_panic_messages(|| shrink(&log, self.game, self.criterion(), &mut progress))?;
        let was_stopped = !progress.keep_going();
        // This clears the spinner before anything is printed.
        drop(progress);

        destination.write_bytes(&shrunk.bytes)?;
        writeln!(
            out,
            "wrote {}: {} ({})",
            shown(&self.output.output),
            describe_size(&shrunk.scenario),
            describe_ticks(&shrunk.scenario)
        )?;
        let tries = counted(shrunk.tries, "candidate");
        let ending = if was_stopped { ", and then it was stopped" } else { "" };
        writeln!(out, "{}; {tries} tried{ending}", describe_failure(shrunk.failure))?;
        Ok(interrupt.status())
    }

    /// Returns the files that the output must not replace. Any word of the command may name a file that it reads.
    fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs: Vec<PathBuf> = self.command.iter().map(PathBuf::from).collect();
        inputs.push(self.log.clone());
        inputs
    }

    fn criterion(&self) -> Criterion<'_> {
        if self.command.is_empty() {
            Criterion::Invariants
        } else {
            Criterion::Command(&self.command)
        }
    }
}

/// This shows the best game so far, and stops the shrink at a signal or at the time limit.
struct ShrinkProgress<'a> {
    interrupt: &'a Interrupt,
    deadline: Instant,
    spinner: ProgressBar,
}

impl ShrinkObserver for ShrinkProgress<'_> {
    fn show_best(&mut self, best: &Scenario) {
        self.spinner.set_message(format!("down to {}", describe_size(best)));
    }

    fn keep_going(&mut self) -> bool {
        self.interrupt.keep_going() && Instant::now() < self.deadline
    }
}

/// Does some work, during which a panic prints nothing.
fn without_panic_messages<T>(work: impl FnOnce() -> T) -> T {
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let outcome = work();
    std::panic::set_hook(usual_hook);
    outcome
}

fn describe_size(scenario: &Scenario) -> String {
    let size = ScenarioSize::of(scenario);
    let robots = counted(size.robots as u64, "robot");
    let ticks = counted(size.ticks.into(), "tick");
    let commands = counted(size.commands as u64, "command");
    format!("{robots}, {ticks}, {commands}")
}

fn describe_ticks(scenario: &Scenario) -> String {
    let game = scenario.header.first_game;
    let first_tick = scenario.start.game.next_tick();
    let last_tick = scenario.last_tick.unwrap_or(0);
    format!("game {game}, ticks {first_tick}..{last_tick}")
}

fn describe_failure(failure: Failure) -> String {
    match failure {
        Failure::Status(status) => format!("the command still ends with {status}"),
        Failure::Invariant(invariant) => format!("it still breaks the invariant {invariant:?}"),
        Failure::Panic => "the engine still panics on it".into(),
    }
}
