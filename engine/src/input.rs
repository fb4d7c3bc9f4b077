//! This module defines a tick's input: what robots said, and what their host did.

use std::fmt;

use crate::command::{Command, Text};
use crate::verb::{Arguments, VERBS, Verb, verb_index};

/// An act is something that the host did to a robot, or saw happen to it. No robot can send one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostAct {
    /// The host started a new process for the robot. What follows in this tick is the robot's start-up.
    Started,
    /// The host itself sent the robot this line.
    Sent(Text),
    /// The robot's process ended, as the text describes. The robot forfeits the game.
    Exited(Text),
    /// The robot overran its CPU allowance, and forfeits the game.
    Disqualified,
    /// The tick went ahead before the robot had finished its turn.
    Late,
}

impl HostAct {
    /// Returns the end of a batch from the robot's start on, if the robot was started in it.
    pub fn start_up_in(batch: &[Input]) -> Option<&[Input]> {
        let start = batch.iter().position(|input| input.act() == Some(&HostAct::Started))?;
        Some(&batch[start..])
    }

    /// Says how a robot's process ended, if it did in this batch.
    pub fn exit_in(batch: &[Input]) -> Option<&Text> {
        batch.iter().find_map(|input| match input {
            Input::Act(HostAct::Exited(how)) => Some(how),
            _ => None,
        })
    }
}

/// An input is one entry in a robot's batch for a tick. A batch keeps commands and acts in the order in which they
/// happened.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// The robot said this.
    Command(Command),
    /// The host did this.
    Act(HostAct),
}

impl From<Command> for Input {
    fn from(command: Command) -> Input {
        Input::Command(command)
    }
}

impl From<HostAct> for Input {
    fn from(act: HostAct) -> Input {
        Input::Act(act)
    }
}

impl Input {
    /// Builds the input whose verb has this index in [`VERBS`].
    #[inline(always)]
    pub fn assemble(verb: usize, arguments: Arguments) -> Input {
        match verb {
            verb_index::STARTED => HostAct::Started.into(),
            verb_index::SENT => HostAct::Sent(arguments.text.into()).into(),
            verb_index::EXITED => HostAct::Exited(arguments.text.into()).into(),
            verb_index::DISQUALIFIED => HostAct::Disqualified.into(),
            verb_index::LATE => HostAct::Late.into(),
            _ => Command::assemble(verb, arguments).into(),
        }
    }

    /// Returns its verb's index in [`VERBS`], and its arguments.
    #[inline(always)]
    pub fn disassemble(&self) -> (usize, Arguments<'_>) {
        match self {
            Input::Command(command) => command.disassemble(),
            Input::Act(HostAct::Started) => (verb_index::STARTED, Arguments::default()),
            Input::Act(HostAct::Sent(line)) => (verb_index::SENT, Arguments::from_text(line)),
            Input::Act(HostAct::Exited(how)) => (verb_index::EXITED, Arguments::from_text(how)),
            Input::Act(HostAct::Disqualified) => (verb_index::DISQUALIFIED, Arguments::default()),
            Input::Act(HostAct::Late) => (verb_index::LATE, Arguments::default()),
        }
    }

    /// Returns its form.
    pub fn verb(&self) -> &'static Verb {
        let (verb, _) = self.disassemble();
        &VERBS[verb]
    }

    /// Returns the command, if the robot said this.
    #[inline]
    pub fn command(&self) -> Option<&Command> {
        match self {
            Input::Command(command) => Some(command),
            Input::Act(_) => None,
        }
    }

    /// Returns the act, if the host did this.
    #[inline]
    pub fn act(&self) -> Option<&HostAct> {
        match self {
            Input::Command(_) => None,
            Input::Act(act) => Some(act),
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (_, arguments) = self.disassemble();
        self.verb().write(arguments, formatter)
    }
}

/// This lets one tick take a list of commands or a list of inputs, without copying either.
pub(crate) trait BatchEntry {
    fn as_command(&self) -> Option<&Command>;

    fn as_act(&self) -> Option<&HostAct>;
}

impl BatchEntry for Command {
    #[inline(always)]
    fn as_command(&self) -> Option<&Command> {
        Some(self)
    }

    fn as_act(&self) -> Option<&HostAct> {
        None
    }
}

impl BatchEntry for Input {
    #[inline(always)]
    fn as_command(&self) -> Option<&Command> {
        self.command()
    }

    fn as_act(&self) -> Option<&HostAct> {
        self.act()
    }
}
