//! A survey goes through the games of many files, so that each game counts once.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;

use rebattle_log::{Fingerprint, GamePart, GameParts, GameRecord, Log};

use super::terms::RuleValues;
use crate::sequences::{SequenceCoverage, SequenceId};
use crate::words::counted;
use crate::{Error, Result, sources};

/// The coverage says what a survey read, and what the user should know of it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Coverage {
    /// There were this many whole games.
    pub games: u64,
    /// These rules had several values, so that unlike games are pooled unless the logs are kept apart.
    pub mixed_rules: Vec<String>,
    /// These are worth telling, but don't make the figures wrong.
    pub remarks: Vec<String>,
    /// These say what is missing: damaged parts of logs, and sequences of a tournament.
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
    /// An incomplete sequence waits until the end, since a better copy of it may follow.
    waiting: BTreeSet<IncompleteSequence>,
    coverage: Coverage,
    sequences: SequenceCoverage,
    /// This many games were left out, as they are not recorded from start to end.
    partial_games: u64,
    /// This identifies each game that has counted. A lone log needs no such list, as no game is in it twice.
    counted: Option<BTreeSet<u64>>,
    /// This many games were left out, as they had counted already.
    repeated_games: u64,
    rules: RuleValues,
}

/// This is a tournament's log that is damaged or unfinished. Those with the most ticks sort first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct IncompleteSequence {
    ticks: Reverse<usize>,
    path: PathBuf,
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
        let files = files.into_iter();
        let is_one_file = files.size_hint() == (1, Some(1));
        Survey {
            files,
            counted: (!is_one_file).then(BTreeSet::new),
            repeated_games: 0,
            rules: RuleValues::default(),
            opened: VecDeque::new(),
            waiting: BTreeSet::new(),
            coverage: Coverage::default(),
            sequences: SequenceCoverage::default(),
            partial_games: 0,
        }
    }

    /// Opens the next log that counts, if any is left.
    pub fn next_log(&mut self) -> Result<Option<Log>> {
        while let Some(log) = self.next_candidate()? {
            if self.sequences.admit(SequenceId::of(&log.header)) {
                self.rules.add(&log);
                return Ok(Some(log));
            }
            for game in log.games() {
                self.repeated_games += u64::from(game?.is_whole());
            }
        }
        Ok(None)
    }

    /// Opens the logs in the order of the files, and then those that were kept waiting.
    fn next_candidate(&mut self) -> Result<Option<Log>> {
        loop {
            if let Some(log) = self.opened.pop_front() {
                let Some(ticks) = ticks_if_incomplete_sequence(&log)? else {
                    return Ok(Some(log));
                };
                self.waiting.insert(IncompleteSequence {
                    ticks: Reverse(ticks),
                    path: log.path().to_owned(),
                });
            } else if let Some(file) = self.files.next() {
                self.opened = sources::open(&file)?.into();
            } else if let Some(sequence) = self.waiting.pop_first() {
                return Ok(Some(Log::open(&sequence.path)?));
            } else {
                return Ok(None);
            }
        }
    }

    /// Gives every chunk of a log, but the results of only those of its whole games that have not counted yet.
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

    /// Counts the games as they end, and notes the log's damage after its last part.
    fn next_part<'a>(&mut self, log: &Log, parts: &mut GameParts<'a>) -> Result<Option<GamePart<'a>>> {
        while let Some(part) = parts.next().transpose()? {
            if let GamePart::End(game) = &part {
                if !game.is_whole() {
                    self.partial_games += 1;
                    continue;
                }
                if !self.is_new(log, game) {
                    self.repeated_games += 1;
                    continue;
                }
                self.coverage.games += 1;
            }
            return Ok(Some(part));
        }
        if !parts.damage().is_none() {
            let loss = format!("{}: {}", log.path().display(), parts.damage());
            self.coverage.losses.push(loss);
        }
        Ok(None)
    }

    /// Whether a game has not counted yet. It has if robots of the same labels have played it, tick for tick.
    fn is_new(&mut self, log: &Log, game: &GameRecord) -> bool {
        let Some(counted) = &mut self.counted else { return true };
        let mut identity = Fingerprint::default();
        identity.add(&game.fingerprint);
        for robot in &log.header.robots {
            identity.add(&robot.label);
        }
        counted.insert(identity.finish())
    }

    /// Says what was read, and what is missing.
    pub fn finish(self, expecting: Expecting) -> Result<Coverage> {
        let mut coverage = self.coverage;
        coverage.losses.extend(self.sequences.conflicts());
        if expecting == Expecting::WholeTournaments {
            coverage.losses.extend(self.sequences.missing());
        }
        for repeat in self.sequences.repeated() {
            coverage.remarks.push(format!("{repeat}; each counts once"));
        }
        coverage.mixed_rules = self.rules.mixed();
        if self.repeated_games > 0 {
            let games = counted(self.repeated_games, "game");
            coverage
                .remarks
                .push(format!("skipped, as already counted from another log: {games}"));
        }
        if self.partial_games > 0 {
            let games = counted(self.partial_games, "game");
            let remark = format!("left out, as not recorded from start to end: {games}");
            coverage.remarks.push(remark);
        }
        if coverage.games == 0 && coverage.losses.is_empty() {
            return Err(Error::NoWholeGame);
        }
        Ok(coverage)
    }
}
