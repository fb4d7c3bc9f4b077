//! This module has the robots that come with the program. Each is a tactic on top of a shared [`Pilot`].

mod pilot;
mod tactics;
mod target;

use std::sync::Arc;

use rebattle_engine::{Command, Message};

use crate::robot::{MakeRobot, Robot};
use pilot::Pilot;

/// This describes a built-in robot.
#[derive(Debug)]
pub struct BuiltinRobot {
    /// Users choose the robot by this name, and it gives the same name in the game.
    pub name: &'static str,
    home_colour: i32,
    away_colour: i32,
    tactic: fn(&mut Pilot, &mut Vec<Command>),
}

/// These are the built-in robots.
pub static BUILTIN_ROBOTS: [BuiltinRobot; 6] = [
    BuiltinRobot {
        name: "spinner",
        home_colour: 0x2a78d6,
        away_colour: 0x17b3c9,
        tactic: tactics::spinner,
    },
    BuiltinRobot {
        name: "hunter",
        home_colour: 0xd9382f,
        away_colour: 0xe87ba4,
        tactic: tactics::hunter,
    },
    BuiltinRobot {
        name: "sniper",
        home_colour: 0x8a4fc8,
        away_colour: 0x3b2f8f,
        tactic: tactics::sniper,
    },
    BuiltinRobot {
        name: "rammer",
        home_colour: 0xe8930c,
        away_colour: 0x8c564b,
        tactic: tactics::rammer,
    },
    BuiltinRobot {
        name: "forager",
        home_colour: 0x1b9e5a,
        away_colour: 0x8aa61e,
        tactic: tactics::forager,
    },
    BuiltinRobot {
        name: "idle",
        home_colour: 0x7f7f7f,
        away_colour: 0x444444,
        tactic: tactics::idle,
    },
];

/// Returns the maker of the built-in robot of this name.
pub fn builtin_robot(name: &str) -> Option<MakeRobot> {
    let kind = BUILTIN_ROBOTS.iter().find(|robot| robot.name == name)?;
    Some(Arc::new(move |seed| {
        Box::new(BuiltinInstance {
            kind,
            pilot: Pilot::new(seed),
        })
    }))
}

/// This is a built-in robot in play.
struct BuiltinInstance {
    kind: &'static BuiltinRobot,
    pilot: Pilot,
}

impl Robot for BuiltinInstance {
    #[inline(always)]
    fn receive(&mut self, message: &Message, commands: &mut Vec<Command>) {
        match message {
            Message::Initialize { first: true } => {
                commands.push(Command::Name(self.kind.name.into()));
                commands.push(Command::Colour {
                    home: self.kind.home_colour,
                    away: self.kind.away_colour,
                });
            }
            // `Energy` comes after all of a tick's readings.
            Message::Energy(_) => {
                self.pilot.update_estimates();
                (self.kind.tactic)(&mut self.pilot, commands);
            }
            // Its last answers would only reach the next game's first tick, and no game is to depend on another.
            Message::Dead => commands.clear(),
            reading => self.pilot.read(reading),
        }
    }
}
