//! `rebattle run` plays one sequence, one scenario or the rest of a recorded game into a log, and prints the results.

mod destination;
mod report;

use std::io::Write;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rebattle_analyzer::sources;
use rebattle_analyzer::words::counted;
use rebattle_engine::Rules;
use rebattle_log::{Log, Moment, Provenance, Restarts, Selection};
use rebattle_recorder::files::Options;
use rebattle_recorder::{
    Entrant, Error as RecorderError, Output, Played, Rematch, ScenarioDraft, Sequence, Setup, Takeover, take_seats,
};

use super::Out;
use crate::arguments::{Clock, Detail, Jobs, PlayArguments, entrants};
use crate::error::{Error, Result};
use crate::hints;
use crate::signals::Interrupt;
use crate::status::Status;
use crate::table::Format;
use crate::terminal::{progress_bar, say, shown, warn};
use destination::{LogArguments, LogPlace, RecordedLog};
use report::Report;

/// A run that has kept to one core for this long ends with a hint.
const LONG_RUN: Duration = Duration::from_secs(5);

/// Play games and record them
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rebattle run hunter sniper old=spinner --arena pillars --games 10 --seed 7 -o ten.rbl"
)]
pub struct Run {
    /// spinner, hunter, sniper, rammer, forager, idle, a program's path, or a command line in quotes; LABEL=ROBOT names
    /// it in tables and charts
    #[arg(value_name = "ROBOT", required_unless_present = "scenario")]
    robots: Vec<String>,
    /// Take the seed, the rules, the arenas, the starts and the robots' seats from a log
    #[arg(long, value_name = "LOG")]
    like: Option<PathBuf>,
    /// Take over this game of that log; the robot "recorded" keeps a seat's recorded commands
    #[arg(long, value_name = "G", requires = "like")]
    game: Option<u32>,
    /// Take over at this tick (or time) [default: the game's first]
    #[arg(long, value_name = "TICK", requires = "like")]
    at: Option<Moment>,
    /// Play a scenario file, which needs no robots
    #[arg(long, value_name = "FILE", conflicts_with_all = ["robots", "like", "arena", "starts", "seed", "games", "clock", "competition", "allow", "trust", "memory", "restart_every"])]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    play: PlayArguments,
    /// Start programs afresh every K games, which lets those blocks play side by side [default: never]
    #[arg(long, value_name = "K")]
    restart_every: Option<NonZeroU32>,
    #[command(flatten)]
    jobs: Jobs,
    /// How to print the results
    #[arg(long, default_value = "table")]
    format: Format,
    #[command(flatten)]
    log: LogArguments,
}

