//! The robots that come with the program. Each is a tactic on top of a shared [`Pilot`].

mod pilot;
mod tactics;
mod tracker;

use std::sync::Arc;

use rebattle_engine::{Command, Message};

use crate::robot::{MakeRobot, Robot};
use pilot::Pilot;

/// A built-in robot.
#[derive(Debug)]
pub struct BuiltinRobot {
    /// Its name, on the command line and in the game.
    pub name: &'static str,
    colours: [i32; 2],
    tactic: fn(&mut Pilot, &mut Vec<Command>),
}

/// The built-in robots.
pub static BUILTIN_ROBOTS: [BuiltinRobot; 6] = [
    BuiltinRobot { name: "spinner", colours: [0x2a78d6, 0x17b3c9], tactic: tactics::spinner },
    BuiltinRobot { name: "hunter", colours: [0xd9382f, 0xe87ba4], tactic: tactics::hunter },
    BuiltinRobot { name: "sniper", colours: [0x8a4fc8, 0x3b2f8f], tactic: tactics::sniper },
    BuiltinRobot { name: "rammer", colours: [0xe8930c, 0x8c564b], tactic: tactics::rammer },
    BuiltinRobot { name: "forager", colours: [0x1b9e5a, 0x8aa61e], tactic: tactics::forager },
    BuiltinRobot { name: "idle", colours: [0x7f7f7f, 0x444444], tactic: |_, _| {} },
];

/// The maker of the built-in robot of this name.
pub fn builtin_robot(name: &str) -> Option<MakeRobot> {
    let kind = BUILTIN_ROBOTS.iter().find(|robot| robot.name == name)?;
    Some(Arc::new(move |seed| Box::new(Builtin { kind, pilot: Pilot::new(seed) })))
}

struct Builtin {
    kind: &'static BuiltinRobot,
    pilot: Pilot,
}

impl Robot for Builtin {
    #[inline(always)]
    fn receive(&mut self, message: &Message, say: &mut Vec<Command>) {
        match message {
            Message::Initialize { first: true } => {
                let [home, away] = self.kind.colours;
                say.extend([Command::Name(self.kind.name.into()), Command::Colour { home, away }]);
            }
            // `Energy` comes after all of a tick's readings.
            Message::Energy(_) => {
                self.pilot.take_stock();
                (self.kind.tactic)(&mut self.pilot, say);
            }
            reading => self.pilot.read(reading),
        }
    }
}
