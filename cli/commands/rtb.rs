use std::io::Write;
use std::path::{Path, PathBuf};

use rebattle_analyzer::sources;
use rebattle_analyzer::text_log::{self, Export};
use rebattle_log::Selection;
use rebattle_recorder::{Destination, FileFormat, Outputs, Replace, ScratchFolder};

use super::Out;
use super::tournament::{PreparedTournament, Tournament};
use super::view::{claim_page, write_page};
use crate::arguments::{PlayArguments, RuleArguments};
use crate::error::{Error, Result};
use crate::signals::Interrupt;
use crate::status::Status;
use crate::terminal::{say, shown};
use crate::writing::{outputs_reading, save};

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
    #[arg(short, long, value_name = "FILE", required_unless_present_any = ["replay", "version"])]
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
    #[arg(short, long, value_name = "FILE")]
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
}

/// Where the original's three files go.
struct Files {
    log: Option<Destination>,
    messages: Option<Destination>,
    statistics: Option<Destination>,
}

impl Files {
    /// Writes every file that can be written, so that one failure doesn't cost the others.
    fn write(&self, export: &Export) -> Status {
        let write = |destination: &Option<Destination>,
                     fill: &dyn Fn(&mut dyn Write) -> rebattle_analyzer::Result<()>| {
            let outcome = destination
                .as_ref()
                .map_or(Ok(()), |destination| save(destination, fill));
            outcome.map_or_else(Status::of_error, |()| Status::Fine)
        };
        let log = write(&self.log, &|file| {
            export.write_log(Selection::default(), file).map(drop)
        });
        let messages = write(&self.messages, &|file| export.write_messages(file));
        let statistics = write(&self.statistics, &|file| export.write_statistics(file));
        log.max(messages).max(statistics)
    }
}

impl Rtb {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        match (&self.replay, &self.tournament_file) {
            _ if self.version => writeln!(
                out,
                "rebattle {}, playing the game of RealTimeBattle 1.0.9",
                env!("CARGO_PKG_VERSION")
            )?,
            (Some(log), _) => return replay(log, out),
            (None, file) => return self.play(file.clone().unwrap_or_default()),
        }
        Ok(Status::Fine)
    }

    fn claim_files(&self, outputs: &mut Outputs) -> Result<Files> {
        let mut claim = |path: &Option<PathBuf>, format| match path {
            Some(path) if path == Path::new("-") || path == Path::new("STDOUT") => outputs
                .claim(Path::new("/dev/stdout"), format, Replace::AllButLogs)
                .map(Some),
            Some(path) => outputs.claim(path, format, Replace::AllButLogs).map(Some),
            None => Ok(None),
        };
        let log = claim(&self.log_file, FileFormat::TextLog)?;
        let mut messages = claim(&self.message_file, FileFormat::Text)?;
        let statistics = claim(&self.statistics_file, FileFormat::Text)?;
        // The log holds the messages anyway, and could not be read with them after it. The original drops them too.
        if log.as_ref().is_some_and(Destination::is_standard_output) {
            messages.take_if(|messages| messages.is_standard_output());
            if statistics.as_ref().is_some_and(Destination::is_standard_output) {
                return Err(Error::usage(
                    "the log could not be read with the statistics after it; give -s a file",
                ));
            }
        }
        Ok(Files {
            log,
            messages,
            statistics,
        })
    }

    fn play(&self, file: String) -> Result<Status> {
        let own_options = std::env::home_dir()
            .map(|home| home.join(".rtbrc"))
            .filter(|file| file.exists());
        let debug_level = self.debug_level.or(self.debug_mode.then_some(5));
        let rules = RuleArguments {
            rules: self.option_file.clone().or(own_options),
            set: Vec::new(),
            debug_level,
        };
        let play = PlayArguments {
            rules,
            seed: self.seed,
            competition: self.competition_mode,
            ..PlayArguments::default()
        };
        let interrupt = Interrupt::catch()?;
        let folder = ScratchFolder::new()?;
        let command = Tournament {
            field: vec![file],
            play,
            output: folder.path().into(),
            ..Tournament::default()
        };
        let PreparedTournament {
            tournament,
            mut outputs,
        } = command.prepare()?;
        let files = self.claim_files(&mut outputs)?;

        // Whatever ends play, the sequences that were finished are written.
        let mut status = command
            .play(&tournament, &outputs, &interrupt)
            .map_or_else(Status::of_error, |()| Status::Fine);
        let finished = rebattle_recorder::Tournament::finished_logs(folder.path())?;
        if !finished.is_empty() {
            say(&format!("seed {}", tournament.seed()));
            status = status.max(files.write(&Export::of(finished, tournament.schedule().robots)?));
        }
        Ok(status.max(interrupt.status()))
    }
}

fn replay(path: &Path, out: &mut Out) -> Result<Status> {
    let is_standard_input = path == Path::new("-");
    let logs = if is_standard_input {
        text_log::from_reader(Path::new("standard input"), std::io::stdin())?
    } else {
        sources::open(path)?
    };
    let stem = if is_standard_input { Path::new("replay") } else { path };
    let mut outputs = outputs_reading([if is_standard_input {
        Path::new("/dev/stdin")
    } else {
        path
    }])?;
    let mut pages = Vec::new();
    for log in &logs {
        let extension = if logs.len() > 1 {
            format!("{}.html", log.header.sequence)
        } else {
            "html".into()
        };
        pages.push(claim_page(&mut outputs, &stem.with_added_extension(extension))?);
    }
    let mut status = Status::Fine;
    for (log, page) in logs.iter().zip(&pages) {
        status = status.max(write_page(log, Selection::default(), page)?);
        writeln!(out, "wrote {}; open it in a browser", shown(page.path()))?;
    }
    Ok(status)
}