impl Run {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let interrupt = Interrupt::catch()?;
        let mut report = Report {
            out,
            format: self.format,
            jobs: self.jobs.count().get(),
        };
        let outcome = match (&self.scenario, &self.like) {
            (Some(file), _) => self.play_scenario(file, &interrupt, &mut report),
            (None, Some(log)) => self.play_like(log, &interrupt, &mut report),
            (None, None) => self.play_new_games(&interrupt, &mut report),
        };
        match outcome {
            Err(Error::Recorder(RecorderError::Stopped)) => {
                say("interrupted before the first tick, so there is no log")
            }
            other => other?,
        }
        Ok(interrupt.status())
    }

    fn play_scenario(&self, file: &Path, interrupt: &Interrupt, report: &mut Report) -> Result<()> {
        let mut draft = ScenarioDraft::read(file)?;
        self.play.rules.apply(draft.options_mut())?;
        let mut scenario = draft.finish()?;
        scenario.header.full_detail = self.play.detail == Some(Detail::Full);
        let (output, place) = self.claim_log(scenario.files.clone())?;
        scenario.record(output, |_| interrupt.keep_going())?;
        report.standings(&open_recorded(place, interrupt)?)
    }

    fn play_new_games(&self, interrupt: &Interrupt, report: &mut Report) -> Result<()> {
        let options = self.play.rules.over(Rules::default())?;
        let entrants = self.entrants(&options)?;
        let setup = self.play.setup(&options, self.play.venues(&options)?, None, None)?;
        self.play_sequence(Sequence::new(&setup, &entrants), &setup, &entrants, interrupt, report)
    }

    /// Plays games like those of a log, except where the arguments say otherwise, or takes one of them over.
    fn play_like(&self, like: &Path, interrupt: &Interrupt, report: &mut Report) -> Result<()> {
        let log = sources::open_one(like, None)?;
        sources::need_commands(&log)?;
        let options = self.play.rules.over(log.rules.clone())?;
        let entrants = self.entrants(&options)?;
        let takeover = self.takeover(&log, &entrants)?;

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
        let entrants = take_seats(&log.header.robots, entrants, &setup, &mut || interrupt.keep_going())?;
        if let Some(takeover) = takeover {
            return self.take_over(&log, &takeover, &setup, &entrants, interrupt, report);
        }

        let sequence = rematch.sequence(&setup, &entrants)?;
        if rematch.recorded_robots() != entrants.len() {
            let robots = counted(rematch.recorded_robots() as u64, "robot");
            warn(&format!("the log has {robots}, so the starts are not the same"));
        }
        warn_if_under_way(&log)?;
        self.play_sequence(sequence, &setup, &entrants, interrupt, report)
    }

    /// Returns the game of a log that is to be taken over, if the arguments ask for that.
    fn takeover<'a>(&self, log: &'a Log, entrants: &[Entrant]) -> Result<Option<Takeover<'a>>> {
        if self.game.is_none() && self.at.is_none() && !entrants.iter().any(Entrant::is_recorded) {
            return Ok(None);
        }
        if let Some(option) = self.option_for_fresh_games() {
            let hint = hints::FOR_FRESH_GAME;
            return Err(Error::usage(format!(
                "{option} can't change a game that is taken over{hint}"
            )));
        }
        let selection = Selection {
            game: self.game,
            ..Selection::default()
        };
        Ok(Some(Takeover::of(log, selection.only_game(log)?, self.at)?))
    }

    /// Returns an option that is given, and that only games which are played from their start can obey.
    fn option_for_fresh_games(&self) -> Option<&'static str> {
        let options = [
            ("--arena", !self.play.arena.is_empty()),
            ("--starts", self.play.starts.is_some()),
            ("--seed", self.play.seed.is_some()),
            ("--games", self.play.games.is_some()),
            ("--clock realtime", self.play.clock == Some(Clock::Realtime)),
            ("--restart-every", self.restart_every.is_some()),
        ];
        options
            .into_iter()
            .find_map(|(option, is_given)| is_given.then_some(option))
    }

    fn take_over(
        &self,
        log: &Log,
        takeover: &Takeover,
        setup: &Setup,
        entrants: &[Entrant],
        interrupt: &Interrupt,
        report: &mut Report,
    ) -> Result<()> {
        takeover.check(setup, entrants)?;
        let (output, place) = self.claim_log(self.inputs(setup, entrants))?;
        if let Some(first_tick) = takeover.memory_gap(entrants) {
            let path = shown(log.path());
            warn(&format!(
                "{path} lacks what came before {first_tick}, so robots start with no memory of it"
            ));
        }
        let is_later_game_of_old_log = log.header.origin.kind == Provenance::Unrecorded && takeover.branch().game > 1;
        if is_later_game_of_old_log && entrants.iter().any(Entrant::is_built_in) {
            let cause = hints::FOR_OLD_BUILT_INS;
            warn(&format!("{cause}; the robot recorded keeps a seat's commands"));
        }
        let played = takeover.play(setup, entrants, output, &mut || interrupt.keep_going())?;
        warn_of_incidents(&played)?;
        report.takeover(log, takeover.branch(), &open_recorded(place, interrupt)?)
    }

    /// Plays the sequence of this setup and these entrants.
    fn play_sequence(
        &self,
        mut sequence: Sequence,
        setup: &Setup,
        entrants: &[Entrant],
        interrupt: &Interrupt,
        report: &mut Report,
    ) -> Result<()> {
        sequence = sequence.jobs(self.jobs.count());
        if let Some(games) = self.restart_every {
            sequence = sequence.restarts(Restarts::Every(games));
        }
        sequence.check()?;
        let (output, place) = self.claim_log(self.inputs(setup, entrants))?;
        let could_use_more_cores = sequence.would_gain_from_restarts();

        let began = Instant::now();
        let bar = progress_bar(setup.games.into(), "games");
        let played = sequence
            .on_game(&|game| bar.set_position(game.into()))
            .play(output, &mut || interrupt.keep_going())?;
        drop(bar);
        warn_of_incidents(&played)?;
        report.standings(&open_recorded(place, interrupt)?)?;
        if could_use_more_cores && began.elapsed() >= LONG_RUN {
            report.out.flush()?;
            say(hints::FOR_ONE_CORE);
        }
        Ok(())
    }

    fn entrants(&self, options: &Options) -> Result<Vec<Entrant>> {
        let mut entrants = entrants(&self.robots, options)?;
        self.play.confinement.grant_trust(&mut entrants)?;
        if entrants.len() < 2 && self.game.is_none() && self.at.is_none() {
            return Err(Error::usage("a game needs at least two robots; add one, such as idle"));
        }
        Ok(entrants)
    }

    fn inputs(&self, setup: &Setup, entrants: &[Entrant]) -> Vec<PathBuf> {
        let mut inputs = Vec::from_iter(entrants.iter().flat_map(Entrant::files));
        inputs.extend(setup.files().map(Path::to_owned));
        inputs.extend(self.like.clone());
        inputs
    }

    fn claim_log(&self, inputs: Vec<PathBuf>) -> Result<(Output, LogPlace)> {
        self.log.claim(inputs.into_iter().chain(self.play.rules.rules.clone()))
    }
}

/// Says so if a log begins in the middle of a game, which a rematch plays from its start.
fn warn_if_under_way(log: &Log) -> Result<()> {
    if let Some(chunk) = log.chunks().next().transpose()?
        && chunk.ticks().start > 0
    {
        let path = shown(log.path());
        let game = chunk.game();
        let tick = chunk.ticks().start;
        warn(&format!(
            "{path} begins at tick {tick}, but game {game} is played from tick 0; to take over there, add --at {tick}"
        ));
    }
    Ok(())
}

/// Warns of what robots did wrong. Fails if play was stopped before there was a log.
fn warn_of_incidents(played: &Played) -> Result<()> {
    for incident in &played.incidents {
        warn(&format!("{incident}{}", hints::for_incident(&incident.kind)));
    }
    if played.has_log {
        Ok(())
    } else {
        Err(RecorderError::Stopped.into())
    }
}

fn open_recorded(place: LogPlace, interrupt: &Interrupt) -> Result<RecordedLog> {
    let recorded = place.open()?;
    if !interrupt.keep_going() && recorded.is_kept {
        say("interrupted; the log is closed, and holds what was played");
    }
    Ok(recorded)
}
