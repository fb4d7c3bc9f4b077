//! `rebattle tournament` plays the sequences that a folder lacks, and prints the standings.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use rebattle_analyzer::stats::{Expecting, Stats, Survey};
use rebattle_analyzer::words::counted;
use rebattle_engine::Rules;
use rebattle_host::HostError;
use rebattle_recorder::files::{Options, TournamentFile};
use rebattle_recorder::{Outputs, SequenceProgress, Setup, Shard, Venue};

use super::Out;
use crate::arguments::{Jobs, PlayArguments, entrants};
use crate::error::{Error, Result};
use crate::hints;
use crate::signals::Interrupt;
use crate::status::Status;
use crate::table::{STANDINGS, table};
use crate::terminal::{progress_bar, say, shown, warn};
use crate::writing::outputs_reading;

/// Play a tournament in parallel, one log a sequence; run it again to take it up where it stopped
#[derive(clap::Args, Default)]
#[command(
    after_help = "Example:\n  rebattle tournament hunter sniper spinner rammer --per-sequence 2 --games 10 -o cup"
)]
pub struct Tournament {
    /// A tournament file of the original, or else two or more robots
    #[arg(value_name = "FILE|ROBOT", required = true)]
    pub field: Vec<String>,
    /// Robots in a sequence, or "all" [default: the file's, or 2]
    #[arg(long, value_name = "K", value_parser = parse_count_or_all)]
    pub per_sequence: Option<CountOrAll>,
    /// Sequences, or "all" for every combination once [default: the file's, or all]
    #[arg(long, value_name = "N", value_parser = parse_count_or_all)]
    pub sequences: Option<CountOrAll>,
    /// Play only the Kth of N fixed shares, counted from 1
    #[arg(long, value_name = "K/N", requires = "seed", value_parser = parse_shard)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub play: PlayArguments,
    #[command(flatten)]
    pub jobs: Jobs,
    /// The folder for the logs
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
}

/// This is the value of an option that takes a number or the word `all`.
#[derive(Clone, Copy)]
pub enum CountOrAll {
    Count(u32),
    All,
}

/// Returns the count that an option gives, or else the tournament file's. As in that file, `None` means all.
fn count_or_else(option: Option<CountOrAll>, in_the_file: Option<u32>) -> Option<u32> {
    match option {
        Some(CountOrAll::Count(count)) => Some(count),
        Some(CountOrAll::All) => None,
        None => in_the_file,
    }
}

fn parse_count_or_all(text: &str) -> Result<CountOrAll, &'static str> {
    if text == "all" || text == "*" {
        return Ok(CountOrAll::All);
    }
    match text.parse() {
        Ok(count) => Ok(CountOrAll::Count(count)),
        Err(_) => Err("expected a number, or all"),
    }
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    if let Some((number, count)) = text.split_once('/')
        && let Ok(number) = number.parse()
        && let Ok(count) = count.parse()
        && (1..=count).contains(&number)
    {
        return Ok(Shard { number, count });
    }
    Err("expected K/N with K from 1 to N, such as 2/8")
}

/// This is a tournament whose files have all been read.
pub struct PreparedTournament {
    pub tournament: rebattle_recorder::Tournament,
    /// These outputs know those files, and so refuse to replace them.
    pub outputs: Outputs,
}

