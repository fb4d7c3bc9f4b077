//! The subcommands.

use std::io::{BufWriter, Stdout};

use crate::error::Result;
use crate::status::Status;

/// Standard output.
pub type Out = BufWriter<Stdout>;

mod clip;
mod completions;
mod convert;
mod demo;
mod diff;
mod dump;
mod info;
mod layouts;
mod plot;
mod rerun;
mod robot;
mod rtb;
mod run;
mod shrink;
mod stats;
mod tournament;
mod verify;
mod view;

macro_rules! subcommands {
    ($($name:ident($module:ident),)*) => {
        #[derive(clap::Subcommand)]
        pub enum Command { $($name($module::$name),)* }

        impl Command {
            pub fn run(self, out: &mut Out) -> Result<Status> {
                match self { $(Command::$name(command) => command.run(out),)* }
            }
        }
    };
}

subcommands! {
    Demo(demo),
    Run(run),
    Tournament(tournament),
    Verify(verify),
    Diff(diff),
    Info(info),
    Dump(dump),
    Stats(stats),
    Plot(plot),
    View(view),
    Clip(clip),
    Shrink(shrink),
    Rerun(rerun),
    Convert(convert),
    Layouts(layouts),
    Robot(robot),
    Rtb(rtb),
    Completions(completions),
}
