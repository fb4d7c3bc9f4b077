//! Tournaments: many sequences, played in parallel into a folder, and taken up again after an interruption.

mod differences;
mod folder;
mod playing;
mod schedule;

use std::path::{Path, PathBuf};

use rebattle_log::{Fingerprint, Header};

pub use schedule::Schedule;

use crate::sequence::Version;
use crate::{Entrant, Error, Result, Setup, limits};

/// A fixed share of a tournament's sequences: those whose number leaves `number` when divided by `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Which share, from 1.
    pub number: u32,
    /// How many there are.
    pub count: u32,
}

impl Shard {
    /// The whole tournament.
    pub const ALL: Shard = Shard { number: 1, count: 1 };
}

/// A tournament that is ready to play.
pub struct Tournament {
    setup: Setup,
    entrants: Vec<Entrant>,
    /// There is one for each entrant.
    versions: Vec<Version>,
    schedule: Schedule,
    id: u64,
}

impl Tournament {
    /// Checks that it can be played, and works out its id.
    pub fn new(
        setup: Setup,
        entrants: Vec<Entrant>,
        per_sequence: usize,
        sequences: Option<u32>,
    ) -> Result<Tournament> {
        let robots = entrants.len();
        if !(1..=robots).contains(&per_sequence) {
            return Err(Error::Request(format!(
                "{per_sequence} robots a sequence, but the tournament has {robots}"
            )));
        }
        let programs = entrants.iter().filter(|entrant| entrant.file().is_some()).count();
        setup.check(per_sequence, programs.min(per_sequence))?;
        let all = Schedule {
            robots,
            per_sequence,
            sequences: 1,
        }
        .combinations();
        let Some(sequences) = sequences
            .or(all.try_into().ok())
            .filter(|count| (1..=limits::GAMES).contains(count))
        else {
            let count = sequences.map_or(format!("every combination makes {all} or more"), |count| {
                count.to_string()
            });
            return Err(Error::Request(format!(
                "{count} sequences, past the limits of 1 to {}",
                limits::GAMES
            )));
        };

        let mut facts = Fingerprint::default();
        let arenas = setup.venues.iter().map(|venue| venue.entry(per_sequence)).collect();
        let Header {
            physics_version,
            rules,
            arenas,
            seed,
            ..
        } = Header::new(&setup.rules, arenas, Vec::new(), setup.seed);
        let manner = (setup.full_detail, setup.hosting.competition, setup.hosting.clock as u8);
        facts.add(&(
            physics_version,
            rules,
            arenas,
            seed,
            setup.games,
            per_sequence,
            sequences,
            manner,
        ));
        let versions: Vec<Version> = entrants.iter().map(Version::of).collect::<Result<_>>()?;
        for (entrant, version) in entrants.iter().zip(&versions) {
            facts.add(&(&entrant.label, &entrant.stem, version.hash()));
        }
        let schedule = Schedule {
            robots,
            per_sequence,
            sequences,
        };
        Ok(Tournament {
            setup,
            entrants,
            versions,
            schedule,
            id: facts.finish(),
        })
    }

    /// Lists the files of its robots and arenas.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let arenas = self
            .setup
            .venues
            .iter()
            .flat_map(|venue| venue.files())
            .map(PathBuf::as_path);
        self.entrants.iter().filter_map(Entrant::file).chain(arenas)
    }

    /// Who meets whom.
    pub fn schedule(&self) -> Schedule {
        self.schedule
    }

    /// Its seed.
    pub fn seed(&self) -> u64 {
        self.setup.seed
    }

    /// The numbers of a shard's sequences.
    pub fn sequences(&self, shard: Shard) -> impl Iterator<Item = u32> + Clone + Send + use<> {
        (shard.number..=self.schedule.sequences).step_by(shard.count as usize)
    }

    /// Where a sequence's log goes.
    pub fn log_path(&self, folder: &Path, sequence: u32) -> PathBuf {
        let width = self.schedule.sequences.to_string().len().max(3);
        folder.join(format!("sequence-{sequence:0width$}.rbl"))
    }
}
