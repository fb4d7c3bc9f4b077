//! Going through the games of many files, so that each sequence of a tournament counts once.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::path::PathBuf;

use rebattle_log::{GamePart, GameParts, GameRecord, Log};

use crate::sequences::{SequenceCoverage, SequenceId};
use crate::words::counted;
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

/// This says whether the sequences that a tournament has beyond those in the files count as lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expecting {
    /// They do, as when a folder was named.
    WholeTournaments,
    /// They don't, as when each log was named on its own.
    OnlyTheseLogs,
}

impl Expecting {
    /// Expects whole tournaments if any of the paths that a user named is a folder.
    pub fn of(paths: &[PathBuf]) -> Expecting {
        if paths.iter().any(|path| path.is_dir()) {
            Expecting::WholeTournaments
        } else {
            Expecting::OnlyTheseLogs
        }
    }
}

/// A survey goes through the logs in some files, and gives of each sequence only its most complete log.
///
/// Take each log from [`Survey::next_log`], read it through [`Survey::whole_games`] or [`Survey::parts`], and then call
/// [`Survey::finish`].
pub struct Survey<Files> {
    files: Files,
    /// A text log has several sequences. These are the rest of the last file's.
    opened: VecDeque<Log>,
    /// An incomplete sequence waits until the end, since a better copy of it may follow. The most ticks come first.
    waiting: std::collections::BTreeSet<(Reverse<usize>, PathBuf)>,
    coverage: Coverage,
    sequences: SequenceCoverage,
    partial_games: u64,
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

impl<Files: Iterator<Item = PathBuf>> Survey<Files> {
    /// Begins a survey. No file is opened yet.
    pub fn new(files: impl IntoIterator<IntoIter = Files>) -> Survey<Files> {
        Survey {
            files: files.into_iter(),
            opened: VecDeque::new(),
            waiting: Default::default(),
            coverage: Coverage::default(),
            sequences: SequenceCoverage::default(),
            partial_games: 0,
        }
    }

    /// Opens the next log that counts, if any is left.
    pub fn next_log(&mut self) -> Result<Option<Log>> {
        while let Some(log) = self.next_candidate()? {
            if self.sequences.admit(SequenceId::of(&log.header)) {
                return Ok(Some(log));
            }
        }
        Ok(None)
    }

    fn next_candidate(&mut self) -> Result<Option<Log>> {
        loop {
            if let Some(log) = self.opened.pop_front() {
                let Some(ticks) = ticks_if_incomplete_sequence(&log)? else {
                    return Ok(Some(log));
                };
                self.waiting.insert((Reverse(ticks), log.path().to_owned()));
            } else if let Some(file) = self.files.next() {
                self.opened = sources::open(&file)?.into();
            } else {
                let Some((_, file)) = self.waiting.pop_first() else {
                    return Ok(None);
                };
                return Ok(Some(Log::open(&file)?));
            }
        }
    }

    /// Gives every chunk of a log, but the results of only its whole games.
    pub fn parts<'a>(&mut self, log: &'a Log) -> impl Iterator<Item = Result<GamePart<'a>>> {
        let mut parts = GameParts::new(log.chunks());
        std::iter::from_fn(move || self.next_part(log, &mut parts).transpose()).fuse()
    }

    /// Gives the results of a log's whole games.
    pub fn whole_games(&mut self, log: &Log) -> impl Iterator<Item = Result<GameRecord>> {
        self.parts(log).filter_map(|part| match part {
            Ok(GamePart::Chunk { .. }) => None,
            Ok(GamePart::End(game)) => Some(Ok(game)),
            Err(error) => Some(Err(error)),
        })
    }

    fn next_part<'a>(&mut self, log: &Log, parts: &mut GameParts<'a>) -> Result<Option<GamePart<'a>>> {
        while let Some(part) = parts.next().transpose()? {
            if let GamePart::End(game) = &part {
                if !game.is_whole() {
                    self.partial_games += 1;
                    continue;
                }
                self.coverage.games += 1;
            }
            return Ok(Some(part));
        }
        if !parts.damage().is_none() {
            self.coverage
                .losses
                .push(format!("{}: {}", log.path().display(), parts.damage()));
        }
        Ok(None)
    }

    /// Says what was read, and what is missing.
    pub fn finish(self, expecting: Expecting) -> Result<Coverage> {
        let mut coverage = self.coverage;
        coverage.losses.extend(self.sequences.conflicts());
        if expecting == Expecting::WholeTournaments {
            coverage.losses.extend(self.sequences.missing());
        }
        coverage.remarks.extend(
            self.sequences
                .repeated()
                .into_iter()
                .map(|repeat| repeat + "; each counts once"),
        );
        if self.partial_games > 0 {
            let games = counted(self.partial_games, "game");
            coverage
                .remarks
                .push(format!("left out, as not recorded from start to end: {games}"));
        }
        if coverage.games == 0 && coverage.losses.is_empty() {
            return Err(Error::NoWholeGame);
        }
        Ok(coverage)
    }
}
