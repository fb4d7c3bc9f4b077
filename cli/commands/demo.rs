//! `rebattle demo` runs a few other subcommands, and shows the command line of each.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Parser;
use rebattle_engine::builtin_arena;
use rebattle_recorder::files::BUILTIN_PREFIX;
use rebattle_recorder::{Error as RecorderError, FileFormat, Replace};
use rebattle_robots::builtin_robot;

use super::Out;
use crate::error::Result;
use crate::status::Status;
use crate::terminal::shown;
use crate::writing::{default_names, outputs_reading};

/// These are the command lines. Words that start with a slash are files in the demo's folder.
const STEPS: [&str; 5] = [
    "run hunter sniper spinner rammer forager --arena pillars --arena ring --games 20 --seed 1 -o /match.rbl",
    "verify /match.rbl",
    "plot /match.rbl --game 1 -o /game.png -o /game.svg",
    "plot /match.rbl -o /match.png -o /match.svg",
    "view /match.rbl -o /match.html",
];

// The steps write these files.
const LOG_FILE: &str = "match.rbl";
const CHART_FILES: [&str; 4] = ["game.png", "game.svg", "match.png", "match.svg"];
const PAGE_FILE: &str = "match.html";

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

impl Demo {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let folder = match &self.output {
            Some(folder) => folder.clone(),
            None => create_default_folder()?,
        };
        self.claim_files(&folder)?;
        for step in STEPS {
            let status = show_and_run(&self.command_line(step, &folder), out)?;
            if status != Status::Fine {
                return Ok(status);
            }
            writeln!(out)?;
        }
        let page = folder.join(PAGE_FILE);
        writeln!(out, "Open {} in a browser to watch the games.", shown(&page))?;
        Ok(Status::Fine)
    }

    /// Makes sure that every file can be written, before the first is.
    fn claim_files(&self, folder: &Path) -> Result<()> {
        let no_inputs: [&Path; 0] = [];
        let mut outputs = outputs_reading(no_inputs)?;
        outputs.claim_folder(folder)?;
        outputs.claim(&folder.join(LOG_FILE), FileFormat::Log, Replace::if_forced(self.force))?;

        let replace = if self.force {
            Replace::AllButLogs
        } else {
            Replace::Nothing
        };
        for chart in CHART_FILES {
            outputs.claim(&folder.join(chart), FileFormat::Chart, replace)?;
        }
        outputs.claim(&folder.join(PAGE_FILE), FileFormat::Page, replace)?;
        Ok(())
    }

    /// Returns the words of a step's command line, from the program's name on.
    fn command_line(&self, step: &str, folder: &Path) -> Vec<PathBuf> {
        let mut words = vec![PathBuf::from("rebattle")];
        words.extend(step.split(' ').map(|word| expand_word(word, folder)));
        // The other steps replace their files without being told to.
        if self.force && step.starts_with("run") {
            words.push(PathBuf::from("--force"));
        }
        words
    }
}

/// Makes the first of `rebattle-demo`, `rebattle-demo-2` and so on that is not there.
fn create_default_folder() -> Result<PathBuf> {
    for folder in default_names("rebattle-demo", "") {
        match fs::create_dir(&folder) {
            Ok(()) => return Ok(folder),
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
            Err(cause) => return Err(RecorderError::io(&folder)(cause).into()),
        }
    }
    unreachable!("the names never end")
}

/// Turns a word of a step into an argument.
fn expand_word(word: &str, folder: &Path) -> PathBuf {
    if let Some(file) = word.strip_prefix('/') {
        return folder.join(file);
    }
    // A file of the same name would be taken in place of a built-in robot or arena.
    let is_builtin = builtin_robot(word).is_some() || builtin_arena(word).is_some();
    if is_builtin && Path::new(word).is_file() {
        return PathBuf::from(format!("{BUILTIN_PREFIX}{word}"));
    }
    PathBuf::from(word)
}

fn show_and_run(command_line: &[PathBuf], out: &mut Out) -> Result<Status> {
    let shown_words: Vec<String> = command_line.iter().map(|word| shown(word)).collect();
    writeln!(out, "$ {}", shown_words.join(" "))?;
    out.flush()?;
    crate::Rebattle::parse_from(command_line).command.run(out)
}
