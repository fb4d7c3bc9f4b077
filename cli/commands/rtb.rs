//! `rebattle rtb` stands in for the original's program: it takes the same flags, and writes the same files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rebattle_analyzer::sources;
use rebattle_analyzer::text_log::{self, Export};
use rebattle_host::temporary::ScratchFolder;
use rebattle_log::{Log, Selection};
use rebattle_recorder::{Destination, FileFormat, Outputs, Replace};

use super::Out;
use super::tournament::{PreparedTournament, Tournament};
use super::view::{claim_page, write_page};
use crate::arguments::{PlayArguments, RuleArguments};
use crate::confinement::ConfinementArguments;
use crate::error::{Error, Result};
use crate::signals::Interrupt;
use crate::status::Status;
use crate::terminal::{say, shown};
use crate::writing::{outputs_reading, save};

/// The original's debug mode has this debug level, unless another is given.
const DEBUG_MODE_LEVEL: u32 = 5;

/// Take the original's flags, and write its log, statistics and message files
#[derive(clap::Args)]
#[command(
    rename_all = "snake_case",
    args_override_self = true,
    infer_long_args = true,
    after_help = "Example:\n  rebattle rtb -g -t tournament.txt -l games.log -s games.stat -m -"
)]
pub struct Rtb {
    /// The tournament to play
    // The original has no --trust, so there --t is short for this.
    #[arg(short, long, alias = "t", value_name = "FILE", required_unless_present_any = ["replay", "version"])]
    tournament_file: Option<String>,
    /// The options [default: ~/.rtbrc, if there is one]
    #[arg(short, long, value_name = "FILE")]
    option_file: Option<PathBuf>,
    /// Write the text log; - or STDOUT is standard output
    #[arg(short, long, value_name = "FILE")]
    log_file: Option<PathBuf>,
    /// Write the statistics
    // The original has no --seed, so there --s is short for this.
    #[arg(short, long, alias = "s", value_name = "FILE")]
    statistics_file: Option<PathBuf>,
    /// Write what robots print; - or STDOUT is standard output
    // The original has no --memory, so there --m and --me are short for this.
    #[arg(short, long, aliases = ["m", "me"], value_name = "FILE")]
    message_file: Option<PathBuf>,
    /// Write the viewer's page of a log, as FILE.html; - is standard input
    #[arg(short, long, value_name = "FILE", conflicts_with = "tournament_file")]
    replay: Option<PathBuf>,
    /// The default mode
    #[arg(short, long, overrides_with_all = ["competition_mode", "debug_mode", "debug_level"])]
    normal_mode: bool,
    /// Hold robots to their CPU allowances
    #[arg(short, long, overrides_with_all = ["debug_mode", "debug_level"])]
    competition_mode: bool,
    /// Debug level 5, unless -D says otherwise
    #[arg(short, long)]
    debug_mode: bool,
    /// From 0 to 5
    #[arg(short = 'D', long, value_name = "LEVEL", value_parser = clap::value_parser!(u32).range(0..=5))]
    debug_level: Option<u32>,
    /// Accepted; there are never any windows
    #[arg(short = 'g', long)]
    no_graphics: bool,
    /// Accepted; robots never play over a network
    #[arg(short, long, value_name = "PORT")]
    port_number: Option<u16>,
    /// Print the version
    #[arg(short, long)]
    version: bool,
    /// Decides all that is random [default: one is drawn and printed]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    confinement: ConfinementArguments,
}

