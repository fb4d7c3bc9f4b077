use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Parser;
use rebattle_engine::builtin_arena;
use rebattle_recorder::files::BUILTIN_PREFIX;
use rebattle_recorder::{FileFormat, Replace};
use rebattle_robots::builtin_robot;

use super::Out;
use crate::error::Result;
use crate::status::Status;
use crate::terminal::shown;
use crate::writing::{default_names, outputs_reading};

/// Play, record, verify and chart a match, showing the command for each step
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rebattle demo")]
pub struct Demo {
    /// The folder to write to [default: rebattle-demo, or the like if that is taken]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Replace an earlier demo's files in that folder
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

/// The steps write these files.
const FILES: [(&str, FileFormat); 6] = [
    ("match.rbl", FileFormat::Log),
    ("game.png", FileFormat::Chart),
    ("game.svg", FileFormat::Chart),
    ("match.png", FileFormat::Chart),
    ("match.svg", FileFormat::Chart),
    ("match.html", FileFormat::Page),
];

/// Makes the first of `rebattle-demo`, `rebattle-demo-2` and so on that is not there.
fn new_folder() -> Result<PathBuf> {
    for folder in default_names("rebattle-demo", "") {
        match std::fs::create_dir(&folder) {
            Ok(()) => return Ok(folder),
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
            Err(cause) => return Err(rebattle_recorder::Error::io(&folder)(cause).into()),
        }
    }
    unreachable!("the names never end")
}

/// Turns a word of a step into an argument.
fn argument(word: &str, folder: &Path) -> PathBuf {
    let is_builtin = builtin_robot(word).is_some() || builtin_arena(word).is_some();
    match word.strip_prefix('/') {
        Some(file) => folder.join(file),
        None if is_builtin && Path::new(word).is_file() => format!("{BUILTIN_PREFIX}{word}").into(),
        None => word.into(),
    }
}

impl Demo {
    /// Makes sure that every file can be written, before the first is.
    fn claim_files(&self, folder: &Path) -> Result<()> {
        let mut outputs = outputs_reading([] as [&Path; 0])?;
        outputs.claim_folder(folder)?;
        for (name, format) in FILES {
            let replace = match format {
                _ if !self.force => Replace::Nothing,
                FileFormat::Log => Replace::Anything,
                _ => Replace::AllButLogs,
            };
            outputs.claim(&folder.join(name), format, replace)?;
        }
        Ok(())
    }

    pub fn run(self, out: &mut Out) -> Result<Status> {
        let folder = self.output.clone().map_or_else(new_folder, Ok)?;
        self.claim_files(&folder)?;
        for step in STEPS {
            let words = step
                .split(' ')
                .chain((self.force && step.starts_with("run")).then_some("--force"));
            let words: Vec<PathBuf> = words.map(|word| argument(word, &folder)).collect();
            writeln!(
                out,
                "$ rebattle {}",
                Vec::from_iter(words.iter().map(|word| shown(word))).join(" ")
            )?;
            out.flush()?;
            let words = std::iter::once(OsString::from("rebattle")).chain(words.into_iter().map(OsString::from));
            match crate::Rebattle::parse_from(words).command.run(out)? {
                Status::Fine => writeln!(out)?,
                failed => return Ok(failed),
            }
        }
        writeln!(
            out,
            "Open {} in a browser to watch the games.",
            shown(&folder.join("match.html"))
        )?;
        Ok(Status::Fine)
    }
}
