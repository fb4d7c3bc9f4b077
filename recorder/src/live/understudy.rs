//! Running a program beside a recorded robot.

use rebattle_engine::{Input, Message, RobotId, Rules, Text};
use rebattle_host::{Confinement, Console, Host, Hosting, Player, Program, Remark};
use rebattle_robots::NoteKind;

use super::following::{RecordedTurn, follow_turn};
use crate::Result;

/// An understudy is a program that is told all that a recorded robot was told, and is started and stopped when that
/// robot was. Its answers go to the caller, and not into a game. It has the limits of any robot until it is paused.
pub struct Understudy {
    host: Host,
    /// It is the only robot of its host.
    robot: RobotId,
    first_seed: u64,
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
    /// Takes a program and the recorded robot's seed for game 1. It is started when the recorded robot is.
    pub fn new(program: Program, first_seed: u64, rules: &Rules, confinement: Confinement) -> Understudy {
        let mut hosting = Hosting::default();
        hosting.confinement = confinement;
        Understudy {
            host: Host::new(&[Player::Program(program)], rules, hosting),
            first_seed,
            robot: RobotId::at(0),
        }
    }

    /// Gives it one tick's messages. `recorded` is the recorded robot's batch for the next tick, which is a tick of
    /// `game`. It shows what else the host did in that turn.
    pub fn take_turn(
        &mut self,
        messages: &[Message],
        game: u32,
        recorded: &[Input],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Answer> {
        let turn = RecordedTurn::of(self.robot, recorded, self.first_seed, game);
        follow_turn(&mut self.host, vec![turn], |_| messages, keep_going)?;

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

    /// Lets the user talk to pdb in the program, if that is Python. Call it before the first turn.
    pub fn connect_pdb(&mut self, console: Box<dyn Console>) -> Result<()> {
        Ok(self.host.connect_pdb(self.robot, console)?)
    }

    /// Stops it in pdb if that is connected, and otherwise until someone sends its processes `SIGCONT`. Returns their
    /// group's id, unless it has no process that could be stopped so.
    pub fn pause(&mut self) -> Option<i32> {
        if self.host.pause(self.robot) {
            self.host.process_id(self.robot)
        } else {
            None
        }
    }

    /// Tells it to exit, and kills it if it doesn't. It is started again if the recorded robot is.
    pub fn finish(&mut self) {
        self.host.finish();
    }
}
