//! Going through the games of many files, so that each sequence of a tournament counts once.

use std::cmp::Reverse;
use std::path::PathBuf;

use rebattle_recorder::Log;

use crate::games::{Progress, read_games};
use crate::safe::counted;
use crate::sequences::{SequenceCoverage, SequenceId};
use crate::{Error, Result, sources};

/// What was read, and what the user should know of it.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// How many whole games there were.
    pub games: u64,
    /// Things that don't make the figures wrong.
    pub remarks: Vec<String>,
    /// What is missing: damage, and sequences of a tournament.
    pub losses: Vec<String>,
}

#[derive(Default)]
struct Survey {
    coverage: Coverage,
    sequences: SequenceCoverage,
    partial_games: u64,
}

/// Goes through the games in some files. Only whole games are passed on as games, and of each sequence only its most
/// complete log. With `whole_tournaments`, sequences that are not among the files count as lost.
pub fn survey(
    files: impl IntoIterator<Item = PathBuf>,
    whole_tournaments: bool,
    mut each: impl FnMut(&Log, Progress) -> Result<()>,
) -> Result<Coverage> {
    let mut survey = Survey::default();
    // An incomplete sequence waits until the end, since a better copy of it may follow.
    let mut waiting = Vec::new();
    for file in files {
        for log in sources::open(&file)? {
            match ticks_if_incomplete_sequence(&log)? {
                Some(ticks) => waiting.push((Reverse(ticks), file.clone())),
                None => survey.read(&log, &mut each)?,
            }
        }
    }
    waiting.sort();
    for (_, file) in waiting {
        survey.read(&Log::open(&file)?, &mut each)?;
    }
    survey.conclude(whole_tournaments)
}

/// Counts the ticks of a tournament's log that is damaged or unfinished. Returns `None` for any other log.
fn ticks_if_incomplete_sequence(log: &Log) -> Result<Option<usize>> {
    if log.header.tournament.is_none() {
        return Ok(None);
    }
    let mut chunks = log.chunks();
    let mut ticks = 0;
    for chunk in chunks.by_ref() {
        ticks += chunk?.ticks().len();
    }
    Ok(if chunks.damage().is_none() { None } else { Some(ticks) })
}

impl Survey {
    fn read(&mut self, log: &Log, each: &mut impl FnMut(&Log, Progress) -> Result<()>) -> Result<()> {
        if !self.sequences.admit(SequenceId::of(&log.header)) {
            return Ok(());
        }
        let damage = read_games(log.chunks(), |progress| {
            if let Progress::Game(game) = progress {
                if !game.is_whole() {
                    self.partial_games += 1;
                    return Ok(());
                }
                self.coverage.games += 1;
            }
            each(log, progress)
        })?;
        if !damage.is_none() {
            self.coverage.losses.push(format!("{}: {damage}", log.path().display()));
        }
        Ok(())
    }

    fn conclude(self, whole_tournaments: bool) -> Result<Coverage> {
        let mut coverage = self.coverage;
        coverage.losses.extend(self.sequences.conflicts());
        if whole_tournaments {
            coverage.losses.extend(self.sequences.missing());
        }
        coverage.remarks.extend(self.sequences.repeated().into_iter().map(|repeat| repeat + "; each counts once"));
        if self.partial_games > 0 {
            let games = counted(self.partial_games, "game");
            coverage.remarks.push(format!("left out, as not recorded from start to end: {games}"));
        }
        if coverage.games == 0 && coverage.losses.is_empty() {
            return Err(Error::request(
                "no game is recorded from its start to its end, so there is nothing to count; `info` and `plot --game` show unfinished games",
            ));
        }
        Ok(coverage)
    }
}