impl Rtb {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        if self.version {
            let version = env!("CARGO_PKG_VERSION");
            writeln!(out, "rebattle {version}, playing the game of RealTimeBattle 1.0.9")?;
            return Ok(Status::Fine);
        }
        match &self.replay {
            Some(path) if path == Path::new("-") => replay_standard_input(out),
            Some(path) => replay_file(path, out),
            None => self.play(),
        }
    }

    /// Plays the tournament into a scratch folder, and makes the original's files of the logs there.
    fn play(&self) -> Result<Status> {
        let interrupt = Interrupt::catch()?;
        let folder = ScratchFolder::new().map_err(rebattle_recorder::Error::io(&std::env::temp_dir()))?;
        let command = self.tournament_command(folder.path());
        let PreparedTournament {
            tournament,
            mut outputs,
        } = command.prepare()?;
        let files = self.claim_files(&mut outputs)?;

        // Whatever ends play, the sequences that were finished are written.
        let mut status = Status::of_outcome(command.play(&tournament, &outputs, &interrupt));
        let finished_logs = rebattle_recorder::Tournament::finished_logs(folder.path())?;
        if !finished_logs.is_empty() {
            say(&format!("seed {}", tournament.seed()));
            let export = Export::of_tournament(&tournament, finished_logs)?;
            status = status.max(files.write(&export));
        }
        Ok(status.max(interrupt.status()))
    }

    /// Translates the original's flags into those of `rebattle tournament`.
    fn tournament_command(&self, folder: &Path) -> Tournament {
        let rules = RuleArguments {
            rules: self.option_file.clone().or_else(home_option_file),
            set: Vec::new(),
            debug_level: self.chosen_debug_level(),
        };
        let play = PlayArguments {
            rules,
            seed: self.seed,
            competition: self.competition_mode,
            confinement: self.confinement.clone(),
            ..PlayArguments::default()
        };
        Tournament {
            field: vec![self.tournament_file.clone().unwrap_or_default()],
            play,
            output: folder.to_owned(),
            ..Tournament::default()
        }
    }

    fn chosen_debug_level(&self) -> Option<u32> {
        if self.debug_mode && self.debug_level.is_none() {
            return Some(DEBUG_MODE_LEVEL);
        }
        self.debug_level
    }

    fn claim_files(&self, outputs: &mut Outputs) -> Result<OriginalFiles> {
        let log = claim_if_named(outputs, self.log_file.as_deref(), FileFormat::TextLog)?;
        let mut messages = claim_if_named(outputs, self.message_file.as_deref(), FileFormat::Text)?;
        let statistics = claim_if_named(outputs, self.statistics_file.as_deref(), FileFormat::Text)?;
        // The log holds the messages anyway, and could not be read with them after it. The original drops them too.
        if is_standard_output(&log) && is_standard_output(&messages) {
            messages = None;
        }
        if is_standard_output(&log) && is_standard_output(&statistics) {
            return Err(Error::usage(
                "the log could not be read with the statistics after it; give -s a file",
            ));
        }
        Ok(OriginalFiles {
            log,
            messages,
            statistics,
        })
    }
}

/// Returns `~/.rtbrc`, if there is one.
fn home_option_file() -> Option<PathBuf> {
    let home = std::env::home_dir()?;
    Some(home.join(".rtbrc")).filter(|file| file.exists())
}

/// Claims the file that a flag names, if the flag was given.
fn claim_if_named(outputs: &mut Outputs, name: Option<&Path>, format: FileFormat) -> Result<Option<Destination>> {
    let path = match name {
        None => return Ok(None),
        Some(name) if name == Path::new("-") || name == Path::new("STDOUT") => Path::new("/dev/stdout"),
        Some(name) => name,
    };
    Ok(Some(outputs.claim(path, format, Replace::AllButLogs)?))
}

fn is_standard_output(destination: &Option<Destination>) -> bool {
    destination.as_ref().is_some_and(Destination::is_standard_output)
}

/// This says where each of the original's three files goes, if it is wanted.
struct OriginalFiles {
    log: Option<Destination>,
    messages: Option<Destination>,
    statistics: Option<Destination>,
}

impl OriginalFiles {
    /// Writes every file that can be written, so that one failure doesn't cost the others.
    fn write(&self, export: &Export) -> Status {
        let mut status = Status::Fine;
        if let Some(destination) = &self.log {
            let outcome = save(destination, |file| export.write_log(Selection::default(), file));
            status = status.max(Status::of_outcome(outcome));
        }
        if let Some(destination) = &self.messages {
            let outcome = save(destination, |file| export.write_messages(file));
            status = status.max(Status::of_outcome(outcome));
        }
        if let Some(destination) = &self.statistics {
            let outcome = save(destination, |file| export.write_statistics(file));
            status = status.max(Status::of_outcome(outcome));
        }
        status
    }
}

fn replay_standard_input(out: &mut Out) -> Result<Status> {
    let logs = text_log::from_reader(Path::new("standard input"), io::stdin())?;
    let mut outputs = outputs_reading(["/dev/stdin"])?;
    write_pages(&logs, Path::new("replay"), &mut outputs, out)
}

fn replay_file(path: &Path, out: &mut Out) -> Result<Status> {
    let logs = sources::open(path)?;
    let mut outputs = outputs_reading([path])?;
    write_pages(&logs, path, &mut outputs, out)
}

/// Writes `STEM.html`, or `STEM.N.html` for each of several sequences. All are claimed before the first is written.
fn write_pages(logs: &[Log], stem: &Path, outputs: &mut Outputs, out: &mut Out) -> Result<Status> {
    let mut pages = Vec::new();
    for log in logs {
        let extension = if logs.len() > 1 {
            format!("{}.html", log.header.sequence)
        } else {
            "html".to_owned()
        };
        pages.push(claim_page(outputs, &stem.with_added_extension(extension))?);
    }
    let mut status = Status::Fine;
    for (log, page) in logs.iter().zip(&pages) {
        status = status.max(write_page(log, Selection::default(), page)?);
        writeln!(out, "wrote {}; open it in a browser", shown(page.path()))?;
    }
    Ok(status)
}
