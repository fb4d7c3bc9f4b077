//! This module describes a run or a tournament apart from its robots, and checks that it can be played.

use std::path::{Path, PathBuf};

use rebattle_engine::random::derive_seed;
use rebattle_engine::{RobotId, Rules};
use rebattle_host::Hosting;
use rebattle_host::paths::resolve_folders;

use super::version::Version;
use crate::{Entrant, Error, Quantity, Result, Venue, limits};

/// A setup is all that a run or a tournament is, apart from its robots.
#[derive(Clone)]
pub struct Setup {
    /// A sequence cycles through these arenas. Each must have been read under `rules`.
    pub venues: Vec<Venue>,
    /// Every game is played under these rules.
    pub rules: Rules,
    /// Every game's and every robot's seed derives from this one.
    pub seed: u64,
    /// A sequence has this many games.
    pub games: u32,
    /// This says how robots are run.
    pub hosting: Hosting,
    /// Whether every tick's state and messages are stored.
    pub full_detail: bool,
}

impl Setup {
    /// Sets up one game on each arena, in lockstep, recorded compactly.
    pub fn new(venues: Vec<Venue>, rules: Rules, seed: u64) -> Setup {
        Setup {
            games: venues.len() as u32,
            venues,
            rules,
            seed,
            hosting: Hosting::default(),
            full_detail: false,
        }
    }

    /// Returns the seed of one robot in a sequence's roster, for game 1. It goes up by one with each game.
    pub fn robot_seed(seed: u64, sequence: u32, robot: RobotId) -> u64 {
        derive_seed(seed, &[sequence.into(), 0, robot.index() as u64])
    }

    /// Lists the files that its arenas and their starts were read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.venues.iter().flat_map(Venue::files).map(PathBuf::as_path)
    }

    /// Looks at the entrants' files, and refuses a program that is missing or not executable.
    pub(crate) fn versions<'a>(&self, entrants: impl IntoIterator<Item = &'a Entrant>) -> Result<Vec<Version>> {
        let version_of = |entrant| Version::of(entrant, &self.hosting.confinement);
        entrants.into_iter().map(version_of).collect()
    }

    /// Returns how robots are run while a log is written to these files. They must not read the log, which has their
    /// opponents' every move.
    pub(crate) fn hosting_hiding(&self, files: &[PathBuf]) -> Hosting {
        let mut hosting = self.hosting.clone();
        let resolved = files.iter().filter_map(|file| resolve_folders(file).ok());
        hosting.confinement.hidden.extend(resolved);
        hosting
    }

    /// Refuses fresh games that can't be played, before anything is started or written. Each has this many `robots`
    /// of the entrants.
    pub(crate) fn check<'a>(&self, entrants: impl IntoIterator<Item = &'a Entrant>, robots: usize) -> Result<()> {
        let mut programs = 0;
        for entrant in entrants {
            if entrant.is_recorded() {
                return Err(Error::NothingRecorded);
            }
            programs += usize::from(entrant.as_program().is_some());
        }
        self.check_counts(robots, programs.min(robots))
    }

    /// Refuses rules and numbers that are past their limits. `programs` of the `robots` are programs.
    pub(crate) fn check_counts(&self, robots: usize, programs: usize) -> Result<()> {
        self.rules.check()?;
        Quantity::Robots.check(robots, rebattle_engine::limits::ROBOTS)?;
        if programs > 0 {
            Quantity::Programs.check(programs, self.rules.max_robots as usize)?;
        }
        Quantity::Arenas.check(self.venues.len(), limits::ARENAS)?;
        Quantity::Games.check(self.games as usize, limits::GAMES as usize)?;
        for venue in &self.venues {
            // The games would follow the venue's rules, and the log would record the setup's.
            if *venue.world().rules() != self.rules {
                let arena = venue.name.clone();
                return Err(Error::OtherRules { arena });
            }
        }
        Ok(())
    }
}
