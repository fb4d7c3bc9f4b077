use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use clap::Parser;
use rebattle_analyzer::Result;

use super::Out;
use crate::status::Status;
use crate::terminal::shown;

/// Play, record, verify and chart a match, showing the command for each step
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle demo")]
pub struct Demo {
    /// The folder to write to [default: rebattle-demo, or the like if that is taken]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Replace the log of an earlier demo in that folder
    #[arg(long)]
    force: bool,
}

/// Words that start with a slash are files in the demo's folder.
const STEPS: [&str; 5] = [
    "run hunter sniper spinner rammer forager --arena pillars --arena ring --games 20 --seed 1 -o /match.rbl",
    "verify /match.rbl",
    "plot /match.rbl --game 1 -o /game.png -o /game.svg",
    "plot /match.rbl -o /match.png -o /match.svg",
    "view /match.rbl -o /match.html",
];

impl Demo {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let folder = self.output.unwrap_or_else(|| super::run::free_name("rebattle-demo", ""));
        std::fs::create_dir_all(&folder).map_err(rebattle_recorder::Error::io(&folder))?;
        for step in STEPS {
            let words = step.split(' ').chain((self.force && step.starts_with("run")).then_some("--force"));
            let words: Vec<PathBuf> =
                words.map(|word| word.strip_prefix('/').map_or(word.into(), |file| folder.join(file))).collect();
            writeln!(out, "$ rebattle {}", Vec::from_iter(words.iter().map(|word| shown(word))).join(" "))?;
            out.flush()?;
            let words = std::iter::once(OsString::from("rebattle")).chain(words.into_iter().map(OsString::from));
            match crate::Rebattle::parse_from(words).command.run(out)? {
                Status::Fine => writeln!(out)?,
                failed => return Ok(failed),
            }
        }
        writeln!(out, "Open {} in a browser to watch the games.", shown(&folder.join("match.html")))?;
        Ok(Status::Fine)
    }
}
