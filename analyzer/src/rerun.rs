//! Feeding a program what one robot of a log received, and comparing its answers with the recorded ones.

use rebattle_engine::{HostAct, Input, Message, RobotId};
use rebattle_host::{Confinement, Console, Program, Refusal, Remark};
use rebattle_log::{Damage, Frame, GameTick, Log, Moment, PlayerEntry, Replay, Selection, StateSource};
use rebattle_recorder::{Setup, Understudy};

use crate::info::describe_player;
use crate::{Error, Result, sources};

/// An observer is told of a rerun as it goes, and can stop it.
pub trait RerunObserver {
    /// Says whether to go on.
    fn keep_going(&mut self) -> bool;
    /// Takes what the program wrote to its standard error.
    fn standard_error(&mut self, text: &str);
    /// Learns that the program has been stopped before it saw what it answers on this tick. Unless it is in pdb,
    /// `SIGCONT` lets it go on.
    fn paused(&mut self, at: GameTick, process: i32);
}

/// This says when to stop the program for a debugger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pause {
    /// It is stopped in this game.
    pub game: u32,
    /// It is stopped before it sees what it answers on this tick.
    pub moment: Moment,
}

/// These settings are for looking into the program as it runs.
#[derive(Default)]
pub struct Debugging {
    /// The program is stopped here.
    pub pause: Option<Pause>,
    /// With this, a Python program stops in pdb: at the pause, at a breakpoint of its own, and where it crashes.
    pub pdb: Option<Box<dyn Console>>,
}

/// This is the first tick on which a program answers otherwise than the recorded robot did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OtherAnswer {
    /// The answers are the input of this tick.
    pub at: GameTick,
    /// The recorded robot answered this.
    pub recorded: Vec<Input>,
    /// The program answered this.
    pub new: Vec<Input>,
}

/// This is the end of a program that was not told to exit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Crash {
    /// It would have forfeited on this tick.
    pub at: GameTick,
    /// This says how it ended.
    pub how: String,
    /// Whether the recorded robot ended in the same way on the same tick.
    pub is_recorded: bool,
}

/// This is how a rerun went.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rerun {
    /// The program was fed this many ticks.
    pub ticks: u64,
    /// This is the first answer that differs, if one does.
    pub difference: Option<OtherAnswer>,
    /// This is how the program ended, if it did.
    pub crash: Option<Crash>,
    /// The program was refused this before it ended.
    pub refusal: Option<Refusal>,
    /// The program did not finish its answers for this tick, though the recorded robot did.
    pub stuck_at: Option<GameTick>,
    /// Whether some recorded turn had been cut off, so that its answers may sit on later ticks.
    pub had_late_turns: bool,
    /// Whether the moment to pause at came.
    pub has_paused: bool,
    /// This is missing from the log. The program was fed all that comes before it.
    pub damage: Damage,
}

/// Runs `program`, and nothing else, in place of one robot of a log.
pub fn rerun(
    log: &Log,
    robot: RobotId,
    program: Program,
    confinement: Confinement,
    debugging: Debugging,
    observer: &mut dyn RerunObserver,
) -> Result<Rerun> {
    sources::need_commands(log)?;
    let seed = Setup::robot_seed(log.header.seed, log.header.sequence, robot);
    let branch = log.header.origin.taken_over.as_ref();
    let mut session = Session {
        understudy: Understudy::new(program, seed, &log.rules, confinement),
        observer,
        unanswered: Vec::new(),
        first_own_tick: branch.map_or(0, |branch| branch.tick),
        outcome: Rerun {
            had_late_turns: log.header.realtime,
            ..Rerun::default()
        },
    };
    if let Some(console) = debugging.pdb {
        session.understudy.connect_pdb(console)?;
    }
    let mut replay = Replay::new(log, Selection::default(), StateSource::Engine);
    let mut last = GameTick::default();
    let plain_start = [HostAct::Started.into(), HostAct::Sent("Initialize 1".into()).into()];
    while let Some(frame) = replay.next_frame()? {
        if !session.observer.keep_going() {
            break;
        }
        let is_first = last == GameTick::default();
        let mut recorded = frame.batch(robot);
        if is_started_afresh(&frame, robot) {
            session.end_process(last)?;
        } else if is_first && branch.is_some() && frame.tick == 0 && HostAct::start_up_in(recorded).is_none() {
            // The robot was started for an earlier game, which a log that was taken over doesn't hold.
            recorded = &plain_start;
            session.first_own_tick = session.first_own_tick.max(1);
        } else if !follows_on(&frame, robot, last) {
            if is_first || replay.damage().is_none() {
                return Err(explain_gap(log, replay.damage()));
            }
            break;
        }
        last = frame.at();
        if !session.has_failed() {
            session.pause_if_due(debugging.pause, &frame);
            session.take_turn(last, Some(recorded))?;
        }
        if session.has_failed() {
            return Ok(session.outcome);
        }
        session.unanswered = frame
            .engine
            .expect("every tick is simulated")
            .messages(robot.index())
            .to_vec();
    }
    session.end_process(last)?;

    session.outcome.damage = replay.finish()?;
    Ok(session.outcome)
}

