//! A robot that spins its cannon and fires at any robot that it sees.

use rebattle_engine::{CANNON, Command, Message, Object, RADAR};
use rebattle_robots::{Robot, serve};

struct Sentry;

impl Robot for Sentry {
    fn receive(&mut self, message: &Message, say: &mut Vec<Command>) {
        match message {
            Message::Initialize { first: true } => {
                say.extend([Command::Name("Sentry".into()), Command::Colour { home: 0x475569, away: 0xa16207 }]);
            }
            Message::GameStarts => say.push(Command::Rotate { parts: CANNON | RADAR, speed: 0.5 }),
            Message::Radar { object: Some(Object::Robot), .. } => say.push(Command::Shoot(20.0)),
            _ => {}
        }
    }
}

fn main() -> std::io::Result<()> {
    serve(|_seed| Box::new(Sentry))
}
