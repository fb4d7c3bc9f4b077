use std::io::Write;
use std::path::{Path, PathBuf};

use rebattle_analyzer::playback::Selection;
use rebattle_analyzer::text_log::{self, StatisticsFile, TextLog};
use rebattle_analyzer::{Error, Result, sources};
use rebattle_recorder::{Log, Shard};

use super::Out;
use super::tournament::Tournament;
use crate::arguments::{PlayArguments, RuleArguments, save};
use crate::status::Status;
use crate::terminal::{say, shown};

/// Take the original's flags, and write its log, statistics and message files
#[derive(clap::Args)]
#[command(
    rename_all = "snake_case",
    args_override_self = true,
    after_help = "Example:\n  rebattle rtb -g -t tournament.txt -l games.log -s games.stat -m -"
)]
pub struct Rtb {
    /// The tournament to play
    #[arg(short, long, value_name = "FILE", required_unless_present_any = ["replay", "version"])]
    tournament_file: Option<String>,
    /// The options [default: ~/.rtbrc, if there is one]
    #[arg(short, long, value_name = "FILE")]
    option_file: Option<PathBuf>,
    /// Write the text log; - is standard output
    #[arg(short, long, value_name = "FILE")]
    log_file: Option<PathBuf>,
    /// Write the statistics
    #[arg(short, long, value_name = "FILE")]
    statistics_file: Option<PathBuf>,
    /// Write what robots print; - is standard output
    #[arg(short, long, value_name = "FILE")]
    message_file: Option<PathBuf>,
    /// Write the viewer's page of a log, as FILE.html; - is standard input
    #[arg(short, long, value_name = "FILE", conflicts_with = "tournament_file")]
    replay: Option<PathBuf>,
    /// The default mode
    #[arg(short, long, overrides_with_all = ["competition_mode", "debug_mode"])]
    normal_mode: bool,
    /// Hold robots to their CPU allowances
    #[arg(short, long, overrides_with = "debug_mode")]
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
    /// Print the version
    #[arg(short, long)]
    version: bool,
    /// Decides all that is random [default: one is drawn and printed]
    #[arg(long)]
    seed: Option<u64>,
}

impl Rtb {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        match (&self.replay, &self.tournament_file) {
            _ if self.version => {
                writeln!(out, "rebattle {}, playing the game of RealTimeBattle 1.0.9", env!("CARGO_PKG_VERSION"))?
            }
            (Some(log), _) => return replay(log, out),
            (None, file) => return self.play(file.clone().unwrap_or_default(), out),
        }
        Ok(Status::Fine)
    }

    fn play(&self, file: String, out: &mut Out) -> Result<Status> {
        // A folder that isn't there is found before the night's games, and not after.
        for path in [&self.log_file, &self.statistics_file, &self.message_file].into_iter().flatten() {
            let folder = Path::new(".").join(path).with_file_name("");
            folder.metadata().map_err(rebattle_recorder::Error::io(&folder))?;
        }
        let own_options = std::env::home_dir().map(|home| home.join(".rtbrc")).filter(|file| file.exists());
        let debug_level = self.debug_level.or(self.debug_mode.then_some(5));
        let rules = RuleArguments { rules: self.option_file.clone().or(own_options), set: Vec::new(), debug_level };
        let (folder, play) = (
            tempfile::tempdir()?,
            PlayArguments { rules, seed: self.seed, competition: self.competition_mode, ..PlayArguments::default() },
        );
        let (tournament, status) =
            Tournament { field: vec![file], play, output: folder.path().into(), ..Tournament::default() }.play()?;
        say(&format!("seed {}", tournament.seed()));

        let paths = tournament.sequences(Shard::ALL).map(|sequence| tournament.log_path(folder.path(), sequence));
        let logs = || paths.clone().filter(|path| path.exists()).map(|path| Ok::<_, Error>(Log::open(&path)?));
        let mut write = |path: &Option<PathBuf>, fill: &dyn Fn(&mut dyn Write) -> Result<()>| match path {
            Some(path) if path == Path::new("-") => fill(out),
            Some(path) => save(path, fill),
            None => Ok(()),
        };
        write(&self.log_file, &|file| {
            let (schedule, Some(first)) = (tournament.schedule(), logs().next().transpose()?) else { return Ok(()) };
            let counts =
                [first.header.last_game as usize, schedule.per_sequence, schedule.sequences as usize, schedule.robots];
            let mut text = TextLog::begin(file, counts, &first.rules)?;
            logs().try_for_each(|log| text.add(&log?, Selection::default()).map(drop))
        })?;
        write(&self.message_file, &|file| logs().try_for_each(|log| text_log::write_messages(&log?, file)))?;
        write(&self.statistics_file, &|file| {
            let mut statistics = StatisticsFile::default();
            logs().try_for_each(|log| statistics.add(&log?).map(drop))?;
            statistics.write(file)
        })?;
        Ok(status)
    }
}

fn replay(path: &Path, out: &mut Out) -> Result<Status> {
    let (name, logs) = match path == Path::new("-") {
        true => (Path::new("replay"), text_log::from_reader(Path::new("standard input"), std::io::stdin())?),
        false => (path, sources::open(path)?),
    };
    let mut status = Status::Fine;
    for log in &logs {
        let page = name.with_added_extension(if logs.len() > 1 {
            format!("{}.html", log.header.sequence)
        } else {
            "html".into()
        });
        status = status.max(super::view::write_page(log, Selection::default(), &page)?);
        writeln!(out, "wrote {}; open it in a browser", shown(&page))?;
    }
    Ok(status)
}
