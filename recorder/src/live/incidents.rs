//! This module gathers what the user should be told that robot programs did: one incident for each robot and cause.

use std::fmt;

use rebattle_engine::text::quote;
use rebattle_engine::{Command, HostAct, Input, Message, VERBS, Warning};
use rebattle_host::Remark;
use rebattle_log::GameTick;
use rebattle_robots::protocol::parse_message;
use rebattle_robots::{Note, NoteKind};

/// At most this many kinds of incident are kept for one robot.
const KINDS_PER_ROBOT: usize = 16;

/// An incident is something that a robot did wrong, once or many times.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Incident {
    /// This is the robot's label.
    pub robot: String,
    /// This is what it did.
    pub kind: IncidentKind,
    /// This shows the first time that it did, where the times differ.
    pub example: Option<String>,
    /// It first did so on this tick.
    pub first: GameTick,
    /// It did so this many times. A habit is counted once for each sequence, or for each block of one.
    pub count: u64,
}

/// This says what a robot did. Its text follows the robot's label in a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IncidentKind {
    /// Its process ended, in the way that the text says.
    Exited(String),
    /// Its process ended in this way before a game was taken over, where the recorded robot's did not.
    ExitedInRehearsal(String),
    /// It took over a seat whose robot had asked for other reports of rotation, which the game keeps.
    OtherRotationReports,
    /// It overran its CPU allowance in competition mode.
    Disqualified,
    /// It was told that it was about to.
    CpuTimeLow,
    /// It gave no name at start-up.
    NoName,
    /// It gave a name, but no colour.
    NoColour,
    /// It sent a word that is no command.
    NoCommand,
    /// It sent a command with something else in a number's place.
    UnreadableNumber,
    /// It sent an infinity or a NaN.
    NotFinite,
    /// It sent a command that is not allowed at that moment.
    WrongMoment,
    /// The host noticed this.
    Remark(Remark),
}

impl fmt::Display for IncidentKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            IncidentKind::Exited(how) => how,
            IncidentKind::ExitedInRehearsal(how) => return write!(f, "{how} while it was fed the recorded ticks"),
            IncidentKind::OtherRotationReports => "keeps the recorded robot's RobotOption 1, in place of its own",
            IncidentKind::Disqualified => "overran its CPU allowance, and was disqualified",
            IncidentKind::CpuTimeLow => "was warned that its CPU allowance was running out",
            IncidentKind::NoName => "gave no Name at start-up",
            IncidentKind::NoColour => "gave no Colour at start-up",
            IncidentKind::NoCommand => "sent text that is no command",
            IncidentKind::UnreadableNumber => "sent a number that can't be read, which counts as 0",
            IncidentKind::NotFinite => "sent a number that is not finite",
            IncidentKind::WrongMoment => "sent a command at the wrong moment, or below debug level 5",
            IncidentKind::Remark(remark) => return remark.fmt(f),
        })
    }
}

impl fmt::Display for Incident {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.robot, self.kind)?;
        if let Some(example) = &self.example {
            write!(f, " ({example})")?;
        }
        match self.count {
            1 => write!(f, ": {}", self.first),
            count => write!(f, ": {count} times, first in {}", self.first),
        }
    }
}

/// Adds the incidents of later games to a list, which keeps one for each robot and cause.
pub(crate) fn merge_incidents(list: &mut Vec<Incident>, later: Vec<Incident>) {
    for incident in later {
        let is_alike = |known: &&mut Incident| known.robot == incident.robot && known.kind == incident.kind;
        match list.iter_mut().find(is_alike) {
            Some(known) => known.count += incident.count,
            None => list.push(incident),
        }
    }
}

/// This is the last line of a robot's standard error, which often says why it then exits.
struct LastError {
    tick: u32,
    line: String,
}

/// This gathers the incidents of one robot.
#[derive(Default)]
pub(crate) struct Incidents {
    list: Vec<Incident>,
    last_error: Option<LastError>,
}

impl Incidents {
    pub fn see_note(&mut self, at: GameTick, note: &Note) {
        if note.kind == NoteKind::StandardError {
            let line = note.text.trim_end().lines().last().map(quote);
            self.last_error = line.map(|line| LastError { tick: at.tick, line });
        }
    }

