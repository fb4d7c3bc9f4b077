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
    pub fn run(self, _: &mut Out) -> Result<Status> {
        let make = builtin_robot(&self.name)
            .ok_or_else(|| Error::usage(unknown("robot", &self.name, BUILTIN_ROBOTS.iter().map(|it| it.name))))?;
        serve(|seed| make(seed))?;
        Ok(Status::Fine)
    }
}
