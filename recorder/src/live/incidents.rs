//! What the user should be told that robot programs did.

use rebattle_engine::text::quote;
use rebattle_engine::{Command, HostAct, Input, Message, Warning};
use rebattle_log::GameTick;
use rebattle_robots::{Note, NoteKind};

/// How many different incidents are kept for one robot.
const PER_ROBOT: usize = 8;

/// Something that a robot did wrong, or that slowed the game, once or many times.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incident {
    /// The robot's label.
    pub robot: String,
    /// What it did.
    pub what: String,
    /// The first instance of it, where they differ.
    pub example: Option<String>,
    /// It first did so on this tick.
    pub first: GameTick,
    /// How many times it did.
    pub count: u64,
}

impl std::fmt::Display for Incident {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Incident {
            robot,
            what,
            example,
            first,
            count,
        } = self;
        write!(f, "{robot} {what}")?;
        example.iter().try_for_each(|example| write!(f, " ({example})"))?;
        match count {
            1 => write!(f, ": {first}"),
            _ => write!(f, ": {count} times, first in {first}"),
        }
    }
}

/// Gathers the incidents of one robot.
#[derive(Default)]
pub(crate) struct Incidents {
    list: Vec<Incident>,
    /// The last line of its standard error, which often says why it then exits.
    last_words: Option<(u32, String)>,
}

impl Incidents {
    fn add(&mut self, first: GameTick, what: &str, example: impl FnOnce() -> Option<String>) {
        if let Some(known) = self.list.iter_mut().find(|incident| incident.what == what) {
            known.count += 1;
        } else if self.list.len() < PER_ROBOT {
            self.list.push(Incident {
                robot: String::new(),
                what: what.to_owned(),
                example: example(),
                first,
                count: 1,
            });
        }
    }

    pub fn see_note(&mut self, when: GameTick, note: &Note) {
        match note.kind {
            NoteKind::Fallback | NoteKind::Limit => self.add(when, &note.text, || None),
            NoteKind::StandardError => {
                self.last_words = note.text.trim_end().lines().last().map(|line| (when.tick, quote(line)))
            }
            NoteKind::CpuUse | NoteKind::Farewell => {}
        }
    }

    /// Looks at a tick's input, and at the warnings that it brought.
    pub fn see_tick(&mut self, when: GameTick, batch: &[Input], messages: &[Message]) {
        for command in batch {
            match command {
                Input::Act(HostAct::Exited(how)) => {
                    let words = self.last_words.take().filter(|(tick, _)| tick + 1 >= when.tick);
                    self.add(when, how, || words.map(|(_, line)| format!("after writing {line}")));
                }
                Input::Act(HostAct::Disqualified) => {
                    self.add(when, "overran its CPU allowance, and was disqualified", || None)
                }
                Input::Act(HostAct::Late) => self.add(when, "was late with its turn", || None),
                Input::Command(Command::Unknown(line)) => {
                    self.add(when, "sent text that is no command", || Some(quote(line)))
                }
                Input::Act(HostAct::Sent(line)) if line.starts_with("Warning") => {
                    self.add(when, "was warned", || Some(quote(line)))
                }
                _ if !command.disassemble().1.reals.iter().all(|real| real.is_finite()) => {
                    self.add(when, "sent a number that is not finite", || Some(command.to_string()));
                }
                _ => {}
            }
        }
        for message in messages {
            if let Message::Warning {
                kind: Warning::WrongMoment,
                text,
            } = message
            {
                self.add(
                    when,
                    "sent a command at the wrong moment, or below debug level 5",
                    || Some(text.to_string()),
                );
            }
        }
    }

    pub fn of_robot(self, label: &str) -> impl Iterator<Item = Incident> {
        self.list.into_iter().map(|incident| Incident {
            robot: label.to_owned(),
            ..incident
        })
    }
}