    pub fn see_remark(&mut self, at: GameTick, remark: Remark) {
        self.add(at, IncidentKind::Remark(remark), || None);
    }

    /// Looks at a tick's input, and at the warnings that it brought.
    pub fn see_tick(&mut self, at: GameTick, batch: &[Input], messages: &[Message]) {
        for input in batch {
            match input {
                Input::Command(command) => self.see_command(at, command),
                Input::Act(act) => self.see_act(at, act),
            }
        }
        for message in messages {
            if let Message::Warning {
                kind: Warning::WrongMoment,
                text,
            } = message
            {
                self.add(at, IncidentKind::WrongMoment, || Some(text.to_string()));
            }
        }
    }

    /// Adds an exit of this kind, with what the robot wrote just before it.
    pub fn see_exit(&mut self, at: GameTick, kind: IncidentKind) {
        let last_words = self.last_error.take().filter(|error| error.tick + 1 >= at.tick);
        self.add(at, kind, || {
            last_words.map(|error| format!("after writing {}", error.line))
        });
    }

    /// Returns the incidents, less those that only follow from another.
    pub fn of_robot(mut self, label: &str) -> Vec<Incident> {
        use IncidentKind::{NoColour, NoCommand, NoName, WrongMoment};

        let has = |kind: IncidentKind| self.list.iter().any(|incident| incident.kind == kind);
        let consequences: &[IncidentKind] = if has(IncidentKind::Remark(Remark::Unflushed)) {
            // A buffer can end in the middle of a word.
            &[NoName, NoColour, WrongMoment, NoCommand]
        } else if has(IncidentKind::Remark(Remark::SlowStart)) {
            &[NoName, NoColour, WrongMoment]
        } else if has(NoName) {
            &[NoColour]
        } else {
            &[]
        };
        self.list.retain(|incident| !consequences.contains(&incident.kind));
        for incident in &mut self.list {
            incident.robot = label.to_owned();
        }
        self.list
    }

    fn see_command(&mut self, at: GameTick, command: &Command) {
        if let Command::Unknown(line) = command {
            let first_word = line.split_whitespace().next();
            let is_a_command = VERBS
                .iter()
                .any(|verb| verb.is_protocol() && Some(verb.keyword) == first_word);
            let kind = if is_a_command {
                IncidentKind::UnreadableNumber
            } else {
                IncidentKind::NoCommand
            };
            self.add(at, kind, || Some(quote(line)));
            return;
        }
        let (_, arguments) = command.disassemble();
        if !arguments.reals.iter().all(|real| real.is_finite()) {
            self.add(at, IncidentKind::NotFinite, || Some(command.to_string()));
        }
    }

    fn see_act(&mut self, at: GameTick, act: &HostAct) {
        match act {
            HostAct::Exited(how) => self.see_exit(at, IncidentKind::Exited(how.to_string())),
            HostAct::Disqualified => self.add(at, IncidentKind::Disqualified, || None),
            HostAct::Sent(line) => match parse_message(line) {
                Some(Message::Warning {
                    kind: Warning::NoName, ..
                }) => self.add(at, IncidentKind::NoName, || None),
                Some(Message::Warning {
                    kind: Warning::NoColour,
                    ..
                }) => self.add(at, IncidentKind::NoColour, || None),
                Some(Message::Warning {
                    kind: Warning::CpuTimeLow,
                    ..
                }) => self.add(at, IncidentKind::CpuTimeLow, || None),
                _ => {}
            },
            // The host's remark on a late turn gives its cause.
            HostAct::Started | HostAct::Late => {}
        }
    }

    pub fn add(&mut self, first: GameTick, kind: IncidentKind, example: impl FnOnce() -> Option<String>) {
        if let Some(known) = self.list.iter_mut().find(|incident| incident.kind == kind) {
            known.count += 1;
        } else if self.list.len() < KINDS_PER_ROBOT {
            self.list.push(Incident {
                robot: String::new(),
                kind,
                example: example(),
                first,
                count: 1,
            });
        }
    }
}
