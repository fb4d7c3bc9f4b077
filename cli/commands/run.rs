use std::io::Write;
use std::path::{Path, PathBuf};

use rebattle_analyzer::sources;
use rebattle_analyzer::stats::Stats;
use rebattle_analyzer::words::counted;
use rebattle_engine::Rules;
use rebattle_log::Log;
use rebattle_recorder::{Entrant, Output, Replace, ScenarioDraft, Sequence, Venue};

use super::Out;
use crate::arguments::{Detail, PlayArguments, entrants};
use crate::error::{Error, Result};
use crate::signals::Interrupt;
use crate::status::Status;
use crate::table::{STANDINGS, table};
use crate::terminal::{progress_bar, say, shown, warn};
use crate::writing::{default_names, outputs_reading};

/// Play games and record them
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rebattle run hunter sniper old=spinner --arena pillars --games 10 --seed 7 -o ten.rbl"
)]
pub struct Run {
    /// spinner, hunter, sniper, rammer, forager, idle, or a program's path; LABEL=ROBOT names it in tables and charts
    #[arg(value_name = "ROBOT", required_unless_present = "scenario")]
    robots: Vec<String>,
    /// Take the seed, the rules, the arenas and the starts from a log
    #[arg(long, value_name = "LOG")]
    like: Option<PathBuf>,
    /// Play a scenario file, which needs no robots
    #[arg(long, value_name = "FILE", conflicts_with_all = ["robots", "like", "arena", "starts", "seed", "games", "clock", "competition"])]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    play: PlayArguments,
    /// The log to write [default: battle.rbl, or the like if that is taken]
    #[arg(short, long, value_name = "LOG")]
    output: Option<PathBuf>,
    /// Replace it if it exists, unless it is an input
    #[arg(long)]
    force: bool,
}

impl Run {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let interrupt = Interrupt::catch()?;
        let recorded = match &self.scenario {
            Some(file) => Some(self.play_scenario(file, &interrupt)?),
            None => self.play_robots(&interrupt)?,
        };
        let Some(path) = recorded else {
            say("interrupted before the first tick, so there is no log");
            return Ok(interrupt.status());
        };
        if !interrupt.keep_going() {
            say("interrupted; the log is closed, and holds all that was played");
        }
        summarise(&path, out)?;
        Ok(interrupt.status())
    }

    /// Reserves the log's name: the one that the user gave, or else the first that is free.
    fn claim_log<'a>(&'a self, inputs: impl Iterator<Item = &'a Path>) -> Result<(PathBuf, Output)> {
        use rebattle_recorder::Error::{BeingRecorded, Exists, Io, IsInput, NotPlainFile, UnfinishedLog};
        let outputs = outputs_reading(inputs.chain(self.play.rules.rules.as_deref()))?;
        if let Some(path) = &self.output {
            return Ok((
                path.clone(),
                outputs.claim_recording(path, Replace::if_forced(self.force))?,
            ));
        }
        for path in default_names("battle", ".rbl") {
            match outputs.claim_recording(&path, Replace::Nothing) {
                Ok(output) => return Ok((path, output)),
                Err(
                    BeingRecorded { .. } | Exists { .. } | IsInput { .. } | NotPlainFile { .. } | UnfinishedLog { .. },
                ) => {}
                Err(Io { .. }) if path.symlink_metadata().is_ok() => {}
                Err(error) => return Err(error.into()),
            }
        }
        unreachable!("the names never end")
    }

    /// Returns the log's name.
    fn play_scenario(&self, file: &Path, interrupt: &Interrupt) -> Result<PathBuf> {
        let mut draft = ScenarioDraft::read(file)?;
        self.play.rules.apply(draft.options_mut())?;
        let mut scenario = draft.finish()?;
        scenario.header.full_detail = self.play.detail == Some(Detail::Full);
        let (path, output) = self.claim_log(scenario.files.iter().map(PathBuf::as_path))?;
        scenario.record(output, |_| interrupt.keep_going())?;
        Ok(path)
    }

    /// Returns the log's name, unless the run was stopped before there was one.
    fn play_robots(&self, interrupt: &Interrupt) -> Result<Option<PathBuf>> {
        let like = self
            .like
            .as_ref()
            .map(|path| sources::open_one(path, None))
            .transpose()?;
        like.iter().try_for_each(sources::need_commands)?;
        let options = self
            .play
            .rules
            .over(like.as_ref().map_or_else(Rules::default, |log| log.rules.clone()))?;
        let entrants = entrants(&self.robots, &options)?;
        if entrants.len() < 2 {
            return Err(Error::usage("a game needs at least two robots; add one, such as idle"));
        }
        let venues = match like.as_ref().filter(|_| self.play.arena.is_empty()) {
            Some(log) => Venue::all_of(log, &options.rules)?
                .into_iter()
                .map(|it| it.with_starts(&self.play.starts()))
                .collect::<Result<_, _>>()?,
            None => self.play.venues(&options)?,
        };
        let (seed, games) = like.as_ref().map(|log| (log.header.seed, log.header.last_game)).unzip();
        let setup = self.play.setup(&options, venues, seed, games)?;
        let mut sequence = Sequence::new(&setup, &entrants);
        if let Some(log) = &like {
            sequence = sequence.like(log, self.play.arena.is_empty() && self.play.starts.is_none())?;
            if log.header.robots.len() != entrants.len() {
                warn(&format!(
                    "the log has {}, so the starts are not the same",
                    counted(log.header.robots.len() as u64, "robot")
                ));
            }
        }
        sequence.check()?;
        let arena_files = setup.venues.iter().flat_map(Venue::files).map(PathBuf::as_path);
        let inputs = entrants
            .iter()
            .filter_map(Entrant::file)
            .chain(arena_files)
            .chain(self.like.as_deref());
        let (path, output) = self.claim_log(inputs)?;
        let bar = progress_bar(setup.games.into(), "games");
        let played = sequence
            .on_game(&|game| bar.set_position(game.into()))
            .play(output, &mut || interrupt.keep_going());
        drop(bar);
        let played = played?;
        played.incidents.iter().for_each(|incident| warn(&incident.to_string()));
        Ok(played.has_log.then_some(path))
    }
}

fn summarise(path: &Path, out: &mut Out) -> Result<()> {
    let (log, mut stats, mut games, mut ticks) = (Log::open(path)?, Stats::default(), 0, 0);
    for game in log.games() {
        let game = &game?;
        (games, ticks) = (games + 1, ticks + u64::from(game.played()));
        if game.is_whole() {
            stats.add(&log, game);
        }
    }
    let rows = stats.rows();
    if !rows.is_empty() {
        out.write_all(table(STANDINGS, &rows).as_bytes())?;
    }
    let (games, ticks, bytes) = (
        counted(games, "game"),
        counted(ticks, "tick"),
        counted(log.size(), "byte"),
    );
    Ok(writeln!(
        out,
        "recorded {}: {games}, {ticks}, {bytes}, seed {}",
        shown(path),
        log.header.seed
    )?)
}
