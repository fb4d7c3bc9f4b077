//! This module holds what the host gathers between two ticks.

use rebattle_engine::{HostAct, Input, Message, RobotId};
use rebattle_robots::protocol::message_line;
use rebattle_robots::{Note, NoteKind};

use crate::remark::{Remark, RobotRemark};

/// A robot's process has ended, so the robot forfeits if the next tick is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    /// This is the robot whose process ended.
    pub robot: RobotId,
    /// This is set if it died of a signal that someone else may have sent.
    pub may_be_from_outside: bool,
}

/// This is what has come of the robots' turns, and waits for the host's caller.
pub(crate) struct Answers {
    /// These are the next tick's batches, by robot index.
    pub batches: Vec<Vec<Input>>,
    pub notes: Vec<Note>,
    pub remarks: Vec<RobotRemark>,
    /// These are the exits that are in the batches.
    pub exits: Vec<Exit>,
}

impl Answers {
    pub fn new(robot_count: usize) -> Answers {
        Answers {
            batches: vec![Vec::new(); robot_count],
            notes: Vec::new(),
            remarks: Vec::new(),
            exits: Vec::new(),
        }
    }

    pub fn batch_mut(&mut self, robot: RobotId) -> &mut Vec<Input> {
        &mut self.batches[robot.index()]
    }

    pub fn add_act(&mut self, robot: RobotId, act: HostAct) {
        self.batch_mut(robot).push(act.into());
    }

    /// Records that the host has sent a robot a message of its own.
    pub fn add_sent(&mut self, robot: RobotId, message: &Message) {
        self.add_act(robot, HostAct::Sent(message_line(message).into()));
    }

    pub fn add_remark(&mut self, robot: RobotId, remark: Remark) {
        if let Some(kind) = remark.note_kind() {
            self.add_note(robot, kind, &remark.to_string());
        }
        self.remarks.push(RobotRemark { robot, remark });
    }

    pub fn add_note(&mut self, robot: RobotId, kind: NoteKind, text: &str) {
        self.notes.push(Note {
            robot,
            kind,
            text: text.into(),
        });
    }
}
