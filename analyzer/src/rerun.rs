//! Feeding a program what one robot of a log received, and comparing its answers with the recorded ones.

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use rebattle_engine::{Command, Message};
use rebattle_recorder::{Log, Setup};
use rebattle_robots::protocol::parse_message;
use rebattle_robots::{Host, Hosting, NoteKind, Player, Program};

use crate::playback::{Moment, Playback, Selection, Source};
use crate::{Error, Result, sources};

/// A game and a tick.
pub type When = (u32, u32);

/// What a rerun tells as it goes.
pub trait Audience {
    /// Whether to go on.
    fn keep_going(&mut self) -> bool;
    /// The program wrote this to its standard error.
    fn standard_error(&mut self, text: &str);
    /// The program is stopped before it has seen what it answers on this tick. `SIGCONT` lets it go on.
    fn paused(&mut self, when: When, process: i32);
}

/// How a rerun went.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rerun {
    /// How many ticks were fed.
    pub ticks: u64,
    /// The first tick on which the answers differ, the recorded ones, and the new ones.
    pub difference: Option<(When, Vec<Command>, Vec<Command>)>,
    /// The tick on which the program ended, how, and whether the log has the same.
    pub crash: Option<(When, String, bool)>,
    /// Whether some recorded turn had been cut off, so that answers may sit on other ticks.
    pub had_late_turns: bool,
    /// Whether the moment to pause at came.
    pub has_paused: bool,
}

/// What the robot itself did in a batch.
fn answers(batch: &[Command]) -> Vec<Command> {
    batch.iter().filter(|command| command.is_from_robot() || matches!(command, Command::Exited(_))).cloned().collect()
}

fn host_messages(batch: &[Command]) -> Vec<Message> {
    batch
        .iter()
        .filter_map(|command| if let Command::Sent(line) = command { parse_message(line) } else { None })
        .collect()
}

fn exit(batch: &[Command]) -> Option<String> {
    batch.iter().find_map(|command| if let Command::Exited(how) = command { Some(how.to_string()) } else { None })
}

/// Runs `program`, and only that, as the robot at this place in the roster. `pause` is a game and a moment in it.
pub fn rerun(
    log: &Log,
    robot: usize,
    program: Program,
    pause: Option<(u32, Moment)>,
    audience: &mut dyn Audience,
) -> Result<Rerun> {
    sources::need_commands(log)?;
    let (seed, hosting) = (
        Setup::robot_seed(log.header.seed, log.header.sequence, robot),
        Hosting { unlimited: true, ..Hosting::default() },
    );
    let mut host = Host::new([(&Player::Program(program), seed)], &log.rules, hosting);
    let mut playback = Playback::new(log, Selection::default(), Source::Engine);
    let (mut outcome, mut unanswered, mut when) =
        (Rerun { had_late_turns: log.header.realtime, ..Rerun::default() }, Vec::new(), (0, 0));
    while let Some((frame, opening)) = playback.next_frame()?.filter(|_| audience.keep_going()) {
        let (recorded, is_first) = (frame.batches()(robot), when == (0, 0));
        let start_up = recorded.iter().position(|command| *command == Command::Started).map(|at| recorded.split_at(at));
        if opening.is_some() && (frame.tick != 0 || frame.chunk.game() != when.0 + 1)
            || (is_first && start_up.is_none())
        {
            return Err(match playback.damage() {
                damage if !damage.is_none() => Error::Lost { path: log.path().to_owned(), damage: damage.clone() },
                _ => Error::file(
                    log.path(),
                    "it lacks this robot's start-up or earlier ticks, as a clip or a scenario does; use the whole log",
                ),
            });
        }
        when = (frame.chunk.game(), frame.tick);
        if let (Some((game, moment)), Some(process)) = (pause.filter(|_| !outcome.has_paused), host.process_id(0))
            && game == when.0
            && moment.is_reached(frame.tick, frame.time_us)
        {
            outcome.has_paused = killpg(Pid::from_raw(process), Signal::SIGSTOP).is_ok();
            audience.paused(when, process);
        }

        host.clear_batches();
        let turn = start_up.map_or(recorded, |(before, _)| before);
        host_messages(turn).iter().for_each(|message| host.tell(0, message));
        if turn.contains(&Command::Disqualified) {
            host.stop(0);
        }
        host.take_turns(|_| &unanswered, &mut || audience.keep_going())?;
        if let Some((_, start_up)) = start_up.filter(|_| exit(&host.batches()[0]).is_none()) {
            host.start(&[(0, host_messages(start_up))], &mut || audience.keep_going())?;
        }
        outcome.take_in(&mut host, when, Some(recorded), audience);
        if outcome.crash.is_some() {
            return Ok(outcome);
        }
        unanswered = frame.engine.map_or(&[][..], |game| game.messages(robot)).to_vec();
    }
    // The last messages have no recorded answer, but a robot can still crash on them.
    host.clear_batches();
    host.take_turns(|_| &unanswered, &mut || audience.keep_going())?;
    outcome.take_in(&mut host, when, None, audience);
    host.finish();
    match playback.finish()? {
        damage if damage.is_none() || outcome.difference.is_some() || outcome.crash.is_some() => Ok(outcome),
        damage => Err(Error::Lost { path: log.path().to_owned(), damage }),
    }
}

impl Rerun {
    fn take_in(&mut self, host: &mut Host, when: When, recorded: Option<&[Command]>, audience: &mut dyn Audience) {
        host.take_notes()
            .filter(|note| note.kind == NoteKind::StandardError)
            .for_each(|note| audience.standard_error(&note.text));
        let new = &host.batches()[0];
        self.crash = exit(new).map(|how| (when, how, recorded.and_then(exit) == exit(new)));
        if let Some(recorded) = recorded.filter(|_| audience.keep_going()) {
            self.ticks += u64::from(when.1 > 0);
            self.had_late_turns |= recorded.contains(&Command::Late);
            if self.difference.is_none() && self.crash.is_none() && answers(recorded) != answers(new) {
                self.difference = Some((when, answers(recorded), answers(new)));
            }
        }
    }
}
