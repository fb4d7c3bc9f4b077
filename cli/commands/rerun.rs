//! `rebattle rerun` runs a program in place of a recorded robot, and says how its answers differ.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rebattle_analyzer::rerun::{
    Crash, Debugging, OtherAnswer, Pause, Rerun as RerunOutcome, RerunObserver, other_program, rerun,
};
use rebattle_analyzer::words::counted;
use rebattle_analyzer::{escape, sources};
use rebattle_engine::Input;
use rebattle_host::Program;
use rebattle_log::{GameTick, Log, Moment, PlayerEntry, RobotEntry, Selection};
use rebattle_recorder::{Entrant, player_entry};
use rebattle_robots::builtin_robot;

use super::Out;
use crate::confinement::ConfinementArguments;
use crate::console::TerminalConsole;
use crate::error::Result;
use crate::hints;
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
    /// Step a Python program in pdb on this terminal: at --pause-at, at breakpoint(), and where it crashes
    #[arg(long)]
    pdb: bool,
    #[command(flatten)]
    confinement: ConfinementArguments,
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
        let mut observer = TerminalObserver {
            interrupt: &interrupt,
            is_in_pdb: self.pdb,
            has_left_pdb: Arc::default(),
        };
        let mut debugging = Debugging { pause, pdb: None };
        if self.pdb {
            let console = TerminalConsole::new(interrupt.flag(), observer.has_left_pdb.clone());
            debugging.pdb = Some(Box::new(console));
        }
        let entry = &log.header.robots[robot.index()];
        let program = self.program(entry)?;
        let is_trusted = program.is_trusted;
        note_other_program(entry, &program);
        let outcome = rerun(
            &log,
            robot,
            program,
            self.confinement.confinement(),
            debugging,
            &mut observer,
        )?;

        let status = print_outcome(&outcome, out)?;
        if let Some(refusal) = &outcome.refusal {
            writeln!(
                out,
                "  it {}{}",
                escape::line(&refusal.to_string()),
                hints::for_refusal(refusal)
            )?;
        }
        if status == Status::Differs {
            write_likely_causes(&log, entry, is_trusted, out)?;
        }
        if !self.pdb && shows_pdb_prompt(&outcome) {
            writeln!(
                out,
                "  pdb is reading the game's messages; add --pdb to give it this terminal"
            )?;
        }
        if pause.is_some() && !outcome.has_paused && observer.keep_going() {
            warn(if self.pdb {
                "the moment to pause at was never reached, or not by a Python program that reads PYTHONPATH"
            } else {
                "the moment to pause at was never reached"
            });
        }
        out.flush()?;
        let damage_status = Status::of_damage(log.path(), &outcome.damage);
        Ok(status.max(damage_status).max(interrupt.status()))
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

    /// Returns the program. Only the user can make it trusted, whatever the log says of the recorded robot.
    fn program(&self, recorded: &RobotEntry) -> Result<Program> {
        let (path, arguments) = self.program.split_first().expect("clap requires a program");
        let mut program = Program::new(path, arguments.to_vec());
        let mut stand_in = Entrant::of_program(program.clone());
        stand_in.label = Some(recorded.label.clone());
        self.confinement.grant_trust(std::slice::from_mut(&mut stand_in))?;
        program.is_trusted = !self.confinement.trust.is_empty();
        Ok(program)
    }
}

/// Says so if the program is not the one that the log describes. One that can't be run is left for the host to report.
fn note_other_program(robot: &RobotEntry, program: &Program) {
    if let Some(recorded) = &robot.player
        && let Ok(given) = player_entry(&Entrant::of_program(program.clone()))
        && let Some(difference) = other_program(recorded, &given)
    {
        say(&format!(
            "note: this is not the program that played: {}",
            escape::line(&difference)
        ));
    }
}

/// Says what in the log, and not in the program, may be why the answers differ.
fn write_likely_causes(log: &Log, robot: &RobotEntry, is_trusted: bool, out: &mut Out) -> io::Result<()> {
    let header = &log.header;
    if robot.player.is_none() && builtin_robot(&robot.name).is_some() {
        writeln!(out, "  {}", hints::FOR_OLD_BUILT_INS)?;
    } else if !is_trusted && was_unconfined(robot) {
        writeln!(
            out,
            "  the recorded robot was not confined; if you trust this program, add --trust all"
        )?;
    }
    if header.origin.taken_over.is_some() && header.first_game > 1 {
        writeln!(
            out,
            "  the robot that took over had been fed the earlier games, and this log lacks them"
        )?;
    }
    Ok(())
}

/// Whether a robot was trusted, or may have been a program of a release that confined none.
fn was_unconfined(robot: &RobotEntry) -> bool {
    match &robot.player {
        Some(PlayerEntry::Program(program)) => !program.is_confined,
        Some(_) => false,
        None => true,
    }
}

/// Whether pdb wrote to the program's standard output, where only commands belong.
fn shows_pdb_prompt(outcome: &RerunOutcome) -> bool {
    let difference = outcome.difference.as_ref();
    difference.is_some_and(|difference| describe_batch(&difference.new).contains("(Pdb)"))
}

/// This observer passes on what it is told to standard error, and stops the rerun at a signal or when the user
/// leaves pdb.
struct TerminalObserver<'a> {
    interrupt: &'a Interrupt,
    is_in_pdb: bool,
    has_left_pdb: Arc<AtomicBool>,
}

impl RerunObserver for TerminalObserver<'_> {
    fn keep_going(&mut self) -> bool {
        self.interrupt.keep_going() && !self.has_left_pdb.load(Ordering::Relaxed)
    }

    fn standard_error(&mut self, text: &str) {
        say(text.trim_end());
    }

    fn paused(&mut self, at: GameTick, process: i32) {
        let GameTick { game, tick } = at;
        if self.is_in_pdb {
            say(&format!("paused before game {game}, tick {tick}"));
            return;
        }
        // A process that gdb finds stopped stays so, unless it is told to go on while gdb holds it.
        let resume = format!("kill -s CONT -- -{process}");
        say(&format!(
            "paused before game {game}, tick {tick}: process {process}\n\
             attach with `gdb -p {process} -ex 'handle SIGSTOP SIGCONT nostop noprint' -ex 'shell {resume}'`\n\
             or go on with `{resume}`"
        ));
    }
}

/// Prints how a rerun went, and returns its status.
fn print_outcome(outcome: &RerunOutcome, out: &mut Out) -> io::Result<Status> {
    if outcome.difference.is_none() && outcome.crash.is_none() && outcome.stuck_at.is_none() {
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
    if let Some(GameTick { game, tick }) = outcome.stuck_at {
        writeln!(
            out,
            "the program is stuck in game {game} at tick {tick}; to look, add --game {game} --pause-at {tick}"
        )?;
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
