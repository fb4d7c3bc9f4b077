//! This robot spins its cannon, and fires at any robot that it sees.

use rebattle_engine::{CANNON, Command, Message, Object, RADAR};
use rebattle_robots::{Robot, serve};

struct Sentry;

impl Robot for Sentry {
    fn receive(&mut self, message: &Message, commands: &mut Vec<Command>) {
        match message {
            Message::Initialize { first: true } => {
                commands.push(Command::Name("Sentry".into()));
                commands.push(Command::Colour {
                    home: 0x475569,
                    away: 0xa16207,
                });
            }
            Message::GameStarts => commands.push(Command::Rotate {
                parts: CANNON | RADAR,
                speed: 0.5,
            }),
            Message::Radar {
                object: Some(Object::Robot),
                ..
            } => commands.push(Command::Shoot(20.0)),
            _ => {}
        }
    }
}

fn main() -> std::io::Result<()> {
    serve(|_seed| Box::new(Sentry))
}
