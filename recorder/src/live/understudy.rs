//! Running a program beside a recorded robot.

use rebattle_engine::{HostAct, Input, Message, RobotId, Rules, Text};
use rebattle_host::{Confinement, Greeting, Host, Hosting, Player, Program, Remark};
use rebattle_robots::NoteKind;
use rebattle_robots::protocol::parse_message;

use crate::Result;

/// An understudy is a program that is told all that a recorded robot was told, and is started and stopped when that
/// robot was. Its answers go to the caller, and not into a game. It has the limits of any robot until it is paused.
pub struct Understudy {
    host: Host,
    /// It is the only robot of its host.
    robot: RobotId,
}

/// This is what an [`Understudy`] did in one turn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// This is the batch that a log would have recorded for it.
    pub batch: Vec<Input>,
    /// It wrote these texts to its standard error.
    pub standard_error: Vec<Text>,
    /// The host noticed these.
    pub remarks: Vec<Remark>,
}

impl Understudy {
    /// Takes a program and the recorded robot's seed. It is started when the recorded robot is.
    pub fn new(program: Program, seed: u64, rules: &Rules, confinement: Confinement) -> Understudy {
        let mut hosting = Hosting::default();
        hosting.confinement = confinement;
        Understudy {
            host: Host::new([(&Player::Program(program), seed)], rules, hosting),
            robot: RobotId::at(0),
        }
    }

    /// Gives it one tick's messages. `recorded` is the recorded robot's batch for the next tick, which shows what else
    /// the host did in that turn.
    pub fn take_turn(
        &mut self,
        messages: &[Message],
        recorded: &[Input],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Answer> {
        let started_at = recorded.iter().position(|input| input.act() == Some(&HostAct::Started));
        let (turn, start_up) = recorded.split_at(started_at.unwrap_or(recorded.len()));

        self.host.clear_batches();
        for message in sent_by_the_host(turn) {
            self.host.tell(self.robot, &message);
        }
        if turn.contains(&HostAct::Disqualified.into()) {
            self.host.stop(self.robot);
        }
        self.host.take_turns(|_| messages, keep_going)?;
        if !start_up.is_empty() && self.host.exits().is_empty() {
            self.host.start(
                &[Greeting {
                    robot: self.robot,
                    messages: sent_by_the_host(start_up),
                }],
                keep_going,
            )?;
        }

        let notes = self
            .host
            .take_notes()
            .filter(|note| note.kind == NoteKind::StandardError);
        let standard_error = notes.map(|note| note.text).collect();
        Ok(Answer {
            batch: self.host.batches()[self.robot.index()].clone(),
            standard_error,
            remarks: self.host.take_remarks().map(|made| made.remark).collect(),
        })
    }

    /// Stops its processes until someone sends them `SIGCONT`. Returns their group's id, unless it has no process.
    pub fn pause(&mut self) -> Option<i32> {
        if self.host.pause(self.robot) {
            self.host.process_id(self.robot)
        } else {
            None
        }
    }

    /// Tells it to exit, and kills it if it doesn't.
    pub fn finish(self) {
        self.host.finish();
    }
}

fn sent_by_the_host(batch: &[Input]) -> Vec<Message> {
    let mut messages = Vec::new();
    for input in batch {
        if let Input::Act(HostAct::Sent(line)) = input {
            messages.extend(parse_message(line));
        }
    }
    messages
}
