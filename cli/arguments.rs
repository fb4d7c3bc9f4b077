//! These are the options that several subcommands share. The doc comments on their fields are the text of `--help`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use rebattle_analyzer::cut;
use rebattle_engine::{BUILTIN_ARENAS, Rules};
use rebattle_log::{Selection, Span};
use rebattle_recorder::files::{BUILTIN_PREFIX, Options};
use rebattle_recorder::{Destination, Entrant, FileFormat, Replace, Setup, StartsChoice, Venue};

use crate::confinement::ConfinementArguments;
use crate::error::{Error, Result};
use crate::writing::outputs_reading;

/// Parses the `KEY=VALUE` of `--set`, into the pair that `verify::Checks` takes.
pub fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((key, value)) => Ok((key.trim().to_owned(), value.trim().to_owned())),
        None => Err("expected KEY=VALUE, such as timeout=60"),
    }
}

/// These options change the rules.
#[derive(Args, Default)]
pub struct RuleArguments {
    /// A file of rules: TOML, or an option file of the original
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    /// Change one rule, after any file; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub set: Vec<(String, String)>,
    /// From 0 to 5; robots are told it, and at 5 they may draw
    #[arg(long, value_name = "LEVEL", value_parser = clap::value_parser!(u32).range(0..=5))]
    pub debug_level: Option<u32>,
}

impl RuleArguments {
    /// Applies the file, then each `--set`, and then the debug level, so that the later ones win.
    pub fn apply(&self, options: &mut Options) -> Result<()> {
        if let Some(file) = &self.rules {
            options.read(file)?;
        }
        for (key, value) in &self.set {
            options
                .set(key, value)
                .map_err(|problem| Error::usage(format!("--set {key}={value}: {problem}")))?;
        }
        if let Some(level) = self.debug_level {
            options.rules.debug_level = level;
        }
        Ok(())
    }

    /// Returns the options that come of applying these arguments over some rules.
    pub fn over(&self, rules: Rules) -> Result<Options> {
        let mut options = Options {
            rules,
            ..Options::default()
        };
        self.apply(&mut options)?;
        Ok(options)
    }
}

/// These are the values of `--clock`.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Clock {
    /// Each tick goes ahead as soon as every robot has answered
    Lockstep,
    /// Each tick goes ahead when it is due, as in the original
    Realtime,
}

impl From<Clock> for rebattle_host::Clock {
    fn from(clock: Clock) -> rebattle_host::Clock {
        match clock {
            Clock::Lockstep => rebattle_host::Clock::Lockstep,
            Clock::Realtime => rebattle_host::Clock::Realtime,
        }
    }
}

/// These are the values of `--detail`.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Detail {
    /// Commands, events and digests
    Compact,
    /// Also every tick's state and messages
    Full,
}

impl From<Detail> for cut::Detail {
    fn from(detail: Detail) -> cut::Detail {
        match detail {
            Detail::Compact => cut::Detail::Compact,
            Detail::Full => cut::Detail::Full,
        }
    }
}

/// These options say how games are played and recorded.
#[derive(Args, Default)]
pub struct PlayArguments {
    /// ring, yard, pillars, stadium, citadel, coast, or a file; repeat it to cycle through several [default: ring]
    #[arg(long)]
    pub arena: Vec<String>,
    /// A file of start layouts, or "random" [default: the arena's own]
    #[arg(long, value_name = "FILE|random")]
    pub starts: Option<PathBuf>,
    /// Decides all that is random [default: one is drawn and printed]
    #[arg(long)]
    pub seed: Option<u64>,
    /// Games between the same robots [default: one for each arena]
    #[arg(long, value_name = "N")]
    pub games: Option<u32>,
    #[command(flatten)]
    pub rules: RuleArguments,
    /// [default: lockstep]
    #[arg(long)]
    pub clock: Option<Clock>,
    /// Hold robot programs to their CPU allowances
    #[arg(long)]
    pub competition: bool,
    #[command(flatten)]
    pub confinement: ConfinementArguments,
    /// How much to record [default: compact]
    #[arg(long)]
    pub detail: Option<Detail>,
}

impl PlayArguments {
    /// Returns where the start layouts come from.
    pub fn starts(&self) -> StartsChoice {
        match &self.starts {
            None => StartsChoice::Own,
            Some(name) if name == Path::new("random") => StartsChoice::Random,
            Some(file) => StartsChoice::File(file.clone()),
        }
    }

