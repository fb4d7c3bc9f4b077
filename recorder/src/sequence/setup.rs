//! All that a run or a tournament is, apart from its robots.

use rebattle_engine::random::derive_seed;
use rebattle_engine::{RobotId, Rules};
use rebattle_host::Hosting;

use crate::{Error, Result, Venue, limits};

/// All that a run or a tournament is, apart from its robots.
#[derive(Clone)]
pub struct Setup {
    /// The arenas that a sequence cycles through. Each must have been read under `rules`.
    pub venues: Vec<Venue>,
    /// The rules.
    pub rules: Rules,
    /// The seed from which every game's and every robot's derives.
    pub seed: u64,
    /// Games in a sequence.
    pub games: u32,
    /// How robots are run.
    pub hosting: Hosting,
    /// Whether every tick's state and messages are stored.
    pub full_detail: bool,
}

impl Setup {
    /// One game on each arena, in lockstep, recorded compactly.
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

    /// The seed of the robot at a place in the roster of a sequence.
    pub fn robot_seed(seed: u64, sequence: u32, robot: RobotId) -> u64 {
        derive_seed(seed, &[sequence.into(), 0, robot.index() as u64])
    }

    /// Refuses what can't be played, before anything is started or written.
    pub(crate) fn check(&self, robots: usize, programs: usize) -> Result<()> {
        self.rules.check()?;
        let counts = [
            ("robots in a game", robots, rebattle_engine::limits::ROBOTS),
            (
                "robot programs at once (see the rule max_robots)",
                programs.max(1),
                self.rules.max_robots as usize,
            ),
            ("arenas", self.venues.len(), limits::ARENAS),
            ("games in a sequence", self.games as usize, limits::GAMES as usize),
        ];
        if let Some((what, count, most)) = counts.into_iter().find(|(_, count, most)| !(1..=*most).contains(count)) {
            return Err(Error::Request(format!(
                "{count} {what}, past the limits of 1 to {most}"
            )));
        }
        // The games would follow the venue's rules, and the log would record the setup's.
        match self.venues.iter().find(|venue| *venue.world().rules() != self.rules) {
            Some(venue) => Err(Error::OtherRules {
                arena: venue.name.clone(),
            }),
            None => Ok(()),
        }
    }
}
