//! `rebattle run` plays one sequence or one scenario into a log, and prints the standings.

use std::io::Write;
use std::path::{Path, PathBuf};

use rebattle_analyzer::sources;
use rebattle_analyzer::stats::Stats;
use rebattle_analyzer::words::counted;
use rebattle_engine::Rules;
use rebattle_log::Log;
use rebattle_recorder::files::Options;
use rebattle_recorder::{Entrant, Output, Rematch, Replace, ScenarioDraft, Sequence, Setup};

use super::Out;
use crate::arguments::{Detail, PlayArguments, entrants};
use crate::error::{Error, Result};
use crate::hints;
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
    #[arg(long, value_name = "FILE", conflicts_with_all = ["robots", "like", "arena", "starts", "seed", "games", "clock", "competition", "allow", "trust", "memory"])]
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

/// This is a log whose name has been reserved.
struct ClaimedLog {
    path: PathBuf,
    output: Output,
}

impl Run {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let interrupt = Interrupt::catch()?;
        let recorded = match (&self.scenario, &self.like) {
            (Some(file), _) => Some(self.play_scenario(file, &interrupt)?),
            (None, Some(log)) => self.play_rematch(log, &interrupt)?,
            (None, None) => self.play_new_games(&interrupt)?,
        };
        let Some(path) = recorded else {
            say("interrupted before the first tick, so there is no log");
            return Ok(interrupt.status());
        };
        if !interrupt.keep_going() {
            say("interrupted; the log is closed, and holds all that was played");
        }
        write_summary(&path, out)?;
        Ok(interrupt.status())
    }

    /// Plays a scenario file, and returns the log's name.
    fn play_scenario(&self, file: &Path, interrupt: &Interrupt) -> Result<PathBuf> {
        let mut draft = ScenarioDraft::read(file)?;
        self.play.rules.apply(draft.options_mut())?;
        let mut scenario = draft.finish()?;
        scenario.header.full_detail = self.play.detail == Some(Detail::Full);
        let log = self.claim_log(scenario.files.iter().map(PathBuf::as_path))?;
        scenario.record(log.output, |_| interrupt.keep_going())?;
        Ok(log.path)
    }

    fn play_new_games(&self, interrupt: &Interrupt) -> Result<Option<PathBuf>> {
        let options = self.play.rules.over(Rules::default())?;
        let entrants = self.entrants(&options)?;
        let setup = self.play.setup(&options, self.play.venues(&options)?, None, None)?;
        self.record(Sequence::new(&setup, &entrants), &setup, &entrants, interrupt)
    }

    /// Plays games like those of a log, except where the arguments say otherwise.
    fn play_rematch(&self, like: &Path, interrupt: &Interrupt) -> Result<Option<PathBuf>> {
        let log = sources::open_one(like, None)?;
        sources::need_commands(&log)?;
        let options = self.play.rules.over(log.rules.clone())?;
        let entrants = self.entrants(&options)?;

        let mut rematch = Rematch::of(&log);
        rematch.rules = options.rules.clone();
        rematch.starts = self.play.starts();
        if !self.play.arena.is_empty() {
            rematch.other_venues = Some(self.play.venues(&options)?);
        }
        let Setup {
            venues, seed, games, ..
        } = rematch.setup()?;
        let setup = self.play.setup(&options, venues, Some(seed), Some(games))?;
        let sequence = rematch.sequence(&setup, &entrants)?;
        if rematch.recorded_robots() != entrants.len() {
            let robots = counted(rematch.recorded_robots() as u64, "robot");
            warn(&format!("the log has {robots}, so the starts are not the same"));
        }
        self.record(sequence, &setup, &entrants, interrupt)
    }

    fn entrants(&self, options: &Options) -> Result<Vec<Entrant>> {
        let mut entrants = entrants(&self.robots, options)?;
        self.play.confinement.grant_trust(&mut entrants)?;
        if entrants.len() < 2 {
            return Err(Error::usage("a game needs at least two robots; add one, such as idle"));
        }
        Ok(entrants)
    }

    /// Plays the sequence of this setup and these entrants. Returns the log's name, unless the run was stopped before
    /// there was one.
    fn record(
        &self,
        sequence: Sequence,
        setup: &Setup,
        entrants: &[Entrant],
        interrupt: &Interrupt,
    ) -> Result<Option<PathBuf>> {
        sequence.check()?;
        let programs = entrants.iter().filter_map(Entrant::file);
        let log = self.claim_log(programs.chain(setup.files()).chain(self.like.as_deref()))?;

        let bar = progress_bar(setup.games.into(), "games");
        let played = sequence
            .on_game(&|game| bar.set_position(game.into()))
            .play(log.output, &mut || interrupt.keep_going())?;
        drop(bar);
        for incident in &played.incidents {
            warn(&format!("{incident}{}", hints::for_incident(&incident.kind)));
        }
        if played.has_log { Ok(Some(log.path)) } else { Ok(None) }
    }

    /// Reserves the log's name: the one that the user gave, or else the first that is free.
    fn claim_log<'a>(&'a self, inputs: impl Iterator<Item = &'a Path>) -> Result<ClaimedLog> {
        let rules_file = self.play.rules.rules.as_deref();
        let outputs = outputs_reading(inputs.chain(rules_file))?;
        if let Some(path) = self.output.clone() {
            let output = outputs.claim_recording(&path, Replace::if_forced(self.force))?;
            return Ok(ClaimedLog { path, output });
        }
        for path in default_names("battle", ".rbl") {
            if let Some(output) = outputs.claim_recording_if_free(&path)? {
                return Ok(ClaimedLog { path, output });
            }
        }
        unreachable!("the names never end")
    }
}

/// Writes the standings after a log's whole games, and a line on all that it holds.
fn write_summary(path: &Path, out: &mut Out) -> Result<()> {
    let log = Log::open(path)?;
    let mut stats = Stats::default();
    let mut games = 0;
    let mut ticks = 0;
    for game in log.games() {
        let game = game?;
        games += 1;
        ticks += u64::from(game.played());
        if game.is_whole() {
            stats.add(&log, &game);
        }
    }
    let rows = stats.rows();
    if !rows.is_empty() {
        out.write_all(table(STANDINGS, &rows).as_bytes())?;
    }
    writeln!(
        out,
        "recorded {}: {}, {}, {}, seed {}",
        shown(path),
        counted(games, "game"),
        counted(ticks, "tick"),
        counted(log.size(), "byte"),
        log.header.seed
    )?;
    Ok(())
}