    /// Finds the arenas that are named, or else the default one.
    pub fn venues(&self, options: &Options) -> Result<Vec<Venue>> {
        if self.arena.is_empty() {
            // The prefix keeps a file of the same name from being taken for the default.
            let default_arena = format!("{BUILTIN_PREFIX}{}", BUILTIN_ARENAS[0].name);
            return Ok(vec![self.venue(&default_arena, options)?]);
        }
        self.arena.iter().map(|name| self.venue(name, options)).collect()
    }

    fn venue(&self, name: &str, options: &Options) -> Result<Venue> {
        Ok(Venue::find(name, &options.arena_path, &options.rules, &self.starts())?)
    }

    /// Returns the setup that the arguments ask for. The defaults are used where the arguments don't say.
    pub fn setup(
        &self,
        options: &Options,
        venues: Vec<Venue>,
        default_seed: Option<u64>,
        default_games: Option<u32>,
    ) -> Result<Setup> {
        let seed = match self.seed.or(default_seed) {
            Some(seed) => seed,
            None => draw_seed()?,
        };
        let mut setup = Setup::new(venues, options.rules.clone(), seed);
        if let Some(games) = self.games.or(default_games) {
            setup.games = games;
        }
        setup.hosting.clock = self.clock.unwrap_or(Clock::Lockstep).into();
        setup.hosting.competition = self.competition;
        setup.hosting.confinement = self.confinement.confinement();
        setup.full_detail = self.detail == Some(Detail::Full);
        Ok(setup)
    }
}

fn draw_seed() -> Result<u64> {
    match getrandom::u32() {
        Ok(seed) => Ok(u64::from(seed)),
        Err(cause) => Err(Error::usage(format!("can't draw a seed: {cause}"))),
    }
}

/// Finds the robots that the command line names.
pub fn entrants(robots: &[String], options: &Options) -> Result<Vec<Entrant>> {
    let mut entrants = Vec::new();
    for robot in robots {
        entrants.push(Entrant::find(robot, &options.robot_path)?);
    }
    Ok(entrants)
}

/// These options choose a part of a log.
#[derive(Args, Default)]
pub struct PartArguments {
    /// Only this game, counted from 1
    #[arg(long, value_name = "G")]
    pub game: Option<u32>,
    /// Only these ticks, both ends included: 100..200, 100.., 1440, or times such as 70s..1:15
    #[arg(long, value_name = "A..B")]
    pub ticks: Option<Span>,
}

impl PartArguments {
    /// Returns the chosen part, which is the whole log if neither option is given.
    pub fn selection(&self) -> Selection {
        Selection {
            game: self.game,
            span: self.ticks.unwrap_or_default(),
        }
    }

    /// Returns the chosen part, or nothing if neither option is given.
    pub fn selection_if_given(&self) -> Option<Selection> {
        if self.game.is_none() && self.ticks.is_none() {
            return None;
        }
        Some(self.selection())
    }
}

/// These options name the one file that a subcommand writes.
#[derive(Args)]
pub struct OutputArguments {
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Replace it if it exists, unless it is an input
    #[arg(long)]
    pub force: bool,
}

impl OutputArguments {
    /// Claims the file for a subcommand that reads these inputs, and writes no other.
    pub fn claim(&self, format: FileFormat, inputs: &[PathBuf]) -> Result<Destination> {
        let mut outputs = outputs_reading(inputs)?;
        Ok(outputs.claim(&self.output, format, Replace::if_forced(self.force))?)
    }
}

/// This option is for the subcommands that work in parallel.
#[derive(Args, Default)]
pub struct Jobs {
    /// How many threads work at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

impl Jobs {
    /// Returns how many threads are to work at once.
    pub fn count(&self) -> NonZeroUsize {
        let asked_for = self.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into()));
        asked_for.unwrap_or_else(|| std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))
    }

    /// Gives rayon that many threads. This one is among them, as allocating is quicker in a process with no other.
    pub fn start(&self) -> Result<()> {
        let mut pool = rayon::ThreadPoolBuilder::new().use_current_thread();
        if let Some(jobs) = self.jobs {
            pool = pool.num_threads(usize::from(jobs));
        }
        pool.build_global()
            .map_err(|cause| Error::usage(format!("can't start the threads: {cause}")))
    }
}