/// Says how a program is another than the one that played, if it is. `given` describes it as a log would.
pub fn other_program(recorded: &PlayerEntry, given: &PlayerEntry) -> Option<String> {
    let PlayerEntry::Program(given) = given else {
        return None;
    };
    match recorded {
        // `rebattle robot NAME` is the built-in robot itself.
        PlayerEntry::BuiltIn { name } if given.arguments == ["robot", name] => None,
        PlayerEntry::Program(recorded) if recorded.has_same_command(given) => {
            let mut changed = recorded
                .all_files()
                .filter(|old| !given.all_files().any(|new| new == *old));
            changed.next().map(|file| format!("{} has changed", file.name))
        }
        PlayerEntry::Program(recorded) => Some(format!("that was {}", recorded.command_line())),
        _ => Some(format!("that was {}", describe_player(recorded))),
    }
}

/// Whether a frame begins a block, for which the recorded robot was given a new process.
fn is_started_afresh(frame: &Frame, robot: RobotId) -> bool {
    let restarts = frame.chunk.log().header.restarts;
    frame.tick == 0 && restarts.come_before(frame.chunk.game()) && HostAct::start_up_in(frame.batch(robot)).is_some()
}

/// Whether a program that has been fed up to `last` can be fed this frame without missing anything.
fn follows_on(frame: &Frame, robot: RobotId, last: GameTick) -> bool {
    let is_first = last == GameTick::default();
    if is_first && HostAct::start_up_in(frame.batch(robot)).is_none() {
        return false;
    }
    frame.opening.is_none()
        || frame.at()
            == GameTick {
                game: last.game + 1,
                tick: 0,
            }
}

fn explain_gap(log: &Log, damage: &Damage) -> Error {
    let path = log.path().to_owned();
    if damage.is_none() {
        return Error::LacksStartUp { path };
    }
    rebattle_log::Error::Lost {
        path,
        damage: damage.clone(),
    }
    .into()
}

/// A session is a rerun under way.
struct Session<'a> {
    understudy: Understudy,
    observer: &'a mut dyn RerunObserver,
    /// The last tick sent these, and the program has yet to see them.
    unanswered: Vec<Message>,
    /// In a game that was taken over, the answers before this tick are another robot's.
    first_own_tick: u32,
    outcome: Rerun,
}

impl Session<'_> {
    fn has_failed(&self) -> bool {
        self.outcome.crash.is_some() || self.outcome.stuck_at.is_some()
    }

    /// Ends the program after this tick. The tick's messages have no recorded answer, but it can still crash on them.
    fn end_process(&mut self, last: GameTick) -> Result<()> {
        if last != GameTick::default() {
            self.take_turn(last, None)?;
        }
        self.understudy.finish();
        self.unanswered.clear();
        Ok(())
    }

    fn pause_if_due(&mut self, pause: Option<Pause>, frame: &Frame) {
        if let Some(pause) = pause
            && !self.outcome.has_paused
            && pause.game == frame.chunk.game()
            && pause.moment.is_reached(frame.tick, frame.time_us)
            && let Some(process) = self.understudy.pause()
        {
            self.outcome.has_paused = true;
            self.observer.paused(frame.at(), process);
        }
    }

    /// Has the program answer the last tick's messages, and holds its answer against the recorded one, if there is one.
    fn take_turn(&mut self, at: GameTick, recorded: Option<&[Input]>) -> Result<()> {
        let mut keep_going = || self.observer.keep_going();
        let answer =
            self.understudy
                .take_turn(&self.unanswered, at.game, recorded.unwrap_or_default(), &mut keep_going)?;
        for text in &answer.standard_error {
            self.observer.standard_error(text);
        }
        if let Some(how) = HostAct::exit_in(&answer.batch) {
            let is_recorded = recorded.and_then(HostAct::exit_in) == Some(how);
            self.outcome.crash = Some(Crash {
                at,
                how: how.to_string(),
                is_recorded,
            });
        }
        let was_late = recorded.is_none_or(|recorded| recorded.contains(&HostAct::Late.into()));
        for remark in answer.remarks {
            match remark {
                Remark::Refused(refusal) => self.outcome.refusal = Some(refusal),
                Remark::Runaway | Remark::NoEndOfTurn | Remark::Overslept if !was_late => {
                    self.outcome.stuck_at = Some(at)
                }
                Remark::SlowStart if !was_late && answer.batch.contains(&HostAct::Late.into()) => {
                    self.outcome.stuck_at = Some(at)
                }
                _ => {}
            }
        }
        // An answer that a stop has cut short is not compared.
        if let Some(recorded) = recorded
            && at.tick >= self.first_own_tick
            && self.observer.keep_going()
        {
            self.compare(at, recorded, &answer.batch);
        }
        Ok(())
    }

    fn compare(&mut self, at: GameTick, recorded: &[Input], new: &[Input]) {
        let outcome = &mut self.outcome;
        if at.tick > 0 {
            outcome.ticks += 1;
        }
        outcome.had_late_turns |= recorded.contains(&HostAct::Late.into());
        let recorded = own_deeds(recorded);
        let new = own_deeds(new);
        if outcome.difference.is_none() && outcome.crash.is_none() && outcome.stuck_at.is_none() && recorded != new {
            outcome.difference = Some(OtherAnswer { at, recorded, new });
        }
    }
}

/// Picks out what the robot itself did in a batch: its commands, and its exit.
fn own_deeds(batch: &[Input]) -> Vec<Input> {
    let is_own = |input: &&Input| matches!(input, Input::Command(_) | Input::Act(HostAct::Exited(_)));
    batch.iter().filter(is_own).cloned().collect()
}