impl Tournament {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let PreparedTournament { tournament, outputs } = self.prepare()?;
        let interrupt = Interrupt::catch()?;
        if let Err(error) = self.play(&tournament, &outputs, &interrupt) {
            let advice = advice_after(&error);
            let status = Status::of_error(error);
            if let Some(advice) = advice {
                say(advice);
            }
            return Ok(status);
        }
        if !interrupt.keep_going() {
            say("interrupted; run the same command again to play the rest");
            return Ok(interrupt.status());
        }
        drop(interrupt);
        self.write_standings(&tournament, out)
    }

    /// Reads all that the tournament is made of. The arguments overrule its file, if it has one.
    pub fn prepare(&self) -> Result<PreparedTournament> {
        let options = self.play.rules.over(Rules::default())?;
        let mut file = match self.tournament_file() {
            Some(path) => TournamentFile::read(path, &options, &self.play.starts())?,
            None => TournamentFile::round_robin(entrants(&self.field, &options)?),
        };
        self.play.confinement.grant_trust(&mut file.entrants)?;
        // These are the user's files even if other arenas are played.
        let mut inputs = Vec::from_iter(file.venues.iter().flat_map(Venue::files).cloned());
        if file.venues.is_empty() || !self.play.arena.is_empty() {
            file.venues = self.play.venues(&options)?;
        }
        let setup = self.setup(&options, file.venues, file.games)?;
        let per_sequence = match count_or_else(self.per_sequence, file.per_sequence) {
            Some(count) => count as usize,
            None => file.entrants.len(),
        };
        let sequences = count_or_else(self.sequences, file.sequences);
        let tournament = rebattle_recorder::Tournament::new(setup, file.entrants, per_sequence, sequences)?;

        inputs.extend(tournament.files());
        inputs.extend(self.play.rules.rules.clone());
        inputs.extend(self.tournament_file().map(Path::to_owned));
        let outputs = outputs_reading(inputs)?;
        Ok(PreparedTournament { tournament, outputs })
    }

    /// Returns the tournament file, if there is one. A field of one word can only be that.
    fn tournament_file(&self) -> Option<&Path> {
        match &self.field[..] {
            [file] => Some(Path::new(file)),
            _ => None,
        }
    }

    fn setup(&self, options: &Options, venues: Vec<Venue>, games: Option<u32>) -> Result<Setup> {
        // A tournament that is taken up again keeps the seed that was drawn for it.
        let seed = match self.play.seed {
            Some(seed) => Some(seed),
            None => rebattle_recorder::Tournament::seed_in(&self.output)?,
        };
        let setup = self.play.setup(options, venues, seed, games)?;
        if (setup.games as usize) < setup.venues.len() {
            let games = counted(setup.games.into(), "game");
            warn(&format!(
                "each sequence has {games}, so the later arenas are never played"
            ));
        }
        Ok(setup)
    }

    fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::ALL)
    }

    /// Plays what the folder lacks.
    pub fn play(
        &self,
        tournament: &rebattle_recorder::Tournament,
        outputs: &Outputs,
        interrupt: &Interrupt,
    ) -> Result<()> {
        self.check_schedule(tournament)?;
        let bar = progress_bar(tournament.sequences(self.shard()).count() as u64, "sequences");
        let kept = AtomicU64::new(0);
        let show_progress = |progress| {
            if progress == SequenceProgress::Kept {
                kept.fetch_add(1, Ordering::Relaxed);
            }
            bar.inc(1);
        };
        self.jobs.start()?;
        let incidents = tournament.play(&self.output, outputs, self.shard(), interrupt.flag(), show_progress)?;
        drop(bar);
        for incident in &incidents {
            warn(&format!("{incident}{}", hints::for_incident(&incident.incident.kind)));
        }
        let kept = kept.into_inner();
        if kept > 0 {
            say(&format!("kept {} from before", counted(kept, "finished sequence")));
        }
        Ok(())
    }

    /// Warns of a schedule that is unfair, and refuses a shard that has no part in it.
    fn check_schedule(&self, tournament: &rebattle_recorder::Tournament) -> Result<()> {
        let schedule = tournament.schedule();
        let sequences = counted(schedule.sequences.into(), "sequence");
        if let Some(fair) = schedule.nearest_fair() {
            warn(&format!(
                "{sequences} can't give every robot the same number of games; the nearest that can is {fair}"
            ));
        }
        let shard = self.shard().number;
        if shard > schedule.sequences {
            let problem = format!("shard {shard} has nothing to play: there are only {sequences}");
            return Err(Error::usage(problem));
        }
        Ok(())
    }

    fn write_standings(&self, tournament: &rebattle_recorder::Tournament, out: &mut Out) -> Result<Status> {
        let sequences = tournament.sequences(self.shard());
        let sequence_count = sequences.clone().count() as u64;
        let mut survey = Survey::new(sequences.map(|sequence| tournament.log_path(&self.output, sequence)));
        let mut stats = Stats::default();
        while let Some(log) = survey.next_log()? {
            for game in survey.whole_games(&log) {
                stats.add(&log, &game?);
            }
        }
        let coverage = survey.finish(Expecting::OnlyTheseLogs)?;
        out.write_all(table(STANDINGS, &stats.rows()).as_bytes())?;
        writeln!(
            out,
            "recorded {}: {}, {}, seed {}",
            shown(&self.output),
            counted(sequence_count, "sequence"),
            counted(coverage.games, "game"),
            tournament.seed()
        )?;
        Ok(Status::of_coverage(&coverage))
    }
}

/// Says how to go on after an error that stopped a tournament midway.
fn advice_after(error: &Error) -> Option<&'static str> {
    match error {
        Error::Recorder(rebattle_recorder::Error::Host(HostError::Shortage(_))) => {
            Some("no spoilt game is kept; run the same command again, with fewer --jobs or higher limits")
        }
        Error::Recorder(rebattle_recorder::Error::RobotChanged { .. }) => {
            Some("no game of the new version is kept; put the old file back to go on, or choose another folder")
        }
        _ => None,
    }
}
