//! `rebattle rerun` runs a program in place of a recorded robot, and says how its answers differ.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use rebattle_analyzer::rerun::{Crash, OtherAnswer, Pause, Rerun as RerunOutcome, RerunObserver, rerun};
use rebattle_analyzer::words::counted;
use rebattle_analyzer::{escape, sources};
use rebattle_engine::Input;
use rebattle_host::Program;
use rebattle_log::{GameTick, Log, Moment, Selection};

use super::Out;
use crate::error::Result;
use crate::signals::Interrupt;
use crate::status::Status;
use crate::terminal::{say, warn};

/// Feed a program what one robot of a log received, and compare its answers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle rerun match.rbl --robot hunter -- rebattle robot hunter")]
pub struct Rerun {
    /// The log
    log: PathBuf,
    /// The robot to stand in for, by its label, name or number
    #[arg(long, value_name = "R")]
    robot: String,
    /// Stop the program before it sees what it answers on this tick (or time), and print its process id
    #[arg(long, value_name = "TICK")]
    pause_at: Option<Moment>,
    /// The game to pause in, if the log has several
    #[arg(long, value_name = "G", requires = "pause_at")]
    game: Option<u32>,
    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    program: Vec<OsString>,
}

impl Rerun {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let log = sources::open_one(&self.log, None)?;
        let interrupt = Interrupt::catch()?;
        let robot = sources::find_robot(&log.header, &self.robot)?;
        let pause = self.pause(&log)?;
        let mut observer = TerminalObserver { interrupt: &interrupt };
        let outcome = rerun(&log, robot, self.program(), pause, &mut observer)?;

        let status = print_outcome(&outcome, out)?;
        if pause.is_some() && !outcome.has_paused {
            warn("the moment to pause at was never reached");
        }
        Ok(status.max(interrupt.status()))
    }

    fn pause(&self, log: &Log) -> Result<Option<Pause>> {
        let Some(moment) = self.pause_at else {
            return Ok(None);
        };
        let selection = Selection {
            game: self.game,
            ..Selection::default()
        };
        let game = selection.only_game(log)?;
        Ok(Some(Pause { game, moment }))
    }

    fn program(&self) -> Program {
        let (path, arguments) = self.program.split_first().expect("clap requires a program");
        Program {
            path: PathBuf::from(path),
            arguments: arguments.to_vec(),
        }
    }
}

/// This observer passes on what it is told to standard error, and stops the rerun at a signal.
struct TerminalObserver<'a> {
    interrupt: &'a Interrupt,
}

impl RerunObserver for TerminalObserver<'_> {
    fn keep_going(&mut self) -> bool {
        self.interrupt.keep_going()
    }

    fn standard_error(&mut self, text: &str) {
        say(text.trim_end());
    }

    fn paused(&mut self, at: GameTick, process: i32) {
        let GameTick { game, tick } = at;
        say(&format!(
            "paused before game {game}, tick {tick}: process {process}\n\
             attach with `gdb -p {process}`; go on with `kill -CONT -- -{process}`"
        ));
    }
}

/// Prints how a rerun went, and returns its status.
fn print_outcome(outcome: &RerunOutcome, out: &mut Out) -> io::Result<Status> {
    if outcome.difference.is_none() && outcome.crash.is_none() {
        writeln!(out, "no difference in {}", counted(outcome.ticks, "tick"))?;
        return Ok(Status::Fine);
    }
    if let Some(difference) = &outcome.difference {
        print_difference(difference, out)?;
        if outcome.had_late_turns {
            writeln!(
                out,
                "  the log has turns that the clock cut off, so its answers may sit on later ticks"
            )?;
        }
    }
    if let Some(crash) = &outcome.crash {
        print_crash(crash, out)?;
    }
    Ok(Status::Differs)
}

fn print_difference(difference: &OtherAnswer, out: &mut Out) -> io::Result<()> {
    let GameTick { game, tick } = difference.at;
    writeln!(out, "the answers first differ in game {game} at tick {tick}")?;
    writeln!(out, "  recorded: {}", describe_batch(&difference.recorded))?;
    writeln!(out, "  now:      {}", describe_batch(&difference.new))
}

fn print_crash(crash: &Crash, out: &mut Out) -> io::Result<()> {
    let GameTick { game, tick } = crash.at;
    let remark = if crash.is_recorded {
        "as in the log"
    } else {
        "which the log does not have"
    };
    writeln!(out, "the program {} in game {game} at tick {tick}, {remark}", crash.how)
}

fn describe_batch(batch: &[Input]) -> String {
    if batch.is_empty() {
        return "nothing".to_owned();
    }
    let inputs: Vec<String> = batch.iter().map(Input::to_string).collect();
    escape::line(&inputs.join("; ")).into_owned()
}
