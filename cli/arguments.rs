//! The options that several subcommands share.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use rebattle_engine::{BUILTIN_ARENAS, Rules};
use rebattle_host::Hosting;
use rebattle_log::{Selection, Span};
use rebattle_recorder::files::{BUILTIN_PREFIX, Options};
use rebattle_recorder::{Destination, Entrant, FileFormat, Replace, Setup, StartsChoice, Venue};

use crate::error::{Error, Result};
use crate::writing::outputs_reading;

pub fn key_and_value(text: &str) -> Result<(String, String), String> {
    text.split_once('=')
        .map(|(key, value)| (key.trim().into(), value.trim().into()))
        .ok_or("expected KEY=VALUE, such as timeout=60".into())
}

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
    pub fn apply(&self, options: &mut Options) -> Result<()> {
        if let Some(file) = &self.rules {
            options.read(file)?;
        }
        for (key, value) in &self.set {
            options
                .set(key, value)
                .map_err(|problem| Error::usage(format!("--set {key}={value}: {problem}")))?;
        }
        options.rules.debug_level = self.debug_level.unwrap_or(options.rules.debug_level);
        Ok(())
    }

    pub fn over(&self, rules: Rules) -> Result<Options> {
        let mut options = Options {
            rules,
            ..Options::default()
        };
        self.apply(&mut options)?;
        Ok(options)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Clock {
    /// Each tick goes ahead as soon as every robot has answered
    Lockstep,
    /// Each tick goes ahead when it is due, as in the original
    Realtime,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Detail {
    /// Commands, events and digests
    Compact,
    /// Also every tick's state and messages
    Full,
}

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
    /// Games between the same robot processes [default: one for each arena]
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
    /// How much to record [default: compact]
    #[arg(long)]
    pub detail: Option<Detail>,
}

impl PlayArguments {
    pub fn starts(&self) -> StartsChoice {
        match &self.starts {
            None => StartsChoice::Own,
            Some(name) if name == Path::new("random") => StartsChoice::Random,
            Some(file) => StartsChoice::File(file.clone()),
        }
    }

    /// The arenas that are named, or else the default one.
    pub fn venues(&self, options: &Options) -> Result<Vec<Venue>> {
        let default = [format!("{BUILTIN_PREFIX}{}", BUILTIN_ARENAS[0].name)];
        let names = if self.arena.is_empty() {
            &default[..]
        } else {
            &self.arena
        };
        Ok(names
            .iter()
            .map(|name| Venue::find(name, &options.arena_path, &options.rules, &self.starts()))
            .collect::<Result<_, _>>()?)
    }

    /// `seed` and `games` are used where the options don't say.
    pub fn setup(&self, options: &Options, venues: Vec<Venue>, seed: Option<u64>, games: Option<u32>) -> Result<Setup> {
        let seed = self
            .seed
            .or(seed)
            .map_or_else(|| getrandom::u32().map(u64::from), Ok)
            .map_err(|error| Error::usage(format!("can't draw a seed: {error}")))?;
        let clock = if self.clock == Some(Clock::Realtime) {
            rebattle_host::Clock::Realtime
        } else {
            rebattle_host::Clock::Lockstep
        };
        let setup = Setup::new(venues, options.rules.clone(), seed);
        let hosting = Hosting {
            clock,
            competition: self.competition,
            unlimited: false,
        };
        Ok(Setup {
            games: self.games.or(games).unwrap_or(setup.games),
            hosting,
            full_detail: self.detail == Some(Detail::Full),
            ..setup
        })
    }
}

pub fn entrants(robots: &[String], options: &Options) -> Result<Vec<Entrant>> {
    Ok(robots
        .iter()
        .map(|robot| Entrant::find(robot, &options.robot_path))
        .collect::<Result<_, _>>()?)
}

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
    pub fn selection(&self) -> Selection {
        Selection {
            game: self.game,
            span: self.ticks.unwrap_or_default(),
        }
    }
}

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
    /// Claims it for a subcommand that reads these files, and writes no other.
    pub fn claim(&self, format: FileFormat, inputs: &[PathBuf]) -> Result<Destination> {
        Ok(outputs_reading(inputs)?.claim(&self.output, format, Replace::if_forced(self.force))?)
    }
}

#[derive(Args, Default)]
pub struct Jobs {
    /// How many threads work at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

impl Jobs {
    /// Gives rayon that many threads. This one is among them, as allocating is quicker in a process with no other.
    pub fn start(&self) -> Result<()> {
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.unwrap_or(0).into())
            .use_current_thread();
        threads
            .build_global()
            .map_err(|error| Error::usage(format!("can't start the threads: {error}")))
    }
}
