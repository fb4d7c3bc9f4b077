use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use rebattle_analyzer::stats::{Expecting, Stats, Survey};
use rebattle_analyzer::words::counted;
use rebattle_engine::Rules;
use rebattle_host::HostError;
use rebattle_recorder::files::TournamentFile;
use rebattle_recorder::{Outputs, Shard};

use super::Out;
use crate::arguments::{Jobs, PlayArguments, entrants};
use crate::error::{Error, Result};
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
    #[arg(long, value_name = "K", value_parser = count_or_all)]
    pub per_sequence: Option<Count>,
    /// Sequences, or "all" for every combination once [default: the file's, or all]
    #[arg(long, value_name = "N", value_parser = count_or_all)]
    pub sequences: Option<Count>,
    /// Play only the Kth of N fixed shares, counted from 1
    #[arg(long, value_name = "K/N", requires = "seed", value_parser = shard)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub play: PlayArguments,
    #[command(flatten)]
    pub jobs: Jobs,
    /// The folder for the logs
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
}

/// `None` is all.
#[derive(Clone, Copy)]
pub struct Count(Option<u32>);

fn count_or_all(text: &str) -> Result<Count, String> {
    if ["all", "*"].contains(&text) {
        Ok(Count(None))
    } else {
        text.parse()
            .map(|count| Count(Some(count)))
            .map_err(|_| "expected a number, or all".into())
    }
}

fn shard(text: &str) -> Result<Shard, String> {
    let shard = text.split_once('/').and_then(|(number, count)| {
        Some(Shard {
            number: number.parse().ok()?,
            count: count.parse().ok()?,
        })
    });
    shard
        .filter(|shard| (1..=shard.count).contains(&shard.number))
        .ok_or("expected K/N with K from 1 to N, such as 2/8".into())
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

impl Tournament {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let (tournament, outputs) = self.prepare()?;
        let interrupt = Interrupt::catch()?;
        if let Err(error) = self.play(&tournament, &outputs, &interrupt) {
            let advice = advice_after(&error);
            let status = Status::of_error(error);
            advice.into_iter().for_each(say);
            return Ok(status);
        }
        if !interrupt.keep_going() {
            say("interrupted; run the same command again to play the rest");
            return Ok(interrupt.status());
        }
        drop(interrupt);
        self.write_standings(&tournament, out)
    }

    /// Reads all that the tournament is made of. Returns it, and the outputs of a job that has read those files.
    pub fn prepare(&self) -> Result<(rebattle_recorder::Tournament, Outputs)> {
        let options = self.play.rules.over(Rules::default())?;
        let mut file = match &self.field[..] {
            [file] => TournamentFile::read(Path::new(file), &options, &self.play.starts())?,
            robots => TournamentFile {
                entrants: entrants(robots, &options)?,
                venues: Vec::new(),
                games: None,
                per_sequence: Some(2),
                sequences: None,
            },
        };
        // These are the user's files even if other arenas are played.
        let mut inputs = Vec::from_iter(file.venues.iter().flat_map(|venue| venue.files().to_vec()));
        if file.venues.is_empty() || !self.play.arena.is_empty() {
            file.venues = self.play.venues(&options)?;
        }
        let seed = if self.play.seed.is_none() {
            rebattle_recorder::Tournament::seed_in(&self.output)?
        } else {
            None
        };
        let setup = self.play.setup(&options, file.venues, seed, file.games)?;
        if (setup.games as usize) < setup.venues.len() {
            warn(&format!(
                "each sequence has {}, so the later arenas are never played",
                counted(setup.games.into(), "game")
            ));
        }
        let per_sequence = self
            .per_sequence
            .map_or(file.per_sequence, |count| count.0)
            .map_or(file.entrants.len(), |count| count as usize);
        let sequences = self.sequences.map_or(file.sequences, |count| count.0);
        let tournament = rebattle_recorder::Tournament::new(setup, file.entrants, per_sequence, sequences)?;
        inputs.extend(tournament.files().map(Path::to_owned));
        inputs.extend(self.play.rules.rules.clone());
        if let [file] = &self.field[..] {
            inputs.push(file.into());
        }
        Ok((tournament, outputs_reading(inputs)?))
    }

    /// Plays what the folder lacks.
    pub fn play(
        &self,
        tournament: &rebattle_recorder::Tournament,
        outputs: &Outputs,
        interrupt: &Interrupt,
    ) -> Result<()> {
        let shard = self.shard.unwrap_or(Shard::ALL);
        let (schedule, share) = (tournament.schedule(), tournament.sequences(shard).count() as u64);
        if let Some(fair) = schedule.nearest_fair() {
            warn(&format!(
                "{} can't give every robot the same number of games; the nearest that can is {fair}",
                counted(schedule.sequences.into(), "sequence")
            ));
        }
        if share == 0 {
            return Err(Error::usage(format!(
                "shard {} has nothing to play: there are only {}",
                shard.number,
                counted(schedule.sequences.into(), "sequence")
            )));
        }
        let bar = progress_bar(share, "sequences");
        let kept = AtomicU64::new(0);
        let progress = |was_there| {
            kept.fetch_add(u64::from(was_there), Ordering::Relaxed);
            bar.inc(1);
        };
        self.jobs.start()?;
        let mut incidents = tournament.play(&self.output, outputs, shard, interrupt.flag(), progress)?;
        drop(bar);
        incidents.sort_by_key(|(sequence, incident)| (*sequence, incident.first));
        incidents
            .iter()
            .for_each(|(sequence, incident)| warn(&format!("{incident} of sequence {sequence}")));
        if let kept @ 1.. = kept.into_inner() {
            say(&format!("kept {} from before", counted(kept, "finished sequence")));
        }
        Ok(())
    }

    fn write_standings(&self, tournament: &rebattle_recorder::Tournament, out: &mut Out) -> Result<Status> {
        let (sequences, mut stats) = (tournament.sequences(self.shard.unwrap_or(Shard::ALL)), Stats::default());
        let mut survey = Survey::new(
            sequences
                .clone()
                .map(|sequence| tournament.log_path(&self.output, sequence)),
        );
        while let Some(log) = survey.next_log()? {
            for game in survey.whole_games(&log) {
                stats.add(&log, &game?);
            }
        }
        let coverage = survey.finish(Expecting::OnlyTheseLogs)?;
        out.write_all(table(STANDINGS, &stats.rows()).as_bytes())?;
        let (sequences, games) = (
            counted(sequences.count() as u64, "sequence"),
            counted(coverage.games, "game"),
        );
        writeln!(
            out,
            "recorded {}: {sequences}, {games}, seed {}",
            shown(&self.output),
            tournament.seed()
        )?;
        Ok(Status::of_coverage(&coverage))
    }
}
