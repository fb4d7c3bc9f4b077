use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use rebattle_analyzer::escape::line;
use rebattle_analyzer::rerun::{Crash, OtherAnswer, Pause, RerunObserver, rerun};
use rebattle_analyzer::sources;
use rebattle_analyzer::words::counted;
use rebattle_engine::Input;
use rebattle_host::Program;
use rebattle_log::{GameTick, Moment, Selection};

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

impl RerunObserver for Interrupt {
    fn keep_going(&mut self) -> bool {
        Interrupt::keep_going(self)
    }

    fn standard_error(&mut self, text: &str) {
        say(text.trim_end());
    }

    fn paused(&mut self, GameTick { game, tick }: GameTick, process: i32) {
        say(&format!(
            "paused before game {game}, tick {tick}: process {process}\nattach with `gdb -p {process}`; go on with `kill -CONT -- -{process}`"
        ));
    }
}

fn shown(commands: &[Input]) -> String {
    if commands.is_empty() {
        "nothing".into()
    } else {
        line(&Vec::from_iter(commands.iter().map(Input::to_string)).join("; ")).into_owned()
    }
}

impl Rerun {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let (log, mut interrupt) = (sources::open_one(&self.log, None)?, Interrupt::catch()?);
        let robot = sources::find_robot(&log.header, &self.robot)?;
        let game = || {
            Selection {
                game: self.game,
                ..Selection::default()
            }
            .only_game(&log)
        };
        let pause = self
            .pause_at
            .map(|moment| game().map(|game| Pause { game, moment }))
            .transpose()?;
        let program = Program {
            path: self.program[0].clone().into(),
            arguments: self.program[1..].to_vec(),
        };
        let outcome = rerun(&log, robot, program, pause, &mut interrupt)?;

        if let Some(OtherAnswer {
            at: GameTick { game, tick },
            recorded,
            new,
            ..
        }) = &outcome.difference
        {
            writeln!(
                out,
                "the answers first differ in game {game} at tick {tick}\n  recorded: {}\n  now:      {}",
                shown(recorded),
                shown(new)
            )?;
            if outcome.had_late_turns {
                writeln!(
                    out,
                    "  the log has turns that the clock cut off, so its answers may sit on later ticks"
                )?;
            }
        }
        match &outcome.crash {
            Some(Crash {
                at: GameTick { game, tick },
                how,
                is_recorded,
                ..
            }) => {
                writeln!(
                    out,
                    "the program {how} in game {game} at tick {tick}, {}",
                    if *is_recorded {
                        "as in the log"
                    } else {
                        "which the log does not have"
                    }
                )?;
            }
            None if outcome.difference.is_none() => {
                writeln!(out, "no difference in {}", counted(outcome.ticks, "tick"))?
            }
            None => {}
        }
        if pause.is_some() && !outcome.has_paused {
            warn("the moment to pause at was never reached");
        }
        Ok(interrupt
            .status()
            .max(if outcome.difference.is_some() || outcome.crash.is_some() {
                Status::Differs
            } else {
                Status::Fine
            }))
    }
}
