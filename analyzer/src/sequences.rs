//! Keeping track of which sequences of which tournaments have been seen, so that shards can be read as one.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rebattle_log::{Header, TournamentEntry};

/// A sentence names at most this many runs of sequences.
const MOST_NAMED: usize = 50;

/// This says which sequence of which tournament a log is.
#[derive(Clone, Copy, Debug)]
pub struct SequenceId {
    tournament: TournamentEntry,
    number: u32,
    shared_terms: u64,
}

impl SequenceId {
    /// Returns `None` if the log is no tournament's.
    pub fn of(header: &Header) -> Option<SequenceId> {
        let tournament = header.tournament?;
        Some(SequenceId {
            tournament,
            number: header.sequence,
            shared_terms: header.shared_terms(),
        })
    }
}

#[derive(Debug)]
struct SeenOfTournament {
    first: SequenceId,
    seen: BTreeSet<u32>,
    repeated: BTreeSet<u32>,
    /// These were played on other terms than the first.
    conflicting: BTreeSet<u32>,
}

/// This knows which sequences were among some logs.
#[derive(Debug, Default)]
pub struct SequenceCoverage {
    tournaments: BTreeMap<u64, SeenOfTournament>,
}

impl SequenceCoverage {
    /// Takes note of a log. Returns false if its sequence has been seen before.
    pub fn admit(&mut self, sequence: Option<SequenceId>) -> bool {
        let Some(sequence) = sequence else { return true };
        let tournament = self
            .tournaments
            .entry(sequence.tournament.id)
            .or_insert_with(|| SeenOfTournament {
                first: sequence,
                seen: BTreeSet::new(),
                repeated: BTreeSet::new(),
                conflicting: BTreeSet::new(),
            });
        if sequence.shared_terms != tournament.first.shared_terms {
            tournament.conflicting.insert(sequence.number);
        }
        let is_new = tournament.seen.insert(sequence.number);
        if !is_new {
            tournament.repeated.insert(sequence.number);
        }
        is_new
    }

    /// Returns a sentence for each tournament that lacks sequences.
    pub fn missing(&self) -> Vec<String> {
        self.tournaments
            .values()
            .filter_map(|tournament| tournament.sentence("is missing", &tournament.gaps()))
            .collect()
    }

    /// Returns a sentence for each tournament that has sequences more than once.
    pub fn repeated(&self) -> Vec<String> {
        let sentence = |tournament: &SeenOfTournament| tournament.sentence("has twice", &singly(&tournament.repeated));
        self.tournaments.values().filter_map(sentence).collect()
    }

    /// Returns a sentence for each tournament whose sequences were not all played on the same terms.
    pub fn conflicts(&self) -> Vec<String> {
        let sentence = |tournament: &SeenOfTournament| {
            let first = tournament.first.number;
            let fault = format!("has another seed, rule, arena or size in sequence {first} than in");
            tournament.sentence(&fault, &singly(&tournament.conflicting))
        };
        self.tournaments.values().filter_map(sentence).collect()
    }
}

fn singly(sequences: &BTreeSet<u32>) -> Vec<RangeInclusive<u32>> {
    sequences.iter().map(|&sequence| sequence..=sequence).collect()
}

impl SeenOfTournament {
    fn gaps(&self) -> Vec<RangeInclusive<u32>> {
        let mut gaps = Vec::new();
        let mut expected = 1;
        for &sequence in &self.seen {
            if sequence > expected {
                gaps.push(expected..=sequence - 1);
            }
            expected = sequence + 1;
        }
        let last = self.first.tournament.sequences;
        if expected <= last {
            gaps.push(expected..=last);
        }
        gaps
    }

    fn sentence(&self, fault: &str, runs: &[RangeInclusive<u32>]) -> Option<String> {
        let first_run = runs.first()?;
        let mut names = Vec::new();
        for run in runs.iter().take(MOST_NAMED) {
            if run.start() == run.end() {
                names.push(run.start().to_string());
            } else {
                names.push(format!("{}..{}", run.start(), run.end()));
            }
        }
        let is_one = runs.len() == 1 && first_run.start() == first_run.end();
        let noun = if is_one { "sequence" } else { "sequences" };
        let more = if runs.len() > MOST_NAMED { " and more" } else { "" };
        let TournamentEntry { id, sequences } = self.first.tournament;
        Some(format!(
            "tournament {id:016x} {fault} {noun} {}{more} (of {sequences})",
            names.join(", ")
        ))
    }
}
