//! `rebattle robot` makes a built-in robot into a robot program.

use rebattle_engine::text::unknown;
use rebattle_robots::{BUILTIN_ROBOTS, builtin_robot, serve};

use super::Out;
use crate::error::{Error, Result};
use crate::status::Status;

/// Play a built-in robot on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo 'Initialize 1' | rebattle robot hunter")]
pub struct Robot {
    /// spinner, hunter, sniper, rammer, forager or idle
    name: String,
}

impl Robot {
    /// Plays until the host ends the sequence. The robot writes to standard output itself, after every turn.
    pub fn run(self, _out: &mut Out) -> Result<Status> {
        let Some(make_robot) = builtin_robot(&self.name) else {
            let known_names = BUILTIN_ROBOTS.iter().map(|robot| robot.name);
            return Err(Error::usage(unknown("robot", &self.name, known_names)));
        };
        serve(|seed| make_robot(seed))?;
        Ok(Status::Fine)
    }
}
